//! A load or a time that builds up along each route.
//!
//! A fixed arc ties the bounds of the levels at its ends, and an arc that would pass a limit is
//! removed. A run takes linear time for each stop whose level has changed.

use std::sync::Arc;

use crate::constraints::circuit::indices;
use crate::constraints::{Arguments, Family};
use crate::fact::Fact;
use crate::propagation::{Builder, Context, Event, Propagated, Propagator, Setup};
use crate::store::Conflict;
use crate::var::IntVar;

/// A stop's level is that of the place before it plus the step between them, or its own lower limit
/// if that is more. No level passes its upper limit, nor does one on its return to the depot.
/// A stop that is left out is at its lower limit, and its step to itself is zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AccumulationRule {
    /// These three are those of a [`RoutesRule`](super::RoutesRule).
    pub(crate) next: Vec<IntVar>,
    pub(crate) previous: Vec<IntVar>,
    pub(crate) vehicles: IntVar,
    /// For each place. The depot's is its lower limit.
    pub(crate) levels: Vec<IntVar>,
    pub(crate) limits: Vec<(i64, i64)>,
    pub(crate) steps: Arc<Vec<Vec<i64>>>,
}

impl Family for AccumulationRule {
    fn kind(&self) -> &'static str {
        "accumulate"
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments
            .vars(&self.next)
            .vars(&self.previous)
            .vars(&[self.vehicles])
            .vars(&self.levels)
            .numbers(self.limits.iter().flat_map(|&(low, high)| [low, high]))
            .numbers(self.steps.iter().flatten().copied());
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        let links = self.next.iter_mut().chain(&mut self.previous);
        links.chain(&mut self.levels).chain([&mut self.vehicles]).for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        builder.narrow(|context| self.narrow_at_first(context));
        for (stop, (&next, &level)) in self.next.iter().zip(&self.levels).enumerate().skip(1) {
            builder.clause([
                Fact::not_equal(next, stop as i64),
                Fact::at_most(level, self.limits[stop].0),
            ]);
        }
        let changed = Vec::new();
        builder.propagator(Accumulation { rule: Arc::new(self.clone()), changed });
    }
}

impl AccumulationRule {
    fn step(&self, from: usize, to: usize) -> i128 {
        self.steps[from][to].into()
    }

    /// Each stop is reached by some step, and there are vehicles enough for all of those.
    fn narrow_at_first(&self, context: &mut Context) -> Result<(), Conflict> {
        let places = self.levels.len();
        let (mut work, mut highest) = (0, i128::MIN);
        for stop in 1..places {
            context.check_limits(places)?;
            for link in [self.next[stop], self.previous[stop]] {
                context.set_min(link, 0)?;
                context.set_max(link, places as i64 - 1)?;
            }
            let (mut least_step, mut least_level) = (i128::MAX, i128::MAX);
            for from in indices(context, self.previous[stop]) {
                let step = self.step(from, stop);
                least_step = least_step.min(step);
                least_level = least_level.min(i128::from(self.limits[from].0) + step);
            }
            let (low, high) = self.limits[stop];
            context.set_min(self.levels[stop], least_level.max(low.into()))?;
            context.set_max(self.levels[stop], high)?;
            work += least_step;
            let before_return = i128::from(self.limits[0].1) - self.step(stop, 0);
            highest = highest.max(before_return.min(high.into()));
        }
        match highest.saturating_sub(self.limits[0].0.into()) {
            room @ 1.. if work > 0 => context.set_min(self.vehicles, (work + room - 1) / room),
            _ => Ok(()),
        }
    }

    /// The most that a vehicle may arrive at a place with, and the fact that says so.
    fn ceiling(&self, context: &Context, place: usize) -> (i128, Fact) {
        if place == 0 {
            return (self.limits[0].1.into(), Fact::TRUE);
        }
        let most = context.max(self.levels[place]);
        (most.into(), Fact::at_most(self.levels[place], most))
    }

    /// Removes an arc, which a link would take by having this value, if it would pass a limit.
    #[inline]
    fn check_arc(
        &self,
        context: &mut Context,
        (from, to): (usize, usize),
        (link, value): (IntVar, usize),
    ) -> Result<(), Conflict> {
        let most = if to == 0 { self.limits[0].1 } else { context.max(self.levels[to]) };
        let too_high = i128::from(most) - self.step(from, to) + 1;
        if i128::from(context.min(self.levels[from])) < too_high {
            return Ok(());
        }
        context.because([Fact::reaches(self.levels[from], too_high), self.ceiling(context, to).1]);
        context.remove(link, value as i64)
    }

    /// Ties the levels at the ends of an arc that is `taken`.
    fn tie(
        &self,
        context: &mut Context,
        (from, to): (usize, usize),
        taken: Fact,
    ) -> Result<(), Conflict> {
        let (before, after, step) = (self.levels[from], self.levels[to], self.step(from, to));
        let imply = |context: &mut Context, premise: Fact, conclusion: Fact| {
            if context.entails(conclusion) {
                return Ok(());
            }
            context.because([taken, premise]);
            context.enforce(conclusion)
        };
        let (most, is_capped) = self.ceiling(context, to);
        imply(context, is_capped, !Fact::reaches(before, most - step + 1))?;
        if to == 0 {
            return Ok(());
        }
        let ((min, max), floor) = (context.bounds(before), self.limits[to].0);
        let (lowest, highest) =
            (i128::from(min) + step, (i128::from(max) + step).max(floor.into()));
        imply(context, Fact::at_least(before, min), Fact::reaches(after, lowest))?;
        imply(context, Fact::at_most(before, max), !Fact::reaches(after, highest + 1))?;
        let least = context.min(after);
        if least > floor {
            let carried = Fact::reaches(before, i128::from(least) - step);
            imply(context, Fact::at_least(after, least), carried)?;
        }
        Ok(())
    }
}

#[derive(Clone)]
struct Accumulation {
    rule: Arc<AccumulationRule>,
    changed: Vec<usize>,
}

impl Propagator for Accumulation {
    fn setup(&mut self, setup: &mut Setup) {
        for stop in 1..self.rule.levels.len() {
            setup.watch_tagged(self.rule.levels[stop], Event::Bounds, stop as u32);
            setup.watch_tagged(self.rule.next[stop], Event::Fixed, stop as u32);
            setup.watch_tagged(self.rule.previous[stop], Event::Fixed, stop as u32);
        }
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let Self { rule, changed } = self;
        changed.clear();
        changed.extend(std::iter::from_fn(|| context.next_tag()));
        changed.sort_unstable();
        changed.dedup();
        for &stop in &*changed {
            context.check_limits(rule.levels.len())?;
            for (link, leaves) in [(rule.next[stop], true), (rule.previous[stop], false)] {
                let arc = |other: i64| match leaves {
                    true => (stop, other as usize),
                    false => (other as usize, stop),
                };
                let mut next = Some(context.min(link));
                while let Some(other) = next {
                    rule.check_arc(context, arc(other), (link, other as usize))?;
                    next = context.next_value(link, other + 1);
                }
                if let Some(other) = context.value(link) {
                    rule.tie(context, arc(other), Fact::equal(link, other))?;
                }
            }
        }
        Ok(Propagated::Partly)
    }
}
