//! Each variable's atoms: making one when a clause first needs it, and setting those that a change
//! of the domain has decided.
//!
//! While the store records, each change sets its atoms at once. Otherwise a change costs nothing
//! here, and the atoms [catch up](Store::catch_up) when the clauses get their turn.

use fixedbitset::FixedBitSet;

use super::sorted::Sorted;
use super::{Cells, Events, Lit, Position, Store, Truth, bit_range, ones};
use crate::fact::{Fact, Relation};
use crate::var::VarId;

/// The two kinds of atom, as indices.
const BOUND: usize = 0;
const VALUE: usize = 1;

/// Where one variable's atoms are.
#[derive(Clone, Copy, Debug)]
enum Place {
    None,
    /// Of a variable with two neighbouring values: that it takes the larger.
    Boolean(Lit),
    Small(u32),
    Wide(u32),
}

/// The atoms of a small domain.
#[derive(Clone, Debug)]
struct Small {
    /// For each kind, the bits of the values that have an atom.
    made: [u64; 2],
    /// Where its two entries for each value begin in the table.
    start: usize,
    /// The word that they last caught up with.
    followed: Cells,
}

/// The atoms of a wider domain.
#[derive(Clone, Debug)]
struct Wide {
    of_kind: [Sorted<Lit>; 2],
    /// The bounds that they last caught up with.
    followed: Cells,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Atoms {
    /// Indexed by variable, as far as the last that has any.
    places: Vec<Place>,
    small: Vec<Small>,
    table: Vec<Lit>,
    wide: Vec<Wide>,
}

impl Atoms {
    #[inline]
    fn place(&self, id: VarId) -> Place {
        self.places.get(id.index()).copied().unwrap_or(Place::None)
    }

