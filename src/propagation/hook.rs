//! Where an observer sees what the rules do.

use super::{Builder, Culprit, RuleId, Source, Space};
use crate::store::Store;
use crate::var::VarId;

/// Sees each pruning as it happens. The unit type is the hook that costs nothing: every caller is
/// generic over the hook, so its empty methods compile away.
///
/// [`Store::changed`] holds what was narrowed, perhaps among other variables.
pub(crate) trait Hook {
    /// Whether it is shown the rules as they were stated, with no presolve.
    const OBSERVES: bool = true;

    /// The model's variables have been made, and no rule has been posted.
    #[inline(always)]
    fn declared(&mut self, _builder: &mut Builder) {}

    /// A rule has been posted.
    #[inline(always)]
    fn posted(&mut self, _builder: &Builder, _rule: RuleId) {}

    /// A propagator has run.
    #[inline(always)]
    fn pruned(&mut self, _store: &Store, _rule: impl FnOnce() -> RuleId) {}

    /// The disequalities of a fixed variable have run.
    #[inline(always)]
    fn spread(&mut self, _store: &Store, _fixed: VarId) {}

    /// A clause has enforced its last fact.
    #[inline(always)]
    fn forced(&mut self, _store: &Store, _source: impl FnOnce() -> Source) {}

    /// A node has failed.
    #[inline(always)]
    fn failed<const RECORDS: bool>(&mut self, _space: &Space<RECORDS>, _culprit: Culprit) {}
}

impl Hook for () {
    const OBSERVES: bool = false;
}
