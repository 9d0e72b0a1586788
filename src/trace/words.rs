//! What a search does, in the words of its puzzle.

use super::{Diagram, Event, Kind, Loss, Values, Variable};
use crate::puzzle::{joined, plural};

/// The names of one puzzle's variables and values.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub variables: &'a [Variable],
    pub diagram: Option<&'a Diagram>,
}

impl Wording<'_> {
    fn name(&self, variable: usize) -> &str {
        &self.variables[variable].name
    }

    /// What a variable has to choose from.
    fn unit(&self) -> &'static str {
        if matches!(self.diagram, Some(Diagram::Pieces { .. })) { "square" } else { "value" }
    }

    /// A value as it is drawn.
    pub fn symbol(&self, value: i64) -> String {
        match self.diagram {
            Some(Diagram::Grid { symbols, .. }) => symbols[value as usize - 1].clone(),
            _ => value.to_string(),
        }
    }

    fn value(&self, value: i64) -> String {
        match self.diagram {
            Some(Diagram::Pieces { .. }) => format!("column {value}"),
            Some(Diagram::Shading { .. }) => if value == 0 { "blank" } else { "filled" }.to_owned(),
            _ => self.symbol(value),
        }
    }

    fn values(&self, values: &Values) -> String {
        values.only().map_or_else(|| values.to_string(), |value| self.value(value))
    }

    fn is_shading(&self) -> bool {
        matches!(self.diagram, Some(Diagram::Shading { .. }))
    }

    fn narrowing(&self, left: &Values) -> String {
        match left.only() {
            Some(value) if self.is_shading() => format!("is {}", self.value(value)),
            Some(value) => format!("takes {}", self.value(value)),
            None => format!("is limited to {left}"),
        }
    }

    pub fn given(&self, variable: usize, value: i64) -> String {
        format!("{} is given {}", self.name(variable), self.value(value))
    }

    pub fn decision(&self, variable: usize, left: &Values) -> String {
        let verb = if self.is_shading() { "suppose " } else { "" };
        format!("{verb}{} {}", self.name(variable), self.narrowing(left))
    }

    pub fn refutation(&self, variable: usize, lost: &Values, left: &Values) -> String {
        let (name, rest) = (self.name(variable), self.narrowing(left));
        match (lost.only().filter(|_| !self.is_shading()), left.only()) {
            (Some(lost), None) => format!("{name} gives up {}", self.value(lost)),
            (Some(lost), Some(_)) => format!("{name} gives up {} and {rest}", self.value(lost)),
            (None, _) => format!("so {name} {rest}"),
        }
    }

    /// A fixed variable, whose value is about to be removed from its neighbours' domains.
    pub fn fixed(&self, variable: usize, value: i64, is_newly_fixed: bool) -> String {
        let (name, value) = (self.name(variable), self.value(value));
        match is_newly_fixed {
            true => format!("{name} takes its last {}, {value}", self.unit()),
            false => format!("{name} holds {value}"),
        }
    }

    pub fn pruning(&self, rule: &str, removed: &[Loss]) -> String {
        let effect = match removed {
            _ if self.is_shading() => format!("settles {}", plural(removed.len(), "cell")),
            [first, rest @ ..] if rest.iter().all(|loss| loss.variable == first.variable) => {
                format!(
                    "removes {} from {}",
                    self.values(&values_of(removed)),
                    self.name(first.variable)
                )
            }
            _ => format!("removes {}", self.amount(Loss::count(removed))),
        };
        format!("the rule \"{rule}\" {effect}")
    }

    pub fn failure(&self, rule: Option<&str>, emptied: &[Loss]) -> String {
        match (emptied.first(), rule) {
            (Some(loss), _) => format!("{} has no {} left", self.name(loss.variable), self.unit()),
            (None, Some(rule)) => format!("the rule \"{rule}\" cannot hold"),
            (None, None) => "that cannot be".to_owned(),
        }
    }

    pub fn undo(&self, decision: &str, regained: u128) -> String {
        match self.is_shading() {
            true => format!("undo \"{decision}\", which clears {}", plural(regained, "cell")),
            false => format!("undo \"{decision}\", which gives back {}", self.amount(regained)),
        }
    }

    fn amount(&self, count: u128) -> String {
        if count == 0 { "nothing".to_owned() } else { plural(count, self.unit()) }
    }

    /// The events of one step as one sentence.
    pub fn sentence(&self, events: &[Event], depth: usize) -> String {
        let failure = events.last().filter(|event| event.kind == Kind::Failure);
        let givens: Vec<_> = events.iter().filter(|event| event.kind == Kind::Given).collect();
        let head = match givens.len() {
            0 => events[0].text.clone(),
            1..=3 => joined(givens.iter().map(|given| &given.text), "; "),
            count => format!("{} are given", plural(count, self.unit())),
        };
        let is_spread = |event: &&Event| event.kind == Kind::Pruning && event.variable.is_some();
        let spread = events.last().filter(is_spread).map_or(0, |event| Loss::count(&event.removed));
        match (failure, spread) {
            (Some(failure), _) if depth > 0 => format!("{head}; {}; undo", failure.text),
            (Some(failure), _) => format!("{head}; {}; nothing is left to undo", failure.text),
            (_, 1..) => format!("{head}, which removes {} elsewhere", self.amount(spread)),
            _ => head,
        }
    }
}

/// What one variable has lost.
pub fn values_of(losses: &[Loss]) -> Values {
    let mut values = Values::default();
    losses.iter().for_each(|loss| values.insert(loss.from, loss.to));
    values
}
