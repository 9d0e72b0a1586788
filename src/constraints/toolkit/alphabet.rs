//! Numbers a set of values from zero, so that its subsets can be words of bits.

use std::sync::Arc;

use crate::propagation::Context;
use crate::store::{Conflict, Store, ones};
use crate::var::IntVar;

/// Gives each of some values a *rank*, in increasing order.
#[derive(Clone, Debug)]
pub(crate) enum Alphabet {
    /// Every value of a range, wanted or not, so that a domain is read a word at a time.
    Dense {
        first: i64,
        length: usize,
    },
    Sparse(Arc<[i64]>),
}

impl Alphabet {
    /// Ranks the values, and those between them too if they are few.
    pub(crate) fn new(values: impl Iterator<Item = i64> + Clone) -> Self {
        let widen = |(min, max, count): (i64, i64, u64), value: i64| {
            (min.min(value), max.max(value), count + 1)
        };
        let (first, last, count) = values.clone().fold((i64::MAX, i64::MIN, 0), widen);
        if count == 0 {
            return Self::Dense { first: 0, length: 0 };
        }
        let distance = last.abs_diff(first);
        let dense = || Self::Dense { first, length: distance as usize + 1 };
        if distance < 64 {
            return dense();
        }
        let mut values: Vec<i64> = values.collect();
        values.sort_unstable();
        values.dedup();
        if distance < 4 * values.len() as u64 { dense() } else { Self::Sparse(values.into()) }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Dense { length, .. } => *length,
            Self::Sparse(values) => values.len(),
        }
    }

    /// How many words hold a bit for each rank.
    #[inline]
    pub(crate) fn words(&self) -> usize {
        self.len().div_ceil(64)
    }

    #[inline]
    pub(crate) fn value(&self, rank: usize) -> i64 {
        match self {
            Self::Dense { first, .. } => first + rank as i64,
            Self::Sparse(values) => values[rank],
        }
    }

    /// The rank of a value that has one.
    #[inline]
    pub(crate) fn rank(&self, value: i64) -> usize {
        match self {
            Self::Dense { first, .. } => (value - first) as usize,
            Self::Sparse(values) => values.partition_point(|&known| known < value),
        }
    }

    /// The ranks in one word, as bits.
    #[inline]
    pub(crate) fn all(&self, word: usize) -> u64 {
        u64::MAX >> (64 * (word + 1)).saturating_sub(self.len())
    }

    /// Those of some ranks in one word whose values the variable has.
    #[inline(always)]
    pub(crate) fn present(&self, store: &Store, var: IntVar, word: usize, among: u64) -> u64 {
        match self {
            Self::Dense { first, .. } => store.bits(var, first + 64 * word as i64) & among,
            Self::Sparse(values) => present_one_by_one(store, var, &values[64 * word..], among),
        }
    }

    /// Removes the values of some ranks in one word.
    #[inline]
    pub(crate) fn remove(
        &self,
        context: &mut Context,
        var: IntVar,
        word: usize,
        lost: u64,
    ) -> Result<(), Conflict> {
        match self {
            _ if lost == 0 => Ok(()),
            Self::Dense { first, .. } => context.remove_bits(var, first + 64 * word as i64, lost),
            Self::Sparse(values) => {
                // Each hole in a huge domain moves those above it.
                context.check_limits(values.len() / 8)?;
                ones(lost).try_for_each(|bit| context.remove(var, values[64 * word + bit]))
            }
        }
    }
}

fn present_one_by_one(store: &Store, var: IntVar, values: &[i64], among: u64) -> u64 {
    ones(among).fold(0, |found, bit| found | u64::from(store.contains(var, values[bit])) << bit)
}