    #[inline]
    pub(super) fn is_boolean(&self, id: VarId) -> bool {
        matches!(self.place(id), Place::Boolean(_))
    }
}

impl Store {
    /// The kind and value of a fact's atom, and whether the fact is its negation.
    #[inline]
    fn key(&self, fact: Fact) -> (usize, i64, bool) {
        let (min, max) = self.root_bounds(fact.id);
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
    pub(crate) fn find_literal(&self, fact: Fact) -> Option<Lit> {
        let (kind, value, is_negated) = self.key(fact);
        let atom = match self.atoms.place(fact.id) {
            Place::None => None,
            Place::Boolean(atom) => Some(atom),
            Place::Small(at) => {
                let bit = self.domain(fact.id).position(value) as usize;
                Some(self.atoms.table[self.atoms.small[at as usize].start + 2 * bit + kind])
                    .filter(|&atom| atom != Lit::NONE)
            }
            Place::Wide(at) => self.atoms.wide[at as usize].of_kind[kind].get(value),
        };
        atom.map(|atom| atom.negated_if(is_negated))
    }

    /// The literal of a fact that is undecided at the root, and is not false now. Unless the store
    /// records, it must be on level 0.
    pub(crate) fn intern(&mut self, fact: Fact) -> Lit {
        if let Some(lit) = self.find_literal(fact) {
            return lit;
        }
        let ((kind, value, is_negated), id) = (self.key(fact), fact.id);
        let (min, max) = self.root_bounds(id);
        let is_new = matches!(self.atoms.place(id), Place::None);
        let relation = if kind == BOUND { Relation::AtLeast } else { Relation::Equal };
        let is_boolean = is_new && max.abs_diff(min) == 1;
        let atom = self.literals.add(Fact::raw(id, relation, value), is_boolean);
        if is_new {
            let place = if is_boolean { Place::Boolean(atom) } else { self.new_place(id, max) };
            self.atoms.places.resize(self.atoms.places.len().max(id.index() + 1), Place::None);
            self.atoms.places[id.index()] = place;
        }
        match self.atoms.place(id) {
            Place::None | Place::Boolean(_) => {}
            Place::Small(at) => {
                let bit = self.domain(id).position(value);
                let small = &mut self.atoms.small[at as usize];
                small.made[kind] |= 1 << bit;
                self.atoms.table[small.start + 2 * bit as usize + kind] = atom;
            }
            Place::Wide(at) => self.atoms.wide[at as usize].of_kind[kind].insert(value, atom),
        }
        let lit = atom.negated_if(is_negated);
        if self.entails(fact) {
            self.literals.set_late(lit, self.position_of(fact));
        }
        lit
    }

    fn new_place(&mut self, id: VarId, root_max: i64) -> Place {
        let domain = *self.domain(id);
        if domain.is_small() {
            let (start, values) = (self.atoms.table.len(), domain.position(root_max) as usize + 1);
            let followed = self.add_cells([domain.word]);
            self.atoms.table.resize(start + 2 * values, Lit::NONE);
            self.atoms.small.push(Small { made: [0; 2], start, followed });
            Place::Small(self.atoms.small.len() as u32 - 1)
        } else {
            let followed = self.add_cells([domain.min as u64, domain.max as u64]);
            self.atoms.wide.push(Wide { of_kind: Default::default(), followed });
            Place::Wide(self.atoms.wide.len() as u32 - 1)
        }
    }

    /// Has a variable's events reported wherever they decide this literal of a clause. The one
    /// exception is a hole in a wide domain that makes `x != v` true: finding that costs a step for
    /// each atom, and a literal that is true and seems open does no harm.
    pub(crate) fn listen_for(&mut self, lit: Lit) {
        let Fact { id, relation, .. } = self.literals.fact(lit);
        let minds_holes = relation == Relation::Equal
            || (relation == Relation::NotEqual && self.domain(id).is_small());
        self.listen_built_in(id, if minds_holes { Events::ANY } else { Events::MIN | Events::MAX });
    }

    /// Sets the atoms that the changes behind these events have decided, where nothing records.
    /// Returns whether the clauses have any to see.
    #[inline(always)]
    pub(crate) fn catch_up(&mut self, id: VarId, events: Events) -> bool {
        match self.atoms.place(id) {
            Place::None => return false,
            // The events may be older than the atom.
            Place::Boolean(_) if !self.domain(id).is_fixed() => {}
            Place::Boolean(atom) => self.follow_boolean(id, atom, 0),
            Place::Small(at) => self.catch_up_small(id, at),
            Place::Wide(at) => self.catch_up_wide(id, at, events),
        }
        self.literals.has_news()
    }

    fn catch_up_small(&mut self, id: VarId, at: u32) {
        let cell = self.atoms.small[at as usize].followed.at(0);
        self.follow_small(id, at, self.get(cell), 0);
        self.set(cell, self.domain(id).word);
    }

    fn catch_up_wide(&mut self, id: VarId, at: u32, events: Events) {
        let (cells, domain) = (self.atoms.wide[at as usize].followed, *self.domain(id));
        let [min, max] = [0, 1].map(|at| self.get(cells.at(at)) as i64);
        self.follow_bounds(id, at, (min, max), 0);
        self.set(cells.at(0), domain.min as u64);
        self.set(cells.at(1), domain.max as u64);
        if events.meets(Events::ANY) && domain.word != 0 {
            self.follow_holes(id, at, (domain.min, domain.max), 0);
        }
    }

    /// Sets the atoms that the latest change has decided, which enforced this fact.
    #[inline]
    pub(super) fn follow_change(
        &mut self,
        Fact { id, relation, value, .. }: Fact,
        since: Position,
    ) {
        let before = *self.before(self.now() - 1);
        match self.atoms.place(id) {
            Place::None => {}
            Place::Boolean(atom) => self.follow_boolean(id, atom, since),
            Place::Small(at) => self.follow_small(id, at, before.word, since),
            Place::Wide(at) => {
                self.follow_bounds(id, at, (before.min, before.max), since);
                if relation == Relation::NotEqual {
                    self.follow_holes(id, at, (value, value), since);
                }
            }
        }
    }

    #[inline]
    fn follow_boolean(&mut self, id: VarId, atom: Lit, since: Position) {
        let is_false = self.domain(id).max < self.literals.fact(atom).value;
        self.literals.set(atom.negated_if(is_false), since);
    }

    fn follow_small(&mut self, id: VarId, at: u32, before: u64, since: Position) {
        let (small, word) = (&self.atoms.small[at as usize], self.domain(id).word);
        let mut set = |kind: usize, bits: u64, is_negated: bool| {
            for bit in ones(bits & small.made[kind]) {
                let atom = self.atoms.table[small.start + 2 * bit + kind];
                self.literals.set(atom.negated_if(is_negated), since);
            }
        };
        set(VALUE, if word.is_power_of_two() { word } else { 0 }, false);
        if small.made[BOUND] != 0 {
            let [old_min, min] = [before, word].map(|word| u64::from(word.trailing_zeros()));
            let [old_max, max] = [before, word].map(|word| u64::from(word.ilog2()));
            set(BOUND, bit_range(old_min, min) ^ 1 << old_min, false);
            set(BOUND, bit_range(max, old_max) ^ 1 << max, true);
        }
        set(VALUE, before & !word, true);
    }

    fn follow_bounds(&mut self, id: VarId, at: u32, before: (i64, i64), since: Position) {
        let (wide, domain) = (&self.atoms.wide[at as usize], self.domain(id));
        let ((old_min, old_max), min, max) = (before, domain.min, domain.max);
        let mut set = |kind: usize, low: i64, high: i64, is_negated: bool| {
            let set = |_, atom: Lit| self.literals.set(atom.negated_if(is_negated), since);
            wide.of_kind[kind].visit(low, high, set);
        };
        if min == max {
            set(VALUE, min, min, false);
        }
        if min > old_min {
            set(BOUND, old_min + 1, min, false);
            set(VALUE, old_min, min - 1, true);
        }
        if max < old_max {
            set(BOUND, max + 1, old_max, true);
            set(VALUE, max + 1, old_max, true);
        }
    }

    fn follow_holes(&mut self, id: VarId, at: u32, (low, high): (i64, i64), since: Position) {
        let values = std::mem::take(&mut self.atoms.wide[at as usize].of_kind[VALUE]);
        values.visit(low, high, |value, atom| {
            if self.literals.truth(atom) == Truth::Open && !self.has(id, value) {
                self.literals.set(!atom, since);
            }
        });
        self.atoms.wide[at as usize].of_kind[VALUE] = values;
    }

    /// Drops the open atoms of wide domains that are not `used`, of which there could be no end.
    pub(crate) fn collect_atoms(&mut self, used: &FixedBitSet) {
        for atoms in self.atoms.wide.iter_mut().flat_map(|wide| &mut wide.of_kind) {
            atoms.retain(|atom| {
                let is_kept = used[atom.atom()] || self.literals.truth(atom) != Truth::Open;
                if !is_kept {
                    self.literals.release(atom);
                }
                is_kept
            });
        }
    }
}
