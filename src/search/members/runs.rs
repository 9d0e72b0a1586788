//! A learner's runs: when it restarts, what guides each run, and how it follows the incumbent.
//!
//! A stated order is followed, and restarts only as it asks. A free search gives runs to its kinds
//! of guidance by turns, and takes its phases from the best solution.

use super::stride::Stride;
use crate::fact::{Fact, Relation};
use crate::propagation::LearningHalt;
use crate::search::learning::{Answer, Budget, ClauseSharing, Guidance, Learner};
use crate::search::{Incumbent, RawSolution, Readout, Restarts, Turn};
use crate::var::VarId;

pub(super) struct Runs {
    pub(super) learner: Learner,
    pub(super) readout: Readout,
    pub(super) sharing: Option<ClauseSharing>,
    /// Unless it is optimising, the variables on which its solutions must differ.
    pub(super) distinguishing: Option<Vec<VarId>>,
    /// Each length of run is given to each of these. There are none in a stated order.
    cycle: &'static [Guidance],
    restarts: Restarts,
    /// The runs that have used up their conflicts, and the conflicts at which this one does.
    run: u64,
    cutoff: u64,
    /// The cost that it is trying to beat.
    beaten: Option<i64>,
    /// The last solution, which must not be found again.
    given_out: Option<Vec<Fact>>,
    stride: Stride,
}

impl Runs {
    /// Runs that optimise, alone.
    pub(super) fn new(
        (mut learner, readout): (Learner, Readout),
        cycle: &'static [Guidance],
        restarts: Restarts,
    ) -> Self {
        let (sharing, distinguishing, run, beaten, given_out) = Default::default();
        learner.decisions.guidance = cycle.first().copied().unwrap_or(Guidance::Branchers);
        let cutoff = restarts.allowance(0);
        Self {
            learner,
            readout,
            sharing,
            distinguishing,
            cycle,
            restarts,
            run,
            cutoff,
            beaten,
            given_out,
            stride: Stride::SHORTEST,
        }
    }

    pub(super) fn search(
        &mut self,
        work: u64,
        incumbent: &Incumbent,
    ) -> Result<Turn, LearningHalt> {
        if let Some(differences) = self.given_out.take() {
            self.learner.require_any(&differences)?;
        }
        self.follow(incumbent)?;
        let work = self.learner.work() + work;
        let turn = loop {
            match self.learner.search(Budget { work, conflicts: self.cutoff })? {
                Answer::Solution => break Turn::Solution(self.take_solution()),
                Answer::Exhausted => return Ok(Turn::Exhausted),
                Answer::Paused if self.learner.conflicts < self.cutoff => break Turn::Paused,
                Answer::Paused => self.next_run()?,
                Answer::Refuted(_) => {
                    self.stride = Stride::SHORTEST;
                    self.learner.restart([]);
                }
            }
        };
        incumbent.raise_bound(self.learner.least(self.readout.cost));
        Ok(turn)
    }

    fn take_solution(&mut self) -> RawSolution {
        let values = self.learner.values();
        if let Some(vars) = &self.distinguishing {
            self.given_out = Some(
                vars.iter()
                    .map(|&id| Fact::raw(id, Relation::NotEqual, values[id.index()]))
                    .collect(),
            );
        } else {
            self.learner.decisions.target = Some(values[..].into());
            self.stride.note_solution();
        }
        self.readout.solution(values)
    }

    /// Takes up a new best solution as the bound and, in a free search, as the phases.
    pub(super) fn follow(&mut self, incumbent: &Incumbent) -> Result<(), LearningHalt> {
        let Some(best) = incumbent.best().filter(|best| self.beaten != Some(best.cost)) else {
            return Ok(());
        };
        let (is_free, target) = (!self.cycle.is_empty(), &self.learner.decisions.target);
        if is_free && !target.as_ref().is_some_and(|own| own.starts_with(&best.values)) {
            self.adopt(&best)?;
        }
        self.beaten = Some(best.cost);
        self.learner.require_any(&[self.readout.gain_on(&best, 1)])?;
        let probe = self.stride.probe(self.readout, &best, &self.learner.space.store);
        self.learner.restart(probe.filter(|_| is_free));
        Ok(())
    }

    /// Replays another member's solution, to find the values of this posting's hidden variables.
    fn adopt(&mut self, best: &RawSolution) -> Result<(), LearningHalt> {
        let mut values = best.values.clone();
        // A relaxation gives phases of its own, and would make the replay slow.
        if self.learner.space.store.len() > values.len() && self.learner.relaxation.is_none() {
            self.learner.restart(
                values
                    .iter()
                    .zip(0..)
                    .map(|(&value, id)| Fact::raw(VarId(id), Relation::Equal, value)),
            );
            if self
                .learner
                .search(Budget { work: u64::MAX, conflicts: self.learner.conflicts + 1 })?
                == Answer::Solution
            {
                values = self.learner.values();
            }
        }
        self.learner.decisions.target = Some(values.into());
        Ok(())
    }

    fn next_run(&mut self) -> Result<(), LearningHalt> {
        self.run += 1;
        self.stride.note_fruitless_run();
        let kinds = self.cycle.len().max(1) as u64;
        self.learner.decisions.guidance =
            self.cycle.get((self.run % kinds) as usize).copied().unwrap_or(Guidance::Branchers);
        self.cutoff =
            self.learner.conflicts.saturating_add(self.restarts.allowance(self.run / kinds));
        self.learner.restart([]);
        self.learner.relaxation.iter_mut().for_each(|relaxation| relaxation.restart());
        self.sharing.as_mut().map_or(Ok(()), |sharing| sharing.exchange(&mut self.learner))
    }
}
