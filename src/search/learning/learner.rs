//! The conflict-driven loop.

use std::collections::HashSet;

use smallvec::SmallVec;

use super::activity::Activity;
use super::analysis::Analysis;
use super::decisions::Decisions;
use super::hook::LearnerHook;
use crate::constraints::Rule;
use crate::fact::Fact;
use crate::model::{AnyBrancher, Posted, Statement};
use crate::propagation::{LearningHalt, Posting, RecordingSpace, Source, Space, Stop};
use crate::random::Random;
use crate::search::Statistics;
use crate::search::branching::{Restarts, initial_weights};
use crate::search::relaxation::Relaxation;
use crate::search::tree::Tree;
use crate::store::Cell;
use crate::var::{IntVar, VarId};

pub(crate) type ShortClause = SmallVec<[Fact; 3]>;

/// Why a search has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Solution,
    /// It has used its budget, and can go on.
    Paused,
    /// No solution keeps the assumptions. This is the first that those before it rule out.
    Refuted(usize),
    /// There is no solution under any assumptions.
    Exhausted,
}

/// The totals of work and of conflicts at which a search is to pause.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    pub(crate) work: u64,
    pub(crate) conflicts: u64,
}

/// A conflict-driven search in progress. What it has learnt holds under any assumptions.
#[derive(Clone)]
pub(crate) struct Learner {
    pub(crate) space: RecordingSpace,
    pub(crate) decisions: Decisions,
    pub(crate) relaxation: Option<Box<Relaxation>>,
    /// The short clauses that it has learnt and nobody has taken, if anybody wants them.
    pub(crate) outbox: Option<Vec<ShortClause>>,
    activity: Activity,
    analysis: Analysis,
    /// The work that it has done outside the search, less any that it has inherited.
    pub(crate) overhead: i64,
    /// Decided first and in order, each on a level of its own.
    assumptions: Vec<Fact>,
    /// How many of them are known to be true.
    assumed: Cell,
    is_exhausted: bool,
    pub(crate) nodes: u64,
    pub(crate) conflicts: u64,
    pub(crate) restarts: u64,
    /// The conflicts after which more than one level was taken back.
    backjumps: u64,
    /// The conflicts when the learnt clauses were last reduced, and how often they have been.
    reductions: (u64, u64),
    /// The conflicts between two reductions at first. More keep clauses that prune, and slow
    /// propagation down.
    pub(crate) reduction_interval: u64,
}

impl Learner {
    /// The restarts of a free search. Shorter runs lose more work to descending again, and longer
    /// ones stay longer under poor early decisions.
    pub(crate) const RESTARTS: Restarts = Restarts::Luby(100);
    const REDUCTION_INTERVAL: u64 = 2000;
    /// About the work of a conflict, or of an assumption, in a model of middling size.
    const WORK_PER_CONFLICT: u64 = 256;
    /// A clause is worth another search's while if it spans up to this many levels and literals.
    const LARGEST_SHARED: (u32, usize) = (2, 8);

    /// Posts a model for learning, and returns its cost as well. A conflict means that it has no solution.
    pub(crate) fn of(
        statement: &Statement,
        seed: u64,
        stop: Stop,
    ) -> Result<(Self, Option<IntVar>), LearningHalt> {
        // A decomposition that overflows is no mistake of the model's, which has been posted before.
        let posted = statement
            .post_as(Posting::Learning, stop, &mut ())
            .map_err(|_| LearningHalt::Unrecorded)?;
        let Posted { space, branchers, cost, .. } = posted.ok_or(LearningHalt::Stopped)?;
        let mut space = space.ok_or(LearningHalt::Conflict)?;
        space.start(&mut ())?;
        Ok((Self::new(space, branchers, cost.map_or(VarId::ZERO, |cost| cost.id), seed)?, cost))
    }

    /// A search of a space that was posted for learning, and has been started.
    pub(crate) fn new(
        space: Space,
        branchers: Vec<Box<dyn AnyBrancher>>,
        cost: VarId,
        seed: u64,
    ) -> Result<Self, LearningHalt> {
        let activity = Activity::new(initial_weights(&space));
        let mut space = space.record()?;
        let store = &mut space.store;
        let (nodes, conflicts, restarts, backjumps, reductions) = Default::default();
        Ok(Self {
            decisions: Decisions::new(store, branchers, cost, seed),
            assumed: store.add_cells([0]).at(0),
            space,
            activity,
            relaxation: None,
            outbox: None,
            overhead: 0,
            analysis: Analysis::default(),
            assumptions: Vec::new(),
            is_exhausted: false,
            nodes,
            conflicts,
            restarts,
            backjumps,
            reductions,
            reduction_interval: Self::REDUCTION_INTERVAL,
        })
    }

    /// Searches on, from where it was, to the next solution or the end of its budget.
    pub(crate) fn search(&mut self, budget: Budget) -> Result<Answer, LearningHalt> {
        self.search_with(budget, &mut ())
    }

