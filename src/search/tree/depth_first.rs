//! Depth-first search with binary branching: try a fact, then its opposite.
//!
//! The search keeps its place in a path, not on the machine's stack, so it can pause, give work
//! away and say what is left. A first branch opens a level of the trail. A second branch needs none:
//! it is simply true on the level to which the first was undone.

use crate::fact::{Fact, Relation};
use crate::propagation::{Halt, Hook, Space, Stopped};
use crate::search::branching::{Chooser, Decision};
use crate::store::Store;

/// Why a search has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reached {
    Solution,
    /// It has used its budget, and can go on.
    Paused,
    Exhausted,
}

/// One fact on the path from the root to the current node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(crate) fact: Fact,
    /// Its opposite has yet to be searched.
    pub(crate) is_open: bool,
    /// As [`Decision::is_auxiliary`].
    pub(crate) is_auxiliary: bool,
    /// The level on which it was taken.
    pub(crate) level: u32,
    /// The share of the whole search that is guessed to lie under its opposite.
    pub(crate) rest: f64,
}

/// Sees the moves of a search, as well as its propagation. The unit type costs nothing.
pub(crate) trait TreeHook: Hook {
    /// A node is about to be visited, by the last step of the path and under the bound. The hook may
    /// enforce these itself, to see what each removes, or stop the search.
    #[inline(always)]
    fn entering(
        &mut self,
        _space: &mut Space,
        _step: Option<Step>,
        _bound: Fact,
    ) -> Result<(), Stopped> {
        Ok(())
    }

    /// The search has backtracked.
    #[inline(always)]
    fn undone(&mut self, _store: &Store) {}

    #[inline(always)]
    fn restarted(&mut self, _store: &Store) {}
}

impl TreeHook for () {}

/// A search in progress.
#[derive(Clone)]
pub(crate) struct Tree {
    pub(crate) space: Space,
    pub(crate) chooser: Chooser,
    /// Holds at every node. Optimisation tightens it.
    pub(crate) bound: Fact,
    pub(crate) path: Vec<Step>,
    /// If the path leads to a node that is still to be visited: the first step not yet enforced.
    entering: Option<usize>,
    /// The share of the whole search that is guessed to lie under the current node.
    pub(crate) share: f64,
    pub(crate) nodes: u64,
    pub(crate) failures: u64,
    pub(crate) restarts: u64,
}

impl Tree {
    /// A node's choice and undo take about as long as this many runs of a propagator.
    pub(crate) const WORK_PER_NODE: u64 = 4;

    /// A search at its root, which it has yet to visit.
    pub(crate) fn new(space: Space, chooser: Chooser) -> Self {
        let (bound, path, entering) = (Fact::TRUE, Vec::new(), Some(0));
        Self {
            space,
            chooser,
            bound,
            path,
            entering,
            share: 1.0,
            nodes: 0,
            failures: 0,
            restarts: 0,
        }
    }

    /// Searches on to the next solution, for about `nodes` nodes or `failures` failures at most.
    /// It never takes back the first `floor` steps.
    pub(crate) fn advance(
        &mut self,
        floor: usize,
        nodes: u64,
        failures: u64,
    ) -> Result<Reached, Stopped> {
        self.advance_with(floor, nodes, failures, &mut ())
    }

    /// As [`advance`](Self::advance), in sight of a hook.
    pub(crate) fn advance_with(
        &mut self,
        floor: usize,
        nodes: u64,
        failures: u64,
        hook: &mut impl TreeHook,
    ) -> Result<Reached, Stopped> {
        let limits = (self.nodes.saturating_add(nodes), self.failures.saturating_add(failures));
        loop {
            if self.entering.is_none() {
                if !self.backtrack(floor) {
                    return Ok(Reached::Exhausted);
                }
                hook.undone(&self.space.store);
            }
            if self.nodes >= limits.0 || self.failures >= limits.1 {
                return Ok(Reached::Paused);
            }
            hook.entering(&mut self.space, self.path.last().copied(), self.bound)?;
            if self.visit(hook)? {
                match self.choose() {
                    Some(decision) => self.descend(decision),
                    None => {
                        self.drop_auxiliary_steps(floor);
                        return Ok(Reached::Solution);
                    }
                }
            }
        }
    }

    /// Makes the path lead to a node that is still to be visited, backtracking if need be.
    /// Returns false if there is none beneath the first `floor` steps.
    #[inline]
    pub(crate) fn find_node(&mut self, floor: usize) -> bool {
        self.entering.is_some() || self.backtrack(floor)
    }

    #[inline]
    fn backtrack(&mut self, floor: usize) -> bool {
        let Some(last_open) = self.path[floor..].iter().rposition(|step| step.is_open) else {
            return false;
        };
        let step = self.path[floor + last_open];
        self.path.truncate(floor + last_open);
        self.space.undo_to(step.level as usize);
        let fact = !step.fact;
        // A bound replaces the weaker one before it, or a long domain would make a long path.
        let is_outdone = |last: &mut Step| {
            let is_bound = matches!(fact.relation, Relation::AtMost | Relation::AtLeast);
            let is_alike = (last.fact.id, last.fact.relation) == (fact.id, fact.relation);
            is_bound && is_alike && !last.is_open && last.is_auxiliary == step.is_auxiliary
        };
        if last_open > 0 {
            self.path.pop_if(is_outdone);
        }
        self.entering = Some(self.path.len());
        self.path.push(Step { fact, is_open: false, ..step });
        self.share = step.rest;
        true
    }

