//! Large-neighbourhood search on a plain tree: one neighbourhood in each turn.

use std::sync::Arc;

use crate::propagation::Stopped;
use crate::search::branching::Phase;
use crate::search::member::Standing;
use crate::search::neighbourhoods::{Neighbourhood, Neighbourhoods};
use crate::search::{Heuristic, Incumbent, Member, Reached, Readout, Tree, Turn};

pub(crate) struct NeighbourhoodSearch {
    tree: Tree,
    readout: Readout,
    neighbourhoods: Neighbourhoods,
    /// What it claims however long it has found nothing.
    least_claim: f64,
}

impl NeighbourhoodSearch {
    /// A larger one would slow the proof more, and find a late improvement sooner.
    const IDLE_CLAIM: f64 = 0.05;
    /// After this many solutions a neighbourhood is left, since it may yield them one unit at a time.
    const MOST_SOLUTIONS: usize = 8;

    /// One that `is_favoured` keeps its full share of the work whether or not it finds solutions.
    pub(crate) fn new(mut tree: Tree, readout: Readout, is_favoured: bool) -> Self {
        tree.chooser.heuristic = Heuristic::FailureWeighted;
        let least_claim = if is_favoured { Standing::FULL_CLAIM } else { Self::IDLE_CLAIM };
        Self { tree, readout, neighbourhoods: Neighbourhoods::new(), least_claim }
    }

    /// Begins to search a neighbourhood, in an order drawn at random.
    fn begin(&mut self, Neighbourhood { centre, kept, is_sideways, .. }: &Neighbourhood) {
        self.tree.bound = self.readout.gain_on(centre, u64::from(!is_sideways));
        self.tree.begin(kept);
        let chooser = &mut self.tree.chooser;
        chooser.follows_branchers = !is_sideways && chooser.random.one_in(2);
        chooser.phase = match chooser.random.one_in(2) {
            true => Phase::Cheapest(self.readout.cost),
            false if *is_sideways => Phase::Random,
            false => Phase::Guide(centre.values[..].into()),
        };
    }
}

impl Member for NeighbourhoodSearch {
    fn run(&mut self, _: u64, incumbent: &Incumbent) -> Result<Turn, Stopped> {
        let Some(best) = incumbent.best() else { return Ok(Turn::Paused) };
        let neighbourhood = self.neighbourhoods.choose(&mut self.tree, best)?;
        self.begin(&neighbourhood);
        let (floor, cutoff) =
            (neighbourhood.kept.len(), self.tree.failures + neighbourhood.failures);
        let (mut reached, mut turn) = (Reached::Solution, Turn::Paused);
        for _ in 0..Self::MOST_SOLUTIONS {
            reached =
                self.tree.advance(floor, u64::MAX, cutoff.saturating_sub(self.tree.failures))?;
            let Turn::Solution(solution) = self.readout.turn(&self.tree, reached) else { break };
            self.tree.bound = self.readout.gain_on(&solution, 1);
            let shared = Arc::new(solution.clone());
            let is_best = incumbent.offer(shared.clone());
            self.neighbourhoods.move_to(shared, is_best);
            if is_best {
                turn = Turn::Solution(solution);
            }
        }
        self.neighbourhoods.resize(&neighbourhood, reached == Reached::Paused);
        Ok(turn)
    }

    measured_by!(tree);

    fn claim(&mut self, standing: Standing) -> Result<f64, Stopped> {
        Ok(standing.reward().map_or(0.0, |claim| claim.max(self.least_claim)))
    }
}
