//! The best solution so far, shared by the members and the threads of an optimisation.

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
        self.record().is_proved
    }
}
