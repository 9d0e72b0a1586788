//! Assembles a [`Space`] from the propagators, clauses and disequalities that rules post.

mod extension;
mod fixed;

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::Arc;

use super::clauses::{Clauses, Source};
use super::cycles::Inequalities;
use super::disequalities::{Disequalities, Disequality};
use super::propagator::{AnyPropagator, Watch};
use super::propagators::Propagators;
use super::queue::{Queue, Watcher};
use super::wiring::{About, Wiring};
use super::{Context, Effort, Event, Lists, Priority, Propagator, RuleId, Setup, Space, Stop};
use crate::error::Error;
use crate::fact::{Fact, Relation};
use crate::store::{Conflict, Events, Ranges, Store};
use crate::var::{IntVar, ModelId, VarId};

/// The search for which a model is posted. The two differ in their hidden variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Posting {
    /// For a depth-first search: the fastest propagators, and hidden variables that add no solutions.
    Plain,
    /// For a search that learns: propagators that explain themselves, and clauses.
    Learning,
}

/// When one of a rule's own Booleans is true.
#[derive(Clone, Debug)]
pub(crate) enum Meaning {
    /// The rule's variables take the values that it suggests.
    Suggestion,
    /// One of these facts holds.
    Either([Fact; 2]),
    /// None of these holds.
    NoneOf(Vec<Fact>),
    /// These facts choose two vertices, which are in one region.
    Joined([Fact; 2]),
}

/// What a rule posts itself to. It reads as the [`Store`] on level 0.
///
/// Its methods return nothing: it remembers a conflict or an error, and reports it at the end.
pub(crate) struct Builder {
    store: Store,
    model: ModelId,
    pub(crate) stop: Stop,
    clauses: Clauses,
    propagators: Vec<Box<dyn AnyPropagator>>,
    queue: Queue,
    about: Vec<About>,
    advisers: Vec<usize>,
    scopes: Lists<VarId>,
    tags: Lists<u32>,
    watchers: Vec<(usize, Watcher)>,
    watches: Vec<Watch>,
    distinct: Lists<IntVar>,
    /// Which of `distinct` are kept as disequalities.
    fused: Vec<u32>,
    distinct_rules: Vec<RuleId>,
    /// Off only to test the propagators that fusing replaces.
    pub(crate) may_fuse: bool,
    posting: Posting,
    spare_literals: usize,
    /// The rules that are not to be decomposed, in order.
    pub(crate) whole_rules: Vec<RuleId>,
    /// What the rules' own Booleans mean. It is kept only for an observer.
    pub(crate) meanings: Option<Vec<(VarId, Meaning)>>,
    inequalities: Inequalities,
    /// The variables that have been made to stand for facts.
    indicators: HashMap<Fact, IntVar>,
    /// In a posting for learning: the guard of each inequality of two terms that has one.
    guards: HashMap<([(i128, VarId); 2], i128), Fact>,
    /// In a posting for learning: the literals that order two tasks, by their starts.
    orders: HashMap<(IntVar, IntVar), Fact>,
    kinds: Vec<&'static str>,
    rule: RuleId,
    kind: u16,
    failed: bool,
    error: Option<Error>,
}

impl Deref for Builder {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.store
    }
}

impl Builder {
    /// The largest group kept as disequalities, whose number is the square of this.
    const LARGEST_FUSED: usize = 64;
    /// All decompositions together stay below this size, which is some 300 MB and a second's work.
    /// A rule that finds no room keeps its propagator, and has its scope as its reason.
    const MOST_LITERALS: usize = 1 << 23;

