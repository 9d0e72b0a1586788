//! The history of a search that learns: every change in order, with what caused it.
//!
//! A plain search saves a domain once a level. While the store is recording it saves the domain at
//! every change, so the trail is chronological, and a change is known by its *position* on it. Each
//! saved domain links to the variable's previous change, which is how [`Past`] reads earlier domains.
//! Every change enforces one fact: a removal of several values is recorded value by value.

use super::{Atoms, Conflict, Events, Lit, Literals, SavedDomain, Store, ones};
use crate::fact::{Fact, Relation};
use crate::var::{IntVar, ModelId, VarId};

/// Where a change stands on the trail. Position 0 stands for all that is true at the root.
pub(crate) type Position = u32;

/// Set in [`Domain::saved_on`](super::Domain), whose other bits are then the position of the
/// variable's last change. No level is this high, so the domain is saved at its next change too.
const RECORDED: u32 = 1 << 31;

/// The changes that one branch may make beyond a few for each variable, at 80 bytes each. Only
/// bounds that creep towards each other make so many.
const SPARE_CHANGES: usize = 1 << 21;

/// The most facts in the reasons that one branch has written at once, at 24 bytes each.
const MOST_STATED: usize = 1 << 23;

/// The most values that one removal from the inside of a domain may be recorded as.
const MOST_REMOVED: usize = 1 << 12;

/// What made a change or found a conflict, and so who can explain it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Cause {
    /// The search chose it, or it is true at the root.
    #[default]
    Decision,
    /// A clause of two, by its other literal.
    Binary(Lit),
    /// A longer clause, by its place in the arena.
    Clause(u32),
    /// A propagator, which is asked when the reason is needed.
    Propagator { index: u32, hint: u64 },
    /// A propagator that is not asked: the domains of its scope are the reason.
    Scope(u32),
    /// These facts of [`History::stated`].
    Stated { start: u32, end: u32 },
}

/// One change. The domain before it is at the same position of the store's trail.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    /// With `relation`, the fact that was enforced. A bound that meets holes moves further.
    pub(crate) value: i64,
    /// The bounds afterwards.
    pub(crate) min: i64,
    pub(crate) max: i64,
    pub(crate) cause: Cause,
    pub(crate) level: u32,
    pub(crate) relation: Relation,
    /// Its variable had two values at the root, so the change made one literal true and no more.
    pub(crate) is_boolean: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    pub(crate) changes: Vec<Change>,
    /// Reasons that were written at once, because their evidence does not last.
    pub(crate) stated: Vec<Fact>,
    /// The propagator that is running.
    pub(crate) running: u32,
    /// The cause of the next change.
    pub(crate) cause: Cause,
    /// The fact that could not be enforced, if that is how the last conflict came about.
    pub(crate) refused: Option<Fact>,
    /// Each variable's bounds at the root.
    root_bounds: Vec<(i64, i64)>,
    most_changes: usize,
}

impl Store {
    /// Begins to record, on level 0, with no literals and nothing built in that listens. Returns the
    /// literals that there were.
    pub(crate) fn start_recording(&mut self) -> Literals {
        let (value, min, max, level, cause, is_boolean) = Default::default();
        let relation = Relation::Equal;
        self.saved_domains =
            vec![SavedDomain { id: VarId::ZERO, saved_on: RECORDED, min, max, word: 0 }];
        self.history = History {
            changes: vec![Change { value, min, max, cause, level, relation, is_boolean }],
            root_bounds: self.domains.iter().map(|domain| (domain.min, domain.max)).collect(),
            most_changes: SPARE_CHANGES + 8 * self.domains.len(),
            ..History::default()
        };
        for domain in &mut self.domains {
            (domain.saved_on, domain.built_in) = (RECORDED, Events::NONE);
            domain.awaited = domain.watched;
        }
        (self.is_recording, self.atoms) = (true, Atoms::default());
        std::mem::take(&mut self.literals)
    }

