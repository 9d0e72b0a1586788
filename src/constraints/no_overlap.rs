//! No-overlap in two dimensions.
//!
//! Two rectangles that must overlap along one axis are kept apart along the other. That is the
//! constructive disjunction of their four ways to lie apart, on bounds. A run takes linear time for
//! each rectangle that has changed. Along each axis the rectangles are also the tasks of a
//! [`cumulative`](crate::cumulative). An optional rectangle that must overlap a present one is
//! absent. No consistency is claimed for the whole.
//!
//! Where every rectangle has its place along one axis already, those that cross one line are the
//! tasks of a [`disjunctive`](crate::disjunctive) along the other, which is much the stronger.

use super::cumulative::post_cumulative;
use super::disjunctive::{MachineTask, post_disjunctive};
use super::interval::is_present;
use super::toolkit::{LITERALS_PER_PROPAGATOR, both, new_precedence};
use super::{Arguments, Family};
use crate::fact::Fact;
use crate::propagation::{Builder, Context, Event, Priority, Propagated, Propagator, Setup};
use crate::sorting::Arrange;
use crate::store::{Conflict, Store};
use crate::var::IntVar;

/// No two rectangles share any area.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NoOverlapRule {
    /// Each is `[x, width, presence, y, height, presence]`, and counts if both sides are present.
    pub(crate) rectangles: Vec<[IntVar; 6]>,
    /// Whether a rectangle without area must keep out of the others too.
    pub(crate) strict: bool,
}

impl Family for NoOverlapRule {
    fn kind(&self) -> &'static str {
        if self.strict { "no_overlap_2d_strict" } else { "no_overlap_2d" }
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.tasks(&self.rectangles);
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.rectangles.iter_mut().flatten().for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        let rectangles: Vec<_> = self.rectangles.iter().map(|it| sides(builder, it)).collect();
        let mut sides = rectangles.iter().flatten();
        builder.narrow(|context| sides.try_for_each(|side| context.set_min(side.length, 0)));
        if let Some(lines) = (0..2).find_map(|axis| lines(builder, &rectangles, axis)) {
            return lines.into_iter().for_each(|line| post_disjunctive(builder, line, self.strict));
        } else if builder.decomposes(2 * rectangles.len().pow(2) * LITERALS_PER_PROPAGATOR) {
            post_pairs(builder, &rectangles, self.strict);
        } else {
            builder.propagator(NoOverlap {
                rectangles: rectangles.clone(),
                strict: self.strict,
                spans: vec![[Span::default(); 2]; rectangles.len()],
                changed: vec![false; rectangles.len()],
            });
        }
        (0..2).for_each(|axis| post_projection(builder, &rectangles, axis));
    }
}

/// If the sides along an axis are fixed and have a length: the other sides of each largest set of
/// rectangles that share a point of it. `None` too if those sets repeat most pairs many times.
fn lines(store: &Store, rectangles: &[[Side; 2]], axis: usize) -> Option<Vec<Vec<MachineTask>>> {
    const MOST_REPEATS: usize = 8;
    let placed = |sides: &[Side; 2]| {
        let (fixed, Side { start, length: duration, present }) = (sides[axis], sides[1 - axis]);
        let from = i128::from(store.value(fixed.start)?);
        let length = store.value(fixed.length).filter(|&length| length > 0)?;
        Some((from..from + i128::from(length), MachineTask { start, duration, present }))
    };
    let mut placed: Vec<_> = rectangles.iter().map(placed).collect::<Option<_>>()?;
    placed.arrange_by_key(|(span, _)| span.start);
    let (mut lines, mut open) = (Vec::new(), Vec::new());
    let mut pairs_left = MOST_REPEATS * rectangles.len().pow(2);
    for (at, (span, task)) in placed.iter().enumerate() {
        open.push((span.end, *task));
        let next = placed.get(at + 1).map_or(i128::MAX, |(next, _)| next.start);
        if open.iter().any(|&(end, _)| end <= next) {
            pairs_left = pairs_left.checked_sub(open.len().pow(2))?;
            lines.push(open.iter().map(|&(_, task)| task).collect());
            open.retain(|&(end, _)| end > next);
        }
    }
    Some(lines)
}