    pub(crate) fn new(model: ModelId, stop: Stop, posting: Posting) -> Self {
        Self {
            store: Store::new(),
            model,
            stop,
            clauses: Clauses::default(),
            propagators: Vec::new(),
            queue: Queue::default(),
            about: Vec::new(),
            advisers: Vec::new(),
            scopes: Lists::new(),
            tags: Lists::new(),
            watchers: Vec::new(),
            watches: Vec::new(),
            distinct: Lists::new(),
            fused: Vec::new(),
            distinct_rules: Vec::new(),
            may_fuse: true,
            posting,
            spare_literals: Self::MOST_LITERALS,
            whole_rules: Vec::new(),
            meanings: None,
            inequalities: Inequalities::new(),
            indicators: HashMap::new(),
            guards: HashMap::new(),
            orders: HashMap::new(),
            kinds: vec!["clause", "all_different"],
            rule: 0,
            kind: 0,
            failed: false,
            error: None,
        }
    }

    /// Whether the posting is for a search that learns. A propagator that gives no reasons then
    /// gets poor ones, and one that cuts thousands of values from the inside of a domain at once
    /// ends the learning.
    pub(crate) fn learns(&self) -> bool {
        self.posting == Posting::Learning
    }

    /// Tells an observer what one of a rule's own Booleans means.
    pub(crate) fn note_meaning(&mut self, id: VarId, meaning: Meaning) {
        if let Some(meanings) = &mut self.meanings {
            meanings.push((id, meaning));
        }
    }

    /// Whether the rule that is being posted must stay as it was stated, for an observer's sake.
    pub(crate) fn keeps_whole(&self) -> bool {
        self.whole_rules.binary_search(&self.rule).is_ok()
    }

    /// Whether a rule is to be decomposed into about so many literals: the search learns, and the
    /// decompositions so far have left room for them.
    pub(crate) fn decomposes(&mut self, literals: usize) -> bool {
        let is_affordable =
            self.learns() && literals <= self.spare_literals / 2 && !self.keeps_whole();
        self.spare_literals -= if is_affordable { literals } else { 0 };
        is_affordable
    }

    /// Credits what is posted from now on to this rule.
    pub(crate) fn begin_rule(&mut self, rule: RuleId, kind: &'static str) {
        self.rule = rule;
        self.begin_part(kind);
    }

    /// Counts the rest of this rule's propagators as another kind. A run is charged the average of
    /// its kind, so one that is far dearer than the others would hold up a portfolio.
    pub(crate) fn begin_part(&mut self, kind: &'static str) {
        let known = self.kinds.iter().position(|&known| known == kind);
        self.kind = known.unwrap_or_else(|| {
            self.kinds.push(kind);
            self.kinds.len() - 1
        }) as u16;
    }

    /// A new variable. Unless the search [learns](Self::learns), one that a rule makes for itself
    /// must take exactly one value in each solution of the model's own, or counts would be wrong.
    pub(crate) fn int_in(&mut self, values: &Ranges) -> IntVar {
        self.failed |= values.bounds().is_none();
        let placeholder = Ranges::of_values([0]);
        let values = if values.bounds().is_some() { values } else { &placeholder };
        IntVar::new(self.store.add(values), self.model)
    }

    /// A new variable in `min..=max`, as for [`int_in`](Self::int_in).
    pub(crate) fn int(&mut self, min: i64, max: i64) -> IntVar {
        self.int_in(&Ranges::new([(min, max)]))
    }

    /// A new Boolean, as the fact that it is true.
    pub(crate) fn boolean(&mut self) -> Fact {
        Fact::at_least(self.int(0, 1), 1)
    }

    /// A view that is 1 where the fact is true and 0 where it is false.
    pub(crate) fn indicator(&mut self, fact: Fact) -> IntVar {
        if !self.is_undecided(fact) {
            return i64::from(self.entails(fact)).into();
        }
        let fact = Fact { model: self.model, ..self.as_bound(fact) };
        let (min, max) = self.bounds(fact.var());
        if matches!(fact.relation, Relation::NotEqual | Relation::AtMost) {
            return 1 - self.indicator(!fact);
        } else if max.abs_diff(min) == 1 {
            return fact.var() - min;
        } else if let Some(&known) = self.indicators.get(&fact) {
            return known;
        }
        let boolean = self.boolean();
        self.clause([!boolean, fact]);
        self.clause([boolean, !fact]);
        self.indicators.insert(fact, boolean.var());
        boolean.var()
    }

