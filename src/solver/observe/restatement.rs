//! Restates a nogood in terms that a person would use.
//!
//! Analysis blames a dead end on the values that are missing, which for eight queens is a list of
//! twenty attacked squares. This resolves further, to the few queens that attack them. The nogood
//! that results applies less often, so only an observed search learns it.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::fact::{Fact, Relation};
use crate::propagation::{Reason, RecordingSpace};
use crate::sorting::Arrange;
use crate::store::{Cause, Lit, Position, Store};
use crate::var::VarId;

/// Rewrites all but the first literal of a learnt clause. Returns the level to jump back to.
pub(super) fn restate(space: &mut RecordingSpace, clause: &mut Vec<Lit>) -> usize {
    let facts = clause.drain(1..).map(|lit| space.store.literals.fact(!lit)).collect();
    let (mut facts, store) = (resolve(space, facts, None), &space.store);
    // The latest fact must come first, to be watched.
    facts.arrange_by_key(|&fact| Reverse(store.position_of(fact)));
    let level = facts.first().map_or(0, |&fact| store.change(store.position_of(fact)).level);
    for fact in facts {
        let lit = !space.store.intern(fact);
        clause.extend((!clause.contains(&lit)).then_some(lit));
    }
    level as usize
}

/// True facts from which these follow, with each missing value replaced by the value that removed it.
/// None of them gives a value to an `emptied` variable.
pub(super) fn resolve(
    space: &RecordingSpace,
    mut open: Vec<Fact>,
    emptied: Option<VarId>,
) -> Vec<Fact> {
    let (mut seen, mut kept, store) = (HashSet::new(), Vec::new(), &space.store);
    while let Some(fact) = open.pop() {
        let position = store.position_of(fact);
        if position == 0 || !seen.insert(fact) {
            continue;
        }
        let enforced = store.enforced(position);
        if enforced.relation == Relation::Equal && Some(fact.id) != emptied {
            kept.push(enforced);
        } else if fact.relation != Relation::Equal && is_due_to_one_value(store, position) {
            let mut premises = Reason::default();
            space.explain(fact, position, &mut premises);
            open.extend(premises.facts);
        } else {
            kept.push(fact);
        }
    }
    let is_implied = |&fact: &Fact| {
        kept.iter().any(|&other| other != fact && other.id == fact.id && other.subsumes(fact))
    };
    kept.iter().copied().filter(|fact| !is_implied(fact)).collect()
}

/// Whether the whole reason for a change is that some variable has taken a value.
fn is_due_to_one_value(store: &Store, position: Position) -> bool {
    let Cause::Stated { start, end } = store.change(position).cause else { return false };
    let reason = &store.history.stated[start as usize..end as usize];
    matches!(reason, [Fact { relation: Relation::Equal, .. }])
}
