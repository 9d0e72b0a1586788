//! Turns each observation into an event.

use std::collections::HashMap;

use csp::{Action, Auxiliary, Fact, IntVar, Observation, Relation, Removal, RuleLabel, Store};

use super::claim::Claim;
use super::event::{Event, Kind, Loss, Phrase};
use super::words::Wording;
use super::{Diagram, Label, Values, Variables};
use crate::puzzle::printable;
use crate::sorting::Arrange;

/// What an event's words need to know of the steps before it.
pub trait History {
    fn is_placed(&self, variable: usize) -> bool;

    /// The words of the first decision deeper than `depth`, how many such decisions there are, and
    /// how many values the puzzle's own variables have lost since.
    fn above(&self, depth: usize) -> Option<(&str, usize, u128)>;
}

pub struct Narrator {
    pub variables: Variables,
    pub diagram: Option<Diagram>,
    /// What each rule that has done something is called.
    pub rules: Vec<String>,
    /// Each of those as the subject of a sentence.
    subjects: Vec<String>,
    rule_numbers: HashMap<(Option<usize>, Option<usize>, &'static str), usize>,
    lessons: Vec<String>,
    /// Each variable's values at depth 0.
    possible: Vec<Values>,
    is_learning: bool,
    solutions: usize,
    /// Whether some solutions are ruled out only because of one that has been found.
    has_bans: bool,
    best: Option<i64>,
}

impl Narrator {
    pub fn new(variables: Variables, diagram: Option<Diagram>, is_learning: bool) -> Self {
        let possible = variables.all.iter().map(|variable| variable.values.clone()).collect();
        let (rules, subjects, rule_numbers, lessons, solutions, best) = Default::default();
        Self {
            variables,
            diagram,
            rules,
            subjects,
            rule_numbers,
            lessons,
            possible,
            is_learning,
            solutions,
            has_bans: false,
            best,
        }
    }

    pub fn words(&self) -> Wording<'_> {
        let (variables, diagram) = (&self.variables, self.diagram.as_ref());
        Wording { variables, diagram, is_learning: self.is_learning }
    }

    /// The event, unless it has nothing to show.
    pub fn event(&mut self, seen: &Observation, history: &impl History) -> Option<Event> {
        let (kind, var) = match seen.action {
            Action::Start => (Kind::Start, None),
            Action::Given(fact) => (Kind::Given, Some(fact.var())),
            Action::Decision(fact) => (Kind::Decision, Some(fact.var())),
            Action::Refutation(fact) => (Kind::Refutation, Some(fact.var())),
            Action::Bound(_) => (Kind::Bound, None),
            Action::Pruning => (Kind::Pruning, None),
            Action::Fixed(var) => (Kind::Pruning, Some(var)),
            Action::Failure { .. } => (Kind::Failure, None),
            Action::Undo => (Kind::Undo, None),
            Action::Solution(_) => (Kind::Solution, None),
            Action::Duplicate => (Kind::Duplicate, None),
            Action::Restart => (Kind::Restart, None),
            Action::Lesson { .. } => (Kind::Lesson, None),
            Action::Backjump => (Kind::Backjump, None),
        };
        let mut event = Event::new(kind);
        event.variable = var.and_then(|var| self.variables.position(var));
        event.removed = self.losses(seen.removed);
        event.lesson = seen.removed.first().and_then(|removal| removal.rule()?.lesson);
        event.bounds =
            seen.objective.map(|it| (seen.domains.min(it.var), seen.domains.max(it.var)));
        for loss in event.removed.iter().filter(|_| seen.depth == 0) {
            self.possible[loss.variable].remove(loss.from, loss.to);
        }
        self.add_details(&mut event, seen);
        event.text = self.text(&event, seen, history)?;
        Some(event)
    }

    fn add_details(&mut self, event: &mut Event, seen: &Observation) {
        match seen.action {
            Action::Failure { rule, emptied, causes } => {
                event.rule = rule.map(|label| self.rule(label));
                event.lesson = rule.and_then(|label| label.lesson);
                event.removed = self.losses(emptied);
                event.facts = self.phrases(causes, seen, emptied.first().map(Removal::var));
            }
            Action::Solution(solution) => {
                let own = &self.variables.all[..self.variables.own];
                let views: Vec<_> = own.iter().map(|variable| variable.view).collect();
                (self.solutions, self.best) = (self.solutions + 1, solution.objective());
                self.has_bans = true;
                (event.values, event.objective) = (Some(solution.values(&views)), self.best);
            }
            Action::Bound(best) => event.objective = Some(best),
            Action::Lesson { number, facts, backjump } => {
                (event.lesson, event.backjump) = (Some(number), Some(backjump));
                event.facts = self.phrases(facts, seen, None);
                self.lessons.push(self.words().lesson(&event.facts, self.has_bans));
            }
            Action::Duplicate => self.has_bans = true,
            _ => {}
        }
    }

