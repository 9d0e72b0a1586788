//! Chooses the order in which to search a whole tree: the model's, or the engine's own.
//!
//! A model's order is usually written to find one solution, and either may be the better for
//! finding them all. Random dives size up both trees. They miss rare, large subtrees, so the
//! model's order is given up only for one that wins by more than the error of the samples.

use super::sampler::{ENDLESS, Forecast};
use super::{Tree, Unit};
use crate::propagation::Stopped;

/// The most work that sampling takes, and the largest part of the whole search.
const MOST_WORK: f64 = (1 << 19) as f64;
const MOST_SHARE: f64 = 1.0 / 32.0;
/// Fewer dives say nothing about their own error.
const FEWEST_DIVES: f64 = 32.0;
/// The largest standard error of an estimate that is believed, as a part of the estimate.
const MOST_ERROR: f64 = 0.3;

/// Has a tree at its root pass over the model's branchers, if that is clearly less work.
pub(crate) fn choose_order(tree: &mut Tree) -> Result<(), Stopped> {
    if !tree.chooser.has_branchers() {
        return Ok(());
    }
    let [mut stated, mut own] = [true, false].map(|follows| {
        let mut copy = tree.clone();
        copy.chooser.follows_branchers = follows;
        Forecast::new(copy)
    });
    let mut budget = MOST_WORK;
    while stated.spent() + own.spent() < budget {
        stated.dive(&Unit::whole())?;
        own.dive(&Unit::whole())?;
        if stated.dives >= FEWEST_DIVES {
            budget = MOST_WORK.min(MOST_SHARE * stated.work().0);
        }
    }
    let [(theirs, their_error), (ours, our_error)] = [stated.work(), own.work()];
    // Where every dive fails early, a tree looks smaller than the dives themselves.
    let is_plausible = ours > 4.0 * own.spent() && own.sum < ENDLESS;
    let is_sure = is_plausible && own.dives >= FEWEST_DIVES && our_error < MOST_ERROR * ours;
    tree.chooser.follows_branchers = !(is_sure && ours + our_error < theirs - their_error);
    Ok(())
}
