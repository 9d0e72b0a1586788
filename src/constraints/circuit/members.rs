//! A reversible set of small numbers that only shrinks.
//!
//! It is walked in increasing order, whatever the search did before. A sparse set is not, and would
//! let a propagator's tie-breaks, and so the order of solutions, depend on how threads shared the work.

use crate::propagation::{Context, Setup};
use crate::store::{Cells, Store, ones};
use crate::var::IntVar;

#[derive(Clone, Copy, Default)]
pub(crate) struct Members {
    cells: Cells,
    words: usize,
}

impl Members {
    /// The set `0..count`.
    pub(crate) fn all(setup: &mut Setup, count: usize) -> Self {
        let words = count.div_ceil(64);
        let word = |index: usize| u64::MAX >> (64 * (index + 1)).saturating_sub(count);
        Self { cells: setup.cells((0..words).map(word)), words }
    }

    #[inline]
    pub(crate) fn contains(self, store: &Store, member: usize) -> bool {
        self.word(store, member / 64) >> (member % 64) & 1 != 0
    }

    #[inline]
    pub(crate) fn remove(self, context: &mut Context, member: usize) {
        self.take(context, member / 64, 1 << (member % 64));
    }

    /// The members from `64 * index` up, as bits.
    #[inline]
    pub(crate) fn word(self, store: &Store, index: usize) -> u64 {
        store.get(self.cells.at(index))
    }

    /// Removes the `bits` of one word, and returns those that were there.
    #[inline]
    pub(crate) fn take(self, context: &mut Context, index: usize, bits: u64) -> u64 {
        let word = self.word(context, index);
        if word & bits != 0 {
            context.set(self.cells.at(index), word & !bits);
        }
        word & bits
    }

    #[inline]
    pub(crate) fn iter(self, store: &Store) -> impl Iterator<Item = usize> {
        (0..self.words)
            .flat_map(move |index| ones(self.word(store, index)).map(move |bit| 64 * index + bit))
    }

    /// Visits each member. The visitor may remove the one that it is given.
    #[inline]
    pub(crate) fn try_for_each<E>(
        self,
        context: &mut Context,
        mut visit: impl FnMut(&mut Context, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        for index in 0..self.words {
            for bit in ones(self.word(context, index)) {
                visit(context, 64 * index + bit)?;
            }
        }
        Ok(())
    }
}

/// The domain of an index, which is never negative: each word's place, and its values as bits.
#[inline]
pub(super) fn words(store: &Store, var: IntVar) -> impl Iterator<Item = (usize, u64)> {
    let (min, max) = store.bounds(var);
    (min as usize / 64..max as usize / 64 + 1).map(move |at| (at, store.bits(var, 64 * at as i64)))
}

/// The values of an index. Reading them a word at a time is faster than [`Store::values`].
#[inline]
pub(crate) fn indices(store: &Store, var: IntVar) -> impl Iterator<Item = usize> {
    words(store, var).flat_map(|(at, bits)| ones(bits).map(move |bit| 64 * at + bit))
}