    /// A literal that any rule may take to mean `first < second`, where the two differ.
    pub(crate) fn order(&mut self, first: IntVar, second: IntVar) -> Fact {
        let reverse = || self.orders.get(&(second, first)).map(|&order| !order);
        self.orders.get(&(first, second)).copied().or_else(reverse).unwrap_or_else(|| {
            let order = self.boolean();
            self.orders.insert((first, second), order);
            order
        })
    }

    /// Notes that the posted rules imply `sum of terms <= bound` under the guard, so that a cycle
    /// of such inequalities can be refuted at once.
    pub(crate) fn implies_at_most(&mut self, terms: &[(i128, VarId)], bound: i128, guard: Fact) {
        self.inequalities.add(&self.store, terms, bound, guard);
        if let (Ok(pair), true) = (terms.try_into(), self.learns() && self.is_undecided(guard)) {
            self.guards.insert((pair, bound), Fact { model: self.model, ..self.as_bound(guard) });
        }
    }

    /// A fact under which an earlier rule has posted this inequality.
    pub(crate) fn guard_of(&self, terms: &[(i128, VarId)], bound: i128) -> Option<Fact> {
        self.guards.get(&(terms.try_into().ok()?, bound)).copied()
    }

    /// As [`implies_at_most`](Self::implies_at_most), for `low <= high`.
    pub(crate) fn implies_order(&mut self, low: IntVar, high: IntVar, guard: Fact) {
        let terms = [(low.scale.into(), low.id), (-i128::from(high.scale), high.id)];
        self.implies_at_most(&terms, i128::from(high.offset) - i128::from(low.offset), guard);
    }

    /// Notes that a view is at most the largest of some others, for refuting cycles alone.
    pub(crate) fn implies_at_most_one_of(&mut self, var: IntVar, options: &[IntVar]) {
        self.inequalities.add_maximum(&self.store, var, options);
    }

    /// Whether a view is wide enough for a cycle through it to matter.
    pub(crate) fn may_creep(&self, var: IntVar) -> bool {
        Inequalities::is_wide(&self.store, var.id)
    }

    /// Notes that two views are equal under the guard, for refuting cycles alone.
    pub(crate) fn implies_equal(&mut self, x: IntVar, y: IntVar, guard: Fact) {
        for (low, high) in [(x, y), (y, x)] {
            let terms = [(low.scale.into(), low.id), (-i128::from(high.scale), high.id)];
            self.inequalities.add(
                &self.store,
                &terms,
                i128::from(high.offset) - i128::from(low.offset),
                guard,
            );
        }
    }

    /// Has [`Store::changed`] list every change to the variables made so far.
    pub(crate) fn listen_to_all(&mut self) {
        self.store.ids().for_each(|id| self.store.listen_watched(id, Events::ANY));
    }

    /// Narrows domains for good.
    pub(crate) fn narrow(&mut self, change: impl FnOnce(&mut Context) -> Result<(), Conflict>) {
        self.prepare(change);
    }

    /// As [`narrow`](Self::narrow), with a result unless it fails or is stopped.
    pub(crate) fn prepare<T>(
        &mut self,
        work: impl FnOnce(&mut Context) -> Result<T, Conflict>,
    ) -> Option<T> {
        let (store, stop) = (&mut self.store, &mut self.stop);
        let result = work(&mut Context { store, tags: &mut Vec::new(), stop }).ok();
        self.failed |= result.is_none();
        result
    }

    /// Says that the model has no solution.
    pub(crate) fn fail(&mut self) {
        self.failed = true;
    }

    /// Whether the model is known to have no solution. A domain may then be wider than was asked.
    pub(crate) fn has_failed(&self) -> bool {
        self.failed
    }

    /// Says that the model cannot be solved as stated.
    pub(crate) fn refuse(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }

