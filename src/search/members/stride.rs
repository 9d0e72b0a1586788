//! Probing the objective: a run after a solution first supposes that the cost is much lower, so that
//! a huge range of costs is not crossed one by one.

use crate::fact::Fact;
use crate::search::{RawSolution, Readout};
use crate::store::Store;

/// The gain to probe for. It doubles while solutions come easily, and shrinks when they do not.
pub(super) struct Stride(u64);

impl Stride {
    pub(super) const SHORTEST: Self = Self(1);

    pub(super) fn note_solution(&mut self) {
        self.0 = self.0.saturating_mul(2);
    }

    /// This undoes two solutions.
    pub(super) fn note_fruitless_run(&mut self) {
        self.0 = (self.0 / 4).max(1);
    }

    /// What to suppose at the root after a new best solution, if that is more than its bound says.
    pub(super) fn probe(
        &mut self,
        readout: Readout,
        best: &RawSolution,
        root: &Store,
    ) -> Option<Fact> {
        self.0 = self.0.min(readout.gap(best, root) / 2).max(1);
        (self.0 > 2).then(|| readout.gain_on(best, self.0))
    }
}
