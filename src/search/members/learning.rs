//! The conflict-driven search as a member of a portfolio: its restarts, its phases and its share.
//!
//! It posts the model again in its own way, once the other members have worked for about as long as
//! that takes. A stated order is followed, and restarts only as it asks. A free search gives runs to
//! the branchers and to activity by turns, and takes its phases from the best solution.

use std::sync::Arc;

use super::restart::Strategy;
use crate::fact::{Fact, Relation};
use crate::model::Statement;
use crate::propagation::{LazyHalt, Stop, Stopped};
use crate::search::branching::Phase;
use crate::search::learning::{Answer, Budget, Form, Guidance, Learner};
use crate::search::member::Standing;
use crate::search::{
    Heuristic, Incumbent, Member, RawSolution, Readout, Restarts, Statistics, Tree, Turn,
};
use crate::var::VarId;

/// Gives `None` if the model fails at its root.
type TreeMaker = dyn Fn() -> Result<Option<Tree>, Stopped> + Send;

/// What a learning search is asked.
pub(crate) struct LearningTask {
    pub(crate) statement: Arc<Statement>,
    pub(crate) givens: Vec<Fact>,
    /// The variables that tell solutions apart, if it is not all of the model's.
    pub(crate) projection: Option<Vec<VarId>>,
    pub(crate) strategy: Strategy,
    pub(crate) restarts: Option<Restarts>,
    pub(crate) is_optimizing: bool,
    pub(crate) seed: u64,
    pub(crate) stop: Stop,
    /// The work that the other members do first.
    pub(crate) delay: u64,
    /// Makes a plain search of the same question to race with, and tells how it is read.
    pub(crate) rival: (Box<TreeMaker>, Readout),
}

pub(crate) struct LearningSearch {
    task: LearningTask,
    /// `None` until its first turn.
    running: Option<Box<Running>>,
    /// It has found that it cannot learn on this model.
    is_retired: bool,

    /// The plain search that it races with, from the first race on.
    rival: Option<Tree>,
    form: Form,
}

struct Running {
    learner: Learner,
    readout: Readout,
    restarts: Restarts,
    /// The runs that have used up their conflicts, and the conflicts at which this one does.
    run: u64,
    cutoff: u64,
    /// The cost that it is trying to beat.
    beaten: Option<i64>,
    /// The last solution, which must not be found again.
    given_out: Option<Vec<Fact>>,
    /// The gain that a run after a solution probes for. It doubles while solutions come easily, so
    /// that a huge range of costs is not crossed one by one.
    stride: u64,
}

impl LearningSearch {
    /// The work of posting each variable and each rule, which is a few microseconds.
    pub(crate) const WORK_OF_POSTING: u64 = 16;
    /// The conflicts in a free search's shortest runs. Fewer lose more work to descending again, and
    /// more stay longer under poor early decisions.
    const SHORTEST_RUN: u64 = 100;

    pub(crate) fn new(task: LearningTask) -> Self {
        Self { task, running: None, is_retired: false, rival: None, form: Form::new() }
    }

    fn start(&mut self) -> Result<Box<Running>, LazyHalt> {
        let LearningTask { statement, givens, strategy, restarts, seed, stop, .. } = &self.task;
        let (mut learner, cost) = Learner::of(statement, *seed, stop.clone())?;
        givens.iter().try_for_each(|&given| learner.require_any(&[given]))?;
        let restarts = restarts.unwrap_or(match strategy {
            Strategy::Stated => Restarts::Never,
            _ => Restarts::Luby(Self::SHORTEST_RUN),
        });
        if *strategy == Strategy::Free && !statement.hint.is_empty() {
            learner.decisions.target =
                Some(Phase::suggested(learner.lazy.store(), &statement.hint));
        }
        let readout = Readout::new(statement.domains.len(), cost);
        let (run, beaten, given_out) = Default::default();
        let cutoff = restarts.allowance(0);
        Ok(Running { learner, readout, restarts, run, cutoff, beaten, given_out, stride: 1 }.into())
    }

    fn search(&mut self, work: u64, incumbent: &Incumbent) -> Result<Turn, LazyHalt> {
        let running = match &mut self.running {
            Some(running) => running,
            None => {
                let started = self.start()?;
                self.running.insert(started)
            }
        };
        let turn = running.search(&self.task, work, incumbent)?;
        incumbent.raise_bound(running.learner.least(running.readout.cost));
        if matches!(turn, Turn::Paused) && self.form.is_race_due() {
            let (make_tree, readout) = &self.task.rival;
            if self.rival.is_none() {
                self.rival = make_tree()?;
            }
            let tree = self.rival.as_mut().ok_or(LazyHalt::Conflict)?;
            (tree.chooser.heuristic, tree.bound) =
                (Heuristic::FailureWeighted, readout.bound(incumbent));
            self.form.race(&mut running.learner, tree, self.task.statement.domains.len())?;
        }
        Ok(turn)
    }
}