    /// The first mistake so far.
    pub(crate) fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    /// Requires at least one of the facts.
    pub(crate) fn clause(&mut self, facts: impl IntoIterator<Item = Fact>) {
        // A large decomposition is abandoned at a limit, and the caller then drops the builder.
        self.failed |= (self.learns() && self.stop.after(16))
            || self.clauses.add(&mut self.store, facts, Source::Rule(self.rule)).is_err();
    }

    /// A new variable that is 1 if all the facts hold, and otherwise 0.
    pub(crate) fn conjunction(&mut self, facts: &[Fact]) -> IntVar {
        let var = self.int(0, 1);
        let all = Fact::equal(var, 1);
        facts.iter().for_each(|&fact| self.clause([!all, fact]));
        self.clause(facts.iter().map(|&fact| !fact).chain([all]));
        var
    }

    /// Notes that open views all differ, which is all that the packed kernel needs to know.
    /// Returns whether the space will enforce it too; if not, post an [`implied`](Self::implied)
    /// propagator that does.
    pub(crate) fn distinct(&mut self, vars: &[IntVar]) -> bool {
        let suits = |(at, &x): (usize, &IntVar)| {
            vars[..at].iter().all(|&y| Disequality::suits(&self.store, x, y))
        };
        let fuses = self.may_fuse
            && vars.len() <= Self::LARGEST_FUSED
            && vars.iter().enumerate().all(suits);
        self.fused.extend(fuses.then_some(self.distinct.len() as u32));
        self.distinct.push(vars.iter().copied());
        self.distinct_rules.push(self.rule);
        fuses
    }

    pub(crate) fn propagator(&mut self, propagator: impl Propagator) {
        self.add(propagator, false);
    }

    /// Adds a propagator that rules out no solution which the rest of what was posted allows. The
    /// packed kernel may do without it.
    pub(crate) fn implied(&mut self, propagator: impl Propagator) {
        self.add(propagator, true);
    }

    fn add(&mut self, mut propagator: impl Propagator, implied: bool) {
        let mut setup = Setup::new(&mut self.store, &mut self.watches);
        propagator.setup(&mut setup);
        self.advisers.extend(setup.advises.then_some(self.about.len()));
        let priority = propagator.priority();
        self.connect(Box::new(propagator), priority, implied);
    }

    /// Posts a rule to a space of its own, on copies of some variables that are numbered by their
    /// positions. It is `None` if that fails. Mistakes and the budget for decompositions are shared.
    pub(super) fn post_apart(
        &mut self,
        ids: &[VarId],
        posting: Posting,
        post: &dyn Fn(&mut Self),
    ) -> Option<Space> {
        let mut apart = Self::new(self.model, self.stop.clone(), posting);
        (apart.may_fuse, apart.spare_literals) = (self.may_fuse, self.spare_literals);
        for &id in &ids[1..] {
            apart.int_in(&Ranges::new(self.store.runs(id)));
        }
        post(&mut apart);
        self.spare_literals = apart.spare_literals;
        // A posting that was stopped looks like one that failed, and whoever posts this must see why.
        self.stop = apart.stop.clone();
        // A decomposition that overflows is no mistake of the model's.
        let refuse = |error| (posting == Posting::Plain).then(|| self.refuse(error));
        apart.finish().map_err(refuse).ok().flatten()
    }

    /// Lets something that is not a propagator make cells, and returns the variables it watches.
    pub(crate) fn declare(&mut self, declare: impl FnOnce(&mut Setup)) -> Vec<VarId> {
        declare(&mut Setup::new(&mut self.store, &mut self.watches));
        self.check_watches();
        self.watches.iter().map(|watch| watch.var.id).collect()
    }

    /// Refuses the model, and drops the watches, if one is on a variable that cannot be used.
    fn check_watches(&mut self) {
        let store = &self.store;
        let bounds = |id: VarId| {
            (id.index() < store.len()).then(|| (store.domain(id).min, store.domain(id).max))
        };
        let check = |watch: &Watch| watch.var.check(bounds);
        if let Err(error) = self.watches.iter().try_for_each(check) {
            self.watches.clear();
            self.refuse(error);
        }
    }

