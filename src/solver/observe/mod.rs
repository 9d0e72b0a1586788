//! A search that tells an observer all that it does.
//!
//! It drives the same tree and the same propagation as any other search, from a loop of its own,
//! so that the other loops hold no trace of it.

mod observation;
mod reporter;

use std::ops::ControlFlow;
use std::time::Instant;

pub use observation::{Action, Observation, Removal, RuleLabel};

use super::query::Interruption;
use super::{Outcome, Query, Solver, Statistics, Status, symmetry};
use crate::error::Error;
use crate::fact::Fact;
use crate::model::Solution;
use crate::propagation::{Halt, Hook, Space};
use crate::search::{
    Chooser, Heuristic, RestartSearch, Restarts, Sieve, Stopped, Strategy, Tree, Unit,
};
use crate::solver::enumerate::FEW;
use crate::solver::find::Seen;
use crate::var::IntVar;
use reporter::Reporter;

impl Solver {
    /// Searches, and tells `observer` of each decision, pruning, failure, undo, solution and
    /// restart. It may stop the search by returning `Break`.
    ///
    /// The search finds the best solution if the model has an objective or soft rules, and
    /// otherwise every solution up to the [limit](Self::limit). It runs on this thread, on the
    /// general engine, without large neighbourhoods or any saving from symmetry.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let mut model = csp::Model::new();
    /// let (x, y) = (model.int(0..4), model.int(0..4));
    /// model.require_named("x comes first", x.below(y));
    /// let mut lost = Vec::new();
    /// let outcome = model.solver()?.limit(1).observe(|seen| {
    ///     for removal in seen.removed.iter().filter(|removal| removal.var() == y) {
    ///         lost.extend(removal.rule().map(|rule| format!("{rule}: {:?}", removal.ranges(y))));
    ///     }
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(lost, ["x comes first: [0..=0]"]);
    /// assert_eq!(outcome.count(), 1);
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn observe(
        &mut self,
        mut observer: impl FnMut(&Observation) -> ControlFlow<()>,
    ) -> Result<Outcome, Error> {
        let query = Query::new(self.statement.clone(), self.options.clone(), Instant::now());
        let reporter = Reporter::new(&query, &mut observer);
        let (cost, sieve, seen, count, last, statistics) = Default::default();
        let mut search =
            Search { query: &query, reporter, cost, sieve, seen, count, last, statistics };
        let is_stopped = match search.run(self) {
            Ok(()) => search.reporter.is_dismissed(),
            Err(Interruption::Stopped) => true,
            Err(Interruption::Error(error)) => return Err(error),
        };
        let status = match Status::of_count(search.count, query.options.limit, is_stopped) {
            Status::Complete if search.cost.is_some() => Status::Optimal,
            status => status,
        };
        Ok(Outcome {
            solution: search.last,
            ..query.outcome(status, search.count, search.statistics)
        })
    }
}

struct Search<'a> {
    query: &'a Query,
    reporter: Reporter<'a>,
    cost: Option<IntVar>,
    /// If one solution of each class is wanted.
    sieve: Option<Sieve>,
    /// If a solution could be reached twice.
    seen: Option<Seen>,
    count: u128,
    last: Option<Solution>,
    statistics: Statistics,
}

