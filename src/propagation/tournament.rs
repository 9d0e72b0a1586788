//! A reversible tournament tree: the least of many keys, kept in logarithmic time for each change.

use super::Setup;
use crate::store::{Cells, Store};

/// Entries numbered from 0, each with a key. A tie goes to the lower number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tournament {
    keys: Cells,
    /// The entry that has won each match. Match 1 is the final, match `m` is between the winners of
    /// `2m` and `2m + 1`, and those from `entries` up stand for the entries themselves.
    winners: Cells,
    entries: usize,
}

impl Tournament {
    /// The key of an entry that is out of the running. Every entry starts with it.
    pub(crate) const OUT: u64 = u64::MAX;

    /// There must be at least two entries.
    pub(crate) fn new(setup: &mut Setup, entries: usize) -> Self {
        let mut winners: Vec<u64> = (0..entries as u64).cycle().take(2 * entries).collect();
        for game in (1..entries).rev() {
            winners[game] = winners[2 * game].min(winners[2 * game + 1]);
        }
        winners.truncate(entries);
        let keys = setup.cells(std::iter::repeat_n(Self::OUT, entries));
        Self { keys, winners: setup.cells(winners), entries }
    }

    /// The key and the number of the entry that has won a match.
    fn winner_of(&self, store: &Store, game: usize) -> (u64, usize) {
        let played = || store.get(self.winners.at(game)) as usize;
        let entry = game.checked_sub(self.entries).unwrap_or_else(played);
        (store.get(self.keys.at(entry)), entry)
    }

    /// The entry with the least key, unless all are out.
    pub(crate) fn winner(&self, store: &Store) -> Option<usize> {
        let (key, entry) = self.winner_of(store, 1);
        (key != Self::OUT).then_some(entry)
    }

    /// Gives an entry a key, and replays the matches that this can change.
    pub(crate) fn set(&self, store: &mut Store, entry: usize, key: u64) {
        if store.get(self.keys.at(entry)) == key {
            return;
        }
        store.set(self.keys.at(entry), key);
        let mut game = (self.entries + entry) / 2;
        while game > 0 {
            let (_, winner) =
                self.winner_of(store, 2 * game).min(self.winner_of(store, 2 * game + 1));
            if winner != self.winner_of(store, game).1 {
                store.set(self.winners.at(game), winner as u64);
            } else if winner != entry {
                return;
            }
            game /= 2;
        }
    }
}
