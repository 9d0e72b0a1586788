//! Tables as clauses, for a search that learns. Those of allowed rows are domain consistent.

use crate::constraints::toolkit::{post_channel, post_supports};
use crate::fact::Fact;
use crate::propagation::Builder;
use crate::var::IntVar;

/// Posts two or more columns of equal length. If the rows are allowed ones, each variable must
/// already be narrowed to the values of its column.
pub(super) fn post_clauses(builder: &mut Builder, columns: &[(IntVar, Vec<i64>)], allows: bool) {
    let rows = 0..columns[0].1.len();
    let cell = |column: usize, row: usize| Fact::equal(columns[column].0, columns[column].1[row]);
    let with = |values: &[i64], facts: &[Fact]| {
        values.iter().copied().zip(facts.iter().copied()).collect()
    };
    if !allows {
        rows.for_each(|row| builder.clause((0..columns.len()).map(|column| !cell(column, row))));
    } else if columns.len() == 2 {
        for (column, (var, values)) in columns.iter().enumerate() {
            let partners: Vec<_> = rows.clone().map(|row| cell(1 - column, row)).collect();
            post_supports(builder, *var, with(values, &partners));
        }
    } else {
        // A column in which no value comes twice can stand for the rows.
        let key =
            columns.iter().position(|(var, values)| builder.size(*var) == values.len() as u64);
        let chosen: Vec<_> =
            rows.map(|row| key.map_or_else(|| builder.boolean(), |key| cell(key, row))).collect();
        columns.iter().for_each(|(var, values)| post_channel(builder, *var, with(values, &chosen)));
    }
}
