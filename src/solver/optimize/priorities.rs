//! Objectives in order of priority: each is optimised among the solutions that are best by those
//! before it, and what is left at the end are the optimal solutions.

use std::sync::Arc;

use super::optimize_first;
use crate::count::Count;
use crate::error::Error;
use crate::model::Solution;
use crate::search::{RawSolution, Strategy};
use crate::solver::{Outcome, Query, Solutions, Solver, Status};

pub(in crate::solver) fn optimize(
    query: &Query,
    strategy: Strategy,
    on_better: &mut dyn FnMut(&Solution),
) -> Result<Outcome, Error> {
    optimize_later(query, strategy, optimize_first(query, strategy, None, on_better)?, on_better)
}

/// Goes on from the outcome of the first objective.
pub(in crate::solver) fn optimize_later(
    query: &Query,
    strategy: Strategy,
    mut outcome: Outcome,
    on_better: &mut dyn FnMut(&Solution),
) -> Result<Outcome, Error> {
    let mut statement = query.statement.clone();
    while statement.has_later_objectives()
        && let (Status::Optimal | Status::WithinGap, Some(best)) =
            (outcome.status, &outcome.solution)
    {
        let mut stage = query.restated(statement.settled_at(&best.values))?;
        statement = stage.statement.clone();
        // The solution from which a stage starts has been given out, and counted, already.
        Arc::make_mut(&mut stage.options).limit -= outcome.count() - 1;
        let start =
            RawSolution { cost: statement.cost_of(&best.values), values: best.values.clone() };
        let mut is_start = true;
        let ended = optimize_first(&stage, strategy, Some(start), &mut |found| {
            if !std::mem::take(&mut is_start) {
                let (values, cost) = (found.values.clone(), query.statement.cost_of(&found.values));
                on_better(outcome.solution.insert(query.solution(RawSolution { values, cost })));
                outcome.count += &Count::ONE;
            }
        })?;
        if ended.status != Status::Optimal {
            outcome.status = ended.status;
        }
        outcome.statistics.add(ended.statistics);
        outcome.statistics.elapsed = query.started.elapsed();
    }
    Ok(outcome)
}

impl Solver {
    /// Lists the solutions that are optimal by every objective, as [`solutions`](Self::solutions)
    /// lists them all. It first proves the optimum, whatever the [gap](Self::gap), and lists none if
    /// it is stopped before that.
    ///
    /// ```
    /// let mut model = csp::Model::new();
    /// let (x, y) = (model.int(0..4), model.int(0..4));
    /// model.require((x + y).at_most(4));
    /// model.maximize(x + y);
    /// assert_eq!(model.solver()?.optimal_solutions().count(), 3);
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn optimal_solutions(&mut self) -> Solutions {
        let query = self.query_at_optimum();
        let is_proved = query.as_ref().is_ok_and(|query| query.root.is_some());
        Solutions::new(query, self.strategy(), if is_proved { self.options.limit } else { 0 })
    }

    /// A question whose solutions are the optimal ones. It has no root if it has been stopped.
    fn query_at_optimum(&mut self) -> Result<Query, Error> {
        self.statement.require_cost()?;
        let mut query = self.query()?;
        let options = Arc::make_mut(&mut query.options);
        (options.limit, options.gap) = (u128::MAX, 0.0);
        let outcome = optimize(&query, self.strategy(), &mut |_| {})?;
        query.options = self.options.clone();
        match (outcome.status, outcome.solution) {
            (Status::Optimal, Some(best)) => {
                query.restated(self.statement.as_good_as(&best.values))
            }
            (Status::Unsatisfiable, _) => query.restated(self.statement.refuted()),
            _ => {
                query.root = None;
                Ok(query)
            }
        }
    }
}