    /// Takes in a variable that has just been made.
    pub(super) fn begin_history(&mut self, id: VarId) {
        let domain = &mut self.domains[id.index()];
        domain.saved_on = RECORDED;
        self.history.root_bounds.push((domain.min, domain.max));
    }

    /// Whether changes are being recorded. Recording ends for good when the history would grow too
    /// long, and nothing can be learnt after that.
    #[inline]
    pub(crate) fn is_recording(&self) -> bool {
        self.is_recording
    }

    /// On level 0, forgets the changes so far, which need no reasons.
    pub(crate) fn forget_history(&mut self) {
        for saved in self.saved_domains.drain(1..) {
            let domain = &mut self.domains[saved.id.index()];
            domain.saved_on = RECORDED;
            self.history.root_bounds[saved.id.index()] = (domain.min, domain.max);
        }
        self.history.changes.truncate(1);
        self.history.stated.clear();
        self.literals.forget_trail();
    }

    /// Forgets the changes above a lower level, which are about to be undone, and reports each
    /// literal that was true.
    #[inline]
    pub(crate) fn undo_history(&mut self, level: usize, mut opened: impl FnMut(Lit)) {
        let start = self.levels[level];
        self.history.changes.truncate(start.domains);
        self.history.stated.truncate(start.stated);
        self.literals.undo_to(start.literals, &mut opened);
        self.literals.undo_late(start.domains as Position, opened);
    }

    /// The position of a level's decision.
    #[inline]
    pub(crate) fn start_of(&self, level: usize) -> Position {
        self.levels[level - 1].domains as Position
    }

    /// The position of the next change.
    #[inline]
    pub(crate) fn now(&self) -> Position {
        self.saved_domains.len() as Position
    }

