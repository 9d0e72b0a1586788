//! A search that tells an observer all that it does.
//!
//! It is the ordinary restart search, with a [`Reporter`] as its hook. Other searches have the empty
//! hook, which compiles away.

mod observation;
mod reporter;

use std::ops::ControlFlow;

pub use observation::{Action, Observation, Removal, RuleLabel};

use super::query::Interruption;
use super::{Outcome, Query, Solver, Statistics, Status, symmetry};
use crate::error::Error;
use crate::model::Solution;
use crate::propagation::{Halt, Hook, Space};
use crate::search::{
    Chooser, Heuristic, Readout, RestartSearch, Restarts, Sieve, Stopped, Strategy, Tree, Turn,
    Unit,
};
use crate::solver::find::{FEW, Seen};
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
        let query = Query::new(self.statement.clone(), self.options.clone(), &self.kernel);
        let reporter = Reporter::new(&query, &mut observer);
        let (count, last, statistics) = Default::default();
        let mut search = ObservedSearch { query: &query, reporter, count, last, statistics };
        let is_stopped = match search.run(self) {
            Ok(()) => search.reporter.is_dismissed(),
            Err(Interruption::Stopped) => true,
            Err(Interruption::Error(error)) => return Err(error),
        };
        let status = match Status::of_count(search.count, query.options.limit, is_stopped) {
            Status::Complete if query.statement.has_cost() => Status::Optimal,
            status => status,
        };
        Ok(Outcome {
            solution: search.last,
            ..query.outcome(status, search.count, search.statistics)
        })
    }
}

struct ObservedSearch<'a> {
    query: &'a Query,
    reporter: Reporter<'a>,
    count: u128,
    last: Option<Solution>,
    statistics: Statistics,
}

impl ObservedSearch<'_> {
    fn run(&mut self, solver: &mut Solver) -> Result<(), Interruption> {
        let (query, options) = (self.query, &self.query.options);
        let is_listing = options.limit > 1 && !query.statement.has_cost();
        let mut sieve = None;
        if is_listing && options.up_to_symmetry {
            let group = symmetry::checked_group(&solver.query()?, &mut Statistics::default())?;
            sieve = group.map(|group| Sieve::new(&group, &Unit::whole()));
        }
        let Some((tree, readout)) = self.tree()? else { return Ok(()) };
        let strategy = solver.strategy();
        // As in other questions, a search for many solutions is not worth restarting.
        let is_thorough = is_listing && options.limit > FEW;
        let restarts = options.restarts.or(is_thorough.then_some(Restarts::Never));
        let may_repeat = restarts != Some(Restarts::Never) || options.projection.is_some();
        let mut seen = (is_listing && may_repeat).then(Seen::default);
        let mut search = RestartSearch::new(tree, readout, strategy, restarts);
        if is_thorough && strategy == Strategy::Free {
            search.tree.chooser.heuristic = Heuristic::SmallestDomain;
        }
        if query.statement.has_cost() {
            search.prefer_cheap_values();
        }
        let result = self.take_solutions(&mut search, readout, |values| {
            sieve.as_mut().is_none_or(|sieve| sieve.passes(values))
                && seen.as_mut().is_none_or(|seen| seen.insert(query, values))
        });
        self.statistics.add_tree(&search.tree);
        Ok(result?)
    }

    /// Posts and propagates the model afresh, so that this is seen too. `None` if it fails.
    fn tree(&mut self) -> Result<Option<(Tree, Readout)>, Interruption> {
        let Query { statement, options, .. } = self.query;
        let mut posted = statement.post(self.query.stop(), &mut self.reporter)?.ok_or(Stopped)?;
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
        let projection = options.projection.as_deref().filter(|_| posted.cost.is_none());
        let variables = statement.domains.len();
        let chooser = Chooser::new(&mut space, &posted, variables, projection, options.seed);
        Ok(Some((Tree::new(space, chooser), Readout::new(variables, posted.cost))))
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

    fn take_solutions(
        &mut self,
        search: &mut RestartSearch,
        readout: Readout,
        mut is_new: impl FnMut(&[i64]) -> bool,
    ) -> Result<(), Stopped> {
        while self.count < self.query.options.limit && !self.reporter.is_dismissed() {
            match search.advance(u64::MAX, &mut self.reporter)? {
                Turn::Solution(_) if self.reporter.is_dismissed() => {}
                Turn::Solution(found) if is_new(&found.values) => {
                    if self.query.statement.has_cost() {
                        search.tree.bound = readout.gain_on(&found, 1);
                    }
                    self.count += 1;
                    let solution = self.last.insert(self.query.solution(found));
                    self.reporter.best = solution.objective();
                    self.reporter.report(Action::Solution(solution), &search.tree.space.store);
                }
                Turn::Solution(_) => {
                    self.reporter.report(Action::Duplicate, &search.tree.space.store)
                }
                Turn::Paused => {}
                Turn::Exhausted | Turn::PathExhausted => break,
            }
        }
        Ok(())
    }
}
