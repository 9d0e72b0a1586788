//! Chooses the decisions of a conflict-driven search.

use std::sync::Arc;

use super::activity::Activity;
use crate::fact::{Fact, Relation};
use crate::model::AnyBrancher;
use crate::propagation::RecordingSpace;
use crate::random::Random;
use crate::search::branching::{ask_branchers, default_value, half_with, is_range};
use crate::search::relaxation::Relaxation;
use crate::store::{Cell, Store};
use crate::var::VarId;

/// Where decisions come from first. Whatever one source leaves open goes to the other, and what
/// both leave is decided in the order of the variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Guidance {
    Branchers,
    Activity,
    /// The relaxation's fractions, by their pseudo-costs; and then activity.
    Fractions,
    /// Its fractions rounded up, the largest first, in search of a solution.
    Diving,
}

#[derive(Clone)]
pub(crate) struct Decisions {
    pub(crate) guidance: Guidance,
    /// The values to try first, for as many variables as it has: those of a good solution. Without
    /// one an atom takes its saved phase, and a variable its smallest value.
    pub(crate) target: Option<Arc<[i64]>>,
    pub(crate) random: Random,
    branchers: Vec<Box<dyn AnyBrancher>>,
    order: Arc<[VarId]>,
    /// Every variable of the order before this place is fixed.
    first_open: Cell,
    /// The variable that the order gave last, unless another decision has been made since.
    last_in_order: Option<VarId>,
}

impl Decisions {
    /// The cost comes last, since it follows from the rest.
    pub(super) fn new(
        store: &mut Store,
        branchers: Vec<Box<dyn AnyBrancher>>,
        cost: VarId,
        seed: u64,
    ) -> Self {
        let others = store.ids().filter(|&id| id != cost && !store.domain(id).is_fixed());
        Self {
            guidance: Guidance::Branchers,
            target: None,
            random: Random::new(seed),
            branchers,
            order: others.chain([cost]).collect(),
            first_open: store.add_cells([0]).at(0),
            last_in_order: None,
        }
    }

    pub(crate) fn has_branchers(&self) -> bool {
        !self.branchers.is_empty()
    }

    /// An undecided fact, or `None` if every variable is fixed.
    pub(super) fn next(
        &mut self,
        space: &mut RecordingSpace,
        activity: &mut Activity,
        mut relaxation: Option<&mut Relaxation>,
    ) -> Option<Fact> {
        let last = self.last_in_order.take();
        if let (Guidance::Fractions | Guidance::Diving, Some(relaxation)) =
            (self.guidance, &mut relaxation)
            && let Some(fact) = relaxation.branch(self.guidance == Guidance::Diving)
        {
            return Some(fact);
        }
        let relaxation = relaxation.as_deref();
        let chosen = match self.guidance {
            Guidance::Branchers => {
                self.stated(space, activity).or_else(|| self.active(space, activity, relaxation))
            }
            _ if self.target.is_some() || relaxation.is_some() => {
                self.active(space, activity, relaxation)
            }
            _ => self.active(space, activity, None).or_else(|| self.stated(space, activity)),
        };
        chosen.or_else(|| self.in_order(&mut space.store, last, relaxation))
    }

    fn stated(&mut self, space: &mut RecordingSpace, activity: &Activity) -> Option<Fact> {
        ask_branchers(&mut self.branchers, &mut space.store, &activity.variables, &mut self.random)
    }

    fn target_of(&self, id: VarId, relaxation: Option<&Relaxation>) -> Option<i64> {
        let suggested = relaxation.and_then(|relaxation| relaxation.suggestion(id));
        suggested.or_else(|| self.target.as_ref()?.get(id.index()).copied())
    }

    fn active(
        &self,
        space: &RecordingSpace,
        activity: &mut Activity,
        relaxation: Option<&Relaxation>,
    ) -> Option<Fact> {
        let fact = space.store.literals.fact(activity.best(&space.store.literals)?);
        Some(if self.target_of(fact.id, relaxation).is_none_or(|value| fact.admits(value)) {
            fact
        } else {
            !fact
        })
    }

    fn in_order(
        &mut self,
        store: &mut Store,
        last: Option<VarId>,
        relaxation: Option<&Relaxation>,
    ) -> Option<Fact> {
        let start = store.get(self.first_open) as usize;
        let skipped = self.order[start..].iter().position(|&id| !store.domain(id).is_fixed())?;
        store.set(self.first_open, (start + skipped) as u64);
        let id = self.order[start + skipped];
        let domain = store.domain(id);
        let value = self.target_of(id, relaxation).unwrap_or_else(|| default_value(store, id));
        let value = value.clamp(domain.min, domain.max);
        self.last_in_order = Some(id);
        Some(
            if last == Some(id) && is_range(domain) && (value == domain.min || value == domain.max)
            {
                // The last value has been refuted, and a long range is not to be crossed one by one.
                half_with(domain, id, value)
            } else if store.has(id, value) {
                store.as_bound(Fact::raw(id, Relation::Equal, value))
            } else {
                Fact::raw(id, Relation::AtMost, value)
            },
        )
    }
}
