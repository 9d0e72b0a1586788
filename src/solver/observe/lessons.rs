//! Turns what a search that learns does into observations.

use super::Action;
use super::reporter::Reporter;
use super::restatement::{resolve, restate};
use crate::fact::{Fact, Relation};
use crate::propagation::{Culprit, Reason, RecordingSpace};
use crate::search::LearnerHook;
use crate::store::Lit;

impl Reporter<'_> {
    /// The facts that a conflict is blamed on.
    fn causes(&self, space: &RecordingSpace, culprit: Culprit) -> Vec<Fact> {
        let store = &space.store;
        let facts = if let Culprit::Disequality(fixed, emptied) = culprit {
            // Its last value is not one that it has taken, so what it has lost is to blame.
            let (min, max) = store.root_bounds(emptied);
            let lost = (min..=max).filter(|&value| !store.has(emptied, value));
            let lost = lost.map(|value| Fact::raw(emptied, Relation::NotEqual, value));
            let taken = Fact::raw(fixed, Relation::Equal, store.domain(fixed).min);
            resolve(space, lost.chain([taken]).collect(), Some(emptied))
        } else {
            let mut reason = Reason::default();
            space.explain_conflict(&mut reason);
            reason.facts.into_iter().filter(|&fact| store.position_of(fact) > 0).collect()
        };
        facts.into_iter().map(|fact| self.fact(fact)).collect()
    }
}

impl LearnerHook for Reporter<'_> {
    fn decided(&mut self, space: &RecordingSpace, fact: Fact) {
        self.report(Action::Decision(self.fact(fact)), &space.store);
    }

    fn conflicted(&mut self, space: &RecordingSpace) {
        let culprit = self.culprit.take().expect("only propagation fails in an observed search");
        let causes = if space.store.level() > 0 { self.causes(space, culprit) } else { Vec::new() };
        self.report_culprit(space, culprit, &causes);
        self.conflicts += 1;
    }

    fn learnt(&mut self, space: &mut RecordingSpace, clause: &mut Vec<Lit>, backjump: &mut usize) {
        *backjump = restate(space, clause);
        let (number, backjump, literals) = (self.conflicts, *backjump, &space.store.literals);
        let facts: Vec<_> = clause.iter().map(|&lit| self.fact(literals.fact(!lit))).collect();
        self.report(Action::Lesson { number, facts: &facts, backjump }, &space.store);
    }

    fn jumped(&mut self, space: &RecordingSpace) {
        self.report(Action::Backjump, &space.store);
    }
}
