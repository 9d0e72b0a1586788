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
use super::toolkit::post_sum;
use super::{Arguments, Comparison, Family, Linear, Sum};
use crate::fact::Fact;
use crate::propagation::Builder;
use crate::store::Ranges;
use crate::var::IntVar;
use absolute::post_absolute;
use distance::Distance;
use extremum::post_maximum;
use operations::{Operation, Product, Quotient, Remainder};
use power::Power;

/// With a constant operand, an operand of fewer values than this has its results listed.
const MOST_LISTED: u64 = 256;

/// A function of two integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Times,
    Div,
    Modulo,
    Pow,
    Distance,
}

/// `x operator y = z`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ArithmeticRule {
    pub(crate) operator: Operator,
    /// `[x, y, z]`
    pub(crate) vars: [IntVar; 3],
}

impl Family for ArithmeticRule {
    fn kind(&self) -> &'static str {
        match self.operator {
            Operator::Times => "times",
            Operator::Div => "div",
            Operator::Modulo => "modulo",
            Operator::Pow => "pow",
            Operator::Distance => "distance",
        }
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.vars(&self.vars);
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.vars.iter_mut().for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        let vars = self.vars;
        match self.operator {
            Operator::Times => post_times(builder, vars),
            Operator::Div | Operator::Modulo if post_division(builder, self.operator, vars) => {}
            Operator::Div => {
                if !post_listed(builder, vars, i64::checked_div) {
                    builder.propagator(Operation::<Quotient>::new(vars));
                }
            }
            Operator::Modulo => {
                if !post_listed(builder, vars, i64::checked_rem) {
                    builder.propagator(Operation::<Remainder>::new(vars));
                }
            }
            Operator::Pow => builder.propagator(Power(vars)),
            Operator::Distance => post_distance(builder, vars),
        }
    }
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

/// For a search that learns, states division by a positive constant as `x = y * quotient + rest`,
/// unless `x` can be negative. Returns whether it did.
fn post_division(builder: &mut Builder, operator: Operator, [x, y, z]: [IntVar; 3]) -> bool {
    let Some(divisor @ 1..) = builder.value(y).filter(|_| builder.learns() && builder.min(x) >= 0)
    else {
        return false;
    };
    let (quotient, rest) = (builder.min(x) / divisor..=builder.max(x) / divisor, 0..=divisor - 1);
    let (own, other) = if operator == Operator::Div { (quotient, rest) } else { (rest, quotient) };
    builder.narrow(|context| context.keep_ranges(z, &Ranges::new([own.into_inner()])));
    let other = builder.int(*other.start(), *other.end());
    let (quotient, rest) = if operator == Operator::Div { (z, other) } else { (other, z) };
    if !builder.has_failed() {
        post_sum(
            builder,
            &(Sum::from(quotient) * divisor + rest - x),
            Comparison::Equal,
            Fact::TRUE,
        );
    }
    true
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

fn post_distance(builder: &mut Builder, [x, y, gap]: [IntVar; 3]) {
    let base = builder.min(x).min(builder.min(y));
    if builder.max(x).max(builder.max(y)).abs_diff(base) < 64 && !builder.learns() {
        return builder.propagator(Distance { x, y, gap, base });
    }
    let difference = builder.int(-builder.max(gap), builder.max(gap));
    post_sum(builder, &(x - y - difference), Comparison::Equal, Fact::TRUE);
    post_absolute(builder, difference, gap);
}

/// `|x| = magnitude`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AbsoluteRule {
    pub(crate) x: IntVar,
    pub(crate) magnitude: IntVar,
}

impl Family for AbsoluteRule {
    fn kind(&self) -> &'static str {
        "abs"
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.vars(&[self.x, self.magnitude]);
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        [&mut self.x, &mut self.magnitude].into_iter().for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        post_absolute(builder, self.x, self.magnitude);
    }
}

/// The largest of the variables, or else the smallest, equals `result`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ExtremumRule {
    pub(crate) vars: Vec<IntVar>,
    pub(crate) result: IntVar,
    pub(crate) is_maximum: bool,
}

impl Family for ExtremumRule {
    fn kind(&self) -> &'static str {
        if self.is_maximum { "maximum" } else { "minimum" }
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.vars(&self.vars).vars(&[self.result]);
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.vars.iter_mut().chain([&mut self.result]).for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        let signed = |&var: &IntVar| if self.is_maximum { var } else { -var };
        post_maximum(builder, self.vars.iter().map(signed).collect(), signed(&self.result));
    }
}