    /// Enforces the new steps and propagates. Returns whether the node is consistent.
    #[inline]
    pub(crate) fn visit(&mut self, hook: &mut impl Hook) -> Result<bool, Stopped> {
        let first = self.entering.unwrap_or(self.path.len());
        self.nodes += 1;
        let culprit = match self.settle(first, hook) {
            Ok(()) => None,
            Err(Halt::Failed(culprit)) => {
                hook.failed(&self.space, culprit);
                Some(culprit)
            }
            Err(Halt::Stopped) => return Err(Stopped),
        };
        self.entering = None;
        self.failures += u64::from(culprit.is_some());
        if let Some(step) = self.path.last() {
            self.chooser.note(&self.space, step.fact.id, step.is_open, culprit);
        }
        Ok(culprit.is_none())
    }

    #[inline]
    fn settle(&mut self, first: usize, hook: &mut impl Hook) -> Result<(), Halt> {
        if self.space.stop.after(32 + self.space.store.len() / 8) {
            return Err(Halt::Stopped);
        }
        self.path[first..].iter().try_for_each(|step| self.space.assume(step.fact))?;
        if self.bound != Fact::TRUE {
            self.space.assume(self.bound)?;
        }
        self.space.propagate(hook)
    }

    /// What to try at a consistent node, or `None` if it is a solution.
    #[inline]
    pub(crate) fn choose(&mut self) -> Option<Decision> {
        self.chooser.choose(&mut self.space)
    }

    /// Takes the first branch of a decision.
    #[inline]
    pub(crate) fn descend(&mut self, Decision { fact, is_auxiliary }: Decision) {
        let first = self.share * self.portion(fact);
        self.fork(fact, is_auxiliary, self.share - first);
        self.share = first;
    }

    /// Takes a first branch, and leaves the share `rest` to the second.
    #[inline]
    pub(super) fn fork(&mut self, fact: Fact, is_auxiliary: bool, rest: f64) {
        let level = self.space.store.level() as u32;
        self.entering = Some(self.path.len());
        self.path.push(Step { fact, is_open: true, is_auxiliary, level, rest });
        self.space.store.push_level();
    }

    /// Roughly what part of its variable's values an undecided fact admits.
    #[inline]
    pub(crate) fn portion(&self, fact: Fact) -> f64 {
        let domain = self.space.store.domain(fact.id);
        let admitted = match fact.relation {
            Relation::Equal => 1,
            Relation::NotEqual => u64::MAX,
            Relation::AtMost => fact.value.abs_diff(domain.min) + 1,
            Relation::AtLeast => fact.value.abs_diff(domain.max) + 1,
        };
        admitted.min(domain.size() - 1) as f64 / domain.size() as f64
    }

    /// After a solution: gives up the branches that could only repeat it.
    #[inline]
    pub(crate) fn drop_auxiliary_steps(&mut self, floor: usize) {
        while self.path.len() > floor && self.path.pop_if(|step| step.is_auxiliary).is_some() {}
    }

    /// Adds facts that have no other branch to the current node, which is then to be visited again.
    pub(crate) fn impose(&mut self, facts: impl IntoIterator<Item = Fact>) {
        self.entering.get_or_insert(self.path.len());
        let level = self.space.store.level() as u32;
        let step = |fact| Step { fact, is_open: false, is_auxiliary: false, level, rest: 0.0 };
        self.path.extend(facts.into_iter().map(step));
    }

    /// Goes back to the root, on level 0.
    pub(crate) fn rewind(&mut self) {
        self.space.undo_to(0);
        self.path.clear();
        (self.entering, self.share) = (Some(0), 1.0);
    }

    /// Drops the search, and begins one under these facts that leaves level 0 as it is.
    pub(crate) fn begin(&mut self, facts: &[Fact]) {
        self.rewind();
        self.space.store.push_level();
        self.impose(facts.iter().copied());
    }

    /// Begins a search inside the current node, which is consistent. Its floor is the first part
    /// of the result; [`unnest`](Self::unnest) comes back.
    pub(crate) fn nest(&mut self, facts: impl IntoIterator<Item = Fact>) -> (usize, Anchor) {
        let mark =
            Anchor { steps: self.path.len(), level: self.space.store.level(), share: self.share };
        self.space.store.push_level();
        self.impose(facts);
        (self.path.len(), mark)
    }

    /// Returns to the node at which a nested search began, as having visited it.
    pub(crate) fn unnest(&mut self, mark: Anchor) {
        self.space.undo_to(mark.level);
        self.path.truncate(mark.steps);
        (self.entering, self.share) = (None, mark.share);
    }

    /// Looks for about `nodes` nodes at most for any one solution under the current node, and
    /// writes its values.
    pub(crate) fn witness(
        &mut self,
        nodes: u64,
        values: &mut Vec<i64>,
    ) -> Result<Reached, Stopped> {
        let (floor, mark) = self.nest([]);
        let reached = self.advance(floor, nodes, u64::MAX);
        *values = self.values();
        self.unnest(mark);
        reached
    }

    /// At a solution, the value of every variable.
    pub(crate) fn values(&self) -> Vec<i64> {
        self.space.store.ids().map(|id| self.space.store.domain(id).min).collect()
    }

    /// A measure of the work done so far that is the same on every machine.
    pub(crate) fn work(&self) -> u64 {
        Self::WORK_PER_NODE * self.nodes + self.chooser.work() + self.space.work()
    }
}

/// Makes a tree when one is needed. It gives `None` if the model fails at its root.
pub(crate) type TreeMaker = dyn Fn() -> Result<Option<Tree>, Stopped> + Send;

/// A node to come back to.
#[derive(Clone, Copy)]
pub(crate) struct Anchor {
    pub(crate) steps: usize,
    pub(crate) level: usize,
    pub(crate) share: f64,
}
