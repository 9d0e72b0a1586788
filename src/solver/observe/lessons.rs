//! Turns what a search that learns does into observations.
//!
//! The learner's clauses do not say where they came from, because keeping that would slow every
//! search. So a lesson is recognised by its facts, and a rule's clause by what it forces.

use std::collections::HashMap;

use super::reporter::Reporter;
use super::restatement::{resolve, restate};
use super::{Action, RuleLabel};
use crate::fact::{Fact, Relation};
use crate::propagation::{Culprit, Hook, LazySpace, Lit, NO_RULE, Premises, RuleId, Space};
use crate::search::LearnerHook;
use crate::store::{Cause, Position, Store};
use crate::var::VarId;

/// A clause, in a form that does not depend on the order of its facts.
type Key = Vec<(VarId, Relation, i64)>;

fn key(clause: &[Fact]) -> Key {
    let mut key: Key = clause.iter().map(|fact| (fact.id, fact.relation, fact.value)).collect();
    key.sort_unstable();
    key
}

/// What a learning search's clauses are.
#[derive(Default)]
pub(super) struct Origins {
    stated: Vec<(Vec<Fact>, RuleId)>,
    /// The positions in `stated` of each variable's clauses.
    mentions: HashMap<VarId, Vec<usize>>,
    lessons: HashMap<Key, usize>,
    learnt: usize,
}

impl Origins {
    /// Copies the clauses of a space, before a learner takes them.
    pub(super) fn new(space: &Space) -> Self {
        let mut origins = Self::default();
        for (at, clause) in space.clauses.literals.iter().enumerate() {
            let facts: Vec<_> = clause.iter().map(|literal| literal.fact()).collect();
            facts.iter().for_each(|fact| origins.mentions.entry(fact.id).or_default().push(at));
            origins.stated.push((facts, space.clauses.rule(at)));
        }
        origins
    }

    /// The rule with a clause that left only one way for a variable, or none, before a position.
    fn rule_forcing(&self, store: &Store, id: VarId, position: Position) -> RuleId {
        let past = store.past(position);
        let forces = |(facts, _): &&(Vec<Fact>, RuleId)| {
            let mut open = facts.iter().filter(|&&fact| !past.entails(!fact));
            let is_forced = |&fact: &Fact| store.entails(fact) && !past.entails(fact);
            open.next().is_none_or(is_forced) && open.next().is_none()
        };
        let mut clauses = self.mentions.get(&id).into_iter().flatten().map(|&at| &self.stated[at]);
        clauses.find(forces).map_or(NO_RULE, |&(_, rule)| rule)
    }
}

pub(super) struct LessonReporter<'a, 'b> {
    reporter: &'b mut Reporter<'a>,
    origins: &'b mut Origins,
    /// The rule of the propagator that ran last.
    running: RuleId,
    /// The disequality that has just failed.
    culprit: Option<Culprit>,
}

impl<'a, 'b> LessonReporter<'a, 'b> {
    pub(super) fn new(reporter: &'b mut Reporter<'a>, origins: &'b mut Origins) -> Self {
        Self { reporter, origins, running: NO_RULE, culprit: None }
    }

    /// The lesson or the rule whose clause asked for a fact at a position.
    fn origin(&self, lazy: &LazySpace, fact: Fact, cause: Cause, at: Position) -> RuleLabel<'a> {
        match self.origins.lessons.get(&key(&lazy.clause_behind(fact, cause))) {
            Some(&number) => RuleLabel::of_lesson(number),
            None => self.reporter.label(self.origins.rule_forcing(lazy.store(), fact.id, at)),
        }
    }

    fn causes(&self, lazy: &LazySpace) -> Vec<Fact> {
        let store = lazy.store();
        let facts = if let Some(Culprit::Disequality(fixed, emptied)) = self.culprit {
            // Its last value is not one that it has taken, so what it has lost is to blame.
            let (min, max) = store.root_bounds(emptied);
            let lost = (min..=max).filter(|&value| !store.has(emptied, value));
            let lost = lost.map(|value| Fact::raw(emptied, Relation::NotEqual, value));
            let taken = Fact::raw(fixed, Relation::Equal, store.domain(fixed).min);
            resolve(lazy, lost.chain([taken]).collect(), Some(emptied))
        } else {
            let mut premises = Premises::default();
            lazy.explain_conflict(&mut premises);
            let facts = premises.lits.iter().map(|&lit| lazy.literals.fact(lit));
            facts.chain(premises.reason.facts).filter(|&fact| store.position_of(fact) > 0).collect()
        };
        facts.into_iter().map(|fact| self.reporter.fact(fact)).collect()
    }
}

impl Hook for LessonReporter<'_, '_> {
    fn pruned(&mut self, store: &Store, rule: impl FnOnce() -> RuleId) {
        self.running = rule();
        self.reporter.pruned(store, || self.running);
    }

    fn spread(&mut self, store: &Store, fixed: VarId) {
        self.reporter.spread(store, fixed);
    }

    fn forced(&mut self, lazy: &LazySpace) {
        let (store, at) = (lazy.store(), lazy.store().now() - 1);
        let origin = self.origin(lazy, store.enforced(at), store.change(at).cause, at);
        self.reporter.report_pruning(store, origin);
    }

    fn failed(&mut self, _: &Space, culprit: Culprit) {
        self.culprit = Some(culprit);
    }
}

impl LearnerHook for LessonReporter<'_, '_> {
    fn decided(&mut self, lazy: &LazySpace, fact: Fact) {
        self.reporter.report(Action::Decision(self.reporter.fact(fact)), lazy.store());
    }

    fn conflicted(&mut self, lazy: &LazySpace) {
        let store = lazy.store();
        let causes = if lazy.level() > 0 { self.causes(lazy) } else { Vec::new() };
        if let Some(culprit) = self.culprit.take() {
            return self.reporter.report_culprit(&lazy.space, culprit, &causes);
        }
        let rule = match (store.history.cause, store.history.refused) {
            (cause @ (Cause::Binary(_) | Cause::Clause(_)), Some(fact)) => {
                self.origin(lazy, fact, cause, store.now())
            }
            _ => self.reporter.label(self.running),
        };
        self.reporter.report_failure(store, Some(rule), &causes);
    }

    fn learnt(&mut self, lazy: &mut LazySpace, clause: &mut Vec<Lit>, backjump: &mut usize) {
        *backjump = restate(lazy, clause);
        let backjump = *backjump;
        let clause: Vec<_> = clause.iter().map(|&lit| lazy.literals.fact(lit)).collect();
        self.origins.learnt += 1;
        let number = self.origins.learnt;
        self.origins.lessons.insert(key(&clause), number);
        let facts: Vec<_> = clause.iter().map(|&fact| self.reporter.fact(!fact)).collect();
        self.reporter.report(Action::Lesson { number, facts: &facts, backjump }, lazy.store());
    }

    fn jumped(&mut self, lazy: &LazySpace) {
        self.reporter.report(Action::Backjump, lazy.store());
    }
}
