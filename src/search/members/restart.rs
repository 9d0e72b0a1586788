//! Restart search: a depth-first search that starts again when it is getting nowhere.
//!
//! At a restart, each branch that has been searched to its end becomes a clause, a nogood. Long
//! nogoods are dropped, and each drop lengthens the later runs, so the search is always complete.
//! It may find a solution again after a restart.

use std::sync::Arc;

use crate::fact::Fact;
use crate::propagation::{Source, Stopped};
use crate::search::branching::Phase;
use crate::search::{
    Heuristic, Incumbent, Member, Reached, Readout, Restarts, Tree, TreeHook, Turn,
};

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
    /// The solution near which to search. At first it is the tree's own guide, if that has one.
    pub(super) guide: Option<Arc<[i64]>>,
    pub(super) readout: Readout,
    pub(super) strategy: Strategy,
    restarts: Restarts,
    /// The runs that have used up their failures.
    run: u64,
    /// The number of failures at which this run ends.
    cutoff: u64,
    /// The restarts that dropped a nogood.
    drops: u64,
    /// The facts in all the nogoods.
    remembered: usize,
    is_exhausted: bool,
}

impl RestartSearch {
    /// A longer nogood seldom prunes, and slows propagation down.
    const LONGEST_NOGOOD: usize = 16;
    /// Past this many facts in all, only nogoods of one fact are kept, which take no memory.
    const MOST_REMEMBERED: usize = 1 << 18;
    /// Each run is a tenth longer than the last: many short runs come first, and a proof still ends.
    const GROWTH: f64 = 1.1;
    /// The first run has this many failures, and one more for as many variables, so that it costs
    /// more than the descent with which it begins.
    const FIRST_RUN: u64 = 32;
    /// The runs in which a random search draws every value. Most end within them.
    const RANDOM_RUNS: u64 = 4;
    /// The largest model in which each value is tried for its cost, measured as its variables times
    /// its propagators or times the work of the largest one.
    const LARGEST_PROBED: usize = 1 << 22;

    pub(crate) fn new(
        mut tree: Tree,
        readout: Readout,
        strategy: Strategy,
        restarts: Option<Restarts>,
    ) -> Self {
        let restarts = restarts.unwrap_or(match strategy {
            Strategy::Stated => Restarts::Never,
            _ => Restarts::Geometric {
                base: Self::GROWTH,
                scale: Self::FIRST_RUN + tree.space.store.len() as u64 / Self::FIRST_RUN,
            },
        });
        tree.chooser.heuristic = Heuristic::FailureWeighted;
        tree.chooser.allows_early_auxiliaries = strategy == Strategy::Stated;
        let (run, cutoff, drops, remembered) = Default::default();
        let guide =
            if let Phase::Guide(guide) = &tree.chooser.phase { Some(guide.clone()) } else { None };
        let mut search = Self {
            tree,
            guide,
            readout,
            strategy,
            restarts,
            run,
            cutoff,
            drops,
            remembered,
            is_exhausted: false,
        };
        search.begin_run();
        search
    }

    /// Has this run look for a cheap solution, unless the order is stated or guided, or the model is so
    /// large that trying each value on the way would hold up its first solution.
    pub(crate) fn prefer_cheap_values(&mut self) {
        let space = &self.tree.space;
        let rules = &space.wiring.about;
        let effort = rules.iter().map(|about| about.work as usize).fold(rules.len(), usize::max);
        let size = space.store.len().saturating_mul(effort);
        if self.strategy != Strategy::Stated && self.guide.is_none() && size <= Self::LARGEST_PROBED
        {
            self.tree.chooser.phase = Phase::Cheapest(self.readout.cost);
        }
    }

    /// Searches on for about `nodes` nodes at most, and restarts if this run has used its failures.
    pub(crate) fn advance(
        &mut self,
        nodes: u64,
        hook: &mut impl TreeHook,
    ) -> Result<Turn, Stopped> {
        if self.is_exhausted {
            return Ok(Turn::Exhausted);
        }
        let failures = self.cutoff.saturating_sub(self.tree.failures);
        let reached = self.tree.advance_with(0, nodes, failures, hook)?;
        if reached == Reached::Paused && self.tree.failures >= self.cutoff {
            self.run += 1;
            self.restart();
            hook.restarted(&self.tree.space.store);
        }
        Ok(self.readout.turn(&self.tree, reached))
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
            let nogood = escapes.iter().copied().chain([step.fact]);
            if step.is_open {
                escapes.push(!step.fact);
            } else if escapes.len() >= longest {
                self.drops += 1;
                break;
            } else if self.tree.space.add_clause(nogood, Source::SEARCH).is_ok() {
                self.remembered += escapes.len();
            } else {
                return false;
            }
        }
        true
    }

    fn begin_run(&mut self) {
        let allowance = self.restarts.allowance(self.run).saturating_add(self.drops);
        self.cutoff = self.tree.failures.saturating_add(allowance);
        let chooser = &mut self.tree.chooser;
        let turn = if chooser.has_branchers() { self.run / 2 } else { self.run };
        chooser.follows_branchers = match self.strategy {
            Strategy::Stated => true,
            Strategy::Free => self.run.is_multiple_of(2),
            Strategy::Random => false,
        };
        chooser.phase = match (self.strategy, &self.guide) {
            // Where random values keep failing, every other run has fewer of them.
            (Strategy::Random, _) if self.run >= Self::RANDOM_RUNS && self.run % 2 == 1 => {
                let one_in = 4 << (self.run - Self::RANDOM_RUNS).min(32);
                Phase::Guide(Phase::drawn(&self.tree.space.store, &mut chooser.random, one_in))
            }
            (Strategy::Random, _) => Phase::Random,
            (Strategy::Free, Some(guide)) => Phase::Guide(guide.clone()),
            (Strategy::Free, None) if turn % 2 == 1 => Phase::Random,
            _ => Phase::Min,
        };
    }
}

impl Member for RestartSearch {
    fn run(&mut self, work: u64, _: &Incumbent) -> Result<Turn, Stopped> {
        self.advance(work / Tree::WORK_PER_NODE, &mut ())
    }

    measured_by!(tree);

    /// One run in a stated order repeats a solution only beneath a decision outside the projection.
    fn may_repeat(&self) -> bool {
        let Tree { path, chooser, .. } = &self.tree;
        self.strategy != Strategy::Stated
            || self.restarts != Restarts::Never
            || (chooser.defers_auxiliaries && path.iter().any(|step| chooser.defers(step.fact.id)))
    }
}
