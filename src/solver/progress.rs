//! Reports on a question while it is being answered.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::Query;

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
}

/// What the threads have reported. Its `elapsed` is when the user last heard.
pub(super) type Ledger = Mutex<Progress>;

const INTERVAL: Duration = Duration::from_millis(100);

impl Query {
    /// Records some progress, and tells the user if it is time to.
    pub(super) fn report(&self, change: impl FnOnce(&mut Progress)) {
        let Some(on_progress) = &self.options.on_progress else { return };
        let mut progress = self.ledger.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut progress);
        let elapsed = self.started.elapsed();
        if elapsed >= progress.elapsed + INTERVAL {
            progress.elapsed = elapsed;
            on_progress(&progress);
        }
    }

    /// Records that a share of the whole search is done.
    pub(super) fn report_share(&self, nodes: u64, share: f64) {
        self.report(|progress| {
            progress.nodes += nodes;
            progress.fraction = Some((progress.fraction.unwrap_or(0.0) + share).clamp(0.0, 1.0));
        });
    }
}
