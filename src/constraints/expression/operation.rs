//! The nodes of an expression.

use std::sync::Arc;

use crate::constraints::{
    Condition, Constraint, DEEPEST, Family, Form, Opaque, Sequence, Subexpression, Sum,
};
use crate::var::IntVar;

/// A function of sums, conditions or rules, which stands as a term of a [`Sum`].
pub(crate) enum Operation {
    Product([Sum; 2]),
    Quotient([Sum; 2]),
    Remainder([Sum; 2]),
    Absolute(Sum),
    Extremum {
        operands: Sequence<Sum>,
        is_maximum: bool,
    },
    Lookup {
        array: Vec<Sum>,
        index: Sum,
    },
    /// The first branch where the condition is true, and otherwise the second.
    Choice(Condition, [Sum; 2]),
    /// The integer of a variable, for a rule that has been translated from its values.
    Code(IntVar),
    /// How many of the variables take the value.
    Count(Vec<IntVar>, i64),
    /// 1 where the condition is true, and otherwise 0.
    Truth(Condition),
    /// The same for a constraint. It stands only in the condition that it is at least 1.
    Holds(Constraint),
    /// Takes the place of one that is nested too deep to be lowered or dropped by recursion.
    TooDeep,
}

impl Operation {
    pub(crate) fn of(subexpression: &Subexpression) -> &Self {
        subexpression.operation.0.downcast_ref().expect("only `into_sum` makes a subexpression")
    }

    pub(crate) fn into_sum(self) -> Sum {
        let depth = self.depth_of_operands().saturating_add(1);
        self.at_depth(depth)
    }

    fn at_depth(self, depth: u16) -> Sum {
        let operation = Opaque(Arc::new(if depth > DEEPEST { Self::TooDeep } else { self }) as _);
        Sum { nested: vec![(1, Subexpression { operation, depth })].into(), ..Sum::default() }
    }

    /// The largest or the smallest of some sums. A run of the same operation is one node, and each
    /// further operand of it takes constant time.
    pub(super) fn extremum(sums: Vec<Sum>, is_maximum: bool) -> Sum {
        let (mut operands, mut depth) = (Sequence::<Sum>::default(), 1);
        for mut sum in sums {
            let own_depth = depth_of_sum(&sum);
            let (more, their_depth) = match Self::sole_in(&mut sum) {
                Some(Self::Extremum { operands: inner, is_maximum: kind })
                    if *kind == is_maximum && !inner.is_empty() =>
                {
                    (std::mem::take(inner), own_depth)
                }
                _ => (vec![sum].into(), own_depth.saturating_add(1)),
            };
            operands.append(more);
            depth = depth.max(their_depth);
        }
        Self::Extremum { operands, is_maximum }.at_depth(depth)
    }

    /// The operation that is all of a sum, unless another sum has it too.
    fn sole_in(sum: &mut Sum) -> Option<&mut Self> {
        let ([], [(1, only)]) = (&sum.terms[..], &mut sum.nested[..]) else { return None };
        Arc::get_mut(&mut only.operation.0)?.downcast_mut()
    }

    fn depth_of_operands(&self) -> u16 {
        let deepest = |sums: &[Sum]| sums.iter().map(depth_of_sum).max().unwrap_or(0);
        match self {
            Self::Product(pair) | Self::Quotient(pair) | Self::Remainder(pair) => deepest(pair),
            Self::Absolute(sum) => depth_of_sum(sum),
            Self::Extremum { operands, .. } => deepest(operands),
            Self::Lookup { array, index } => deepest(array).max(depth_of_sum(index)),
            Self::Choice(condition, branches) => depth_of(condition).max(deepest(branches)),
            Self::Truth(condition) => depth_of(condition),
            Self::Holds(constraint) => deepest(&constraint.operands),
            Self::Code(_) | Self::Count(..) | Self::TooDeep => 0,
        }
    }
}

fn depth_of_sum(sum: &Sum) -> u16 {
    sum.nested.iter().map(|(_, subexpression)| subexpression.depth).max().unwrap_or(0)
}

fn depth_of(condition: &Condition) -> u16 {
    match &condition.form {
        _ if condition.fault().is_some() => u16::MAX,
        Form::Fact(_) | Form::Within(_) => 0,
        Form::Linear(sum, _) => depth_of_sum(sum),
        Form::Any(parts) | Form::Odd(parts) => {
            parts.iter().map(depth_of).max().unwrap_or(0).saturating_add(1)
        }
    }
}

impl Condition {
    /// The constraint that it was made from, which it may negate.
    pub(crate) fn constraint(&self) -> Option<&Constraint> {
        let Form::Linear(sum, _) = &self.form else { return None };
        match Operation::of(&sum.nested.first()?.1) {
            Operation::Holds(constraint) => Some(constraint),
            _ => None,
        }
    }

    /// Whether a test holds of any of its facts, comparisons and memberships.
    pub(crate) fn has_leaf(&self, test: fn(&Self) -> bool) -> bool {
        match &self.form {
            Form::Any(parts) | Form::Odd(parts) => parts.iter().any(|part| part.has_leaf(test)),
            _ => test(self),
        }
    }
}