/// For a search that learns: a Boolean for each of the four ways in which two rectangles lie apart.
fn post_pairs(builder: &mut Builder, rectangles: &[[Side; 2]], strict: bool) {
    for (at, a) in rectangles.iter().enumerate() {
        for b in &rectangles[..at] {
            let ways = [(a[0], b[0]), (b[0], a[0]), (a[1], b[1]), (b[1], a[1])];
            let apart = ways.map(|(first, next)| {
                new_precedence(builder, first.start, first.length, next.start)
            });
            let flat = ways
                .map(|(side, _)| if strict { Fact::FALSE } else { Fact::at_most(side.length, 0) });
            builder.clause(apart.into_iter().chain(flat).chain([!a[0].present, !b[0].present]));
        }
    }
}

/// A rectangle along one axis.
#[derive(Clone, Copy)]
struct Side {
    start: IntVar,
    length: IntVar,
    /// That the whole rectangle is present.
    present: Fact,
}

fn sides(builder: &mut Builder, &[x, width, across, y, height, up]: &[IntVar; 6]) -> [Side; 2] {
    let present = both(builder, is_present(across), is_present(up));
    [Side { start: x, length: width, present }, Side { start: y, length: height, present }]
}

/// The rectangles that cross any one line fit into the room that there is along it.
fn post_projection(builder: &mut Builder, rectangles: &[[Side; 2]], axis: usize) {
    let across = || rectangles.iter().map(|sides| sides[1 - axis]);
    let end =
        |side: Side| i128::from(builder.max(side.start)) + i128::from(builder.max(side.length));
    let low = across().map(|side| i128::from(builder.min(side.start))).min().unwrap_or(0);
    if let Ok(room @ 0..) = i64::try_from(across().map(end).max().unwrap_or(0) - low) {
        let task = |sides: &[Side; 2]| {
            let (along, across) = (sides[axis], sides[1 - axis]);
            ([along.start, along.length, across.length], along.present)
        };
        post_cumulative(builder, rectangles.iter().map(task).collect(), room.into());
    }
}

/// A side's bounds, with its least length.
#[derive(Clone, Copy, Default)]
struct Span {
    earliest_end: i128,
    latest_start: i64,
    length: i64,
}

impl Span {
    fn of(store: &Store, side: Side) -> Self {
        let ((earliest, latest_start), length) = (store.bounds(side.start), store.min(side.length));
        Self { earliest_end: i128::from(earliest) + i128::from(length), latest_start, length }
    }

    fn may_precede(&self, other: &Self) -> bool {
        self.earliest_end <= other.latest_start.into()
    }

    fn must_overlap(&self, other: &Self) -> bool {
        !self.may_precede(other) & !other.may_precede(self)
    }
}

#[derive(Clone)]
struct NoOverlap {
    rectangles: Vec<[Side; 2]>,
    strict: bool,
    spans: Vec<[Span; 2]>,
    changed: Vec<bool>,
}

impl Propagator for NoOverlap {
    fn setup(&mut self, setup: &mut Setup) {
        for (sides, tag) in self.rectangles.iter().zip(0..) {
            setup.watch_tagged(sides[0].present.var(), Event::Bounds, tag);
            for side in sides {
                setup.watch_tagged(side.start, Event::Bounds, tag);
                setup.watch_tagged(side.length, Event::Min, tag);
            }
        }
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        self.changed.fill(false);
        while let Some(rectangle) = context.next_tag() {
            self.changed[rectangle] = true;
        }
        for (spans, sides) in self.spans.iter_mut().zip(&self.rectangles) {
            *spans = sides.map(|side| Span::of(context, side));
        }
        for rectangle in 0..self.spans.len() {
            if self.changed[rectangle] && self.is_solid(rectangle) {
                self.keep_from_others(context, rectangle)?;
            }
        }
        Ok(Propagated::Partly)
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }
}

