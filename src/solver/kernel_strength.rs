//! Compares the kernel's forward checking with the general engine's propagation, on a few dives.
//!
//! Along a chain such as `a < b < c`, propagation sees to the end and forward checking one link, so
//! the kernel would walk into dead ends by the million.

use crate::packed::{Packing, Position};
use crate::random::Random;
use crate::search::{Stopped, Tree, Unit};
use crate::store::ones;

/// Each dive makes hundreds of removals, so a few are enough to tell the two kinds of model apart.
const DIVES: usize = 8;

/// Whether most of what propagation removes conflicts directly with a fixed variable. The tree is
/// at the root that was packed.
pub(super) fn is_enough(tree: &mut Tree, packing: &Packing) -> Result<bool, Stopped> {
    let mut random = Random::new(0);
    let (mut direct, mut indirect) = (0, 0);
    for _ in 0..DIVES {
        // The domains before the last decision, and the variable that it was on.
        let mut before: Vec<u64> = Vec::new();
        let mut decided = 0;
        tree.dive(&Unit::whole(), |tree, _| {
            let after = packing.masks_of(&tree.space.store);
            let changed = || (0..before.len()).filter(|&at| before[at] != after[at]);
            let fixed = changed().filter(|&at| after[at].is_power_of_two());
            let fixed: Vec<Position> = fixed.map(|at| (at, after[at].ilog2() as usize)).collect();
            for at in changed().filter(|&at| at != decided) {
                for value in ones(before[at] & !after[at]) {
                    let is_cause = |&cause: &Position| {
                        cause.0 != at && packing.network.conflict(cause, (at, value))
                    };
                    *(if fixed.iter().any(is_cause) { &mut direct } else { &mut indirect }) += 1;
                }
            }
            before = after;
            let open = || (0..before.len()).filter(|&at| !before[at].is_power_of_two());
            decided = open().nth(random.index(open().count()))?;
            let size = before[decided].count_ones();
            let value = ones(before[decided]).nth(random.index(size as usize))?;
            Some((packing.fact((decided, value)), 1.0 / f64::from(size)))
        })?;
    }
    Ok(2 * indirect <= direct)
}
