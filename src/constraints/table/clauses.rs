//! Tables as clauses, for a search that learns. Those of allowed rows are domain consistent,
//! unless they leave out so few rows that forbidding those is far smaller.

use std::collections::HashSet;

use crate::constraints::toolkit::{post_channel, post_supports};
use crate::fact::Fact;
use crate::propagation::Builder;
use crate::store::Store;
use crate::var::IntVar;

/// A table is written as the rows that it lacks if it has this many times as many.
const FULLNESS: u64 = 4;

/// The combinations of the variables' values that are not among some rows, if they are few.
pub(crate) fn missing_rows(
    store: &Store,
    vars: &[IntVar],
    rows: impl ExactSizeIterator<Item = Vec<i64>>,
) -> Option<Vec<Vec<i64>>> {
    let combinations = vars.iter().map(|&var| store.size(var)).fold(1, u64::saturating_mul);
    (combinations <= rows.len() as u64 + rows.len() as u64 / FULLNESS).then_some(())?;
    let present: HashSet<Vec<i64>> = rows.collect();
    let mut all = vec![Vec::new()];
    for &var in vars {
        all = all
            .iter()
            .flat_map(|start| store.values(var).map(|value| [&start[..], &[value]].concat()))
            .collect();
    }
    all.retain(|row| !present.contains(row));
    Some(all)
}

/// Posts two or more columns of equal length. If the rows are allowed ones, each variable must
/// already be narrowed to the values of its column.
pub(super) fn post_clauses(builder: &mut Builder, columns: &[(IntVar, Vec<i64>)], allows: bool) {
    let rows = 0..columns[0].1.len();
    let cell = |column: usize, row: usize| Fact::equal(columns[column].0, columns[column].1[row]);
    let with = |values: &[i64], facts: &[Fact]| {
        values.iter().copied().zip(facts.iter().copied()).collect()
    };
    let vars: Vec<IntVar> = columns.iter().map(|column| column.0).collect();
    if !allows {
        rows.for_each(|row| builder.clause((0..columns.len()).map(|column| !cell(column, row))));
    } else if columns.len() == 2 {
        for (column, (var, values)) in columns.iter().enumerate() {
            let partners: Vec<_> = rows.clone().map(|row| cell(1 - column, row)).collect();
            post_supports(builder, *var, with(values, &partners));
        }
    } else if let Some(missing) = missing_rows(
        builder,
        &vars,
        rows.clone().map(|row| columns.iter().map(|column| column.1[row]).collect()),
    ) {
        missing.iter().for_each(|row| {
            builder.clause(vars.iter().zip(row).map(|(&var, &value)| Fact::not_equal(var, value)))
        });
    } else {
        // A column in which no value comes twice can stand for the rows.
        let key =
            columns.iter().position(|(var, values)| builder.size(*var) == values.len() as u64);
        let chosen: Vec<_> =
            rows.map(|row| key.map_or_else(|| builder.boolean(), |key| cell(key, row))).collect();
        columns.iter().for_each(|(var, values)| post_channel(builder, *var, with(values, &chosen)));
    }
}
