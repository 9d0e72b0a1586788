//! An exact sum of weighted solutions. Under symmetry the weights are fractions, and only the
//! total of a whole search is a whole number.

use smallvec::SmallVec;

use crate::count::Count;
use crate::error::Error;

/// For each divisor, the sum of the numerators over it.
#[derive(Clone, Debug, Default)]
pub(in crate::solver) struct Tally {
    sums: SmallVec<[(u64, Count); 2]>,
    /// If classes are counted by Burnside's lemma, the order of the group, which divides the total.
    pub(in crate::solver) group_order: Option<u64>,
}

impl Tally {
    #[inline]
    pub(in crate::solver) fn add(&mut self, numerator: impl Into<Count>, divisor: u64) {
        match self.sums.iter_mut().find(|entry| entry.0 == divisor) {
            Some((_, sum)) => *sum += &numerator.into(),
            None => self.sums.push((divisor, numerator.into())),
        }
    }

    pub(in crate::solver) fn absorb(&mut self, other: &Self) {
        other.terms().for_each(|(numerator, divisor)| self.add(numerator.clone(), divisor));
    }

    /// Takes out the sums, and leaves what the total is divided by.
    pub(in crate::solver) fn take_sums(&mut self) -> Self {
        Self { sums: std::mem::take(&mut self.sums), ..*self }
    }

    /// Each numerator with its divisor.
    pub(in crate::solver) fn terms(&self) -> impl Iterator<Item = (&Count, u64)> {
        self.sums.iter().map(|(divisor, sum)| (sum, *divisor))
    }

    /// A whole number that the total reaches.
    pub(in crate::solver) fn at_least(&self) -> Count {
        let whole_parts: Count = self.terms().map(|(sum, divisor)| sum.div_rem(divisor).0).sum();
        whole_parts.div_rem(self.group_order.unwrap_or(1)).0
    }

    /// As [`Count::reaches`].
    pub(in crate::solver) fn reaches(&self, limit: u128) -> bool {
        limit < u128::MAX && self.at_least() >= limit
    }

    /// The sum, which must be whole.
    pub(in crate::solver) fn total(&self) -> Result<Count, Error> {
        let divisors = || self.terms().map(|(_, divisor)| divisor);
        let common: Count = divisors().product();
        let numerators = self.terms().map(|(sum, divisor)| sum * &common.div_rem(divisor).0);
        let total = divisors().chain(self.group_order).try_fold(
            numerators.sum(),
            |total: Count, divisor| match total.div_rem(divisor) {
                (quotient, 0) => Some(quotient),
                _ => None,
            },
        );
        let why = "the count that the symmetries give is not a whole number";
        total.ok_or_else(|| Error::InvalidSymmetry(why.into()))
    }
}
