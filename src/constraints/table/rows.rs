//! The rows of a table that can still match, as a reversible sparse set of words.

use crate::propagation::{Context, Setup};
use crate::store::{Cell, Cells, Store, ones};

#[derive(Clone)]
pub(super) struct Rows {
    count: usize,
    words: Cells,
    /// The numbers of the words, with those that are not zero at the front.
    order: Vec<u32>,
    nonzero: Cell,
}

impl Rows {
    pub(super) fn new(count: usize) -> Self {
        let order = (0..count.div_ceil(64) as u32).collect();
        Self { count, words: Cells::default(), order, nonzero: Cell::default() }
    }

    pub(super) fn setup(&mut self, setup: &mut Setup) {
        let full = |word: usize| u64::MAX >> (64 * (word + 1)).saturating_sub(self.count);
        self.words = setup.cells((0..self.order.len()).map(full));
        self.nonzero = setup.cell(self.order.len() as u64);
    }

    /// The numbers of the words that hold a row.
    #[inline]
    pub(super) fn nonzero(&self, store: &Store) -> &[u32] {
        &self.order[..store.get(self.nonzero) as usize]
    }

    #[inline]
    pub(super) fn word(&self, store: &Store, word: u32) -> u64 {
        store.get(self.words.at(word as usize))
    }

    #[inline]
    pub(super) fn len(&self, store: &Store) -> u64 {
        self.nonzero(store).iter().map(|&word| u64::from(self.word(store, word).count_ones())).sum()
    }

    #[inline]
    pub(super) fn for_each(&self, store: &Store, mut visit: impl FnMut(usize)) {
        for &word in self.nonzero(store) {
            ones(self.word(store, word)).for_each(|bit| visit(64 * word as usize + bit));
        }
    }

    /// Keeps of each word what `keep` returns for its number and its rows. Says whether any went.
    #[inline]
    pub(super) fn retain(
        &mut self,
        context: &mut Context,
        mut keep: impl FnMut(&Store, usize, u64) -> u64,
    ) -> bool {
        let before = context.get(self.nonzero) as usize;
        let (mut nonzero, mut changed) = (before, false);
        for at in (0..before).rev() {
            let word = self.order[at] as usize;
            let old = context.get(self.words.at(word));
            let new = old & keep(context, word, old);
            if new != old {
                changed = true;
                context.set(self.words.at(word), new);
                if new == 0 {
                    nonzero -= 1;
                    self.order.swap(at, nonzero);
                }
            }
        }
        if nonzero != before {
            context.set(self.nonzero, nonzero as u64);
        }
        changed
    }
}
