//! The loop that takes clauses and propagators to a fixpoint, recording as it goes.

use smallvec::SmallVec;

use super::database::{BINARY, Database, Visit, Watch};
use super::literals::{Lit, Literals, Truth};
use crate::fact::{Fact, Relation};
use crate::propagation::{Builder, Culprit, Effort, Halt, Hook, Lists, Space, Stopped, Wiring};
use crate::store::{Cause, Position, Store};
use crate::var::VarId;

/// Why propagation ended before its fixpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LazyHalt {
    /// The store's history has the cause.
    Conflict,
    Stopped,
    /// Its history has grown too long to keep, or a propagator forbids learning. The space is of no
    /// further use.
    Unrecorded,
}

impl From<Halt> for LazyHalt {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Failed(_) => Self::Conflict,
            Halt::Stopped => Self::Stopped,
        }
    }
}

impl From<Stopped> for LazyHalt {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

/// How long the records were when a level began.
#[derive(Clone, Copy)]
struct Level {
    position: Position,
    literals: u32,
    stated: u32,
}

/// Everything that one thread needs in order to search a model and learn from its conflicts.
#[derive(Clone)]
pub(crate) struct LazySpace {
    pub(crate) space: Space,
    pub(crate) literals: Literals,
    pub(crate) database: Database,
    levels: Vec<Level>,
    /// The first change whose atoms have yet to be set.
    followed: Position,
    /// The first true literal whose clauses have yet to be visited.
    visited: usize,
    /// The watches looked at so far, as a measure of work.
    watches_seen: u64,
}

impl LazySpace {
    /// Takes over a space that was posted for learning and has been started, and propagates it.
    pub(crate) fn new(mut space: Space) -> Result<Self, LazyHalt> {
        space.store.start_recording();

        let (literals, database) = (Literals::new(&space.store), Database::new());
        let mut lazy = Self {
            space,
            literals,
            database,
            levels: Vec::new(),
            followed: 1,
            visited: 0,
            watches_seen: 0,
        };
        lazy.database.make_room(&lazy.literals);
        lazy.take_in_clauses().map(|()| lazy)
    }

    /// Moves the clauses that rules have posted into the database, and propagates.
    fn take_in_clauses(&mut self) -> Result<(), LazyHalt> {
        let clauses = std::mem::replace(&mut self.space.clauses.literals, Lists::new());
        for clause in clauses.iter() {
            if self.space.stop.after(4 * clause.len()) {
                return Err(LazyHalt::Stopped);
            }
            self.add_clause(&mut clause.iter().map(|literal| literal.fact()))?;
        }
        self.propagate()
    }

    /// Adds variables, sums and clauses at the fixpoint on level 0, and propagates them.
    pub(crate) fn extend<T>(
        &mut self,
        post: impl FnOnce(&mut Builder) -> T,
    ) -> Result<T, LazyHalt> {
        let result = Builder::extend(&mut self.space, post).ok_or(LazyHalt::Conflict)?;
        self.literals.make_room(&self.space.store);
        self.watches_seen +=
            self.space.wiring.scopes.total() as u64 + 4 * self.store().len() as u64;
        self.take_in_clauses().map(|()| result)
    }

    /// Gets ready to be copied: the copies share the propagators, and count their efforts from zero.
    pub(crate) fn share(&mut self) {
        self.space.propagators.share();
        self.space.efforts.fill(Effort::default());
    }

    /// A measure of the propagation done so far.
    pub(crate) fn work(&self) -> u64 {
        self.space.work() + self.store().prunings() + self.watches_seen / 4
    }

    /// Adds a clause that another search has learnt, on level 0, without propagating it. It may be deleted again.
    pub(crate) fn adopt(&mut self, facts: &[Fact], conflicts: u32) -> Result<(), LazyHalt> {
        if let Some(lits) = self.open_literals(&mut facts.iter().copied())? {
            self.database.learn(&lits, lits.len() as u32, conflicts);
        }
        Ok(())
    }

    /// Adds a clause that is never deleted, on level 0, and propagates it.
    pub(crate) fn require_any(&mut self, facts: &[Fact]) -> Result<(), LazyHalt> {
        self.add_clause(&mut facts.iter().copied())?;
        self.propagate()
    }