impl Search<'_> {
    fn run(&mut self, solver: &mut Solver) -> Result<(), Interruption> {
        let options = &self.query.options;
        let is_listing = options.limit > 1 && !self.query.statement.has_cost();
        if is_listing && options.up_to_symmetry {
            let group = symmetry::checked_group(&solver.query()?, &mut Statistics::default())?;
            self.sieve = group.map(|group| Sieve::new(&group, &Unit::whole()));
        }
        let Some(tree) = self.tree()? else { return Ok(()) };
        let strategy = solver.strategy();
        // As in other questions, a search for many solutions is not worth restarting.
        let is_thorough = is_listing && options.limit > FEW;
        let restarts = options.restarts.or(is_thorough.then_some(Restarts::Never));
        let may_repeat = restarts != Some(Restarts::Never) || options.projection.is_some();
        self.seen = (is_listing && may_repeat).then(Seen::default);
        let mut hunt = RestartSearch::new(tree, strategy, restarts);
        if is_thorough && strategy == Strategy::Free {
            hunt.tree.chooser.heuristic = Heuristic::SmallestDomain;
        }
        self.cost.iter().for_each(|&cost| hunt.prefer_cheap_values(cost));
        let result = self.walk(&mut hunt);
        self.statistics.add_tree(&hunt.tree);
        Ok(result?)
    }

    /// Posts and propagates the model afresh, so that this is seen too. `None` if it fails.
    fn tree(&mut self) -> Result<Option<Tree>, Interruption> {
        let Query { statement, options, .. } = self.query;
        let mut posted = statement.post(self.query.stop(), &mut self.reporter)?.ok_or(Stopped)?;
        self.cost = posted.cost;
        let Some(mut space) = posted.space.take() else { return Ok(None) };
        self.reporter.connect(&space);
        match self.settle_root(&mut space) {
            Ok(()) => {}
            Err(Halt::Stopped) => return Err(Interruption::Stopped),
            Err(Halt::Failed(culprit)) => {
                self.reporter.failed(&space, culprit);
                self.statistics.add_space(&space);
                return Ok(None);
            }
        }
        let projection = options.projection.as_deref().filter(|_| self.cost.is_none());
        let variables = statement.domains.len();
        let chooser = Chooser::new(&mut space, &posted, variables, projection, options.seed);
        Ok(Some(Tree::new(space, chooser)))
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

    fn walk(&mut self, hunt: &mut RestartSearch) -> Result<(), Stopped> {
        while self.count < self.query.options.limit && !self.reporter.is_dismissed() {
            self.apply_bound(&mut hunt.tree);
            let tree = &mut hunt.tree;
            if tree.visit(&mut self.reporter)? {
                if let Some(decision) = tree.choose() {
                    tree.descend(decision);
                    self.enforce(tree, decision.fact, Action::Decision);
                    continue;
                }
                self.record_solution(tree);
            }
            if self.count == self.query.options.limit || !self.backtrack(hunt) {
                break;
            }
        }
        Ok(())
    }

    /// Makes a fact true ahead of the visit, to show its own effect. The visit finds any failure.
    fn enforce<'a>(&mut self, tree: &mut Tree, fact: Fact, action: impl Fn(Fact) -> Action<'a>) {
        let _ = tree.space.assume(fact);
        let fact = Fact { model: self.query.statement.id, ..fact };
        self.reporter.report(action(fact), &tree.space.store);
    }

    fn apply_bound(&mut self, tree: &mut Tree) {
        if let Some(best) = self.last.as_ref().and_then(Solution::objective)
            && !tree.space.store.entails(tree.bound)
        {
            self.enforce(tree, tree.bound, |_| Action::Bound(best));
        }
    }

    /// Moves on to the next node, and says whether there is one.
    fn backtrack(&mut self, hunt: &mut RestartSearch) -> bool {
        if !hunt.tree.find_node(0) {
            return false;
        }
        self.reporter.report(Action::Undo, &hunt.tree.space.store);
        if hunt.restart_if_due() {
            self.reporter.report(Action::Restart, &hunt.tree.space.store);
        } else if let Some(&step) = hunt.tree.path.last() {
            self.enforce(&mut hunt.tree, step.fact, Action::Refutation);
        }
        !hunt.is_exhausted
    }

    fn record_solution(&mut self, tree: &mut Tree) {
        let values = tree.values();
        tree.drop_auxiliary_steps(0);
        let counts = self.sieve.as_mut().is_none_or(|sieve| sieve.passes(&values))
            && self.seen.as_mut().is_none_or(|seen| seen.insert(self.query, &values));
        if !counts {
            return self.reporter.report(Action::Duplicate, &tree.space.store);
        }
        if let Some(cost) = self.cost {
            tree.bound = !Fact::at_least(cost, tree.space.store.min(cost));
        }
        if !self.reporter.is_dismissed() {
            self.count += 1;
            let solution = Solution::new(&self.query.statement, values, self.cost);
            self.reporter.report(Action::Solution(self.last.insert(solution)), &tree.space.store);
        }
    }
}