impl NoOverlap {
    fn is_solid(&self, rectangle: usize) -> bool {
        self.strict || self.spans[rectangle].iter().all(|span| span.length > 0)
    }

    fn keep_from_others(&self, context: &mut Context, this: usize) -> Result<(), Conflict> {
        let [x, y] = &self.spans[this];
        for (other, [other_x, other_y]) in self.spans.iter().enumerate() {
            let overlaps = [x.must_overlap(other_x), y.must_overlap(other_y)];
            let is_done = other == this || other < this && self.changed[other];
            if overlaps == [false; 2] || is_done || !self.is_solid(other) {
                continue;
            }
            let present = [this, other].map(|rectangle| self.rectangles[rectangle][0].present);
            let is_sure = present.map(|fact| context.entails(fact));
            if overlaps == [true; 2] && is_sure != [false; 2] {
                context.enforce(!present[usize::from(is_sure[0])])?;
            }
            if is_sure != [true; 2] {
                continue;
            }
            let axis = usize::from(overlaps[0]);
            self.keep_clear(context, axis, this, other)?;
            self.keep_clear(context, axis, other, this)?;
        }
        context.check_limits(self.spans.len())
    }

    /// Keeps `this` rectangle's side clear of the other's.
    #[inline]
    fn keep_clear(
        &self,
        context: &mut Context,
        axis: usize,
        this: usize,
        other: usize,
    ) -> Result<(), Conflict> {
        let (span, other) = (&self.spans[this][axis], &self.spans[other][axis]);
        let (side, length) = (&self.rectangles[this][axis], i128::from(span.length));
        let (last_before, first_after) =
            (i128::from(other.latest_start) - length, other.earliest_end);
        let earliest = span.earliest_end - length;
        if last_before.max(earliest - 1) + 1 < first_after.min(i128::from(span.latest_start) + 1) {
            context.remove_range(side.start, last_before + 1, first_after - 1)?;
        }
        if !other.may_precede(span) {
            context.set_max(side.length, i128::from(other.latest_start) - earliest)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::constraints::interval::tests::{intervals, presences};
    use crate::testing::{Claim, Rule, check_seeds};
    use crate::{Interval, no_overlap_2d, no_overlap_2d_strict};

    #[test]
    fn agrees_with_brute_force() {
        check_seeds(0..700, |case| {
            let (count, strict) = (case.length(3), case.length(2) < 2);
            let present = presences(case, 2 * count);
            let mut starts = case.ints(2 * count);
            let mut lengths = match case.length(3) {
                0 | 1 => case.ints(2 * count),
                2 => case.ints_near(2 * count, 0..=4),
                _ => (0..2 * count).map(|_| case.number_in(0..=4).into()).collect(),
            };
            let placed = [0..0, 0..0, 0..count, count..2 * count][case.length(3)].clone();
            for side in placed {
                starts[side] = case.number_in(0..=3).into();
                lengths[side] = case.number_in(0..=4).into();
            }
            let sides = intervals(&present, &starts, &lengths);
            let side = |index: usize| sides[index];
            let rectangles: Vec<_> =
                (0..count).map(|index| [side(index), side(count + index)]).collect();
            let listed = rectangles.iter().map(|&[x, y]| (x, y));
            Rule::new(
                if strict { no_overlap_2d_strict(listed) } else { no_overlap_2d(listed) },
                Claim::Checking,
                move |at| {
                    let before = |a: Interval, b: Interval| {
                        at.wide(a.start) + at.wide(a.length) <= at.wide(b.start)
                    };
                    let apart = |a: Interval, b: Interval| {
                        !at.bool(a.present)
                            || !at.bool(b.present)
                            || before(a, b)
                            || before(b, a)
                            || !strict && at.int(a.length).min(at.int(b.length)) == 0
                    };
                    lengths.iter().all(|&length| at.int(length) >= 0)
                        && rectangles.iter().enumerate().all(|(index, a)| {
                            rectangles[..index]
                                .iter()
                                .all(|b| apart(a[0], b[0]) || apart(a[1], b[1]))
                        })
                },
            )
        });
    }
}
