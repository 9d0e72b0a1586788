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

use std::sync::Arc;

use super::circuit::{indices, post_circuit};
use super::{Arguments, Constraint};
use crate::propagation::{Context, Event, Propagated, Propagator, Setup};
use crate::store::Conflict;
use crate::var::{IntVar, int_vars};

type Costs = Arc<Vec<Vec<i64>>>;

/// The `successors` form a [`circuit`](crate::circuit), and `total` is the sum of its arcs' costs.
///
/// `costs` has a row for each node, with the cost of going to each node. They may be negative or
/// differ by direction. Where there is no road, leave the node out of the successor's domain: its
/// cost then means nothing.
///
/// ```
/// let mut model = csp::Model::new();
/// let (successors, length) = (model.ints(4, 0..4), model.int(..));
/// let costs = [[0, 1, 9, 4], [7, 0, 2, 8], [6, 5, 0, 3], [1, 9, 9, 0]];
/// model.require(csp::circuit_with_costs(&successors, costs, length));
/// model.minimize(length);
/// assert_eq!(model.solver()?.optimize()?.objective(), Some(1 + 2 + 3 + 1));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn circuit_with_costs(
    successors: impl IntoIterator<Item = impl Into<IntVar>>,
    costs: impl IntoIterator<Item = impl IntoIterator<Item = i64>>,
    total: impl Into<IntVar>,
) -> Constraint {
    const KIND: &str = "circuit_with_costs";
    let (successors, total) = (int_vars(successors), total.into());
    let costs: Costs = Arc::new(costs.into_iter().map(Vec::from_iter).collect());
    let nodes = successors.len();
    if costs.len() != nodes || costs.iter().any(|row| row.len() != nodes) {
        return Constraint::invalid(
            KIND,
            format_args!("the costs must be {nodes} rows of {nodes}"),
        );
    }
    let arguments = Arguments::new().vars(&successors).vars(&[total]);
    Constraint::new(KIND, arguments.numbers(costs.iter().flatten().copied()), move |builder| {
        post_circuit(builder, &successors, true);
        let (costs, ranges) = (costs.clone(), Vec::new());
        held_karp::post(builder, &successors, &costs, total);
        builder.propagator(ArcSum { successors: successors.clone(), costs, total, ranges });
    })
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
    use super::*;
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
