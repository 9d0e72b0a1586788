//! Sets of ranks as words of bits.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use super::Alphabet;
use crate::propagation::Context;
use crate::store::{Conflict, Store, ones};
use crate::var::IntVar;

#[inline]
pub(crate) fn has_bit(words: &[u64], bit: usize) -> bool {
    words[bit / 64] >> (bit % 64) & 1 != 0
}

#[inline]
pub(crate) fn set_bit(words: &mut [u64], bit: usize) {
    words[bit / 64] |= 1 << (bit % 64);
}

/// A set of `N` words. The width is a constant so that small sets live in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bits<const N: usize>([u64; N]);

/// Evaluates `$fits` with the constant `$width` set to enough words for so many ranks, or else
/// `$too_many`, if they are over 4,096.
macro_rules! with_width {
    ($ranks:expr, $width:ident => $fits:expr, $too_many:expr) => {
        with_width!($ranks, $width => $fits, $too_many, [1, 2, 8, 64])
    };
    ($ranks:expr, $width:ident => $fits:expr, $too_many:expr, [$($words:literal),*]) => {
        match $ranks {
            $(ranks if ranks <= 64 * $words => {
                const $width: usize = $words;
                $fits
            })*
            _ => $too_many,
        }
    };
}
pub(crate) use with_width;

impl<const N: usize> Bits<N> {
    pub(crate) const EMPTY: Self = Self([0; N]);

    /// The word that holds a rank, in a form that needs no check of its bounds.
    #[inline]
    fn word_of(rank: usize) -> usize {
        rank / 64 % N
    }

    #[inline]
    pub(crate) fn only(rank: usize) -> Self {
        let mut bits = Self::EMPTY;
        bits.put(rank, true);
        bits
    }

    #[inline]
    pub(crate) fn has(&self, rank: usize) -> bool {
        self.0[Self::word_of(rank)] >> (rank % 64) & 1 != 0
    }

    #[inline]
    pub(crate) fn put(&mut self, rank: usize, is_in: bool) {
        let word = &mut self.0[Self::word_of(rank)];
        *word = *word & !(1 << (rank % 64)) | u64::from(is_in) << (rank % 64);
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub(crate) fn first(self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }

    #[inline]
    pub(crate) fn for_each(self, mut visit: impl FnMut(usize)) {
        for (word, &bits) in self.0.iter().enumerate() {
            ones(bits).for_each(|bit| visit(64 * word + bit));
        }
    }

    /// Those of these ranks whose values the variable has.
    #[inline]
    pub(crate) fn present(mut self, store: &Store, alphabet: &Alphabet, var: IntVar) -> Self {
        for (word, bits) in self.0.iter_mut().enumerate().filter(|(_, bits)| **bits != 0) {
            *bits = alphabet.present(store, var, word, *bits);
        }
        self
    }

    /// Removes the values of these ranks from the variable.
    #[inline]
    pub(crate) fn remove_from(
        self,
        context: &mut Context,
        alphabet: &Alphabet,
        var: IntVar,
    ) -> Result<(), Conflict> {
        (0..N).try_for_each(|word| alphabet.remove(context, var, word, self.0[word]))
    }
}

impl<const N: usize> FromIterator<usize> for Bits<N> {
    fn from_iter<I: IntoIterator<Item = usize>>(ranks: I) -> Self {
        let mut bits = Self::EMPTY;
        ranks.into_iter().for_each(|rank| bits.put(rank, true));
        bits
    }
}

impl<const N: usize> BitAnd for Bits<N> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const N: usize> BitOr for Bits<N> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const N: usize> BitOrAssign for Bits<N> {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const N: usize> Sub for Bits<N> {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}
