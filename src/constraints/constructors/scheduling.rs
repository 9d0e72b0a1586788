//! Rules for scheduling and packing.

use crate::constraints::{
    BinPackingRule, Constraint, CumulativeRule, DisjunctiveRule, NoOverlapRule,
};
use crate::var::{IntVar, int_vars};

/// Each item, a `(bin, weight)`, goes into a bin, and `loads[b]` is the weight in bin `b`.
///
/// Bins count from 0. Weights must not be negative, and their sum must fit in an `i64`.
///
/// ```
/// let mut model = csp::Model::new();
/// let (loads, bins) = (model.ints(2, 0..=7), model.ints(4, 0..2));
/// model.require(csp::bin_packing(&loads, bins.iter().zip([5, 4, 3, 2])));
/// assert_eq!(model.solver()?.count()?.exact(), Some(2));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn bin_packing(
    loads: impl IntoIterator<Item = impl Into<IntVar>>,
    items: impl IntoIterator<Item = (impl Into<IntVar>, i64)>,
) -> Constraint {
    let loads = int_vars(loads);
    let (bins, weights) = items.into_iter().map(|(bin, weight)| (bin.into(), weight)).unzip();
    Constraint::from_rule(BinPackingRule { loads, bins, weights })
}

/// At no time do the running tasks, each a `(start, duration, demand)`, demand more than `capacity`.
///
/// Durations, demands and the capacity are at least 0. A task without duration demands nothing.
///
/// ```
/// let mut model = csp::Model::new();
/// let (starts, workers) = (model.ints(3, 0..=2), model.int(0..10));
/// model.require(csp::cumulative([(starts[0], 2, 3), (starts[1], 2, 2), (starts[2], 2, 2)], workers));
/// model.minimize(workers);
/// assert_eq!(model.solver()?.optimize()?.objective(), Some(4));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn cumulative(
    tasks: impl IntoIterator<Item = (impl Into<IntVar>, impl Into<IntVar>, impl Into<IntVar>)>,
    capacity: impl Into<IntVar>,
) -> Constraint {
    let tasks = tasks
        .into_iter()
        .map(|(start, length, demand)| [start.into(), length.into(), demand.into()]);
    Constraint::from_rule(CumulativeRule { tasks: tasks.collect(), capacity: capacity.into() })
}

/// No two tasks, each a `(start, duration)`, run at the same time.
///
/// Durations are at least 0, and a task without duration may stand anywhere.
///
/// ```
/// let mut model = csp::Model::new();
/// let (wash, dry) = (model.int(0..=3), model.int(0..=2));
/// model.require(csp::disjunctive([(wash, 2), (dry, 3)]));
/// assert_eq!(model.solver()?.count()?.exact(), Some(2));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn disjunctive(
    tasks: impl IntoIterator<Item = (impl Into<IntVar>, impl Into<IntVar>)>,
) -> Constraint {
    let tasks = tasks.into_iter().map(|(start, duration)| [start.into(), duration.into()]);
    Constraint::from_rule(DisjunctiveRule { tasks: tasks.collect(), strict: false })
}

/// As [`disjunctive`], but a task without duration may not stand in the midst of another.
pub fn disjunctive_strict(
    tasks: impl IntoIterator<Item = (impl Into<IntVar>, impl Into<IntVar>)>,
) -> Constraint {
    let tasks = tasks.into_iter().map(|(start, duration)| [start.into(), duration.into()]);
    Constraint::from_rule(DisjunctiveRule { tasks: tasks.collect(), strict: true })
}

/// No two rectangles, each an `(x, y, width, height)` from its lowest corner, share any area.
///
/// Widths and heights are at least 0, and a rectangle without area may stand anywhere.
///
/// ```
/// let mut model = csp::Model::new();
/// let (xs, ys) = (model.ints(2, 0..=1), model.ints(2, 0..=1));
/// model.require(csp::no_overlap_2d([(xs[0], ys[0], 1, 1), (xs[1], ys[1], 1, 1)]));
/// assert_eq!(model.solver()?.count()?.exact(), Some(4 * 3));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn no_overlap_2d(
    rectangles: impl IntoIterator<
        Item = (impl Into<IntVar>, impl Into<IntVar>, impl Into<IntVar>, impl Into<IntVar>),
    >,
) -> Constraint {
    Constraint::from_rule(NoOverlapRule {
        rectangles: rectangles.into_iter().map(sides).collect(),
        strict: false,
    })
}

/// As [`no_overlap_2d`], but a rectangle without area may not cut into another.
pub fn no_overlap_2d_strict(
    rectangles: impl IntoIterator<
        Item = (impl Into<IntVar>, impl Into<IntVar>, impl Into<IntVar>, impl Into<IntVar>),
    >,
) -> Constraint {
    Constraint::from_rule(NoOverlapRule {
        rectangles: rectangles.into_iter().map(sides).collect(),
        strict: true,
    })
}

fn sides(
    (x, y, width, height): (
        impl Into<IntVar>,
        impl Into<IntVar>,
        impl Into<IntVar>,
        impl Into<IntVar>,
    ),
) -> [IntVar; 4] {
    [x.into(), width.into(), y.into(), height.into()]
}
