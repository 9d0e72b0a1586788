//! Rules on the order and the contents of arrays.

use std::sync::Arc;

use crate::constraints::{Constraint, ElementRule, InverseRule, LexRule, RegularRule, TableRule};
use crate::var::{IntVar, int_vars};

/// `xs` comes before `ys` in dictionary order, in which an array comes after its own beginnings.
pub fn lex_less(
    xs: impl IntoIterator<Item = impl Into<IntVar>>,
    ys: impl IntoIterator<Item = impl Into<IntVar>>,
) -> Constraint {
    Constraint::from_rule(LexRule { xs: int_vars(xs), ys: int_vars(ys), or_equal: false })
}

/// `xs` equals `ys`, or comes before it as for [`lex_less`].
pub fn lex_less_equal(
    xs: impl IntoIterator<Item = impl Into<IntVar>>,
    ys: impl IntoIterator<Item = impl Into<IntVar>>,
) -> Constraint {
    Constraint::from_rule(LexRule { xs: int_vars(xs), ys: int_vars(ys), or_equal: true })
}

/// `array[index] = result`, counting from zero. The array holds constants, variables or both.
///
/// An index outside the array is no solution.
///
/// ```
/// let mut model = csp::Model::new();
/// let (item, price) = (model.int(..), model.int(0..=20));
/// model.require(csp::element(item, [15, 40, 10], price));
/// assert_eq!(model.solver()?.count()?.exact(), Some(2));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn element(
    index: impl Into<IntVar>,
    array: impl IntoIterator<Item = impl Into<IntVar>>,
    result: impl Into<IntVar>,
) -> Constraint {
    let (index, array, result) = (index.into(), int_vars(array).into(), result.into());
    Constraint::from_rule(ElementRule { index, array, result })
}

/// `f[i] = j` exactly where `g[j] = i`, counting from zero, so that each array is a permutation.
///
/// Arrays of different lengths have no solution. They may hold up to 20,000 variables each.
pub fn inverse(
    f: impl IntoIterator<Item = impl Into<IntVar>>,
    g: impl IntoIterator<Item = impl Into<IntVar>>,
) -> Constraint {
    Constraint::from_rule(InverseRule { f: int_vars(f), g: int_vars(g) })
}

/// The variables spell a word that leads from the state `start` to an accepting one.
///
/// Each transition is `(from, value, to)`. States may have any numbers, and one may have several
/// transitions for a value, or none. The variables times the transitions may be up to
/// 2<sup>30</sup>.
///
/// ```
/// let mut model = csp::Model::new();
/// let nights = model.ints(5, 0..=1);
/// // State 1 is the day after a night shift, on which there cannot be another.
/// model.require(csp::regular(&nights, 0, [(0, 0, 0), (0, 1, 1), (1, 0, 0)], [0, 1]));
/// assert_eq!(model.solver()?.count()?.exact(), Some(13));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn regular(
    vars: impl IntoIterator<Item = impl Into<IntVar>>,
    start: usize,
    transitions: impl IntoIterator<Item = (usize, i64, usize)>,
    accepting: impl IntoIterator<Item = usize>,
) -> Constraint {
    let vars = int_vars(vars);
    let numbered = transitions.into_iter().map(|(from, value, to)| [from as i64, value, to as i64]);
    let transitions = Arc::new(numbered.collect());
    let accepting = accepting.into_iter().map(|state| state as i64).collect();
    Constraint::from_rule(RegularRule { vars, start: start as i64, transitions, accepting })
}

/// The variables take the values of one of the rows.
///
/// ```
/// let mut model = csp::Model::new();
/// let (size, price) = (model.int(1..=3), model.int(0..=10));
/// model.require(csp::table([size, price], [[1, 4], [2, 7], [3, 12]]));
/// assert_eq!(model.solver()?.count()?.exact(), Some(2));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn table(
    vars: impl IntoIterator<Item = impl Into<IntVar>>,
    rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
) -> Constraint {
    listed(int_vars(vars), rows, true)
}

/// The variables take the values of none of the rows.
pub fn forbidden_table(
    vars: impl IntoIterator<Item = impl Into<IntVar>>,
    rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
) -> Constraint {
    listed(int_vars(vars), rows, false)
}

fn listed(
    mut vars: Vec<IntVar>,
    rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
    allows: bool,
) -> Constraint {
    let (mut values, width) = (Vec::new(), vars.len());
    for (number, row) in rows.into_iter().enumerate() {
        let row = row.as_ref();
        if row.len() != width {
            let why = format!("row {number} has {} values for {width} variables", row.len());
            return Constraint::invalid(TableRule::kind_for(allows), why);
        }
        values.extend_from_slice(if width == 0 { &[0] } else { row });
    }
    // Rows of no values could not be counted, so they are given a column of zeros.
    vars.extend((width == 0).then(|| IntVar::from(0)));
    Constraint::from_rule(TableRule::new(vars, values, allows))
}
