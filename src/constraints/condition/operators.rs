//! The functions, methods and operators with which users write conditions.

use std::ops::{BitAnd, BitOr, BitXor, Not, RangeInclusive};

use super::form::{Condition, Form};
use crate::constraints::{Comparison, Constraint, Sum};
use crate::fact::Fact;
use crate::store::Ranges;
use crate::typed::Var;
use crate::var::{BoolVar, IntVar};

/// True where at least one of the conditions is. Over Booleans and facts, this is a clause.
pub fn any_of(conditions: impl IntoIterator<Item = impl Into<Condition>>) -> Condition {
    conditions.into_iter().fold(Condition::new(Form::Any(Default::default())), BitOr::bitor)
}

/// True where every one of the conditions is.
pub fn all_of(conditions: impl IntoIterator<Item = impl Into<Condition>>) -> Condition {
    !any_of(conditions.into_iter().map(|condition| !condition.into()))
}

impl Condition {
    /// True unless this is true and the other is false.
    pub fn implies(self, other: impl Into<Self>) -> Self {
        !self | other
    }

    /// True where this and the other are both true or both false.
    pub fn iff(self, other: impl Into<Self>) -> Self {
        !(self ^ other)
    }
}

impl Sum {
    fn compared(self, comparison: Comparison) -> Condition {
        Condition::new(Form::Linear(Box::new(self), comparison))
    }

    /// The opposite comparison with zero. Where a term is undefined both are false, so it is the
    /// negation only for a linear sum.
    fn compared_oppositely(self, comparison: Comparison) -> Condition {
        match comparison {
            _ if self.nested.is_empty() => !self.compared(comparison),
            Comparison::Equal => self.compared(Comparison::NotEqual),
            Comparison::NotEqual => self.compared(Comparison::Equal),
            Comparison::AtMost => (1 - self).compared(Comparison::AtMost),
        }
    }
}

impl From<Fact> for Condition {
    fn from(fact: Fact) -> Self {
        Self::new(Form::Fact(fact))
    }
}

impl From<BoolVar> for Condition {
    fn from(var: BoolVar) -> Self {
        Fact::from(var).into()
    }
}

impl From<&BoolVar> for Condition {
    fn from(var: &BoolVar) -> Self {
        (*var).into()
    }
}

impl Not for Condition {
    type Output = Self;
    fn not(self) -> Self {
        Self { negated: !self.negated, ..self }
    }
}

macro_rules! logic {
    ($($operand:ty),*) => {$(
        impl<T: Into<Condition>> BitOr<T> for $operand {
            type Output = Condition;
            fn bitor(self, other: T) -> Condition {
                Condition::join(self.into(), other.into(), true)
            }
        }

        impl<T: Into<Condition>> BitAnd<T> for $operand {
            type Output = Condition;
            fn bitand(self, other: T) -> Condition {
                !Condition::join((!self).into(), !other.into(), true)
            }
        }

        impl<T: Into<Condition>> BitXor<T> for $operand {
            type Output = Condition;
            fn bitxor(self, other: T) -> Condition {
                Condition::join(self.into(), other.into(), false)
            }
        }
    )*};
}

logic!(Condition, BoolVar, Fact, Constraint);

macro_rules! implications {
    ($($premise:ty),*) => {$(
        impl $premise {
            /// True unless this is true and the condition is false.
            pub fn implies(self, condition: impl Into<Condition>) -> Condition {
                Condition::from(self).implies(condition)
            }

            /// True where this and the condition are both true or both false.
            pub fn iff(self, condition: impl Into<Condition>) -> Condition {
                Condition::from(self).iff(condition)
            }
        }
    )*};
}

implications!(BoolVar, Fact, Constraint);

macro_rules! comparisons {
    ($($side:ty),*) => {$(
        impl $side {
            /// `self = other`
            pub fn equals(self, other: impl Into<Sum>) -> Condition {
                (self - other.into()).compared(Comparison::Equal)
            }

            /// `self != other`
            pub fn differs_from(self, other: impl Into<Sum>) -> Condition {
                (self - other.into()).compared_oppositely(Comparison::Equal)
            }

            /// `self <= other`
            pub fn at_most(self, other: impl Into<Sum>) -> Condition {
                (self - other.into()).compared(Comparison::AtMost)
            }

            /// `self >= other`
            pub fn at_least(self, other: impl Into<Sum>) -> Condition {
                (other.into() - self).compared(Comparison::AtMost)
            }

            /// `self < other`
            pub fn below(self, other: impl Into<Sum>) -> Condition {
                (other.into() - self).compared_oppositely(Comparison::AtMost)
            }

            /// `self > other`
            pub fn above(self, other: impl Into<Sum>) -> Condition {
                (self - other.into()).compared_oppositely(Comparison::AtMost)
            }
        }
    )*};
}

comparisons!(IntVar, Sum);

impl IntVar {
    /// The fact that the variable takes this value.
    pub fn is(self, value: i64) -> Fact {
        Fact::equal(self, value)
    }

    /// True where the variable takes one of the values.
    pub fn within(self, values: impl IntoIterator<Item = i64>) -> Condition {
        self.within_ranges(values.into_iter().map(|value| value..=value))
    }

    /// True where the variable's value is in one of the ranges.
    pub fn within_ranges(self, ranges: impl IntoIterator<Item = RangeInclusive<i64>>) -> Condition {
        self.within_set(Ranges::new(ranges.into_iter().map(RangeInclusive::into_inner)))
    }

    pub(crate) fn within_set(self, values: Ranges) -> Condition {
        Condition::new(Form::Within(Box::new((self, values))))
    }
}

impl BoolVar {
    /// The fact that the Boolean has this value.
    pub fn is(self, value: bool) -> Fact {
        if value { self } else { !self }.into()
    }

    /// True where the Boolean has one of the values.
    pub fn within(self, values: impl IntoIterator<Item = bool>) -> Condition {
        IntVar::from(self).within(values.into_iter().map(i64::from))
    }
}

impl<T: Ord> Var<T> {
    /// True where the variable takes one of the values.
    pub fn within(&self, values: impl IntoIterator<Item = T>) -> Condition {
        self.int.within(values.into_iter().filter_map(|value| self.code_of(&value)))
    }
}

impl<T> Var<T> {
    /// True where the two variables take the same value.
    pub fn equals(&self, other: &Self) -> Condition {
        self.int.equals(other.int)
    }

    /// True where the two variables take different values.
    pub fn differs_from(&self, other: &Self) -> Condition {
        self.int.differs_from(other.int)
    }
}
