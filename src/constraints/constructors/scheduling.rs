//! Rules for scheduling and packing.

use std::borrow::Borrow;
use std::sync::Arc;

use crate::constraints::{
    BinPackingRule, Constraint, CumulativeRule, DisjunctiveRule, Interval, IntoTask, NoOverlapRule,
    Operands, SpanRule, Sum,
};
use crate::var::IntVar;

/// Each item, a `(bin, weight)`, goes into a bin, and `loads[b]` is the weight in bin `b`.
///
/// Bins count from 0. Weights must not be negative, and their sum must fit in an `i64`.
///
/// Loads lie between what is packed and what could be, and add up to the total. Loads and items are
/// tested against gaps in the subset sums, and the bins against the Martello-Toth bound. A run
/// reads each pair of an open item and a bin.
///
/// ```
/// let mut model = csp::Model::new();
/// let (loads, bins) = (model.ints(2, 0..=7), model.ints(4, 0..2));
/// model.require(csp::bin_packing(&loads, bins.iter().zip([5, 4, 3, 2])));
/// assert_eq!(model.solver()?.count()?.exact(), Some(2));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn bin_packing(
    loads: impl IntoIterator<Item = impl Into<Sum>>,
    items: impl IntoIterator<Item = (impl Into<Sum>, i64)>,
) -> Constraint {
    Constraint::over(|operands| {
        let item = |(bin, weight)| (operands.var(bin), weight);
        let (bins, weights) = items.into_iter().map(item).unzip();
        BinPackingRule { loads: operands.vars(loads), bins, weights }
    })
}

/// At no time do the running tasks demand more than `capacity`.
///
/// A task is an `(interval, demand)` or a `(start, duration, demand)`.
/// Durations, demands and the capacity are at least 0. A task without duration demands nothing.
///
/// It does time-tabling on starts, durations, demands and the capacity, and checks the energy for
/// an overload, in about `n log n`. If no two tasks fit together it has the rules of
/// [`disjunctive`]. An optional task is absent if it fits nowhere on top of the others.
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
    tasks: impl IntoIterator<Item = impl IntoTask<4>>,
    capacity: impl Into<Sum>,
) -> Constraint {
    Constraint::over(|operands| CumulativeRule {
        tasks: views(operands, tasks),
        capacity: operands.var(capacity),
    })
}

/// No two tasks, each an [`Interval`] or a `(start, duration)`, run at the same time.
///
/// Durations are at least 0, and a task without duration may stand anywhere.
///
/// It checks for an overload, and does edge finding, detectable precedences, not-first and
/// not-last. Times that a task surely takes are cut out of the others' starts, and durations are
/// capped. A run costs `n²` at worst, for each group of tasks whose windows hang together. An
/// optional task narrows no other, and is absent if it can run nowhere among those that are
/// present.
///
/// ```
/// let mut model = csp::Model::new();
/// let (wash, dry) = (model.int(0..=3), model.int(0..=2));
/// model.require(csp::disjunctive([(wash, 2), (dry, 3)]));
/// assert_eq!(model.solver()?.count()?.exact(), Some(2));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn disjunctive(tasks: impl IntoIterator<Item = impl IntoTask<3>>) -> Constraint {
    Constraint::over(|operands| DisjunctiveRule {
        tasks: views(operands, tasks),
        strict: false,
        setups: None,
    })
}

/// As [`disjunctive`], but a task without duration may not stand in the midst of another.
pub fn disjunctive_strict(tasks: impl IntoIterator<Item = impl IntoTask<3>>) -> Constraint {
    Constraint::over(|operands| DisjunctiveRule {
        tasks: views(operands, tasks),
        strict: true,
        setups: None,
    })
}

/// As [`disjunctive_strict`], with at least `setups[a][b]` between the end of task `a` and the start
/// of task `b` if that is later, whether or not it is the next.
///
/// `setups` has a row for each task, and no time in it is negative.
///
/// Of two tasks, one that cannot go first waits for the other and its set-up. The rules of
/// `disjunctive` apply with each task longer by its shortest set-up.
///
/// ```
/// let mut model = csp::Model::new();
/// let (white, black) = (model.interval(0..=6, 2), model.interval(0..=6, 3));
/// model.require(csp::disjunctive_with_setups([white, black], [[0, 1], [4, 0]]));
/// assert_eq!(model.solver()?.count()?.exact(), Some(1));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn disjunctive_with_setups(
    tasks: impl IntoIterator<Item = impl IntoTask<3>>,
    setups: impl IntoIterator<Item = impl IntoIterator<Item = i64>>,
) -> Constraint {
    let setups = Some(Arc::new(setups.into_iter().map(Vec::from_iter).collect()));
    Constraint::over(|operands| DisjunctiveRule {
        tasks: views(operands, tasks),
        strict: true,
        setups,
    })
}

/// `whole` is present if any part is, and then lasts from the first start among the present parts
/// to their last end.
///
/// ```
/// let mut model = csp::Model::new();
/// let (hire, lifts) = (model.interval(0..=9, 0..), [2, 3].map(|time| model.interval(0..=9, time)));
/// model.require(lifts[0].before_by(lifts[1], 1));
/// model.require(csp::span(hire, lifts));
/// model.minimize(hire.length());
/// assert_eq!(model.solver()?.optimize()?.objective(), Some(6));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn span(whole: Interval, parts: impl IntoIterator<Item = impl Borrow<Interval>>) -> Constraint {
    let times = |task: &Interval| [task.start, task.end, task.present.into()];
    let parts = parts.into_iter().map(|part| times(part.borrow())).collect();
    Constraint::from_rule(SpanRule { whole: times(&whole), parts })
}

/// No two rectangles share any area.
///
/// A rectangle is an `(x, y, width, height)` from its lowest corner, or a pair of [`Interval`]s,
/// which counts only if both are present.
/// Widths and heights are at least 0, and a rectangle without area may stand anywhere.
///
/// Two rectangles that must overlap on one axis are kept apart on the other, at `n` steps for each
/// that changed. Each axis also has a [`cumulative`], whose capacity is the room across it.
///
/// ```
/// let mut model = csp::Model::new();
/// let (xs, ys) = (model.ints(2, 0..=1), model.ints(2, 0..=1));
/// model.require(csp::no_overlap_2d([(xs[0], ys[0], 1, 1), (xs[1], ys[1], 1, 1)]));
/// assert_eq!(model.solver()?.count()?.exact(), Some(4 * 3));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn no_overlap_2d(rectangles: impl IntoIterator<Item = impl IntoTask<6>>) -> Constraint {
    Constraint::over(|operands| NoOverlapRule {
        rectangles: views(operands, rectangles),
        strict: false,
    })
}

/// As [`no_overlap_2d`], but a rectangle without area may not cut into another.
pub fn no_overlap_2d_strict(rectangles: impl IntoIterator<Item = impl IntoTask<6>>) -> Constraint {
    Constraint::over(|operands| NoOverlapRule {
        rectangles: views(operands, rectangles),
        strict: true,
    })
}

fn views<const SIZE: usize>(
    operands: &mut Operands,
    tasks: impl IntoIterator<Item = impl IntoTask<SIZE>>,
) -> Vec<[IntVar; SIZE]> {
    tasks.into_iter().map(|task| operands.array(task.into_task())).collect()
}
