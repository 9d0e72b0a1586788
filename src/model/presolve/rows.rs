//! Simplifies a row: substitutes views, merges terms, and finds the simpler tests in it.

use super::problem::Entry;
use super::variables::Variables;
use crate::constraints::{Comparison, GuardedRule, Row, Test};
use crate::fact::Fact;
use crate::store::Ranges;
use crate::var::{IntVar, VarId};

/// The simplest test that means the same as `row`.
pub(super) fn reduce(mut row: Row, variables: &mut Variables) -> Test {
    substitute(&mut row, variables);
    if !divide(&mut row) {
        return Test::constant(row.comparison == Comparison::NotEqual);
    }
    let Some((least, most)) = range(&row, variables) else { return Test::Linear(row) };
    let constant = row.constant;
    match row.comparison {
        Comparison::AtMost if most <= constant || least > constant => {
            Test::constant(most <= constant)
        }
        Comparison::AtMost => reduce_bound(row, constant - least, most - constant, variables),
        Comparison::NotEqual => !reduce_equation(!row, least, most, variables),
        Comparison::Equal => reduce_equation(row, least, most, variables),
    }
}

/// Rewrites the sum over roots, each once. A term that would overflow stays as it is.
fn substitute(row: &mut Row, variables: &mut Variables) {
    let mut position = row.terms.len();
    while position > 0 {
        position -= 1;
        let (variable, coefficient) = row.terms[position];
        let view = variables.resolve(variable.into());
        if view != IntVar::from(variable) && row.add(coefficient, view) {
            row.terms.swap_remove(position);
        }
    }
    row.terms.sort_unstable();
    row.terms.dedup_by(|next, kept| {
        let merged = kept.1.checked_add(next.1).filter(|&sum| kept.0 == next.0 && sum != i64::MIN);
        merged.map(|sum| kept.1 = sum).is_some()
    });
    row.terms.retain(|&(_, coefficient)| coefficient != 0);
}

/// Divides by the coefficients' common divisor. False means that the sum never equals the constant.
fn divide(row: &mut Row) -> bool {
    let mut divisor = 0;
    for &(_, coefficient) in &row.terms {
        divisor = bezout(divisor, coefficient.abs()).0;
        if divisor == 1 {
            break;
        }
    }
    if divisor <= 1 {
        return true;
    }
    let is_exact = row.constant % i128::from(divisor) == 0;
    row.terms.iter_mut().for_each(|(_, coefficient)| *coefficient /= divisor);
    row.constant = row.constant.div_euclid(divisor.into());
    is_exact || row.comparison == Comparison::AtMost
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
fn term_range((variable, coefficient): (VarId, i64), variables: &mut Variables) -> (i128, i128) {
    let (low, high) = variables.bounds(variable.into());
    let [low, high] = [low, high].map(|bound| i128::from(bound) * i128::from(coefficient));
    (low.min(high), low.max(high))
}

/// The least and the greatest value of the sum, unless they are too large to work with.
fn range(row: &Row, variables: &mut Variables) -> Option<(i128, i128)> {
    row.terms.iter().try_fold((0, 0), |(least, most): (i128, i128), &term| {
        let (low, high) = term_range(term, variables);
        let (least, most) = (least + low, most + high);
        (least.abs().max(most.abs()) <= Row::LARGEST_CONSTANT).then_some((least, most))
    })
}

fn reduce_equation(mut row: Row, least: i128, most: i128, variables: &Variables) -> Test {
    let constant = row.constant;
    if !(least..=most).contains(&constant) || least == most {
        return Test::constant(least == constant);
    }
    match row.terms[..] {
        [(variable, sign)] => Test::Member(variable, Ranges::single(constant * i128::from(sign))),
        // An equation with the sum's extreme is a bound.
        _ if constant == least || constant == most => {
            if constant == most {
                row.negate_sides();
            }
            reduce_bound(Row { comparison: Comparison::AtMost, ..row }, 0, most - least, variables)
        }
        [(_, -1 | 1), (_, -1 | 1)] if is_over_booleans(&row, variables) => {
            Test::Odd(lowering_literals(&row))
        }
        _ => Test::Linear(row),
    }
}

/// `slack` is how far the constant lies above the least sum, and `excess` below the greatest.
fn reduce_bound(row: Row, slack: i128, excess: i128, variables: &Variables) -> Test {
    let smallest = row.terms.iter().map(|term| i128::from(term.1.abs())).min().unwrap_or(0);
    match row.terms[..] {
        [(variable, 1)] => Test::Member(variable, Ranges::between(-i64::MAX, row.constant)),
        [(variable, -1)] => Test::Member(variable, Ranges::between(-row.constant, i64::MAX)),
        _ if !is_over_booleans(&row, variables) => Test::Linear(row),
        _ if excess <= smallest => Test::Any(lowering_literals(&row)),
        _ if slack < smallest => Test::All(lowering_literals(&row)),
        _ => Test::Linear(row),
    }
}

fn is_over_booleans(row: &Row, variables: &Variables) -> bool {
    row.terms.iter().all(|&(variable, _)| variables.is_boolean(variable))
}

/// For each Boolean of the sum, the literal that gives its term the smaller value.
fn lowering_literals(row: &Row) -> Vec<Fact> {
    let literal = |&(variable, coefficient): &(VarId, i64)| {
        if coefficient > 0 { Fact::at_most(variable, 0) } else { Fact::at_least(variable, 1) }
    };
    row.terms.iter().map(literal).collect()
}

/// Draws the conclusions from a reduced test that must hold. True means that none of it is left.
pub(super) fn enforce(row: &Row, variables: &mut Variables) -> bool {
    match (row.comparison, &row.terms[..]) {
        (Comparison::NotEqual, _) => false,
        (Comparison::Equal, &[first, second]) if merge(first, second, row.constant, variables) => {
            true
        }
        (comparison, terms) => {
            tighten(row, variables);
            if comparison == Comparison::Equal && terms.len() > 2 {
                factor_out(row, variables);
            }
            false
        }
    }
}

/// One round of bounds propagation, so that variables declared without bounds start with some.
fn tighten(row: &Row, variables: &mut Variables) {
    let Some((least, most)) = range(row, variables) else { return };
    let slack = row.constant - least;
    let excess = if row.comparison == Comparison::Equal { most - row.constant } else { i128::MAX };
    let mut narrowed = Vec::new();
    for &(variable, coefficient) in &row.terms {
        let (low, high) = term_range((variable, coefficient), variables);
        if high.saturating_sub(low) > slack.min(excess) {
            let (low, high) =
                (high.saturating_sub(excess).max(low), low.saturating_add(slack).min(high));
            narrowed.push((variable, Ranges::quotients(low, high, coefficient)));
        }
    }
    for (variable, allowed) in narrowed {
        variables.restrict(variable, &allowed);
    }
}

/// Makes views out of `a * x + b * y = constant`, where `a` and `b` have no common divisor.
fn merge(
    mut first: (VarId, i64),
    mut second: (VarId, i64),
    constant: i128,
    variables: &mut Variables,
) -> bool {
    if first.0 == second.0 || !variables.is_root(first.0) || !variables.is_root(second.0) {
        return false;
    }
    // The first becomes the view. A Boolean stays a root, and otherwise so does the older variable.
    let stays = |(variable, coefficient): (VarId, i64)| {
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
            variables.define(x, IntVar { scale: -a * b, offset, ..y.into() })
        });
    }
    keep_remainder(first, b.abs(), constant, variables);
    false
}

