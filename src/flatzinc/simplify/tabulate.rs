//! Turns equations that ask for domain consistency into tables.
//!
//! The compiler asks for it where it flattens the indices of a matrix into one. If that index only
//! selects a constant, the table holds the constant instead, and the index and its lookup go.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Problem;
use super::rule::{Call, Linear, Relation, Rule, Test};
use super::usage::Usage;
use super::variables::{Variables, View};
use crate::flatzinc::predicate::Global;
use crate::flatzinc::program::VariableId;

/// How many cells one table may have, and all of them together. Past these an equation keeps
/// bounds consistency.
const MOST_CELLS: u64 = 1 << 18;
const MOST_CELLS_IN_ALL: u64 = 1 << 23;

/// A rule that reads `result` from an array of constants at `index`, and its position.
struct Lookup {
    position: usize,
    index: View,
    constants: Rc<[View]>,
    result: View,
}

pub fn tabulate(problem: &mut Problem, visible: &[View]) {
    if !problem.rules.iter().any(|rule| equation(rule).is_some()) {
        return;
    }
    let mut lookups = lookups(problem, visible);
    let Problem { variables, rules } = problem;
    let mut budget = MOST_CELLS_IN_ALL;
    for position in 0..rules.len() {
        let Some(linear) = equation(&rules[position]) else { continue };
        if !linear.terms.iter().all(|&(variable, _)| variables.is_root(variable)) {
            continue;
        }
        // The last column is computed, and the others are walked through.
        let mut terms = linear.terms.clone();
        terms
            .sort_by_key(|&(root, _)| (lookups.contains_key(&root), variables.domain(root).size()));
        let sizes = terms[..terms.len() - 1].iter().map(|&(root, _)| variables.domain(root).size());
        let cells = sizes.fold(terms.len() as u64, u64::saturating_mul);
        if cells > MOST_CELLS.min(budget) {
            continue;
        }
        let Some(mut rows) = solutions(&terms, linear.constant, variables) else { continue };
        budget -= cells;
        let mut columns: Vec<_> = terms.iter().map(|&(root, _)| View::of(root)).collect();
        let last = terms.len() - 1;
        if let Some(lookup) = lookups.remove(&terms[last].0) {
            for row in rows.chunks_mut(terms.len()) {
                row[last] = lookup.constants[lookup.index.at(row[last].offset) as usize - 1];
            }
            columns[last] = lookup.result;
            rules[lookup.position].take();
        }
        let table = Call::new(Global::FunctionTable, Vec::new(), vec![columns.into(), rows.into()]);
        rules[position] = Rule::Call(table);
    }
}

fn equation(rule: &Rule) -> Option<&Linear> {
    match rule {
        Rule::Guarded(guard, Test::Linear(linear)) if guard.is_always() => {
            (linear.wants_domain && linear.relation == Relation::Equal).then_some(linear)
        }
        _ => None,
    }
}

/// The lookups whose index is a go-between, by its variable.
fn lookups(problem: &mut Problem, visible: &[View]) -> FxHashMap<VariableId, Lookup> {
    let usage = Usage::of(problem, visible);
    let lookup = |(position, rule): (usize, &Rule)| {
        let Rule::Call(Call { global: Global::Element, scalars, arrays, .. }) = rule else {
            return None;
        };
        let (index, constants, result) = (scalars[0], arrays[0].clone(), scalars[1]);
        let root = index.variable().filter(|&root| usage[root as usize].is_go_between())?;
        let is_constant = constants.iter().all(|view| view.value().is_some());
        is_constant.then_some((root, Lookup { position, index, constants, result }))
    };
    problem.rules.iter().enumerate().filter_map(lookup).collect()
}

/// The equation's solutions, row after row, unless its sums overflow.
fn solutions(
    terms: &[(VariableId, i64)],
    constant: i128,
    variables: &Variables,
) -> Option<Vec<View>> {
    let (&(last, divisor), walked) = terms.split_last()?;
    let values: Vec<Vec<i64>> =
        walked.iter().map(|&(root, _)| variables.domain(root).values().collect()).collect();
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    for mut number in 0..values.iter().map(Vec::len).product() {
        let mut rest = constant;
        row.clear();
        for (values, &(_, coefficient)) in values.iter().zip(walked) {
            let value = values[number % values.len()];
            number /= values.len();
            rest = rest.checked_sub(i128::from(value) * i128::from(coefficient))?;
            row.push(View::constant(value));
        }
        let quotient =
            rest.checked_div(divisor.into()).filter(|&whole| whole * i128::from(divisor) == rest);
        let value = quotient.and_then(|quotient| i64::try_from(quotient).ok());
        if let Some(value) = value.filter(|&value| variables.domain(last).contains(value)) {
            rows.extend(row.iter().copied().chain([View::constant(value)]));
        }
    }
    Some(rows)
}
