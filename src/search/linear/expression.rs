//! A sum of columns, while an inequality is being written.

use std::ops::{Add, Mul, Neg, Sub};

use crate::sorting::Arrange;
use smallvec::SmallVec;

/// An inequality whose numbers have grown too large is left out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Expression {
    pub(crate) terms: SmallVec<[(u32, i128); 4]>,
    pub(crate) constant: i128,
    /// Whether a number in it has ever been too large to work with.
    pub(super) is_oversized: bool,
}

impl Expression {
    const LARGEST: u128 = 1 << 80;

    pub(crate) fn column(column: u32) -> Self {
        Self { terms: [(column, 1)].into_iter().collect(), ..Self::default() }
    }

    /// Puts the terms in order, with one for each column.
    pub(super) fn gather(&mut self) {
        self.terms.arrange_by_key(|term| term.0);
        self.terms.dedup_by(|next, kept| {
            kept.1 = kept.1.saturating_add(if next.0 == kept.0 { next.1 } else { 0 });
            next.0 == kept.0
        });
        self.terms.retain(|term| term.1 != 0);
    }
}

impl<T: Into<i128>> From<T> for Expression {
    fn from(constant: T) -> Self {
        let constant = constant.into();
        Self { constant, is_oversized: constant.unsigned_abs() > Self::LARGEST, ..Self::default() }
    }
}

impl<T: Into<Self>> Add<T> for Expression {
    type Output = Self;

    fn add(mut self, other: T) -> Self {
        let other = other.into();
        self.terms.extend(other.terms);
        self.constant = self.constant.saturating_add(other.constant);
        self.is_oversized = self.is_oversized || other.is_oversized;
        self
    }
}

impl<T: Into<Self>> Sub<T> for Expression {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self.add(-other.into())
    }
}

impl<T: Into<i128>> Mul<T> for Expression {
    type Output = Self;

    fn mul(mut self, factor: T) -> Self {
        let factor = factor.into();
        for number in self.terms.iter_mut().map(|term| &mut term.1).chain([&mut self.constant]) {
            *number = number.saturating_mul(factor);
            self.is_oversized |= number.unsigned_abs() > Self::LARGEST;
        }
        self
    }
}

impl Neg for Expression {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1
    }
}

impl std::iter::Sum for Expression {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}
