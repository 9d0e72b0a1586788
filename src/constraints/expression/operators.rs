//! The functions, methods and operators with which users write expressions.

use std::ops::{Add, Div, Mul, Not, Rem, Sub};

use super::Operation;
use crate::constraints::{Condition, Constraint, Rule, Sum, sum};
use crate::fact::Fact;
use crate::propagation::Propagator;
use crate::typed::Var;
use crate::var::{BoolVar, IntVar};

/// The largest of some numbers. Of none it is [undefined](Sum#undefined-values).
pub fn max_of(numbers: impl IntoIterator<Item = impl Into<Sum>>) -> Sum {
    Operation::extremum(numbers.into_iter().map(Into::into).collect(), true)
}

/// The smallest of some numbers. Of none it is [undefined](Sum#undefined-values).
pub fn min_of(numbers: impl IntoIterator<Item = impl Into<Sum>>) -> Sum {
    Operation::extremum(numbers.into_iter().map(Into::into).collect(), false)
}

/// `array[index]`, counting from zero. Outside the array it is [undefined](Sum#undefined-values).
///
/// ```
/// let mut model = csp::Model::new();
/// let (item, amount) = (model.int(0..3), model.int(1..=4));
/// model.require((csp::lookup([15, 40, 10], item) * amount).equals(30));
/// assert_eq!(model.solver()?.count()?.exact(), Some(2));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn lookup(array: impl IntoIterator<Item = impl Into<Sum>>, index: impl Into<Sum>) -> Sum {
    let array = array.into_iter().map(Into::into).collect();
    Operation::Lookup { array, index: index.into() }.into_sum()
}

/// One number where the condition is true, and another where it is false. The one that is not
/// chosen may be [undefined](Sum#undefined-values).
pub fn if_then_else(
    condition: impl Into<Condition>,
    then: impl Into<Sum>,
    otherwise: impl Into<Sum>,
) -> Sum {
    Operation::Choice(condition.into(), [then.into(), otherwise.into()]).into_sum()
}

impl<T> Var<T> {
    /// A number that depends on the variable's value, such as its price.
    ///
    /// ```
    /// let mut model = csp::Model::new();
    /// let word = model.var(["ox", "yak", "gnu"]);
    /// model.require(word.map(|word| word.len() as i64).equals(3));
    /// assert_eq!(model.solver()?.count()?.exact(), Some(2));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn map<N: Into<Sum>>(&self, mut number: impl FnMut(&T) -> N) -> Sum {
        let cases = self.by_code.iter().map(|&at| &self.values[at]);
        by_cases(self.int, cases.map(|(code, value)| (*code, number(value).into())).collect())
    }
}

impl<T: Ord> Var<T> {
    /// How many of the variable's values are less than the one that it takes, in their type's own
    /// order. To minimise it is to seek the least value.
    ///
    /// ```
    /// #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
    /// enum Size { Small, Medium, Large }
    ///
    /// let mut model = csp::Model::new();
    /// let (cup, lid) = (model.var([Size::Medium, Size::Large]), model.var([Size::Large, Size::Small]));
    /// model.require(cup.at_most(&lid));
    /// model.minimize(cup.rank());
    /// let best = model.solver()?.optimize()?;
    /// assert_eq!(best.solution().map(|best| best.value(&cup)), Some(Size::Medium));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn rank(&self) -> Sum {
        self.rank_among(self)
    }

    /// `self < other`, in their type's own order.
    pub fn below(&self, other: &Self) -> Condition {
        other.rank_among(self).above(self.rank())
    }

    /// `self > other`, in their type's own order.
    pub fn above(&self, other: &Self) -> Condition {
        other.below(self)
    }

    /// `self <= other`, in their type's own order.
    pub fn at_most(&self, other: &Self) -> Condition {
        !other.below(self)
    }

    /// `self >= other`, in their type's own order.
    pub fn at_least(&self, other: &Self) -> Condition {
        !self.below(other)
    }

    /// How many of the other's values are less than the one that this takes.
    fn rank_among(&self, other: &Self) -> Sum {
        self.map(|value| other.count_below(value) as i64)
    }
}

