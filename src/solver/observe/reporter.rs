//! Turns what the engine does into observations.
//!
//! The store does not say what a change removed, because keeping that would slow every search. So
//! the reporter keeps its own copy of the domains, and compares.

use std::ops::ControlFlow;

use super::{Action, Observation, Removal, RuleLabel};
use crate::fact::Fact;
use crate::model::Statement;
use crate::propagation::{Builder, Culprit, Hook, RuleId, Space, Wiring};
use crate::search::{Step, Stopped, TreeHook};
use crate::solver::Query;
use crate::store::{Ranges, Store};
use crate::var::{IntVar, VarId};

pub(super) type Observer<'a> = &'a mut dyn FnMut(&Observation) -> ControlFlow<()>;

/// What a variable has lost at one time, above level 0.
struct Change {
    level: usize,
    id: VarId,
    lost: Ranges,
    size_before: u64,
}

pub(super) struct Reporter<'a> {
    query: &'a Query,
    statement: &'a Statement,
    /// `None` once it has asked to stop.
    observer: Option<Observer<'a>>,
    /// The model's domains as they were last reported, each with its size.
    known: Vec<(Ranges, u64)>,
    trail: Vec<Change>,
    /// [`Store::prunings`] at the last comparison.
    prunings: u64,
    /// For each variable, its views in sets that must all differ: the set, the view and the rule.
    memberships: Vec<Vec<(usize, IntVar, RuleId)>>,
    has_failed_to_post: bool,
    /// The objective of the best solution so far.
    pub(super) best: Option<i64>,
}

impl<'a> Reporter<'a> {
    pub(super) fn new(query: &'a Query, observer: Observer<'a>) -> Self {
        let (known, trail, prunings, memberships, has_failed_to_post, best) = Default::default();
        let (statement, observer) = (&*query.statement, Some(observer));
        Self {
            query,
            statement,
            observer,
            known,
            trail,
            prunings,
            memberships,
            has_failed_to_post,
            best,
        }
    }

    /// Learns which rules the fused disequalities came from.
    pub(super) fn connect(&mut self, space: &Space) {
        let Wiring { distinct, distinct_rules, .. } = &*space.wiring;
        self.memberships = vec![Vec::new(); space.store.len()];
        for (set, (views, &rule)) in distinct.iter().zip(distinct_rules).enumerate() {
            views
                .iter()
                .for_each(|&view| self.memberships[view.id.index()].push((set, view, rule)));
        }
    }

    /// Reports something that the search itself has done, and what that removed.
    pub(super) fn report(&mut self, action: Action, store: &Store) {
        while let Some(change) = self.trail.pop_if(|change| change.level > store.level()) {
            let known = &mut self.known[change.id.index()];
            let ranges = known.0.as_slice().iter().chain(change.lost.as_slice());
            *known = (Ranges::new(ranges.copied()), change.size_before);
        }
        let removed = self.compare(store, None);
        self.tell(action, &removed, store);
    }

    fn tell(&mut self, action: Action, removed: &[Removal], domains: &Store) {
        let observation = Observation { action, removed, depth: domains.level(), domains };
        if self.observer.take_if(|observer| observer(&observation).is_break()).is_some() {
            self.query.dismissal.cancel();
        }
    }

    pub(super) fn is_dismissed(&self) -> bool {
        self.observer.is_none()
    }

    fn var(&self, id: VarId) -> IntVar {
        IntVar::new(id, self.statement.id)
    }

    /// What has been removed since the last comparison, in the order of the variables.
    fn compare(&mut self, store: &Store, rule: Option<RuleLabel<'a>>) -> Vec<Removal<'a>> {
        let mut removed = Vec::new();
        if std::mem::replace(&mut self.prunings, store.prunings()) == store.prunings() {
            return removed;
        }
        for &id in store.changed() {
            let (var, size) = (self.var(id), store.domain(id).size());
            let Some(known) = self.known.get_mut(id.index()).filter(|known| known.1 != size) else {
                continue;
            };
            let (old, size_before) = std::mem::replace(known, (Ranges::new(store.runs(id)), size));
            let lost = old.without(&known.0);
            removed.extend(lost.as_slice().iter().map(|&run| Removal { var, run, rule }));
            let level = store.level();
            self.trail.extend((level > 0).then_some(Change { level, id, lost, size_before }));
        }
        removed.sort_by_key(|removal| removal.var.id);
        removed
    }

    /// Each value of a run, with the rule by which it clashes with a fixed variable.
    fn clashes(
        &self,
        store: &Store,
        fixed: VarId,
        other: VarId,
        (low, high): (i64, i64),
    ) -> impl Iterator<Item = Removal<'a>> {
        let (taken, var) = (store.domain(fixed).min, self.var(other));
        (low..=high).map(move |value| {
            let mut clashing = self.memberships[fixed.index()].iter().filter(|(set, x, _)| {
                let mut others = self.memberships[other.index()].iter();
                others.any(|(its_set, y, _)| its_set == set && x.apply(taken) == y.apply(value))
            });
            let rule = clashing.next().map(|&(.., rule)| RuleLabel::new(self.statement, rule));
            Removal { var, run: (value, value), rule }
        })
    }
}

