//! Tours and covers.

use std::sync::Arc;

use crate::constraints::{CircuitRule, Constraint, ExactCoverRule, Sum, TourRule};
use crate::var::{BoolVar, IntVar};

/// Going from each node `i` to `successors[i]` visits all the nodes in one cycle.
///
/// Nodes count from 0. None is its own successor, so a single node has no circuit.
///
/// Successors differ, a chain may not close early, and a node with one way in is entered that way.
/// A depth-first search over the open arcs finds stranded nodes, and arcs that are forbidden or
/// required.
///
/// ```
/// let mut model = csp::Model::new();
/// let successors = model.ints(5, 0..5);
/// model.require(csp::circuit(&successors));
/// assert_eq!(model.solver()?.count()?.exact(), Some(4 * 3 * 2));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn circuit(successors: impl IntoIterator<Item = impl Into<Sum>>) -> Constraint {
    Constraint::over(|operands| CircuitRule { successors: operands.vars(successors), spans: true })
}

/// The nodes that are not their own successors form one cycle, or there are none.
///
/// Nodes count from 0.
///
/// It propagates as [`circuit`] does.
pub fn subcircuit(successors: impl IntoIterator<Item = impl Into<Sum>>) -> Constraint {
    Constraint::over(|operands| CircuitRule { successors: operands.vars(successors), spans: false })
}

/// The `successors` form a [`circuit`](crate::circuit), and `total` is the sum of its arcs' costs.
///
/// `costs` has a row for each node, with the cost of going to each node. They may be negative or
/// differ by direction. Where there is no road, leave the node out of the successor's domain: its
/// cost then means nothing.
///
/// Beside what `circuit` does, the total lies between the sums of each node's cheapest and dearest
/// arcs, and is at least the Held-Karp bound. Roads too dear to add are removed, and those too dear
/// to replace are taken. A run makes up to 30 spanning trees, and more at the root.
///
/// It offers the default search a cheap tour first, and then the road where the bound's tree is
/// least like a tour. With symmetric costs and up to 1,000 nodes it decides roads without their
/// direction; counts still include both. It leaves out the bound and the advice if `n` times the
/// dearest cost passes 2<sup>55</sup>.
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
    successors: impl IntoIterator<Item = impl Into<Sum>>,
    costs: impl IntoIterator<Item = impl IntoIterator<Item = i64>>,
    total: impl Into<Sum>,
) -> Constraint {
    let costs = Arc::new(costs.into_iter().map(Vec::from_iter).collect());
    Constraint::over(|operands| TourRule {
        successors: operands.vars(successors),
        costs,
        total: operands.var(total),
    })
}

/// Of the chosen options, exactly one holds each primary item and at most one holds any other.
///
/// An option is a `(chosen, items)`. Items are numbers, and those below `primary` are the primary ones.
///
/// It prunes as one sum for each item would, and advises the search to take an option of the item
/// that has the fewest left. With at most 64 items left, a search of up to a millisecond also
/// refutes choices that lead to no cover, unless solutions come easily.
///
/// ```
/// let mut model = csp::Model::new();
/// let options = [vec![0, 1], vec![2], vec![0], vec![1, 2], vec![1]];
/// let chosen = model.bools(options.len());
/// model.require(csp::exact_cover(3, chosen.into_iter().zip(options)));
/// assert_eq!(model.solver()?.count()?.exact(), Some(3));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn exact_cover(
    primary: usize,
    options: impl IntoIterator<Item = (BoolVar, impl IntoIterator<Item = usize>)>,
) -> Constraint {
    let (mut chosen, mut entries) = (Vec::new(), Vec::new());
    for (option, (var, items)) in options.into_iter().enumerate() {
        chosen.push(IntVar::from(var));
        entries.extend(items.into_iter().map(|item| (item, option)));
    }
    Constraint::from_rule(ExactCoverRule::new(primary, chosen, entries))
}