    /// The domains as they were before the change at this position.
    #[inline]
    pub(crate) fn past(&self, position: Position) -> Past<'_> {
        Past { store: self, position }
    }

    #[inline]
    pub(crate) fn change(&self, position: Position) -> &Change {
        &self.history.changes[position as usize]
    }

    /// The variable of a change, and its domain beforehand.
    #[inline]
    pub(crate) fn before(&self, position: Position) -> &SavedDomain {
        &self.saved_domains[position as usize]
    }

    /// The fact that a change enforced.
    #[inline]
    pub(crate) fn enforced(&self, position: Position) -> Fact {
        let change = self.change(position);
        Fact::raw(self.before(position).id, change.relation, change.value)
    }

    /// The positions of a variable's changes, the latest first.
    #[inline]
    pub(crate) fn changes_of(&self, id: VarId) -> impl Iterator<Item = Position> {
        let mut next = self.domain(id).saved_on & !RECORDED;
        std::iter::from_fn(move || {
            let position = next;
            (position != 0).then(|| {
                next = self.before(position).saved_on & !RECORDED;
                position
            })
        })
    }

    /// The change that made a true fact true.
    #[inline]
    pub(crate) fn position_of(&self, fact: Fact) -> Position {
        debug_assert!(self.entails(fact), "{fact:?} is in a reason, but is not true");
        let (mut changes, value) = (self.changes_of(fact.id), fact.value);
        let found = match fact.relation {
            Relation::AtLeast => changes.find(|&at| self.before(at).min < value),
            Relation::AtMost => changes.find(|&at| self.before(at).max > value),
            Relation::Equal => changes.next(),
            Relation::NotEqual => changes.find(|&at| self.had(self.before(at), at, value)),
        };
        found.unwrap_or(0)
    }

    /// Whether a variable had a value before its change at `at`, given that it had lost it after.
    #[inline]
    fn had(&self, before: &SavedDomain, at: Position, value: i64) -> bool {
        let (domain, change) = (self.domain(before.id), self.change(at));
        if value < before.min || value > before.max {
            false
        } else if domain.is_small() {
            before.word >> domain.position(value) & 1 != 0
        } else {
            // A hole is marked only if it was cut between the bounds, and is never marked again.
            (change.relation, change.value) == (Relation::NotEqual, value)
                || before.word == 0
                || !self.is_hole(domain, value)
        }
    }

    /// A variable's bounds at the root. Unless the store records, ask only on level 0.
    #[inline]
    pub(crate) fn root_bounds(&self, id: VarId) -> (i64, i64) {
        let present = || (self.domain(id).min, self.domain(id).max);
        self.history.root_bounds.get(id.index()).copied().unwrap_or_else(present)
    }

    /// Gives the reason of the changes that follow, or of a conflict.
    #[inline]
    pub(crate) fn state_reason(&mut self, facts: impl IntoIterator<Item = Fact>) {
        if self.is_recording {
            let History { stated, cause, refused, .. } = &mut self.history;
            let start = stated.len() as u32;
            stated.extend(facts);
            (*cause, *refused) = (Cause::Stated { start, end: stated.len() as u32 }, None);
            self.is_recording = stated.len() < MOST_STATED;
        }
    }

    /// Enforces a fact and records it, with the current cause.
    #[inline(never)]
    pub(super) fn record(&mut self, fact: Fact) -> Result<(), Conflict> {
        if self.entails(fact) {
            return Ok(());
        }
        if self.refutes(fact) {
            return self.refuse(fact);
        }
        self.record_undecided(fact, self.history.cause);
        Ok(())
    }

    /// Enforces a fact that is neither true nor false, and records it.
    #[inline]
    pub(crate) fn record_undecided(&mut self, fact: Fact, cause: Cause) {
        let Fact { id, relation, value, .. } = fact;
        let domain = self.domain(id);
        match relation {
            Relation::Equal => self.cut_to(id, value),
            Relation::AtLeast => self.cut_below(id, value),
            Relation::AtMost => self.cut_above(id, value),
            Relation::NotEqual if value == domain.min => self.cut_below(id, value + 1),
            Relation::NotEqual if value == domain.max => self.cut_above(id, value - 1),
            Relation::NotEqual if domain.is_small() => {
                self.shrink(id, domain.min, domain.max, domain.word ^ 1 << domain.position(value));
            }
            Relation::NotEqual => self.cut_holes(id, value, value),
        }
        let since = self.note_change(fact, cause, self.atoms.is_boolean(id));
        self.follow_change(fact, since);
    }

    /// Records the change that has just enforced a fact. Returns the position from which its
    /// literals are true.
    #[inline(always)]
    pub(super) fn note_change(&mut self, fact: Fact, cause: Cause, is_boolean: bool) -> Position {
        let (Fact { id, relation, value, .. }, position) = (fact, self.now() - 1);
        let domain = &mut self.domains[id.index()];
        domain.saved_on = RECORDED | position;
        let (min, max, level) = (domain.min, domain.max, self.level);
        self.history.changes.push(Change { value, min, max, cause, level, relation, is_boolean });
        self.is_recording &= (position as usize) < self.history.most_changes;
        if level == 0 { 0 } else { position }
    }

    /// Fails, and remembers the weakest form of the fact that is still false.
    #[cold]
    pub(super) fn refuse(&mut self, fact: Fact) -> Result<(), Conflict> {
        if self.is_recording {
            let domain = self.domain(fact.id);
            let weakest = match fact.relation {
                Relation::AtLeast => !Fact::raw(fact.id, Relation::AtMost, domain.max),
                Relation::AtMost => !Fact::raw(fact.id, Relation::AtLeast, domain.min),
                _ => fact,
            };
            self.history.refused = Some(weakest).filter(|fact| fact.id != VarId::ZERO);
            if weakest.id == VarId::ZERO {
                // No fact about a variable says what was asked for, so none can be explained.
                self.blame_scope();
            }
        }
        Err(Conflict(()))
    }

    /// Has the scope explain a change that its propagator did not ask for as one fact.
    fn blame_scope(&mut self) {
        self.history.cause = Cause::Scope(self.history.running);
    }

    /// Removes the values of a small domain whose bits are set, each as a change of its own.
    pub(super) fn record_bits(&mut self, id: VarId, lost: u64) -> Result<(), Conflict> {
        let base = self.domain(id).base;
        ones(lost).try_for_each(|bit| self.exclude(id, base + bit as i64))
    }

    /// Removes `low..=high`, which lies within the bounds: value by value, unless a long range is
    /// at one end.
    pub(super) fn record_range(&mut self, id: VarId, low: i64, high: i64) -> Result<(), Conflict> {
        let (domain, cause) = (*self.domain(id), self.history.cause);
        if low == high {
            return self.record(Fact::raw(id, Relation::NotEqual, low));
        }
        if high.abs_diff(low) >= 64 && (low == domain.min || high == domain.max) {
            self.blame_scope();
            self.record(match low == domain.min {
                true => !Fact::raw(id, Relation::AtMost, high),
                false => !Fact::raw(id, Relation::AtLeast, low),
            })?;
            self.history.cause = cause;
            return Ok(());
        }
        let var = IntVar::new(id, ModelId::ANY);
        let mut from = i128::from(low);
        for _ in 0..MOST_REMOVED {
            let Some(value) = self.next_value(var, from).filter(|&value| value <= high) else {
                return Ok(());
            };
            self.exclude(id, value)?;
            from = i128::from(value) + 1;
        }
        self.is_recording = false;
        self.exclude_range(id, low, high)
    }
}

