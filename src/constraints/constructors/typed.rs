//! Tables, counts and automata that are stated in the variables' own values.

use super::arrays::{listed, regular};
use crate::constraints::{Constraint, Operation, Sum, TableRule};
use crate::typed::{Column, Columns};

/// The variables take the values of one of the rows.
///
/// It is [`table`](crate::table) for values of any type. The variables are a tuple of up to six, of
/// any kinds, with rows that are tuples; or an array, a slice or a `Vec`, with rows that are too.
///
/// ```
/// let mut model = csp::Model::new();
/// let (engine, gears) = (model.var(["petrol", "electric"]), model.int(1..=6));
/// model.require(csp::table_of((&engine, gears), [("petrol", 5), ("petrol", 6), ("electric", 1)]));
/// assert_eq!(model.solver()?.count()?.exact(), Some(3));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn table_of<Row>(vars: impl Columns<Row>, rows: impl IntoIterator<Item = Row>) -> Constraint {
    encoded(vars, rows, true)
}

/// The variables take the values of none of the rows, which are as for [`table_of`].
pub fn forbidden_table_of<Row>(
    vars: impl Columns<Row>,
    rows: impl IntoIterator<Item = Row>,
) -> Constraint {
    encoded(vars, rows, false)
}

fn encoded<Row>(
    vars: impl Columns<Row>,
    rows: impl IntoIterator<Item = Row>,
    allows: bool,
) -> Constraint {
    let rows = Vec::from_iter(rows);
    match vars.columns(&rows) {
        Err(why) => Constraint::invalid(TableRule::kind_for(allows), why),
        Ok(columns) => {
            // A row with a value that its variable does not have can never be taken.
            let row = |at| columns.iter().map(|(_, codes)| codes[at]).collect::<Option<Vec<_>>>();
            let vars = columns.iter().map(|column| Operation::Code(column.0).into_sum());
            listed(vars, (0..rows.len()).filter_map(row), allows)
        }
    }
}

/// How many of the variables take the value, which is of their own type.
///
/// ```
/// let mut model = csp::Model::new();
/// let week = model.vars(3, ["day", "night", "off"]);
/// model.require(csp::count_of(&week, "off").at_least(2));
/// assert_eq!(model.solver()?.count()?.exact(), Some(7));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn count_of<V: Column>(vars: impl IntoIterator<Item = V>, value: V::Value) -> Sum {
    let vars = Vec::from_iter(vars);
    let code = code_among(&vars, &value);
    let vars = vars.iter().map(V::int).collect();
    // No domain holds `i64::MIN`, and neither may a rule.
    let code = code.filter(|&code| code != i64::MIN);
    code.map_or_else(Sum::default, |code| Operation::Count(vars, code).into_sum())
}

/// [`regular`](crate::regular), with transitions on values of the variables' own type.
///
/// ```
/// let mut model = csp::Model::new();
/// let week = model.vars(5, ["night", "off"]);
/// let rest_after_a_night = [(0, "off", 0), (0, "night", 1), (1, "off", 0)];
/// model.require(csp::regular_of(&week, 0, rest_after_a_night, [0, 1]));
/// assert_eq!(model.solver()?.count()?.exact(), Some(13));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn regular_of<V: Column>(
    vars: impl IntoIterator<Item = V>,
    start: usize,
    transitions: impl IntoIterator<Item = (usize, V::Value, usize)>,
    accepting: impl IntoIterator<Item = usize>,
) -> Constraint {
    let vars = Vec::from_iter(vars);
    let coded = |(from, value, to)| Some((from, code_among(&vars, &value)?, to));
    let codes = vars.iter().map(|var| Operation::Code(var.int()).into_sum());
    regular(codes, start, transitions.into_iter().filter_map(coded), accepting)
}

/// The integer of a value that any of the variables has. Those of one type agree on it.
fn code_among<V: Column>(vars: &[V], value: &V::Value) -> Option<i64> {
    vars.iter().find_map(|var| var.code(value))
}
