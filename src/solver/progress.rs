//! Reports on a question while it is being answered.

use std::time::Duration;

/// How far a question has got. See [`Solver::on_progress`](crate::Solver::on_progress).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// The time since it was asked.
    pub elapsed: Duration,
    /// A guess at the part that is done, from 0 to 1, where one can be made.
    pub fraction: Option<f64>,
    /// The nodes visited.
    pub nodes: u64,
    /// The objective of the best solution so far.
    pub objective: Option<i64>,
    /// The best [bound](crate::Outcome::bound) on the objective so far.
    pub bound: Option<i64>,
}

impl Progress {
    /// As [`Outcome::gap`](crate::Outcome::gap).
    pub fn gap(&self) -> Option<f64> {
        Some(super::outcome::gap(self.objective?, self.bound?))
    }
}
