//! Plain branch and bound: one depth-first tree, whose bound tightens with each solution.

use crate::propagation::Stopped;
use crate::search::member::Feedback;
use crate::search::tree::Forecast;
use crate::search::{Heuristic, Incumbent, Member, Readout, Tree, Turn, Unit};

/// Searches whatever unit its tree has begun. Its place is a path, so it can be split and saved.
pub(crate) struct BranchAndBound {
    pub(crate) tree: Tree,
    readout: Readout,
}

impl BranchAndBound {
    pub(crate) fn new(mut tree: Tree, readout: Readout, heuristic: Heuristic) -> Self {
        tree.chooser.heuristic = heuristic;
        Self { tree, readout }
    }

    /// Begins a unit, where its search was left.
    pub(crate) fn begin(&mut self, unit: &Unit, incumbent: &Incumbent) -> Result<(), Stopped> {
        self.tree.bound = self.readout.bound(incumbent);
        self.tree.retrace(unit, |_, _| {})
    }
}

impl Member for BranchAndBound {
    fn run(&mut self, work: u64, incumbent: &Incumbent) -> Result<Turn, Stopped> {
        self.tree.bound = self.readout.bound(incumbent);
        let reached = self.tree.advance(0, work / Tree::WORK_PER_NODE, u64::MAX)?;
        let turn = self.readout.turn(&self.tree, reached);
        if self.tree.find_node(0) {
            return Ok(turn);
        }
        if let Turn::Solution(last) = turn {
            incumbent.offer(last);
        }
        Ok(Turn::PathExhausted)
    }

    measured_by!(tree);
}

/// Branch and bound over the whole model, in the order in which it made its variables.
///
/// That order is often the right one to prove an optimum in, and often hopeless. A static order,
/// unlike an adaptive one, has a tree that can be sampled, so the search can tell which it is.
pub(crate) struct StaticOrderSearch {
    search: BranchAndBound,
    /// The work that the whole tree is thought to take.
    forecast: f64,
    /// The portfolio's work when that was last sampled.
    sampled_at: u64,
}

impl StaticOrderSearch {
    /// The first forecast waits for twice this much work, so a short run pays for none.
    const SHORT_RUN: u64 = 1 << 16;
    /// A forecast takes one part in this many of the portfolio's work so far.
    const SAMPLING_PART: u64 = 32;
    /// The end is in sight if it needs no more than this many times the portfolio's work so far.
    /// Beyond that the share falls with the square of the distance.
    const HORIZON: f64 = 16.0;
    /// Sampling tends to miss the largest subtrees. A forecast that is out by more is worthless.
    const TOLERANCE: f64 = 16.0;
    /// Its share while the end is out of sight: enough to finish a tree that was misjudged.
    const IDLE_SHARE: f64 = 0.02;

    pub(crate) fn new(tree: Tree, readout: Readout) -> Self {
        let search = BranchAndBound::new(tree, readout, Heuristic::InputOrder);
        Self { search, forecast: f64::INFINITY, sampled_at: Self::SHORT_RUN }
    }
}

impl Member for StaticOrderSearch {
    fn run(&mut self, work: u64, incumbent: &Incumbent) -> Result<Turn, Stopped> {
        Ok(match self.search.run(work, incumbent)? {
            Turn::PathExhausted => Turn::Exhausted,
            turn => turn,
        })
    }

    measured_by!(search.tree);

    fn share(&mut self, Feedback { total_work, .. }: Feedback) -> Result<f64, Stopped> {
        if total_work > 2 * self.sampled_at {
            self.sampled_at = total_work;
            let mut forecast = Forecast::new(self.search.tree.clone());
            while forecast.spent() < (total_work / Self::SAMPLING_PART) as f64 {
                forecast.dive_within(&Unit::whole(), total_work / Self::SAMPLING_PART)?;
            }
            self.forecast = forecast.work().0;
        }
        let nearness = (Self::HORIZON * total_work as f64 / self.forecast).min(1.0);
        let is_credible = (self.work() as f64) < Self::TOLERANCE * self.forecast;
        let share = if is_credible { Feedback::FULL_SHARE * nearness * nearness } else { 0.0 };
        Ok(share.max(Self::IDLE_SHARE))
    }
}
