//! The two searches that can be observed: backtracking, and learning.

use super::Action;
use super::auxiliary::Makers;
use super::reporter::Reporter;
use crate::constraints::Rule;
use crate::error::Error;
use crate::fact::{Fact, Relation};
use crate::model::{Posted, Solution};
use crate::propagation::{
    Culprit, Halt, Hook, LearningHalt, NO_RULE, Posting, RecordingSpace, Source, Space,
};
use crate::search::{
    Answer, Budget, Chooser, Heuristic, Learner, RawSolution, Readout, RestartSearch, Restarts,
    Sieve, Stopped, Strategy, Tree, Turn,
};
use crate::solver::find::{FEW, Seen};
use crate::solver::query::Interruption;
use crate::solver::{Query, Solver, Statistics, symmetry};
use crate::sorting::Arrange;
use crate::store::Store;
use crate::var::VarId;

pub(super) struct ObservedSearch<'a> {
    query: &'a Query,
    pub(super) reporter: Reporter<'a>,
    /// Passes one solution of each class, if they are wanted up to symmetry.
    sieve: Option<Sieve>,
    /// The solutions so far, if one can be found again.
    seen: Option<Seen>,
    pub(super) count: u128,
    pub(super) last: Option<Solution>,
    pub(super) statistics: Statistics,
    /// What a solution has broken, which ends the search.
    pub(super) breach: Option<String>,
}

impl<'a> ObservedSearch<'a> {
    pub(super) fn new(query: &'a Query, reporter: Reporter<'a>) -> Self {
        let (sieve, seen, count, last, statistics, breach) = Default::default();
        Self { query, reporter, sieve, seen, count, last, statistics, breach }
    }

    pub(super) fn run(
        &mut self,
        solver: &mut Solver,
        posting: Posting,
    ) -> Result<(), Interruption> {
        let Query { statement, options, .. } = self.query;
        if self.is_listing() && options.up_to_symmetry {
            let group = symmetry::checked_group(&solver.query()?, &mut Statistics::default())?;
            self.sieve = group.map(|group| Sieve::new(&group, Default::default()));
        }
        if posting == Posting::Learning {
            let mut makers = Makers::default();
            statement.post_as(posting, self.query.stop(), &mut makers)?.ok_or(Stopped)?;
            // All-different then prunes as it does without learning, one fixed variable at a time.
            let rules = statement.rules.iter().zip(0..);
            let differences = rules.filter(|(it, _)| matches!(it.rule, Rule::AllDifferent(_)));
            let whole = &mut self.reporter.whole_rules;
            whole.extend(makers.rules().chain(differences.map(|(_, id)| id)));
            whole.arrange();
        }
        // The model is posted and propagated afresh, so that this is seen too.
        let mut posted =
            statement.post_as(posting, self.query.stop(), &mut self.reporter)?.ok_or(Stopped)?;
        let Some(mut space) = posted.space.take() else { return Ok(()) };
        self.reporter.connect(&space, posted.cost);
        match (self.settle_root(&mut space), posting) {
            (Ok(()), Posting::Plain) => Ok(self.backtrack(space, &posted, solver.strategy())?),
            (Ok(()), Posting::Learning) => match self.learn(space, posted, solver.strategy()) {
                Ok(()) | Err(LearningHalt::Conflict) => Ok(()),
                Err(LearningHalt::Stopped) => Err(Interruption::Stopped),
                Err(LearningHalt::Unrecorded) => Err(refusal("one branch makes too many changes")),
            },
            (Err(Halt::Stopped), _) => Err(Interruption::Stopped),
            (Err(Halt::Failed(culprit)), _) => {
                self.reporter.failed(&space, culprit);
                self.statistics.add_space(&space);
                Ok(())
            }
        }
    }

    fn is_listing(&self) -> bool {
        self.query.options.limit > 1 && !self.query.statement.has_cost()
    }

    fn wants_more(&self) -> bool {
        self.count < self.query.options.limit
            && !self.reporter.is_dismissed()
            && self.breach.is_none()
    }

    fn settle_root(&mut self, space: &mut Space) -> Result<(), Halt> {
        space.start(&mut self.reporter)?;
        for &given in &self.query.options.givens {
            let assumed = space.assume(given);
            self.reporter.report(Action::Given(given), &space.store);
            assumed?;
        }
        space.propagate(&mut self.reporter)
    }

    /// Reports a solution, which may not count.
    fn take(&mut self, found: RawSolution, store: &Store) {
        self.breach = self.query.breach(&found);
        if self.reporter.is_dismissed() || self.breach.is_some() {
            return;
        }
        let is_new = self
            .sieve
            .as_mut()
            .is_none_or(|sieve| sieve.passes(&found.values).expect("nothing stops it"))
            && self.seen.as_mut().is_none_or(|seen| seen.insert(self.query, &found.values));
        if !is_new {
            return self.reporter.report(Action::Duplicate, store);
        }
        self.count += 1;
        let solution = self.last.insert(self.query.solution(found));
        self.reporter.best = solution.objective();
        self.reporter.report(Action::Solution(solution), store);
    }

