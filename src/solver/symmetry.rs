//! Decides which of the declared symmetries a question may use, and checks them first.

use std::sync::Arc;

use super::query::Interruption;
use super::{Query, Statistics, find};
use crate::error::Error;
use crate::fact::Fact;
use crate::packed::Packing;
use crate::packed::{Kernel, Step};
use crate::search::{Group, Reached};

/// How many solutions a symmetry is tried on, where it cannot be proved, and how many
/// generators and other members of the group on each.
const SAMPLES: u128 = 16;
const MEMBERS_TRIED: usize = 32;
/// The failures spent on completing a solution's image, after which it gets the benefit of the doubt.
const IMAGE_FAILURES: u64 = 256;
/// The kernel's nodes for showing that what a symmetry does not preserve is in no solution.
const PROOF_NODES: u64 = 1 << 20;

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
    let is_listed = |id| group.vars.binary_search(id).is_ok();
    let packing = query.root_packing()?.filter(|packing| packing.vars.iter().all(is_listed));
    if let Some(packing) = packing {
        prove(query, &group, packing)?;
    }
    group.restrict(&givens, projection, &mut stop)?;
    if group.members.len() > 1 && packing.is_none() {
        try_on_solutions(query, &group, statistics)?;
    }
    Ok((group.members.len() > 1).then(|| group.into()))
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

/// A map preserves solutions if it takes facts that can hold together to facts that can.
fn prove(query: &Query, group: &Group, packing: &Packing) -> Result<(), Interruption> {
    let positions: Vec<_> = group.facts.iter().map(|&fact| packing.position(fact)).collect();
    let is_possible =
        |number: usize| positions[number].is_some() || packing.is_certain(group.facts[number]);
    let clash = |a: usize, b: usize| match (positions[a], positions[b]) {
        (Some(first), Some(second)) => a != b && packing.network.conflict(first, second),
        _ => !is_possible(a) || !is_possible(b),
    };
    let possible: Vec<_> = (0..positions.len()).filter(|&number| is_possible(number)).collect();
    let (mut stop, mut kernel) =
        (query.stop(), Kernel::new(packing.network.clone(), query.options.simd));
    let (mut budget, mut chosen) = (PROOF_NODES, vec![0; packing.vars.len()]);
    for (generator, position) in group.generators.iter().zip(1..) {
        for (at, &a) in possible.iter().enumerate() {
            let is_torn =
                |&&b: &&usize| clash(generator[a] as usize, generator[b] as usize) && !clash(a, b);
            for &b in possible[..=at].iter().filter(is_torn) {
                // Propagation need not be symmetric, so two such facts may yet be in no solution.
                let facts = [group.fact(a), group.fact(b)];
                kernel.load(&packing.masks_under(&facts), &[]);
                if budget == 0 || kernel.next(budget, &mut chosen) != Step::Done {
                    let what = if a == b {
                        format!("{:?}", facts[0])
                    } else {
                        format!("{:?} with {:?}", facts[1], facts[0])
                    };
                    let why = format!(
                        "symmetry {position} maps {what}, which the rules allow, to what they forbid"
                    );
                    return Err(Error::InvalidSymmetry(why).into());
                }
                budget = budget.saturating_sub(kernel.nodes() + 16);
            }
            if stop.after(at) {
                return Err(Interruption::Stopped);
            }
        }
    }
    Ok(())
}

fn try_on_solutions(
    query: &Query,
    group: &Group,
    statistics: &mut Statistics,
) -> Result<(), Interruption> {
    let (samples, is_all) = find::some(query, SAMPLES, find::PATIENCE, statistics);
    is_all?;
    let Some(mut tree) = query.tree()? else { return Ok(()) };
    let declared = group.generators.iter().filter(|&generator| group.members.contains(generator));
    let spread = group.members[1..].iter().step_by(group.members.len().div_ceil(MEMBERS_TRIED));
    let tried: Vec<_> = declared.take(MEMBERS_TRIED).chain(spread).collect();
    for values in &samples {
        let held: Vec<_> =
            group.vars.iter().filter_map(|&id| group.number((id, values[id.index()]))).collect();
        for member in &tried {
            let image: Vec<Fact> =
                held.iter().map(|&number| group.fact(member[number] as usize)).collect();
            tree.begin(&image);
            if tree.advance(0, u64::MAX, IMAGE_FAILURES)? == Reached::Exhausted {
                return Err(Error::InvalidSymmetry(format!(
                    "a solution is mapped to {image:?}, which is none"
                ))
                .into());
            }
        }
    }
    Ok(())
}
