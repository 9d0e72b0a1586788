//! Rules on which values are taken, and how often.

use crate::constraints::{
    AllDifferentExceptRule, AllDifferentRule, AllDifferentSumRule, CardinalityRule, Consistency,
    Constraint, CountRule, PrecedenceRule, Sum,
};
use crate::store::Ranges;

/// No two of the variables take the same value.
///
/// A fixed variable's value is removed from the others. [`all_different_bounds`] and
/// [`all_different_domain`] mean the same, and spend more time at each node to search fewer.
///
/// It is value consistent, at `n` steps for each variable that is fixed, and checks that there are
/// values enough. A search that learns uses whichever of the three pays.
///
/// Any of them, over more than 4,096 variables whose domains hold over 2<sup>24</sup> values in all,
/// keeps to linear memory by pruning less: taken values then leave only the bounds of the others. So
/// do [`circuit`](crate::circuit) and [`inverse`](crate::inverse).
pub fn all_different(vars: impl IntoIterator<Item = impl Into<Sum>>) -> Constraint {
    Constraint::over(|operands| AllDifferentRule {
        vars: operands.vars(vars),
        consistency: Consistency::Value,
    })
}

/// [`all_different`], which also moves bounds out of any range that other variables fill.
///
/// It suits variables that stand in sums and comparisons too.
///
/// It is bounds consistent (Hall intervals). A run costs `n log n`, or about `n` if few bounds
/// moved.
pub fn all_different_bounds(vars: impl IntoIterator<Item = impl Into<Sum>>) -> Constraint {
    Constraint::over(|operands| AllDifferentRule {
        vars: operands.vars(vars),
        consistency: Consistency::Bounds,
    })
}

/// [`all_different`], which removes every value that is in no way of satisfying it.
///
/// It suits permutations and domains with holes. If the variables have more than 4,096 values
/// between them, it may act as [`all_different_bounds`] instead.
///
/// A run of its matching costs `n` words of values, and up to `n²` for each match that is lost.
pub fn all_different_domain(vars: impl IntoIterator<Item = impl Into<Sum>>) -> Constraint {
    Constraint::over(|operands| AllDifferentRule {
        vars: operands.vars(vars),
        consistency: Consistency::Domain,
    })
}

/// No two of the variables take the same value, unless it is one of the exceptions.
///
/// It is value consistent, at `n` steps for each variable that is fixed.
pub fn all_different_except(
    vars: impl IntoIterator<Item = impl Into<Sum>>,
    exceptions: impl IntoIterator<Item = i64>,
) -> Constraint {
    let exceptions = Ranges::of_values(exceptions);
    Constraint::over(|operands| AllDifferentExceptRule { vars: operands.vars(vars), exceptions })
}

/// Exactly `total` of the variables equal `value`.
///
/// For "at most" or "at least", compare [`count_of`](crate::count_of).
///
/// It is domain consistent once `value` is fixed, and a run then reads only the variables that
/// changed.
///
/// ```
/// let mut model = csp::Model::new();
/// let dice = model.ints(3, 1..=6);
/// model.require(csp::count(&dice, 6, 2));
/// assert_eq!(model.solver()?.count()?.exact(), Some(15));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn count(
    vars: impl IntoIterator<Item = impl Into<Sum>>,
    value: impl Into<Sum>,
    total: impl Into<Sum>,
) -> Constraint {
    Constraint::over(|operands| CountRule {
        vars: operands.vars(vars),
        value: operands.var(value),
        total: operands.var(total),
    })
}

/// Exactly `counts[i]` of the variables take `values[i]`. They may take other values too.
///
/// It is domain consistent on the variables, for the bounds of the counts, and its flow costs as
/// much as [`all_different_domain`]. It acts as one [`count`] for each value if the values span
/// more than 4,096, or if there are over 8,192 variables and up to 64 values. Values and counts of
/// unequal lengths are an error.
pub fn global_cardinality(
    vars: impl IntoIterator<Item = impl Into<Sum>>,
    values: impl IntoIterator<Item = i64>,
    counts: impl IntoIterator<Item = impl Into<Sum>>,
) -> Constraint {
    Constraint::over(|operands| CardinalityRule {
        vars: operands.vars(vars),
        values: Vec::from_iter(values),
        counts: operands.vars(counts),
    })
}

/// Each of the values may be taken only after an earlier variable has taken the value before it.
///
/// Where the values are interchangeable, as colours are, this leaves one solution of each class.
///
/// It is domain consistent. If a value is listed twice, neither it nor any later one may be taken.
///
/// ```
/// let mut model = csp::Model::new();
/// let groups = model.ints(4, 0..4);
/// model.require(csp::value_precedence(0..4, &groups));
/// assert_eq!(model.solver()?.count()?.exact(), Some(15)); // the partitions of four things
/// # Ok::<(), csp::Error>(())
/// ```
pub fn value_precedence(
    values: impl IntoIterator<Item = i64>,
    vars: impl IntoIterator<Item = impl Into<Sum>>,
) -> Constraint {
    Constraint::over(|operands| PrecedenceRule {
        values: Vec::from_iter(values),
        vars: operands.vars(vars),
    })
}

/// No two of `vars` are equal, and they add up to `total`: a run of Kakuro, or a cage of Killer Sudoku.
///
/// Where all their values lie in a range of ten it is domain consistent, which the two rules apart
/// are not. Otherwise it is those two.
pub fn all_different_sum(
    vars: impl IntoIterator<Item = impl Into<Sum>>,
    total: impl Into<Sum>,
) -> Constraint {
    Constraint::over(|operands| AllDifferentSumRule {
        vars: operands.vars(vars),
        total: operands.var(total),
    })
}
