//! Turns equations that ask for domain consistency into tables.
//!
//! MiniZinc asks for it where it flattens the indices of a matrix into one. If that index only
//! selects a constant, the table holds the constant instead, and the index and its lookup go.

use std::collections::HashMap;

use super::problem::{Entry, Problem};
use super::usage::Usage;
use super::variables::Variables;
use crate::constraints::{ElementRule, Row, Rule, TableRule};
use crate::random::QuickHash;
use crate::sorting::Arrange;
use crate::var::{IntVar, VarId};

/// How many cells one table may have, and all of them together. Past these an equation keeps its
/// own propagator.
const MOST_CELLS: u64 = 1 << 18;
const MOST_CELLS_IN_ALL: u64 = 1 << 23;

pub(super) fn tabulate(problem: &mut Problem, visible: &[IntVar]) {
    if !problem.entries.iter().any(|entry| equation(entry).is_some()) {
        return;
    }
    let mut lookups = lookups(problem, visible);
    let Problem { variables, entries, .. } = problem;
    let mut budget = MOST_CELLS_IN_ALL;
    for position in 0..entries.len() {
        let Some(row) = equation(&entries[position]) else { continue };
        if !row.terms.iter().all(|&(id, _)| variables.is_root(id)) {
            continue;
        }
        // The last column is computed, and the others are walked through.
        let mut terms = row.terms.clone();
        terms.arrange_by_key(|&(root, _)| {
            (lookups.contains_key(&root), variables.domain(root).size())
        });
        let last = terms.len() - 1;
        let sizes = terms[..last].iter().map(|&(root, _)| variables.domain(root).size());
        let cells = sizes.fold(terms.len() as u64, u64::saturating_mul);
        if cells > MOST_CELLS.min(budget) {
            continue;
        }
        let Some(mut values) = solutions(&terms, row.constant, variables) else { continue };
        budget -= cells;
        let mut columns: Vec<IntVar> = terms.iter().map(|&(root, _)| root.into()).collect();
        if let Some((at, ElementRule { index, array, result })) = lookups.remove(&terms[last].0) {
            for row in values.chunks_mut(terms.len()) {
                row[last] = array[index.apply(row[last]) as usize].offset;
            }
            columns[last] = result;
            entries[at].take();
        }
        let table = TableRule { is_function: true, ..TableRule::new(columns, values, true) };
        entries[position].rule = table.into();
    }
}

fn equation(entry: &Entry) -> Option<&Row> {
    entry.guarded()?.equation().filter(|row| row.wants_domain)
}

/// The lookups of constants, with their positions, whose index is a go-between that cannot leave
/// the array. They are filed under its variable.
fn lookups(
    problem: &mut Problem,
    visible: &[IntVar],
) -> HashMap<VarId, (usize, ElementRule), QuickHash> {
    let usage = Usage::of(problem, visible);
    let Problem { variables, entries, .. } = problem;
    let lookup = |(position, entry): (usize, &Entry)| {
        let Rule::Element(rule @ ElementRule { index, array, .. }) = &entry.rule else {
            return None;
        };
        let (first, last) = variables.bounds(*index);
        let suits = usage[index.id.index()].is_go_between()
            && (first >= 0 && last < array.len() as i64)
            && array.iter().all(|view| view.constant().is_some());
        suits.then(|| (index.id, (position, rule.clone())))
    };
    entries.iter().enumerate().filter_map(lookup).collect()
}

/// The equation's solutions, row after row, unless its sums overflow.
fn solutions(terms: &[(VarId, i64)], constant: i128, variables: &Variables) -> Option<Vec<i64>> {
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
            row.push(value);
        }
        let quotient =
            rest.checked_div(divisor.into()).filter(|&whole| whole * i128::from(divisor) == rest);
        let value = quotient.and_then(|quotient| i64::try_from(quotient).ok());
        if let Some(value) = value.filter(|&value| variables.domain(last).contains(value)) {
            rows.extend(row.iter().copied().chain([value]));
        }
    }
    Some(rows)
}
