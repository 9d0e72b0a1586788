//! What a search does, in the words of its puzzle.

use csp::Relation;

use super::claim::Claim;
use super::event::Phrase;
use super::{Diagram, Event, Kind, Label, Loss, Values, Variables};
use crate::puzzle::{joined, plural, printable};
use crate::sorting::Arrange;

/// A sentence lists this many values or variables at most.
const MOST_VALUES: u128 = 3;
const MOST_VARIABLES: usize = 2;
/// A lesson is cut short after the fact that takes it this many characters past its opening.
const LESSON_LENGTH: usize = 95;
/// A bound beyond this is only the end of the integers, which is not worth printing.
const BOUNDLESS: u64 = 1 << 60;

/// The names of one puzzle's variables and values.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub variables: &'a Variables,
    pub diagram: Option<&'a Diagram>,
    pub is_learning: bool,
}

impl Wording<'_> {
    fn name(&self, variable: usize) -> &str {
        &self.variables.all[variable].name
    }

    /// The diagram, unless the variable is a helper, which is not on it.
    fn board(&self, variable: usize) -> Option<&Diagram> {
        self.diagram.filter(|_| variable < self.variables.own)
    }

    /// What a variable has to choose from.
    fn unit(&self) -> &'static str {
        if matches!(self.diagram, Some(Diagram::Pieces { .. })) { "square" } else { "value" }
    }

    /// So many values of any variables.
    fn amount(&self, count: u128) -> String {
        let is_tour = matches!(self.diagram, Some(Diagram::Tour { .. }));
        plural(count, if is_tour { "leg" } else { self.unit() })
    }

    fn is_shading(&self, variable: usize) -> bool {
        matches!(self.board(variable), Some(Diagram::Shading { .. }))
    }

    /// A value as it is drawn.
    pub fn symbol(&self, variable: usize, value: i64) -> String {
        let drawn = match self.board(variable) {
            Some(Diagram::Grid { symbols, .. }) => {
                symbols.get((value as usize).wrapping_sub(1)).map(String::as_str)
            }
            Some(Diagram::Shading { .. }) => Some(if value == 0 { "blank" } else { "filled" }),
            _ => self.variables.word(variable, value),
        };
        drawn.map_or_else(|| value.to_string(), str::to_owned)
    }

    fn value(&self, variable: usize, value: i64) -> String {
        match self.board(variable) {
            Some(Diagram::Pieces { .. }) => format!("column {value}"),
            _ => self.symbol(variable, value),
        }
    }

    fn has_words(&self, variable: usize) -> bool {
        self.is_shading(variable) || self.variables.all[variable].vocabulary.is_some()
    }

    /// Some values of a variable.
    pub fn values(&self, variable: usize, values: &Values) -> String {
        match (values.only(), values.count()) {
            (Some(value), _) => self.value(variable, value),
            (_, count @ 2..) if self.has_words(variable) => match count <= MOST_VALUES {
                true => joined(values.iter().map(|value| self.value(variable, value)), ", "),
                false => plural(count, "value"),
            },
            _ => values.range().and_then(half_open).unwrap_or_else(|| values.to_string()),
        }
    }

    fn narrowing(&self, variable: usize, left: &Values) -> String {
        let verb = match left.only() {
            None => "is limited to",
            Some(_) if self.has_words(variable) => "is",
            Some(_) => "takes",
        };
        format!("{verb} {}", self.values(variable, left))
    }

    /// The words that stand alone for the one value that is left, if there are any.
    fn outcome(&self, variable: usize, left: &Values) -> Option<String> {
        let value = left.only().filter(|_| self.variables.has_outcomes(variable))?;
        Some(self.symbol(variable, value))
    }

    /// What follows the leg of a tour.
    fn length(&self, variable: usize, value: i64) -> String {
        let length = self.variables.length(variable, value);
        length.map_or(String::new(), |length| format!(" ({length} away)"))
    }

    pub fn given(&self, variable: usize, value: i64) -> String {
        format!("{} is given {}", self.name(variable), self.value(variable, value))
    }

    pub fn decision(&self, variable: usize, left: &Values) -> String {
        if let Some(outcome) = self.outcome(variable, left) {
            return format!("try {outcome}");
        }
        let verb = if self.has_words(variable) { "suppose " } else { "" };
        let length = left.only().map_or(String::new(), |value| self.length(variable, value));
        format!("{verb}{} {}{length}", self.name(variable), self.narrowing(variable, left))
    }

    pub fn refutation(&self, variable: usize, lost: &Values, left: &Values) -> String {
        if let Some(outcome) = self.outcome(variable, left) {
            return format!("try {outcome} instead");
        }
        let (name, rest) = (self.name(variable), self.narrowing(variable, left));
        let lost = lost.only().map(|value| self.value(variable, value));
        match (lost, left.only(), self.has_words(variable)) {
            (Some(lost), None, true) => format!("so {name} is not {lost}"),
            (Some(lost), None, false) => format!("{name} gives up {lost}"),
            (Some(lost), Some(_), false) => format!("{name} gives up {lost} and {rest}"),
            _ => format!("so {name} {rest}"),
        }
    }

    /// A fixed variable, whose value is about to be removed from its neighbours' domains.
    pub fn fixed(&self, variable: usize, value: i64, is_newly_fixed: bool) -> String {
        let (name, value) = (self.name(variable), self.value(variable, value));
        match is_newly_fixed {
            true => format!("{name} takes its last {}, {value}", self.unit()),
            false => format!("{name} holds {value}"),
        }
    }

    /// What a rule does by some removals, given what each variable has `left` after them.
    pub fn effect(&self, removed: &[Loss], left: impl Fn(usize) -> Values) -> String {
        let mut groups: Vec<_> = removed.chunk_by(|a, b| a.variable == b.variable).collect();
        groups.arrange_by_key(|losses| losses[0].variable);
        let on_one = |losses: &&[Loss]| {
            let at = losses[0].variable;
            self.effect_on(at, &Loss::values(*losses), &left(at))
        };
        let is_on_board = removed.iter().all(|loss| loss.variable < self.variables.own);
        match self.diagram.filter(|_| is_on_board) {
            Some(Diagram::Shading { .. }) => format!("settles {}", plural(removed.len(), "cell")),
            Some(Diagram::Pieces { .. } | Diagram::Grid { .. } | Diagram::Tour { .. })
                if groups.len() > 1 =>
            {
                format!("removes {}", self.amount(Loss::count(removed)))
            }
            _ if groups.len() <= MOST_VARIABLES => joined(groups.iter().map(on_one), ", and "),
            _ => format!("{}, and narrows {} others", on_one(&groups[0]), groups.len() - 1),
        }
    }

    fn effect_on(&self, variable: usize, lost: &Values, left: &Values) -> String {
        let (name, has_words) = (self.name(variable), self.has_words(variable));
        let is_tour = matches!(self.board(variable), Some(Diagram::Tour { .. }));
        let is_many = lost.count() > MOST_VALUES && !has_words;
        match (left.range(), lost.only()) {
            (Some((low, high)), _) if low == high && (has_words || is_many) => {
                match is_tour || self.variables.has_outcomes(variable) {
                    true => format!(
                        "forces {}{}",
                        self.equation(variable, low),
                        self.length(variable, low)
                    ),
                    false => format!("forces {name} to be {}", self.value(variable, low)),
                }
            }
            (_, Some(value)) if is_tour => format!("removes {}", self.equation(variable, value)),
            (Some((low, high)), _) if is_many => {
                let closed = || format!("{low}..{high}");
                format!("narrows {name} to {}", half_open((low, high)).unwrap_or_else(closed))
            }
            _ => format!("removes {} from {name}", self.values(variable, lost)),
        }
    }

    /// A dead end, given the rule that is to blame as the `subject` of a sentence.
    pub fn failure(&self, subject: Option<&str>, emptied: &[Loss]) -> String {
        let Some(loss) = emptied.first() else {
            return match subject {
                Some(lesson) if lesson.starts_with("lesson") => format!("that breaks {lesson}"),
                Some(rule) => format!("{rule} cannot hold"),
                None => "no value allows that".to_owned(),
            };
        };
        let lack = format!("{} has no {} left", self.name(loss.variable), self.unit());
        match (subject, self.board(loss.variable)) {
            // The board shows the attacks, and each square may have been lost to another rule.
            (None, _) | (_, Some(Diagram::Pieces { .. })) => lack,
            (Some(rule), _) => format!("{lack}, by {rule}"),
        }
    }

    /// A move back, with how many values it gives back.
    pub fn undo(&self, action: &str, regained: u128) -> String {
        match (regained, self.diagram) {
            (0, _) => action.to_owned(),
            (_, Some(Diagram::Shading { .. })) => {
                format!("{action}, which clears {}", plural(regained, "cell"))
            }
            _ => format!("{action}, which gives back {}", self.amount(regained)),
        }
    }

    pub fn backjump(&self, depth: usize, decisions: usize, regained: u128) -> String {
        let action = format!("jump back over {} to depth {depth}", plural(decisions, "decision"));
        self.undo(&action, regained)
    }

    /// That a variable takes a value, as a noun.
    fn equation(&self, variable: usize, value: i64) -> String {
        let (name, symbol) = (self.name(variable), self.symbol(variable, value));
        let is_two_way =
            self.has_words(variable) && self.variables.all[variable].values.count() == 2;
        match self.board(variable) {
            Some(Diagram::Pieces { name, .. }) => format!("a {name} at {variable},{value}"),
            Some(Diagram::Graph { .. }) => format!("{name} in {symbol}"),
            Some(Diagram::Tour { labels, .. }) => {
                let to = labels.get(value as usize).unwrap_or(&symbol);
                printable(&format!("the leg from {} to {to}", labels[variable])).into_owned()
            }
            _ if self.variables.has_outcomes(variable) => symbol,
            _ if is_two_way => format!("{name} {symbol}"),
            _ => format!("{name} = {symbol}"),
        }
    }

    /// A fact, as a noun.
    pub fn claim(&self, Claim { variable, relation, value }: Claim) -> String {
        let (piece, bound) = match relation {
            Relation::Equal => return self.equation(variable, value),
            Relation::NotEqual => ("at", "other than"),
            Relation::AtMost => ("right of", "at most"),
            Relation::AtLeast => ("left of", "at least"),
        };
        match self.board(variable) {
            Some(Diagram::Pieces { name, .. }) => format!("no {name} {piece} {variable},{value}"),
            _ => format!("{} {bound} {}", self.name(variable), self.symbol(variable, value)),
        }
    }

    /// The opposite of a fact that is put in the negative, as a noun.
    fn opposite(&self, phrase: &Phrase) -> Option<String> {
        let Claim { variable, relation, value } = phrase.claim?;
        match (relation, self.board(variable)) {
            (Relation::Equal, _) => None,
            (_, Some(Diagram::Pieces { .. })) => Some(phrase.text.replacen("no", "a", 1)),
            (Relation::NotEqual, _) => Some(self.equation(variable, value)),
            _ => None,
        }
    }

    /// That some facts are never all true. The negative ones are turned round, which spares the
    /// reader a double negative: "never A with B without C or D". Once the search `has_bans` on
    /// solutions that it has found, or on all that are no better, that holds only of further ones.
    pub fn lesson(&self, facts: &[Phrase], has_bans: bool) -> String {
        let (never, always) = match has_bans {
            true => ("no further solution has", "every further solution has"),
            false => ("never", "always"),
        };
        let held = facts.iter().filter(|phrase| self.opposite(phrase).is_none()).zip(0..);
        let held =
            held.map(|(phrase, at)| ([never, "with", "and"][at.min(2)], phrase.text.clone()));
        let opening = if held.clone().next().is_some() { "without" } else { always };
        let lacking = facts.iter().filter_map(|phrase| self.opposite(phrase)).zip(0..);
        let lacking = lacking.map(|(text, at)| ([opening, "or"][at.min(1)], text));
        let piece = match self.diagram {
            Some(Diagram::Pieces { name, .. }) => Some(format!("a {name} ")),
            _ => None,
        };
        let mut lesson = String::new();
        for (at, (link, text)) in held.chain(lacking).enumerate() {
            if lesson.len() > never.len() + LESSON_LENGTH {
                return format!("{lesson} {link} {} more", facts.len() - at);
            }
            lesson += &match (piece.as_ref().and_then(|piece| text.strip_prefix(piece)), link) {
                _ if at == 0 => format!("{link} {text}"),
                (Some(place), "and" | "or") => {
                    format!(" {link} {}", place.trim_start_matches("at "))
                }
                (Some(place), _) => format!(" {link} one {place}"),
                (None, _) => format!(" {link} {text}"),
            };
        }
        lesson
    }

    /// A branch, as a name and a few characters.
    pub fn label(&self, variable: usize, lost: &Values, left: &Values) -> Label {
        if let Some(outcome) = self.outcome(variable, left) {
            return (outcome, String::new());
        }
        let (low, high) = left.ends().unwrap_or_default();
        let (sign, value) = match (left.only(), lost.only()) {
            (Some(value), _) => ("", value),
            (_, Some(value)) => ("≠", value),
            _ if lost.ends().is_some_and(|(first, _)| first > high) => ("≤", high),
            _ => ("≥", low),
        };
        (self.name(variable).to_owned(), format!("{sign}{}", self.symbol(variable, value)))
    }

    /// Where the objective stands.
    pub fn standing(&self, name: &str, (low, high): (i64, i64), best: Option<i64>) -> String {
        let closed = || if low == high { low.to_string() } else { format!("{low} to {high}") };
        let bounds = half_open((low, high)).unwrap_or_else(closed);
        match best {
            Some(best) => format!("{name}: {bounds} here; the best so far is {best}"),
            None => format!("{name}: {bounds} here; no solution so far"),
        }
    }

    /// The events of one step as one sentence.
    pub fn sentence(&self, events: &[Event], depth: usize) -> String {
        let failure = events[1..].last().filter(|event| event.kind == Kind::Failure);
        let givens: Vec<_> = events.iter().filter(|event| event.kind == Kind::Given).collect();
        let head = match givens.len() {
            0 => events[0].text.clone(),
            1..=3 => joined(givens.iter().map(|given| &given.text), "; "),
            count => format!("{} are given", plural(count, self.unit())),
        };
        let is_spread = |event: &&Event| event.kind == Kind::Pruning && event.variable.is_some();
        let spread = events.last().filter(is_spread).map_or(0, |event| Loss::count(&event.removed));
        let next = match (depth, self.is_learning) {
            (0, _) => "nothing is left to undo",
            (_, true) => "learn why",
            (_, false) => "undo",
        };
        match (failure, spread) {
            (Some(failure), _) => format!("{head}; {}; {next}", failure.text),
            (_, 1..) => format!("{head}, which removes {} elsewhere", self.amount(spread)),
            _ => head,
        }
    }
}

/// A range in words, if it lacks a bound.
fn half_open((low, high): (i64, i64)) -> Option<String> {
    match [low, high].map(|end| end.unsigned_abs() > BOUNDLESS) {
        [true, true] if low < 0 && high > 0 => Some("any value".to_owned()),
        [true, false] => Some(format!("at most {high}")),
        [false, true] => Some(format!("at least {low}")),
        _ => None,
    }
}
