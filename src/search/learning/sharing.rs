//! Passes short clauses and the bounds at the root between the learners of one optimisation, on
//! whichever threads they run. All of it holds for some optimal solution, if that beats the incumbent.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use smallvec::smallvec;

use super::learner::{Learner, ShortClause};
use crate::fact::{Fact, Relation};
use crate::propagation::{LearningHalt, Source};
use crate::var::VarId;

#[derive(Default)]
pub(super) struct ClausePool(Mutex<Board>);

#[derive(Default)]
struct Board {
    /// The latest clauses.
    clauses: VecDeque<ShortClause>,
    /// How many have been dropped before them.
    dropped: usize,
}

/// One learner's end of a pool of clauses.
pub(crate) struct ClauseSharing {
    pool: Arc<ClausePool>,
    /// How many of all the clauses it has seen.
    seen: usize,
    /// The bounds that the others have been told of, for the variables that all have.
    bounds: Vec<(i64, i64)>,
    /// The learner's work at the last exchange.
    exchanged_at: u64,
}

impl ClauseSharing {
    /// A learner that has fallen further behind than this many clauses misses some.
    const MOST_KEPT: usize = 1 << 16;

    /// Connects a learner that comes fresh from the others' factory.
    pub(super) fn new(pool: &Arc<ClausePool>, learner: &mut Learner) -> Self {
        learner.outbox = Some(Vec::new());
        let store = &learner.space.store;
        let bounds = store.ids().map(|id| store.root_bounds(id)).collect();
        Self { pool: pool.clone(), seen: 0, bounds, exchanged_at: 0 }
    }

    /// Sends and receives, at the root, unless the last exchange was too recent to be worth another.
    pub(crate) fn exchange(&mut self, learner: &mut Learner) -> Result<(), LearningHalt> {
        if learner.work() < self.exchanged_at + self.bounds.len() as u64 {
            return Ok(());
        }
        self.exchanged_at = learner.work();
        let mut outgoing = learner.outbox.replace(Vec::new()).unwrap_or_default();
        outgoing.retain(|clause| clause.iter().all(|fact| fact.id.index() < self.bounds.len()));
        for (told, id) in self.bounds.iter_mut().zip((0..).map(VarId)) {
            let (min, max) = learner.space.store.root_bounds(id);
            outgoing
                .extend((min > told.0).then(|| smallvec![Fact::raw(id, Relation::AtLeast, min)]));
            outgoing
                .extend((max < told.1).then(|| smallvec![Fact::raw(id, Relation::AtMost, max)]));
            *told = (min.max(told.0), max.min(told.1));
        }
        let incoming = self.swap(outgoing);
        for clause in &incoming {
            match clause[..] {
                [Fact { id, relation: Relation::AtLeast, value, .. }] => {
                    self.bounds[id.index()].0 = value.max(self.bounds[id.index()].0)
                }
                [Fact { id, relation: Relation::AtMost, value, .. }] => {
                    self.bounds[id.index()].1 = value.min(self.bounds[id.index()].1)
                }
                _ => {}
            }
        }
        let source = Source::Conflict(learner.conflicts as u32);
        learner.at_root(|space| {
            incoming
                .iter()
                .try_for_each(|facts| space.add_clause(facts.iter().copied(), source))?;
            space.propagate()
        })
    }

    fn swap(&mut self, outgoing: Vec<ShortClause>) -> Vec<ShortClause> {
        let Board { clauses, dropped } =
            &mut *self.pool.0.lock().unwrap_or_else(PoisonError::into_inner);
        let incoming = clauses.range(self.seen.saturating_sub(*dropped)..).cloned().collect();
        clauses.extend(outgoing);
        *dropped += clauses.drain(..clauses.len().saturating_sub(Self::MOST_KEPT)).len();
        self.seen = *dropped + clauses.len();
        incoming
    }
}