/// The sum that goes with the variable's value. The cases are in order, and cover its domain.
fn by_cases(var: IntVar, cases: Vec<(i64, Sum)>) -> Sum {
    let (Some(&(first, _)), Some(&(last, _))) = (cases.first(), cases.last()) else {
        return Sum::default();
    };
    let index = match last.abs_diff(first) < cases.len() as u64 {
        true => Operation::Code(var).into_sum() - first,
        false => sum(cases.iter().zip(0..).map(|(case, at)| Fact::equal(var, case.0) * at)),
    };
    lookup(cases.into_iter().map(|case| case.1), index)
}

macro_rules! methods {
    ($($number:ty),*) => {$(
        impl $number {
            /// `|self|`
            pub fn abs(self) -> Sum {
                Operation::Absolute(self.into()).into_sum()
            }

            /// The larger of the two.
            pub fn max(self, other: impl Into<Sum>) -> Sum {
                max_of([Sum::from(self), other.into()])
            }

            /// The smaller of the two.
            pub fn min(self, other: impl Into<Sum>) -> Sum {
                min_of([Sum::from(self), other.into()])
            }
        }

        impl<T: Into<Sum>> Div<T> for $number {
            type Output = Sum;
            fn div(self, divisor: T) -> Sum {
                Operation::Quotient([self.into(), divisor.into()]).into_sum()
            }
        }

        impl<T: Into<Sum>> Rem<T> for $number {
            type Output = Sum;
            fn rem(self, divisor: T) -> Sum {
                Operation::Remainder([self.into(), divisor.into()]).into_sum()
            }
        }

        impl Div<$number> for i64 {
            type Output = Sum;
            fn div(self, divisor: $number) -> Sum {
                Sum::from(self) / divisor
            }
        }

        impl Rem<$number> for i64 {
            type Output = Sum;
            fn rem(self, divisor: $number) -> Sum {
                Sum::from(self) % divisor
            }
        }
    )*};
}

methods!(IntVar, Sum);

fn product(left: Sum, right: Sum) -> Sum {
    match (left.as_var().and_then(IntVar::constant), right.as_var().and_then(IntVar::constant)) {
        (Some(factor), _) => right * factor,
        (_, Some(factor)) => left * factor,
        _ => Operation::Product([left, right]).into_sum(),
    }
}

/// Operators that already have a meaning of their own for an `i64`, so each pair is listed.
macro_rules! products {
    ($($left:ty: $($right:ty),*;)*) => {$($(
        impl Mul<$right> for $left {
            type Output = Sum;
            fn mul(self, other: $right) -> Sum {
                product(self.into(), other.into())
            }
        }
    )*)*};
}

products! {
    IntVar: IntVar, BoolVar, Sum, Condition, Fact;
    BoolVar: IntVar, BoolVar, Sum;
    Sum: IntVar, BoolVar, Sum, Condition, Fact;
    Condition: i64, IntVar, Sum;
    Fact: i64, IntVar, Sum;
    i64: Condition, Fact;
}

macro_rules! zero_or_one {
    ($($condition:ty),*) => {$(
        impl From<$condition> for Sum {
            /// One where it is true, zero where it is false.
            fn from(condition: $condition) -> Self {
                Operation::Truth(condition.into()).into_sum()
            }
        }

        impl<T: Into<Sum>> Add<T> for $condition {
            type Output = Sum;
            fn add(self, other: T) -> Sum {
                Sum::from(self) + other
            }
        }

        impl<T: Into<Sum>> Sub<T> for $condition {
            type Output = Sum;
            fn sub(self, other: T) -> Sum {
                Sum::from(self) - other
            }
        }

        impl Add<$condition> for IntVar {
            type Output = Sum;
            fn add(self, other: $condition) -> Sum {
                Sum::from(self) + other
            }
        }

        impl Sub<$condition> for IntVar {
            type Output = Sum;
            fn sub(self, other: $condition) -> Sum {
                Sum::from(self) - other
            }
        }
    )*};
}

zero_or_one!(Condition, Fact);

impl From<Constraint> for Condition {
    /// True where the constraint holds.
    fn from(constraint: Constraint) -> Self {
        match constraint.rule {
            Rule::Condition(condition) => condition,
            _ => Operation::Holds(constraint).into_sum().at_least(1),
        }
    }
}

impl<P: Propagator> From<P> for Condition {
    fn from(propagator: P) -> Self {
        Constraint::from(propagator).into()
    }
}

impl Not for Constraint {
    type Output = Condition;
    fn not(self) -> Condition {
        !Condition::from(self)
    }
}
