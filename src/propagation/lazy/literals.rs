//! Literals: the facts that clauses mention, each with a number and a cached truth value.
//!
//! An *atom* is `x >= v` or `x = v`, and a literal is an atom or its negation. Atoms are made when a
//! clause first needs them. No clauses tie them to each other: the domain is the truth, and each
//! change of it sets the atoms that it has crossed.

use std::collections::BinaryHeap;
use std::ops::Not;

use fixedbitset::FixedBitSet;

use crate::fact::{Fact, Relation};
use crate::store::{Position, Store, bit_range, ones};
use crate::var::VarId;

/// Twice the number of an atom, plus one for its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Lit(pub(super) u32);

impl Lit {
    /// Of an atom that stands for nothing and is always true.
    pub(crate) const NONE: Self = Self(0);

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
    pub(super) fn index(self) -> usize {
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

/// Where one variable's atoms are.
#[derive(Clone, Copy)]
enum Atoms {
    None,
    /// Of a variable with two neighbouring values: that it takes the larger.
    Boolean(Lit),
    Small(u32),
    Wide(u32),
}

/// The two kinds of atom, as indices.
const BOUND: usize = 0;
const VALUE: usize = 1;

/// The atoms of a small domain.
#[derive(Clone)]
struct Small {
    /// For each kind, the bits of the values that have an atom.
    made: [u64; 2],
    /// Where its two entries for each value begin in the table.
    start: usize,
}

/// The atoms of a wider domain: for each kind, a list sorted by value.
type Wide = [Vec<(i64, Lit)>; 2];

/// Which literals are true, and since when.
#[derive(Clone)]
pub(super) struct Assignment {
    /// Indexed by literal.
    truths: Vec<Truth>,
    /// For each atom that has a value, the change that gave it one.
    positions: Vec<Position>,
    /// The true literals in order, but for those that were true when they were made.
    pub(super) trail: Vec<Lit>,
}

impl Assignment {
    #[inline]
    fn mark(&mut self, lit: Lit, position: Position) {
        self.truths[lit.index()] = Truth::True;
        self.truths[(!lit).index()] = Truth::False;
        self.positions[lit.atom()] = position;
    }

    #[inline]
    fn set(&mut self, lit: Lit, position: Position) {
        self.mark(lit, position);
        self.trail.push(lit);
    }

    #[inline]
    fn set_if_open(&mut self, lit: Lit, position: Position) {
        if self.truths[lit.index()] == Truth::Open {
            self.set(lit, position);
        }
    }

    #[inline]
    fn clear(&mut self, lit: Lit) {
        self.truths[lit.index()] = Truth::Open;
        self.truths[(!lit).index()] = Truth::Open;
    }
}

#[derive(Clone)]
pub(crate) struct Literals {
    pub(super) assignment: Assignment,
    /// Indexed by atom.
    facts: Vec<(i64, VarId, Relation)>,
    /// Indexed by variable.
    atoms: Vec<Atoms>,
    small: Vec<Small>,
    table: Vec<Lit>,
    wide: Vec<Wide>,
    /// The literals that were true when they were made, each with the position since which.
    late: BinaryHeap<(Position, Lit)>,
    /// Atoms that can be used again.
    spare: Vec<Lit>,
}

impl Literals {
    /// Makes the atoms of the Booleans, in a store that is recording.
    pub(super) fn new(store: &Store) -> Self {
        let truths = vec![Truth::True, Truth::False];
        let (small, table, wide, late, spare) = Default::default();
        let mut literals = Self {
            assignment: Assignment { truths, positions: vec![0], trail: Vec::new() },
            facts: vec![(0, VarId::ZERO, Relation::Equal)],
            atoms: vec![Atoms::None; store.len()],
            small,
            table,
            wide,
            late,
            spare,
        };
        for id in store.ids() {
            let domain = store.domain(id);
            if domain.max.abs_diff(domain.min) == 1 {
                literals.atoms[id.index()] =
                    Atoms::Boolean(literals.new_atom(id, BOUND, domain.max));
            }
        }
        literals
    }

    /// Takes in the variables that have been added to the store.
    pub(super) fn make_room(&mut self, store: &Store) {
        self.atoms.resize(store.len(), Atoms::None);
    }

    /// The number of atoms.
    pub(crate) fn len(&self) -> usize {
        self.facts.len()
    }

    #[inline]
    pub(crate) fn truth(&self, lit: Lit) -> Truth {
        self.assignment.truths[lit.index()]
    }

    /// The change that gave a literal its truth value.
    #[inline]
    pub(crate) fn position(&self, lit: Lit) -> Position {
        self.assignment.positions[lit.atom()]
    }

    #[inline]
    pub(crate) fn fact(&self, lit: Lit) -> Fact {
        let (value, id, relation) = self.facts[lit.atom()];
        match (relation, lit.is_negated()) {
            (_, false) => Fact::raw(id, relation, value),
            (Relation::Equal, true) => Fact::raw(id, Relation::NotEqual, value),
            (_, true) => Fact::raw(id, Relation::AtMost, value - 1),
        }
    }

    /// The kind and value of a fact's atom, and whether the fact is its negation. The fact must be
    /// undecided at the root.
    #[inline]
    fn key(store: &Store, fact: Fact) -> (usize, i64, bool) {
        let (min, max) = store.root_bounds(fact.id);
        let is_unequal = fact.relation == Relation::NotEqual;
        match fact.relation {
            Relation::AtLeast => (BOUND, fact.value, false),
            Relation::AtMost => (BOUND, fact.value + 1, true),
            _ if fact.value == max => (BOUND, max, is_unequal),
            _ if fact.value == min => (BOUND, min + 1, !is_unequal),
            _ => (VALUE, fact.value, is_unequal),
        }
    }

    /// The literal of a fact that is undecided at the root, if it has one.
    #[inline]
    pub(crate) fn find(&self, store: &Store, fact: Fact) -> Option<Lit> {
        let (kind, value, is_negated) = Self::key(store, fact);
        let atom = match self.atoms[fact.id.index()] {
            Atoms::None => None,
            Atoms::Boolean(atom) => Some(atom),
            Atoms::Small(at) => {
                let bit = store.domain(fact.id).position(value) as usize;
                Some(self.table[self.small[at as usize].start + 2 * bit + kind])
                    .filter(|&atom| atom != Lit::NONE)
            }
            Atoms::Wide(at) => {
                let list = &self.wide[at as usize][kind];
                list.binary_search_by_key(&value, |entry| entry.0).ok().map(|at| list[at].1)
            }
        };
        atom.map(|atom| atom.negated_if(is_negated))
    }

    /// The literal of a fact that is undecided at the root, and is not false now.
    pub(crate) fn intern(&mut self, store: &Store, fact: Fact) -> Lit {
        if let Some(lit) = self.find(store, fact) {
            return lit;
        }
        let ((kind, value, is_negated), id) = (Self::key(store, fact), fact.id);
        let (atom, domain) = (self.new_atom(id, kind, value), store.domain(id));
        if let Atoms::None = self.atoms[id.index()] {
            self.atoms[id.index()] = if domain.is_small() {
                let start = self.table.len();
                let values = domain.position(store.root_bounds(id).1) as usize + 1;
                self.table.resize(start + 2 * values, Lit::NONE);
                self.small.push(Small { made: [0; 2], start });
                Atoms::Small(self.small.len() as u32 - 1)
            } else {
                self.wide.push(Wide::default());
                Atoms::Wide(self.wide.len() as u32 - 1)
            };
        }
        match self.atoms[id.index()] {
            Atoms::Small(at) => {
                let (small, bit) = (&mut self.small[at as usize], domain.position(value));
                small.made[kind] |= 1 << bit;
                self.table[small.start + 2 * bit as usize + kind] = atom;
            }
            Atoms::Wide(at) => {
                let list = &mut self.wide[at as usize][kind];
                list.insert(list.partition_point(|entry| entry.0 < value), (value, atom));
            }
            Atoms::None | Atoms::Boolean(_) => unreachable!("a Boolean has its atom"),
        }
        let lit = atom.negated_if(is_negated);
        if store.entails(fact) {
            let position = store.position_of(fact);
            self.assignment.mark(lit, position);
            self.late.push((position, lit));
        }
        lit
    }

    fn new_atom(&mut self, id: VarId, kind: usize, value: i64) -> Lit {
        let fact = (value, id, if kind == BOUND { Relation::AtLeast } else { Relation::Equal });
        if let Some(atom) = self.spare.pop() {
            self.facts[atom.atom()] = fact;
            self.assignment.clear(atom);
            return atom;
        }
        self.facts.push(fact);
        self.assignment.truths.extend([Truth::Open; 2]);
        self.assignment.positions.push(0);
        Lit::of_atom(self.facts.len() - 1)
    }

    /// Sets the atoms that the change at a position has decided.
    #[inline]
    pub(super) fn follow(&mut self, store: &Store, position: Position) {
        let (before, change) = (store.before(position), store.change(position));
        let since = if change.level == 0 { 0 } else { position };
        match self.atoms[before.id.index()] {
            Atoms::None => {}
            Atoms::Boolean(atom) => {
                self.assignment.set(atom.negated_if(change.max < before.max), since)
            }
            Atoms::Small(at) => self.follow_small(store, at as usize, position, since),
            Atoms::Wide(at) => self.follow_wide(store, at as usize, position, since),
        }
    }

    fn follow_small(&mut self, store: &Store, at: usize, position: Position, since: Position) {
        let (before, change) = (store.before(position), store.change(position));
        let (small, domain) = (&self.small[at], store.domain(before.id));
        let mut set = |kind: usize, bits: u64, is_negated: bool| {
            for bit in ones(bits & small.made[kind]) {
                let atom = self.table[small.start + 2 * bit + kind];
                self.assignment.set(atom.negated_if(is_negated), since);
            }
        };
        let [old_min, old_max, min, max] =
            [before.min, before.max, change.min, change.max].map(|value| domain.position(value));
        let mut kept = bit_range(min, max);
        if change.relation == Relation::NotEqual {
            kept &= !(1 << domain.position(change.value));
        }
        set(VALUE, if min == max { kept } else { 0 }, false);
        set(BOUND, bit_range(old_min, min) ^ 1 << old_min, false);
        set(BOUND, bit_range(max, old_max) ^ 1 << max, true);
        set(VALUE, before.word & !kept, true);
    }

    fn follow_wide(&mut self, store: &Store, at: usize, position: Position, since: Position) {
        let (before, change) = (store.before(position), store.change(position));
        let mut set = |kind: usize, low: i64, high: i64, is_negated: bool| {
            let list = &self.wide[at][kind];
            let from = &list[list.partition_point(|entry| entry.0 < low)..];
            for &(_, atom) in from.iter().take_while(|entry| entry.0 <= high) {
                self.assignment.set_if_open(atom.negated_if(is_negated), since);
            }
        };
        if change.min == change.max {
            set(VALUE, change.min, change.min, false);
        }
        if change.min > before.min {
            set(BOUND, before.min + 1, change.min, false);
            set(VALUE, before.min, change.min - 1, true);
        }
        if change.max < before.max {
            set(BOUND, change.max + 1, before.max, true);
            set(VALUE, change.max + 1, before.max, true);
        }
        if change.relation == Relation::NotEqual {
            set(VALUE, change.value, change.value, true);
        }
    }

    /// Opens the literals from `length` on the trail and from the change at `position` on, and
    /// reports each as it was.
    #[inline]
    pub(super) fn undo_to(
        &mut self,
        length: usize,
        position: Position,
        mut opened: impl FnMut(Lit),
    ) {
        for at in length..self.assignment.trail.len() {
            let lit = self.assignment.trail[at];
            self.assignment.clear(lit);
            opened(lit);
        }
        self.assignment.trail.truncate(length);
        while let Some(&(_, lit)) = self.late.peek().filter(|late| late.0 >= position) {
            self.late.pop();
            self.assignment.clear(lit);
            opened(lit);
        }
    }

    /// Drops the open atoms of wide domains that no clause uses, of which there could be no end.
    pub(super) fn collect(&mut self, used: &FixedBitSet) {
        for list in self.wide.iter_mut().flatten() {
            list.retain(|&(_, atom)| {
                let is_kept =
                    used[atom.atom()] || self.assignment.truths[atom.index()] != Truth::Open;
                if !is_kept {
                    self.assignment.mark(atom, 0);
                    self.spare.push(atom);
                }
                is_kept
            });
        }
    }
}
