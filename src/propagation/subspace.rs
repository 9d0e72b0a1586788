//! A space within a propagator, in which a rule is tried out on copies of its variables.
//!
//! It has a level for each of the outer space's on which it has run, so its propagators work
//! incrementally as they always do, and its memory does not grow with the depth of the search. For a search that learns there is a second posting, in which a deduction is replayed and
//! traced back to the domains that it came from.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::{
    Builder, Context, Event, Halt, LearningHalt, Posting, Reason, RecordingSpace, Setup, Space,
    Stop,
};
use crate::fact::{Fact, Relation};
use crate::store::{Cause, Cells, Conflict, Past, Ranges, Store};
use crate::var::{IntVar, VarId};

/// A search that learns records each hole by itself, so larger domains share only their bounds.
const MOST_RECORDED_VALUES: u64 = 256;
/// A replay lacks the root's holes in large domains, so its bounds may creep where the rule's did not.
/// It is given up after this many stretches of work, about a millisecond, and one for each variable.
const REPLAY_STRETCHES: usize = 64;

#[derive(Clone)]
pub(crate) struct Subspace {
    space: Space,
    /// The outer variable of each inner one that is a copy, in increasing order.
    outer: Arc<[VarId]>,
    /// The copies that the rule reads.
    scope: Arc<[VarId]>,
    /// The size of each outer domain of the scope when it was last copied, and then the outer and
    /// the inner level on which that was, and whether the rule had failed.
    cells: Option<Cells>,
    is_started: bool,
    /// The posting for learning, until it is started.
    unstarted_replay: Option<Box<Space>>,
    replay: Replay,
}

/// Reasons are asked of a shared propagator, and replaying changes the space. Most rules are never
/// asked, so a search copies the space only when it first needs to.
#[derive(Default)]
struct Replay {
    original: Option<Arc<RecordingSpace>>,
    own: OnceLock<Mutex<Option<Box<RecordingSpace>>>>,
}

impl Replay {
    fn lock(&self) -> MutexGuard<'_, Option<Box<RecordingSpace>>> {
        let copy = || Mutex::new(self.original.as_deref().cloned().map(Box::new));
        self.own.get_or_init(copy).lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Clone for Replay {
    fn clone(&self) -> Self {
        Self { original: self.original.clone(), own: OnceLock::new() }
    }
}

impl Subspace {
    /// Posts a rule on copies of the `outer` variables, which are in order from [`VarId::ZERO`] and
    /// are numbered by their positions. It is `None` if the rule fails at once.
    pub(crate) fn new(
        builder: &mut Builder,
        outer: Vec<VarId>,
        post: &dyn Fn(&mut Builder),
    ) -> Option<Self> {
        let space = builder.post_apart(&outer, Posting::Plain, post)?;
        let replay = builder.learns().then(|| builder.post_apart(&outer, Posting::Learning, post));
        let unstarted_replay = replay.flatten().map(Box::new);
        let wiring = &space.wiring;
        let watched = wiring.scopes.iter().flatten().copied();
        let distinct = wiring.distinct.iter().flatten().map(|var| var.id);
        let in_clauses = space.clause_variables();
        let narrowed = space.store.ids().zip(&outer).filter_map(|(inner, &outer)| {
            (space.store.domain(inner).size() < builder.domain(outer).size()).then_some(inner)
        });
        let mut scope: Vec<_> = watched.chain(distinct).chain(in_clauses).chain(narrowed).collect();
        scope.retain(|id| (1..outer.len()).contains(&id.index()));
        scope.sort_unstable();
        scope.dedup();
        Some(Self {
            space,
            outer: outer.into(),
            scope: scope.into(),
            cells: None,
            is_started: false,
            unstarted_replay,
            replay: Replay::default(),
        })
    }

    /// Each inner variable of the scope, with its outer one.
    fn pairs(&self) -> impl Iterator<Item = (VarId, VarId)> {
        self.scope.iter().map(|&inner| (inner, self.outer[inner.index()]))
    }

    pub(crate) fn setup(&mut self, setup: &mut Setup) {
        self.pairs().for_each(|(_, outer)| setup.watch(outer, Event::Any));
        self.cells = Some(setup.cells(vec![0; self.scope.len() + 3]));
    }

