//! Rules that compute one integer from others.

use crate::constraints::{
    AbsoluteRule, ArithmeticRule, Constraint, DomainEquationRule, ExtremumRule, Operator, Sum,
};

/// `x * y = product`
///
/// ```
/// let mut model = csp::Model::new();
/// let (width, height) = (model.int(1..=12), model.int(1..=12));
/// model.require(csp::times(width, height, 12));
/// assert_eq!(model.solver()?.count()?.exact(), Some(6));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn times(x: impl Into<Sum>, y: impl Into<Sum>, product: impl Into<Sum>) -> Constraint {
    operation(Operator::Times, [x.into(), y.into(), product.into()])
}

/// `x / y = quotient`, rounded towards zero. The divisor cannot be zero.
pub fn div(x: impl Into<Sum>, y: impl Into<Sum>, quotient: impl Into<Sum>) -> Constraint {
    operation(Operator::Div, [x.into(), y.into(), quotient.into()])
}

/// `x % y = remainder`, which has the sign of `x`. The divisor cannot be zero.
pub fn modulo(x: impl Into<Sum>, y: impl Into<Sum>, remainder: impl Into<Sum>) -> Constraint {
    operation(Operator::Modulo, [x.into(), y.into(), remainder.into()])
}

/// `base` to the `exponent` is `power`.
///
/// Zero to the zero is one. A negative exponent `-n` gives `1 / base^n`, rounded towards zero, and
/// rules out a base of zero.
pub fn pow(base: impl Into<Sum>, exponent: impl Into<Sum>, power: impl Into<Sum>) -> Constraint {
    operation(Operator::Pow, [base.into(), exponent.into(), power.into()])
}

/// `|x| = magnitude`
pub fn abs(x: impl Into<Sum>, magnitude: impl Into<Sum>) -> Constraint {
    Constraint::over(|operands| AbsoluteRule {
        x: operands.var(x),
        magnitude: operands.var(magnitude),
    })
}

/// `|x - y| = gap`
pub fn distance(x: impl Into<Sum>, y: impl Into<Sum>, gap: impl Into<Sum>) -> Constraint {
    operation(Operator::Distance, [x.into(), y.into(), gap.into()])
}

fn operation(operator: Operator, sums: [Sum; 3]) -> Constraint {
    Constraint::over(|operands| ArithmeticRule { operator, vars: operands.array(sums) })
}

/// The largest of the variables equals `largest`. With no variables there is no solution.
pub fn maximum(
    vars: impl IntoIterator<Item = impl Into<Sum>>,
    largest: impl Into<Sum>,
) -> Constraint {
    Constraint::over(|operands| ExtremumRule {
        vars: operands.vars(vars),
        result: operands.var(largest),
        is_maximum: true,
    })
}

/// The smallest of the variables equals `smallest`. With no variables there is no solution.
pub fn minimum(
    vars: impl IntoIterator<Item = impl Into<Sum>>,
    smallest: impl Into<Sum>,
) -> Constraint {
    Constraint::over(|operands| ExtremumRule {
        vars: operands.vars(vars),
        result: operands.var(smallest),
        is_maximum: false,
    })
}

/// `left = right`, which removes every value that is in no solution of the equation.
///
/// [`Sum::equals`] means the same, but narrows only bounds if there are three variables or more.
/// This one suits an index into a grid, such as `8 * row + column`. It acts as that one does while
/// the values times the range of the sum are more than about 2<sup>26</sup>.
pub fn equals_domain(left: impl Into<Sum>, right: impl Into<Sum>) -> Constraint {
    let difference = left.into() - right.into();
    Constraint::over(|operands| DomainEquationRule { sum: Box::new(operands.linear(difference)) })
}
