//! Simplifies the rules that are not flat tests: resolves their views, and spots the easy cases.

use super::guarded;
use super::variables::Variables;
use crate::constraints::{
    AbsoluteRule, ArithmeticRule, Comparison, ElementRule, ExtremumRule, GuardedRule, Operator,
    ReifiedRule, Row, Rule, Test,
};
use crate::fact::Fact;
use crate::var::IntVar;

/// Moves what it can of the rule into `variables`, and adds what is left of it to `rules`.
pub(super) fn simplify(mut rule: Rule, variables: &mut Variables, rules: &mut Vec<Rule>) {
    resolve(&mut rule, variables);
    if let Rule::Reified(ReifiedRule { guard, is_exact, rule: inner }) = rule {
        return match variables.literal(guard) {
            Fact::TRUE => simplify(*inner, variables, rules),
            Fact::FALSE if !is_exact && !inner.hides_variables() => {}
            _ => rules.push(ReifiedRule { guard, is_exact, rule: inner }.into()),
        };
    }
    match as_test(&rule, variables) {
        Some(test) => guarded::simplify(test, variables, rules),
        None => rules.push(rule),
    }
}

pub(super) fn resolve(rule: &mut Rule, variables: &mut Variables) {
    rule.for_each_view_mut(&mut |view| *view = variables.resolve(*view));
}

/// The rule as a guarded test, if its arguments make it one.
fn as_test(rule: &Rule, variables: &mut Variables) -> Option<GuardedRule> {
    match *rule {
        Rule::Element(ElementRule { index, ref array, result }) => {
            let at = usize::try_from(index.constant()?).ok()?;
            scaled_equality(1, *array.get(at)?, result)
        }
        Rule::Absolute(AbsoluteRule { x, magnitude }) => match variables.bounds(x) {
            (0.., _) => scaled_equality(1, x, magnitude),
            (_, ..=0) => scaled_equality(-1, x, magnitude),
            _ => None,
        },
        Rule::Arithmetic(ArithmeticRule { operator: Operator::Times, vars: [x, y, product] }) => {
            match (x.constant(), y.constant()) {
                (Some(factor), _) => scaled_equality(factor, y, product),
                (_, Some(factor)) => scaled_equality(factor, x, product),
                _ => logic(Test::All, &[x, y], product, variables),
            }
        }
        Rule::Extremum(ExtremumRule { ref vars, .. }) if vars.is_empty() => {
            Some(GuardedRule::always(Test::constant(false)))
        }
        Rule::Extremum(ExtremumRule { ref vars, result, is_maximum }) => {
            logic(if is_maximum { Test::Any } else { Test::All }, vars, result, variables).or_else(
                || {
                    let (smaller, larger) = in_order(vars, variables)?;
                    scaled_equality(1, if is_maximum { larger } else { smaller }, result)
                },
            )
        }
        _ => None,
    }
}

/// `factor * x = result`
fn scaled_equality(factor: i64, x: IntVar, result: IntVar) -> Option<GuardedRule> {
    let row = Row::new([(factor, x), (-1, result)], Comparison::Equal, 0)?;
    Some(GuardedRule::always(Test::Linear(row)))
}

/// The smaller and the larger of two views, if their bounds tell.
fn in_order(views: &[IntVar], variables: &mut Variables) -> Option<(IntVar, IntVar)> {
    let &[x, y] = views else { return None };
    let is_ordered = |&(low, high): &_| variables.bounds(low).1 <= variables.bounds(high).0;
    [(x, y), (y, x)].into_iter().find(is_ordered)
}

/// `result` as a connective of the operands, if all are truth values.
fn logic(
    connective: fn(Vec<Fact>) -> Test,
    operands: &[IntVar],
    result: IntVar,
    variables: &Variables,
) -> Option<GuardedRule> {
    let is_true = |&view: &IntVar| Fact::at_least(view, 1);
    let is_logic = operands.iter().chain([&result]).all(|&view| variables.is_truth_value(view));
    is_logic.then(|| {
        GuardedRule::exactly(is_true(&result), connective(operands.iter().map(is_true).collect()))
    })
}