    /// Takes over the outer domains and propagates them. Returns whether the rule may still hold;
    /// an error means that the search has been stopped.
    pub(crate) fn follow(&mut self, context: &mut Context) -> Result<bool, Conflict> {
        let cells = self.cells.expect("it has been set up");
        let [outer_level, level, has_failed] = [0, 1, 2].map(|at| cells.at(self.scope.len() + at));
        if context.get(has_failed) == 1 {
            return Ok(false);
        }
        if self.is_started {
            self.space.undo_to(context.get(level) as usize);
            if context.get(outer_level) != context.level() as u64 {
                self.space.store.push_level();
                context.set(outer_level, context.level() as u64);
                context.set(level, self.space.store.level() as u64);
            }
        }
        let mut holds = true;
        for (at, &inner) in self.scope.iter().enumerate() {
            let outer = self.outer[inner.index()];
            let size = context.domain(outer).size();
            if holds && size != context.get(cells.at(at)) {
                context.set(cells.at(at), size);
                holds = self.space.store.keep_ranges(inner, &values(context, outer)).is_ok();
            }
        }
        let holds = holds
            && match self.is_started {
                true => self.run(context, |space| space.propagate(&mut ()))?,
                false => self.start(context)?,
            };
        context.set(has_failed, (!holds).into());
        Ok(holds)
    }

    /// The first propagation, which is at the root.
    fn start(&mut self, context: &mut Context) -> Result<bool, Conflict> {
        let holds = self.run(context, |space| space.start(&mut ()))?;
        self.is_started = true;
        if let Some(mut space) = self.unstarted_replay.take().filter(|_| holds) {
            let mut copy = |(inner, outer)| space.store.keep_ranges(inner, &values(context, outer));
            if self.pairs().all(|pair| copy(pair).is_ok()) && space.start(&mut ()).is_ok() {
                self.replay.original = space.record().ok().map(Arc::new);
            }
        }
        Ok(holds)
    }

    /// Works under the outer space's limits. Returns whether it ended without a conflict.
    fn run(
        &mut self,
        context: &mut Context,
        work: impl FnOnce(&mut Space) -> Result<(), Halt>,
    ) -> Result<bool, Conflict> {
        std::mem::swap(&mut self.space.stop, context.stop);
        let result = work(&mut self.space);
        std::mem::swap(&mut self.space.stop, context.stop);
        match result {
            Err(Halt::Stopped) => context.fail(),
            result => Ok(result.is_ok()),
        }
    }

    /// Removes from the outer domains what the rule has removed from their copies.
    pub(crate) fn narrow(&self, context: &mut Context) -> Result<(), Conflict> {
        for (inner, outer) in self.pairs() {
            let (copy, var) = (self.space.store.domain(inner), IntVar::from(outer));
            if copy.size() == context.size(var) {
                continue;
            }
            context.set_min(var, copy.min)?;
            context.set_max(var, copy.max)?;
            if !context.is_recording() || context.size(var) <= MOST_RECORDED_VALUES {
                context.keep_ranges(var, &values(&self.space.store, inner))?;
            }
        }
        Ok(())
    }

    /// Whether every outer variable of the scope is fixed.
    pub(crate) fn is_fixed(&self, store: &Store) -> bool {
        self.pairs().all(|(_, outer)| store.domain(outer).is_fixed())
    }

    /// Once the copies are fixed: whether the variables that the rule has made for itself can be.
    pub(crate) fn has_solution(&mut self, context: &mut Context) -> Result<bool, Conflict> {
        let first_own = self.outer.len();
        self.run(context, |space| {
            let level = space.store.level();
            let result = search(space, first_own);
            space.undo_to(level);
            result
        })
    }

