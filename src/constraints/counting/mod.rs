//! How many variables take a value, or each of several.

mod cardinality;
mod count;

use super::{Arguments, Constraint};
use crate::var::{IntVar, int_vars};
use cardinality::post_cardinality;
use count::Count;

/// Exactly `total` of the variables equal `value`.
///
/// For "at most" or "at least", let the total be a variable over that range.
///
/// ```
/// let mut model = csp::Model::new();
/// let dice = model.ints(3, 1..=6);
/// model.require(csp::count(&dice, 6, 2));
/// assert_eq!(model.solver()?.count()?.exact(), Some(15));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn count(
    vars: impl IntoIterator<Item = impl Into<IntVar>>,
    value: impl Into<IntVar>,
    total: impl Into<IntVar>,
) -> Constraint {
    let (vars, value, total) = (int_vars(vars), value.into(), total.into());
    Constraint::new("count", Arguments::new().vars(&vars).vars(&[value, total]), move |builder| {
        builder.propagator(Count::new(&vars, value, total));
    })
}

/// Exactly `counts[i]` of the variables take `values[i]`. They may take other values too.
pub fn global_cardinality(
    vars: impl IntoIterator<Item = impl Into<IntVar>>,
    values: impl IntoIterator<Item = i64>,
    counts: impl IntoIterator<Item = impl Into<IntVar>>,
) -> Constraint {
    const KIND: &str = "global_cardinality";
    let (vars, values, counts) = (int_vars(vars), Vec::from_iter(values), int_vars(counts));
    if values.len() != counts.len() {
        let why = format!("{} values have {} counts", values.len(), counts.len());
        return Constraint::invalid(KIND, why);
    }
    let arguments = Arguments::new().vars(&vars).numbers(values.iter().copied()).vars(&counts);
    let mut counted: Vec<_> = values.into_iter().zip(counts).collect();
    counted.sort_by_key(|&(value, _)| value);
    Constraint::new(KIND, arguments, move |builder| post_cardinality(builder, &vars, &counted))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Assignment, Case, Claim, Rule, check, check_seeds};

    fn occurrences(at: &Assignment, vars: &[IntVar], value: i64) -> i64 {
        vars.iter().filter(|&&var| at.int(var) == value).count() as i64
    }

    fn counting(case: &mut Case, value: IntVar, claim: Claim) -> Rule {
        let length = case.length(5);
        let (total, vars) = (case.int_near(0..=length as i64), case.ints(length));
        Rule::new(count(&vars, value, total), claim, move |at| {
            occurrences(at, &vars, at.int(value)) == at.int(total)
        })
    }

    #[test]
    fn counts_of_a_constant() {
        check(|case| {
            let value = case.number().into();
            counting(case, value, Claim::Domain)
        });
    }

    #[test]
    fn counts_of_a_variable() {
        check(|case| {
            let value = case.int();
            counting(case, value, Claim::Value)
        });
    }

    fn cardinality(vars: Vec<IntVar>, values: Vec<i64>, counts: Vec<IntVar>, claim: Claim) -> Rule {
        Rule::new(global_cardinality(&vars, values.clone(), &counts), claim, move |at| {
            values.iter().zip(&counts).all(|(&v, &n)| occurrences(at, &vars, v) == at.int(n))
        })
    }

    #[test]
    fn cardinalities_that_are_variables() {
        check_seeds(0..600, |case| {
            let (length, counted) = (case.length(4), case.length(3));
            let values = (0..counted).map(|_| case.number()).collect();
            let vars = case.ints(length);
            cardinality(vars, values, case.ints_near(counted, 0..=2), Claim::Value)
        });
    }

    #[test]
    fn cardinalities_that_are_fixed() {
        check_seeds(0..500, |case| {
            let (counted, step) = (case.number_in(1..=4), [1, 1, 21, 1000][case.length(3)]);
            let counts = (0..counted).map(|_| case.number_in(1..=2).into()).collect();
            let vars = case.ints_in(6, 0..=3).into_iter().map(|var| var * step).collect();
            cardinality(
                vars,
                (0..counted).map(|value| value * step).collect(),
                counts,
                Claim::Domain,
            )
        });
    }

    #[test]
    fn cardinalities_of_values_in_two_words() {
        check_seeds(0..40, |case| {
            let mut counts = vec![0.into(); 62];
            counts.extend(case.ints_in(3, 0..=1));
            cardinality(case.ints_in(3, 61..=65), (0..65).collect(), counts, Claim::Value)
        });
    }
}
