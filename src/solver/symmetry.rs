//! Decides which of the declared symmetries a question may use, and checks them first.

use std::sync::Arc;

use super::opening::{Opening, SpareKernel};
use super::packing::Packing;
use super::query::Interruption;
use super::solutions::PATIENCE;
use super::{Query, Statistics};
use crate::error::Error;
use crate::fact::Fact;
use crate::packed::{Kernel, Step};
use crate::search::{Group, Reached, Strategy};

/// How many solutions a symmetry is tried on, where it cannot be proved, and how many members of
/// the group on each.
const SAMPLES: u128 = 16;
const MEMBERS_TRIED: usize = 32;
/// The kernel's nodes for showing that what a symmetry does not preserve is in no solution.
const PROOF_NODES: u64 = 1 << 20;

/// The symmetries that preserve the question, or `None` if there are none.
pub(super) fn checked_group(
    query: &Query,
    statistics: &mut Statistics,
) -> Result<Option<Arc<Group>>, Interruption> {
    let group = Group::new(&query.statement)?;
    if query.options.up_to_symmetry && !group.as_ref().is_some_and(|group| group.is_whole) {
        let why =
            "they move over 65,536 facts, or their group's size times the facts is over 4,194,304";
        return Err(Error::InvalidSymmetry(format!(
            "the symmetries are too many to make classes of: {why}"
        ))
        .into());
    }
    let Some(mut group) = group else { return Ok(None) };
    let is_listed = |id| group.vars.binary_search(id).is_ok();
    let packing = query.root_packing()?.filter(|packing| packing.vars.iter().all(is_listed));
    if let Some(packing) = packing {
        prove(query, &group, packing)?;
    }
    group.restrict(&query.options.givens, query.options.projection.as_deref());
    if group.members.len() > 1 && packing.is_none() {
        try_on_solutions(query, &group, statistics)?;
    }
    Ok((group.members.len() > 1).then(|| group.into()))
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
    let mut opening = Opening::new(query, Strategy::Free, SAMPLES, SpareKernel::default())?;
    let mut samples = Vec::new();
    let sampled = opening.sample(query, SAMPLES, PATIENCE, &mut samples);
    opening.close(statistics);
    sampled?;
    let Some(mut tree) = query.tree()? else { return Ok(()) };
    for values in &samples {
        let held: Vec<_> =
            group.vars.iter().filter_map(|&id| group.number((id, values[id.index()]))).collect();
        for member in group.members[1..].iter().take(MEMBERS_TRIED) {
            let image: Vec<Fact> =
                held.iter().map(|&number| group.fact(member[number] as usize)).collect();
            tree.begin(&image);
            if tree.advance(0, u64::MAX, 256)? == Reached::Exhausted {
                return Err(Error::InvalidSymmetry(format!(
                    "a solution is mapped to {image:?}, which is none"
                ))
                .into());
            }
        }
    }
    Ok(())
}
