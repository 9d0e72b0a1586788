//! Asks why: the premises of a true fact, or of a conflict.

use super::{Reason, RecordingSpace};
use crate::fact::{Fact, Relation};
use crate::store::{Cause, Lit, Position};

impl RecordingSpace {
    /// Gives earlier facts that imply one which the change at this position made true, along with
    /// the change itself if that is a decision. Those from a clause are returned as its false
    /// literals, whose positions are known without a search. The rest are added to the reason.
    #[inline]
    pub(crate) fn premises(&self, fact: Fact, position: Position, reason: &mut Reason) -> &[Lit] {
        let change = self.store.change(position);
        let own = match change.is_boolean {
            true => self.store.enforced(position),
            false => self.share_of_change(fact, position, reason),
        };
        self.ask(&change.cause, Some(own), position, reason)
    }

    /// The same for the conflict that has just been met: facts that are true and cannot all be.
    pub(crate) fn conflict_premises(&self, reason: &mut Reason) -> &[Lit] {
        let history = &self.store.history;
        reason.facts.extend(history.refused.map(|fact| !fact));
        self.ask(&history.cause, history.refused, self.store.now(), reason)
    }

    /// Adds all the [`premises`](Self::premises) to the reason.
    pub(crate) fn explain(&self, fact: Fact, position: Position, reason: &mut Reason) {
        let lits = self.premises(fact, position, reason);
        reason.facts.extend(lits.iter().map(|&lit| self.store.literals.fact(!lit)));
    }

    /// Adds all the [`conflict_premises`](Self::conflict_premises) to the reason.
    pub(crate) fn explain_conflict(&self, reason: &mut Reason) {
        let lits = self.conflict_premises(reason);
        reason.facts.extend(lits.iter().map(|&lit| self.store.literals.fact(!lit)));
    }

    /// A change can make more true than its cause asked for: a bound jumps over holes, and two
    /// bounds meet. Adds what the domain itself contributed, and returns what the cause did.
    fn share_of_change(&self, fact: Fact, position: Position, reason: &mut Reason) -> Fact {
        let (store, id) = (&self.store, fact.id);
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
    fn ask<'a>(
        &'a self,
        cause: &'a Cause,
        fact: Option<Fact>,
        position: Position,
        reason: &mut Reason,
    ) -> &'a [Lit] {
        match *cause {
            Cause::Decision => {}
            Cause::Binary(ref other) => return std::slice::from_ref(other),
            Cause::Clause(id) => return &self.clauses.lits(id)[1..],
            Cause::Stated { start, end } => {
                reason.facts.extend(&self.store.history.stated[start as usize..end as usize]);
            }
            Cause::Propagator { index, hint } => {
                let (past, length) = (self.store.past(position), reason.facts.len());
                if !self.propagators.get(index as usize).reason(fact, hint, &past, reason) {
                    reason.facts.truncate(length);
                    self.describe_scope(index, position, reason);
                }
            }
            Cause::Scope(index) => self.describe_scope(index, position, reason),
        }
        &[]
    }

    fn describe_scope(&self, propagator: u32, position: Position, reason: &mut Reason) {
        let past = self.store.past(position);
        self.wiring.scopes[propagator as usize].iter().for_each(|&id| reason.describe(&past, id));
    }

    /// Roughly how many steps it takes to explain the change at a position.
    #[inline]
    pub(crate) fn cost_of_reason(&self, position: Position) -> usize {
        match self.store.change(position).cause {
            Cause::Propagator { index, .. } | Cause::Scope(index) => {
                self.wiring.scopes[index as usize].len()
            }
            _ => 1,
        }
    }
}
