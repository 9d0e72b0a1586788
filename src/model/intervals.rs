//! Makes a model's intervals.

use std::ops::{RangeFrom, RangeInclusive};

use super::Model;
use crate::constraints::{AlternativeRule, Constraint, Interval, IntoTask};
use crate::fact::Fact;
use crate::var::{BoolVar, IntVar};

/// How long an [`Interval`] may last: a number, or a range such as `2..=5` or `0..`.
pub trait Length {
    /// The least and the greatest length.
    fn bounds(self) -> (i64, i64);
}

impl Length for i64 {
    fn bounds(self) -> (i64, i64) {
        (self, self)
    }
}

impl Length for RangeInclusive<i64> {
    fn bounds(self) -> (i64, i64) {
        self.into_inner()
    }
}

impl Length for RangeFrom<i64> {
    fn bounds(self) -> (i64, i64) {
        (self.start, i64::MAX)
    }
}

impl Model {
    /// A task that starts and ends within the `window`. No length is negative.
    ///
    /// ```
    /// let mut model = csp::Model::new();
    /// let (wash, dry) = (model.interval(0..=6, 2), model.interval(0..=6, 3..=4));
    /// model.require(wash.before(dry));
    /// assert_eq!(model.solver()?.count()?.exact(), Some(3 + 1));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn interval(&mut self, window: RangeInclusive<i64>, length: impl Length) -> Interval {
        self.add_interval(window, length.bounds(), true.into())
    }

    /// As [`interval`](Self::interval), but it may be absent. It then stands at the start of its
    /// window with its least length, so that being absent counts as one solution.
    ///
    /// So a rule that moves it makes it present, unless the rule is under
    /// [`is_present`](Interval::is_present). If the window is too short for the length, it is
    /// absent.
    ///
    /// ```
    /// let mut model = csp::Model::new();
    /// let talks = [3, 2, 2].map(|length| model.optional_interval(0..=4, length));
    /// model.require(csp::disjunctive(talks));
    /// model.maximize(csp::sum(talks.map(|talk| talk.is_present())));
    /// assert_eq!(model.solver()?.optimize()?.objective(), Some(2));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn optional_interval(
        &mut self,
        window: RangeInclusive<i64>,
        length: impl Length,
    ) -> Interval {
        let present = self.bool();
        self.add_interval(window, length.bounds(), present)
    }

    /// The ways to do a task, as an optional interval for each of the `lengths`.
    ///
    /// If the task is present then so is exactly one of them, and the task has its length. They all
    /// share the task's start, so what a machine finds out about one holds for the task at once.
    ///
    /// ```
    /// let mut model = csp::Model::new();
    /// let (cut, drill) = (model.interval(0..=9, 0..), model.interval(0..=9, 4));
    /// let on = model.alternatives(cut, [3, 6]);
    /// model.require(csp::disjunctive([on[0], drill]));
    /// model.require(drill.start().equals(0));
    /// model.minimize(cut.end());
    /// assert!(model.solver()?.optimize()?.solution().unwrap().value(on[1].is_present()));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn alternatives(
        &mut self,
        task: Interval,
        lengths: impl IntoIterator<Item = i64>,
    ) -> Vec<Interval> {
        let option = |length: i64| Interval {
            start: task.start,
            length: length.into(),
            end: task.start + length,
            present: self.bool(),
        };
        let options: Vec<_> = lengths.into_iter().map(option).collect();
        self.require(Constraint::over(|operands| AlternativeRule {
            task: operands.array(task.into_task()),
            options: options.iter().map(|option| operands.array(option.into_task())).collect(),
        }));
        options
    }

    fn add_interval(
        &mut self,
        window: RangeInclusive<i64>,
        (shortest, longest): (i64, i64),
        present: BoolVar,
    ) -> Interval {
        let (opens, closes) = window.into_inner();
        let (shortest, longest) = (shortest.max(0), longest.min(closes.saturating_sub(opens)));
        if closes < opens || longest < shortest {
            self.require(!present);
            let (start, length) = (IntVar::from(opens), shortest.into());
            return Interval { start, length, end: opens.saturating_add(shortest).into(), present };
        }
        let start = self.int(opens..=closes - shortest);
        let (length, end) = if shortest == longest {
            (shortest.into(), start + shortest)
        } else {
            let (length, end) = (self.int(shortest..=longest), self.int(opens + shortest..=closes));
            self.require((start + length).equals(end));
            (length, end)
        };
        if present != true.into() {
            self.require(present | Fact::at_most(end, opens + shortest));
        }
        Interval { start, length, end, present }
    }
}
