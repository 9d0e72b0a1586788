//! An exact sum of weighted solutions. Under symmetry the weights are fractions, and only the
//! total of a whole search is a whole number.

use smallvec::SmallVec;

use crate::error::Error;

/// For each divisor, the sum of the numerators over it. A sum saturates, so the largest value
/// stands for an overflow.
#[derive(Clone, Debug, Default)]
pub(in crate::solver) struct Tally {
    sums: SmallVec<[(u64, u128); 2]>,
    /// If classes are counted by Burnside's lemma, the order of the group, which divides the total.
    pub(in crate::solver) group_order: Option<u64>,
}

impl Tally {
    #[inline]
    pub(in crate::solver) fn add(&mut self, numerator: u128, divisor: u64) {
        match self.sums.iter_mut().find(|entry| entry.0 == divisor) {
            Some((_, sum)) => *sum = sum.saturating_add(numerator),
            None => self.sums.push((divisor, numerator)),
        }
    }

    pub(in crate::solver) fn absorb(&mut self, other: &Self) {
        other.terms().for_each(|(numerator, divisor)| self.add(numerator, divisor));
    }

    /// Takes out the sums, and leaves what the total is divided by.
    pub(in crate::solver) fn take_sums(&mut self) -> Self {
        Self { sums: std::mem::take(&mut self.sums), ..*self }
    }

    /// Each numerator with its divisor.
    pub(in crate::solver) fn terms(&self) -> impl Iterator<Item = (u128, u64)> {
        self.sums.iter().map(|&(divisor, sum)| (sum, divisor))
    }

    /// A whole number that the total reaches; the largest if it has overflowed.
    pub(in crate::solver) fn at_least(&self) -> u128 {
        match self.whole_parts() {
            u128::MAX => u128::MAX,
            sum => self.group_order.map_or(sum, |order| sum / u128::from(order)),
        }
    }

    fn whole_parts(&self) -> u128 {
        let whole = |&(divisor, sum): &(u64, u128)| {
            if sum == u128::MAX { sum } else { sum / u128::from(divisor) }
        };
        self.sums.iter().map(whole).fold(0, u128::saturating_add)
    }

    /// The sum, which must be whole.
    pub(in crate::solver) fn total(&self) -> Result<u128, Error> {
        let add_fraction = |(top, bottom): (u128, u128), &(divisor, sum): &(u64, u128)| {
            let divisor = u128::from(divisor);
            let common = (bottom / gcd(bottom, divisor)).checked_mul(divisor)?;
            let top = top
                .checked_mul(common / bottom)?
                .checked_add((sum % divisor).checked_mul(common / divisor)?)?;
            Some((top / gcd(top, common), common / gcd(top, common)))
        };
        let overflow = || Error::Overflow("the number of solutions".into());
        let (top, bottom) = self.sums.iter().try_fold((0, 1), add_fraction).ok_or_else(overflow)?;
        let order = u128::from(self.group_order.unwrap_or(1));
        match self.whole_parts().saturating_add(top) {
            u128::MAX => Err(overflow()),
            total if bottom == 1 && total.is_multiple_of(order) => Ok(total / order),
            _ => Err(Error::InvalidSymmetry(
                "the count that the symmetries give is not a whole number".into(),
            )),
        }
    }
}

fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}
