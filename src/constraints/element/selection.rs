//! An element of an array of variables, for a search that learns.
//!
//! A position stays while its variable can equal the result, the result lies within the bounds of
//! those that stay, and the chosen one mirrors the result. A run is linear in the positions left;
//! in a long array it mostly reads only those that changed.

use std::sync::Arc;

use super::variables::LONGEST_REREAD;
use crate::constraints::linear::{are_apart, explain_apart, explain_mirrored, mirror};
use crate::constraints::toolkit::{Sweep, settled};
use crate::fact::Fact;
use crate::propagation::{Context, Event, Propagated, Propagator, Reason, Setup};
use crate::store::{Conflict, Past, ones};
use crate::var::IntVar;

/// The hints. Mirroring takes the two from `MIRRORED` on.
const APART: u64 = 0;
const ENCLOSED: u64 = 1;
const MIRRORED: u64 = 2;

#[derive(Clone)]
pub(super) struct Selection {
    /// It counts from 0.
    index: IntVar,
    array: Arc<[IntVar]>,
    result: IntVar,
    sweep: Sweep,
}

impl Selection {
    pub(super) fn new(index: IntVar, array: Arc<[IntVar]>, result: IntVar) -> Self {
        Self { index, array, result, sweep: Sweep::default() }
    }

    /// Drops the positions whose own changes rule them out. Says whether a whole pass is needed.
    fn catch_up(&mut self, context: &mut Context) -> Result<bool, Conflict> {
        let (length, mut is_affected) = (self.array.len(), false);
        while let Some(at) = context.next_tag() {
            if at < length && !context.contains(self.index, at as i64) {
                continue;
            } else if at > length || length <= LONGEST_REREAD {
                return Ok(true);
            }
            is_affected = true;
            if self.array.get(at).is_some_and(|&var| are_apart(context, var, self.result)) {
                context.hint(APART);
                context.remove(self.index, at as i64)?;
            }
        }
        let ((least, most), mut reached) = (context.bounds(self.result), [false; 2]);
        let encloses = |&at: &usize| {
            if context.contains(self.index, at as i64) {
                let (min, max) = context.bounds(self.array[at]);
                reached = [reached[0] || min <= least, reached[1] || max >= most];
            }
            reached == [true; 2]
        };
        Ok(is_affected && (context.is_fixed(self.index) || !self.sweep.finds(length, encloses)))
    }

    /// Removes positions, and returns the lowest and the highest bound of those that are left.
    fn keep_positions(&self, context: &mut Context) -> Result<(i64, i64), Conflict> {
        let ((first, last), mut hull) = (context.bounds(self.index), (i64::MAX, i64::MIN));
        for base in (first..=last).step_by(64) {
            for at in ones(context.bits(self.index, base)).map(|bit| base + bit as i64) {
                let var = self.array[at as usize];
                if are_apart(context, var, self.result) {
                    context.hint(APART);
                    context.remove(self.index, at)?;
                } else {
                    let (min, max) = context.bounds(var);
                    hull = (hull.0.min(min), hull.1.max(max));
                }
            }
            context.check_limits(64)?;
        }
        Ok(hull)
    }

    /// Gives, for each position, that its variable keeps a bound or that it had been removed.
    fn explain_enclosed(&self, bound: impl Fn(IntVar) -> Fact, past: &Past, why: &mut Reason) {
        let ((first, last), (lowest, highest)) =
            (past.bounds(self.index), past.root_bounds(self.index));
        let breaks = |&at: &i64| !past.entails_at_root(bound(self.array[at as usize]));
        if let Some(at) = (lowest..first).rev().find(breaks) {
            why.at_least(self.index, at + 1);
        }
        if let Some(at) = (last + 1..=highest).find(breaks) {
            why.at_most(self.index, at - 1);
        }
        for at in (first..=last).filter(breaks) {
            let removed = Fact::not_equal(self.index, at);
            why.add(if past.entails(removed) { removed } else { bound(self.array[at as usize]) });
        }
    }
}

impl Propagator for Selection {
    fn setup(&mut self, setup: &mut Setup) {
        for (&var, tag) in self.array.iter().chain([&self.index, &self.result]).zip(0..) {
            setup.watch_tagged(var, Event::Any, tag);
        }
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        if !self.catch_up(context)? {
            return Ok(Propagated::Fixpoint);
        }
        while !context.is_fixed(self.index) {
            let (min, max) = self.keep_positions(context)?;
            let size = context.size(self.result);
            context.hint(ENCLOSED);
            context.set_min(self.result, min)?;
            context.set_max(self.result, max)?;
            if context.size(self.result) == size && !context.is_fixed(self.index) {
                return Ok(Propagated::Fixpoint);
            }
        }
        let chosen = self.array[context.min(self.index) as usize];
        mirror(context, [chosen, self.result], MIRRORED)?;
        settled(context.is_fixed(chosen))
    }

    fn explain(&self, fact: Option<Fact>, hint: u64, past: &Past, why: &mut Reason) -> bool {
        let Some(fact) = fact else { return false };
        match hint {
            APART => explain_apart(
                past,
                [self.array[self.index.apply(fact.value) as usize], self.result],
                why,
            ),
            ENCLOSED => {
                match (fact.floor_of(self.result), fact.ceiling_of(self.result)) {
                    (Some(floor), _) => {
                        self.explain_enclosed(|var| Fact::reaches(var, floor), past, why)
                    }
                    (_, Some(ceiling)) => {
                        self.explain_enclosed(|var| !Fact::reaches(var, ceiling + 1), past, why)
                    }
                    _ => return false,
                }
                true
            }
            _ => {
                let at = past.min(self.index);
                why.add(Fact::equal(self.index, at));
                explain_mirrored(fact, [self.array[at as usize], self.result], hint - MIRRORED, why)
            }
        }
    }
}
