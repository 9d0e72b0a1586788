//! One instance of a problem: it states a model and draws a solution, and never searches.

use csp::{IntVar, Model};

use super::{Diagram, Sheet, Svg, joined};

/// What to do with a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Job {
    /// Count the solutions.
    Count,
    /// Find one solution.
    First,
    /// List every solution.
    All,
    /// Find the best solution. This is the job of every model that has an objective.
    Optimize,
}

/// A value fixed beforehand: the index of one of the puzzle's variables, and its value.
pub type Given = (usize, i64);

/// One instance of a problem. It must have [`state`](Self::state), and should have
/// [`draw`](Self::draw) or [`sheet`](Self::sheet).
///
/// A solution is handed over as `values`: one for each variable that [`state`](Self::state) returned.
pub trait Puzzle: Send + Sync + 'static {
    /// States the rules, and returns the variables that make up a solution. The model may have
    /// others: solutions that differ only in those are one.
    fn state(&self, model: &mut Model) -> Vec<IntVar>;

    /// A solution as text, with no line break at its end.
    fn draw(&self, values: &[i64]) -> String {
        self.sheet().map_or_else(|| joined(values, " "), |sheet| sheet.text(values))
    }

    /// The paper of a pencil puzzle, which gives it its text, its picture and its board in traces.
    fn sheet(&self) -> Option<Sheet> {
        None
    }

    /// What to do when no flag says.
    fn job(&self) -> Job {
        Job::First
    }

    /// How many of the objective's last digits are decimals: with 2, 1250 is shown as 12.5.
    fn decimals(&self) -> u32 {
        0
    }

    /// Whether drawings are single lines, which need no blank line between them.
    fn draws_one_line(&self) -> bool {
        false
    }

    /// A solution as a picture, for `--svg`.
    fn picture(&self, values: &[i64]) -> Option<Svg> {
        Some(self.sheet()?.picture(values))
    }

    /// Whether there can be a [`picture`](Self::picture). If not, `--svg` is refused before the search.
    fn has_picture(&self) -> bool {
        true
    }

    /// The board on which `csp trace` shows a search. Without one it lists the variables.
    fn diagram(&self) -> Option<Diagram> {
        self.sheet().map(Diagram::Sheet)
    }

    /// The length of a leg of a [tour](Diagram::Tour), in the objective's units, for traces.
    fn leg_length(&self, _from: usize, _to: usize) -> Option<i64> {
        None
    }

    /// A solution as the `values` of a JSON line.
    fn json_values(&self, values: Vec<i64>) -> Vec<i64> {
        values
    }

    /// The way back from [`json_values`](Self::json_values), for `--hint`: what such values, some
    /// of which may be missing or wrong, say about the variables.
    fn hint(&self, json_values: &[Option<i64>]) -> Vec<Given> {
        json_values.iter().enumerate().filter_map(|(index, &value)| Some((index, value?))).collect()
    }

    /// The values that are fixed beforehand.
    fn givens(&self) -> Vec<Given> {
        Vec::new()
    }

    /// Puzzles of one input that have the same key differ only in their givens, and share one solver.
    fn model_key(&self) -> Option<u64> {
        None
    }

    /// The line on which the puzzle starts, in an input that may hold many.
    fn line(&self) -> Option<usize> {
        None
    }

    /// What to call a variable: "row 3".
    fn variable_name(&self, index: usize) -> String {
        format!("variable {index}")
    }

    /// What to call a given in an explanation.
    fn describe(&self, (index, value): Given) -> String {
        format!("{} is {value}", self.variable_name(index))
    }

    /// A contradiction that is plain without search, in words. Asked only when there is no solution.
    fn clash(&self) -> Option<String> {
        None
    }

    /// The model as an earlier version of the puzzle stated it, if [`state`](Self::state) has
    /// changed since. A checkpoint of that model is resumed on it.
    fn earlier_state(&self, _model: &mut Model) -> Option<Vec<IntVar>> {
        None
    }

    /// The model for `--explain` and traces, where naming every rule would cost [`state`](Self::state) too much.
    fn state_with_names(&self, model: &mut Model) -> Vec<IntVar> {
        self.state(model)
    }
}
