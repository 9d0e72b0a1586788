//! Gives the user each better solution and the bound, on the thread that asked, and ends the search
//! when they are all that was asked for.

use crate::error::Error;
use crate::model::Solution;
use crate::propagation::Stop;
use crate::search::{Incumbent, RawSolution};
use crate::solver::outcome::gap;
use crate::solver::{Outcome, Query, Status};

pub(in crate::solver) struct Announcer<'a> {
    query: &'a Query,
    limits: Stop,
    on_better: &'a mut dyn FnMut(&Solution),
    pub(in crate::solver) count: u128,
    best: Option<Solution>,
    /// In the objective's own terms.
    bound: Option<i64>,
    /// Once a solution has failed its check, it is silent for good.
    error: Option<Error>,
}

impl<'a> Announcer<'a> {
    pub(in crate::solver) fn new(
        query: &'a Query,
        on_better: &'a mut dyn FnMut(&Solution),
    ) -> Self {
        let (count, best, bound, error) = Default::default();
        Self { query, limits: query.limits(), on_better, count, best, bound, error }
    }

    /// Past a limit it is silent, since the user may take any time over a solution.
    pub(in crate::solver) fn announce(&mut self, incumbent: &Incumbent) {
        if !self.limits.is_due() {
            self.catch_up(incumbent);
        }
    }

    /// Past a limit it gives only the best.
    pub(in crate::solver) fn catch_up(&mut self, incumbent: &Incumbent) {
        // The end of the integers, where an objective without a declared range starts, is no bound.
        let least = incumbent.bound().filter(|&cost| cost > -i64::MAX);
        let bound = least.map(|cost| self.query.statement.objective_for(cost));
        if std::mem::replace(&mut self.bound, bound) != bound {
            self.query.report(|progress| progress.bound = bound);
        }
        let news = incumbent.take_news();
        for (found, left) in news.iter().zip((0..news.len()).rev()) {
            let is_wanted = self.count < self.query.options.limit && self.error.is_none();
            if is_wanted && (left == 0 || !self.limits.is_due()) {
                let solution = match self.query.verified(RawSolution::clone(found)) {
                    Ok(solution) => self.best.insert(solution),
                    Err(error) => {
                        self.error = Some(error);
                        return self.query.dismissal.cancel();
                    }
                };
                self.query.report(|progress| progress.objective = solution.objective());
                (self.on_better)(solution);
                self.count += 1;
            }
        }
        if self.count == self.query.options.limit || self.is_within_gap() {
            self.query.dismissal.cancel();
        }
    }

    /// Whether every solution so far has passed its check.
    pub(in crate::solver) fn soundness(&self) -> Result<(), Error> {
        self.error.clone().map_or(Ok(()), Err)
    }

    fn is_within_gap(&self) -> bool {
        let ends = self.best.as_ref().and_then(Solution::objective).zip(self.bound);
        ends.is_some_and(|(best, bound)| {
            best != bound && gap(best, bound) <= self.query.options.gap
        })
    }

    /// Gives an outcome the solution and the bound, once the search has ended.
    pub(in crate::solver) fn conclude(
        mut self,
        outcome: Outcome,
        incumbent: &Incumbent,
    ) -> Result<Outcome, Error> {
        self.catch_up(incumbent);
        self.soundness()?;
        let (status, bound) = match outcome.status {
            Status::Optimal => (Status::Optimal, self.best.as_ref().and_then(Solution::objective)),
            Status::Unsatisfiable => (Status::Unsatisfiable, None),
            Status::Stopped if self.is_within_gap() => (Status::WithinGap, self.bound),
            status => (status, self.bound),
        };
        Ok(Outcome { status, count: self.count.into(), solution: self.best, bound, ..outcome })
    }
}
