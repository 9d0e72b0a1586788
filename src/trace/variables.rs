//! The variables that a trace follows, with the words for their values.

use std::collections::{BTreeMap, HashMap};

use csp::{Fact, IntVar, Model, Store};
use serde::Serialize;

use super::values::Values;
use crate::puzzle::{Decimal, Diagram, Puzzle, printable};

/// A variable with more values than this is shown with numbers, whatever words the model has.
const MOST_WORDS: u128 = 5_000;

/// What each value is called.
pub type Vocabulary = BTreeMap<i64, String>;

/// The puzzle's own variables, and after them its helpers: the others that its model names.
#[derive(Default)]
pub struct Variables {
    pub all: Vec<Variable>,
    /// How many are the puzzle's own.
    pub own: usize,
    /// Neighbours share one where they can, since a thousand cities have the same thousand values.
    pub vocabularies: Vec<Vocabulary>,
    /// In a tour, the length of the leg from each place to each.
    pub lengths: Vec<Vec<Option<Decimal>>>,
    /// For each of the engine's variables, the positions of its views.
    positions: HashMap<IntVar, Vec<usize>>,
}

#[derive(Serialize)]
pub struct Variable {
    pub name: String,
    /// Its domain as the model declares it.
    pub values: Values,
    #[serde(skip)]
    pub view: IntVar,
    #[serde(skip)]
    pub vocabulary: Option<usize>,
}

impl Variables {
    /// The `views` are what the puzzle's model returned, and the `domains` are as it declared them.
    pub fn new(
        puzzle: &dyn Puzzle,
        diagram: Option<&Diagram>,
        model: &Model,
        views: &[IntVar],
        domains: &Store,
    ) -> Self {
        let mut variables = Self { own: views.len(), ..Self::default() };
        let sheet = puzzle.sheet().filter(|sheet| sheet.spots.len() == views.len());
        for (position, &view) in views.iter().enumerate() {
            let name = sheet.as_ref().and_then(|sheet| sheet.name(position));
            variables.add(
                &name.unwrap_or_else(|| puzzle.variable_name(position)),
                view,
                model,
                domains,
            );
            if let Some(words) = sheet.as_ref().and_then(|sheet| sheet.spots[position].words()) {
                let words = (0..).zip(words.map(str::to_owned)).collect();
                variables.all[position].vocabulary = Some(variables.share(words));
            }
        }
        if let Some(Diagram::Tour { .. }) = diagram {
            let length =
                |from, to| Some(Decimal::new(puzzle.leg_length(from, to)?, puzzle.decimals()));
            let row = |from| (0..views.len()).map(|to| length(from, to)).collect();
            variables.lengths = (0..views.len()).map(row).collect();
        }
        for view in model.named_variables() {
            if variables.position(plain(view, domains)).is_none() {
                variables.add(model.name_of(view).unwrap_or_default(), view, model, domains);
            }
        }
        variables
    }

    fn add(&mut self, name: &str, view: IntVar, model: &Model, domains: &Store) {
        self.positions.entry(plain(view, domains)).or_default().push(self.all.len());
        let values = Values::from(domains.ranges(view));
        let word = |value| printable(&model.describe_value(view, value)).into_owned();
        let has_words = values.count() <= MOST_WORDS
            && values.iter().next().is_some_and(|first| word(first) != first.to_string());
        let vocabulary = has_words
            .then(|| self.share(values.iter().map(|value| (value, word(value))).collect()));
        self.all.push(Variable { name: printable(name).into_owned(), values, view, vocabulary });
    }

    fn share(&mut self, words: Vocabulary) -> usize {
        let agrees = |known: &&mut Vocabulary| {
            words.iter().all(|(value, word)| known.get(value).is_none_or(|known| known == word))
        };
        match self.vocabularies.last_mut().filter(agrees) {
            Some(known) => known.extend(words),
            None => self.vocabularies.push(words),
        }
        self.vocabularies.len() - 1
    }

    /// The positions of the views of one of the engine's variables.
    pub fn views_of(&self, var: IntVar) -> &[usize] {
        self.positions.get(&var).map_or(&[], Vec::as_slice)
    }

    /// The first of those.
    pub fn position(&self, var: IntVar) -> Option<usize> {
        self.views_of(var).first().copied()
    }

    /// What a value is called, unless it is just a number.
    pub fn word(&self, variable: usize, value: i64) -> Option<&str> {
        Some(self.vocabularies[self.all[variable].vocabulary?].get(&value)?)
    }

    /// The length of the leg that a value stands for, if it does.
    pub fn length(&self, variable: usize, value: i64) -> Option<Decimal> {
        *self.lengths.get(variable)?.get(value as usize)?
    }

    /// Whether the words for its values need no name beside them, as one of them is its name.
    pub fn has_outcomes(&self, variable: usize) -> bool {
        let Variable { name, values, .. } = &self.all[variable];
        values.count() <= 2 && values.iter().any(|value| self.word(variable, value) == Some(name))
    }
}

fn plain(view: IntVar, domains: &Store) -> IntVar {
    Fact::equal(view, domains.min(view)).var()
}
