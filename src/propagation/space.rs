//! A store with its rules attached, and the loop that takes it to a fixpoint.

use std::sync::Arc;

use super::propagators::Propagators;
use super::queue::{Queue, State, Watcher};
use super::wiring::Wiring;
use super::{
    ClauseId, Clauses, Context, Hook, Priority, Propagated, Remainder, Source, Stop, Stopped,
};
use crate::fact::{Fact, Relation};
use crate::random::mix;
use crate::store::{Cause, Conflict, Events, Lit, Store};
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
    Clause(ClauseId),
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

/// Everything that one thread needs in order to search a model. If it `RECORDS`, it also keeps the
/// cause of each change, for a search that [learns](super::recording).
#[derive(Clone)]
pub(crate) struct Space<const RECORDS: bool = false> {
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

impl<const RECORDS: bool> Space<RECORDS> {
    /// The one loop. Clauses go first, since they are the cheapest to run and to explain, and then
    /// disequalities, and then the queue.
    pub(super) fn run_to_fixpoint(&mut self, hook: &mut impl Hook) -> Result<(), Halt> {
        self.stretches = 0;
        self.wake();
        while !RECORDS || self.store.is_recording() {
            if RECORDS && self.store.literals.has_news() {
                self.run_clauses(hook)?;
                self.wake();
            } else if let Some((id, events)) = self.unseen.pop() {
                self.run_built_in(id, events, hook)?;
                self.wake();
            } else if let Some(propagator) = self.queue.pop() {
                self.run(propagator, hook)?;
            } else {
                break;
            }
        }
        Ok(())
    }

    /// Hands the store's events to those who wait for them.
    #[inline(always)]
    fn wake(&mut self) {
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
            if RECORDS {
                store.state_reason([Fact::raw(id, Relation::Equal, store.domain(id).min)]);
            }
            let before = store.prunings();
            let result = self.wiring.disequalities.propagate::<RECORDS>(store, id);
            self.efforts[Wiring::DISEQUALITY].note(store.prunings() - before, result.is_err());
            hook.spread(store, id);
            result.map_err(|other| Halt::Failed(Culprit::Disequality(id, other)))?;
        }
        if !RECORDS && store.catch_up(id, events) { self.run_clauses(hook) } else { Ok(()) }
    }

    fn run_clauses(&mut self, hook: &mut impl Hook) -> Result<(), Halt> {
        let (prunings, visits) = (self.store.prunings(), self.clauses.visits);
        let result = self.clauses.propagate::<RECORDS>(&mut self.store, hook);
        self.efforts[Wiring::CLAUSE].note(self.store.prunings() - prunings, result.is_err());
        if self.stop.after((self.clauses.visits - visits) as usize) {
            return Err(Halt::Stopped);
        }
        result.map_err(|clause| Halt::Failed(Culprit::Clause(clause)))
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
    fn run(&mut self, propagator: usize, hook: &mut impl Hook) -> Result<(), Halt> {
        let (about, before) = (self.wiring.about[propagator], self.store.prunings());
        if RECORDS {
            let (history, index) = (&mut self.store.history, propagator as u32);
            (history.running, history.refused) = (index, None);
            history.cause = Cause::Propagator { index, hint: 0 };
        }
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
            // To refuse a fact about no variable would blame the last propagator's scope instead.
            let result =
                if bound == Fact::FALSE { Err(Conflict(())) } else { self.store.enforce(bound) };
            hook.pruned(&self.store, || self.wiring.about[propagator].rule);
            result.map_err(|_| Halt::Failed(Culprit::Propagator(propagator as u32)))?;
            self.stretches = 0;
            self.wake();
        }
        Ok(())
    }

    /// Takes back every level above `level`. If there is none, changes that have yet to be
    /// propagated stay, and so must their events.
    #[inline]
    pub(crate) fn undo_to(&mut self, level: usize) {
        self.undo_with(level, |_| {});
    }

    /// As [`undo_to`](Self::undo_to). If it records, it reports each literal that was true.
    #[inline]
    pub(crate) fn undo_with(&mut self, level: usize, opened: impl FnMut(Lit)) {
        if level < self.store.level() {
            if RECORDS {
                self.store.undo_history(level, opened);
            }
            self.store.undo_to(level);
            self.queue.undo_to(level);
            self.unseen.clear();
        }
    }

    /// Adds a clause on level 0, without propagating it.
    pub(crate) fn add_clause(
        &mut self,
        facts: impl IntoIterator<Item = Fact>,
        source: Source,
    ) -> Result<(), Halt> {
        let added = self.clauses.add(&mut self.store, facts, source);
        added.map_err(|_| Halt::Failed(Culprit::Fact(VarId::ZERO)))
    }

    /// The facts of a clause.
    #[inline]
    pub(crate) fn clause(&self, id: ClauseId) -> impl ExactSizeIterator<Item = Fact> + Clone {
        self.clauses.lits(id).iter().map(|&lit| self.store.literals.fact(lit))
    }

    /// The variables of every clause, each as often as it is mentioned.
    pub(crate) fn clause_variables(&self) -> impl Iterator<Item = VarId> {
        self.clauses.ids().flat_map(|id| self.clause(id)).map(|fact| fact.id)
    }

    /// Whether one of a clause's facts is true.
    #[inline]
    pub(crate) fn satisfies(&self, id: ClauseId) -> bool {
        self.clause(id).any(|fact| self.store.entails(fact))
    }

    /// Gets ready to be copied: the copies share the propagators, and count their efforts from zero.
    pub(crate) fn share(&mut self) {
        self.propagators.share();
        self.efforts.fill(Effort::default());
    }

    /// The propagation done so far, in units that take as long as a run of a fast propagator. So
    /// does a change that is recorded or that a clause forces, and a visit to several watches.
    pub(crate) fn work(&self) -> u64 {
        const VISITS_PER_WORK: u64 = 8;
        let costs = self.efforts.iter().zip(&self.wiring.run_costs);
        let runs: u64 = costs.map(|(effort, cost)| effort.runs * cost).sum();
        let changes =
            if RECORDS { self.store.prunings() } else { self.efforts[Wiring::CLAUSE].prunings };
        runs + changes + self.clauses.visits / VISITS_PER_WORK + self.store.extra_work
    }
}

impl Space {
    /// Runs the rules until none can remove anything.
    #[inline]
    pub(crate) fn propagate(&mut self, hook: &mut impl Hook) -> Result<(), Halt> {
        self.run_to_fixpoint(hook)
    }

    /// Makes a fact true, without propagating it.
    #[inline]
    pub(crate) fn assume(&mut self, fact: Fact) -> Result<(), Halt> {
        self.store.enforce(fact).map_err(|_| Halt::Failed(Culprit::Fact(fact.id)))
    }

    /// At a fixpoint: begins a level with these facts and propagates them, unless that fails.
    pub(crate) fn suppose(&mut self, facts: &[Fact]) -> Result<bool, Stopped> {
        self.store.push_level();
        let assumed = facts.iter().try_for_each(|&fact| self.assume(fact));
        match assumed.and_then(|()| self.propagate(&mut ())) {
            Ok(()) => Ok(true),
            Err(Halt::Stopped) => Err(Stopped),
            Err(Halt::Failed(_)) => {
                self.undo_to(self.store.level() - 1);
                Ok(false)
            }
        }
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
