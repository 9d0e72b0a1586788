//! The public entry: asks a model questions, and picks the engine and the threads for each.
//!
//! A question is a [`Query`]. It starts from the model's propagated [`Root`] and changes nothing
//! in it, so questions can come in any order.

mod count;
mod deduce;
mod enumerate;
mod estimate;
mod explain;
mod find;
mod kernel_strength;
mod moves;
mod observe;
mod optimize;
mod options;
mod outcome;
mod pool;
mod possible;
mod progress;
mod query;
mod require;
mod sample;
mod symmetry;
#[cfg(test)]
mod tests;
mod tuning;
mod verify;
mod work;

use std::sync::Arc;

pub use deduce::Reasoning;
pub use enumerate::Solutions;
pub use estimate::{Estimate, Guess};
pub use explain::{Explanation, Verdict};
pub use moves::{Found, Search};
#[cfg(all(test, feature = "cli"))]
pub(crate) use observe::check_blame;
pub use observe::{Action, Auxiliary, Objective, Observation, Removal, RuleLabel};
pub use options::Engine;
pub use outcome::{Outcome, Status, Uniqueness};
pub use possible::Possibilities;
pub use progress::Progress;
pub use work::{Goal, Work};

use crate::error::Error;
use crate::model::{Model, Posted, Solution, Statement};
use crate::propagation::{CancelToken, Stop};
use crate::search::Strategy;
pub use crate::search::{RuleStatistics, Statistics};
use options::Options;
use query::{Query, Root, SpareKernel};

/// Answers questions about a model: how many solutions, which, the best, and why there is none.
///
/// Each question is answered as if it were the first, under the options and
/// [givens](Self::assume) that are set at the time. A clone shares the work of building.
///
/// A solution is checked against the model before it is given out, by code that shares nothing with
/// the search; of a listing, the first 64 are. One that fails is an [`Error::Unsound`].
///
/// ```
/// use csp::{Fact, Model, all_different};
///
/// let mut model = Model::new();
/// let seats = model.ints(4, 0..4);
/// model.require(all_different(&seats));
/// let mut solver = model.solver()?;
/// assert_eq!(solver.count()?.exact(), Some(24));
/// assert_eq!(solver.assume([Fact::equal(seats[0], 2)])?.count()?.exact(), Some(6));
/// # Ok::<(), csp::Error>(())
/// ```
#[derive(Clone)]
pub struct Solver {
    statement: Arc<Statement>,
    stage: Stage,
    options: Arc<Options>,
    kernel: SpareKernel,
}

/// How far the work that all questions share has got. Each step can be stopped, and done again.
#[derive(Clone)]
enum Stage {
    Stated,
    Posted(Box<Posted>),
    Propagated(Arc<Root>),
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}

impl Model {
    /// Builds a solver, or reports the first mistake in the model.
    pub fn solver(&self) -> Result<Solver, Error> {
        Solver::build(self.statement.clone(), Options::default(), Stop::default())
    }

    /// Builds a solver that has a [cancel token](Solver::cancel_token) from the start, for a model
    /// so large that building takes a while. If that is cancelled, every answer says "stopped".
    pub fn solver_until(&self, token: &CancelToken) -> Result<Solver, Error> {
        let options = Options { token: Some(token.clone()), ..Options::default() };
        Solver::build(self.statement.clone(), options, Stop::default().or_on(token.clone()))
    }
}

impl Solver {
    fn build(statement: Arc<Statement>, options: Options, stop: Stop) -> Result<Self, Error> {
        let stage = statement
            .post(stop, &mut ())?
            .map_or(Stage::Stated, |posted| Stage::Posted(posted.into()));
        Ok(Self { statement, stage, options: options.into(), kernel: SpareKernel::default() })
    }

    /// Counts the solutions, up to the [limit](Self::limit), without building them.
    ///
    /// [`Outcome::exact_total`] is the answer, of any size, and [`Outcome::exact`] the same as a `u128`.
    pub fn count(&mut self) -> Result<Outcome, Error> {
        count::count(&self.query()?)
    }

    /// Finds one solution. It is the same one at any number of threads.
    pub fn first(&mut self) -> Result<Outcome, Error> {
        Ok(find(self.query()?, self.strategy(), 1)?.0)
    }

    /// Finds a solution by making random choices, the same for the same seed. Solutions are not
    /// all equally likely, as they are with [`sample`](Self::sample).
    pub fn random(&mut self, seed: u64) -> Result<Outcome, Error> {
        let mut query = self.query()?;
        Arc::make_mut(&mut query.options).seed = seed;
        Ok(find(query, Strategy::Random, 1)?.0)
    }

    /// Whether there is no solution, one, or more. Solutions are told apart as a count would, so
    /// by the [projection](Self::project) and [up to symmetry](Self::up_to_symmetry) if so set.
    pub fn unique(&mut self) -> Result<Uniqueness, Error> {
        let (outcome, second) = find(self.query()?, Strategy::Free, 2)?;
        Ok(match (outcome.status, outcome.solution, second) {
            (_, Some(first), Some(second)) => Uniqueness::Many(first, second),
            (Status::Stopped, ..) => Uniqueness::Unknown,
            (_, Some(only), None) => Uniqueness::One(only),
            (_, None, _) => Uniqueness::None,
        })
    }

    /// Lists the solutions, up to the [limit](Self::limit), each once and as they are found.
    ///
    /// Their order depends on the options, but not on the threads or the processor. The iterator
    /// also ends when the search is stopped or finds a mistake; [`Solutions::finish`] tells which.
    pub fn solutions(&mut self) -> Solutions {
        Solutions::new(self.query(), self.strategy(), self.options.limit)
    }

    /// Finds the best solution by the model's objective and soft rules.
    pub fn optimize(&mut self) -> Result<Outcome, Error> {
        self.optimize_with(|_| {})
    }

    /// As [`optimize`](Self::optimize), and hands over each better solution, on this thread.
    pub fn optimize_with(
        &mut self,
        mut on_better: impl FnMut(&Solution),
    ) -> Result<Outcome, Error> {
        self.statement.require_cost()?;
        optimize::optimize(&self.hinted_query()?, self.strategy(), &mut on_better)
    }

    fn strategy(&self) -> Strategy {
        let is_free = self.options.free_search || self.statement.branchers.is_empty();
        if is_free { Strategy::Free } else { Strategy::Stated }
    }

    /// Starts the clock for a question.
    fn query(&mut self) -> Result<Query, Error> {
        self.with_root(Query::new(self.statement.clone(), self.options.clone(), &self.kernel))
    }

    fn with_root(&mut self, mut query: Query) -> Result<Query, Error> {
        let posted = match std::mem::replace(&mut self.stage, Stage::Stated) {
            Stage::Stated => self.statement.post(query.stop(), &mut ())?,
            Stage::Posted(posted) => Some(*posted),
            Stage::Propagated(root) => {
                query.root = Some(root);
                None
            }
        };
        if let Some(posted) = posted {
            query.root = Root::new(posted, query.stop()).ok().map(Arc::new);
        }
        self.stage = query.root.clone().map_or(Stage::Stated, Stage::Propagated);
        Ok(query)
    }
}

/// The outcome of looking for one solution or two, and the second.
fn find(
    query: Query,
    strategy: Strategy,
    wanted: u128,
) -> Result<(Outcome, Option<Solution>), Error> {
    let mut solutions = Solutions::new(Ok(query), strategy, wanted);
    let (first, second) = (solutions.next(), solutions.next());
    Ok((Outcome { solution: first, ..solutions.finish()? }, second))
}