    /// As [`require_any`](Self::require_any), without propagating.
    pub(crate) fn add_clause(
        &mut self,
        facts: &mut dyn Iterator<Item = Fact>,
    ) -> Result<(), LazyHalt> {
        if let Some(lits) = self.open_literals(facts)? {
            self.database.add(&lits);
        }
        Ok(())
    }

    /// The literals of a clause on level 0, unless it needs none: it holds, or has been made to.
    fn open_literals(
        &mut self,
        facts: &mut dyn Iterator<Item = Fact>,
    ) -> Result<Option<SmallVec<[Lit; 8]>>, LazyHalt> {
        self.follow_changes();
        let store = &mut self.space.store;
        let open: SmallVec<[Fact; 8]> = facts.filter(|&fact| !store.refutes(fact)).collect();
        if open.iter().any(|&fact| store.entails(fact)) {
            return Ok(None);
        }
        let mut lits: SmallVec<[Lit; 8]> =
            open.iter().map(|&fact| self.literals.intern(store, fact)).collect();
        lits.sort_unstable();
        lits.dedup();
        self.database.make_room(&self.literals);
        match lits[..] {
            [] => return Err(LazyHalt::Conflict),
            [only] => store.record_undecided(self.literals.fact(only), Cause::Decision),
            _ if lits.windows(2).any(|pair| pair[0] == !pair[1]) => {}
            _ => return Ok(Some(lits)),
        }
        Ok(None)
    }

    #[inline]
    pub(crate) fn store(&self) -> &Store {
        &self.space.store
    }

    #[inline]
    pub(crate) fn level(&self) -> usize {
        self.levels.len()
    }

    /// The position of a level's decision.
    #[inline]
    pub(crate) fn start_of(&self, level: usize) -> Position {
        self.levels[level - 1].position
    }

    /// Begins a level with an undecided fact, without propagating it.
    pub(crate) fn decide(&mut self, fact: Fact) {
        let store = &mut self.space.store;
        let (literals, stated) = (self.visited as u32, store.history.stated.len() as u32);
        self.levels.push(Level { position: store.now(), literals, stated });
        store.push_level();
        store.record_undecided(fact, Cause::Decision);
    }

    /// Takes back every level above `level`, and reports each literal that was true.
    #[inline]
    pub(crate) fn undo_to(&mut self, level: usize, opened: impl FnMut(Lit)) {
        let Some(&Level { position, literals, stated }) = self.levels.get(level) else { return };
        self.levels.truncate(level);
        self.space.undo_to(level);
        self.space.store.history.changes.truncate(position as usize);
        self.space.store.history.stated.truncate(stated as usize);
        self.literals.undo_to(literals as usize, position, opened);
        (self.followed, self.visited) = (position, literals as usize);
    }

    /// The literal of a true fact that is undecided at the root.
    #[inline]
    pub(crate) fn intern(&mut self, fact: Fact) -> Lit {
        self.literals.intern(&self.space.store, fact)
    }

    /// Adds a learnt clause and enforces its first literal, the only one that is not false. Of the
    /// others, the second must be the last to have become so.
    pub(crate) fn learn(&mut self, lits: &[Lit], lbd: u32, conflicts: u32) {
        self.database.make_room(&self.literals);
        let cause = match lits {
            [_] => Cause::Decision,
            _ => self.database.learn(lits, lbd, conflicts),
        };
        self.space.store.record_undecided(self.literals.fact(lits[0]), cause);
    }

    /// Deletes the less useful learnt clauses, at a fixpoint.
    pub(crate) fn reduce(&mut self, conflicts: u32) {
        self.database.reduce(&mut self.space.store, &mut self.literals, conflicts);
    }

    /// Runs the rules until none can remove anything. Clauses go first, since they are the cheapest
    /// to run and to explain.
    pub(crate) fn propagate(&mut self) -> Result<(), LazyHalt> {
        self.propagate_with(&mut ())
    }

    /// As [`propagate`](Self::propagate), in sight of a hook.
    pub(crate) fn propagate_with(&mut self, hook: &mut impl Hook) -> Result<(), LazyHalt> {
        self.space.begin_propagation();
        let result = self.run_rules(hook);
        if !self.store().is_recording() {
            return Err(LazyHalt::Unrecorded);
        }
        if result == Err(LazyHalt::Conflict) {
            self.follow_changes();
        } else if result.is_ok() && self.levels.is_empty() {
            self.space.store.forget_history();
            self.literals.assignment.trail.clear();
            (self.followed, self.visited) = (1, 0);
        }
        result
    }