/// Uses a factor that all terms of an equation share but one, such as an objective.
fn factor_out(row: &Row, variables: &mut Variables) {
    let terms = || row.terms.iter().copied();
    let Some(least) = terms().min_by_key(|term| term.1.abs()) else { return };
    let others = terms().filter(|&term| term != least);
    let factor = others.fold(0, |factor, term| bezout(factor, term.1.abs()).0);
    if factor > 1 && bezout(factor, least.1.abs()).0 == 1 && variables.is_root(least.0) {
        keep_remainder(least, factor, row.constant, variables);
    }
}

/// Given that `a * x` equals `constant` modulo `step`, with which `a` has no common divisor, makes `x`
/// a view that has only every `step`th value.
fn keep_remainder((x, a): (VarId, i64), step: i64, constant: i128, variables: &mut Variables) {
    let inverse = bezout(a.abs(), step).1 * i128::from(a.signum());
    let offset = (inverse * constant.rem_euclid(step.into())).rem_euclid(step.into()) as i64;
    variables.define_by_new_root(x, step, offset);
}

/// A domain for a variable that is to stay although it may have become a view, and in that case the
/// equation that ties it to its root.
pub(super) fn restore(id: VarId, variables: &mut Variables) -> (Ranges, Option<Entry>) {
    let Some(origin) = variables.cause_of(id) else { return (variables.domain(id).clone(), None) };
    let view = variables.resolve(id.into());
    let (low, high) = variables.bounds(view);
    let test = if variables.is_truth_value(view) {
        Test::Odd(vec![Fact::at_most(id, 0), variables.literal(Fact::at_least(view, 1))])
    } else {
        let terms = vec![(id, 1), (view.id, -view.scale)];
        let (comparison, constant) = (Comparison::Equal, view.offset.into());
        Test::Linear(Row { terms, comparison, constant, wants_domain: false })
    };
    let tie = (low < high).then(|| Entry { rule: GuardedRule::always(test).into(), origin });
    (Ranges::between(low, high), tie)
}
