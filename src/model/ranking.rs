//! Finds the first variable of a long list under some order, from the changes since the last look.

use std::sync::Arc;

use crate::propagation::{Lists, Setup, Tournament};
use crate::store::{Cell, Store};
use crate::var::IntVar;

/// A tournament among a list of variables, which catches up with their domains by reading the trail.
#[derive(Clone, Debug)]
pub(super) struct Ranking {
    tournament: Tournament,
    /// For each variable of the store, its places in the list.
    places: Arc<Lists<u32>>,
    /// The level of the last look on this branch. The trail does not tell what changed on level 0.
    seen_on: Cell,
    /// Scratch: the places of the variables that have changed.
    changed: Vec<u32>,
}

impl Ranking {
    /// A list up to this long is compared whole at each node, which costs less than keeping a
    /// tournament when a decision changes many of its variables.
    pub(super) const LONGEST_SCANNED: usize = 1024;

    pub(super) fn new(setup: &mut Setup, vars: &[IntVar]) -> Self {
        let ids = vars.iter().map(|var| var.id.index());
        let places = Lists::grouped(ids.clone().max().unwrap_or(0) + 1, ids.zip(0..));
        Self {
            tournament: Tournament::new(setup, vars.len()),
            places: Arc::new(places),
            seen_on: setup.cell(0),
            changed: Vec::new(),
        }
    }

    /// The first of the open variables with the least `key`, which must depend on its domain alone
    /// and be below `u64::MAX`.
    pub(super) fn first(
        &mut self,
        store: &mut Store,
        vars: &[IntVar],
        key: impl Fn(&Store, IntVar) -> u64,
    ) -> Option<IntVar> {
        match store.get(self.seen_on) as usize {
            0 => self.changed.extend(0..vars.len() as u32),
            level => {
                let listed = store.changed_from(level).filter(|id| id.index() < self.places.len());
                self.changed.extend(listed.flat_map(|id| &self.places[id.index()]));
            }
        }
        for place in self.changed.drain(..).map(|place| place as usize) {
            let var = vars[place];
            let key = if store.is_fixed(var) { Tournament::OUT } else { key(store, var) };
            self.tournament.set(store, place, key);
        }
        store.set(self.seen_on, store.level() as u64);
        self.tournament.winner(store).map(|place| vars[place])
    }
}
