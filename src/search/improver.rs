//! One thread's optimisation: three searches that take turns and share the bound.
//!
//! An adaptive branch and bound always runs. Large-neighbourhood search gets most of the time while
//! it is finding better solutions, and a branch and bound in a fixed order while its end is in sight.
//! Turns are measured in work, so one thread does the same on every machine.

use std::sync::Arc;

use super::neighbourhoods::Neighbourhoods;
use super::steady::Steady;
use super::{Incumbent, Reached, RestartSearch, Restarts, Stopped, Strategy, Tree};

pub(crate) struct Improver {
    hunt: RestartSearch,
    /// `None` if the order is stated.
    partners: Option<Partners>,
    /// The improvement to try for. It doubles while that succeeds, so that a huge range of costs
    /// is not crossed one by one.
    stride: u64,
}

/// The searches that take turns with the hunt, each with the work that it is owed.
struct Partners {
    neighbourhoods: (Neighbourhoods, f64),
    steady: (Steady, f64),
    /// The least work that the neighbourhoods get for one unit of the others'.
    least_ratio: f64,
    /// The work done in all by when the neighbourhoods last found a better solution.
    last_success: u64,
}

/// Nodes between two looks at the other threads' solutions.
const SLICE: u64 = 256;
const MOST_RATIO: f64 = 4.0;

impl Improver {
    /// Of several threads, every second one keeps mostly to the neighbourhoods.
    pub(crate) fn new(
        mut tree: Tree,
        strategy: Strategy,
        restarts: Option<Restarts>,
        incumbent: &Incumbent,
        thread: usize,
    ) -> Self {
        let is_free = strategy != Strategy::Stated && !tree.space.stop.is_due();
        let partners = is_free.then(|| Partners {
            neighbourhoods: (Neighbourhoods::new(tree.clone()), 0.0),
            steady: (Steady::new(tree.clone()), 0.0),
            least_ratio: if thread % 2 == 1 { MOST_RATIO } else { 0.05 },
            last_success: 0,
        });
        let mut hunt = RestartSearch::new(tree, strategy, restarts);
        hunt.prefer_cheap_values(incumbent.cost());
        Self { hunt, partners, stride: 1 }
    }

    pub(crate) fn trees(&self) -> impl Iterator<Item = &Tree> {
        let partners = self
            .partners
            .iter()
            .flat_map(|each| [each.neighbourhoods.0.tree(), &each.steady.0.tree]);
        std::iter::once(&self.hunt.tree).chain(partners)
    }

    fn work(&self) -> u64 {
        self.trees().map(Tree::work).sum()
    }

    /// Searches a little. Returns whether it has proved that nothing beats the incumbent.
    pub(crate) fn advance(&mut self, incumbent: &Incumbent) -> Result<bool, Stopped> {
        let (best, work) = (incumbent.best(), self.work());
        match (&mut self.partners, &best) {
            (Some(partners), Some(best)) if partners.neighbourhoods.1 > 0.0 => {
                let (neighbourhoods, owed) = &mut partners.neighbourhoods;
                let before = neighbourhoods.tree().work();
                if neighbourhoods.search_one(incumbent, best)? {
                    partners.last_success = work;
                }
                *owed -= (neighbourhoods.tree().work() - before) as f64;
                Ok(false)
            }
            (Some(partners), _) if partners.steady.1 > 0.0 => {
                let (Steady { tree, .. }, owed) = &mut partners.steady;
                let before = tree.work();
                let is_proved = incumbent.improve(tree, SLICE)?;
                *owed -= (tree.work() - before) as f64;
                Ok(is_proved)
            }
            _ => {
                let is_proved = self.advance_hunt(incumbent, best)?;
                let (done, has_guide) = ((self.work() - work) as f64, self.hunt.guide.is_some());
                self.partners
                    .iter_mut()
                    .try_for_each(|partners| partners.earn(done, work, has_guide))?;
                Ok(is_proved)
            }
        }
    }

    fn advance_hunt(
        &mut self,
        incumbent: &Incumbent,
        best: Option<Arc<[i64]>>,
    ) -> Result<bool, Stopped> {
        best.iter().for_each(|best| self.follow(incumbent, best));
        let restarts = self.hunt.tree.restarts;
        let reached = self.hunt.advance(SLICE)?;
        if reached == Reached::Solution {
            incumbent.offer(self.hunt.tree.values().into());
            self.stride = self.stride.saturating_mul(2);
        } else if let Some(best) =
            best.filter(|_| self.hunt.tree.restarts > restarts && self.partners.is_some())
        {
            self.stride = (self.stride / 4).max(1);
            // A tight bound can be far easier to meet or refute than a loose one, so some runs try one.
            let room = self.room(incumbent, &best);
            let gain = [0, 0, room, 0, 0, room / 2][restarts as usize % 6];
            self.gamble(incumbent, &best, gain);
        }
        Ok(reached == Reached::Exhausted)
    }

    /// Takes up a new best solution as the bound and, unless the order is stated, as the guide.
    fn follow(&mut self, incumbent: &Incumbent, best: &Arc<[i64]>) {
        let bound = incumbent.gain_on(best, 1);
        let is_new = std::mem::replace(&mut self.hunt.tree.bound, bound) != bound;
        let Some(partners) = self.partners.as_mut().filter(|_| is_new) else { return };
        if self.hunt.guide.replace(best.clone()).is_none() {
            partners.last_success = self.hunt.tree.work();
        }
        self.hunt.restart();
        self.stride = self.stride.min(self.room(incumbent, best) / 2).max(1);
        self.gamble(incumbent, best, if self.stride > 2 { self.stride } else { 0 });
    }

    /// At the root: how much better than `best` a solution could be.
    fn room(&self, incumbent: &Incumbent, best: &[i64]) -> u64 {
        incumbent.cost_of(best).abs_diff(self.hunt.tree.space.store.min(incumbent.cost()))
    }

    /// Has the run that is beginning look first for a solution that is better by `gain`.
    fn gamble(&mut self, incumbent: &Incumbent, best: &[i64], gain: u64) {
        self.hunt.tree.chooser.probe = (gain > 1).then(|| incumbent.gain_on(best, gain));
    }
}

impl Partners {
    /// Credits them for work that the hunt has `done`, out of the `total` of all.
    fn earn(&mut self, done: f64, total: u64, has_solution: bool) -> Result<(), Stopped> {
        let steady = done * self.steady.0.ratio(total)?;
        self.steady.1 += steady;
        if has_solution {
            let recency = (self.last_success + 20_000) as f64 / total as f64;
            self.neighbourhoods.1 += (done + steady)
                * (MOST_RATIO * recency * recency).clamp(self.least_ratio, MOST_RATIO);
        }
        Ok(())
    }
}
