//! Proves or refutes a symmetry of a model that the packed kernel takes, all of whose rules are binary.
//!
//! A map preserves solutions if it takes facts that can hold together to facts that can.

use crate::error::Error;
use crate::packed::{Kernel, Packing, Step};
use crate::search::{Group, Permutation};
use crate::solver::Query;
use crate::solver::query::Interruption;

/// The kernel's nodes for showing that what a symmetry does not preserve is in no solution.
const PROOF_NODES: u64 = 1 << 20;

pub(super) fn drop_proved(
    query: &Query,
    group: &Group,
    generators: &mut Vec<Permutation>,
) -> Result<(), Interruption> {
    let is_listed = |id| group.vars.binary_search(id).is_ok();
    let packing = query.root_packing()?.filter(|packing| packing.vars.iter().all(is_listed));
    let Some(packing) = packing else { return Ok(()) };
    let mut budget = PROOF_NODES;
    for generator in std::mem::take(generators) {
        if !proves(query, group, &generator, packing, &mut budget)? {
            generators.push(generator);
        }
    }
    Ok(())
}

fn proves(
    query: &Query,
    group: &Group,
    generator: &Permutation,
    packing: &Packing,
    budget: &mut u64,
) -> Result<bool, Interruption> {
    let positions: Vec<_> = group.facts.iter().map(|&fact| packing.position(fact)).collect();
    let is_possible =
        |number: usize| positions[number].is_some() || packing.is_certain(group.facts[number]);
    let clash = |a: usize, b: usize| match (positions[a], positions[b]) {
        (Some(first), Some(second)) => a != b && packing.network.conflict(first, second),
        _ => !is_possible(a) || !is_possible(b),
    };
    let possible: Vec<_> = (0..positions.len()).filter(|&number| is_possible(number)).collect();
    let mut kernel = Kernel::new(packing.network.clone(), query.options.simd);
    let (mut stop, mut chosen) = (query.stop(), vec![0; packing.vars.len()]);
    for (at, &a) in possible.iter().enumerate() {
        let is_torn =
            |&&b: &&usize| clash(generator[a] as usize, generator[b] as usize) && !clash(a, b);
        for &b in possible[..=at].iter().filter(is_torn) {
            // Propagation need not be symmetric, so two such facts may yet be in no solution.
            let facts = [group.fact(b), group.fact(a)];
            kernel.load(&packing.masks_under(&facts), &[]);
            match if *budget == 0 { Step::Paused } else { kernel.next(*budget, &mut chosen) } {
                Step::Done => *budget = budget.saturating_sub(kernel.nodes() + 16),
                Step::Paused => {
                    *budget = 0;
                    return Ok(false);
                }
                Step::Solution => {
                    let words = facts.map(|fact| query.statement.describe(fact));
                    let (name, what) =
                        (group.name(generator), words[usize::from(a == b)..].join(" with "));
                    let why =
                        format!("{name} maps {what}, which the rules allow, to what they forbid");
                    return Err(Error::InvalidSymmetry(why).into());
                }
            }
        }
        if stop.after(at) {
            return Err(Interruption::Stopped);
        }
    }
    Ok(true)
}
