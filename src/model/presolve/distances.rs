//! Finds `|x - y|` written as an equation and an absolute value, as MiniZinc writes it, and makes it
//! one rule with no variable between the two.

use std::collections::HashMap;

use super::problem::{Entry, Problem};
use super::usage::Usage;
use super::variables::Variables;
use crate::constraints::{AbsoluteRule, ArithmeticRule, GuardedRule, Operator, Row, Rule};
use crate::random::QuickHash;
use crate::sorting::Arrange;
use crate::store::Ranges;
use crate::var::{IntVar, VarId};

pub(super) fn fuse(problem: &mut Problem, visible: &[IntVar]) {
    let mut absolutes: HashMap<_, _, QuickHash> =
        problem.entries.iter().enumerate().filter_map(absolute).collect();
    if absolutes.is_empty() {
        return;
    }
    let usage = Usage::of(problem, visible);
    absolutes.retain(|root, _| usage[root.index()].is_go_between());
    let Problem { variables, entries, .. } = problem;
    for position in 0..entries.len() {
        let Some(row) = entries[position].guarded().and_then(GuardedRule::equation) else {
            continue;
        };
        let Some((at, absolute)) = row.terms.iter().find_map(|(root, _)| absolutes.get(root))
        else {
            continue;
        };
        if let Some([x, y]) = ends(row, absolute, variables) {
            let vars = [x, y, absolute.magnitude];
            entries[*at].rule = ArithmeticRule { operator: Operator::Distance, vars }.into();
            entries[position].take();
        }
    }
}

/// An absolute value and its position, by the root that it is taken of.
fn absolute((position, entry): (usize, &Entry)) -> Option<(VarId, (usize, AbsoluteRule))> {
    let Rule::Absolute(rule) = &entry.rule else { return None };
    (rule.x.scale.abs() == 1).then(|| (rule.x.id, (position, rule.clone())))
}

/// The views whose difference the equation makes the signed value, if it says no more than that.
fn ends(equation: &Row, absolute: &AbsoluteRule, variables: &mut Variables) -> Option<[IntVar; 2]> {
    let AbsoluteRule { x: signed, magnitude } = *absolute;
    let mut terms: [_; 3] = equation.terms[..].try_into().ok()?;
    if !terms.iter().all(|&(root, coefficient)| coefficient.abs() == 1 && variables.is_root(root)) {
        return None;
    }
    // Now `signed = sign * (constant - others) + offset`, and the term that it adds comes first.
    let sign = signed.scale * terms.iter().find(|term| term.0 == signed.id)?.1;
    terms.arrange_by_key(|&(root, coefficient)| (root == signed.id, sign * coefficient));
    let [(x, a), (y, b), _] = terms;
    // Numbers of 32 bits leave nothing below to overflow.
    let small = |number: i128| i32::try_from(number).ok().map(i64::from);
    let offset = sign * small(equation.constant)? + small(signed.offset.into())?;
    let mut bounds = |root: VarId| {
        let (low, high) = variables.bounds(root.into());
        small(low.into()).zip(small(high.into()))
    };
    let ((x_low, x_high), (y_low, y_high)) = (bounds(x)?, bounds(y)?);
    let most = variables.bounds(magnitude).1;
    let possible =
        Ranges::between((x_low + offset - y_high).max(-most), (x_high + offset - y_low).min(most));
    let possible = possible.preimage(signed.scale, signed.offset);
    let is_implied = possible.intersection(variables.domain(signed.id)) == possible;
    (a != b && is_implied && !equation.wants_domain).then(|| [IntVar::from(x) + offset, y.into()])
}
