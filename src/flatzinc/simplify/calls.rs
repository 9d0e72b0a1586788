//! Simplifies global constraints: narrows the domains that they imply, and spots the easy cases.

use std::rc::Rc;

use super::guarded;
use super::rule::{Call, Guard, Linear, Relation, Rule, Test};
use super::variables::{Variables, View};
use crate::flatzinc::predicate::Global;
use crate::flatzinc::set::Set;

/// Moves what it can of `call` into `variables`, and adds what is left of it to `rules`.
pub fn simplify(mut call: Call, variables: &mut Variables, rules: &mut Vec<Rule>) {
    narrow(&call, variables);
    resolve(&mut call, variables);
    match as_test(&call, variables) {
        Some((guard, test)) => guarded::simplify(guard, test, variables, rules),
        None => rules.push(Rule::Call(call)),
    }
}

pub fn resolve(call: &mut Call, variables: &mut Variables) {
    call.scalars.iter_mut().for_each(|view| *view = variables.resolve(*view));
    for array in &mut call.arrays {
        if array.iter().any(|&view| variables.resolve(view) != view) {
            *array = array.iter().map(|&view| variables.resolve(view)).collect::<Rc<_>>();
        }
    }
}

/// Keeps whatever names a position within its array, so that it can be counted from 0 safely.
fn narrow(call: &Call, variables: &mut Variables) {
    let Call { scalars, arrays, .. } = call;
    let mut positions = |views: &[View], first: View, array: &[View]| {
        let first = i128::from(first.offset);
        let allowed = Set::between(first, first + array.len() as i128 - 1);
        views.iter().for_each(|&view| variables.restrict(view, &allowed));
    };
    match call.global {
        Global::Element => positions(&scalars[..1], View::constant(1), &arrays[0]),
        Global::Circuit | Global::Subcircuit => positions(&arrays[0], scalars[0], &arrays[0]),
        Global::BinPacking => positions(&arrays[1], scalars[0], &arrays[0]),
        Global::Inverse => {
            positions(&arrays[0], scalars[1], &arrays[1]);
            positions(&arrays[1], scalars[0], &arrays[0]);
        }
        Global::Regular => {
            arrays[0].iter().for_each(|&view| variables.restrict(view, &call.sets[0]))
        }
        _ => {}
    }
}

/// The call as a guarded test, if its arguments make it one.
fn as_test(call: &Call, variables: &mut Variables) -> Option<(Guard, Test)> {
    match (call.global, &call.scalars[..]) {
        (Global::Element, &[index, result]) => {
            let at = usize::try_from(index.value()? - 1).ok()?;
            scaled_equality(1, *call.arrays[0].get(at)?, result)
        }
        (Global::Abs, &[x, result]) => match variables.bounds(x) {
            (0.., _) => scaled_equality(1, x, result),
            (_, ..=0) => scaled_equality(-1, x, result),
            _ => None,
        },
        (Global::Times, &[x, y, result]) => match (x.value(), y.value()) {
            (Some(factor), _) => scaled_equality(factor, y, result),
            (_, Some(factor)) => scaled_equality(factor, x, result),
            _ => logic(Test::All, &[x, y], result, variables),
        },
        (Global::Min, &[x, y, result]) => logic(Test::All, &[x, y], result, variables)
            .or_else(|| scaled_equality(1, in_order(x, y, variables)?.0, result)),
        (Global::Max, &[x, y, result]) => logic(Test::Any, &[x, y], result, variables)
            .or_else(|| scaled_equality(1, in_order(x, y, variables)?.1, result)),
        (Global::ArrayMin | Global::ArrayMax, _) if call.arrays[0].is_empty() => {
            Some((Guard::ALWAYS, Test::constant(false)))
        }
        (Global::ArrayMin, &[result]) => logic(Test::All, &call.arrays[0], result, variables),
        (Global::ArrayMax, &[result]) => logic(Test::Any, &call.arrays[0], result, variables),
        _ => None,
    }
}

/// `factor * x = result`
fn scaled_equality(factor: i64, x: View, result: View) -> Option<(Guard, Test)> {
    let linear = Linear::new([(factor, x), (-1, result)], Relation::Equal, 0)?;
    Some((Guard::ALWAYS, Test::Linear(linear)))
}

/// The smaller and the larger, if their bounds tell.
fn in_order(x: View, y: View, variables: &mut Variables) -> Option<(View, View)> {
    [(x, y), (y, x)]
        .into_iter()
        .find(|&(low, high)| variables.bounds(low).1 <= variables.bounds(high).0)
}

/// `result` as a connective of the operands, if all are literals.
fn logic(
    connective: fn(Vec<View>) -> Test,
    operands: &[View],
    result: View,
    variables: &Variables,
) -> Option<(Guard, Test)> {
    let are_literals = operands.iter().chain([&result]).all(|&view| variables.is_literal(view));
    are_literals.then(|| (Guard::exactly(result), connective(operands.to_vec())))
}
