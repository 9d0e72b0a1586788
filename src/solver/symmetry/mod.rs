//! Decides which of the declared symmetries a question may use. None is used until it is proved.
//!
//! There are three proofs, from the cheapest: by the clashes of a binary model, by the forms of the
//! rules, and by the solutions themselves. Only the last always decides, and it may take as long as
//! listing them. A count that merely gains from a symmetry gives it a little work and then does
//! without. Classes are defined by their symmetries, so there it runs to its end.

mod by_clashes;
mod by_rules;
mod by_solutions;

use std::sync::Arc;

use super::query::Interruption;
use super::{Query, Statistics};
use crate::error::Error;
use crate::fact::Fact;
use crate::search::Group;

/// The symmetries that preserve the question, or `None` if there are none.
pub(super) fn checked_group(
    query: &Query,
    statistics: &mut Statistics,
) -> Result<Option<Arc<Group>>, Interruption> {
    let (projection, mut stop) = (query.options.projection.as_deref(), query.stop());
    let unusable = |error: Error| match query.options.up_to_symmetry {
        true => Err(error.into()),
        false => Ok(None),
    };
    let Some(mut group) = Group::new(&query.statement)? else { return unusable(too_many()) };
    let givens = telling_givens(query);
    if !group.covers(&givens, projection) {
        let why = "the givens or the projection use a variable that no symmetry lists, so the \
                   classes are unknown; list it too, mapped to itself if it is unaffected";
        return unusable(Error::InvalidRequest(why.into()));
    }
    group.close(&mut stop)?;
    if query.options.up_to_symmetry && !group.is_whole {
        return unusable(too_many());
    }
    let mut unproved = group.generators.clone();
    by_clashes::drop_proved(query, &group, &mut unproved)?;
    by_rules::drop_proved(query, &group, &mut unproved)?;
    let mut kept = group.clone();
    kept.restrict(&givens, projection, &mut stop)?;
    if !unproved.is_empty() && !by_solutions::proves(query, &group, &kept, statistics)? {
        group.generators.retain(|generator| !unproved.contains(generator));
        group.close(&mut stop)?;
        group.restrict(&givens, projection, &mut stop)?;
        kept = group;
    }
    Ok((kept.members.len() > 1).then(|| kept.into()))
}

fn too_many() -> Error {
    let why =
        "they move over 65,536 facts, or their group's size times the facts is over 4,194,304";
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
