//! Rules that compute one integer from others.

use crate::constraints::{
    AbsoluteRule, ArithmeticRule, Constraint, DomainEquationRule, ExtremumRule, Operator, Sum,
};
use crate::var::{IntVar, int_vars};

/// `x * y = product`
///
/// ```
/// let mut model = csp::Model::new();
/// let (width, height) = (model.int(1..=12), model.int(1..=12));
/// model.require(csp::times(width, height, 12));
/// assert_eq!(model.solver()?.count()?.exact(), Some(6));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn times(x: impl Into<IntVar>, y: impl Into<IntVar>, product: impl Into<IntVar>) -> Constraint {
    operation(Operator::Times, [x.into(), y.into(), product.into()])
}

/// `x / y = quotient`, rounded towards zero. The divisor cannot be zero.
pub fn div(x: impl Into<IntVar>, y: impl Into<IntVar>, quotient: impl Into<IntVar>) -> Constraint {
    operation(Operator::Div, [x.into(), y.into(), quotient.into()])
}

/// `x % y = remainder`, which has the sign of `x`. The divisor cannot be zero.
pub fn modulo(
    x: impl Into<IntVar>,
    y: impl Into<IntVar>,
    remainder: impl Into<IntVar>,
) -> Constraint {
    operation(Operator::Modulo, [x.into(), y.into(), remainder.into()])
}

/// `base` to the `exponent` is `power`.
///
/// Zero to the zero is one. A negative exponent `-n` gives `1 / base^n`, rounded towards zero, and
/// rules out a base of zero.
pub fn pow(
    base: impl Into<IntVar>,
    exponent: impl Into<IntVar>,
    power: impl Into<IntVar>,
) -> Constraint {
    operation(Operator::Pow, [base.into(), exponent.into(), power.into()])
}

/// `|x| = magnitude`
pub fn abs(x: impl Into<IntVar>, magnitude: impl Into<IntVar>) -> Constraint {
    Constraint::from_rule(AbsoluteRule { x: x.into(), magnitude: magnitude.into() })
}

/// `|x - y| = gap`
pub fn distance(x: impl Into<IntVar>, y: impl Into<IntVar>, gap: impl Into<IntVar>) -> Constraint {
    operation(Operator::Distance, [x.into(), y.into(), gap.into()])
}

fn operation(operator: Operator, vars: [IntVar; 3]) -> Constraint {
    Constraint::from_rule(ArithmeticRule { operator, vars })
}

/// The largest of the variables equals `largest`. With no variables there is no solution.
pub fn maximum(
    vars: impl IntoIterator<Item = impl Into<IntVar>>,
    largest: impl Into<IntVar>,
) -> Constraint {
    Constraint::from_rule(ExtremumRule {
        vars: int_vars(vars),
        result: largest.into(),
        is_maximum: true,
    })
}

/// The smallest of the variables equals `smallest`. With no variables there is no solution.
pub fn minimum(
    vars: impl IntoIterator<Item = impl Into<IntVar>>,
    smallest: impl Into<IntVar>,
) -> Constraint {
    Constraint::from_rule(ExtremumRule {
        vars: int_vars(vars),
        result: smallest.into(),
        is_maximum: false,
    })
}

/// `left = right`, which removes every value that is in no solution of the equation.
///
/// [`Sum::equals`] means the same, but narrows only bounds if there are three variables or more.
/// This one suits an index into a grid, such as `8 * row + column`. It acts as that one does while
/// the values times the range of the sum are more than about 2<sup>26</sup>.
pub fn equals_domain(left: impl Into<Sum>, right: impl Into<Sum>) -> Constraint {
    Constraint::from_rule(DomainEquationRule { sum: Box::new(left.into() - right.into()) })
}
