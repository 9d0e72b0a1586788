//! Literals: the facts that clauses mention, each with a number and a cached truth value.
//!
//! An *atom* is `x >= v` or `x = v`, and a literal is an atom or its negation. No clauses tie the
//! atoms of a variable to each other: the domain is the truth, and [the atoms follow it](super::atoms).

use std::collections::BinaryHeap;
use std::ops::Not;

use super::{Cause, Conflict, Position, Store};
use crate::fact::{Fact, Relation};
use crate::var::VarId;

/// Twice the number of an atom, plus one for its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Lit(pub(crate) u32);

impl Lit {
    /// Stands where there is no literal.
    pub(crate) const NONE: Self = Self(u32::MAX);

    #[inline]
    pub(crate) fn of_atom(atom: usize) -> Self {
        Self(2 * atom as u32)
    }

    #[inline]
    pub(crate) fn atom(self) -> usize {
        self.0 as usize / 2
    }

    #[inline]
    pub(crate) fn is_negated(self) -> bool {
        self.0 & 1 != 0
    }

    #[inline]
    pub(crate) fn negated_if(self, is_negated: bool) -> Self {
        Self(self.0 ^ u32::from(is_negated))
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Lit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self.negated_if(true)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Truth {
    Open,
    True,
    False,
}

/// What a literal says.
#[derive(Clone, Copy, Debug)]
struct Meaning {
    value: i64,
    id: VarId,
    relation: Relation,
    /// Its variable has no other atom, and takes `value` where the literal is true.
    is_boolean: bool,
}

/// Which literals there are, which are true, and since when.
#[derive(Clone, Debug, Default)]
pub(crate) struct Literals {
    /// Indexed by literal, as is `truths`.
    meanings: Vec<Meaning>,
    truths: Vec<Truth>,
    /// For each atom that has a value, the change that gave it one.
    positions: Vec<Position>,
    /// The true literals in order, but for those that were true when they were made.
    pub(super) trail: Vec<Lit>,
    /// How many of the trail have been handed to the clauses.
    taken: usize,
    /// The literals that were true when they were made, each with the position since which.
    late: BinaryHeap<(Position, Lit)>,
    /// Atoms that can be used again.
    spare: Vec<Lit>,
}

impl Literals {
    /// The number of atoms.
    pub(crate) fn len(&self) -> usize {
        self.positions.len()
    }

    #[inline]
    pub(crate) fn truth(&self, lit: Lit) -> Truth {
        self.truths[lit.index()]
    }

    /// The change that gave a literal its truth value.
    #[inline]
    pub(crate) fn position(&self, lit: Lit) -> Position {
        self.positions[lit.atom()]
    }

    #[inline]
    pub(crate) fn fact(&self, lit: Lit) -> Fact {
        let Meaning { value, id, relation, .. } = self.meanings[lit.index()];
        Fact::raw(id, relation, value)
    }

    /// Whether a literal has become true that nobody has [taken](Self::take).
    #[inline]
    pub(crate) fn has_news(&self) -> bool {
        self.taken < self.trail.len()
    }

    /// The next literal that has become true.
    #[inline]
    pub(crate) fn take(&mut self) -> Option<Lit> {
        self.trail.get(self.taken).copied().inspect(|_| self.taken += 1)
    }

    /// Numbers a fact, which is then open.
    pub(super) fn add(&mut self, fact: Fact, is_boolean: bool) -> Lit {
        let pair = [fact, !fact].map(|Fact { value, id, relation, .. }| Meaning {
            value,
            id,
            relation,
            is_boolean,
        });
        if let Some(atom) = self.spare.pop() {
            self.meanings[atom.index()..][..2].copy_from_slice(&pair);
            self.clear(atom);
            return atom;
        }
        self.meanings.extend(pair);
        self.truths.extend([Truth::Open; 2]);
        self.positions.push(0);
        Lit::of_atom(self.len() - 1)
    }

    /// Gives back an open atom that nothing mentions. It is kept true, so that nobody decides it.
    pub(super) fn release(&mut self, atom: Lit) {
        self.mark(atom, 0);
        self.spare.push(atom);
    }

    #[inline]
    fn mark(&mut self, lit: Lit, position: Position) {
        self.truths[lit.index()] = Truth::True;
        self.truths[(!lit).index()] = Truth::False;
        self.positions[lit.atom()] = position;
    }

    /// Makes a literal true, if it is open.
    #[inline]
    pub(super) fn set(&mut self, lit: Lit, position: Position) {
        if self.truth(lit) == Truth::Open {
            self.mark(lit, position);
            self.trail.push(lit);
        }
    }

    /// Makes a new literal true since an earlier change.
    pub(super) fn set_late(&mut self, lit: Lit, position: Position) {
        self.mark(lit, position);
        self.late.push((position, lit));
    }

    #[inline]
    fn clear(&mut self, lit: Lit) {
        self.truths[lit.index()] = Truth::Open;
        self.truths[(!lit).index()] = Truth::Open;
    }

    /// Opens the literals from `length` on the trail, and reports each as it was.
    #[inline]
    pub(super) fn undo_to(&mut self, length: usize, mut opened: impl FnMut(Lit)) {
        for at in length..self.trail.len() {
            let lit = self.trail[at];
            self.clear(lit);
            opened(lit);
        }
        self.trail.truncate(length);
        self.taken = self.taken.min(length);
    }

    /// The same for the late ones, from the change at `position` on.
    #[inline]
    pub(super) fn undo_late(&mut self, position: Position, mut opened: impl FnMut(Lit)) {
        while let Some(&(_, lit)) = self.late.peek().filter(|late| late.0 >= position) {
            self.late.pop();
            self.clear(lit);
            opened(lit);
        }
    }

    /// On level 0, forgets the order of the literals that are true.
    pub(super) fn forget_trail(&mut self) {
        self.trail.clear();
        self.taken = 0;
    }
}

impl Store {
    /// Makes a literal true, for a clause whose others are false.
    #[inline(always)]
    pub(crate) fn force<const RECORDS: bool>(
        &mut self,
        lit: Lit,
        cause: Cause,
    ) -> Result<(), Conflict> {
        let fact = self.literals.fact(lit);
        if !RECORDS {
            self.enforce(fact)?;
            self.literals.set(lit, 0);
        } else if self.literals.truth(lit) == Truth::False {
            (self.history.cause, self.history.refused) = (cause, Some(fact));
            return Err(Conflict(()));
        } else if self.literals.meanings[lit.index()].is_boolean {
            self.cut_to(fact.id, fact.value);
            let since = self.note_change(fact, cause, true);
            self.literals.set(lit, since);
        } else {
            self.record_undecided(fact, cause);
        }
        Ok(())
    }
}
