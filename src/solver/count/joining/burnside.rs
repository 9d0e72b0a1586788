//! Counts classes of symmetric solutions without meeting one of each.
//!
//! By Burnside's lemma, the classes are the mean, over the group, of the solutions that each member
//! leaves in place. For the identity that is the join's count. The other members leave so few that
//! the kernel can visit them.
//!
//! That part runs first, on one thread, in every shard, and is not saved until it ends.

use crate::packed::{Kernel, Packing, Step};
use crate::search::{Group, Stopped};
use crate::solver::Query;
use crate::store::ones;

/// Each member takes a search of its own.
const MOST_MEMBERS: u128 = 64;
/// The kernel's nodes between two looks at the clock.
const SLICE: u64 = 1 << 16;

/// Whether the group is small, and says what becomes of every open variable.
pub(super) fn applies(group: &Group, packing: &Packing) -> bool {
    group.order() <= MOST_MEMBERS
        && packing.vars.iter().all(|id| group.vars.binary_search(id).is_ok())
}

/// The sum, over the members but the identity, of the solutions within `live` that each leaves in
/// place. Those are the solutions that hold the image of each of their facts.
pub(super) fn fixed_points(
    query: &Query,
    group: &Group,
    packing: &Packing,
    live: &[u64],
) -> Result<u128, Stopped> {
    let (mut stop, mut total) = (query.stop(), 0);
    for member in &group.members().expect("they are few")[1..] {
        let (mut live, mut conflicts) = (live.to_vec(), Vec::new());
        for (&fact, &image) in group.facts.iter().zip(member.iter()) {
            let image = group.facts[image as usize];
            match (packing.position(fact), packing.position(image)) {
                _ if packing.is_certain(image) => {}
                (Some(position), Some((variable, value))) => {
                    let others = ones(live[variable] & !(1 << value));
                    conflicts.extend(others.map(|other| [position, (variable, other)]));
                }
                (Some((variable, value)), None) => live[variable] &= !(1 << value),
                (None, _) if !packing.is_certain(fact) => {}
                (None, Some((variable, value))) => live[variable] &= 1 << value,
                (None, None) => live.fill(0),
            }
        }
        let mut kernel = Kernel::new(packing.network.with(conflicts).into(), query.options.simd);
        kernel.load(&live, &[]);
        while kernel.count(SLICE) != Step::Done {
            if stop.after(SLICE as usize) {
                return Err(Stopped);
            }
        }
        total += kernel.tally().map(|(_, solutions)| solutions).sum::<u128>();
    }
    Ok(total)
}