    fn connect(&mut self, propagator: Box<dyn AnyPropagator>, priority: Priority, implied: bool) {
        self.check_watches();
        self.tags.push(self.watches.iter().filter_map(|watch| watch.tag));
        self.watches.retain(|watch| !self.store.is_fixed(watch.var));
        for &Watch { var, event, tag } in &self.watches {
            let (event, events) = match event {
                Event::Fixed => (event, Events::FIXED),
                Event::Bounds => (event, Events::MIN | Events::MAX),
                Event::Any => (event, Events::ANY),
                _ if (event == Event::Min) == (var.scale > 0) => (Event::Min, Events::MIN),
                _ => (Event::Max, Events::MAX),
            };
            self.store.listen_watched(var.id, events);
            let (propagator, tag) = (self.about.len() as u32, tag.unwrap_or(Watcher::UNTAGGED));
            self.watchers.push((Wiring::list(var.id, event), Watcher { propagator, tag }));
        }
        let watched = self.watches.len();
        self.watches.sort_unstable_by_key(|watch| watch.var.id);
        self.watches.dedup_by_key(|watch| watch.var.id);
        self.scopes.push(self.watches.iter().map(|watch| watch.var.id));
        let work =
            (watched as u32 + 4).saturating_mul(if priority == Priority::Slow { 16 } else { 1 });
        let aliased = self.watches.len() < watched;
        self.about.push(About { rule: self.rule, kind: self.kind, implied, aliased, work });
        self.queue.add(priority);
        self.propagators.push(propagator);
    }

    /// A run costs a unit of work, and unless it is fast, one more for so many of its variables.
    fn run_costs(&self) -> Vec<u64> {
        /// A propagator of more variables, unless it is slow, mostly reads only a few of them.
        const LONGEST_REREAD: usize = 256;
        let mut totals = vec![(0, 0); self.kinds.len()];
        for (at, about) in self.about.iter().enumerate() {
            let (cost, count) = &mut totals[usize::from(about.kind)];
            *cost += 1 + match self.queue.priority(at) {
                Priority::Fast => 0,
                Priority::Normal if self.scopes[at].len() > LONGEST_REREAD => 2,
                Priority::Normal => self.scopes[at].len() as u64 / 8,
                Priority::Slow => self.scopes[at].len() as u64 / 2,
            };
            *count += 1;
        }
        totals.into_iter().map(|(cost, count)| u64::checked_div(cost, count).unwrap_or(1)).collect()
    }

    /// The space, which has yet to [`start`](Space::start), or `None` if it has already failed.
    pub(crate) fn finish(mut self) -> Result<Option<Space>, Error> {
        if let Some(error) = self.error {
            return Err(error);
        }
        if self.failed {
            return Ok(None);
        }
        let fused = self.fused.iter().map(|&group| &self.distinct[group as usize]);
        let disequalities = Disequalities::new(&self.store, fused);
        let mut unseen = Vec::new();
        for id in self.store.ids().filter(|&id| !disequalities.of(id).is_empty()) {
            self.store.listen_built_in(id, Events::FIXED);
            unseen.extend(self.store.domain(id).is_fixed().then_some((id, Events::FIXED)));
        }
        let lists = self.store.len() * Wiring::EVENTS;
        let wiring = Wiring {
            run_costs: self.run_costs(),
            watchers: Lists::grouped(lists, self.watchers.iter().copied()),
            about: self.about,
            advisers: self.advisers,
            scopes: self.scopes,
            tags: self.tags,
            disequalities,
            inequalities: self.inequalities,
            distinct: self.distinct,
            distinct_rules: self.distinct_rules,
            kinds: self.kinds,
        };
        Ok(Some(Space {
            store: self.store,
            efforts: vec![Effort::default(); wiring.kinds.len()],
            wiring: Arc::new(wiring),
            clauses: self.clauses,
            stop: self.stop,
            propagators: Propagators::new(self.propagators),
            queue: self.queue,
            unseen,
            stretches: 0,
        }))
    }
}
