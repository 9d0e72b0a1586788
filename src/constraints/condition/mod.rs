//! Conditions: comparisons and memberships, and any logic made of them.

mod member;
mod parity;
mod post;
mod tabulate;
#[cfg(test)]
mod tests;

use std::ops::{BitAnd, BitOr, BitXor, Not, RangeInclusive};

use super::{Arguments, Comparison, Constraint, Sum};
use crate::fact::Fact;
use crate::store::Ranges;
use crate::typed::Var;
use crate::var::{BoolVar, IntVar};

/// Conditions are posted and dropped by recursion, so their depth is limited.
const DEEPEST: u16 = 200;

/// A statement that is true or false once its variables have values.
///
/// Conditions combine with `&`, `|`, `^`, `!`, [`implies`](Self::implies) and [`iff`](Self::iff),
/// up to 200 deep; a run of one operator counts as one level. Booleans and [`Fact`]s convert into
/// them, so `b.iff(c)` reifies `c`, and `b.implies(c)` half-reifies it.
///
/// ```
/// let mut model = csp::Model::new();
/// let (x, y) = (model.int(0..5), model.int(0..5));
/// model.require((x + 3).at_most(y) | (x + y).equals(1) & !x.within([0, 4]));
/// assert_eq!(model.solver()?.count()?.exact(), Some(4));
/// # Ok::<(), csp::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a condition does nothing until it is given to `Model::require`"]
pub struct Condition {
    form: Form,
    negated: bool,
    depth: u16,
}

#[derive(Clone, Debug)]
enum Form {
    Fact(Fact),
    /// The sum, compared with zero.
    Linear(Box<Sum>, Comparison),
    Within(Box<(IntVar, Ranges)>),
    Any(Vec<Condition>),
    /// An odd number of them are true.
    Odd(Vec<Condition>),
}

/// True where at least one of the conditions is. Over Booleans and facts, this is a clause.
pub fn any_of(conditions: impl IntoIterator<Item = impl Into<Condition>>) -> Condition {
    conditions.into_iter().fold(Condition::new(Form::Any(Vec::new())), BitOr::bitor)
}

/// True where every one of the conditions is.
pub fn all_of(conditions: impl IntoIterator<Item = impl Into<Condition>>) -> Condition {
    !any_of(conditions.into_iter().map(|condition| !condition.into()))
}

impl Condition {
    fn new(form: Form) -> Self {
        Self { form, negated: false, depth: 0 }
    }

    /// True unless this is true and the other is false.
    pub fn implies(self, other: impl Into<Self>) -> Self {
        !self | other
    }

    /// True where this and the other are both true or both false.
    pub fn iff(self, other: impl Into<Self>) -> Self {
        !(self ^ other)
    }

    /// Joins two conditions under "or", or else "xor", merging those that are already so joined.
    fn join(self, other: Self, is_or: bool) -> Self {
        let operands = |condition: Self| match condition.form {
            Form::Any(parts) if is_or && !condition.negated => (parts, condition.depth),
            Form::Odd(parts) if !is_or && !condition.negated => (parts, condition.depth),
            _ => {
                let depth = condition.depth.saturating_add(1);
                (vec![condition], depth)
            }
        };
        let ((mut parts, left), (more, right)) = (operands(self), operands(other));
        let depth = left.max(right);
        parts.extend(more);
        if depth > DEEPEST {
            parts.clear();
        }
        Self { depth, ..Self::new(if is_or { Form::Any(parts) } else { Form::Odd(parts) }) }
    }

    fn describe(&self, arguments: Arguments) -> Arguments {
        let tagged = |tag: i64| arguments.numbers([tag, self.negated.into()]);
        let nested = |arguments, parts: &[Self]| {
            let described =
                parts.iter().fold(arguments, |arguments, part| part.describe(arguments));
            described.numbers([parts.len() as i64])
        };
        match &self.form {
            Form::Fact(fact) => {
                tagged(0).vars(&[fact.var()]).numbers([fact.relation as i64, fact.value])
            }
            Form::Linear(sum, comparison) => sum.describe(tagged(1).numbers([*comparison as i64])),
            Form::Within(within) => {
                let ends = within.1.as_slice().iter().flat_map(|&(low, high)| [low, high]);
                tagged(2).vars(&[within.0]).numbers(ends)
            }
            Form::Any(parts) => nested(tagged(3), parts),
            Form::Odd(parts) => nested(tagged(4), parts),
        }
    }
}

impl Sum {
    pub(crate) fn describe(&self, arguments: Arguments) -> Arguments {
        self.terms.iter().fold(arguments, |arguments, &(factor, var)| arguments.term(factor, var))
    }

    fn compared(self, comparison: Comparison) -> Condition {
        Condition::new(Form::Linear(Box::new(self), comparison))
    }
}

impl From<Condition> for Constraint {
    fn from(condition: Condition) -> Self {
        if condition.depth > DEEPEST {
            return Self::invalid("condition", format!("nested more than {DEEPEST} deep"));
        }
        let kind = if matches!(condition.form, Form::Linear(..)) { "linear" } else { "condition" };
        Self::new(kind, condition.describe(Arguments::new()), move |builder| {
            post::require(builder, &condition, true, Fact::TRUE);
        })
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

impl From<bool> for Condition {
    fn from(value: bool) -> Self {
        BoolVar::from(value).into()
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

logic!(Condition, BoolVar, Fact);

macro_rules! literals {
    ($($literal:ty),*) => {$(
        impl $literal {
            /// True unless this is true and the condition is false.
            pub fn implies(self, condition: impl Into<Condition>) -> Condition {
                Condition::from(self).implies(condition)
            }

            /// True where this and the condition are both true or both false.
            pub fn iff(self, condition: impl Into<Condition>) -> Condition {
                Condition::from(self).iff(condition)
            }
        }

        impl From<$literal> for Constraint {
            fn from(literal: $literal) -> Self {
                Condition::from(literal).into()
            }
        }
    )*};
}

literals!(BoolVar, Fact);

macro_rules! comparisons {
    ($($side:ty),*) => {$(
        impl $side {
            /// `self = other`
            pub fn equals(self, other: impl Into<Sum>) -> Condition {
                (self - other.into()).compared(Comparison::Equal)
            }

            /// `self != other`
            pub fn differs_from(self, other: impl Into<Sum>) -> Condition {
                !self.equals(other)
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
                !self.at_least(other)
            }

            /// `self > other`
            pub fn above(self, other: impl Into<Sum>) -> Condition {
                !self.at_most(other)
            }
        }
    )*};
}

comparisons!(IntVar, Sum);

impl IntVar {
    /// True where the variable takes one of the values.
    pub fn within(self, values: impl IntoIterator<Item = i64>) -> Condition {
        self.within_ranges(values.into_iter().map(|value| value..=value))
    }

    /// True where the variable's value is in one of the ranges.
    pub fn within_ranges(self, ranges: impl IntoIterator<Item = RangeInclusive<i64>>) -> Condition {
        let values = Ranges::new(ranges.into_iter().map(RangeInclusive::into_inner));
        Condition::new(Form::Within(Box::new((self, values))))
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
