//! Branch and cut: a conflict-driven search with a linear relaxation at every node.
//!
//! Its share of the work follows how much of the gap the relaxation closes at the root, and how
//! often it prunes below. Where either is little, a node costs far more than it prunes, and the member all but stops.

use super::learning::{Learning, LearningSearch, Start};
use super::runs::Runs;
use crate::propagation::LearningHalt;
use crate::search::learning::{Guidance, Learner};
use crate::search::linear::{Objective, System};
use crate::search::member::Feedback;
use crate::search::relaxation::Relaxation;
use crate::search::{Incumbent, Turn};

pub(crate) struct RelaxedSearch {
    runs: Runs,
    /// The bound that propagation gives without the relaxation.
    plain_bound: i64,
    /// The work for which it has a fair share, whatever it achieves.
    trial: u64,
}

impl RelaxedSearch {
    const CYCLE: &[Guidance] =
        &[Guidance::Diving, Guidance::Fractions, Guidance::Activity, Guidance::Fractions];
    /// The trial ends when the root is solved, or after this much work and this much for each term.
    const TRIAL: (u64, u64) = (1 << 20, 128);
    const TRIAL_SHARE: f64 = 0.2;
    /// It is credited with having pruned at this many conflicts before its first.
    const BENEFIT_OF_DOUBT: u64 = 10;
    /// A relaxation that closes no gap may still refute nodes, and find a first solution.
    const LEAST_PROMISE: f64 = 0.04;
    /// Its shares where the relaxation closes none of the gap, and all of it.
    const SHARES: (f64, f64) = (0.01, 1.0);

    pub(crate) fn member(start: Start) -> Learning<Self> {
        Learning::new(start, Self::new).awaiting_solution()
    }

    fn new(
        Start { factory, seed, .. }: &Start,
        incumbent: &Incumbent,
    ) -> Result<Self, LearningHalt> {
        let (mut learner, readout) = factory.learner(*seed)?;
        let (sharing, plain_bound) = (factory.sharing(&mut learner), learner.least(readout.cost));
        factory.reduce(&mut learner)?;
        let (all, cost) = (factory.all_rules()?, factory.statement.cost().unwrap_or_default());
        let rules = all.iter().map(AsRef::as_ref);
        let objective = Objective::new(&cost, rules.clone(), &learner.space.store)
            .ok_or(LearningHalt::Unrecorded)?;
        let (relaxation, size) = learner.at_root(|space| {
            space.require_any(&[readout.bound(incumbent)])?;
            let mut system =
                System::of(rules.clone(), &space.store, false, &mut factory.stop.clone())?
                    .ok_or(LearningHalt::Unrecorded)?;
            system.add_transitivity(rules, &space.store);
            let size = system.size as u64;
            Relaxation::new(system, objective, readout.cost, &space.store)
                .zip(Some(size))
                .ok_or(LearningHalt::Unrecorded)
        })?;
        learner.relaxation = Some(Box::new(relaxation));
        let trial = learner.work() + Self::TRIAL.0 + Self::TRIAL.1 * size;
        let mut runs = Runs::new((learner, readout), Self::CYCLE, Learner::RESTARTS);
        runs.sharing = sharing;
        Ok(Self { runs, plain_bound, trial })
    }
}

impl LearningSearch for RelaxedSearch {
    fn search(&mut self, work: u64, incumbent: &Incumbent) -> Result<Turn, LearningHalt> {
        self.runs.search(work, incumbent)
    }

    fn learner(&self) -> &Learner {
        &self.runs.learner
    }

    fn share(&mut self, feedback: Feedback) -> f64 {
        let Learner { relaxation: Some(relaxation), conflicts, .. } = &self.runs.learner else {
            return 0.0;
        };
        let closed = feedback.part_closed(self.plain_bound, relaxation.root_bound);
        let promise = ((closed * closed) * (closed * closed)).max(Self::LEAST_PROMISE);
        let pruning = (relaxation.successes + Self::BENEFIT_OF_DOUBT) as f64
            / (conflicts + Self::BENEFIT_OF_DOUBT) as f64;
        let earned = Self::SHARES.0 + Self::SHARES.1 * promise * pruning.min(1.0);
        let is_on_trial = !relaxation.has_solved_root && self.work() < self.trial;
        if is_on_trial { earned.max(Self::TRIAL_SHARE) } else { earned }
    }
}
