//! Finds `|x - y|`, which the compiler writes as an equation and an absolute value, and makes it one
//! rule with no variable between the two.

use rustc_hash::FxHashMap;

use super::Problem;
use super::rule::{Call, Linear, Relation, Rule, Test};
use super::usage::Usage;
use super::variables::{Variables, View};
use crate::flatzinc::predicate::Global;
use crate::flatzinc::program::VariableId;
use crate::flatzinc::set::Set;

/// The rule `|signed| = magnitude`, and its position.
struct Absolute {
    position: usize,
    signed: View,
    magnitude: View,
}

pub fn fuse(problem: &mut Problem, visible: &[View]) {
    let mut absolutes: FxHashMap<_, _> =
        problem.rules.iter().enumerate().filter_map(absolute).collect();
    if absolutes.is_empty() {
        return;
    }
    let usage = Usage::of(problem, visible);
    absolutes.retain(|&root, _| usage[root as usize].is_go_between());
    let Problem { variables, rules } = problem;
    for position in 0..rules.len() {
        let Rule::Guarded(guard, Test::Linear(linear)) = &rules[position] else { continue };
        let is_equation = guard.is_always() && linear.relation == Relation::Equal;
        let found = linear.terms.iter().find_map(|(root, _)| absolutes.get(root));
        let Some(absolute) = found.filter(|_| is_equation) else { continue };
        if let Some([x, y]) = ends(linear, absolute, variables) {
            let distance = Call::new(Global::Distance, vec![x, y, absolute.magnitude], Vec::new());
            rules[absolute.position] = Rule::Call(distance);
            rules[position].take();
        }
    }
}

fn absolute((position, rule): (usize, &Rule)) -> Option<(VariableId, Absolute)> {
    let Rule::Call(Call { global: Global::Abs, scalars, .. }) = rule else { return None };
    let (signed, magnitude) = (scalars[0], scalars[1]);
    (signed.scale.abs() == 1).then_some((signed.variable, Absolute { position, signed, magnitude }))
}

/// The views whose difference the equation makes the signed value, if it says no more than that.
fn ends(equation: &Linear, absolute: &Absolute, variables: &mut Variables) -> Option<[View; 2]> {
    let Absolute { signed, magnitude, .. } = *absolute;
    let mut terms: [_; 3] = equation.terms[..].try_into().ok()?;
    if !terms.iter().all(|&(root, coefficient)| coefficient.abs() == 1 && variables.is_root(root)) {
        return None;
    }
    // Now `signed = sign * (constant - others) + offset`, and the term that it adds comes first.
    let sign = signed.scale * terms.iter().find(|term| term.0 == signed.variable)?.1;
    terms.sort_by_key(|&(root, coefficient)| (root == signed.variable, sign * coefficient));
    let [(x, a), (y, b), _] = terms;
    // Numbers of 32 bits leave nothing below to overflow.
    let small = |number: i128| i32::try_from(number).ok().map(i64::from);
    let offset = sign * small(equation.constant)? + small(signed.offset.into())?;
    let mut bounds = |root| {
        let (low, high) = variables.bounds(View::of(root));
        small(low.into()).zip(small(high.into()))
    };
    let ((x_low, x_high), (y_low, y_high)) = (bounds(x)?, bounds(y)?);
    let most = variables.bounds(magnitude).1;
    let possible =
        Set::between((x_low + offset - y_high).max(-most), (x_high + offset - y_low).min(most));
    let possible = possible.preimage(signed.scale, signed.offset);
    let is_implied = possible.intersection(variables.domain(signed.variable)) == possible;
    (a != b && is_implied && !equation.wants_domain)
        .then_some([View { offset, ..View::of(x) }, View::of(y)])
}
