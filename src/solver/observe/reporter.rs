//! Turns what the engine does into observations.
//!
//! The store does not say what a change removed, because keeping that would slow every search. So
//! the reporter keeps its own copy of the domains, and compares.

use std::ops::ControlFlow;

use super::auxiliary::Makers;
use super::differences::Differences;
use super::{Action, Objective, Observation, Removal, RuleLabel};
use crate::fact::Fact;
use crate::model::Statement;
use crate::propagation::{Builder, Culprit, Hook, RuleId, Source, Space};
use crate::search::{Step, Stopped, TreeHook};
use crate::solver::Query;
use crate::sorting::Arrange;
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
    differences: Differences<'a>,
    makers: Makers,
    objective: Option<Objective>,
    /// The rules that are not to be decomposed for learning.
    pub(super) whole_rules: Vec<RuleId>,
    has_failed_to_post: bool,
    /// The objective of the best solution so far.
    pub(super) best: Option<i64>,
    /// In a search that learns: what has just failed, and the conflicts so far, which number its clauses.
    pub(super) culprit: Option<Culprit>,
    pub(super) conflicts: usize,
}

impl<'a> Reporter<'a> {
    pub(super) fn new(query: &'a Query, observer: Observer<'a>) -> Self {
        let statement = &*query.statement;
        let mut reporter = Self {
            query,
            statement,
            observer: Some(observer),
            known: Vec::new(),
            trail: Vec::new(),
            prunings: 0,
            differences: Differences::stated(statement),
            makers: Makers::default(),
            objective: None,
            whole_rules: Vec::new(),
            has_failed_to_post: false,
            best: None,
            culprit: None,
            conflicts: 0,
        };
        if let Some([(sign @ (1 | -1), var)]) =
            statement.cost().as_ref().map(|cost| &cost.terms[..])
        {
            reporter.set_cost(*var * *sign as i64);
        }
        reporter
    }

    fn set_cost(&mut self, cost: IntVar) {
        let sign = self.statement.objective_for(1);
        self.objective = Some(Objective { var: cost * sign, is_maximized: sign < 0 });
    }

    /// Learns what posting has made of the rules and of the objective.
    pub(super) fn connect(&mut self, space: &Space, cost: Option<IntVar>) {
        self.differences = Differences::posted(self.statement, &space.wiring);
        cost.into_iter().for_each(|cost| self.set_cost(cost));
    }

