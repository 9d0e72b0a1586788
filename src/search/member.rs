//! What a search must do to take part in a portfolio.

use std::any::Any;

use super::incumbent::{Incumbent, RawSolution};
use super::statistics::Statistics;
use super::tree::{Reached, Tree};
use crate::fact::Fact;
use crate::propagation::Stopped;
use crate::store::Store;
use crate::var::{IntVar, ModelId, VarId};

/// A search that owns its space and runs a turn at a time.
///
/// Members have only the model's own variables in common, so each may post the model in its own way.
pub(crate) trait Member: Any + Send {
    /// Searches on until it has a solution or has done about `work`. It is charged for what it
    /// really does, so it may go on to a convenient place.
    ///
    /// When optimising, it looks only for solutions that beat the incumbent. If it comes by several
    /// in one turn, it offers them to the incumbent itself.
    fn run(&mut self, work: u64, incumbent: &Incumbent) -> Result<Turn, Stopped>;

    /// All the work that it has done, the same on every machine. One unit should take about as long
    /// as one run of a propagator.
    fn work(&self) -> u64;

    /// The nodes that it has visited, for reports of progress.
    fn nodes(&self) -> u64;

    fn add_statistics(&self, total: &mut Statistics);

    /// The work that it deserves for each unit given to the members before it.
    fn share(&mut self, _standing: Feedback) -> Result<f64, Stopped> {
        Ok(1.0)
    }

    /// Whether it has nothing more to offer. It then gets no more turns, unless it is the leader.
    fn is_retired(&self) -> bool {
        false
    }

    /// Tells it that, until the next call, only solutions that keep these facts need be looked for.
    /// They are on the model's own variables. It may go on searching the whole model instead.
    fn confine(&mut self, _path: &[Fact]) {}

    /// Whether it could give its last solution again.
    fn may_repeat(&self) -> bool {
        true
    }
}

/// How a member's turn has ended.
pub(crate) enum Turn {
    Solution(RawSolution),
    /// It has used its work, and can go on.
    Paused,
    /// No further solution, or no better one, keeps the facts to which it is confined.
    PathExhausted,
    /// The whole model has no further solution, or no better one.
    Exhausted,
}

/// How a member has fared in its portfolio.
#[derive(Clone, Copy)]
pub(crate) struct Feedback {
    /// The work of all the members together.
    pub(crate) total_work: u64,
    /// What that was when this member last found a solution, or else when there first was an
    /// incumbent.
    pub(crate) last_success: Option<u64>,
    /// The incumbent's cost.
    pub(crate) best: Option<i64>,
}

impl Feedback {
    /// The share of a member that is paying. A larger one would starve the search for a proof.
    pub(crate) const FULL_SHARE: f64 = 4.0;
    /// A success counts as fresh for this much work, or one early in a run would fade at once.
    const GRACE: u64 = 20_000;

    /// What part of the gap between a bound and the incumbent has been closed by a better bound.
    pub(crate) fn part_closed(self, from: i64, to: i64) -> f64 {
        self.best
            .filter(|&best| best > from && to > from)
            .map_or(0.0, |best| (to.abs_diff(from) as f64 / best.abs_diff(from) as f64).min(1.0))
    }

    /// A share that is full after a success, and falls to a quarter each time that the total work
    /// doubles without another. There is none before the first solution.
    pub(crate) fn reward(self) -> Option<f64> {
        let recency = (self.last_success? + Self::GRACE) as f64 / self.total_work as f64;
        Some((Self::FULL_SHARE * recency * recency).min(Self::FULL_SHARE))
    }
}

/// Translates between one posting's variables and the terms that all members share.
#[derive(Clone, Copy)]
pub(crate) struct Readout {
    /// How many variables, from the first, are the model's own.
    variables: usize,
    /// The constant 0 if there is nothing to optimise.
    pub(crate) cost: IntVar,
}

impl Readout {
    pub(crate) fn new(variables: usize, cost: Option<IntVar>) -> Self {
        Self { variables, cost: cost.unwrap_or(IntVar::new(VarId::ZERO, ModelId::ANY)) }
    }

    /// The solution in which the posting's variables have these values.
    #[inline]
    pub(crate) fn solution(self, mut values: Vec<i64>) -> RawSolution {
        let cost = self.cost.apply(values[self.cost.id.index()]);
        values.truncate(self.variables);
        RawSolution { values, cost }
    }

    /// What a search of a whole tree has come to.
    pub(crate) fn turn(self, tree: &Tree, reached: Reached) -> Turn {
        match reached {
            Reached::Solution => Turn::Solution(self.solution(tree.values())),
            Reached::Paused => Turn::Paused,
            Reached::Exhausted => Turn::Exhausted,
        }
    }

    /// The fact that the cost is at least `gain` below that of a solution.
    pub(crate) fn gain_on(self, solution: &RawSolution, gain: u64) -> Fact {
        Fact::at_most(self.cost, solution.cost.saturating_sub_unsigned(gain))
    }

    /// How much better than a solution another could be, by the bounds at the root.
    pub(crate) fn gap(self, solution: &RawSolution, root: &Store) -> u64 {
        solution.cost.abs_diff(root.min(self.cost))
    }

    /// What a solution must keep to beat the incumbent.
    pub(crate) fn bound(self, incumbent: &Incumbent) -> Fact {
        incumbent.best().map_or(Fact::TRUE, |best| self.gain_on(&best, 1))
    }
}
