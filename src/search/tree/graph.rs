//! Which variables are still tied together, and by what.

use crate::propagation::{ClauseId, Lists, Space};
use crate::store::ones;
use crate::var::VarId;

/// A rule that could still be broken.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Link {
    Propagator(usize),
    Clause(ClauseId),
    Disequality(VarId),
}

/// The constraint graph of a space to which no more clauses are added.
pub(crate) struct Graph {
    clauses_of: Lists<ClauseId>,
}

impl Graph {
    pub(crate) fn new(space: &Space) -> Self {
        let mentions_of = |clause| space.clause(clause).map(move |fact| (fact.id.index(), clause));
        let mentions = space.clauses.ids().flat_map(mentions_of);
        Self { clauses_of: Lists::grouped(space.store.len(), mentions) }
    }

    /// The rules on an open variable, at a fixpoint. Clauses may be among them though satisfied.
    pub(crate) fn links<'a>(
        &'a self,
        space: &'a Space,
        id: VarId,
    ) -> impl Iterator<Item = Link> + 'a {
        let propagators = space.wiring.watching(id).filter(|&at| !space.is_entailed(at));
        let clauses = self.clauses_of[id.index()].iter().map(|&at| Link::Clause(at));
        let word = space.store.domain(id).word;
        let disequalities = space.wiring.disequalities.of(id).iter().filter(move |disequality| {
            let other = space.store.domain(disequality.other).word;
            ones(word).any(|position| disequality.forbidden(position as u64) & other != 0)
        });
        let disequalities = disequalities.map(|disequality| Link::Disequality(disequality.other));
        propagators.map(Link::Propagator).chain(clauses).chain(disequalities)
    }
}

impl Link {
    pub(crate) fn is_satisfied(self, space: &Space) -> bool {
        let Self::Clause(at) = self else { return false };
        space.satisfies(at)
    }

    pub(crate) fn propagator(self) -> Option<usize> {
        if let Self::Propagator(at) = self { Some(at) } else { None }
    }

    /// How many variables its rule has, and at least one.
    pub(crate) fn length(self, space: &Space) -> usize {
        match self {
            Self::Propagator(at) => space.wiring.scopes[at].len().max(1),
            Self::Clause(at) => space.clause(at).len().max(1),
            Self::Disequality(_) => 2,
        }
    }

    /// Calls `reach` with each open variable to which the link leads.
    pub(crate) fn follow(self, space: &Space, mut reach: impl FnMut(VarId)) {
        let mut if_open = |id| {
            if !space.store.domain(id).is_fixed() {
                reach(id);
            }
        };
        match self {
            Self::Propagator(at) => space.wiring.scopes[at].iter().copied().for_each(if_open),
            Self::Clause(at) => space.clause(at).for_each(|fact| if_open(fact.id)),
            Self::Disequality(other) => if_open(other),
        }
    }
}
