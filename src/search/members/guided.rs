//! Branch and bound with restarts, which takes its phases from the best solution.
//!
//! Some runs begin by probing the objective: their first decision is that the cost is much lower. A
//! tight bound can be far easier to meet or to refute than a loose one. A stated order gets the
//! bound, and neither the phases nor the probes.

use super::restart::{RestartSearch, Strategy};
use crate::propagation::Stopped;
use crate::search::{Incumbent, Member, RawSolution, Tree, Turn};

pub(crate) struct GuidedSearch {
    search: RestartSearch,
    /// The gain to probe for after a solution. It doubles while that succeeds, so that a huge range
    /// of costs is not crossed one by one, and shrinks when a run finds nothing.
    stride: u64,
}

impl GuidedSearch {
    /// In each cycle of six fruitless runs, one probes for the whole gap and one for half of it.
    /// The other four keep to the plain bound, since a failed probe proves little.
    const PROBE_CYCLE: [Option<u64>; 6] = [None, None, Some(1), None, None, Some(2)];
    /// What the stride is divided by after a fruitless run, which undoes two successes.
    const STRIDE_DECAY: u64 = 4;

    pub(crate) fn new(mut search: RestartSearch) -> Self {
        search.prefer_cheap_values();
        Self { search, stride: 1 }
    }

    fn is_free(&self) -> bool {
        self.search.strategy != Strategy::Stated
    }

    /// Takes up the best solution, if it is new.
    fn follow(&mut self, best: &RawSolution) {
        let bound = self.search.readout.gain_on(best, 1);
        if std::mem::replace(&mut self.search.tree.bound, bound) != bound && self.is_free() {
            self.search.guide = Some(best.values[..].into());
            self.search.restart();
            self.stride = self.stride.min(self.gap(best) / 2).max(1);
            self.probe(best, if self.stride > 2 { self.stride } else { 0 });
        }
    }

    /// At the root: how much better than `best` a solution could be.
    fn gap(&self, best: &RawSolution) -> u64 {
        best.cost.abs_diff(self.search.tree.space.store.min(self.search.readout.cost))
    }

    /// Has the run that is beginning look first for a solution that is better by `gain`.
    fn probe(&mut self, best: &RawSolution, gain: u64) {
        self.search.tree.chooser.probe =
            (gain > 1).then(|| self.search.readout.gain_on(best, gain));
    }
}

impl Member for GuidedSearch {
    fn run(&mut self, work: u64, incumbent: &Incumbent) -> Result<Turn, Stopped> {
        let best = incumbent.best();
        best.iter().for_each(|best| self.follow(best));
        let Tree { space, path, restarts, .. } = &self.search.tree;
        if path.is_empty() {
            incumbent.raise_bound(space.store.min(self.search.readout.cost));
        }
        let restarts = *restarts;
        let turn = self.search.run(work, incumbent)?;
        if let Turn::Solution(_) = turn {
            self.stride = self.stride.saturating_mul(2);
        } else if let Some(best) =
            best.filter(|_| self.search.tree.restarts > restarts && self.is_free())
        {
            self.stride = (self.stride / Self::STRIDE_DECAY).max(1);
            let divisor = Self::PROBE_CYCLE[restarts as usize % Self::PROBE_CYCLE.len()];
            self.probe(&best, divisor.map_or(0, |divisor| self.gap(&best) / divisor));
        }
        Ok(turn)
    }

    measured_by!(search.tree);
}