    fn rule(&mut self, label: RuleLabel) -> usize {
        *self.rule_numbers.entry((label.position, label.lesson, label.kind)).or_insert_with(|| {
            let name = printable(&label.to_string()).into_owned();
            self.subjects.push(match (label.lesson, label.position, label.kind) {
                (Some(number), ..) => format!("{name} ({})", self.lessons[number - 1]),
                (_, None, "nogood") if self.is_learning => "the ban on repeating a solution".into(),
                (_, None, "nogood") => "the ban on repeating what failed before a restart".into(),
                (_, None, _) => format!("the sum that makes the {name}"),
                _ => format!("the rule \"{name}\""),
            });
            self.rules.push(name);
            self.rules.len() - 1
        })
    }

    pub fn losses(&mut self, removals: &[Removal]) -> Vec<Loss> {
        let mut losses = Vec::new();
        for removal in removals {
            let rule = removal.rule().map(|label| self.rule(label));
            for &variable in self.variables.views_of(removal.var()) {
                let ranges = removal.ranges(self.variables.all[variable].view).into_iter();
                let ends = ranges.map(|range| range.into_inner());
                losses.extend(ends.map(|(from, to)| Loss { variable, from, to, rule }));
            }
        }
        losses
    }

    /// What an `emptied` variable has lost does not leave it another value.
    fn phrases(&self, facts: &[Fact], seen: &Observation, emptied: Option<IntVar>) -> Vec<Phrase> {
        let is_emptied =
            |fact: Fact| emptied.is_some_and(|var| Fact::equal(var, fact.value()) == !fact);
        let phrase = |&fact: &Fact| self.phrase(fact, seen, !is_emptied(fact));
        let mut phrases: Vec<_> = facts.iter().map(phrase).collect();
        phrases.arrange();
        phrases.dedup();
        phrases
    }

    /// A fact that `holds` is simplified by what is known at depth 0.
    fn phrase(&self, fact: Fact, seen: &Observation, holds: bool) -> Phrase {
        let Some(at) = self.variables.position(fact.var()) else {
            return Phrase { claim: None, text: self.unnamed(fact, seen) };
        };
        let variable = &self.variables.all[at];
        let possible = if holds { &self.possible[at] } else { &Values::default() };
        let claim = Claim::new(fact, at, variable, possible);
        Phrase { claim: Some(claim), text: self.words().claim(claim) }
    }

    /// A fact about a variable that has no name.
    fn unnamed(&self, fact: Fact, seen: &Observation) -> String {
        let is_followed = match fact.relation() {
            Relation::Equal | Relation::AtLeast => fact.value() == 1,
            Relation::NotEqual => fact.value() == 0,
            Relation::AtMost => false,
        };
        let quoted = |rule: RuleLabel| format!("the rule \"{}\"", printable(&rule.to_string()));
        let but = if is_followed { "" } else { "anything but " };
        match seen.auxiliary(fact.var()) {
            Some(Auxiliary::Either(facts)) => {
                let [a, b] = facts.map(|fact| self.phrase(fact, seen, false).text);
                if is_followed {
                    format!("either {a} or {b}")
                } else {
                    format!("neither {a} nor {b}")
                }
            }
            Some(Auxiliary::NoneOf(facts)) => {
                let phrases: Vec<_> =
                    facts.iter().map(|&it| self.phrase(it, seen, false).text).collect();
                format!("{} of ({})", if is_followed { "none" } else { "some" }, phrases.join("; "))
            }
            Some(Auxiliary::Joined(facts)) => {
                let [a, b] = facts.map(|fact| self.phrase(fact, seen, false).text);
                format!("{but}({a}) in one piece with ({b})")
            }
            Some(Auxiliary::Hint) => format!("{but}the hinted values"),
            Some(Auxiliary::Suggestion(rule)) => {
                format!("{but}the values suggested by {}", quoted(rule))
            }
            Some(Auxiliary::Part(rule)) => {
                format!("{fact:?}, a helper variable of {}", quoted(rule))
            }
            None => format!("{fact:?}, a helper variable"),
        }
    }

    fn left(&self, variable: usize, domains: &Store) -> Values {
        domains.ranges(self.variables.all[variable].view).into()
    }

