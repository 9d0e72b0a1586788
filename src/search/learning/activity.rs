//! Activity (VSIDS): how much each atom and each variable has had to do with recent conflicts.

use crate::store::{Lit, Literals, Truth};
use crate::var::VarId;

const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Atom {
    activity: f32,
    /// Its place in the heap.
    place: u32,
    /// Whether it was false when it last had a value: its *saved phase*.
    was_false: bool,
}

#[derive(Clone)]
pub(super) struct Activity {
    atoms: Vec<Atom>,
    /// A binary heap of the atoms that have been in a conflict, with every open one among them.
    heap: Vec<(f32, u32)>,
    /// Indexed by variable.
    pub(super) variables: Vec<f32>,
    /// What a conflict adds. Raising it makes the earlier ones fade.
    increment: f32,
}

impl Activity {
    /// A conflict counts for half after 14 more. Slower fading steadies the search; faster fading
    /// keeps it on one part of the model until that is settled.
    const GROWTH: f32 = 1.05;
    const RESCALE_AT: f32 = 1e30;

    /// Begins with these weights for the variables.
    pub(super) fn new(variables: Vec<f32>) -> Self {
        Self { atoms: Vec::new(), heap: Vec::new(), variables, increment: 1.0 }
    }

    /// Credits a variable with a conflict, and the true literal by which it took part.
    #[inline]
    pub(super) fn bump(&mut self, id: VarId, lit: Option<Lit>) {
        self.variables[id.index()] += self.increment;
        let Some(lit) = lit else { return };
        if lit.atom() >= self.atoms.len() {
            self.atoms
                .resize(lit.atom() + 1, Atom { activity: 0.0, place: ABSENT, was_false: true });
        }
        let atom = &mut self.atoms[lit.atom()];
        atom.activity += self.increment;
        let Atom { activity, place, .. } = *atom;
        if place != ABSENT {
            self.sift_up(place as usize, (activity, lit.atom() as u32));
        }
    }

    /// Lets the conflicts so far count for less than those to come.
    pub(super) fn decay(&mut self) {
        self.increment *= Self::GROWTH;
        if self.increment > Self::RESCALE_AT {
            let rescale = |activity: &mut f32| {
                if *activity > 0.0 {
                    *activity = (*activity / Self::RESCALE_AT).max(1.0 / Self::RESCALE_AT);
                }
            };
            self.atoms.iter_mut().for_each(|atom| rescale(&mut atom.activity));
            self.heap.iter_mut().for_each(|entry| rescale(&mut entry.0));
            self.variables.iter_mut().chain([&mut self.increment]).for_each(rescale);
        }
    }

    /// Notes that a literal which was true is open again.
    #[inline]
    pub(super) fn reopen(&mut self, lit: Lit) {
        if let Some(atom) = self.atoms.get_mut(lit.atom()) {
            atom.was_false = lit.is_negated();
            if atom.place == ABSENT && atom.activity > 0.0 {
                let entry = (atom.activity, lit.atom() as u32);
                self.heap.push(entry);
                self.sift_up(self.heap.len() - 1, entry);
            }
        }
    }

    /// The most active open atom, in its saved phase.
    pub(super) fn best(&mut self, literals: &Literals) -> Option<Lit> {
        loop {
            let top = self.heap.first()?.1 as usize;
            if literals.truth(Lit::of_atom(top)) == Truth::Open {
                return Some(Lit::of_atom(top).negated_if(self.atoms[top].was_false));
            }
            self.atoms[top].place = ABSENT;
            if let Some(last) = self.heap.pop().filter(|_| !self.heap.is_empty()) {
                self.sift_down(last);
            }
        }
    }

    #[inline]
    fn put(&mut self, place: usize, entry: (f32, u32)) {
        self.heap[place] = entry;
        self.atoms[entry.1 as usize].place = place as u32;
    }

    #[inline]
    fn sift_up(&mut self, mut place: usize, entry: (f32, u32)) {
        while place > 0 && self.heap[(place - 1) / 2].0 < entry.0 {
            self.put(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, entry);
    }

    fn sift_down(&mut self, entry: (f32, u32)) {
        let mut place = 0;
        while let Some(left) = self.heap.get(2 * place + 1) {
            let is_right = self.heap.get(2 * place + 2).is_some_and(|right| right.0 > left.0);
            let child = 2 * place + 1 + usize::from(is_right);
            if self.heap[child].0 <= entry.0 {
                break;
            }
            self.put(place, self.heap[child]);
            place = child;
        }
        self.put(place, entry);
    }
}
