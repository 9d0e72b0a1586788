//! Products, quotients, remainders, powers, absolute values, distances, minima and maxima.
//!
//! None of them can overflow: a result too large for `i64` is simply not in its variable's domain.

mod absolute;
mod distance;
mod extremum;
mod operations;
mod power;
mod signs;
#[cfg(test)]
mod tests;

use super::element::post_function;
use super::{Arguments, Comparison, Constraint, Linear, Sum};
use crate::fact::Fact;
use crate::propagation::Builder;
use crate::var::{IntVar, int_vars};
use absolute::post_absolute;
use distance::Distance;
use extremum::post_maximum;
use operations::{Operation, Product, Quotient, Remainder};
use power::Power;

/// With a constant operand, an operand of fewer values than this has its results listed.
const MOST_LISTED: u64 = 256;

fn operation(
    kind: &'static str,
    vars: [IntVar; 3],
    post: fn(&mut Builder, [IntVar; 3]),
) -> Constraint {
    Constraint::new(kind, Arguments::new().vars(&vars), move |builder| post(builder, vars))
}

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
    operation("times", [x.into(), y.into(), product.into()], post_times)
}

fn post_times(builder: &mut Builder, [x, y, z]: [IntVar; 3]) {
    let scaled = |factor, var| Some(Sum::from(var) * builder.value(factor)? - z);
    let linear = scaled(x, y).or_else(|| scaled(y, x));
    if let Some(Ok(linear)) = linear.map(|sum| Linear::new(builder, &sum, Comparison::Equal)) {
        linear.post(builder, Fact::TRUE);
    } else if builder.bounds(x) == (0, 1) && builder.bounds(y) == (0, 1) {
        builder.narrow(|context| context.keep_bits(z, 0, 0b11));
        let [x, y, z] = [x, y, z].map(|var| Fact::at_least(var, 1));
        builder.clause([!x, !y, z]);
        builder.clause([!z, x]);
        builder.clause([!z, y]);
    } else if x == y {
        builder.propagator(Power([x, 2.into(), z]));
    } else {
        builder.propagator(Operation::<Product>::new([x, y, z]));
    }
}

/// `x / y = quotient`, rounded towards zero. The divisor cannot be zero.
pub fn div(x: impl Into<IntVar>, y: impl Into<IntVar>, quotient: impl Into<IntVar>) -> Constraint {
    operation("div", [x.into(), y.into(), quotient.into()], |builder, vars| {
        if !post_listed(builder, vars, i64::checked_div) {
            builder.propagator(Operation::<Quotient>::new(vars));
        }
    })
}

/// `x % y = remainder`, which has the sign of `x`. The divisor cannot be zero.
pub fn modulo(
    x: impl Into<IntVar>,
    y: impl Into<IntVar>,
    remainder: impl Into<IntVar>,
) -> Constraint {
    operation("modulo", [x.into(), y.into(), remainder.into()], |builder, vars| {
        if !post_listed(builder, vars, i64::checked_rem) {
            builder.propagator(Operation::<Remainder>::new(vars));
        }
    })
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
    operation("pow", [base.into(), exponent.into(), power.into()], |builder, vars| {
        builder.propagator(Power(vars));
    })
}

/// Posts an operation as a list of results, if one operand is fixed and the other has few values.
fn post_listed(
    builder: &mut Builder,
    [x, y, z]: [IntVar; 3],
    apply: fn(i64, i64) -> Option<i64>,
) -> bool {
    let is_narrow = |var| builder.max(var).abs_diff(builder.min(var)) < MOST_LISTED;
    match (builder.value(x), builder.value(y)) {
        (_, Some(y)) if is_narrow(x) => post_function(builder, x, z, |_, x| apply(x, y)),
        (Some(x), _) if is_narrow(y) => post_function(builder, y, z, |_, y| apply(x, y)),
        _ => return false,
    }
    true
}

/// `|x| = magnitude`
pub fn abs(x: impl Into<IntVar>, magnitude: impl Into<IntVar>) -> Constraint {
    let (x, magnitude) = (x.into(), magnitude.into());
    Constraint::new("abs", Arguments::new().vars(&[x, magnitude]), move |builder| {
        post_absolute(builder, x, magnitude);
    })
}

/// `|x - y| = gap`
pub fn distance(x: impl Into<IntVar>, y: impl Into<IntVar>, gap: impl Into<IntVar>) -> Constraint {
    operation("distance", [x.into(), y.into(), gap.into()], |builder, [x, y, gap]| {
        let base = builder.min(x).min(builder.min(y));
        if builder.max(x).max(builder.max(y)).abs_diff(base) < 64 {
            return builder.propagator(Distance { x, y, gap, base });
        }
        let difference = builder.int(-builder.max(gap), builder.max(gap));
        match Linear::new(builder, &(x - y - difference), Comparison::Equal) {
            Ok(linear) => linear.post(builder, Fact::TRUE),
            Err(error) => builder.refuse(error),
        }
        post_absolute(builder, difference, gap);
    })
}

/// The largest of the variables equals `largest`. With no variables there is no solution.
pub fn maximum(
    vars: impl IntoIterator<Item = impl Into<IntVar>>,
    largest: impl Into<IntVar>,
) -> Constraint {
    let (vars, largest) = (int_vars(vars), largest.into());
    Constraint::new("maximum", Arguments::new().vars(&vars).vars(&[largest]), move |builder| {
        post_maximum(builder, vars.clone(), largest);
    })
}

/// The smallest of the variables equals `smallest`. With no variables there is no solution.
pub fn minimum(
    vars: impl IntoIterator<Item = impl Into<IntVar>>,
    smallest: impl Into<IntVar>,
) -> Constraint {
    let (vars, smallest) = (int_vars(vars), smallest.into());
    Constraint::new("minimum", Arguments::new().vars(&vars).vars(&[smallest]), move |builder| {
        post_maximum(builder, vars.iter().map(|&var| -var).collect(), -smallest);
    })
}
