//! What a question has found, and what it has proved.

use super::Statistics;
use crate::count::Count;
use crate::model::Solution;

/// What a search has proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It found every solution, and there is at least one.
    Complete,
    /// There is no solution.
    Unsatisfiable,
    /// It found as many solutions as were asked for. There may be more.
    Satisfiable,
    /// No solution is better than the one that it found.
    Optimal,
    /// A time limit or a cancel ended it. What it found holds, but may not be all or the best.
    Stopped,
    /// It finished some parts of a [split](crate::Solver::split) question, but not all of them.
    PartDone,
    /// Its best solution is within the [gap](crate::Solver::gap) that was asked for. There may be a
    /// better one.
    WithinGap,
}

impl Status {
    /// The status of a count or a listing that has found `count` of the `wanted` solutions.
    pub(super) fn of_count(count: u128, wanted: u128, is_stopped: bool) -> Self {
        Self::of_total(&count.into(), wanted, is_stopped)
    }

    pub(super) fn of_total(count: &Count, wanted: u128, is_stopped: bool) -> Self {
        match count.to_u128() {
            _ if wanted == 0 => Self::Stopped,
            _ if count.reaches(wanted) => Self::Satisfiable,
            _ if is_stopped => Self::Stopped,
            Some(0) => Self::Unsatisfiable,
            _ => Self::Complete,
        }
    }
}

/// The answer to a question. Having no solution is an answer, not an error.
#[derive(Clone, Debug)]
#[must_use = "a search may have been stopped before it had the answer"]
pub struct Outcome {
    pub(super) status: Status,
    pub(super) count: Count,
    pub(super) solution: Option<Solution>,
    pub(super) bound: Option<i64>,
    pub(super) statistics: Statistics,
}

impl Outcome {
    /// What was proved.
    pub fn status(&self) -> Status {
        self.status
    }

    /// How many solutions were found: there are at least this many. For an optimisation it is the
    /// number of improving ones.
    pub fn total(&self) -> &Count {
        &self.count
    }

    /// The number of solutions, if that was proved.
    pub fn exact_total(&self) -> Option<&Count> {
        matches!(self.status, Status::Complete | Status::Unsatisfiable).then_some(&self.count)
    }

    /// The [`total`](Self::total), or `u128::MAX` if it is more: there are at least this many.
    pub fn count(&self) -> u128 {
        self.count.to_u128().unwrap_or(u128::MAX)
    }

    /// The [`exact_total`](Self::exact_total), if there is one and it fits 128 bits.
    pub fn exact(&self) -> Option<u128> {
        self.exact_total()?.to_u128()
    }

    /// The solution that was asked for, or the best so far. Counting and listing keep none.
    pub fn solution(&self) -> Option<&Solution> {
        self.solution.as_ref()
    }

    /// That solution's [objective](Solution::objective).
    pub fn objective(&self) -> Option<i64> {
        self.solution.as_ref()?.objective()
    }

    /// After an optimisation, a value that no solution's objective beats: a lower bound when
    /// minimising, an upper one when maximising. It is the objective itself once that is optimal,
    /// and `None` if there is proved to be no solution.
    pub fn bound(&self) -> Option<i64> {
        self.bound
    }

    /// How far the [bound](Self::bound) is from the objective, as a part of the objective's
    /// magnitude, or of 1 if that is 0.
    pub fn gap(&self) -> Option<f64> {
        Some(gap(self.objective()?, self.bound?))
    }

    /// What the search did.
    pub fn statistics(&self) -> &Statistics {
        &self.statistics
    }
}

/// As [`Outcome::gap`].
pub(super) fn gap(best: i64, bound: i64) -> f64 {
    best.abs_diff(bound) as f64 / best.unsigned_abs().max(1) as f64
}

/// The answer of [`Solver::unique`](crate::Solver::unique).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Uniqueness {
    /// There is no solution.
    None,
    /// This is the only solution.
    One(Solution),
    /// There are these two, and perhaps more.
    Many(Solution, Solution),
    /// The search was stopped first.
    Unknown,
}