/// The domains as they were just before a change that is to be
/// [explained](crate::Propagator::explain), or at a conflict.
#[derive(Clone, Copy)]
pub struct Past<'a> {
    store: &'a Store,
    position: Position,
}

impl Past<'_> {
    #[inline]
    pub(crate) fn raw_bounds(&self, id: VarId) -> (i64, i64) {
        let domain = self.store.domain(id);
        let (mut bounds, mut last) = ((domain.min, domain.max), domain.saved_on & !RECORDED);
        while last >= self.position {
            let before = self.store.before(last);
            (bounds, last) = ((before.min, before.max), before.saved_on & !RECORDED);
        }
        bounds
    }

    /// The smallest and the largest value.
    #[inline]
    pub fn bounds(&self, var: IntVar) -> (i64, i64) {
        var.apply_to_bounds(self.raw_bounds(var.id))
    }

    /// The smallest value.
    #[inline]
    pub fn min(&self, var: IntVar) -> i64 {
        self.bounds(var).0
    }

    /// The largest value.
    #[inline]
    pub fn max(&self, var: IntVar) -> i64 {
        self.bounds(var).1
    }

    /// The value, if only one was left.
    #[inline]
    pub fn value(&self, var: IntVar) -> Option<i64> {
        let (min, max) = self.bounds(var);
        (min == max).then_some(min)
    }

    /// Whether the value was possible.
    #[inline]
    pub fn contains(&self, var: IntVar, value: i64) -> bool {
        !self.entails(Fact::not_equal(var, value))
    }

    /// Whether the fact was true of every value.
    #[inline]
    pub fn entails(&self, fact: Fact) -> bool {
        self.store.entails(fact) && self.store.position_of(fact) < self.position
    }

    /// Whether the root's bounds alone make a bound true.
    #[inline]
    pub(crate) fn entails_at_root(&self, bound: Fact) -> bool {
        let (min, max) = self.store.root_bounds(bound.id);
        bound.admits(min) && bound.admits(max)
    }

    /// The bounds at the root, where no fact needs to be given in a reason.
    #[inline]
    pub(crate) fn root_bounds(&self, var: IntVar) -> (i64, i64) {
        var.apply_to_bounds(self.store.root_bounds(var.id))
    }

    #[inline]
    pub(crate) fn raw_root_bounds(&self, id: VarId) -> (i64, i64) {
        self.store.root_bounds(id)
    }

    /// The values in `low..=high` that a variable had lost one at a time above the root.
    pub(crate) fn holes(&self, id: VarId, low: i64, high: i64) -> impl Iterator<Item = Fact> {
        let earlier = self.store.changes_of(id).skip_while(|&at| at >= self.position);
        earlier.map(|at| self.store.enforced(at)).filter(move |fact| {
            fact.relation == Relation::NotEqual && (low..=high).contains(&fact.value)
        })
    }
}