    /// As [`search`](Self::search), in sight of a hook.
    pub(crate) fn search_with(
        &mut self,
        budget: Budget,
        hook: &mut impl LearnerHook,
    ) -> Result<Answer, LearningHalt> {
        let first_node = self.nodes;
        while !self.is_exhausted {
            let is_settled = match self.space.propagate_with(hook).and_then(|()| self.relax()) {
                Err(LearningHalt::Conflict) => {
                    self.learn(hook)?;
                    if self.conflicts >= budget.conflicts && !self.is_exhausted {
                        return Ok(Answer::Paused);
                    }
                    continue;
                }
                result => result?,
            };
            if is_settled {
                self.reduce_if_due();
            }
            // A relaxation can use up any budget at the root, so each turn makes one decision at least.
            let may_pause = self.nodes > first_node || !is_settled || self.relaxation.is_none();
            if may_pause && self.work() >= budget.work {
                return Ok(Answer::Paused);
            } else if self.space.stop.after(64 + self.space.store.len() / 32) {
                return Err(LearningHalt::Stopped);
            } else if !is_settled {
                continue;
            }
            let decision = match self.next_assumption() {
                Some(at) if self.space.store.refutes(self.assumptions[at]) => {
                    return Ok(Answer::Refuted(at));
                }
                Some(at) => Some(self.assumptions[at]),
                None => self.decisions.next(
                    &mut self.space,
                    &mut self.activity,
                    self.relaxation.as_deref_mut(),
                ),
            };
            let Some(fact) = decision else { return Ok(Answer::Solution) };
            self.nodes += 1;
            self.space.decide(fact);
            hook.decided(&self.space, fact);
        }
        Ok(Answer::Exhausted)
    }

    /// Gives the relaxation its turn at a fixpoint, and returns whether it leaves nothing to propagate.
    #[inline]
    fn relax(&mut self) -> Result<bool, LearningHalt> {
        self.relaxation
            .as_mut()
            .map_or(Ok(true), |relaxation| relaxation.propagate(&mut self.space))
    }

    fn undo_to(&mut self, level: usize) {
        self.space.undo_with(level, |lit| self.activity.reopen(lit));
        self.relaxation.iter_mut().for_each(|relaxation| relaxation.undo(&self.space.store));
    }

    /// Learns a clause from a conflict, and jumps back to where it forces a fact.
    fn learn(&mut self, hook: &mut impl LearnerHook) -> Result<(), LearningHalt> {
        hook.conflicted(&self.space);
        self.conflicts += 1;
        if !self.analysis.analyze(&mut self.space, &mut self.activity, self.conflicts as u32)? {
            self.is_exhausted = true;
            return Ok(());
        }
        let lesson = &mut self.analysis.lesson;
        hook.learnt(&mut self.space, &mut lesson.lits, &mut lesson.backjump_level);
        self.backjumps += u64::from(lesson.backjump_level + 1 < self.space.store.level());
        if let Some(outbox) = &mut self.outbox
            && lesson.lbd <= Self::LARGEST_SHARED.0
            && (2..=Self::LARGEST_SHARED.1).contains(&lesson.lits.len())
        {
            outbox
                .push(lesson.lits.iter().map(|&lit| self.space.store.literals.fact(lit)).collect());
        }
        self.undo_to(self.analysis.lesson.backjump_level);
        let lesson = &self.analysis.lesson;
        hook.jumped(&self.space);
        let source = Source::Conflict(self.conflicts as u32);
        self.space.learn(&lesson.lits, lesson.lbd, source);
        hook.forced(&self.space.store, || source);
        self.activity.decay();
        Ok(())
    }

    /// The intervals grow with the square root of the conflicts, and so does the store of clauses.
    fn reduce_if_due(&mut self) {
        let (last, count) = self.reductions;
        let interval = self.reduction_interval + self.reduction_interval * count / 8;
        if self.conflicts >= last + interval
            || (self.space.clauses.is_full() && self.conflicts > last)
        {
            self.space.clauses.reduce(&mut self.space.store, self.conflicts as u32);
            self.reductions = (self.conflicts, count + 1);
        }
    }

    /// The first assumption that is not true.
    fn next_assumption(&mut self) -> Option<usize> {
        let store = &mut self.space.store;
        let start = store.get(self.assumed) as usize;
        let held =
            self.assumptions[start..].iter().take_while(|&&fact| store.entails(fact)).count();
        if held > 0 {
            store.set(self.assumed, (start + held) as u64);
        }
        Some(start + held).filter(|&next| next < self.assumptions.len())
    }

    /// Goes back to the root, and begins a search under these assumptions.
    pub(crate) fn restart(&mut self, assumptions: impl IntoIterator<Item = Fact>) {
        self.restarts += u64::from(self.space.store.level() > 0);
        self.undo_to(0);
        self.space.store.set(self.assumed, 0);
        self.assumptions.clear();
        self.assumptions.extend(assumptions);
    }

