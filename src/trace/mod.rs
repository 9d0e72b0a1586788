//! Views of a search: text for a terminal, JSON Lines, and a web page.
//!
//! A [`Trace`] is recorded once, as steps. Each step points to the one beneath it on the trail, so
//! the board at any step is what that chain has removed, and no view has to replay the search.

mod boards;
mod claim;
mod event;
mod html;
mod json;
mod narrator;
mod position;
mod recorder;
mod sheet;
mod terminal;
#[cfg(test)]
mod tests;
mod values;
mod variables;
mod words;

use csp::{Outcome, Status};

use self::event::{Event, Kind, Loss, Phrase};
pub use self::html::page;
pub use self::json::lines as json_lines;
pub use self::recorder::{Request, record};
pub use self::terminal::Terminal;
use self::values::Values;
use self::variables::{Variable, Variables};
use crate::puzzle::{Decimal, Diagram, plural};

/// A search of one puzzle, from its start.
pub struct Trace {
    variables: Variables,
    diagram: Option<Diagram>,
    /// What each rule that has done something is called.
    rules: Vec<String>,
    /// The first is the start.
    steps: Vec<Step>,
    is_learning: bool,
    /// How many of the objective's last digits are decimals.
    decimals: u32,
    /// The first step that finds a solution, whether or not that counts.
    first_ban: Option<usize>,
    /// Why the trace ends before the search does, if it is too long.
    pub cut: Option<String>,
    /// What the search proved.
    pub outcome: Outcome,
}

/// Events that are shown as one board, such as a decision, what it removes and a failure.
#[derive(Default)]
struct Step {
    /// There is at least one event.
    events: Vec<Event>,
    sentence: String,
    /// How many decisions are in force.
    depth: usize,
    /// The last earlier step that has not been undone.
    beneath: Option<usize>,
    /// The variables that are shown with their values from here on.
    placed: Vec<usize>,
    /// What those forbid, and propagation has yet to remove.
    threats: Vec<Threat>,
    /// Its label in the search tree, if it begins a branch.
    label: Option<Label>,
    /// The objective's bounds and the best solution so far, in words.
    standing: Option<String>,
}

/// What a branch is about, and its value in a few characters.
type Label = (String, String);

/// A value that clashes with a placed variable's.
struct Threat {
    by: usize,
    loss: Loss,
}

impl Step {
    fn kind(&self) -> Kind {
        self.events[0].kind
    }

    fn losses(&self) -> impl Iterator<Item = &Loss> {
        self.events.iter().flat_map(|event| &event.removed)
    }

    fn failure(&self) -> Option<&Event> {
        self.events.iter().find(|event| event.kind == Kind::Failure)
    }

    /// The causes of its failure, or the facts of its lesson.
    fn facts(&self) -> &[Phrase] {
        self.events.last().map_or(&[], |event| &event.facts)
    }

    /// The lessons that it learns or uses. One may prune, and another then fail.
    fn lessons(&self) -> Vec<usize> {
        self.events.iter().filter_map(|event| event.lesson).collect()
    }
}

impl Trace {
    /// The number of the last step. The start is step 0.
    pub fn last_step(&self) -> usize {
        self.steps.len() - 1
    }

    /// The first step after this one that finds a solution.
    pub fn next_solution(&self, after: usize) -> Option<usize> {
        (after + 1..self.steps.len()).find(|&step| self.steps[step].kind() == Kind::Solution)
    }

    /// How many solutions the steps show.
    pub fn solutions(&self) -> usize {
        self.steps.iter().filter(|step| step.kind() == Kind::Solution).count()
    }

    /// The objective of the last solution that the steps show.
    pub fn objective(&self) -> Option<i64> {
        self.steps.iter().rfind(|step| step.kind() == Kind::Solution)?.events[0].objective
    }

    /// What the steps prove.
    pub fn status(&self) -> Status {
        if self.cut.is_some() { Status::Stopped } else { self.outcome.status() }
    }

    /// How the trace ends, in words.
    pub fn ending(&self) -> String {
        let found = plural(self.solutions(), "solution");
        match (&self.cut, self.status(), self.objective()) {
            (Some(cut), ..) => format!("{cut}, with {found} so far; raise --max-steps to see more"),
            (_, Status::Complete, _) => format!("the search is complete: {found}"),
            (_, Status::Unsatisfiable, _) => "the search is complete: no solution".to_owned(),
            (_, Status::Optimal, Some(best)) => {
                format!("the search is complete: the best is {}", Decimal::new(best, self.decimals))
            }
            (_, Status::Satisfiable, _) => format!("the search ends at {found}, as asked"),
            _ => format!("the search is not complete: {found} so far"),
        }
    }

    /// A step, and then those beneath it on the trail.
    fn trail(&self, step: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(step), |&step| self.steps[step].beneath)
    }
}
