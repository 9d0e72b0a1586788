//! Rules given as lists of allowed or forbidden rows.

mod clauses;
mod compact;
mod pairs;
mod rows;

pub(super) use pairs::Pairs;

use std::sync::Arc;

pub(crate) use clauses::missing_rows;

use super::toolkit::{Alphabet, distinct};
use super::{Arguments, Family};
use crate::propagation::{Builder, Context};
use crate::store::{Conflict, Ranges};
use crate::var::IntVar;
use compact::{Allowed, Forbidden, Table};

/// The variables take the values of one of the rows, or else of none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TableRule {
    /// There is at least one.
    pub(crate) vars: Vec<IntVar>,
    /// The rows, end to end.
    pub(crate) values: Arc<Vec<i64>>,
    pub(crate) allows: bool,
    /// Whether the other columns are known to determine the last.
    pub(crate) is_function: bool,
}

impl TableRule {
    pub(crate) fn new(vars: Vec<IntVar>, mut values: Vec<i64>, allows: bool) -> Self {
        if !allows {
            // Forbidden rows are counted, so none may come twice.
            let mut rows: Vec<&[i64]> = values.chunks(vars.len()).collect();
            rows.sort_unstable();
            rows.dedup();
            values = rows.concat();
        }
        Self { vars, values: Arc::new(values), allows, is_function: false }
    }

    pub(super) fn kind_for(allows: bool) -> &'static str {
        if allows { "table" } else { "forbidden_table" }
    }
}

impl Family for TableRule {
    fn kind(&self) -> &'static str {
        Self::kind_for(self.allows)
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.vars(&self.vars).numbers(self.values.iter().copied());
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.vars.iter_mut().for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        post_table(builder, &self.vars, &self.values, self.allows);
    }
}

/// Posts rows that are given end to end, over at least one variable.
pub(super) fn post_table(builder: &mut Builder, vars: &[IntVar], values: &[i64], allows: bool) {
    let Some(columns) = builder.prepare(|context| open_columns(context, vars, values, allows))
    else {
        return;
    };
    if columns.first().is_some_and(|column| builder.decomposes(3 * column.1.len() * columns.len()))
    {
        return clauses::post_clauses(builder, &columns, allows);
    }
    let is_small = |var| builder.max(var).abs_diff(builder.min(var)) < 64;
    match &columns[..] {
        [] => {}
        [(x, xs), (y, ys)] if is_small(*x) && is_small(*y) => {
            let alphabets = [*x, *y].map(|var| {
                let (first, last) = builder.bounds(var);
                Alphabet::Dense { first, length: (last - first) as usize + 1 }
            });
            // Posting may have narrowed a variable that stands in both columns.
            let rows = xs.iter().copied().zip(ys.iter().copied());
            let rows = rows.filter(|&(a, b)| builder.contains(*x, a) && builder.contains(*y, b));
            let pairs = Pairs::new([*x, *y], alphabets, rows);
            builder.propagator(if allows { pairs } else { pairs.complement() });
        }
        _ => match builder.prepare(|context| Table::new(context, &columns)) {
            Some(table) if allows => builder.propagator(Allowed(table)),
            Some(table) => builder.propagator(Forbidden(table)),
            None => {}
        },
    }
}

/// Each open variable with its values in the rows that can still match, or nothing if the rule is
/// already settled. For allowed rows, it narrows the variables to those values.
fn open_columns(
    context: &mut Context,
    vars: &[IntVar],
    values: &[i64],
    allows: bool,
) -> Result<Vec<(IntVar, Vec<i64>)>, Conflict> {
    let open: Vec<usize> = (0..vars.len()).filter(|&at| !context.is_fixed(vars[at])).collect();
    let mut columns: Vec<_> = open.iter().map(|&at| (vars[at], Vec::new())).collect();
    let mut can_match = false;
    for row in values.chunks(vars.len()) {
        context.check_limits(vars.len())?;
        if vars.iter().zip(row).all(|(&var, &value)| context.contains(var, value)) {
            can_match = true;
            columns.iter_mut().zip(&open).for_each(|(column, &at)| column.1.push(row[at]));
        }
    }
    if !can_match || columns.is_empty() {
        return if can_match == allows { Ok(Vec::new()) } else { context.fail() };
    }
    if allows || columns.len() == 1 {
        for (var, values) in &columns {
            let listed = Ranges::of_values(distinct(context, values)?);
            context.keep_ranges(*var, &if allows { listed } else { listed.complement() })?;
        }
    }
    Ok(if columns.len() == 1 { Vec::new() } else { columns })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Case, Claim, Rule, check, check_seeds};
    use crate::{forbidden_table, table};

    fn rule(vars: Vec<IntVar>, rows: Vec<Vec<i64>>, allows: bool) -> Rule {
        let constraint = if allows { table(&vars, &rows) } else { forbidden_table(&vars, &rows) };
        let rows: std::collections::HashSet<_> = rows.into_iter().collect();
        Rule::new(constraint, Claim::Domain, move |at| rows.contains(&at.ints(&vars)) == allows)
    }

    fn draw(case: &mut Case, most_rows: usize, allows: bool) -> Rule {
        let (width, height) = (case.length(4), case.length(most_rows));
        let rows = (0..height).map(|_| (0..width).map(|_| case.number()).collect()).collect();
        rule(case.ints(width), rows, allows)
    }

    #[test]
    fn allowed_rows() {
        check(|case| draw(case, 12, true));
        check(|case| draw(case, 900, true));
    }

    #[test]
    fn forbidden_rows() {
        check(|case| draw(case, 12, false));
        check(|case| draw(case, 900, false));
    }

    #[test]
    fn a_column_with_thousands_of_values() {
        for allows in [true, false] {
            check_seeds(0..120, |case| {
                let mut vars = case.ints_in(2, 0..=1);
                vars.push(case.int_in(-1000..=1000));
                let rows = (0..8004).map(|row| vec![row % 2, row / 2 % 2, row / 4 - 1000]);
                rule(vars, rows.filter(|_| case.length(3) > 1).collect(), allows)
            });
        }
    }
}
