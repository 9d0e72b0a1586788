//! A search that tells an observer all that it does.
//!
//! It is the ordinary restart search, or the ordinary learner, with a [`Reporter`] as its hook.
//! Other searches have the empty hook, which compiles away.

mod auxiliary;
#[cfg(all(test, feature = "cli"))]
mod blame;
mod differences;
mod lessons;
mod observation;
mod removal;
mod reporter;
mod restatement;
mod search;

use std::ops::ControlFlow;

pub use auxiliary::Auxiliary;
#[cfg(all(test, feature = "cli"))]
pub(crate) use blame::check_blame;
pub use observation::{Action, Objective, Observation};
pub use removal::{Removal, RuleLabel};

use super::optimize::optimize_later;
use super::query::Interruption;
use super::{Outcome, Query, Solver, Status};
use crate::error::Error;
use crate::propagation::Posting;
use reporter::{Observer, Reporter};
use search::ObservedSearch;

impl Solver {
    /// Searches, and tells `observer` of each decision, pruning, failure, undo, solution and
    /// restart. It may stop the search by returning `Break`.
    ///
    /// The search finds the best solution if the model has an objective or soft rules, and
    /// otherwise every solution up to the [limit](Self::limit). [Later objectives](crate::Model::then_minimize)
    /// are settled afterwards, out of the observer's sight.
    ///
    /// It runs on this thread and on the general engine, with the usual propagation, orders and
    /// restarts. Without the packed kernel, symmetry, independent components and large
    /// neighbourhoods, it can visit far more nodes than [`count`](Self::count) or
    /// [`optimize`](Self::optimize). Other questions pay nothing for observers.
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
        self.observe_as(Posting::Plain, &mut observer)
    }

    /// As [`observe`](Self::observe), for a search that learns from its failures. It reports each
    /// failure's causes, the [lesson](Action::Lesson) and the [jump back](Action::Backjump), and no
    /// undo or refutation. It restarts after each solution.
    ///
    /// This search is made to be read, and so prunes less than that of other questions. Rules that
    /// those would decompose with variables of their own are kept whole, so that lessons are about
    /// the model's variables, and `all_different` is not strengthened. A lesson goes beyond the first
    /// UIP, to name a fixed variable in place of the values that it has removed from others.
    ///
    /// It is an error if one branch makes millions of changes.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let mut model = csp::Model::new();
    /// let (x, y) = (model.int(0..2), model.int(0..2));
    /// model.require(x.equals(1) | y.equals(1));
    /// model.require(x.equals(1) | y.equals(0));
    /// let mut lessons = Vec::new();
    /// model.solver()?.limit(1).observe_learning(|seen| {
    ///     if let csp::Action::Lesson { facts, .. } = seen.action {
    ///         lessons.push(facts.to_vec());
    ///     }
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(lessons, [[csp::Fact::at_most(x, 0)]]);
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn observe_learning(
        &mut self,
        mut observer: impl FnMut(&Observation) -> ControlFlow<()>,
    ) -> Result<Outcome, Error> {
        self.observe_as(Posting::Learning, &mut observer)
    }

    fn observe_as(&mut self, posting: Posting, observer: Observer) -> Result<Outcome, Error> {
        let query = Query::new(self.statement.clone(), self.options.clone(), &self.kernel);
        let mut search = ObservedSearch::new(&query, Reporter::new(&query, observer));
        let is_stopped = match search.run(self, posting) {
            Ok(()) => search.reporter.is_dismissed(),
            Err(Interruption::Stopped) => true,
            Err(Interruption::Error(error)) => return Err(error),
        };
        if let Some(what) = search.breach {
            return Err(Error::Unsound(what));
        }
        let status = match Status::of_count(search.count, query.options.limit, is_stopped) {
            Status::Complete if query.statement.has_cost() => Status::Optimal,
            status => status,
        };
        let statement = &query.statement;
        let bound = match status {
            Status::Optimal => search.last.as_ref().and_then(|best| best.objective()),
            Status::Unsatisfiable => None,
            _ => statement.has_cost().then(|| statement.objective_for(statement.least_cost())),
        };
        let outcome = query.outcome(status, search.count, search.statistics)?;
        let outcome = Outcome { bound, solution: search.last, ..outcome };
        optimize_later(&query, self.strategy(), outcome, &mut |_| {})
    }
}
