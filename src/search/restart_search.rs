//! A search for some solutions, which restarts when it is getting nowhere.
//!
//! At a restart, each branch that has been searched to its end becomes a clause, a nogood. Long
//! nogoods are dropped, and each drop lengthens the later runs, so the search is always complete.
//! It may find a solution again after a restart.

use std::sync::Arc;

use super::branching::Phase;
use super::{Heuristic, Reached, Restarts, Stopped, Tree};
use crate::fact::Fact;
use crate::var::IntVar;

/// Who decides the order of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    /// The model's branchers, exactly.
    Stated,
    /// The engine, which gives every other run to the branchers, if there are any.
    Free,
    /// The seed.
    Random,
}

pub(crate) struct RestartSearch {
    pub(crate) tree: Tree,
    /// The solution near which to search.
    pub(super) guide: Option<Arc<[i64]>>,
    strategy: Strategy,
    restarts: Restarts,
    /// The runs that have used up their failures.
    run: u64,
    /// The number of failures at which this run ends.
    cutoff: u64,
    /// The restarts that dropped a nogood.
    forgetful: u64,
    /// The facts in all the nogoods.
    remembered: usize,
    pub(crate) is_exhausted: bool,
}

impl RestartSearch {
    /// A longer nogood seldom prunes, and slows propagation down.
    const LONGEST_NOGOOD: usize = 16;
    const MOST_REMEMBERED: usize = 1 << 18;
    /// In variables, times the propagators or the work of the largest one.
    const LARGEST_PROBED: usize = 1 << 22;

    pub(crate) fn new(mut tree: Tree, strategy: Strategy, restarts: Option<Restarts>) -> Self {
        let restarts = restarts.unwrap_or(match strategy {
            Strategy::Stated => Restarts::Never,
            // A run should cost more than the descent with which it begins.
            _ => Restarts::Geometric { base: 1.1, scale: 32 + tree.space.store.len() as u64 / 32 },
        });
        tree.chooser.heuristic = Heuristic::FailureWeighted;
        tree.chooser.allows_early_auxiliaries = strategy == Strategy::Stated;
        let (run, cutoff, forgetful, remembered) = Default::default();
        let mut hunt = Self {
            tree,
            guide: None,
            strategy,
            restarts,
            run,
            cutoff,
            forgetful,
            remembered,
            is_exhausted: false,
        };
        hunt.begin_run();
        hunt
    }

    /// Has this run look for a cheap solution, unless the order is stated, or the model is so large
    /// that trying each value on the way would hold up its first solution.
    pub(crate) fn prefer_cheap_values(&mut self, cost: IntVar) {
        let space = &self.tree.space;
        let rules = &space.wiring.about;
        let effort = rules.iter().map(|about| about.work as usize).fold(rules.len(), usize::max);
        let size = space.store.len().saturating_mul(effort);
        if self.strategy != Strategy::Stated && size <= Self::LARGEST_PROBED {
            self.tree.chooser.phase = Phase::Cheapest(cost);
        }
    }

    /// Searches on for about `nodes` nodes at most.
    pub(crate) fn advance(&mut self, nodes: u64) -> Result<Reached, Stopped> {
        if self.is_exhausted {
            return Ok(Reached::Exhausted);
        }
        let reached =
            self.tree.advance(0, nodes, self.cutoff.saturating_sub(self.tree.failures))?;
        if reached == Reached::Paused {
            self.restart_if_due();
        }
        Ok(reached)
    }

    /// Restarts if this run has used up its failures, and says whether it has.
    pub(crate) fn restart_if_due(&mut self) -> bool {
        let is_due = self.tree.failures >= self.cutoff;
        if is_due {
            self.run += 1;
            self.restart();
        }
        is_due
    }

    /// Goes back to the root, and keeps what has been refuted.
    pub(super) fn restart(&mut self) {
        self.is_exhausted = !self.tree.find_node(0) || !self.learn();
        self.tree.restarts += 1;
        self.tree.chooser.restart(&self.tree.space.store);
        self.begin_run();
    }

    /// Rewinds the tree and adds its nogoods. Returns false if they leave nothing to search.
    fn learn(&mut self) -> bool {
        let path = std::mem::take(&mut self.tree.path);
        self.tree.rewind();
        let longest =
            if self.remembered < Self::MOST_REMEMBERED { Self::LONGEST_NOGOOD } else { 1 };
        // A second branch follows from the first branches above it.
        let mut escapes: Vec<Fact> = Vec::new();
        for step in path {
            if step.is_open {
                escapes.push(!step.fact);
            } else if escapes.len() >= longest {
                self.forgetful += 1;
                break;
            } else if self.tree.space.learn(escapes.iter().copied().chain([step.fact])).is_ok() {
                self.remembered += escapes.len();
            } else {
                return false;
            }
        }
        true
    }

    fn begin_run(&mut self) {
        let allowance = self.restarts.allowance(self.run).saturating_add(self.forgetful);
        self.cutoff = self.tree.failures.saturating_add(allowance);
        let chooser = &mut self.tree.chooser;
        let turn = if chooser.has_branchers() { self.run / 2 } else { self.run };
        chooser.follows_branchers = match self.strategy {
            Strategy::Stated => true,
            Strategy::Free => self.run.is_multiple_of(2),
            Strategy::Random => false,
        };
        chooser.phase = match (self.strategy, &self.guide) {
            (Strategy::Random, _) => Phase::Random,
            (Strategy::Free, Some(guide)) => Phase::Guide(guide.clone()),
            (Strategy::Free, None) if turn % 2 == 1 => Phase::Random,
            _ => Phase::Min,
        };
    }
}
