//! A hint that is a solution as it stands, taken up before the first propagation.
//!
//! That propagation takes seconds on a large tour, and under the hint next to nothing. So a short
//! time limit does not lose the solution that the user brought.

use std::sync::Arc;

use crate::error::Error;
use crate::search::{RawSolution, Reached};
use crate::solver::query::Root;
use crate::solver::{Query, Solver, SpareKernel, Stage};

impl Solver {
    /// Starts the clock for an optimisation, and tries the hint first.
    pub(in crate::solver) fn hinted_query(&mut self) -> Result<Query, Error> {
        let mut query = Query::new(self.statement.clone(), self.options.clone(), &self.kernel);
        query.hinted = self.hinted_solution(&query);
        self.with_root(query)
    }

    /// The solution that the hint leads to without a failure, if it names most of the variables.
    /// Under fewer facts, propagation may take as long as it does under none.
    fn hinted_solution(&self, clock: &Query) -> Option<RawSolution> {
        let (Stage::Posted(posted), hint) = (&self.stage, &self.statement.hint) else {
            return None;
        };
        if 2 * hint.len() < self.statement.domains.len() {
            return None;
        }
        let mut posted = (**posted).clone();
        let space = posted.space.as_mut()?;
        hint.iter().try_for_each(|&fact| space.assume(fact)).ok()?;
        let mut query =
            Query::new(self.statement.clone(), self.options.clone(), &SpareKernel::default());
        query.started = clock.started;
        query.root = Some(Arc::new(Root::new(posted, query.stop()).ok()?));
        let mut tree = query.whole_tree().ok()??;
        let is_solved = tree.advance(0, u64::MAX, 1).ok()? == Reached::Solution;
        is_solved.then(|| query.readout().solution(tree.values()))
    }
}

#[cfg(test)]
mod tests {
    use crate::{Model, circuit_with_costs};

    #[test]
    fn only_a_hint_that_keeps_the_rules_is_a_start() {
        for (hint, cost) in [([2, 0, 1], Some(12)), ([1, 0, 2], None)] {
            let mut model = Model::new();
            let (successors, length) = (model.ints(3, 0..3), model.int(..));
            model.require(circuit_with_costs(
                &successors,
                [[0, 1, 4], [4, 0, 1], [1, 4, 0]],
                length,
            ));
            model.minimize(length);
            model.hint(successors.iter().zip(hint));
            let start = model.solver().unwrap().hinted_query().unwrap().hinted;
            assert_eq!(start.map(|start| start.cost), cost);
        }
    }

    #[test]
    fn a_search_that_has_not_begun_claims_no_bound() {
        let (mut model, token) = (Model::new(), crate::CancelToken::new());
        let length = model.int(..);
        model.minimize(length);
        token.cancel();
        assert_eq!(model.solver_until(&token).unwrap().optimize().unwrap().bound(), None);
    }
}
