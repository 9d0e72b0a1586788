//! Compares the kernel's forward checking with the general engine's propagation, on a few dives.
//!
//! Along a chain such as `a < b < c`, propagation sees to the end and forward checking one link, so
//! the kernel would walk into dead ends by the million.

use super::{Numbering, Position};
use crate::fact::{Fact, Relation};
use crate::packed::Network;
use crate::propagation::{Halt, Space};
use crate::random::Random;
use crate::search::Stopped;
use crate::store::ones;

const DIVES: usize = 8;

/// Whether most of what propagation removes conflicts directly with a fixed variable.
pub(super) fn is_enough(
    space: &mut Space,
    numbering: &Numbering,
    network: &Network,
) -> Result<bool, Stopped> {
    let mut random = Random::new(0);
    let (mut direct, mut indirect) = (0, 0);
    for _ in 0..DIVES {
        let mut before = numbering.masks_of(&space.store);
        space.store.push_level();
        while let Some((variable, fact)) = random_fact(space, numbering, &before, &mut random) {
            match space.assume(fact).and_then(|()| space.propagate(&mut ())) {
                Err(Halt::Failed(_)) => break,
                Ok(()) if !space.stop.after(16 * before.len()) => {}
                _ => return Err(Stopped),
            }
            let after = numbering.masks_of(&space.store);
            let changed = || (0..after.len()).filter(|&at| before[at] != after[at]);
            let fixed = changed().filter(|&at| after[at].is_power_of_two());
            let fixed: Vec<Position> = fixed.map(|at| (at, after[at].ilog2() as usize)).collect();
            for at in changed().filter(|&at| at != variable) {
                for value in ones(before[at] & !after[at]) {
                    let is_direct = fixed
                        .iter()
                        .any(|&cause| cause.0 != at && network.conflict(cause, (at, value)));
                    *(if is_direct { &mut direct } else { &mut indirect }) += 1;
                }
            }
            before = after;
        }
        space.undo_to(0);
    }
    Ok(2 * indirect <= direct)
}

fn random_fact(
    space: &Space,
    numbering: &Numbering,
    masks: &[u64],
    random: &mut Random,
) -> Option<(usize, Fact)> {
    let open = || (0..masks.len()).filter(|&at| !masks[at].is_power_of_two());
    let variable = open().nth(random.index(open().count()))?;
    let id = numbering.vars[variable];
    let value = space.store.nth_value(id, random.below(masks[variable].count_ones().into()));
    Some((variable, Fact::raw(id, Relation::Equal, value)))
}
