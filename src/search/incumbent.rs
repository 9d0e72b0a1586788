//! The best solution and the best bound so far, shared by the members and the threads of an
//! optimisation. When the two meet, the solution is proved optimal.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A solution in terms that every posting of a model shares.
#[derive(Clone, Debug)]
pub(crate) struct RawSolution {
    /// The values of the model's own variables, indexed by variable.
    pub(crate) values: Vec<i64>,
    /// What optimising minimises, or 0 if the model has nothing to optimise.
    pub(crate) cost: i64,
}

#[derive(Default)]
pub(crate) struct Incumbent(Mutex<Record>);

#[derive(Default)]
struct Record {
    best: Option<Arc<RawSolution>>,
    /// The improvements that nobody has taken, the worst first.
    news: Vec<Arc<RawSolution>>,
    bound: Option<i64>,
    is_proved: bool,
}

impl Incumbent {
    fn record(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn best(&self) -> Option<Arc<RawSolution>> {
        self.record().best.clone()
    }

    /// Keeps a solution if it is the best so far, and says whether it is.
    pub(crate) fn offer(&self, solution: impl Into<Arc<RawSolution>>) -> bool {
        let (solution, mut record) = (solution.into(), self.record());
        let is_better = record.best.as_ref().is_none_or(|best| solution.cost < best.cost);
        if is_better {
            record.news.push(solution.clone());
            record.best = Some(solution);
        }
        is_better
    }

    /// The improvements since the last call, in order.
    pub(crate) fn take_news(&self) -> Vec<Arc<RawSolution>> {
        std::mem::take(&mut self.record().news)
    }

    /// Records that the whole model has no better solution.
    pub(crate) fn mark_proved(&self) {
        self.record().is_proved = true;
    }

    pub(crate) fn is_proved(&self) -> bool {
        let Record { best, bound, is_proved, .. } = &*self.record();
        *is_proved || best.as_ref().is_some_and(|best| *bound >= Some(best.cost))
    }

    /// Records that no solution which beats the incumbent costs less than this.
    pub(crate) fn raise_bound(&self, cost: i64) {
        let mut record = self.record();
        record.bound = record.bound.max(Some(cost));
    }

    /// A cost that no solution is below.
    pub(crate) fn bound(&self) -> Option<i64> {
        let Record { best, bound, is_proved, .. } = &*self.record();
        match best {
            Some(best) if *is_proved => Some(best.cost),
            Some(best) => bound.map(|bound| bound.min(best.cost)),
            None => *bound,
        }
    }
}
