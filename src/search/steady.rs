//! Branch and bound in a fixed order, and a forecast of when it will end.
//!
//! The order in which a model makes its variables is often the right one to prove an optimum in,
//! and often hopeless. A fixed order, unlike an adaptive one, has a tree that can be sampled, so the
//! search can tell which it is.

use super::tree::Forecast;
use super::{Heuristic, Stopped, Tree, Unit};

pub(super) struct Steady {
    pub(super) tree: Tree,
    /// The work that the whole tree is thought to take.
    forecast: f64,
    /// The work done in all when that was last looked into.
    reviewed: u64,
}

impl Steady {
    /// Its end is in sight if that needs no more than this many times the work done in all.
    const HORIZON: f64 = 64.0;
    /// Sampling tends to miss the largest subtrees. A forecast that is out by more is worthless.
    const TOLERANCE: f64 = 16.0;

    pub(super) fn new(mut tree: Tree) -> Self {
        tree.chooser.heuristic = Heuristic::InputOrder;
        Self { tree, forecast: f64::INFINITY, reviewed: 1 << 16 }
    }

    /// The work that it deserves for each unit of an adaptive search's, given the work done in all.
    pub(super) fn ratio(&mut self, work: u64) -> Result<f64, Stopped> {
        if work > 2 * self.reviewed {
            self.reviewed = work;
            self.forecast = self.sample(work / 32)?;
        }
        let is_in_sight = self.forecast < Self::HORIZON * work as f64;
        let is_credible = (self.tree.work() as f64) < Self::TOLERANCE * self.forecast;
        Ok(if is_in_sight && is_credible { 4.0 } else { 0.02 })
    }

    fn sample(&self, budget: u64) -> Result<f64, Stopped> {
        let mut forecast = Forecast::new(self.tree.clone());
        while forecast.spent() < budget as f64 {
            forecast.dive(&Unit::whole())?;
        }
        Ok(forecast.work().0)
    }
}