    /// Adds facts of the `past` from which the rule draws a `conclusion` or, given `None`, fails.
    /// Returns false if the replay does not get there.
    pub(crate) fn explain(&self, conclusion: Option<Fact>, past: &Past, why: &mut Reason) -> bool {
        let mut replay = self.replay.lock();
        let Some(space) = replay.as_deref_mut() else { return false };
        let denial = conclusion.map(|fact| {
            let inner = self.outer.partition_point(|&id| id < fact.id);
            !Fact::raw(VarId(inner as u32), fact.relation, fact.value)
        });
        let (mut facts, mut needed) = (Vec::from_iter(denial), Reason::default());
        self.pairs().for_each(|pair| describe(&space.store, past, pair, &mut facts));
        space.stop = Stop::after_stretches(REPLAY_STRETCHES + self.scope.len());
        let mut is_refuted = false;
        for fact in facts {
            is_refuted = space.store.refutes(fact);
            if is_refuted {
                why.facts.extend(self.true_outside(fact, past));
                needed.add(!fact);
                break;
            } else if space.store.is_undecided(fact) {
                space.decide(fact);
            }
        }
        match if is_refuted { Ok(()) } else { space.propagate() } {
            Ok(()) | Err(LearningHalt::Stopped) => {}
            Err(LearningHalt::Conflict) => {
                is_refuted = true;
                space.explain_conflict(&mut needed);
            }
            Err(LearningHalt::Unrecorded) => {
                *replay = None;
                return false;
            }
        }
        if is_refuted {
            self.trace(space, needed, past, why);
        }
        space.undo_to(0);
        is_refuted
    }

    /// Follows facts of the replay back to ones that were true outside.
    fn trace(&self, space: &RecordingSpace, mut needed: Reason, past: &Past, why: &mut Reason) {
        let (store, mut seen) = (&space.store, HashSet::new());
        while let Some(fact) = needed.facts.pop() {
            let position = store.position_of(fact);
            if position == 0 || !seen.insert(fact) {
                continue;
            } else if let Some(outer) = self.true_outside(fact, past) {
                why.add(outer);
                continue;
            }
            space.explain(fact, position, &mut needed);
            if store.change(position).cause == Cause::Decision {
                // The one decision that was not true outside is the denial of the conclusion.
                why.facts.extend(self.true_outside(store.enforced(position), past));
            }
        }
    }

    /// The same fact about the outer variable, if there is one of which it was true.
    fn true_outside(&self, fact: Fact, past: &Past) -> Option<Fact> {
        let outer = Fact::raw(*self.outer.get(fact.id.index())?, fact.relation, fact.value);
        past.entails(outer).then_some(outer)
    }
}

fn values(store: &Store, id: VarId) -> Ranges {
    Ranges::new(store.runs(id))
}

/// Adds what was known of an outer variable, as facts about its copy in a `store` at its root.
fn describe(store: &Store, past: &Past, (inner, outer): (VarId, VarId), facts: &mut Vec<Fact>) {
    let ((min, max), fact) = (past.raw_bounds(outer), |kind, value| Fact::raw(inner, kind, value));
    facts.extend([fact(Relation::AtLeast, min), fact(Relation::AtMost, max)]);
    if store.domain(inner).size() > MOST_RECORDED_VALUES {
        facts.extend(past.holes(outer, min, max).map(|hole| fact(Relation::NotEqual, hole.value)));
    } else if min < max {
        let is_hole =
            |value: &i64| (min..max).contains(value) && !past.contains(outer.into(), *value);
        let holes = store.values(inner.into()).filter(is_hole);
        facts.extend(holes.map(|value| fact(Relation::NotEqual, value)));
    }
}

/// Fixes the variables from the `first` on, by halving their domains.
fn search(space: &mut Space, first: usize) -> Result<(), Halt> {
    let mut other_halves = Vec::new();
    loop {
        let store = &space.store;
        let mut own = (first..store.len()).map(|id| VarId(id as u32));
        let Some(id) = own.find(|&id| !store.domain(id).is_fixed()) else { return Ok(()) };
        let (min, max) = store.bounds(id.into());
        let mut half = Fact::at_most(id, min.wrapping_add_unsigned(max.abs_diff(min) / 2));
        other_halves.push((store.level(), !half));
        loop {
            space.store.push_level();
            let Err(halt) = space.assume(half).and_then(|()| space.propagate(&mut ())) else {
                break;
            };
            let (Halt::Failed(_), Some((level, other))) = (halt, other_halves.pop()) else {
                return Err(halt);
            };
            space.undo_to(level);
            half = other;
        }
    }
}