    /// What the objective is called, and the side on which it is better.
    fn objective(&self, seen: &Observation) -> (&str, &'static str) {
        let named = seen.objective.and_then(|objective| {
            let var = Fact::equal(objective.var, seen.domains.min(objective.var)).var();
            let mut views = self.variables.views_of(var).iter().map(|&at| &self.variables.all[at]);
            views.find(|variable| variable.view == objective.var)
        });
        let is_maximized = seen.objective.is_some_and(|objective| objective.is_maximized);
        let side = if is_maximized { "above" } else { "below" };
        (named.map_or("the objective", |variable| &variable.name), side)
    }

    /// The objective's bounds and the best solution so far, in words.
    pub fn standing(&self, event: &Event, seen: &Observation) -> Option<String> {
        Some(self.words().standing(self.objective(seen).0, event.bounds?, self.best))
    }

    fn text(&self, event: &Event, seen: &Observation, history: &impl History) -> Option<String> {
        let (words, domains) = (self.words(), seen.domains);
        let view = |variable: usize| self.variables.all[variable].view;
        let left = |variable| self.left(variable, domains);
        Some(match (seen.action, event.variable) {
            (Action::Start, _) => "the search begins".to_owned(),
            (Action::Given(fact), Some(variable)) => {
                let shown = &self.variables.all[variable];
                words.given(variable, Claim::new(fact, variable, shown, &Values::default()).value)
            }
            (Action::Given(_), None) => "a value is given that no variable can take".to_owned(),
            (Action::Decision(_), Some(variable)) => words.decision(variable, &left(variable)),
            (Action::Refutation(_), Some(variable)) => {
                words.refutation(variable, &lost(event, variable), &left(variable))
            }
            (Action::Decision(fact), None) => format!("try {}", self.unnamed(fact, seen)),
            (Action::Refutation(fact), None) => format!("try {} instead", self.unnamed(fact, seen)),
            (Action::Bound(best), _) => {
                let (name, side) = self.objective(seen);
                format!("{name} must now be {side} {best}")
            }
            (Action::Fixed(_), Some(variable)) => {
                words.fixed(variable, domains.min(view(variable)), !history.is_placed(variable))
            }
            (Action::Failure { .. }, _) => self.failure(event, seen),
            (Action::Undo, _) => {
                let (decision, _, regained) = history.above(seen.depth)?;
                words.undo(&format!("undo \"{}\"", decision.replace('"', "'")), regained)
            }
            (Action::Backjump, _) => {
                let (_, decisions, regained) = history.above(seen.depth)?;
                words.backjump(seen.depth, decisions, regained)
            }
            (Action::Solution(_), _) => match (self.solutions, event.objective) {
                (number, Some(value)) => {
                    format!("solution {number}, in which {} is {value}", self.objective(seen).0)
                }
                (number, None) => format!("solution {number}"),
            },
            (Action::Duplicate, _) => "a solution, but one like it is counted instead".to_owned(),
            (Action::Restart, _) => "restart from the top, and remember what has failed".to_owned(),
            (Action::Lesson { number, .. }, _) => {
                format!("lesson {number}: {}", self.lessons[number - 1])
            }
            (Action::Pruning | Action::Fixed(_), _) => {
                let subject = &self.subjects[event.removed.first()?.rule?];
                format!("{subject} {}", words.effect(&event.removed, left))
            }
        })
    }

    fn failure(&self, event: &Event, seen: &Observation) -> String {
        let subject = event.rule.map(|rule| self.subjects[rule].as_str());
        let is_maximized = seen.objective.is_some_and(|objective| objective.is_maximized);
        match (event.bounds.zip(self.best), self.objective(seen).0) {
            (Some(((_, high), best)), name)
                if subject.is_none() && is_maximized && high <= best =>
            {
                format!("here {name} is at most {high}")
            }
            (Some(((low, _), best)), name) if subject.is_none() && !is_maximized && low >= best => {
                format!("here {name} is at least {low}")
            }
            _ => self.words().failure(subject, &event.removed),
        }
    }

    /// What the tree calls the branch that an event begins.
    pub fn label(&self, event: &Event, seen: &Observation) -> Label {
        let variable = event.variable.or(event.removed.first().map(|loss| loss.variable));
        match (seen.action, event.variable, variable) {
            (Action::Decision(fact) | Action::Refutation(fact), None, _) => {
                (self.unnamed(fact, seen), String::new())
            }
            (Action::Restart, ..) | (.., None) => ("restart".to_owned(), String::new()),
            (.., Some(at)) => {
                self.words().label(at, &lost(event, at), &self.left(at, seen.domains))
            }
        }
    }
}

fn lost(event: &Event, variable: usize) -> Values {
    Loss::values(event.removed.iter().filter(|loss| loss.variable == variable))
}
