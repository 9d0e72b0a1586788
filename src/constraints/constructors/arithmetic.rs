//! Rules that compute one integer from others.

use crate::constraints::{
    AbsoluteRule, ArithmeticRule, Constraint, DomainEquationRule, ExtremumRule, Operator, Sum,
};

/// `x * y = product`
///
/// It narrows as interval arithmetic does for each sign, and is value consistent. A product beyond
/// `i64` is no solution.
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
///
/// It narrows as interval arithmetic does for each sign. It is domain consistent if one operand is
/// constant and the other spans at most 256.
pub fn div(x: impl Into<Sum>, y: impl Into<Sum>, quotient: impl Into<Sum>) -> Constraint {
    operation(Operator::Div, [x.into(), y.into(), quotient.into()])
}

/// `x % y = remainder`, which has the sign of `x`. The divisor cannot be zero.
///
/// It propagates as [`div`] does.
pub fn modulo(x: impl Into<Sum>, y: impl Into<Sum>, remainder: impl Into<Sum>) -> Constraint {
    operation(Operator::Modulo, [x.into(), y.into(), remainder.into()])
}

/// `base` to the `exponent` is `power`.
///
/// Zero to the zero is one. A negative exponent `-n` gives `1 / base^n`, rounded towards zero, and
/// rules out a base of zero.
///
/// It narrows as interval arithmetic does for each sign and each of up to 68 exponents. A power
/// beyond `i64` is no solution.
pub fn pow(base: impl Into<Sum>, exponent: impl Into<Sum>, power: impl Into<Sum>) -> Constraint {
    operation(Operator::Pow, [base.into(), exponent.into(), power.into()])
}

/// `|x| = magnitude`
///
/// It is bounds consistent, and domain consistent if the magnitude is below 64 from the start.
pub fn abs(x: impl Into<Sum>, magnitude: impl Into<Sum>) -> Constraint {
    Constraint::over(|operands| AbsoluteRule {
        x: operands.var(x),
        magnitude: operands.var(magnitude),
    })
}

/// `|x - y| = gap`
///
/// It is domain consistent if `x` and `y` together span at most 64, and otherwise acts as a sum and
/// [`abs`].
pub fn distance(x: impl Into<Sum>, y: impl Into<Sum>, gap: impl Into<Sum>) -> Constraint {
    operation(Operator::Distance, [x.into(), y.into(), gap.into()])
}

fn operation(operator: Operator, sums: [Sum; 3]) -> Constraint {
    Constraint::over(|operands| ArithmeticRule { operator, vars: operands.array(sums) })
}

/// The largest of the variables equals `largest`. With no variables there is no solution.
///
/// It is bounds consistent. A run reads the variables that could still be the largest, or costs
/// `log n` for each change if they are over 256.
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
///
/// It propagates as [`maximum`] does.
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