    fn backtrack(
        &mut self,
        mut space: Space,
        posted: &Posted,
        strategy: Strategy,
    ) -> Result<(), Stopped> {
        let Query { statement, options, .. } = self.query;
        let projection = options.projection.as_deref().filter(|_| posted.cost.is_none());
        let variables = statement.domains.len();
        let chooser = Chooser::new(&mut space, posted, variables, projection, options.seed);
        let readout = Readout::new(variables, posted.cost);
        // As in other questions, a search for many solutions is not worth restarting.
        let is_thorough = self.is_listing() && options.limit > FEW;
        let restarts = options.restarts.or(is_thorough.then_some(Restarts::Never));
        let may_repeat = restarts != Some(Restarts::Never) || options.projection.is_some();
        self.seen = (self.is_listing() && may_repeat).then(Seen::default);
        let mut search = RestartSearch::new(Tree::new(space, chooser), readout, strategy, restarts);
        if is_thorough && strategy == Strategy::Free {
            search.tree.chooser.heuristic = Heuristic::SmallestDomain;
        }
        if statement.has_cost() {
            search.prefer_cheap_values();
        }
        let result = self.follow_tree(&mut search, readout);
        self.statistics.add_tree(&search.tree);
        result
    }

    fn follow_tree(&mut self, search: &mut RestartSearch, readout: Readout) -> Result<(), Stopped> {
        while self.wants_more() {
            match search.advance(u64::MAX, &mut self.reporter)? {
                Turn::Solution(found) => {
                    if self.query.statement.has_cost() {
                        search.tree.bound = readout.gain_on(&found, 1);
                    }
                    self.take(found, &search.tree.space.store);
                }
                Turn::Paused => {}
                Turn::Exhausted | Turn::PathExhausted => break,
            }
        }
        Ok(())
    }

    fn learn(
        &mut self,
        space: Space,
        posted: Posted,
        strategy: Strategy,
    ) -> Result<(), LearningHalt> {
        let Query { statement, options, .. } = self.query;
        let readout = Readout::new(statement.domains.len(), posted.cost);
        let cost = posted.cost.map_or(VarId::ZERO, |cost| cost.id);
        let mut learner = Learner::new(space, posted.branchers, cost, options.seed)?;
        let usual = if strategy == Strategy::Stated { Restarts::Never } else { Learner::RESTARTS };
        let result = self.follow_learner(&mut learner, readout, options.restarts.unwrap_or(usual));
        learner.add_statistics(&mut self.statistics);
        result
    }

    fn follow_learner(
        &mut self,
        learner: &mut Learner,
        readout: Readout,
        restarts: Restarts,
    ) -> Result<(), LearningHalt> {
        let mut run = 0;
        while self.wants_more() {
            let conflicts = learner.conflicts.saturating_add(restarts.allowance(run));
            match learner.search_with(Budget { work: u64::MAX, conflicts }, &mut self.reporter)? {
                Answer::Solution => {
                    let found = readout.solution(learner.values());
                    let escapes = self.escapes_from(&found, readout);
                    self.take(found, &learner.space.store);
                    if self.wants_more() {
                        self.restart(learner);
                        self.require_any(&mut learner.space, &escapes)?;
                    }
                }
                Answer::Paused => {
                    run += 1;
                    self.restart(learner);
                }
                Answer::Exhausted | Answer::Refuted(_) => break,
            }
        }
        Ok(())
    }

    fn restart(&mut self, learner: &mut Learner) {
        if learner.space.store.level() > 0 {
            learner.restart([]);
            self.reporter.report(Action::Restart, &learner.space.store);
        }
    }

    /// Facts of which every later solution has one: it is better, or else it is different.
    fn escapes_from(&self, found: &RawSolution, readout: Readout) -> Vec<Fact> {
        let differs = |id: VarId| Fact::raw(id, Relation::NotEqual, found.values[id.index()]);
        match &self.query.options.projection {
            _ if self.query.statement.has_cost() => vec![readout.gain_on(found, 1)],
            Some(vars) => vars.iter().copied().map(differs).collect(),
            None => (0..found.values.len() as u32).map(VarId).map(differs).collect(),
        }
    }

    fn require_any(
        &mut self,
        space: &mut RecordingSpace,
        escapes: &[Fact],
    ) -> Result<(), LearningHalt> {
        let added = space.add_clause(escapes.iter().copied(), Source::SEARCH);
        let (store, nogood) = (&space.store, self.reporter.label(NO_RULE));
        match self.reporter.best {
            Some(best) => self.reporter.report(Action::Bound(best), store),
            None => self.reporter.report_pruning(store, nogood),
        }
        match self.reporter.best {
            _ if added.is_ok() => {}
            Some(_) => self.reporter.report_culprit(space, Culprit::Fact(escapes[0].id), &[]),
            None => self.reporter.report_failure(store, Some(nogood), &[]),
        }
        Ok(added?)
    }
}

fn refusal(why: &str) -> Interruption {
    Error::InvalidRequest(format!("the search cannot learn: {why}")).into()
}
