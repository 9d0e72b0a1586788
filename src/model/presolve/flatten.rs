//! Reads a condition as a flat test under a guard, where it is one.

use std::borrow::Cow;

use crate::constraints::{Comparison, Condition, Form, GuardedRule, Row, Rule, Test};
use crate::fact::Fact;
use crate::var::{IntVar, VarId};

/// Adds a rule to a list: as flat tests if it is a condition that can be read so.
pub(crate) fn push_flattened<'a>(rule: &'a Rule, rules: &mut Vec<Cow<'a, Rule>>) {
    let flat = if let Rule::Condition(condition) = rule { conjuncts(condition) } else { None };
    match flat {
        Some(flat) => rules.extend(flat.into_iter().map(|rule| Cow::Owned(rule.into()))),
        None => rules.push(Cow::Borrowed(rule)),
    }
}

fn conjuncts(condition: &Condition) -> Option<Vec<GuardedRule>> {
    match (flatten(condition), &condition.form) {
        (None, Form::Any(parts)) if condition.negated => {
            parts.iter().map(|part| flatten(&!part.clone())).collect()
        }
        (flat, _) => flat.map(|rule| vec![rule]),
    }
}

/// Deeper logic is left as it is, because posting may make a table of it.
pub(crate) fn flatten(condition: &Condition) -> Option<GuardedRule> {
    if let Some(test) = test(condition) {
        return Some(GuardedRule::always(test));
    }
    let (Form::Any(parts) | Form::Odd(parts)) = &condition.form else { return None };
    let [first, second] = &parts[..] else { return None };
    let split = |literal_part, test_part| literal(literal_part).zip(test(test_part));
    let (literal, test) = split(first, second).or_else(|| split(second, first))?;
    match (&condition.form, condition.negated) {
        (Form::Any(_), false) => Some(GuardedRule::implied(!literal, test)),
        (Form::Any(_), true) => None,
        (_, negated) => Some(GuardedRule::exactly(if negated { literal } else { !literal }, test)),
    }
}

fn test(condition: &Condition) -> Option<Test> {
    let literals = |parts: &[Condition]| parts.iter().map(literal).collect::<Option<_>>();
    let test = match &condition.form {
        Form::Fact(fact) => Test::Any(vec![*fact]),
        Form::Linear(sum, comparison) => {
            let mut row = Row::new([], *comparison, 0)?;
            for &(factor, view) in &sum.terms {
                row.add(i64::try_from(factor).ok()?, view).then_some(())?;
            }
            Test::Linear(row)
        }
        Form::Within(within) => {
            let (IntVar { id, scale, offset, .. }, values) = &**within;
            Test::Member(*id, values.preimage(*scale, *offset))
        }
        Form::Any(parts) => Test::Any(literals(parts)?),
        Form::Odd(parts) => Test::Odd(literals(parts)?),
    };
    Some(if condition.negated { !test } else { test })
}

/// The condition as one fact, if it is a fact or compares one variable with a constant.
fn literal(condition: &Condition) -> Option<Fact> {
    match &condition.form {
        Form::Fact(fact) => return Some(if condition.negated { !*fact } else { *fact }),
        Form::Linear(sum, _) if open_terms(&sum.terms) == 1 => {}
        _ => return None,
    }
    let Test::Linear(Row { terms, comparison, constant, .. }) = test(condition)? else {
        return None;
    };
    let &[(id, scale)] = &terms[..] else { return None };
    let (view, constant) = (IntVar { scale, ..id.into() }, constant.try_into().ok()?);
    Some(match comparison {
        Comparison::Equal => Fact::equal(view, constant),
        Comparison::NotEqual => Fact::not_equal(view, constant),
        Comparison::AtMost => Fact::at_most(view, constant),
    })
}

/// How many terms of a sum are not constants.
pub(super) fn open_terms(terms: &[(i128, IntVar)]) -> usize {
    terms.iter().filter(|(_, view)| view.id != VarId::ZERO).count()
}
