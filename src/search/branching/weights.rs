//! Failure weights: how much each variable has had to do with failures.

use crate::propagation::{Culprit, Space};
use crate::var::VarId;

#[derive(Clone)]
pub(super) struct Weights {
    /// Indexed by variable. Each starts as the number of its rules.
    pub(super) of: Vec<f32>,
    /// What a failure adds. Raising it makes the earlier ones fade.
    increment: f32,
}

/// For each variable, about the number of its rules.
pub(crate) fn initial_weights<const RECORDS: bool>(space: &Space<RECORDS>) -> Vec<f32> {
    let wiring = &space.wiring;
    let disequalities = |id| wiring.disequalities.of(id).len() as f32;
    let mut of: Vec<f32> = space.store.ids().map(|id| 0.5 + disequalities(id)).collect();
    let in_clauses = space.clause_variables();
    for id in wiring.scopes.iter().flatten().copied().chain(in_clauses) {
        of[id.index()] += 1.0;
    }
    of
}

impl Weights {
    /// The failure of a wider rule says next to nothing about any one of its variables.
    const WIDEST: usize = 64;
    /// A failure counts for half after 350 more.
    const GROWTH: f32 = 1.002;
    const RESCALE_AT: f32 = 1e20;

    pub(super) fn new(space: &Space) -> Self {
        Self { of: initial_weights(space), increment: 1.0 }
    }

    /// Blames the variables of a rule that failed after a decision on `decided`.
    #[inline]
    pub(super) fn blame(&mut self, space: &Space, culprit: Culprit, decided: VarId) {
        match culprit {
            Culprit::Disequality(x, y) => self.raise([x, y].into_iter(), decided),
            Culprit::Fact(id) => self.raise([id].into_iter(), decided),
            Culprit::Propagator(at) => {
                self.raise(space.wiring.scopes[at as usize].iter().copied(), decided)
            }
            Culprit::Clause(at) => {
                self.raise(space.clause(at).map(|fact| fact.id), decided);
            }
        }
    }

    #[inline]
    fn raise(&mut self, vars: impl ExactSizeIterator<Item = VarId>, decided: VarId) {
        if vars.len() > Self::WIDEST {
            self.of[decided.index()] += self.increment;
        } else {
            vars.for_each(|id| self.of[id.index()] += self.increment);
        }
    }

    /// Lets the failures so far count for a little less than those to come.
    #[inline]
    pub(super) fn fade(&mut self) {
        self.increment *= Self::GROWTH;
        if self.increment > Self::RESCALE_AT {
            self.increment /= Self::RESCALE_AT;
            self.of.iter_mut().for_each(|weight| *weight = (*weight / Self::RESCALE_AT).max(1e-12));
        }
    }
}
