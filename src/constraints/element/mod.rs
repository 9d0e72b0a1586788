//! Indexing an array by a variable.

mod constants;
mod variables;

pub(super) use constants::post_function;

use super::toolkit::keep_within;
use super::{Arguments, Constraint};
use crate::var::{IntVar, int_vars};
use variables::Element;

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
    let (index, array, result) = (index.into(), int_vars(array), result.into());
    let arguments = Arguments::new().vars(&[index, result]).vars(&array);
    Constraint::new("element", arguments, move |builder| {
        if builder.prepare(|context| keep_within(context, index, array.len())).is_none() {
            return;
        }
        let (first, last) = builder.bounds(index);
        let reachable = &array[first as usize..=last as usize];
        if builder.values(index).all(|at| builder.is_fixed(array[at as usize])) {
            post_function(builder, index, result, |store, at| store.value(array[at as usize]));
        } else {
            builder.propagator(Element::new(index, first, reachable, result));
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Claim, Rule, check, check_seeds};

    fn rule(index: IntVar, array: Vec<IntVar>, result: IntVar, claim: Claim) -> Rule {
        Rule::new(element(index, &array, result), claim, move |at| {
            let chosen = usize::try_from(at.int(index)).ok().and_then(|index| array.get(index));
            chosen.is_some_and(|&chosen| at.int(chosen) == at.int(result))
        })
    }

    #[test]
    fn constants() {
        for most in [5, 300] {
            check(|case| {
                let length = case.length(most);
                let array = (0..length).map(|_| case.number().into()).collect();
                rule(case.int_near(0..=length as i64 - 1), array, case.int(), Claim::Domain)
            });
        }
    }

    #[test]
    fn constants_with_many_results() {
        check(|case| {
            let step = [1, 3, 1000][case.length(2)];
            let array = (0..200).map(|at| (at * 7 % 100 * step).into()).collect();
            rule(case.int_in(0..=199), array, case.int_in(0..=99) * step, Claim::Domain)
        });
    }

    #[test]
    fn thousands_of_constants() {
        check_seeds(0..60, |case| {
            let array = (0..6000).map(|at| (at * at / 7 % 5).into()).collect();
            rule(case.int_near(0..=5999), array, case.int_in(0..=4), Claim::Domain)
        });
    }

    #[test]
    fn variables() {
        check_seeds(0..600, |case| {
            let length = case.length(3);
            let (index, result) = (case.int_near(0..=length as i64 - 1), case.int());
            rule(index, case.ints(length), result, Claim::Domain)
        });
    }

    #[test]
    fn a_long_array_of_variables() {
        check(|case| {
            let (index, result, few) = (case.int_near(0..=149), case.int(), case.ints(3));
            rule(index, (0..150).map(|at| few[at % 3]).collect(), result, Claim::Checking)
        });
    }
}
