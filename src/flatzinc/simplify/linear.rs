//! Simplifies a linear test: substitutes views, merges terms, and finds the simpler tests in it.

use super::rule::{Linear, Relation, Test};
use super::variables::{Variables, View};
use crate::flatzinc::program::VariableId;
use crate::flatzinc::set::{LIMIT, Set};

/// The simplest test that means the same as `linear`.
pub fn reduce(mut linear: Linear, variables: &mut Variables) -> Test {
    substitute(&mut linear, variables);
    if !divide(&mut linear) {
        return Test::constant(linear.relation == Relation::NotEqual);
    }
    let Some((least, most)) = range(&linear, variables) else { return Test::Linear(linear) };
    let constant = linear.constant;
    match linear.relation {
        Relation::AtMost if most <= constant || least > constant => {
            Test::constant(most <= constant)
        }
        Relation::AtMost => reduce_bound(linear, constant - least, most - constant, variables),
        Relation::NotEqual => reduce_equation(linear.not(), least, most, variables).not(),
        Relation::Equal => reduce_equation(linear, least, most, variables),
    }
}

/// Rewrites the sum over roots, each once. A term that would overflow stays as it is.
pub fn substitute(linear: &mut Linear, variables: &mut Variables) {
    let mut position = linear.terms.len();
    while position > 0 {
        position -= 1;
        let (variable, coefficient) = linear.terms[position];
        let view = variables.resolve(View::of(variable));
        if view != View::of(variable) && linear.add(coefficient, view) {
            linear.terms.swap_remove(position);
        }
    }
    linear.terms.sort_unstable();
    linear.terms.dedup_by(|next, kept| {
        let merged = kept.1.checked_add(next.1).filter(|&sum| kept.0 == next.0 && sum != i64::MIN);
        merged.map(|sum| kept.1 = sum).is_some()
    });
    linear.terms.retain(|&(_, coefficient)| coefficient != 0);
}

/// Divides by the coefficients' common divisor. False means that the sum never equals the constant.
fn divide(linear: &mut Linear) -> bool {
    let mut divisor = 0;
    for &(_, coefficient) in &linear.terms {
        divisor = bezout(divisor, coefficient.abs()).0;
        if divisor == 1 {
            break;
        }
    }
    if divisor <= 1 {
        return true;
    }
    let is_exact = linear.constant % i128::from(divisor) == 0;
    linear.terms.iter_mut().for_each(|(_, coefficient)| *coefficient /= divisor);
    linear.constant = linear.constant.div_euclid(divisor.into());
    is_exact || linear.relation == Relation::AtMost
}

/// The greatest common divisor of `a` and `b`, and an `x` such that `a * x` equals it modulo `b`.
fn bezout(a: i64, b: i64) -> (i64, i128) {
    let (mut current, mut next) = ((a, 1), (b, 0));
    while next.0 != 0 {
        let quotient = current.0 / next.0;
        (current, next) = (next, (current.0 % next.0, current.1 - i128::from(quotient) * next.1));
    }
    current
}

/// The least and the greatest value of a term.
fn term_range(
    (variable, coefficient): (VariableId, i64),
    variables: &mut Variables,
) -> (i128, i128) {
    let (low, high) = variables.bounds(View::of(variable));
    let [low, high] = [low, high].map(|bound| i128::from(bound) * i128::from(coefficient));
    (low.min(high), low.max(high))
}

/// The least and the greatest value of the sum, unless they are too large to work with.
fn range(linear: &Linear, variables: &mut Variables) -> Option<(i128, i128)> {
    linear.terms.iter().try_fold((0, 0), |(least, most): (i128, i128), &term| {
        let (low, high) = term_range(term, variables);
        let (least, most) = (least + low, most + high);
        (least.abs().max(most.abs()) <= Linear::LARGEST_CONSTANT).then_some((least, most))
    })
}

fn reduce_equation(mut linear: Linear, least: i128, most: i128, variables: &Variables) -> Test {
    let constant = linear.constant;
    if !(least..=most).contains(&constant) || least == most {
        return Test::constant(least == constant);
    }
    match linear.terms[..] {
        [(variable, sign)] => Test::Member(variable, Set::single(constant * i128::from(sign))),
        // An equation with the sum's extreme is a bound.
        _ if constant == least || constant == most => {
            if constant == most {
                linear.negate_sides();
            }
            reduce_bound(
                Linear { relation: Relation::AtMost, ..linear },
                0,
                most - least,
                variables,
            )
        }
        [(_, -1 | 1), (_, -1 | 1)] if is_over_booleans(&linear, variables) => {
            Test::Odd(lowering_literals(&linear))
        }
        _ => Test::Linear(linear),
    }
}

