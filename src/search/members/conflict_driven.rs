//! The plain conflict-driven search. Its share of the work follows its races with a search that
//! does not learn.

use std::sync::Arc;

use super::learning::{Learning, LearningSearch, Start};
use super::restart::Strategy;
use super::runs::Runs;
use crate::propagation::LearningHalt;
use crate::search::branching::Phase;
use crate::search::learning::{Guidance, Learner, LearnerFactory, Races};
use crate::search::member::Feedback;
use crate::search::tree::TreeMaker;
use crate::search::{Heuristic, Incumbent, Readout, Restarts, Tree, Turn};
use crate::var::VarId;

/// What a conflict-driven search is asked.
pub(crate) struct LearningTask {
    /// Unless it is to optimise, the variables that tell solutions apart.
    pub(crate) distinguishing: Option<Vec<VarId>>,
    pub(crate) strategy: Strategy,
    pub(crate) restarts: Option<Restarts>,
    /// Makes a plain search of the same question to race with, and tells how it is read.
    pub(crate) rival: (Box<TreeMaker>, Readout),
}

pub(crate) struct ConflictDrivenSearch {
    runs: Runs,
    factory: Arc<LearnerFactory>,
    /// The work after which it takes on the factory's reductions, unless it has.
    reduction_delay: Option<u64>,
    make_rival: (Box<TreeMaker>, Readout),
    /// The plain search that it races with, from the first race on.
    rival: Option<Tree>,
    races: Races,
    is_random: bool,
}

impl ConflictDrivenSearch {
    /// Looking for dominance and symmetry waits for this many times the search's own delay.
    const REDUCTION_DELAYS: u64 = 8;

    pub(crate) fn member(start: Start, task: LearningTask) -> Learning<Self> {
        Learning::new(start, |start, _| Self::new(start, task))
    }

    fn new(
        Start { factory, seed, delay }: &Start,
        task: LearningTask,
    ) -> Result<Self, LearningHalt> {
        let ((mut learner, readout), hint) = (factory.learner(*seed)?, &factory.statement.hint);
        let (cycle, restarts): (&[Guidance], _) = match task.strategy {
            Strategy::Stated => (&[], Restarts::Never),
            Strategy::Free if learner.decisions.has_branchers() => {
                (&[Guidance::Branchers, Guidance::Activity], Learner::RESTARTS)
            }
            _ => (&[Guidance::Activity], Learner::RESTARTS),
        };
        if task.strategy == Strategy::Free && !hint.is_empty() {
            learner.decisions.target = Some(Phase::suggested(&learner.space.store, hint));
        }
        if task.strategy == Strategy::Random {
            let (store, decisions) = (&learner.space.store, &mut learner.decisions);
            decisions.target = Some(Phase::drawn(store, &mut decisions.random, 1));
        }
        let sharing =
            task.distinguishing.is_none().then(|| factory.sharing(&mut learner)).flatten();
        let mut runs = Runs::new((learner, readout), cycle, task.restarts.unwrap_or(restarts));
        (runs.sharing, runs.distinguishing) = (sharing, task.distinguishing);
        let reduction_delay = Some(Self::REDUCTION_DELAYS * delay);
        Ok(Self {
            runs,
            factory: factory.clone(),
            reduction_delay,
            make_rival: task.rival,
            rival: None,
            is_random: task.strategy == Strategy::Random,
            races: Races::new(task.strategy == Strategy::Stated, factory.statement.domains.len()),
        })
    }
}

impl LearningSearch for ConflictDrivenSearch {
    fn search(&mut self, work: u64, incumbent: &Incumbent) -> Result<Turn, LearningHalt> {
        if self.reduction_delay.take_if(|delay| self.runs.learner.work() >= *delay).is_some() {
            self.factory.reduce(&mut self.runs.learner)?;
        }
        let turn = self.runs.search(work, incumbent)?;
        // Random values are only a start. Saved phases then keep the parts that have come right.
        if self.is_random && self.runs.learner.conflicts > 0 {
            self.runs.learner.decisions.target = None;
        }
        if matches!(turn, Turn::Paused) && self.races.is_race_due() {
            let (make_tree, readout) = &self.make_rival;
            if self.rival.is_none() {
                self.rival = make_tree()?;
            }
            let tree = self.rival.as_mut().ok_or(LearningHalt::Conflict)?;
            (tree.chooser.heuristic, tree.bound) =
                (Heuristic::FailureWeighted, readout.bound(incumbent));
            self.races.race(&mut self.runs.learner, tree, self.factory.statement.domains.len())?;
        }
        Ok(turn)
    }

    fn learner(&self) -> &Learner {
        &self.runs.learner
    }

    fn work(&self) -> u64 {
        self.rival.as_ref().map_or(0, Tree::work) + self.runs.learner.work()
    }

    fn share(&mut self, feedback: Feedback) -> f64 {
        self.races.share(feedback.total_work)
    }
}
