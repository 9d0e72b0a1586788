//! What the library reported, in the puzzle's terms.

use serde::Serialize;

use super::claim::Claim;
use super::values::Values;

pub struct Event {
    pub kind: Kind,
    pub text: String,
    /// What is given, decided or refuted, or the fixed variable that causes a pruning.
    pub variable: Option<usize>,
    pub removed: Vec<Loss>,
    /// The rule that failed.
    pub rule: Option<usize>,
    /// The values of a solution.
    pub values: Option<Vec<i64>>,
    /// The objective of a solution, or the one to beat.
    pub objective: Option<i64>,
    /// The least and the most that the objective can now be.
    pub bounds: Option<(i64, i64)>,
    /// The causes of a failure, or what a lesson forbids.
    pub facts: Vec<Phrase>,
    /// The number of the lesson that is learnt or used.
    pub lesson: Option<usize>,
    /// The depth to which a lesson leads back.
    pub backjump: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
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
    Lesson,
    Backjump,
}

/// A fact in words. One about a variable that has no name makes no claim.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Phrase {
    #[serde(flatten)]
    pub claim: Option<Claim>,
    pub text: String,
}

/// The values `from..=to` that a variable has lost, and the rule that took them.
#[derive(Clone, Copy)]
pub struct Loss {
    pub variable: usize,
    pub from: i64,
    pub to: i64,
    pub rule: Option<usize>,
}

impl Loss {
    /// What some losses of one variable hold.
    pub fn values<'a>(losses: impl IntoIterator<Item = &'a Self>) -> Values {
        let mut values = Values::default();
        losses.into_iter().for_each(|loss| values.insert(loss.from, loss.to));
        values
    }

    pub fn count<'a>(losses: impl IntoIterator<Item = &'a Self>) -> u128 {
        losses.into_iter().map(|loss| u128::from(loss.to.abs_diff(loss.from)) + 1).sum()
    }
}

impl Event {
    pub fn new(kind: Kind) -> Self {
        let (text, variable, removed, rule, values) = Default::default();
        let (objective, bounds, facts, lesson, backjump) = Default::default();
        Self {
            kind,
            text,
            variable,
            removed,
            rule,
            values,
            objective,
            bounds,
            facts,
            lesson,
            backjump,
        }
    }
}
