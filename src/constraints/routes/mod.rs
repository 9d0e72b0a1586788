//! Routes from one depot, and what adds up along them.
//!
//! Place 0 is the depot, and the others are stops. Each stop knows the place after it and the one
//! before it. The depot has no variables and the vehicles no names, so each set of routes is one
//! solution. No consistency is claimed.

mod accumulation;
mod links;
mod travel;

pub(crate) use accumulation::AccumulationRule;
pub(crate) use links::RoutesRule;
pub(crate) use travel::TravelRule;

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::constraints::{Constraint, CustomRule, Family};
    use crate::propagation::Builder;
    use crate::testing::{Assignment, Case, Claim, Rule, check_seeds};
    use crate::var::IntVar;

    fn successors(case: &mut Case) -> Vec<IntVar> {
        let stops = case.length(4);
        [vec![0.into()], case.ints_near(stops, 0..=stops as i64)].concat()
    }

    fn matrix(case: &mut Case, places: usize) -> Arc<Vec<Vec<i64>>> {
        let mut arc = |from, to| if from == to { 0 } else { case.number_in(-1..=3) };
        Arc::new((0..places).map(|from| (0..places).map(|to| arc(from, to)).collect()).collect())
    }

    /// Posts routes whose predecessors and visits are hidden, and returns the predecessors.
    fn post_routes(
        builder: &mut Builder,
        next: &[IntVar],
        vehicles: IntVar,
        may_skip: bool,
    ) -> Vec<IntVar> {
        let last = next.len() as i64 - 1;
        let previous: Vec<_> = (0..=last).map(|at| builder.int(0, last * at.min(1))).collect();
        let visited =
            (0..=last).filter(|_| may_skip).map(|at| builder.int(1 - at.min(1), 1)).collect();
        RoutesRule { next: next.to_vec(), previous: previous.clone(), vehicles, visited }
            .post(builder);
        previous
    }

    /// Each route from the depot and back, if they visit each stop once that is not skipped.
    fn tours(at: &Assignment, next: &[IntVar], may_skip: bool) -> Option<Vec<Vec<usize>>> {
        let next: Vec<_> = next.iter().map(|&var| at.int(var) as usize).collect();
        let tour = |first: usize| {
            let walk = std::iter::successors(Some(first), |&stop| next.get(stop).copied());
            let stops = walk.take(next.len()).take_while(|&stop| stop != 0);
            [0].into_iter().chain(stops).chain([0]).collect::<Vec<_>>()
        };
        let tours: Vec<_> = (1..next.len()).filter(|stop| !next.contains(stop)).map(tour).collect();
        let mut visited = tours.concat();
        visited.retain(|&place| place != 0);
        visited.extend((1..next.len()).filter(|&stop| may_skip && next[stop] == stop));
        visited.sort_unstable();
        visited.into_iter().eq(1..next.len()).then_some(tours)
    }

    fn custom(post: impl Fn(&mut Builder) + Send + Sync + 'static) -> Constraint {
        Constraint::from_rule(CustomRule::new("routes", Vec::new(), post))
    }

    #[test]
    fn routes_agree_with_brute_force() {
        check_seeds(0..300, |case| {
            let may_skip = case.number_in(0..=2) == 0;
            let (next, vehicles) = (successors(case), case.int_near(0..=3));
            let posted = next.clone();
            let rule = custom(move |builder| _ = post_routes(builder, &posted, vehicles, may_skip));
            Rule::new(rule, Claim::Checking, move |at| {
                tours(at, &next, may_skip)
                    .is_some_and(|tours| tours.len() as i64 == at.int(vehicles))
            })
        });
    }

    #[test]
    fn travel_agrees_with_brute_force() {
        check_seeds(0..300, |case| {
            let may_skip = case.number_in(0..=2) == 0;
            let (next, total) = (successors(case), case.int_near(0..=8));
            let costs = matrix(case, next.len());
            let posted = (next.clone(), costs.clone());
            let rule = custom(move |builder| {
                let ((next, costs), vehicles) = (posted.clone(), builder.int(0, 4));
                let previous = post_routes(builder, &next, vehicles, may_skip);
                TravelRule { next, previous, costs, total }.post(builder);
            });
            Rule::new(rule, Claim::Checking, move |at| {
                let length = |tour: &Vec<usize>| -> i64 {
                    tour.windows(2).map(|leg| costs[leg[0]][leg[1]]).sum()
                };
                tours(at, &next, may_skip).map(|tours| tours.iter().map(length).sum())
                    == Some(at.int(total))
            })
        });
    }

    #[test]
    fn accumulation_agrees_with_brute_force() {
        check_seeds(0..600, |case| {
            let may_skip = case.number_in(0..=2) == 0;
            let (next, seen) = (successors(case), case.int_near(0..=5));
            let steps = matrix(case, next.len());
            let mut limit = |_| (case.number_in(-1..=2), case.number_in(2..=8));
            let limits: Vec<_> = (0..next.len()).map(&mut limit).collect();
            let posted = (next.clone(), steps.clone(), limits.clone());
            let rule = custom(move |builder| {
                let ((next, steps, limits), vehicles) = (posted.clone(), builder.int(0, 4));
                let previous = post_routes(builder, &next, vehicles, may_skip);
                let mut levels = vec![limits[0].0.into(), seen];
                levels.resize_with(next.len(), || builder.int(-9, 9));
                AccumulationRule { next, previous, vehicles, levels, limits, steps }.post(builder);
            });
            Rule::new(rule, Claim::Checking, move |at| {
                let keeps_limits = |tour: &Vec<usize>| {
                    let mut level = limits[0].0;
                    tour.windows(2).all(|leg| {
                        level = limits[leg[1]].0.max(level + steps[leg[0]][leg[1]]);
                        level <= limits[leg[1]].1 && (leg[1] != 1 || level == at.int(seen))
                    })
                };
                let waits_if_skipped = |stop: usize| {
                    let (low, high) = limits[stop];
                    at.int(next[stop]) != stop as i64
                        || (low <= high && (stop > 1 || at.int(seen) == low))
                };
                tours(at, &next, may_skip).is_some_and(|tours| tours.iter().all(keeps_limits))
                    && (1..next.len()).all(waits_if_skipped)
            })
        });
    }
}
