//! Probing: supposing a fact at the root, to see what propagation makes of it.

use crate::constraints::{GuardedRule, Rule, Test};
use crate::fact::{Fact, Relation};
use crate::propagation::{LearningHalt, RecordingSpace};
use crate::sorting::Arrange;
use crate::store::{Cause, Store};
use crate::var::VarId;

/// The work that probing starts with, and that each find adds to it, up to the most: some
/// milliseconds where it finds nothing, and a tenth of a second where it does.
const FIRST_BUDGET: u64 = 1 << 16;
const REWARD: u64 = 1 << 12;
const LARGEST_BUDGET: u64 = 1 << 21;

/// Supposes an undecided fact, and reads the store, unless that fails. It ends at the root.
pub(super) fn suppose<T>(
    space: &mut RecordingSpace,
    fact: Fact,
    read: impl FnOnce(&Store) -> T,
) -> Result<Option<T>, LearningHalt> {
    let found = space.suppose(fact)?.then(|| read(&space.store));
    space.undo_to(0);
    Ok(found)
}

/// A variable's bounds under a supposition, and whether a clause of two gave them.
type Consequence = (VarId, i64, i64, bool);

fn consequences(store: &Store) -> Vec<Consequence> {
    let changes =
        (2..store.now()).rev().map(|position| (store.before(position).id, store.change(position)));
    let mut all: Vec<_> = changes
        .map(|(id, change)| (id, change.min, change.max, matches!(change.cause, Cause::Binary(_))))
        .collect();
    all.arrange_by_key(|consequence| consequence.0);
    all.dedup_by_key(|consequence| consequence.0);
    all
}

/// Tries each variable of two values both ways. It rules out a value that fails, and keeps the bounds
/// that both values give. Returns the pairs of facts that it has found to be equivalent, as rules.
pub(crate) fn probe(space: &mut RecordingSpace) -> Result<Vec<Rule>, LearningHalt> {
    let (start, mut budget, mut equivalences) = (space.work(), FIRST_BUDGET, Vec::new());
    for id in space.store.ids() {
        if space.work() - start > budget.min(LARGEST_BUDGET) {
            break;
        } else if space.store.domain(id).size() != 2 {
            continue;
        }
        let fact = Fact::raw(id, Relation::AtLeast, space.store.domain(id).max);
        let mut certain = Vec::new();
        match (suppose(space, fact, consequences)?, suppose(space, !fact, consequences)?) {
            (None, _) => certain.push(!fact),
            (_, None) => certain.push(fact),
            (Some(high), Some(low)) => {
                for (other, min, max, is_direct) in high {
                    let Ok(at) = low.binary_search_by_key(&other, |consequence| consequence.0)
                    else {
                        continue;
                    };
                    let (_, low_min, low_max, was_direct) = low[at];
                    certain.push(Fact::raw(other, Relation::AtLeast, min.min(low_min)));
                    certain.push(Fact::raw(other, Relation::AtMost, max.max(low_max)));
                    let is_new = other > id
                        && !(is_direct && was_direct)
                        && space.store.domain(other).size() == 2;
                    let same = Test::All(vec![Fact::raw(other, Relation::Equal, min)]);
                    equivalences.extend(
                        (is_new && min != low_min).then(|| GuardedRule::exactly(fact, same).into()),
                    );
                }
            }
        }
        for fact in certain {
            if !space.store.entails(fact) {
                space.require_any(&[fact])?;
                budget += REWARD;
            }
        }
    }
    Ok(equivalences)
}

/// An *at-most-one clique*: the seed, and candidates of which no two can hold together, nor one with
/// the seed. It takes the first that fits, for as long as that `is_wanted`. All must be undecided.
pub(crate) fn grow_clique<T: Copy>(
    space: &mut RecordingSpace,
    seed: (Fact, T),
    candidates: &[(Fact, T)],
    is_wanted: impl Fn(&[(Fact, T)], &(Fact, T)) -> bool,
) -> Result<Vec<(Fact, T)>, LearningHalt> {
    let (mut clique, mut rest) = (Vec::new(), candidates.to_vec());
    let mut next = Some(seed);
    while let Some(member) = next {
        clique.push(member);
        if rest.is_empty()
            || suppose(space, member.0, |store| rest.retain(|other| store.refutes(other.0)))?
                .is_none()
        {
            break;
        }
        next = rest.first().copied().filter(|first| is_wanted(&clique, first));
    }
    Ok(clique)
}
