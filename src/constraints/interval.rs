//! Intervals, and what else the scheduling rules take as a task.

use super::{Condition, Sum, any_of};
use crate::fact::Fact;
use crate::var::{BoolVar, IntVar};

/// A task in time: it has a start, a length and an end, and may be absent.
///
/// [`Model::interval`](crate::Model::interval) makes one. Scheduling rules pass over an absent
/// interval, but its times are still numbers, so put your own rules on them under
/// [`is_present`](Self::is_present).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interval {
    pub(crate) start: IntVar,
    pub(crate) length: IntVar,
    pub(crate) end: IntVar,
    pub(crate) present: BoolVar,
}

impl Interval {
    /// The first moment that it takes up.
    pub fn start(self) -> IntVar {
        self.start
    }

    /// How long it lasts.
    pub fn length(self) -> IntVar {
        self.length
    }

    /// Its start plus its length, when the next task may start.
    pub fn end(self) -> IntVar {
        self.end
    }

    /// Whether it takes place.
    pub fn is_present(self) -> BoolVar {
        self.present
    }

    /// It has ended when `next` starts, or one of the two is absent.
    pub fn before(self, next: Self) -> Condition {
        self.before_by(next, 0)
    }

    /// As [`before`](Self::before), with at least `gap` between them. A negative gap lets them overlap.
    pub fn before_by(self, next: Self, gap: impl Into<Sum>) -> Condition {
        let in_order = (self.end + gap.into()).at_most(next.start);
        let optional = [self.present, next.present].into_iter().filter(|&it| it != true.into());
        let absences: Vec<_> = optional.map(|present| !present).collect();
        if absences.is_empty() { in_order } else { any_of(absences) | in_order }
    }
}

/// What a scheduling rule takes as one of its tasks.
///
/// | `SIZE` | rule | task |
/// |---|---|---|
/// | 3 | [`disjunctive`](crate::disjunctive) | an [`Interval`], or `(start, duration)` |
/// | 4 | [`cumulative`](crate::cumulative) | `(interval, demand)`, or `(start, duration, demand)` |
/// | 6 | [`no_overlap_2d`](crate::no_overlap_2d) | two intervals `(across, up)`, or `(x, y, width, height)` |
pub trait IntoTask<const SIZE: usize> {
    /// A start, a length and a presence for each axis, and then any demand.
    #[doc(hidden)]
    fn into_task(self) -> [Sum; SIZE];
}

impl IntoTask<3> for Interval {
    fn into_task(self) -> [Sum; 3] {
        [self.start.into(), self.length.into(), self.present.into()]
    }
}

impl IntoTask<3> for &Interval {
    fn into_task(self) -> [Sum; 3] {
        (*self).into_task()
    }
}

impl<S: Into<Sum>, L: Into<Sum>> IntoTask<3> for (S, L) {
    fn into_task(self) -> [Sum; 3] {
        [self.0.into(), self.1.into(), 1.into()]
    }
}

impl<T: IntoTask<3>, D: Into<Sum>> IntoTask<4> for (T, D) {
    fn into_task(self) -> [Sum; 4] {
        let [start, length, present] = self.0.into_task();
        [start, length, present, self.1.into()]
    }
}

impl<S: Into<Sum>, L: Into<Sum>, D: Into<Sum>> IntoTask<4> for (S, L, D) {
    fn into_task(self) -> [Sum; 4] {
        [self.0.into(), self.1.into(), 1.into(), self.2.into()]
    }
}

impl<X: IntoTask<3>, Y: IntoTask<3>> IntoTask<6> for (X, Y) {
    fn into_task(self) -> [Sum; 6] {
        let ([x, width, across], [y, height, up]) = (self.0.into_task(), self.1.into_task());
        [x, width, across, y, height, up]
    }
}

impl<X, Y, W, H> IntoTask<6> for (X, Y, W, H)
where
    X: Into<Sum>,
    Y: Into<Sum>,
    W: Into<Sum>,
    H: Into<Sum>,
{
    fn into_task(self) -> [Sum; 6] {
        [self.0.into(), self.2.into(), 1.into(), self.1.into(), self.3.into(), 1.into()]
    }
}

/// The fact that a task's presence, which is 0 or 1, is 1.
pub(crate) fn is_present(presence: IntVar) -> Fact {
    Fact::at_least(presence, 1)
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::testing::{Case, Claim, Rule, check};

    /// Intervals whose ends mean nothing, for the rules that do not read them.
    pub(crate) fn intervals(
        present: &[BoolVar],
        starts: &[IntVar],
        lengths: &[IntVar],
    ) -> Vec<Interval> {
        let interval = |at: usize| Interval {
            start: starts[at],
            length: lengths[at],
            end: starts[at],
            present: present[at],
        };
        (0..present.len()).map(interval).collect()
    }

    /// All true, or else mostly open.
    pub(crate) fn presences(case: &mut Case, count: usize) -> Vec<BoolVar> {
        let is_optional = case.number_in(0..=2) > 0;
        let mut draw = |_| match is_optional && case.number_in(0..=2) > 0 {
            true => case.bool(),
            false => true.into(),
        };
        (0..count).map(&mut draw).collect()
    }

    #[test]
    fn a_precedence_binds_only_what_is_present() {
        check(|case| {
            let (present, times) = (presences(case, 2), case.ints(3));
            let tasks = intervals(&present, &times, &times);
            Rule::new(tasks[0].before_by(tasks[1], times[2]), Claim::Checking, move |at| {
                present.iter().any(|&present| !at.bool(present))
                    || at.wide(times[0]) + at.wide(times[2]) <= at.wide(times[1])
            })
        });
    }
}