    pub(super) fn label(&self, rule: RuleId) -> RuleLabel<'a> {
        RuleLabel::new(self.statement, rule)
    }

    fn label_of(&self, source: Source) -> RuleLabel<'a> {
        match source {
            Source::Rule(rule) => self.label(rule),
            Source::Conflict(number) => RuleLabel::of_lesson(number as usize),
        }
    }

    /// One of the engine's facts, as the user's.
    pub(super) fn fact(&self, fact: Fact) -> Fact {
        Fact { model: self.statement.owners.handle(fact.id).model, ..fact }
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
        let (depth, objective, differences) = (domains.level(), self.objective, &self.differences);
        let (makers, statement) = (&self.makers, self.statement);
        let observation = Observation {
            action,
            removed,
            depth,
            domains,
            objective,
            differences,
            makers,
            statement,
        };
        if self.observer.take_if(|observer| observer(&observation).is_break()).is_some() {
            self.query.dismissal.cancel();
        }
    }

    pub(super) fn is_dismissed(&self) -> bool {
        self.observer.is_none()
    }

    fn var(&self, id: VarId) -> IntVar {
        self.statement.owners.handle(id)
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
        removed.arrange_by_key(|removal| removal.var.id);
        removed
    }

    /// Reports what a rule has removed, if anything.
    pub(super) fn report_pruning(&mut self, store: &Store, rule: RuleLabel<'a>) {
        let removed = self.compare(store, Some(rule));
        if !removed.is_empty() {
            self.tell(Action::Pruning, &removed, store);
        }
    }

    /// Reports that a rule cannot hold.
    pub(super) fn report_failure(
        &mut self,
        store: &Store,
        rule: Option<RuleLabel>,
        causes: &[Fact],
    ) {
        self.tell(Action::Failure { rule, emptied: &[], causes }, &[], store);
    }

    /// As [`Hook::failed`], with the facts that are to blame.
    pub(super) fn report_culprit<const RECORDS: bool>(
        &mut self,
        space: &Space<RECORDS>,
        culprit: Culprit,
        causes: &[Fact],
    ) {
        let (store, label) = (&space.store, |rule| Some(self.label(rule)));
        let (rule, mut emptied): (_, Vec<_>) = match culprit {
            Culprit::Propagator(at) => (label(space.wiring.about[at as usize].rule), Vec::new()),
            Culprit::Clause(at) => (Some(self.label_of(space.clauses.source(at))), Vec::new()),
            Culprit::Disequality(fixed, other) => {
                let blame = |run| self.differences.blame(store, fixed, other, run);
                let emptied: Vec<_> = store.runs(other).flat_map(blame).collect();
                (emptied.last().and_then(Removal::rule), emptied)
            }
            Culprit::Fact(id) => {
                let removal = |run| Removal { var: self.var(id), run, rule: None };
                (None, store.runs(id).map(removal).collect())
            }
        };
        emptied.retain(|removal| (1..self.known.len()).contains(&removal.var.id.index()));
        self.tell(Action::Failure { rule, emptied: &emptied, causes }, &[], store);
    }
}

impl Hook for Reporter<'_> {
    fn declared(&mut self, builder: &mut Builder) {
        builder.listen_to_all();
        self.makers.declared(builder);
        builder.whole_rules = std::mem::take(&mut self.whole_rules);
        let domain = |id| (Ranges::new(builder.runs(id)), builder.domain(id).size());
        self.known = builder.ids().map(domain).collect();
        self.report(Action::Start, builder);
        self.has_failed_to_post = builder.has_failed();
        if self.has_failed_to_post {
            // A variable that is declared with no value holds a stand-in, which is reported as its last.
            let is_empty = |id: &VarId| self.statement.domains[id.index()].as_slice().is_empty();
            let stand_in =
                |id| Removal { var: self.var(id), run: builder.bounds(self.var(id)), rule: None };
            let emptied: Vec<_> = builder.ids().filter(is_empty).map(stand_in).collect();
            self.tell(Action::Failure { rule: None, emptied: &emptied, causes: &[] }, &[], builder);
        }
    }

    fn posted(&mut self, builder: &Builder, rule: RuleId) {
        self.makers.posted(builder, rule);
        if std::mem::replace(&mut self.has_failed_to_post, builder.has_failed()) {
            return;
        }
        self.pruned(builder, || rule);
        if self.has_failed_to_post {
            self.report_failure(builder, Some(self.label(rule)), &[]);
        }
    }

    fn pruned(&mut self, store: &Store, rule: impl FnOnce() -> RuleId) {
        self.report_pruning(store, self.label(rule()));
    }

    fn forced(&mut self, store: &Store, source: impl FnOnce() -> Source) {
        self.report_pruning(store, self.label_of(source()));
    }

    fn spread(&mut self, store: &Store, fixed: VarId) {
        let runs = self.compare(store, None);
        let clashes = runs
            .iter()
            .flat_map(|lost| self.differences.blame(store, fixed, lost.var.id, lost.run));
        let removed: Vec<_> = clashes.collect();
        self.tell(Action::Fixed(self.var(fixed)), &removed, store);
    }

    fn failed<const RECORDS: bool>(&mut self, space: &Space<RECORDS>, culprit: Culprit) {
        if RECORDS {
            self.culprit = Some(culprit)
        } else {
            self.report_culprit(space, culprit, &[])
        }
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
            self.report(action(self.fact(step.fact)), &space.store);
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
