//! One thread's optimisation: branch and bound, taking turns with large-neighbourhood search.
//!
//! Only branch and bound can prove anything. The neighbourhoods get most of the time while they
//! are finding better solutions, and little once they have stopped.

use std::sync::Arc;

use super::neighbourhoods::Neighbourhoods;
use super::{Hunt, Incumbent, Reached, Restarts, Stopped, Strategy, Tree};

pub(crate) struct Improver {
    hunt: Hunt,
    /// `None` if the order is stated.
    neighbourhoods: Option<Neighbourhoods>,
    /// The least work that the neighbourhoods get for one unit of the hunt's.
    least_ratio: f64,
    /// The work that the neighbourhoods are owed.
    credit: f64,
    /// The work done in all by when they last found a better solution.
    last_success: u64,
    /// The improvement to try for. It doubles while that succeeds, so that a huge range of costs
    /// is not crossed one by one.
    stride: u64,
}

impl Improver {
    /// Nodes between two looks at the other threads' solutions.
    const SLICE: u64 = 256;
    const MOST_RATIO: f64 = 4.0;

    /// Of several threads, every second one keeps mostly to the neighbourhoods.
    pub(crate) fn new(
        tree: Tree,
        strategy: Strategy,
        restarts: Option<Restarts>,
        incumbent: &Incumbent,
        thread: usize,
    ) -> Self {
        let neighbourhoods =
            (strategy != Strategy::Stated).then(|| Neighbourhoods::new(tree.clone()));
        let mut hunt = Hunt::new(tree, strategy, restarts);
        hunt.aim_low(incumbent.cost());
        let least_ratio = if thread % 2 == 1 { Self::MOST_RATIO } else { 0.05 };
        Self { hunt, neighbourhoods, least_ratio, credit: 0.0, last_success: 0, stride: 1 }
    }

    pub(crate) fn trees(&self) -> impl Iterator<Item = &Tree> {
        std::iter::once(&self.hunt.tree)
            .chain(self.neighbourhoods.as_ref().map(Neighbourhoods::tree))
    }

    /// Searches a little. Returns whether it has proved that nothing beats the incumbent.
    pub(crate) fn advance(&mut self, incumbent: &Incumbent) -> Result<bool, Stopped> {
        let best = incumbent.best();
        if let (Some(neighbourhoods), Some(best)) = (&mut self.neighbourhoods, &best)
            && self.credit > 0.0
        {
            let before = neighbourhoods.tree().work();
            let improved = neighbourhoods.search_one(incumbent, best)?;
            self.credit -= (neighbourhoods.tree().work() - before) as f64;
            if improved {
                self.last_success = self.trees().map(Tree::work).sum();
            }
            return Ok(false);
        }
        self.follow(incumbent, best);
        let (work, restarts) = (self.hunt.tree.work(), self.hunt.tree.restarts);
        let reached = self.hunt.advance(Self::SLICE)?;
        if self.hunt.tree.restarts > restarts {
            self.stride = (self.stride / 4).max(1);
        }
        if self.hunt.guide.is_some() {
            self.credit += (self.hunt.tree.work() - work) as f64 * self.ratio();
        }
        if reached == Reached::Solution {
            incumbent.offer(self.hunt.tree.values().into());
            self.stride = self.stride.saturating_mul(2);
        }
        Ok(reached == Reached::Exhausted)
    }

    /// Takes up a new best solution as the bound and, unless the order is stated, as the guide.
    fn follow(&mut self, incumbent: &Incumbent, best: Option<Arc<[i64]>>) {
        let Some(best) = best else { return };
        let bound = incumbent.gain_on(&best, 1);
        if std::mem::replace(&mut self.hunt.tree.bound, bound) == bound
            || self.neighbourhoods.is_none()
        {
            return;
        }
        if self.hunt.guide.replace(best.clone()).is_none() {
            self.last_success = self.hunt.tree.work();
        }
        self.hunt.restart();
        let room =
            incumbent.cost_of(&best).abs_diff(self.hunt.tree.space.store.min(incumbent.cost()));
        self.stride = self.stride.min(room / 2).max(1);
        self.hunt.tree.chooser.gamble =
            (self.stride > 2).then(|| incumbent.gain_on(&best, self.stride));
    }

    fn ratio(&self) -> f64 {
        let recency =
            (self.last_success + 20_000) as f64 / self.trees().map(Tree::work).sum::<u64>() as f64;
        (Self::MOST_RATIO * recency * recency).clamp(self.least_ratio, Self::MOST_RATIO)
    }
}
