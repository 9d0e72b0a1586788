//! Gives the user each better solution, on the thread that asked.

use crate::model::Solution;
use crate::propagation::Stop;
use crate::search::{Incumbent, RawSolution};
use crate::solver::Query;

pub(in crate::solver) struct Announcer<'a> {
    query: &'a Query,
    limits: Stop,
    on_better: &'a mut dyn FnMut(&Solution),
    pub(in crate::solver) count: u128,
    pub(in crate::solver) best: Option<Solution>,
}

impl<'a> Announcer<'a> {
    pub(in crate::solver) fn new(
        query: &'a Query,
        on_better: &'a mut dyn FnMut(&Solution),
    ) -> Self {
        Self { query, limits: query.limits(), on_better, count: 0, best: None }
    }

    /// Past a limit it is silent, since the user may take any time over a solution.
    pub(in crate::solver) fn announce(&mut self, incumbent: &Incumbent) {
        if !self.limits.is_due() {
            self.catch_up(incumbent);
        }
    }

    /// Past a limit it gives only the best.
    pub(in crate::solver) fn catch_up(&mut self, incumbent: &Incumbent) {
        let news = incumbent.take_news();
        for (found, left) in news.iter().zip((0..news.len()).rev()) {
            if self.count < self.query.options.limit && (left == 0 || !self.limits.is_due()) {
                let solution = self.best.insert(self.query.solution(RawSolution::clone(found)));
                self.query.report(|progress| progress.objective = solution.objective());
                (self.on_better)(solution);
                self.count += 1;
            }
            if self.count == self.query.options.limit {
                self.query.dismissal.cancel();
            }
        }
    }
}
