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
    pub(crate) fn new(values: impl IntoIterator<Item = i64>) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_unstable();
        values.dedup();
        match values.first().zip(values.last()) {
            None => Self::Dense { first: 0, length: 0 },
            Some((&first, &last)) if last.abs_diff(first) < 64.max(4 * values.len() as u64) => {
                Self::Dense { first, length: (last - first) as usize + 1 }
            }
            Some(_) => Self::Sparse(values.into()),
        }
    }

    /// The rank of each of many values.
    pub(crate) fn ranks(
        &self,
        context: &mut Context,
        values: &[i64],
    ) -> Result<Arc<[u32]>, Conflict> {
        let mut ranks = Vec::with_capacity(values.len());
        for chunk in values.chunks(1024) {
            context.check_limits(4 * chunk.len())?;
            ranks.extend(chunk.iter().map(|&value| self.rank(value) as u32));
        }
        Ok(ranks.into())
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
                context.check_limits(8 * lost.count_ones() as usize)?;
                ones(lost).try_for_each(|bit| context.remove(var, values[64 * word + bit]))
            }
        }
    }
}

fn present_one_by_one(store: &Store, var: IntVar, values: &[i64], among: u64) -> u64 {
    ones(among).fold(0, |found, bit| found | u64::from(store.contains(var, values[bit])) << bit)
}
