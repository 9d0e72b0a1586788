//! Figures on what a search did.

use std::time::Duration;

use super::tree::Tree;
use crate::packed::{Joiner, Kernel};
use crate::propagation::Space;

/// What a search did, over all its threads. These figures may vary from run to run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// The nodes visited.
    pub nodes: u64,
    /// The nodes at which a rule was broken.
    pub failures: u64,
    /// The times that the search went back to its root.
    pub restarts: u64,
    /// The failures that the search analysed in order to learn from them.
    pub conflicts: u64,
    /// The clauses that it learnt, those that it later deleted included.
    pub learnt_clauses: u64,
    /// The conflicts after which it took back more than one decision at once.
    pub backjumps: u64,
    /// The times that the general engine ran a rule.
    pub propagations: u64,
    /// The nodes whose counts were found in the [cache](crate::Solver::cache_size).
    pub cache_hits: u64,
    /// The time from the question to the answer.
    pub elapsed: Duration,
    /// `"packed"` if the packed kernel took part, and otherwise `"general"`.
    pub engine: &'static str,
    /// The general engine's work by kind of rule.
    pub rules: Vec<RuleStatistics>,
}

/// What the rules of one kind did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleStatistics {
    /// The name of the constraint or the propagator.
    pub kind: &'static str,
    /// The times that one ran.
    pub runs: u64,
    /// The times that one narrowed a domain.
    pub prunings: u64,
    /// The times that one failed.
    pub failures: u64,
}

impl Default for Statistics {
    fn default() -> Self {
        let (nodes, failures, restarts, propagations, elapsed, rules) = Default::default();
        let (conflicts, learnt_clauses, backjumps) = Default::default();
        Self {
            nodes,
            failures,
            restarts,
            conflicts,
            learnt_clauses,
            backjumps,
            propagations,
            elapsed,
            engine: "general",
            rules,
            cache_hits: 0,
        }
    }
}

impl Statistics {
    pub(crate) fn add_tree(&mut self, tree: &Tree) {
        self.nodes += tree.nodes;
        self.failures += tree.failures;
        self.restarts += tree.restarts;
        self.add_space(&tree.space);
    }

    pub(crate) fn add_space<const RECORDS: bool>(&mut self, space: &Space<RECORDS>) {
        for (&kind, effort) in
            space.wiring.kinds.iter().zip(&space.efforts).filter(|(_, effort)| effort.runs > 0)
        {
            self.add_rule(RuleStatistics {
                kind,
                runs: effort.runs,
                prunings: effort.prunings,
                failures: effort.failures,
            });
        }
    }

    /// Adds what a kernel has done since it was loaded.
    pub(crate) fn add_kernel(&mut self, kernel: &Kernel) {
        self.nodes += kernel.nodes();
        self.failures += kernel.failures();
        self.engine = "packed";
    }

    pub(crate) fn add_joiner(&mut self, joiner: &Joiner) {
        self.nodes += joiner.nodes();
        self.engine = "packed";
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.failures += other.failures;
        self.restarts += other.restarts;
        self.cache_hits += other.cache_hits;
        self.conflicts += other.conflicts;
        self.learnt_clauses += other.learnt_clauses;
        self.backjumps += other.backjumps;
        if other.engine != Self::default().engine {
            self.engine = other.engine;
        }
        other.rules.into_iter().for_each(|rule| self.add_rule(rule));
    }

    pub(crate) fn total(all: impl IntoIterator<Item = Self>) -> Self {
        let mut total = Self::default();
        all.into_iter().for_each(|each| total.add(each));
        total
    }

    fn add_rule(&mut self, rule: RuleStatistics) {
        self.propagations += rule.runs;
        match self.rules.iter_mut().find(|known| known.kind == rule.kind) {
            Some(known) => {
                known.runs += rule.runs;
                known.prunings += rule.prunings;
                known.failures += rule.failures;
            }
            None => self.rules.push(rule),
        }
    }
}
