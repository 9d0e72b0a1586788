//! Sums, as ordinary operators on variables build them.

use std::any::Any;
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};
use std::panic::{RefUnwindSafe, UnwindSafe};

use smallvec::SmallVec;

use crate::constraints::{Arguments, Opaque, Sequence};
use crate::var::{BoolVar, IntVar, VarId};

/// An integer expression, such as `2 * x - y + 3` or `(x * y).max(z) / 2`.
///
/// Its terms are variables, conditions as 0 or 1, products, quotients and remainders, and what
/// [`abs`](Self::abs), [`max_of`](crate::max_of), [`min_of`](crate::min_of),
/// [`lookup`](crate::lookup), [`if_then_else`](crate::if_then_else) and
/// [`count_of`](crate::count_of) make. `/` rounds towards zero, and `%` has the sign of the
/// dividend. It can stand in a comparison, which gives a [`Condition`](crate::Condition), in a
/// constraint and in an objective. [`Model::define`](crate::Model::define) makes a variable of it.
///
/// A sum is computed in 128 bits where 64 are too few; building a solver refuses one that could pass
/// 2<sup>125</sup>. The operands and the result of any other operation must fit an `i64`, by the
/// declared bounds of their variables. Operations nest up to 200 deep.
///
/// # Undefined values
///
/// A division by zero and a lookup outside the array are undefined. As in MiniZinc, the nearest
/// comparison or constraint around them is then false, and the logic above that goes on as usual.
///
/// ```
/// let mut model = csp::Model::new();
/// let y = model.int(0..=2);
/// let mut other = model.clone();
/// model.require((6 / y).differs_from(3)); // y = 1
/// other.require(!(6 / y).equals(3)); // y = 0 too
/// assert_eq!(model.solver()?.count()?.exact(), Some(1));
/// assert_eq!(other.solver()?.count()?.exact(), Some(2));
/// # Ok::<(), csp::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Sum {
    /// A coefficient of `i128::MAX` has overflowed.
    pub(crate) terms: Sequence<Term, SmallVec<[Term; 2]>>,
    /// The terms that are not linear. A model lowers them, so the rules that it holds have none.
    pub(crate) nested: Sequence<(i128, Subexpression)>,
}

type Term = (i128, IntVar);

/// An `Operation`. That is made of sums, conditions and rules, so its type is not named here.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Subexpression {
    pub(crate) operation: Opaque<dyn Any + Send + Sync>,
    pub(crate) depth: u16,
}

// Nothing changes an operation that can be seen from two places.
impl UnwindSafe for Subexpression {}
impl RefUnwindSafe for Subexpression {}

impl Sum {
    /// The view, if that is all there is to it.
    #[inline]
    pub(crate) fn as_var(&self) -> Option<IntVar> {
        if let ([(1, var)], []) = (&self.terms[..], &self.nested[..]) { Some(*var) } else { None }
    }

    pub(crate) fn describe(&self, arguments: &mut Arguments) {
        self.terms.iter().for_each(|&(factor, var)| arguments.term(factor, var));
    }

    /// Its least and greatest value within some bounds of the variables, if both fit a variable.
    pub(crate) fn range(&self, bounds: impl Fn(VarId) -> (i64, i64)) -> Option<(i64, i64)> {
        let add_term = |(low, high): (i128, i128), &(factor, var): &(i128, IntVar)| {
            let (min, max) = bounds(var.id);
            let term = |raw| factor.checked_mul(var.apply_wide(raw));
            let (a, b) = (term(min)?, term(max)?);
            Some((low.checked_add(a.min(b))?, high.checked_add(a.max(b))?))
        };
        let (low, high) = self.terms.iter().try_fold((0, 0), add_term)?;
        Some((i64::try_from(low).ok().filter(|&low| low != i64::MIN)?, high.try_into().ok()?))
    }

    /// Its value in a solution, for a sum whose [`range`](Self::range) fits.
    pub(crate) fn value(&self, values: &[i64]) -> i64 {
        let term = |&(factor, var): &(i128, IntVar)| {
            factor.wrapping_mul(var.apply_wide(values[var.id.index()]))
        };
        self.terms.iter().map(term).fold(0, i128::wrapping_add) as i64
    }
}

/// The sum of variables, Booleans, conditions or other expressions.
pub fn sum(terms: impl IntoIterator<Item = impl Into<Sum>>) -> Sum {
    terms.into_iter().fold(Sum::default(), Add::add)
}

/// The sum of each coefficient times its variable, condition or expression.
pub fn weighted_sum(terms: impl IntoIterator<Item = (i64, impl Into<Sum>)>) -> Sum {
    let (terms, mut total) = (terms.into_iter(), Sum::default());
    total.terms.reserve_exact(terms.size_hint().0);
    terms.for_each(|(factor, term)| total += term.into() * factor);
    total
}

impl<T: Into<IntVar>> From<T> for Sum {
    #[inline]
    fn from(var: T) -> Self {
        let mut sum = Self::default();
        sum.terms.push((1, var.into()));
        sum
    }
}

impl From<&Sum> for Sum {
    fn from(sum: &Sum) -> Self {
        sum.clone()
    }
}

impl<T: Into<Sum>> AddAssign<T> for Sum {
    fn add_assign(&mut self, other: T) {
        let other = other.into();
        self.terms.append(other.terms);
        self.nested.append(other.nested);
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
        if factor.unsigned_abs() == 1 {
            return if factor == 1 { self } else { -self };
        }
        let nested = self.nested.iter_mut().map(|term| &mut term.0);
        let coefficients = self.terms.iter_mut().map(|term| &mut term.0).chain(nested);
        for coefficient in coefficients.filter(|coefficient| **coefficient != i128::MAX) {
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
    fn neg(mut self) -> Self {
        fn negate<T>((coefficient, _): &mut (i128, T)) {
            if *coefficient != i128::MAX {
                *coefficient = coefficient.saturating_neg();
            }
        }
        self.terms.negate(negate);
        self.nested.negate(negate);
        self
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
