//! Asks why: the premises of a true fact, or of a conflict.

use super::LazySpace;
use super::literals::Lit;
use crate::fact::{Fact, Relation};
use crate::propagation::Reason;
use crate::store::{Cause, Position};

/// True facts that imply another. Those that come from clauses are given as their literals, whose
/// positions are known without a search.
#[derive(Clone, Default)]
pub(crate) struct Premises {
    pub(crate) lits: Vec<Lit>,
    pub(crate) reason: Reason,
}

impl LazySpace {
    /// Adds facts that are true and cannot all be. Ask straight after a conflict.
    pub(crate) fn explain_conflict(&self, premises: &mut Premises) {
        let history = &self.store().history;
        premises.reason.facts.extend(history.refused.map(|fact| !fact));
        self.ask(history.cause, history.refused, self.store().now(), premises);
    }

    /// Adds earlier facts that imply one which the change at this position made true, along with
    /// the change itself if that is a decision.
    #[inline]
    pub(crate) fn explain(&self, fact: Fact, position: Position, premises: &mut Premises) {
        let store = self.store();
        let (before, change) = (store.before(position), store.change(position));
        let is_boolean = before.max.abs_diff(before.min) == 1
            && store.root_bounds(before.id) == (before.min, before.max);
        let own = match is_boolean {
            true => store.enforced(position),
            false => self.share_of_change(fact, position, &mut premises.reason),
        };
        self.ask(change.cause, Some(own), position, premises);
    }

    /// A change can make more true than its cause asked for: a bound jumps over holes, and two
    /// bounds meet. Adds what the domain itself contributed, and returns what the cause did.
    fn share_of_change(&self, fact: Fact, position: Position, reason: &mut Reason) -> Fact {
        let (store, id) = (self.store(), fact.id);
        let (before, change, enforced) =
            (store.before(position), store.change(position), store.enforced(position));
        let is_removal = enforced.relation == Relation::NotEqual;
        if enforced.relation == Relation::Equal || fact == enforced {
            return enforced;
        }
        let (side, opposite, step) = match change.min > before.min {
            true => (Relation::AtLeast, Relation::AtMost, 1),
            false => (Relation::AtMost, Relation::AtLeast, -1),
        };
        let needed = match fact.relation {
            Relation::NotEqual if is_removal => return enforced,
            Relation::NotEqual => fact.value + step,
            Relation::Equal => {
                reason.add(Fact::raw(id, opposite, fact.value));
                fact.value
            }
            _ => fact.value,
        };
        if is_removal {
            reason.add(Fact::raw(id, side, enforced.value));
        } else if Fact::raw(id, side, needed).admits(enforced.value) {
            return Fact::raw(id, side, needed);
        }
        let ends = (enforced.value, needed - step);
        if !is_removal || ends.0 != ends.1 {
            let past = store.past(position);
            reason.facts.extend(past.holes(id, ends.0.min(ends.1), ends.0.max(ends.1)));
        }
        enforced
    }

    #[inline]
    fn ask(&self, cause: Cause, fact: Option<Fact>, position: Position, premises: &mut Premises) {
        let Premises { lits, reason } = premises;
        let past = self.store().past(position);
        let scope = match cause {
            Cause::Decision => return,
            Cause::Binary(other) => return lits.push(!Lit(other)),
            Cause::Clause(clause) => {
                return lits.extend(self.database.lits(clause)[1..].iter().map(|&lit| !lit));
            }
            Cause::Stated { start, end } => {
                return reason
                    .facts
                    .extend(&self.store().history.stated[start as usize..end as usize]);
            }
            Cause::Propagator { index, hint } => {
                let length = reason.facts.len();
                if self.space.propagators.get(index as usize).reason(fact, hint, &past, reason) {
                    return;
                }
                reason.facts.truncate(length);
                index
            }
            Cause::Scope(index) => index,
        };
        self.space.wiring.scopes[scope as usize].iter().for_each(|&id| reason.describe(&past, id));
    }

    /// The facts of the clause that is the `cause` of one of them.
    pub(crate) fn clause_behind(&self, fact: Fact, cause: Cause) -> Vec<Fact> {
        match cause {
            Cause::Binary(other) => vec![fact, self.literals.fact(Lit(other))],
            Cause::Clause(clause) => {
                self.database.lits(clause).iter().map(|&lit| self.literals.fact(lit)).collect()
            }
            _ => vec![fact],
        }
    }

    /// Roughly how many steps it takes to explain the change at a position.
    #[inline]
    pub(crate) fn cost_of_reason(&self, position: Position) -> usize {
        match self.store().change(position).cause {
            Cause::Propagator { index, .. } | Cause::Scope(index) => {
                self.space.wiring.scopes[index as usize].len()
            }
            _ => 1,
        }
    }
}
