//! A circuit with costs.
//!
//! On top of the circuit itself, the total lies between the sums of each city's cheapest and dearest
//! arcs, and is at least the Held-Karp bound. Both remove the arcs that would cost too much. A run
//! takes some tens of spanning trees. No consistency is claimed. The default search is advised to
//! try a cheap tour first, and then to branch where the bound's tree is least like a tour.

mod ascent;
mod filter;
mod guide;
mod held_karp;
mod one_tree;

use super::circuit::{indices, post_circuit};
use super::element::post_function;
use super::toolkit::post_sum;
use super::{Arguments, Comparison, Family, sum};
use crate::fact::Fact;
use crate::propagation::{Builder, Context, Event, Propagated, Propagator, Setup};
use crate::store::{Conflict, Ranges};
use crate::var::IntVar;
use guide::Costs;

/// The successors form a circuit, and `total` is the sum of its arcs' costs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TourRule {
    pub(crate) successors: Vec<IntVar>,
    pub(crate) costs: Costs,
    pub(crate) total: IntVar,
}

impl Family for TourRule {
    fn kind(&self) -> &'static str {
        "circuit_with_costs"
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments
            .vars(&self.successors)
            .vars(&[self.total])
            .numbers(self.costs.iter().flatten().copied());
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.successors.iter_mut().chain([&mut self.total]).for_each(visit);
    }

    fn fault(&self) -> Option<String> {
        let nodes = self.successors.len();
        let is_square =
            self.costs.len() == nodes && self.costs.iter().all(|row| row.len() == nodes);
        (!is_square).then(|| format!("the costs must be {nodes} rows of {nodes}"))
    }

    fn post(&self, builder: &mut Builder) {
        let Self { successors, costs, total } = self.clone();
        post_circuit(builder, &successors, true);
        if !builder.has_failed() && builder.decomposes(3 * successors.len().pow(2)) {
            return post_arc_costs(builder, &successors, &costs, total);
        }
        held_karp::post(builder, &successors, &costs, total);
        builder.propagator(ArcSum { successors, costs, total, ranges: Vec::new() });
    }
}

/// The total as the sum of a variable for each node: the cost of the arc that leaves it.
fn post_arc_costs(builder: &mut Builder, successors: &[IntVar], costs: &Costs, total: IntVar) {
    let leaving = |(&successor, row): (&IntVar, &Vec<i64>)| {
        let cost =
            builder.int_in(&Ranges::of_values(indices(builder, successor).map(|head| row[head])));
        post_function(builder, successor, cost, |_, head| Some(row[head as usize]));
        cost
    };
    let arcs: Vec<_> = successors.iter().zip(costs.iter()).map(leaving).collect();
    post_sum(builder, &(sum(arcs) - total), Comparison::Equal, Fact::TRUE);
}

/// The total is the sum of one cost from each row.
#[derive(Clone)]
struct ArcSum {
    successors: Vec<IntVar>,
    costs: Costs,
    total: IntVar,
    /// The least and the greatest cost left in each row.
    ranges: Vec<(i128, i128)>,
}

impl Propagator for ArcSum {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.successors, Event::Any);
        setup.watch(self.total, Event::Bounds);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        self.ranges.clear();
        for (&successor, row) in self.successors.iter().zip(self.costs.iter()) {
            context.check_limits(context.size(successor) as usize)?;
            let costs = indices(context, successor).map(|head| row[head]);
            let (least, most) = costs.fold((i64::MAX, i64::MIN), |(least, most), cost| {
                (least.min(cost), most.max(cost))
            });
            self.ranges.push((least.into(), most.into()));
        }
        let (least, most) =
            self.ranges.iter().fold((0, 0), |sum, row| (sum.0 + row.0, sum.1 + row.1));
        context.set_min(self.total, least)?;
        context.set_max(self.total, most)?;
        let rise = i128::from(context.max(self.total)) - least;
        let fall = most - i128::from(context.min(self.total));
        for (node, &(least, most)) in self.ranges.iter().enumerate() {
            if most - least > rise.min(fall) {
                let (allowed, row) = (most - fall..=least + rise, &self.costs[node]);
                context.retain(self.successors[node], |head| {
                    allowed.contains(&row[head as usize].into())
                })?;
            }
        }
        Ok(Propagated::Partly)
    }
}

#[cfg(test)]
mod tests {
    use crate::circuit_with_costs;
    use crate::constraints::circuit::tests::is_cycle;
    use crate::testing::{Claim, Rule, check_seeds};

    #[test]
    fn agrees_with_brute_force() {
        check_seeds(0..1500, |case| {
            let (count, symmetric, wild) =
                (case.length(5), case.length(2) < 2, case.length(1) == 0);
            let next = case.ints_near(count, 0..=count as i64 - 1);
            let total = if wild { case.int() } else { case.int_near(0..=count as i64) };
            let mut cost = |_| if wild { case.number() } else { case.number_in(-1..=2) };
            let drawn: Vec<Vec<i64>> =
                (0..count).map(|_| (0..count).map(&mut cost).collect()).collect();
            let cost = move |a: usize, b: usize| {
                if symmetric { drawn[a.min(b)][a.max(b)] } else { drawn[a][b] }
            };
            let rows = (0..count).map(|a| (0..count).map(|b| cost(a, b)).collect::<Vec<_>>());
            Rule::new(circuit_with_costs(&next, rows, total), Claim::Sound, move |at| {
                let costs =
                    (0..count).map(|node| i128::from(cost(node, at.int(next[node]) as usize)));
                is_cycle(at, &next, true) && costs.sum::<i128>() == at.wide(total)
            })
        });
    }
}
