//! Sums, as ordinary operators on variables build them.

use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use smallvec::SmallVec;

use crate::constraints::Arguments;
use crate::var::{BoolVar, IntVar};

/// A linear expression, such as `2 * x - y + 3`.
///
/// Comparing one gives a [`Condition`](crate::Condition). A sum is computed in 128 bits where 64
/// are too few; building a solver refuses one that could pass 2<sup>125</sup>.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Sum {
    /// A coefficient of `i128::MAX` has overflowed.
    pub(crate) terms: SmallVec<[(i128, IntVar); 2]>,
}

impl Sum {
    pub(crate) fn describe(&self, arguments: &mut Arguments) {
        self.terms.iter().for_each(|&(factor, var)| arguments.term(factor, var));
    }
}

/// The sum of variables, Booleans or other sums.
pub fn sum(terms: impl IntoIterator<Item = impl Into<Sum>>) -> Sum {
    terms.into_iter().fold(Sum::default(), Add::add)
}

/// The sum of each coefficient times its variable.
pub fn weighted_sum(terms: impl IntoIterator<Item = (i64, impl Into<IntVar>)>) -> Sum {
    Sum { terms: terms.into_iter().map(|(factor, var)| (factor.into(), var.into())).collect() }
}

impl<T: Into<IntVar>> From<T> for Sum {
    fn from(var: T) -> Self {
        weighted_sum([(1, var)])
    }
}

impl<T: Into<Sum>> AddAssign<T> for Sum {
    fn add_assign(&mut self, other: T) {
        self.terms.extend(other.into().terms);
    }
}

impl<T: Into<Sum>> SubAssign<T> for Sum {
    fn sub_assign(&mut self, other: T) {
        *self += -other.into();
    }
}

impl<T: Into<Sum>> Add<T> for Sum {
    type Output = Self;
    fn add(mut self, other: T) -> Self {
        self += other;
        self
    }
}

impl<T: Into<Sum>> Sub<T> for Sum {
    type Output = Self;
    fn sub(self, other: T) -> Self {
        self.add(-other.into())
    }
}

impl Mul<i64> for Sum {
    type Output = Self;
    fn mul(mut self, factor: i64) -> Self {
        for (coefficient, _) in self.terms.iter_mut().filter(|term| term.0 != i128::MAX) {
            *coefficient = coefficient.checked_mul(factor.into()).unwrap_or(i128::MAX);
        }
        self
    }
}

impl Mul<Sum> for i64 {
    type Output = Sum;
    fn mul(self, sum: Sum) -> Sum {
        sum * self
    }
}

impl Neg for Sum {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1
    }
}

impl<T: Into<Sum>> std::iter::Sum<T> for Sum {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        sum(terms)
    }
}

macro_rules! operators_that_make_a_sum {
    ($($left:ty, $right:ty;)*) => {$(
        impl Add<$right> for $left {
            type Output = Sum;
            fn add(self, other: $right) -> Sum {
                Sum::from(self) + other
            }
        }

        impl Sub<$right> for $left {
            type Output = Sum;
            fn sub(self, other: $right) -> Sum {
                Sum::from(self) - other
            }
        }
    )*};
}

operators_that_make_a_sum! {
    IntVar, IntVar;
    IntVar, BoolVar;
    IntVar, Sum;
    BoolVar, IntVar;
    BoolVar, BoolVar;
    BoolVar, Sum;
    i64, Sum;
}

impl Mul<BoolVar> for i64 {
    type Output = IntVar;
    fn mul(self, var: BoolVar) -> IntVar {
        IntVar::from(var) * self
    }
}

impl Mul<i64> for BoolVar {
    type Output = IntVar;
    fn mul(self, factor: i64) -> IntVar {
        factor * self
    }
}
