//! What only a space that records can do: lazy clause generation.
//!
//! It runs the same rules in the same loop as a plain space. Its store records every change with
//! its cause, so it can [say why](super::premises) a fact is true, and take on learnt clauses in the
//! middle of a search.

use super::{Builder, Clauses, Halt, Hook, Source, Space, Stopped};
use crate::fact::{Fact, Relation};
use crate::store::{Cause, Events, Lit};

pub(crate) type RecordingSpace = Space<true>;

/// Why a space that records cannot go on from where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LearningHalt {
    /// The store's history has the cause.
    Conflict,
    Stopped,
    /// Its history has grown too long to keep. The space is of no further use.
    Unrecorded,
}

impl From<Halt> for LearningHalt {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Failed(_) => Self::Conflict,
            Halt::Stopped => Self::Stopped,
        }
    }
}

impl From<Stopped> for LearningHalt {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

impl Space {
    /// Begins to record, at the fixpoint on level 0 of a space that was posted for learning.
    ///
    /// Its literals are numbered afresh and its clauses added again, since the first propagation
    /// often leaves little of a decomposition, and makes Booleans of wider variables.
    pub(crate) fn record(self) -> Result<RecordingSpace, LearningHalt> {
        let Self { store, wiring, clauses, stop, efforts, propagators, queue, unseen, stretches } =
            self;
        let (stated, clauses) = (clauses.unwatched(), Clauses::default());
        let mut space: RecordingSpace =
            Space { store, wiring, clauses, stop, efforts, propagators, queue, unseen, stretches };
        let literals = space.store.start_recording();
        for id in space.store.ids() {
            let domain = *space.store.domain(id);
            if domain.max.abs_diff(domain.min) == 1 {
                space.store.intern(Fact::raw(id, Relation::AtLeast, domain.max));
            }
            if !space.wiring.disequalities.of(id).is_empty() {
                space.store.listen_built_in(id, Events::FIXED);
            }
        }
        for id in stated.ids() {
            if space.stop.after(4 * stated.lits(id).len()) {
                return Err(LearningHalt::Stopped);
            }
            space.add_clause(
                stated.lits(id).iter().map(|&lit| literals.fact(lit)),
                stated.source(id),
            )?;
        }
        space.propagate().map(|()| space)
    }
}

impl RecordingSpace {
    /// Runs the rules until none can remove anything.
    pub(crate) fn propagate(&mut self) -> Result<(), LearningHalt> {
        self.propagate_with(&mut ())
    }

    /// As [`propagate`](Self::propagate), in sight of a hook.
    pub(crate) fn propagate_with(&mut self, hook: &mut impl Hook) -> Result<(), LearningHalt> {
        let result = self.run_to_fixpoint(hook);
        match result {
            _ if !self.store.is_recording() => return Err(LearningHalt::Unrecorded),
            Err(Halt::Failed(culprit)) => hook.failed(self, culprit),
            Ok(()) if self.store.level() == 0 => self.store.forget_history(),
            _ => {}
        }
        Ok(result?)
    }

    /// Begins a level with an undecided fact, without propagating it.
    pub(crate) fn decide(&mut self, fact: Fact) {
        self.store.push_level();
        self.store.record_undecided(fact, Cause::Decision);
    }

    /// At a fixpoint: decides an undecided fact and propagates it, unless that fails.
    pub(crate) fn suppose(&mut self, fact: Fact) -> Result<bool, LearningHalt> {
        self.decide(fact);
        match self.propagate() {
            Err(LearningHalt::Conflict) => {
                self.undo_to(self.store.level() - 1);
                Ok(false)
            }
            result => result.map(|()| true),
        }
    }

    /// Adds a clause that is never deleted, on level 0, and propagates it.
    pub(crate) fn require_any(&mut self, facts: &[Fact]) -> Result<(), LearningHalt> {
        self.add_clause(facts.iter().copied(), Source::SEARCH)?;
        self.propagate()
    }

    /// Adds variables, sums and clauses at the fixpoint on level 0, and propagates them.
    pub(crate) fn extend<T>(
        &mut self,
        post: impl FnOnce(&mut Builder) -> T,
    ) -> Result<T, LearningHalt> {
        let result = Builder::extend(self, post).ok_or(LearningHalt::Conflict)?;
        // Sorting the propagators' watchers again is work too.
        self.clauses.visits += 2 * self.wiring.scopes.total() as u64 + 8 * self.store.len() as u64;
        self.propagate().map(|()| result)
    }

    /// Adds a learnt clause and enforces its first literal, the only one that is not false. Of the
    /// others, the second must be the last to have become so.
    pub(crate) fn learn(&mut self, lits: &[Lit], lbd: u32, source: Source) {
        let cause = match lits {
            [_] => Cause::Decision,
            _ => self.clauses.attach(&self.store.literals, lits, source, lbd),
        };
        self.store.record_undecided(self.store.literals.fact(lits[0]), cause);
    }
}
