//! Where an observer sees what a learner does.

use crate::fact::Fact;
use crate::propagation::{Hook, RecordingSpace};
use crate::store::Lit;

/// Sees the moves of a conflict-driven search, as well as its propagation. The unit type costs nothing.
pub(crate) trait LearnerHook: Hook {
    /// A fact has begun a level, and has yet to be propagated.
    #[inline(always)]
    fn decided(&mut self, _lazy: &RecordingSpace, _fact: Fact) {}

    /// Propagation has met a conflict, which has yet to be analysed.
    #[inline(always)]
    fn conflicted(&mut self, _lazy: &RecordingSpace) {}

    /// Analysis has made a clause, which forces its first literal on the level `backjump`. The
    /// hook may weaken the other literals, if it keeps the latest first and that level right.
    #[inline(always)]
    fn learnt(
        &mut self,
        _lazy: &mut RecordingSpace,
        _clause: &mut Vec<Lit>,
        _backjump: &mut usize,
    ) {
    }

    /// The search has gone back to that level.
    #[inline(always)]
    fn jumped(&mut self, _lazy: &RecordingSpace) {}
}

impl LearnerHook for () {}
