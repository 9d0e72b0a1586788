//! A variable as a propagator last saw it, so that it can tell which values have gone since.

use super::Alphabet;
use crate::propagation::{Context, Setup};
use crate::store::{Cells, Conflict, Store, ones};
use crate::var::IntVar;

/// A variable, and the ranks of its values that are *live*: not yet seen to have gone.
#[derive(Clone)]
pub(crate) struct Column {
    pub(crate) var: IntVar,
    pub(crate) alphabet: Alphabet,
    live: Cells,
}

impl Column {
    pub(crate) fn new(var: IntVar, alphabet: Alphabet) -> Self {
        Self { var, alphabet, live: Cells::default() }
    }

    /// Makes the cells. Every rank is live at first.
    pub(crate) fn setup(&mut self, setup: &mut Setup) {
        self.live = setup.cells((0..self.alphabet.words()).map(|word| self.alphabet.all(word)));
    }

    /// One word of the live ranks.
    #[inline]
    pub(crate) fn live(&self, store: &Store, word: usize) -> u64 {
        store.get(self.live.at(word))
    }

    #[inline]
    pub(crate) fn is_live(&self, store: &Store, rank: usize) -> bool {
        self.live(store, rank / 64) >> (rank % 64) & 1 != 0
    }

    #[inline]
    pub(crate) fn for_each_live(&self, store: &Store, mut visit: impl FnMut(usize)) {
        for word in 0..self.alphabet.words() {
            ones(self.live(store, word)).for_each(|bit| visit(64 * word + bit));
        }
    }

    /// Catches up with the variable, and lists the ranks that it has lost.
    #[inline]
    pub(crate) fn refresh(&self, context: &mut Context, lost: &mut Vec<usize>) {
        lost.clear();
        for word in 0..self.alphabet.words() {
            ones(self.refresh_word(context, word)).for_each(|bit| lost.push(64 * word + bit));
        }
    }

    /// Catches up with one word, and returns the ranks that it has lost.
    #[inline]
    pub(crate) fn refresh_word(&self, context: &mut Context, word: usize) -> u64 {
        let live = self.live(context, word);
        let present = self.alphabet.present(context, self.var, word, live);
        if present != live {
            context.set(self.live.at(word), present);
        }
        live ^ present
    }

    /// Removes some ranks of one word, from the variable and from those that are live.
    #[inline]
    pub(crate) fn remove(
        &self,
        context: &mut Context,
        word: usize,
        lost: u64,
    ) -> Result<(), Conflict> {
        let live = self.live(context, word);
        if live & lost == 0 {
            return Ok(());
        }
        context.set(self.live.at(word), live & !lost);
        self.alphabet.remove(context, self.var, word, live & lost)
    }

    #[inline]
    pub(crate) fn remove_rank(&self, context: &mut Context, rank: usize) -> Result<(), Conflict> {
        self.remove(context, rank / 64, 1 << (rank % 64))
    }

    /// Removes every rank but those given, of which there is at least one.
    #[inline]
    pub(crate) fn keep(&self, context: &mut Context, kept: &[u64]) -> Result<(), Conflict> {
        if kept.len() > 1 || matches!(self.alphabet, Alphabet::Sparse(_)) {
            // Moving the bounds first saves cutting holes that they would then pass.
            let mut words = kept.iter().zip((0..kept.len()).map(|word| 64 * word));
            let any = |(bits, _): &(&u64, usize)| **bits != 0;
            if let Some((bits, start)) = words.clone().find(any) {
                let rank = start + bits.trailing_zeros() as usize;
                context.set_min(self.var, self.alphabet.value(rank))?;
            }
            if let Some((bits, start)) = words.rfind(any) {
                context.set_max(self.var, self.alphabet.value(start + bits.ilog2() as usize))?;
            }
        }
        kept.iter().enumerate().try_for_each(|(word, &bits)| self.remove(context, word, !bits))
    }
}
