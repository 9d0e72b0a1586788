//! Branch and bound with restarts, which takes its phases from the best solution.
//!
//! Some runs begin by probing the objective: their first decision is that the cost is much lower. A
//! tight bound can be far easier to meet or to refute than a loose one. A stated order gets the
//! bound, and neither the phases nor the probes.

use super::restart::{RestartSearch, Strategy};
use super::stride::Stride;
use crate::propagation::Stopped;
use crate::search::{Incumbent, Member, RawSolution, Tree, Turn};

pub(crate) struct GuidedSearch {
    search: RestartSearch,
    stride: Stride,
}

impl GuidedSearch {
    /// In each cycle of six fruitless runs, one probes for the whole gap and one for half of it.
    /// The other four keep to the plain bound, since a failed probe proves little.
    const PROBE_CYCLE: [Option<u64>; 6] = [None, None, Some(1), None, None, Some(2)];

    pub(crate) fn new(mut search: RestartSearch) -> Self {
        search.prefer_cheap_values();
        Self { search, stride: Stride::SHORTEST }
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
            let RestartSearch { tree, readout, .. } = &mut self.search;
            tree.chooser.probe = self.stride.probe(*readout, best, &tree.space.store);
        }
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
            self.stride.note_solution();
        } else if let Some(best) =
            best.filter(|_| self.search.tree.restarts > restarts && self.is_free())
        {
            self.stride.note_fruitless_run();
            let RestartSearch { tree, readout, .. } = &mut self.search;
            let divisor = Self::PROBE_CYCLE[restarts as usize % Self::PROBE_CYCLE.len()];
            let gain = divisor.map(|divisor| readout.gap(&best, &tree.space.store) / divisor);
            tree.chooser.probe =
                gain.filter(|&gain| gain > 1).map(|gain| readout.gain_on(&best, gain));
        }
        Ok(turn)
    }

    measured_by!(search.tree);
}