impl Hook for Reporter<'_> {
    fn declared(&mut self, builder: &mut Builder) {
        builder.listen_to_all();
        let domain = |id| (Ranges::new(builder.runs(id)), builder.domain(id).size());
        self.known = builder.ids().map(domain).collect();
        self.report(Action::Start, builder);
        self.has_failed_to_post = builder.has_failed();
        if self.has_failed_to_post {
            self.tell(Action::Failure { rule: None, emptied: &[] }, &[], builder);
        }
    }

    fn posted(&mut self, builder: &Builder, rule: RuleId) {
        if std::mem::replace(&mut self.has_failed_to_post, builder.has_failed()) {
            return;
        }
        self.pruned(builder, || rule);
        if self.has_failed_to_post {
            let rule = Some(RuleLabel::new(self.statement, rule));
            self.tell(Action::Failure { rule, emptied: &[] }, &[], builder);
        }
    }

    fn pruned(&mut self, store: &Store, rule: impl FnOnce() -> RuleId) {
        let removed = self.compare(store, Some(RuleLabel::new(self.statement, rule())));
        if !removed.is_empty() {
            self.tell(Action::Pruning, &removed, store);
        }
    }

    fn spread(&mut self, store: &Store, fixed: VarId) {
        let runs = self.compare(store, None);
        let clashes =
            runs.iter().flat_map(|lost| self.clashes(store, fixed, lost.var.id, lost.run));
        let removed: Vec<_> = clashes.collect();
        self.tell(Action::Fixed(self.var(fixed)), &removed, store);
    }

    fn failed(&mut self, space: &Space, culprit: Culprit) {
        let (store, statement) = (&space.store, self.statement);
        let label = |rule| Some(RuleLabel::new(statement, rule));
        let (rule, mut emptied): (_, Vec<_>) = match culprit {
            Culprit::Propagator(at) => (label(space.wiring.about[at as usize].rule), Vec::new()),
            Culprit::Clause(at) => (label(space.clauses.rule(at as usize)), Vec::new()),
            Culprit::Disequality(fixed, other) => {
                let clashes =
                    store.runs(other).flat_map(|run| self.clashes(store, fixed, other, run));
                let emptied: Vec<_> = clashes.collect();
                (emptied.last().and_then(Removal::rule), emptied)
            }
            Culprit::Fact(id) => {
                let removal = |run| Removal { var: self.var(id), run, rule: None };
                (None, store.runs(id).map(removal).collect())
            }
        };
        emptied.retain(|removal| (1..self.known.len()).contains(&removal.var.id.index()));
        self.tell(Action::Failure { rule, emptied: &emptied }, &[], store);
    }
}

impl TreeHook for Reporter<'_> {
    /// Enforces the step and the bound ahead of the visit, which finds any failure again.
    fn entering(
        &mut self,
        space: &mut Space,
        step: Option<Step>,
        bound: Fact,
    ) -> Result<(), Stopped> {
        if let Some(step) = step {
            let _ = space.assume(step.fact);
            let action = if step.is_open { Action::Decision } else { Action::Refutation };
            self.report(action(Fact { model: self.statement.id, ..step.fact }), &space.store);
        }
        if self.is_dismissed() {
            return Err(Stopped);
        }
        if let Some(best) = self.best.filter(|_| !space.store.entails(bound)) {
            let _ = space.assume(bound);
            self.report(Action::Bound(best), &space.store);
        }
        Ok(())
    }

    fn undone(&mut self, store: &Store) {
        self.report(Action::Undo, store);
    }

    fn restarted(&mut self, store: &Store) {
        self.report(Action::Restart, store);
    }
}
