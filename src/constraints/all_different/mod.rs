//! All-different, at three strengths, and with exceptions.

mod bounds;
mod domain;
mod except;
mod value;

pub(crate) use value::post_distinct;

use super::{Arguments, Constraint};
use crate::store::Ranges;
use crate::var::{IntVar, int_vars};
use bounds::post_hall_intervals;
use domain::post_matching;
use except::Except;

/// No two of the variables take the same value.
///
/// A fixed variable's value is removed from the others. [`all_different_bounds`] and
/// [`all_different_domain`] mean the same, and spend more time at each node to search fewer.
pub fn all_different(vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Constraint {
    let vars = int_vars(vars);
    Constraint::new("all_different", Arguments::new().vars(&vars), move |builder| {
        post_distinct(builder, &vars);
    })
}

/// [`all_different`], which also moves bounds out of any range that other variables fill.
///
/// It suits variables that stand in sums and comparisons too.
pub fn all_different_bounds(vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Constraint {
    let vars = int_vars(vars);
    Constraint::new("all_different_bounds", Arguments::new().vars(&vars), move |builder| {
        post_distinct(builder, &vars);
        post_hall_intervals(builder, &vars);
    })
}

/// [`all_different`], which removes every value that is in no way of satisfying it.
///
/// It suits permutations and domains with holes. If the variables have more than 4,096 values
/// between them, it may act as [`all_different_bounds`] instead.
pub fn all_different_domain(vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Constraint {
    let vars = int_vars(vars);
    Constraint::new("all_different_domain", Arguments::new().vars(&vars), move |builder| {
        post_distinct(builder, &vars);
        post_matching(builder, &vars);
    })
}

/// No two of the variables take the same value, unless it is one of the exceptions.
pub fn all_different_except(
    vars: impl IntoIterator<Item = impl Into<IntVar>>,
    exceptions: impl IntoIterator<Item = i64>,
) -> Constraint {
    let (vars, exceptions) = (int_vars(vars), Ranges::of_values(exceptions));
    let ends = exceptions.as_slice().iter().flat_map(|&(low, high)| [low, high]);
    let arguments = Arguments::new().vars(&vars).numbers(ends);
    Constraint::new("all_different_except", arguments, move |builder| {
        builder.propagator(Except::new(vars.clone(), exceptions.clone()));
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Claim, Rule, check, check_seeds};

    fn rule(constraint: fn(Vec<IntVar>) -> Constraint, vars: Vec<IntVar>, claim: Claim) -> Rule {
        Rule::new(constraint(vars.clone()), claim, move |at| {
            let values = at.ints(&vars);
            (0..values.len()).all(|i| !values[..i].contains(&values[i]))
        })
    }

    fn check_strength(constraint: fn(Vec<IntVar>) -> Constraint, claim: Claim) {
        check_seeds(0..500, |case| {
            let length = case.length(6);
            rule(constraint, case.ints(length), claim)
        });
        check(|case| rule(constraint, case.ints_in(6, 0..=6), claim));
    }

    #[test]
    fn by_value() {
        check_strength(all_different, Claim::Value);
    }

    #[test]
    fn by_bounds() {
        check_strength(all_different_bounds, Claim::Bounds);
    }

    #[test]
    fn by_domain() {
        check_strength(all_different_domain, Claim::Domain);
    }

    #[test]
    fn with_exceptions() {
        check(|case| {
            let (length, excepted) = (case.length(5), case.length(2));
            let vars = case.ints(length);
            let exceptions: Vec<i64> = (0..excepted).map(|_| case.number()).collect();
            Rule::new(all_different_except(&vars, exceptions.clone()), Claim::Value, move |at| {
                let values = at.ints(&vars);
                (0..length)
                    .all(|i| exceptions.contains(&values[i]) || !values[..i].contains(&values[i]))
            })
        });
    }
}
