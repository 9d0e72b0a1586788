//! The best solution so far, shared by the threads of an optimisation.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Reached, Stopped, Tree};
use crate::fact::Fact;
use crate::var::IntVar;

pub(crate) struct Incumbent {
    cost: IntVar,
    record: Mutex<Record>,
}

#[derive(Default)]
struct Record {
    best: Option<Arc<[i64]>>,
    /// The improvements that nobody has taken, the worst first.
    news: Vec<Arc<[i64]>>,
}

impl Incumbent {
    pub(crate) fn new(cost: IntVar) -> Self {
        Self { cost, record: Mutex::default() }
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn cost(&self) -> IntVar {
        self.cost
    }

    pub(crate) fn cost_of(&self, values: &[i64]) -> i64 {
        self.cost.apply(values[self.cost.id.index()])
    }

    pub(crate) fn best(&self) -> Option<Arc<[i64]>> {
        self.record().best.clone()
    }

    /// That the cost is at least `gain` below that of these values.
    pub(super) fn gain_on(&self, values: &[i64], gain: u64) -> Fact {
        Fact::at_most(self.cost, self.cost_of(values).saturating_sub_unsigned(gain))
    }

    /// What a solution must keep to be an improvement.
    pub(crate) fn bound(&self) -> Fact {
        self.record().best.as_ref().map_or(Fact::TRUE, |best| self.gain_on(best, 1))
    }

    /// Keeps a solution if it is the best so far, and says whether it is.
    pub(crate) fn offer(&self, values: Arc<[i64]>) -> bool {
        let mut record = self.record();
        let is_better =
            record.best.as_ref().is_none_or(|best| self.cost_of(&values) < self.cost_of(best));
        if is_better {
            record.news.push(values.clone());
            record.best = Some(values);
        }
        is_better
    }

    /// Takes a tree about `nodes` nodes further in branch and bound. Returns whether it is exhausted.
    pub(crate) fn improve(&self, tree: &mut Tree, nodes: u64) -> Result<bool, Stopped> {
        tree.bound = self.bound();
        if tree.advance(0, nodes, u64::MAX)? == Reached::Solution {
            self.offer(tree.values().into());
        }
        Ok(!tree.find_node(0))
    }

    /// The improvements since the last call, in order.
    pub(crate) fn take_news(&self) -> Vec<Arc<[i64]>> {
        std::mem::take(&mut self.record().news)
    }
}
