//! A store with its rules attached, and the loop that takes it to a fixpoint.

use std::sync::Arc;

use smallvec::SmallVec;

use super::clauses::Clauses;
use super::propagators::Propagators;
use super::queue::{Queue, State, Watcher};
use super::wiring::Wiring;
use super::{Context, Hook, NO_RULE, Priority, Propagated, Remainder, RuleId, Stop};
use crate::fact::Fact;
use crate::random::mix;
use crate::store::{Conflict, Events, Store};
use crate::var::VarId;

/// Why propagation ended before its fixpoint. The space must be undone before it is used again.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Halt {
    Failed(Culprit),
    /// By a limit: nothing is known of this node.
    Stopped,
}

/// What found a conflict.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Culprit {
    Propagator(u32),
    Clause(u32),
    Disequality(VarId, VarId),
    /// A decision, a given or a bound that the domains already ruled out.
    Fact(VarId),
}

/// What one kind of rule has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effort {
    pub(crate) runs: u64,
    pub(crate) prunings: u64,
    pub(crate) failures: u64,
}

/// Everything that one thread needs in order to search a model.
#[derive(Clone)]
pub(crate) struct Space {
    pub(crate) store: Store,
    pub(crate) wiring: Arc<Wiring>,
    pub(crate) clauses: Clauses,
    pub(crate) stop: Stop,
    /// Indexed as [`Wiring::kinds`].
    pub(crate) efforts: Vec<Effort>,
    pub(super) propagators: Propagators,
    pub(super) queue: Queue,
    /// Events that clauses and disequalities have yet to see.
    pub(super) unseen: Vec<(VarId, Events)>,
    /// The stretches of work that the current propagation has taken.
    pub(super) stretches: usize,
}

impl Space {
    /// Takes back every level above `level`. If there is none, changes that have yet to be
    /// propagated stay, and so must their events.
    #[inline]
    pub(crate) fn undo_to(&mut self, level: usize) {
        if level < self.store.level() {
            self.store.undo_to(level);
            self.queue.undo_to(level);
            self.unseen.clear();
        }
    }

    /// Makes a fact true, without propagating it.
    #[inline]
    pub(crate) fn assume(&mut self, fact: Fact) -> Result<(), Halt> {
        self.store.enforce(fact).map_err(|_| Halt::Failed(Culprit::Fact(fact.id)))
    }

    /// Adds a clause that the search has proved, on level 0, without propagating it.
    pub(crate) fn learn(&mut self, facts: impl IntoIterator<Item = Fact>) -> Result<(), Halt> {
        let added = add_clause(&mut self.clauses, &mut self.store, facts, NO_RULE);
        added.map_err(|_| Halt::Failed(Culprit::Fact(VarId::ZERO)))
    }

    /// The runs of its rules so far, each slow one counted as several.
    pub(crate) fn work(&self) -> u64 {
        self.efforts
            .iter()
            .zip(&self.wiring.run_costs)
            .map(|(effort, cost)| effort.runs * cost)
            .sum()
    }

    /// Whether a propagator is entailed. Ask only at a fixpoint.
    #[inline]
    pub(crate) fn is_entailed(&self, propagator: usize) -> bool {
        self.queue.state(propagator) == State::Resting
    }

    /// At the fixpoint on level 0, puts to rest for good the slow propagators that are implied, and
    /// whose kinds have seldom removed anything in another search with these `efforts`.
    pub(crate) fn retire_idle_propagators(&mut self, efforts: &[Effort]) {
        /// A slow run costs about as much as a node, so one in so many must prune to be worth it.
        const RUNS_PER_PRUNING: u64 = 16;
        for (at, about) in self.wiring.about.iter().enumerate() {
            let Effort { runs, prunings, failures } = efforts[usize::from(about.kind)];
            let is_idle = runs > RUNS_PER_PRUNING * (prunings + failures + 1);
            if is_idle && about.implied && self.queue.priority(at) == Priority::Slow {
                self.queue.entail(at, 0);
            }
        }
    }

    /// As [`Propagator::remainder`](super::Propagator::remainder), at a fixpoint.
    #[inline]
    pub(crate) fn write_remainder(&self, propagator: usize, remainder: &mut Remainder) -> bool {
        if self.is_entailed(propagator) {
            return remainder.settle();
        }
        self.propagators.get(propagator).write_remainder(&self.store, remainder)
    }