/// `slack` is how far the constant lies above the least sum, and `excess` below the greatest.
fn reduce_bound(linear: Linear, slack: i128, excess: i128, variables: &Variables) -> Test {
    let smallest = linear.terms.iter().map(|term| i128::from(term.1.abs())).min().unwrap_or(0);
    match linear.terms[..] {
        [(variable, 1)] => Test::Member(variable, Set::between(-LIMIT, linear.constant)),
        [(variable, -1)] => Test::Member(variable, Set::between(-linear.constant, LIMIT)),
        _ if !is_over_booleans(&linear, variables) => Test::Linear(linear),
        _ if excess <= smallest => Test::Any(lowering_literals(&linear)),
        _ if slack < smallest => Test::All(lowering_literals(&linear)),
        _ => Test::Linear(linear),
    }
}

fn is_over_booleans(linear: &Linear, variables: &Variables) -> bool {
    linear.terms.iter().all(|&(variable, _)| variables.is_boolean(variable))
}

/// For each Boolean of the sum, the literal that gives its term the smaller value.
fn lowering_literals(linear: &Linear) -> Vec<View> {
    let literal = |&(variable, coefficient): &(VariableId, i64)| {
        if coefficient > 0 { View::of(variable).not() } else { View::of(variable) }
    };
    linear.terms.iter().map(literal).collect()
}

/// Draws the conclusions from a reduced test that must hold. True means that none of it is left.
pub fn enforce(linear: &Linear, variables: &mut Variables) -> bool {
    match (linear.relation, &linear.terms[..]) {
        (Relation::NotEqual, _) => false,
        (Relation::Equal, &[first, second]) if merge(first, second, linear.constant, variables) => {
            true
        }
        _ => {
            tighten(linear, variables);
            false
        }
    }
}

/// One round of bounds propagation, so that variables declared without bounds start with some.
fn tighten(linear: &Linear, variables: &mut Variables) {
    let Some((least, most)) = range(linear, variables) else { return };
    let slack = linear.constant - least;
    let excess =
        if linear.relation == Relation::Equal { most - linear.constant } else { i128::MAX };
    let mut narrowed = Vec::new();
    for &(variable, coefficient) in &linear.terms {
        let (low, high) = term_range((variable, coefficient), variables);
        if high.saturating_sub(low) > slack.min(excess) {
            let (low, high) =
                (high.saturating_sub(excess).max(low), low.saturating_add(slack).min(high));
            narrowed.push((variable, Set::quotients(low, high, coefficient)));
        }
    }
    for (variable, allowed) in narrowed {
        variables.restrict(View::of(variable), &allowed);
    }
}

/// Makes views out of `a * x + b * y = constant`, where `a` and `b` have no common divisor.
fn merge(
    mut first: (VariableId, i64),
    mut second: (VariableId, i64),
    constant: i128,
    variables: &mut Variables,
) -> bool {
    if first.0 == second.0 || !variables.is_root(first.0) || !variables.is_root(second.0) {
        return false;
    }
    // The first becomes the view. A Boolean stays a root, and otherwise so does the older variable.
    let stays = |(variable, coefficient): (VariableId, i64)| {
        (coefficient.abs(), variables.is_boolean(variable), std::cmp::Reverse(variable))
    };
    if stays(first) > stays(second) {
        (first, second) = (second, first);
    }
    let ((x, a), (y, b)) = (first, second);
    if a.abs() == 1 {
        let offset =
            i64::try_from(constant * i128::from(a)).ok().filter(|&offset| offset != i64::MIN);
        return offset.is_some_and(|offset| {
            variables.define(x, View { variable: y, scale: -a * b, offset })
        });
    }
    // Only every |b|th value of x gives a whole y. Over their number, y has a coefficient of 1.
    let step = i128::from(b.abs());
    let inverse = bezout(a.abs(), b.abs()).1 * i128::from(a.signum());
    let offset = (inverse * constant.rem_euclid(step)).rem_euclid(step) as i64;
    variables.define_by_new_root(x, b.abs(), offset);
    false
}
