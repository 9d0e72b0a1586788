//! Phase selection: the value that the default search tries first for the variable it has chosen.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::fact::{Fact, Relation};
use crate::propagation::Space;
use crate::random::Random;
use crate::store::{Domain, Store};
use crate::var::{IntVar, ModelId, VarId};

/// Which value to try first.
#[derive(Clone)]
pub(crate) enum Phase {
    Min,
    Random,
    /// The value in an earlier solution, or one near it. That may hold only the model's variables.
    Guide(Arc<[i64]>),
    /// The value after which propagation leaves this cost lowest.
    Cheapest(IntVar),
}

/// A larger domain is not tried value by value to find the cheapest.
const MOST_TRIED: u64 = 24;

impl Phase {
    /// A guide with the values nearest to a hint's, and the default for the other variables.
    pub(crate) fn suggested(store: &Store, hint: &[Fact]) -> Arc<[i64]> {
        let mut values: Vec<i64> = store.ids().map(|id| default_value(store, id)).collect();
        hint.iter().for_each(|fact| values[fact.id.index()] = nearest(store, fact.id, fact.value));
        values.into()
    }

    /// A guide with a random value for one variable in so many, and the default for the others.
    pub(crate) fn drawn(store: &Store, random: &mut Random, one_in: u64) -> Arc<[i64]> {
        let value = |id| match random.one_in(one_in) {
            true => random_value(store, random, id),
            false => default_value(store, id),
        };
        store.ids().map(value).collect()
    }

    /// A decision on an open variable. `is_retry` says that one on it has just been refuted.
    #[inline]
    pub(crate) fn decide(
        &self,
        space: &mut Space,
        random: &mut Random,
        id: VarId,
        is_retry: bool,
    ) -> Fact {
        let domain = *space.store.domain(id);
        let value = match self {
            Self::Min => default_value(&space.store, id),
            Self::Random => random_value(&space.store, random, id),
            Self::Guide(guide) => {
                nearest(&space.store, id, guide.get(id.index()).copied().unwrap_or(domain.min))
            }
            Self::Cheapest(cost) => cheapest(space, random, id, *cost),
        };
        if !is_range(&domain) {
            return space.store.as_bound(Fact::raw(id, Relation::Equal, value));
        }
        // Taking single values from a long range would take for ever, so narrow its bounds.
        match value {
            _ if is_retry => half_with(&domain, id, value),
            _ if value == domain.max => Fact::raw(id, Relation::AtLeast, value),
            _ => Fact::raw(id, Relation::AtMost, value),
        }
    }
}

/// That an open variable lies in the half of its range that has a value.
#[inline]
pub(crate) fn half_with(domain: &Domain, id: VarId, value: i64) -> Fact {
    let middle = domain.min.wrapping_add_unsigned(domain.max.abs_diff(domain.min) / 2);
    let lower_half = Fact::raw(id, Relation::AtMost, middle);
    if value <= middle { lower_half } else { !lower_half }
}

/// The value to try first when nothing better is known.
#[inline]
pub(crate) fn default_value(store: &Store, id: VarId) -> i64 {
    let domain = store.domain(id);
    if is_unbounded(domain) { nearest(store, id, 0) } else { domain.min }
}

#[inline]
fn random_value(store: &Store, random: &mut Random, id: VarId) -> i64 {
    let domain = store.domain(id);
    if is_unbounded(domain) {
        let reach = 1 << random.below(12);
        return nearest(store, id, random.between(-reach, reach));
    }
    store.nth_value(id, random.below(domain.size()))
}

/// Whether a domain is a stretch of numbers, such as times, and not a set of choices.
#[inline]
pub(crate) fn is_range(domain: &Domain) -> bool {
    !domain.is_small() && domain.size() > if domain.word == 0 { 8 } else { 2048 }
}

/// Whether nobody has thought about a domain's ends, so that its solutions are likelier near zero.
#[inline]
fn is_unbounded(domain: &Domain) -> bool {
    domain.min < -(1 << 40) || domain.max > 1 << 40
}

fn nearest(store: &Store, id: VarId, value: i64) -> i64 {
    let domain = store.domain(id);
    store.next_value(IntVar::new(id, ModelId::ANY), value).unwrap_or(domain.max)
}

fn cheapest(space: &mut Space, random: &mut Random, id: VarId, cost: IntVar) -> i64 {
    let (domain, level) = (*space.store.domain(id), space.store.level());
    let mut values = SmallVec::<[i64; MOST_TRIED as usize]>::new();
    if domain.size() > MOST_TRIED {
        values.extend([domain.min, domain.max]);
    } else {
        values.extend(space.store.values(IntVar::new(id, ModelId::ANY)));
        random.shuffle(&mut values);
    }
    let cost_after = |&value: &i64| {
        let bounds = match space.suppose(&[Fact::raw(id, Relation::Equal, value)]) {
            Ok(true) => space.store.bounds(cost),
            _ => (i64::MAX, i64::MAX),
        };
        space.undo_to(level);
        bounds
    };
    values.into_iter().min_by_key(cost_after).unwrap_or(domain.min)
}