    /// The first undecided fact that a propagator recommends.
    #[inline]
    pub(crate) fn advice(&mut self) -> Option<Fact> {
        /// With more advisers than this, each node asks only some, so that a descent is not quadratic.
        const MOST_ASKED: usize = 256;
        let (store, mut groups) = (&self.store, self.wiring.advisers.chunks(MOST_ASKED));
        let turn = if groups.len() > 1 { mix(store.prunings()) as usize % groups.len() } else { 0 };
        let asked = groups.nth(turn)?;
        let live = asked.iter().filter(|&&at| self.queue.state(at) != State::Resting);
        live.filter_map(|&at| self.propagators.own(at).advice(store))
            .find(|&fact| store.is_undecided(fact))
    }

    /// Runs the rules until none can remove anything.
    pub(crate) fn propagate(&mut self, hook: &mut impl Hook) -> Result<(), Halt> {
        self.begin_propagation();
        self.wake();
        loop {
            while let Some((id, events)) = self.unseen.pop() {
                self.run_built_in(id, events, hook)?;
                self.wake();
            }
            let Some(propagator) = self.queue.pop() else { return Ok(()) };
            self.run(propagator, hook)?;
        }
    }

    #[inline]
    pub(super) fn begin_propagation(&mut self) {
        self.stretches = 0;
    }

    /// Looks at the limits and, each time that a long propagation has doubled, for creeping bounds.
    #[cold]
    fn end_stretch(&mut self, propagator: usize, hook: &mut impl Hook) -> Result<(), Halt> {
        /// A search for cycles gets one step for this many of propagation's, so it costs little.
        const RESTRAINT: usize = 8;
        if self.stop.is_due() {
            return Err(Halt::Stopped);
        }
        self.stretches += 1;
        let (inequalities, steps) =
            (&self.wiring.inequalities, self.stretches * Stop::STRETCH / RESTRAINT);
        if self.stretches.is_power_of_two()
            && self.stretches > 2
            && steps > RESTRAINT * inequalities.size()
            && let Some((bound, premises)) = inequalities.shortcut(&self.store, steps)
        {
            self.store.state_reason(premises);
            let result = self.store.enforce(bound);
            hook.pruned(&self.store, || self.wiring.about[propagator].rule);
            result.map_err(|_| Halt::Failed(Culprit::Propagator(propagator as u32)))?;
            self.stretches = 0;
            self.wake();
        }
        Ok(())
    }

    /// Hands the store's events to those who wait for them.
    #[inline(always)]
    pub(super) fn wake(&mut self) {
        let wiring = &*self.wiring;
        while let Some((id, events)) = self.store.take_event() {
            let domain = self.store.domain(id);
            if events.meets(domain.watched) {
                wiring.wake(id, events, &mut self.queue);
            }
            if events.meets(domain.built_in) {
                self.unseen.push((id, events.among(domain.built_in)));
            }
        }
    }