    fn run_rules(&mut self, hook: &mut impl Hook) -> Result<(), LazyHalt> {
        while self.store().is_recording() {
            self.follow_changes();
            if self.visited < self.literals.assignment.trail.len() {
                self.run_clauses(hook)?;
            }
            self.space.wake();
            if let Some((fixed, _)) = self.space.unseen.pop() {
                self.run_disequalities(fixed, hook)?;
                continue;
            }
            loop {
                let Some(propagator) = self.space.queue.pop() else { return Ok(()) };
                let (history, index) = (&mut self.space.store.history, propagator as u32);
                (history.running, history.refused) = (index, None);
                history.cause = Cause::Propagator { index, hint: 0 };
                self.space.run(propagator, hook)?;
                if self.followed != self.store().now() {
                    break;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn follow_changes(&mut self) {
        while self.followed < self.space.store.now() {
            self.literals.follow(&self.space.store, self.followed);
            self.followed += 1;
        }
    }

    fn run_disequalities(&mut self, fixed: VarId, hook: &mut impl Hook) -> Result<(), LazyHalt> {
        let (before, store) = (self.space.store.prunings(), &mut self.space.store);
        store.state_reason([Fact::raw(fixed, Relation::Equal, store.domain(fixed).min)]);
        let result = self.space.wiring.disequalities.propagate::<true>(store, fixed);
        self.space.efforts[Wiring::DISEQUALITY].note(store.prunings() - before, result.is_err());
        hook.spread(self.store(), fixed);
        result
            .inspect_err(|&other| hook.failed(&self.space, Culprit::Disequality(fixed, other)))
            .map_err(|_| LazyHalt::Conflict)
    }

    fn run_clauses(&mut self, hook: &mut impl Hook) -> Result<(), LazyHalt> {
        let (before, seen, mut result) = (self.store().prunings(), self.watches_seen, Ok(()));
        while let Some(&lit) =
            self.literals.assignment.trail.get(self.visited).filter(|_| result.is_ok())
        {
            self.visited += 1;
            if !self.database.watches[lit.index()].is_empty() {
                let mut watches = std::mem::take(&mut self.database.watches[lit.index()]);
                self.watches_seen += watches.len() as u64;
                result = self.visit_watches(!lit, &mut watches, hook);
                self.database.watches[lit.index()] = watches;
            }
        }
        let prunings = self.store().prunings() - before;
        self.space.efforts[Wiring::CLAUSE].note(prunings, result.is_err());
        let is_stopped = self.space.stop.after((self.watches_seen - seen) as usize);
        if is_stopped { Err(LazyHalt::Stopped) } else { result }
    }

    /// Visits the clauses that watch a literal which has become false.
    #[inline(always)]
    fn visit_watches(
        &mut self,
        fallen: Lit,
        watches: &mut Vec<Watch>,
        hook: &mut impl Hook,
    ) -> Result<(), LazyHalt> {
        let mut kept = 0;
        for next in 0..watches.len() {
            let mut watch = watches[next];
            if self.literals.truth(watch.blocker) != Truth::True && watch.clause != BINARY {
                match self.database.visit(&self.literals, watch.clause, fallen) {
                    Visit::Stays(other) => watch.blocker = other,
                    Visit::Moved => continue,
                }
            }
            watches[kept] = watch;
            kept += 1;
            let truth = self.literals.truth(watch.blocker);
            if truth == Truth::True {
                continue;
            }
            let fact = self.literals.fact(watch.blocker);
            let cause = match watch.clause {
                BINARY => Cause::Binary(fallen.0),
                clause => Cause::Clause(clause),
            };
            if truth == Truth::False {
                let history = &mut self.space.store.history;
                (history.cause, history.refused) = (cause, Some(fact));
                watches.drain(kept..=next);
                return Err(LazyHalt::Conflict);
            }
            self.space.store.record_undecided(fact, cause);
            self.literals.follow(&self.space.store, self.followed);
            self.followed += 1;
            hook.forced(self);
        }
        watches.truncate(kept);
        Ok(())
    }
}
