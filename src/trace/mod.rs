//! Views of a search: text for a terminal, JSON Lines, and a web page.
//!
//! A [`Trace`] is recorded once, as steps. Each step points to the one beneath it on the trail, so
//! the board at any step is what that chain has removed, and no view has to replay the search.

mod boards;
mod html;
mod json;
mod position;
mod recorder;
mod terminal;
#[cfg(test)]
mod tests;
mod values;
mod words;

use csp::{Outcome, Status};
use serde::Serialize;

pub use self::html::page;
pub use self::json::lines as json_lines;
pub use self::recorder::record;
pub use self::terminal::Terminal;
use self::values::Values;
use crate::puzzle::{Diagram, plural};

/// A search of one puzzle, from its start.
pub struct Trace {
    variables: Vec<Variable>,
    diagram: Option<Diagram>,
    /// What each rule that has done something is called.
    rules: Vec<String>,
    /// The first is the start.
    steps: Vec<Step>,
    /// Why the trace ends before the search does, if it is too long.
    pub cut: Option<String>,
    /// What the search proved.
    pub outcome: Outcome,
}

/// One of the variables that make up the puzzle's solutions.
#[derive(Serialize)]
struct Variable {
    name: String,
    /// Its domain as the model declares it.
    values: Values,
}

/// Events that are shown as one board, such as a decision, what it removes and a failure.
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
    /// Its label in the search tree, if it begins a branch.
    label: Option<String>,
}

/// What the library reported, in the puzzle's terms.
#[derive(Serialize)]
struct Event {
    #[serde(rename = "type")]
    kind: Kind,
    text: String,
    /// What is given, decided or refuted, or the fixed variable that causes a pruning.
    #[serde(skip_serializing_if = "Option::is_none")]
    variable: Option<usize>,
    #[serde(skip)]
    removed: Vec<Loss>,
    /// The rule that failed.
    #[serde(skip)]
    rule: Option<usize>,
    /// The values of a solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Vec<i64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    objective: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Start,
    Given,
    Decision,
    Refutation,
    Bound,
    Pruning,
    Failure,
    Undo,
    Solution,
    Duplicate,
    Restart,
}

/// The values `from..=to` that a variable has lost, and the rule that took them.
#[derive(Clone, Copy)]
struct Loss {
    variable: usize,
    from: i64,
    to: i64,
    rule: Option<usize>,
}

impl Loss {
    fn count<'a>(losses: impl IntoIterator<Item = &'a Self>) -> u128 {
        losses.into_iter().map(|loss| u128::from(loss.to.abs_diff(loss.from)) + 1).sum()
    }
}

impl Step {
    fn kind(&self) -> Kind {
        self.events[0].kind
    }

    fn losses(&self) -> impl Iterator<Item = &Loss> {
        self.events.iter().flat_map(|event| &event.removed)
    }

    fn has_failed(&self) -> bool {
        self.events.iter().any(|event| event.kind == Kind::Failure)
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
                format!("the search is complete: the best is {best}")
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
