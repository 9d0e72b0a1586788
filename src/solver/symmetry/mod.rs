//! Decides which symmetries a question may use: those that are found, and those of the declared ones that are proved.
//!
//! There are two proofs: by the forms of the rules, and by the solutions themselves. Only the second
//! always decides, and it may take as long as listing them. A count that merely gains from a symmetry
//! gives it a little work and then does without. Classes are defined by their symmetries, so there it
//! runs to its end, and so does the finder.

mod by_rules;
mod by_solutions;

use std::sync::Arc;

use super::query::Interruption;
use super::{Query, Statistics};
use crate::automorphisms::{Allowance, Spent};
use crate::error::Error;
use crate::fact::Fact;
use crate::search::{Cutting, Group, Stopped};
use crate::store::Ranges;

/// The declared symmetries that preserve the question, or `None` if there are none. For classes in a
/// model that declares none, they are those that are found.
pub(super) fn checked_group(
    query: &Query,
    statistics: &mut Statistics,
) -> Result<Option<Arc<Group>>, Interruption> {
    if query.statement.symmetries.is_empty() {
        return found_classes(query);
    }
    let (projection, makes_classes) =
        (query.options.projection.as_deref(), query.options.up_to_symmetry);
    let unusable = |error: Error| if makes_classes { Err(error.into()) } else { Ok(None) };
    let Some(mut group) = Group::new(&query.statement)? else { return unusable(too_many()) };
    let givens = telling_givens(query);
    if !group.covers(&givens, projection) {
        let why = "the givens or the projection use a variable that no symmetry lists, so the \
                   classes are unknown; list it too, mapped to itself if it is unaffected";
        return unusable(Error::InvalidRequest(why.into()));
    }
    // A count can do with a part of the group.
    let kept_of = |mut group: Group| -> Result<Group, Interruption> {
        let mut allowance = Allowance::new(
            if makes_classes { u64::MAX } else { Cutting::Weighted.first_steps() },
            query.stop(),
        );
        let closed =
            group.close(&mut allowance).and(group.restrict(&givens, projection, &mut allowance));
        match allowance.unless_stopped(closed)? {
            None if makes_classes => Err(too_many().into()),
            _ => Ok(group),
        }
    };
    let (mut kept, mut unproved) = (kept_of(group.clone())?, group.generators.clone());
    by_rules::drop_proved(query, &group, &mut unproved)?;
    if !unproved.is_empty() && !by_solutions::proves(query, &group, &kept, statistics)? {
        group.generators.retain(|generator| !unproved.contains(generator));
        kept = kept_of(group)?;
    }
    Ok((kept.order() > 1).then(|| kept.into()))
}

/// The symmetries that the finder sees in the question, unless it is too large for that or the allowance runs out.
pub(super) fn found_group(
    query: &Query,
    allowance: &mut Allowance,
) -> Result<Option<Group>, Stopped> {
    let options = &query.options;
    let found = possible_values(query)?.ok_or(Spent).and_then(|possible| {
        let question = (&options.givens[..], options.projection.as_deref());
        Group::found(&query.statement, question, &possible, options.up_to_symmetry, allowance)
    });
    allowance.unless_stopped(found)
}

/// The group of the classes of a model that declares none, if it has more than the identity.
pub(super) fn found_classes(query: &Query) -> Result<Option<Arc<Group>>, Interruption> {
    if query.found_classes.get().is_none() && query.posted()?.space.is_some() {
        let group = found_group(query, &mut Allowance::new(u64::MAX, query.stop()))?;
        _ = query.found_classes.set(group.ok_or_else(too_many)?.into());
    }
    Ok(query.found_classes.get().filter(|group| group.order() > 1).cloned())
}

/// What the first propagation leaves of the model's variables, unless it fails.
fn possible_values(query: &Query) -> Result<Option<Vec<Ranges>>, Stopped> {
    Ok(query.posted()?.space.as_ref().map(|space| {
        let ids = space.store.ids().take(query.statement.domains.len());
        ids.map(|id| Ranges::new(space.store.runs(id))).collect()
    }))
}

fn too_many() -> Error {
    let why = "they act on over 65,536 facts, or their generators times the facts are over 16,777,216, \
               or givens break declared ones whose number times the facts is over 4,194,304";
    Error::InvalidSymmetry(format!("the symmetries are too many to make classes of: {why}"))
}

/// The givens that rule out some declared value.
fn telling_givens(query: &Query) -> Vec<Fact> {
    let rules_out = |given: &Fact| {
        query.statement.domains[given.id.index()].as_slice().iter().any(|&(low, high)| {
            [low, high, given.value.clamp(low, high)].iter().any(|&value| !given.admits(value))
        })
    };
    query.options.givens.iter().copied().filter(rules_out).collect()
}