    /// At a fixpoint: goes on to that of one more fact, unless propagation rules it out. It learns
    /// nothing, and the next search must begin with a restart.
    pub(super) fn suppose(&mut self, fact: Fact) -> Result<bool, LearningHalt> {
        if !self.space.store.is_undecided(fact) {
            return Ok(self.space.store.entails(fact));
        }
        self.space.decide(fact);
        match self.space.propagate() {
            Err(LearningHalt::Conflict) => {
                self.undo_to(self.space.store.level() - 1);
                Ok(false)
            }
            result => result.map(|()| true),
        }
    }

    /// As [`suppose`](Self::suppose), and stays where it is.
    pub(super) fn allows(&mut self, fact: Fact) -> Result<bool, LearningHalt> {
        let level = self.space.store.level();
        self.suppose(fact).inspect(|_| self.undo_to(level))
    }

    /// Goes back to the root, and from now on looks only for solutions with one of these facts.
    pub(crate) fn require_any(&mut self, facts: &[Fact]) -> Result<(), LearningHalt> {
        self.restart([]);
        if !self.is_exhausted {
            match self.space.require_any(facts) {
                Err(LearningHalt::Conflict) => self.is_exhausted = true,
                result => result?,
            }
        }
        Ok(())
    }

    /// Goes back to the root and its fixpoint, and has something done there. A conflict means that
    /// there is no solution left.
    pub(crate) fn at_root<T>(
        &mut self,
        work: impl FnOnce(&mut RecordingSpace) -> Result<T, LearningHalt>,
    ) -> Result<T, LearningHalt> {
        self.restart([]);
        if self.is_exhausted {
            return Err(LearningHalt::Conflict);
        }
        let result = self.space.propagate().and_then(|()| work(&mut self.space));
        self.is_exhausted = matches!(result, Err(LearningHalt::Conflict));
        self.activity.variables.resize(self.space.store.len(), 0.0);
        result
    }

    /// Goes back to the root, and from now on looks only for solutions that keep these flat rules.
    pub(crate) fn require_all(&mut self, rules: &[Rule]) -> Result<(), LearningHalt> {
        if rules.is_empty() {
            return Ok(());
        }
        self.at_root(|space| {
            space.extend(|builder| rules.iter().for_each(|rule| rule.post(builder)))
        })
    }

    /// A search that goes on from here with random choices of its own, and counts its work from zero.
    pub(crate) fn fork(&self, seed: u64) -> Self {
        let mut fork = self.clone();
        fork.decisions.random = Random::new(seed);
        // Copying costs about a unit for each variable and atom.
        fork.overhead +=
            (self.space.store.len() + self.space.store.literals.len()) as i64 - self.work() as i64;
        fork
    }

    /// Searches for up to so many conflicts, and for little more work than the assumptions take. Returns
    /// the first of them that is ruled out, if it finds one.
    pub(crate) fn refute(&mut self, conflicts: u64) -> Result<Option<usize>, LearningHalt> {
        let work =
            self.work() + Self::WORK_PER_CONFLICT * (conflicts + self.assumptions.len() as u64);
        Ok(match self.search(Budget { work, conflicts: self.conflicts + conflicts })? {
            Answer::Refuted(at) => Some(at),
            _ => None,
        })
    }

    /// After [`Answer::Refuted`]: assumptions that cannot all hold, among them the refuted one.
    pub(crate) fn core(&mut self, refuted: usize) -> Vec<Fact> {
        let (store, refuted) = (&self.space.store, self.assumptions[refuted]);
        let behind = self.analysis.decisions_behind(&self.space, !refuted);
        let decided: HashSet<Fact> =
            behind.iter().map(|&position| store.enforced(position)).collect();
        let is_decided =
            |fact: &Fact| decided.contains(&Fact::raw(fact.id, fact.relation, fact.value));
        self.assumptions.iter().copied().filter(is_decided).chain([refuted]).collect()
    }

    /// The least value that a view can take under no assumptions.
    pub(crate) fn least(&self, var: IntVar) -> i64 {
        var.apply_to_bounds(self.space.store.root_bounds(var.id)).0
    }

    /// At a solution, the value of every variable.
    pub(crate) fn values(&self) -> Vec<i64> {
        self.space.store.ids().map(|id| self.space.store.domain(id).min).collect()
    }

    /// The clause that was learnt last.
    #[cfg(test)]
    pub(crate) fn last_lesson(&self) -> impl Iterator<Item = Fact> {
        self.analysis.lesson.lits.iter().map(|&lit| self.space.store.literals.fact(lit))
    }

    /// A measure of the work done so far, in units that take about as long as a plain search's.
    pub(crate) fn work(&self) -> u64 {
        let relaxed = self.relaxation.as_deref().map_or(0, Relaxation::work);
        (Tree::WORK_PER_NODE * self.nodes + self.space.work() + self.analysis.steps + relaxed)
            .saturating_add_signed(self.overhead)
    }

    pub(crate) fn add_statistics(&self, total: &mut Statistics) {
        total.nodes += self.nodes;
        total.failures += self.conflicts;
        total.restarts += self.restarts;
        total.conflicts += self.conflicts;
        total.learnt_clauses += self.conflicts - u64::from(self.is_exhausted).min(self.conflicts);
        total.backjumps += self.backjumps;
        total.add_space(&self.space);
    }
}
