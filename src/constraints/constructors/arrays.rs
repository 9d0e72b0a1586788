//! Rules on the order and the contents of arrays.

use std::sync::Arc;

use crate::constraints::{
    Constraint, ElementRule, InverseRule, LexRule, RegularRule, Sum, TableRule,
};

/// `xs` comes before `ys` in dictionary order, in which an array comes after its own beginnings.
///
/// It is domain consistent. A run reads the pairs that can at best be equal.
pub fn lex_less(
    xs: impl IntoIterator<Item = impl Into<Sum>>,
    ys: impl IntoIterator<Item = impl Into<Sum>>,
) -> Constraint {
    Constraint::over(|operands| LexRule {
        xs: operands.vars(xs),
        ys: operands.vars(ys),
        or_equal: false,
    })
}

/// `xs` equals `ys`, or comes before it as for [`lex_less`].
pub fn lex_less_equal(
    xs: impl IntoIterator<Item = impl Into<Sum>>,
    ys: impl IntoIterator<Item = impl Into<Sum>>,
) -> Constraint {
    Constraint::over(|operands| LexRule {
        xs: operands.vars(xs),
        ys: operands.vars(ys),
        or_equal: true,
    })
}

/// `array[index] = result`, counting from zero. The array holds constants, variables or both.
///
/// An index outside the array is no solution.
///
/// It is domain consistent, but a scaled view of over 4,096 values passes on only its bounds and
/// holes. A run reads the positions that are left; of over 256, mostly only those that changed.
///
/// ```
/// let mut model = csp::Model::new();
/// let (item, price) = (model.int(..), model.int(0..=20));
/// model.require(csp::element(item, [15, 40, 10], price));
/// assert_eq!(model.solver()?.count()?.exact(), Some(2));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn element(
    index: impl Into<Sum>,
    array: impl IntoIterator<Item = impl Into<Sum>>,
    result: impl Into<Sum>,
) -> Constraint {
    Constraint::over(|operands| ElementRule {
        index: operands.var(index),
        array: operands.vars(array).into(),
        result: operands.var(result),
    })
}

/// `f[i] = j` exactly where `g[j] = i`, counting from zero, so that each array is a permutation.
///
/// Arrays of different lengths have no solution. They may hold up to 20,000 variables each.
///
/// It is value consistent, and a value with one place left takes it. A run costs a step for each
/// value that went.
pub fn inverse(
    f: impl IntoIterator<Item = impl Into<Sum>>,
    g: impl IntoIterator<Item = impl Into<Sum>>,
) -> Constraint {
    Constraint::over(|operands| InverseRule { f: operands.vars(f), g: operands.vars(g) })
}

/// The variables spell a word that leads from the state `start` to an accepting one.
///
/// Each transition is `(from, value, to)`. States may have any numbers, and one may have several
/// transitions for a value, or none. The variables times the transitions may be up to
/// 2<sup>30</sup>.
///
/// It is domain consistent. A run costs a step for each transition that goes.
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
    vars: impl IntoIterator<Item = impl Into<Sum>>,
    start: usize,
    transitions: impl IntoIterator<Item = (usize, i64, usize)>,
    accepting: impl IntoIterator<Item = usize>,
) -> Constraint {
    let numbered = transitions.into_iter().map(|(from, value, to)| [from as i64, value, to as i64]);
    let transitions = Arc::new(numbered.collect());
    let accepting = accepting.into_iter().map(|state| state as i64).collect();
    Constraint::over(|operands| RegularRule {
        vars: operands.vars(vars),
        start: start as i64,
        transitions,
        accepting,
    })
}

/// The variables take the values of one of the rows.
///
/// It is domain consistent (compact-table). A run costs the rows that are left over 64, for each
/// value that changed. A row of the wrong width is an error.
///
/// ```
/// let mut model = csp::Model::new();
/// let (size, price) = (model.int(1..=3), model.int(0..=10));
/// model.require(csp::table([size, price], [[1, 4], [2, 7], [3, 12]]));
/// assert_eq!(model.solver()?.count()?.exact(), Some(2));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn table(
    vars: impl IntoIterator<Item = impl Into<Sum>>,
    rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
) -> Constraint {
    listed(vars, rows, true)
}

/// The variables take the values of none of the rows.
///
/// It propagates as [`table`] does, and counts each value's rows once few combinations are left.
pub fn forbidden_table(
    vars: impl IntoIterator<Item = impl Into<Sum>>,
    rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
) -> Constraint {
    listed(vars, rows, false)
}

pub(super) fn listed(
    vars: impl IntoIterator<Item = impl Into<Sum>>,
    rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
    allows: bool,
) -> Constraint {
    let mut vars: Vec<Sum> = vars.into_iter().map(Into::into).collect();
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
    vars.extend((width == 0).then(|| Sum::from(0)));
    Constraint::over(|operands| TableRule::new(operands.vars(vars), values, allows))
}
