//! Turns a condition into clauses and guarded propagators.
//!
//! A part gets a Boolean of its own only where no fact can stand for it, and that Boolean is always
//! equivalent to the part, so it adds no solutions.

use smallvec::SmallVec;

use super::member::post_member;
use super::parity::post_parity;
use super::tabulate::try_table;
use super::{Condition, Form};
use crate::constraints::{Comparison, Linear, Sum};
use crate::fact::Fact;
use crate::propagation::Builder;

type Facts = SmallVec<[Fact; 4]>;

/// Requires the condition to have the given truth wherever the guard holds.
pub(super) fn require(builder: &mut Builder, condition: &Condition, truth: bool, guard: Fact) {
    let (wanted, truth) = (truth, truth != condition.negated);
    let is_certain = builder.entails(guard);
    match &condition.form {
        Form::Any(parts) if truth && is_certain && try_table(builder, condition, parts, wanted) => {
        }
        Form::Odd(parts) if is_certain && try_table(builder, condition, parts, wanted) => {}
        Form::Fact(fact) => builder.clause([!guard, signed(*fact, truth)]),
        Form::Linear(sum, comparison) => {
            if let Some(linear) = normal_form(builder, sum, *comparison) {
                if truth { linear } else { linear.negated() }.post(builder, guard);
            }
        }
        Form::Within(within) if truth => post_member(builder, within.0, within.1.clone(), guard),
        Form::Within(within) => post_member(builder, within.0, within.1.complement(), guard),
        Form::Any(parts) if truth => require_any(builder, parts, guard),
        Form::Any(parts) => parts.iter().for_each(|part| require(builder, part, false, guard)),
        Form::Odd(parts) => require_parity(builder, parts, truth, guard),
    }
}

fn require_any(builder: &mut Builder, parts: &[Condition], guard: Fact) {
    let (mut facts, others) = sort_parts(builder, parts);
    facts.push(!guard);
    facts.retain(|fact| !builder.refutes(*fact));
    match (&facts[..], &others[..]) {
        ([], [only]) => require(builder, only, true, Fact::TRUE),
        ([escape], [only]) => require(builder, only, true, !*escape),
        _ => {
            facts.extend(others.iter().map(|part| new_literal(builder, part)));
            builder.clause(facts);
        }
    }
}

fn require_parity(builder: &mut Builder, parts: &[Condition], odd: bool, guard: Fact) {
    let (mut facts, others) = sort_parts(builder, parts);
    match (&facts[..], &others[..]) {
        ([fact], [other]) if builder.entails(guard) => reify(builder, other, signed(*fact, !odd)),
        ([], [first, second]) if builder.entails(guard) => {
            let fact = new_literal(builder, first);
            reify(builder, second, signed(fact, !odd));
        }
        _ => {
            facts.extend(others.iter().map(|part| new_literal(builder, part)));
            post_parity(builder, &facts, odd, guard);
        }
    }
}

/// Makes a fact equivalent to a condition.
fn reify(builder: &mut Builder, condition: &Condition, fact: Fact) {
    let plain = signed(fact, !condition.negated);
    let literals = |builder: &mut Builder, parts| {
        let (mut facts, others) = sort_parts(builder, parts);
        facts.extend(others.iter().map(|part| new_literal(builder, part)));
        facts
    };
    // Logic is not posted as two halves: each would post its parts anew, doubling at every level.
    match &condition.form {
        Form::Any(parts) => {
            let facts = literals(builder, parts);
            facts.iter().for_each(|&part| builder.clause([!part, plain]));
            builder.clause(facts.into_iter().chain([!plain]));
        }
        Form::Odd(parts) => {
            let mut facts = literals(builder, parts);
            facts.push(plain);
            post_parity(builder, &facts, false, Fact::TRUE);
        }
        _ => {
            require(builder, condition, true, fact);
            require(builder, condition, false, !fact);
        }
    }
}

fn new_literal(builder: &mut Builder, condition: &Condition) -> Fact {
    let fact = Fact::at_least(builder.int(0, 1), 1);
    reify(builder, condition, fact);
    fact
}

/// Separates the parts that are single facts from the others.
fn sort_parts<'a>(
    builder: &mut Builder,
    parts: &'a [Condition],
) -> (Facts, SmallVec<[&'a Condition; 2]>) {
    let (mut facts, mut others) = (Facts::new(), SmallVec::new());
    for part in parts {
        let fact = match &part.form {
            Form::Fact(fact) => Some(*fact),
            Form::Linear(sum, comparison) => {
                normal_form(builder, sum, *comparison).and_then(|linear| linear.as_fact(builder))
            }
            _ => None,
        };
        match fact {
            Some(fact) => facts.push(signed(fact, !part.negated)),
            None => others.push(part),
        }
    }
    (facts, others)
}

fn normal_form(builder: &mut Builder, sum: &Sum, comparison: Comparison) -> Option<Linear> {
    Linear::new(builder, sum, comparison).map_err(|error| builder.refuse(error)).ok()
}

pub(super) fn signed(fact: Fact, truth: bool) -> Fact {
    if truth { fact } else { !fact }
}
