//! Sequences that a finite automaton accepts.

mod automaton;
mod clauses;
mod layers;

use std::sync::Arc;

use super::{Arguments, Family};
use crate::propagation::Builder;
use crate::var::IntVar;
use automaton::Automaton;
use layers::post_layers;

/// It keeps a bit for each variable and transition.
const MOST_BITS: u64 = 1 << 30;

/// The variables spell a word that leads from the state `start` to an accepting one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RegularRule {
    pub(crate) vars: Vec<IntVar>,
    pub(crate) start: i64,
    /// Each is `[from, value, to]`.
    pub(crate) transitions: Arc<Vec<[i64; 3]>>,
    pub(crate) accepting: Vec<i64>,
}

impl Family for RegularRule {
    fn kind(&self) -> &'static str {
        "regular"
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments
            .vars(&self.vars)
            .numbers([self.start])
            .numbers(self.transitions.as_flattened().iter().copied())
            .numbers(self.accepting.iter().copied());
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.vars.iter_mut().for_each(visit);
    }

    fn fault(&self) -> Option<String> {
        let (length, count) = (self.vars.len() as u64, self.transitions.len() as u64);
        (length.saturating_mul(count) > MOST_BITS)
            .then(|| format!("{length} variables times {count} transitions are over {MOST_BITS}"))
    }

    fn post(&self, builder: &mut Builder) {
        let automaton = Automaton::new(self.start, self.transitions.to_vec(), &self.accepting);
        if builder.learns()
            && !self.vars.is_empty()
            && builder.decomposes(clauses::size(self.vars.len(), &automaton))
        {
            return clauses::post_clauses(builder, &self.vars, &automaton);
        }
        post_layers(builder, &self.vars, &Arc::new(automaton));
    }
}

#[cfg(test)]
mod tests {
    use crate::regular;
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