    #[inline(always)]
    fn run_built_in(
        &mut self,
        id: VarId,
        events: Events,
        hook: &mut impl Hook,
    ) -> Result<(), Halt> {
        if self.stop.after(4) {
            return Err(Halt::Stopped);
        }
        let store = &mut self.store;
        if events.meets(Events::FIXED) && !self.wiring.disequalities.of(id).is_empty() {
            let before = store.prunings();
            let result = self.wiring.disequalities.propagate::<false>(store, id);
            self.efforts[Wiring::DISEQUALITY].note(store.prunings() - before, result.is_err());
            hook.spread(store, id);
            result.map_err(|other| Halt::Failed(Culprit::Disequality(id, other)))?;
        }
        if self.clauses.mention(id) {
            let before = store.prunings();
            let result = self.clauses.propagate(store, id, events, hook);
            self.efforts[Wiring::CLAUSE].note(store.prunings() - before, result.is_err());
            result.map_err(|clause| Halt::Failed(Culprit::Clause(clause as u32)))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn call(&mut self, propagator: usize) -> Result<Propagated, Conflict> {
        let tags = &mut self.queue.tags[propagator];
        let mut context = Context { store: &mut self.store, tags, stop: &mut self.stop };
        let result = self.propagators.own(propagator).run(&mut context);
        context.tags.clear();
        result
    }

    #[inline(always)]
    pub(super) fn run(&mut self, propagator: usize, hook: &mut impl Hook) -> Result<(), Halt> {
        let (about, before) = (self.wiring.about[propagator], self.store.prunings());
        let result = self.call(propagator);
        let pruned = self.store.prunings() - before;
        self.efforts[usize::from(about.kind)].note(pruned, result.is_err());
        hook.pruned(&self.store, || about.rule);
        self.queue.set_state(propagator, State::Idle);
        let ends_stretch = self.stop.ends_stretch(about.work as usize);
        match result {
            Err(_) if ends_stretch && self.stop.is_due() => return Err(Halt::Stopped),
            Err(_) => return Err(Halt::Failed(Culprit::Propagator(propagator as u32))),
            Ok(_) if about.aliased && pruned > 0 => self.schedule(propagator),
            Ok(Propagated::Entailed) => self.queue.entail(propagator, self.store.level()),
            Ok(Propagated::Fixpoint) if pruned > 0 => {
                self.queue.set_state(propagator, State::Resting)
            }
            Ok(_) => {}
        }
        if pruned > 0 {
            self.wake();
            if matches!(result, Ok(Propagated::Fixpoint)) && !about.aliased {
                self.queue.set_state(propagator, State::Idle);
            }
        }
        if ends_stretch { self.end_stretch(propagator, hook) } else { Ok(()) }
    }

    /// Queues a propagator with all its tags.
    pub(super) fn schedule(&mut self, propagator: usize) {
        self.queue.tags[propagator].extend(&self.wiring.tags[propagator]);
        self.queue.wake(&[Watcher { propagator: propagator as u32, tag: Watcher::UNTAGGED }]);
    }

    /// The first propagation of a new space.
    ///
    /// A queue moves a bound along a chain of `n` rules one link a pass, in `n * n` steps. One
    /// sweep inwards and one outwards settle any chain or tree, in whatever order it was stated.
    pub(crate) fn start(&mut self, hook: &mut impl Hook) -> Result<(), Halt> {
        let order = self.wiring.breadth_first();
        for &propagator in order.iter().rev() {
            if self.queue.priority(propagator) == Priority::Fast {
                let about = self.wiring.about[propagator];
                let result = self.run_alone(propagator);
                hook.pruned(&self.store, || about.rule);
                if self.stop.after(about.work as usize) {
                    return Err(Halt::Stopped);
                }
                result.map_err(|_| Halt::Failed(Culprit::Propagator(propagator as u32)))?;
            }
        }
        order.into_iter().for_each(|propagator| self.schedule(propagator));
        self.propagate(hook)?;
        self.store.refit();
        self.propagators.share();
        Ok(())
    }

    /// Runs one propagator once, with all its tags, and wakes nobody.
    pub(crate) fn run_alone(&mut self, propagator: usize) -> Result<Propagated, Conflict> {
        self.queue.tags[propagator].extend(&self.wiring.tags[propagator]);
        self.call(propagator)
    }
}

impl Effort {
    #[inline]
    pub(super) fn note(&mut self, prunings: u64, failed: bool) {
        self.runs += 1;
        if prunings > 0 {
            self.prunings += prunings;
        }
        if failed {
            self.failures += 1;
        }
    }
}

/// Adds a clause on level 0, less the facts that are already false.
pub(super) fn add_clause(
    clauses: &mut Clauses,
    store: &mut Store,
    facts: impl IntoIterator<Item = Fact>,
    rule: RuleId,
) -> Result<(), Conflict> {
    let mut open = SmallVec::<[Fact; 8]>::new();
    for fact in facts {
        if store.entails(fact) {
            return Ok(());
        }
        open.extend((!store.refutes(fact)).then(|| store.as_bound(fact)));
    }
    open.sort_unstable_by_key(|fact| (fact.id, fact.relation, fact.value));
    open.dedup_by_key(|fact| (fact.id, fact.relation, fact.value));
    match open[..] {
        [] => Err(Conflict(())),
        [only] => store.enforce(only),
        _ => {
            clauses.add(store, &open, rule);
            Ok(())
        }
    }
}