impl Running {
    fn search(
        &mut self,
        task: &LearningTask,
        work: u64,
        incumbent: &Incumbent,
    ) -> Result<Turn, LazyHalt> {
        let is_free = task.strategy != Strategy::Stated;
        if let Some(differences) = self.given_out.take() {
            self.learner.require_any(&differences)?;
        }
        if let Some(best) = incumbent.best().filter(|best| self.beaten != Some(best.cost)) {
            self.beat(&best, is_free)?;
        }
        let work = self.learner.work() + work;
        loop {
            match self.learner.search(Budget { work, conflicts: self.cutoff })? {
                Answer::Solution => return Ok(Turn::Solution(self.take_solution(task))),
                Answer::Exhausted => return Ok(Turn::Exhausted),
                Answer::Paused if self.learner.conflicts < self.cutoff => return Ok(Turn::Paused),
                Answer::Paused => self.next_run(is_free),
                Answer::Refuted(_) => {
                    self.stride = 1;
                    self.learner.restart([]);
                }
            }
        }
    }

    fn take_solution(&mut self, task: &LearningTask) -> RawSolution {
        let values = self.learner.values();
        if task.is_optimizing {
            self.learner.decisions.target = Some(values[..].into());
            self.stride = self.stride.saturating_mul(2);
        } else {
            let differs = |id: VarId| Fact::raw(id, Relation::NotEqual, values[id.index()]);
            self.given_out = Some(match &task.projection {
                Some(vars) => vars.iter().copied().map(differs).collect(),
                None => (0..task.statement.domains.len() as u32).map(VarId).map(differs).collect(),
            });
        }
        self.readout.solution(values)
    }

    /// Takes up a new best solution as the bound and, in a free search, as the phases.
    fn beat(&mut self, best: &RawSolution, is_free: bool) -> Result<(), LazyHalt> {
        let is_own =
            self.learner.decisions.target.as_ref().is_some_and(|own| own.starts_with(&best.values));
        if is_free && !is_own {
            self.adopt(best)?;
        }
        self.beaten = Some(best.cost);
        self.learner.require_any(&[self.readout.gain_on(best, 1)])?;
        let gap = best.cost.abs_diff(self.learner.lazy.store().min(self.readout.cost));
        self.stride = self.stride.min(gap / 2).max(1);
        if is_free && self.stride > 2 {
            self.learner.restart([self.readout.gain_on(best, self.stride)]);
        }
        Ok(())
    }

    /// Replays another member's solution, to find the values of this posting's hidden variables.
    fn adopt(&mut self, best: &RawSolution) -> Result<(), LazyHalt> {
        let facts = best
            .values
            .iter()
            .zip(0..)
            .map(|(&value, id)| Fact::raw(VarId(id), Relation::Equal, value));
        self.learner.restart(facts);
        let answer = self
            .learner
            .search(Budget { work: u64::MAX, conflicts: self.learner.conflicts + 1 })?;
        let values =
            if answer == Answer::Solution { self.learner.values() } else { best.values.clone() };
        self.learner.decisions.target = Some(values.into());
        Ok(())
    }

    fn next_run(&mut self, is_free: bool) {
        self.run += 1;
        // A fruitless run undoes two doublings.
        self.stride = (self.stride / 4).max(1);
        let decisions = &mut self.learner.decisions;
        // With branchers, each length of run is given to them and to activity.
        let cycle = if is_free && decisions.has_branchers() { 2 } else { 1 };
        if is_free {
            let is_stated = cycle == 2 && self.run.is_multiple_of(2);
            decisions.guidance = if is_stated { Guidance::Branchers } else { Guidance::Activity };
        }
        let allowance = self.restarts.allowance(self.run / cycle);
        self.cutoff = self.learner.conflicts.saturating_add(allowance);
        self.learner.restart([]);
    }
}

impl Member for LearningSearch {
    fn run(&mut self, work: u64, incumbent: &Incumbent) -> Result<Turn, Stopped> {
        match self.search(work, incumbent) {
            Ok(turn) => Ok(turn),
            Err(LazyHalt::Conflict) => Ok(Turn::Exhausted),
            Err(LazyHalt::Stopped) => Err(Stopped),
            Err(LazyHalt::Unrecorded) => {
                self.is_retired = true;
                Ok(Turn::Paused)
            }
        }
    }

    fn work(&self) -> u64 {
        self.rival.as_ref().map_or(0, Tree::work)
            + self.running.as_ref().map_or(0, |running| running.learner.work())
    }

    fn nodes(&self) -> u64 {
        self.running.as_ref().map_or(0, |running| running.learner.nodes)
    }

    fn add_statistics(&self, total: &mut Statistics) {
        self.running.iter().for_each(|running| running.learner.add_statistics(total));
    }

    fn is_retired(&self) -> bool {
        self.is_retired
    }

    fn claim(&mut self, standing: Standing) -> Result<f64, Stopped> {
        let is_waiting = standing.total_work < self.task.delay;
        Ok(if is_waiting { 0.0 } else { self.form.claim(standing.total_work) })
    }
}
