//! The state of a search: domains, reversible cells and literals, and the trail that undoes them.
//!
//! A domain is its bounds and, by the width of its range, one word of bits (small), several words
//! (medium) or a list of gaps (huge). The trail saves a domain or a cell the first time that it
//! changes on a level, and undo writes back exactly what was saved. Undo never applies an
//! "opposite" change, which would give back values that an earlier decision had also removed.

mod atoms;
mod cells;
mod domain;
mod history;
mod holes;
mod literals;
mod ranges;
mod scope;
mod sorted;
#[cfg(test)]
mod tests;
mod views;
mod words;

use cells::CellStore;
pub use cells::{Cell, Cells};
pub(crate) use domain::{Domain, Events};
pub use history::Past;
pub(crate) use history::{Cause, Position};
pub(crate) use literals::{Lit, Literals, Truth};
pub(crate) use ranges::{Ranges, bit_range, ones};
pub(crate) use scope::Scope;

use crate::var::VarId;
use atoms::Atoms;
use history::History;
use holes::Holes;

#[cfg(test)]
thread_local! {
    /// How many domains and cells this thread has read, which is how tests measure work.
    pub(crate) static READS: std::cell::Cell<u64> = const { std::cell::Cell::new(0) };
}

/// Proof that the current state has no solution. Only a [`Context`](crate::Context) makes one.
#[derive(Debug)]
pub struct Conflict(pub(crate) ());

/// The domains of all variables at one node of a search, for reading.
#[derive(Clone, Debug)]
pub struct Store {
    domains: Vec<Domain>,
    holes: Vec<Holes>,
    cells: CellStore,
    pub(crate) literals: Literals,
    atoms: Atoms,
    saved_domains: Vec<SavedDomain>,
    /// Gaps cut into huge domains: which list, and the first value that was cut.
    saved_gaps: Vec<(u32, i64)>,
    levels: Vec<Level>,
    /// The length of `levels`, kept apart because every change reads it.
    level: u32,
    /// Variables with events that somebody is waiting for.
    changed: Vec<VarId>,
    prunings: u64,
    /// The work that propagators have done beyond their usual runs.
    pub(crate) extra_work: u64,
    /// Whether every change goes into the history, as it does when a search learns.
    is_recording: bool,
    pub(crate) history: History,
    /// That of the user's propagator that is running.
    pub(crate) scope: Option<Box<Scope>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SavedDomain {
    pub(crate) id: VarId,
    saved_on: u32,
    pub(crate) min: i64,
    pub(crate) max: i64,
    pub(crate) word: u64,
}

/// How long each trail was when a level began.
#[derive(Clone, Copy, Debug)]
struct Level {
    domains: usize,
    cells: usize,
    gaps: usize,
    literals: usize,
    stated: usize,
}

impl Store {
    /// A store that holds only [`VarId::ZERO`].
    pub(crate) fn new() -> Self {
        Self {
            domains: vec![Domain::new(0, 0)],
            holes: Vec::new(),
            cells: CellStore::default(),
            literals: Literals::default(),
            atoms: Atoms::default(),
            saved_domains: Vec::new(),
            saved_gaps: Vec::new(),
            levels: Vec::new(),
            level: 0,
            changed: Vec::new(),
            prunings: 0,
            extra_work: 0,
            is_recording: false,
            history: History::default(),
            scope: None,
        }
    }

    /// Adds a variable on level 0. It must have a value.
    pub(crate) fn add(&mut self, values: &Ranges) -> VarId {
        let id = VarId(self.domains.len() as u32);
        let (min, max) = values.bounds().expect("a new variable has a value");
        self.domains.push(Domain::new(min, max));
        if self.is_recording {
            self.begin_history(id);
        }
        self.keep_ranges(id, values).expect("the bounds are among the values");
        id
    }

