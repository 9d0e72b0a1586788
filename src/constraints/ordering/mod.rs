//! Orders on arrays and on values, which are mostly used to break symmetries.

mod lexicographic;
mod precedence;

use super::{Arguments, Constraint};
use crate::var::{IntVar, int_vars};
use lexicographic::Lexicographic;
use precedence::post_precedence;

/// `xs` comes before `ys` in dictionary order, in which an array comes after its own beginnings.
pub fn lex_less(
    xs: impl IntoIterator<Item = impl Into<IntVar>>,
    ys: impl IntoIterator<Item = impl Into<IntVar>>,
) -> Constraint {
    let (xs, ys) = (int_vars(xs), int_vars(ys));
    lexicographic("lex_less", xs.len() >= ys.len(), xs, ys)
}

/// `xs` equals `ys`, or comes before it as for [`lex_less`].
pub fn lex_less_equal(
    xs: impl IntoIterator<Item = impl Into<IntVar>>,
    ys: impl IntoIterator<Item = impl Into<IntVar>>,
) -> Constraint {
    let (xs, ys) = (int_vars(xs), int_vars(ys));
    lexicographic("lex_less_equal", xs.len() > ys.len(), xs, ys)
}

fn lexicographic(kind: &'static str, strict: bool, xs: Vec<IntVar>, ys: Vec<IntVar>) -> Constraint {
    Constraint::new(kind, Arguments::new().vars(&xs).vars(&ys), move |builder| {
        let pairs = xs.iter().copied().zip(ys.iter().copied());
        builder.propagator(Lexicographic::new(pairs, strict));
    })
}

/// Each of the values may be taken only after an earlier variable has taken the value before it.
///
/// Where the values are interchangeable, as colours are, this leaves one solution of each class.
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
    vars: impl IntoIterator<Item = impl Into<IntVar>>,
) -> Constraint {
    let (values, vars) = (Vec::from_iter(values), int_vars(vars));
    let arguments = Arguments::new().numbers(values.iter().copied()).vars(&vars);
    Constraint::new("value_precedence", arguments, move |builder| {
        post_precedence(builder, &values, &vars);
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Claim, Rule, check, check_seeds};

    #[test]
    fn dictionary_order() {
        check_seeds(0..600, |case| {
            let (length, strict) = (case.length(8), case.number_in(0..=1) == 1);
            let mut xs = case.ints(length);
            let ys = xs.split_off((length / 2 + case.length(3) % 2).min(length));
            let constraint = if strict { lex_less(&xs, &ys) } else { lex_less_equal(&xs, &ys) };
            Rule::new(constraint, Claim::Domain, move |at| {
                if strict { at.ints(&xs) < at.ints(&ys) } else { at.ints(&xs) <= at.ints(&ys) }
            })
        });
    }

    fn precedence(values: Vec<i64>, vars: Vec<IntVar>) -> Rule {
        Rule::new(value_precedence(values.clone(), &vars), Claim::Domain, move |at| {
            let taken = at.ints(&vars);
            values.windows(2).all(|pair| {
                (0..taken.len()).all(|i| taken[i] != pair[1] || taken[..i].contains(&pair[0]))
            })
        })
    }

    #[test]
    fn precedence_of_any_values() {
        check_seeds(0..500, |case| {
            let (length, chained) = (case.length(5), case.length(4));
            precedence((0..chained).map(|_| case.number()).collect(), case.ints(length))
        });
    }

    #[test]
    fn precedence_of_consecutive_values() {
        check(|case| precedence((0..=case.number_in(0..=3)).collect(), case.ints_near(6, 0..=3)));
    }
}
