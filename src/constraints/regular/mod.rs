//! Sequences that a finite automaton accepts.

mod automaton;
mod layers;

use std::sync::Arc;

use super::{Arguments, Constraint};
use crate::var::{IntVar, int_vars};
use automaton::Automaton;
use layers::post_layers;

/// It keeps a bit for each variable and transition.
const MOST_BITS: u64 = 1 << 30;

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
    let transitions: Vec<[i64; 3]> = numbered.collect();
    let accepting: Vec<i64> = accepting.into_iter().map(|state| state as i64).collect();
    let (length, count) = (vars.len() as u64, transitions.len() as u64);
    if length.saturating_mul(count) > MOST_BITS {
        let why = format!("{length} variables times {count} transitions are over {MOST_BITS}");
        return Constraint::invalid("regular", why);
    }
    let arguments = Arguments::new()
        .vars(&vars)
        .numbers([start as i64])
        .numbers(transitions.as_flattened().iter().copied())
        .numbers(accepting.iter().copied());
    let automaton = Arc::new(Automaton::new(start as i64, transitions, &accepting));
    Constraint::new("regular", arguments, move |builder| post_layers(builder, &vars, &automaton))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Case, Claim, Rule, check_seeds};

    fn draw(case: &mut Case, states: i64, most_transitions: usize) -> Rule {
        let (length, count) = (case.length(5), case.length(most_transitions));
        let spacing = [1000, 1][case.length(1)];
        let state = |case: &mut Case| case.number_in(0..=states - 1) as usize * spacing;
        let transitions =
            Vec::from_iter((0..count).map(|_| (state(case), case.number(), state(case))));
        let (start, accepting) = (state(case), [state(case), state(case)]);
        let vars = case.ints(length);
        let constraint = regular(&vars, start, transitions.clone(), accepting);
        Rule::new(constraint, Claim::Domain, move |at| {
            let reached = at.ints(&vars).into_iter().fold(vec![start], |states, value| {
                let taken = transitions.iter().filter(|t| t.1 == value && states.contains(&t.0));
                taken.map(|transition| transition.2).collect()
            });
            accepting.iter().any(|state| reached.contains(state))
        })
    }

    #[test]
    fn small_automata() {
        check_seeds(0..500, |case| draw(case, 4, 24));
    }

    #[test]
    fn automata_of_several_words() {
        check_seeds(0..150, |case| draw(case, 30, 300));
    }
}
