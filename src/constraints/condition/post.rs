//! Turns a condition into clauses and guarded propagators.
//!
//! A part gets a Boolean of its own only where no fact can stand for it, and that Boolean is always
//! equivalent to the part, so it adds no solutions.

use smallvec::SmallVec;

use super::form::{Condition, DEEPEST, Form, signed};
use super::member::post_member;
use super::parity::post_parity;
use super::tabulate::try_table;
use crate::constraints::{Arguments, Comparison, Family, Linear, Sum};
use crate::fact::Fact;
use crate::propagation::Builder;
use crate::var::IntVar;

type Facts = SmallVec<[Fact; 4]>;

impl Family for Condition {
    fn kind(&self) -> &'static str {
        if matches!(self.form, Form::Linear(..)) { "linear" } else { "condition" }
    }

    fn describe(&self, arguments: &mut Arguments) {
        let tag = match self.form {
            Form::Fact(_) => 0,
            Form::Linear(..) => 1,
            Form::Within(_) => 2,
            Form::Any(_) => 3,
            Form::Odd(_) => 4,
        };
        arguments.numbers([tag, self.negated.into()]);
        match &self.form {
            Form::Fact(fact) => _ = arguments.fact(*fact),
            Form::Linear(sum, comparison) => sum.describe(arguments.numbers([*comparison as i64])),
            Form::Within(within) => _ = arguments.vars(&[within.0]).ranges(&within.1),
            Form::Any(parts) | Form::Odd(parts) => {
                parts.iter().for_each(|part| part.describe(arguments));
                arguments.numbers([parts.len() as i64]);
            }
        }
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        match &mut self.form {
            Form::Fact(fact) => {
                let mut var = fact.var();
                visit(&mut var);
                *fact = fact.about(var);
            }
            Form::Linear(sum, _) => sum.terms.iter_mut().for_each(|(_, var)| visit(var)),
            Form::Within(within) => visit(&mut within.0),
            Form::Any(parts) | Form::Odd(parts) => {
                parts.iter_mut().for_each(|part| part.for_each_view_mut(visit));
            }
        }
    }

    fn fault(&self) -> Option<String> {
        (self.depth > DEEPEST).then(|| format!("nested more than {DEEPEST} deep"))
    }

    fn post(&self, builder: &mut Builder) {
        require(builder, self, true, Fact::TRUE);
    }
}

/// Requires the condition to have the given truth wherever the guard holds.
fn require(builder: &mut Builder, condition: &Condition, truth: bool, guard: Fact) {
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