    /// The number of variables, [`VarId::ZERO`] included.
    pub(crate) fn len(&self) -> usize {
        self.domains.len()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = VarId> + use<> {
        (0..self.domains.len() as u32).map(VarId)
    }

    #[inline]
    pub(crate) fn domain(&self, id: VarId) -> &Domain {
        #[cfg(test)]
        READS.set(READS.get() + 1);
        &self.domains[id.index()]
    }

    #[inline]
    pub(crate) fn level(&self) -> usize {
        self.level as usize
    }

    /// How many times a domain has shrunk. Undo does not lower it.
    #[inline]
    pub(crate) fn prunings(&self) -> u64 {
        self.prunings
    }

    /// Begins a level, which [`undo_to`](Self::undo_to) can take back.
    #[inline]
    pub(crate) fn push_level(&mut self) {
        self.levels.push(Level {
            domains: self.saved_domains.len(),
            cells: self.cells.trail_length(),
            gaps: self.saved_gaps.len(),
            literals: self.literals.trail.len(),
            stated: self.history.stated.len(),
        });
        self.level += 1;
    }

    /// Takes back every level above `level`, and forgets events that nobody has taken.
    #[inline]
    pub(crate) fn undo_to(&mut self, level: usize) {
        for id in self.changed.drain(..) {
            self.domains[id.index()].events = Events::NONE;
        }
        let Some(&start) = self.levels.get(level) else { return };
        for saved in self.saved_domains[start.domains..].iter().rev() {
            let domain = &mut self.domains[saved.id.index()];
            (domain.min, domain.max, domain.word) = (saved.min, saved.max, saved.word);
            domain.saved_on = saved.saved_on;
        }
        self.saved_domains.truncate(start.domains);
        self.cells.undo_to(start.cells);
        if self.saved_gaps.len() > start.gaps {
            self.close_gaps(start.gaps);
        }
        if self.literals.trail.len() > start.literals {
            self.literals.undo_to(start.literals, |_| {});
        }
        self.levels.truncate(level);
        self.level = level as u32;
    }

    /// The variables whose domains have changed on the current level, which is not level 0.
    pub(crate) fn changed_on_level(&self) -> impl Iterator<Item = VarId> {
        let start = self.levels.last().map_or(0, |level| level.domains);
        self.saved_domains[start..].iter().map(|saved| saved.id)
    }

    /// The variables whose domains have changed on `level`, which is not 0, and above it.
    pub(crate) fn changed_from(&self, level: usize) -> impl Iterator<Item = VarId> {
        self.saved_domains[self.levels[level - 1].domains..].iter().map(|saved| saved.id)
    }

    /// Has [`take_event`](Self::take_event) report these events, for a propagator or an observer.
    pub(crate) fn listen_watched(&mut self, id: VarId, events: Events) {
        let domain = &mut self.domains[id.index()];
        domain.watched |= events;
        domain.awaited |= events;
    }

    /// The same, for a clause or a disequality.
    pub(crate) fn listen_built_in(&mut self, id: VarId, events: Events) {
        let domain = &mut self.domains[id.index()];
        domain.built_in |= events;
        domain.awaited |= events;
    }

    /// The variables with events waiting.
    #[inline]
    pub(crate) fn changed(&self) -> &[VarId] {
        &self.changed
    }

    /// A variable that changed, and how.
    #[inline]
    pub(crate) fn take_event(&mut self) -> Option<(VarId, Events)> {
        let id = self.changed.pop()?;
        Some((id, std::mem::replace(&mut self.domains[id.index()].events, Events::NONE)))
    }

    /// The one way in which a domain changes: saves it if need be, writes it, notes the events.
    #[inline(always)]
    fn shrink(&mut self, id: VarId, min: i64, max: i64, word: u64) {
        let domain = &mut self.domains[id.index()];
        if domain.saved_on != self.level {
            let Domain { saved_on, min, max, word, .. } = *domain;
            self.saved_domains.push(SavedDomain { id, saved_on, min, max, word });
            domain.saved_on = self.level;
        }
        let events = Events::of_change(min != domain.min, max != domain.max, min == max);
        (domain.min, domain.max, domain.word) = (min, max, word);
        self.prunings += 1;
        if events.meets(domain.awaited) {
            if domain.events == Events::NONE {
                self.changed.push(id);
            }
            domain.events |= events;
        }
    }
}
