//! One thread's optimisation within units.

use super::members::stated_neighbourhoods;
use crate::count::Count;
use crate::search::{
    BranchAndBound, Heuristic, Incumbent, Member, Portfolio, Statistics, Stopped, Strategy, Terms,
    Tree, Unit,
};
use crate::solver::Query;
use crate::solver::pool::{Stretch, Worker};

/// A portfolio led by a branch and bound, whose place can be given away and saved. Any other members
/// are told of each unit, and end it if they exhaust it first.
pub(in crate::solver) struct UnitOptimizer<'a> {
    pub(in crate::solver) portfolio: Portfolio<BranchAndBound>,
    incumbent: &'a Incumbent,
}

impl<'a> UnitOptimizer<'a> {
    pub(in crate::solver) fn new(query: &Query, tree: Tree, incumbent: &'a Incumbent) -> Self {
        let leader = BranchAndBound::new(tree, query.readout(), Heuristic::FailureWeighted);
        Self {
            portfolio: Portfolio::new(leader.into(), query.options.tuning.optimizing_turn),
            incumbent,
        }
    }

    /// Has the first thread also search the whole model as it is stated: in its order with learning,
    /// in its neighbourhoods and from its hint.
    pub(in crate::solver) fn in_stated_order(mut self, query: &Query, thread: usize) -> Self {
        if thread > 0 {
            return self;
        }
        if let Some(learner) = query.learning_search(Strategy::Stated, None, 0) {
            self.portfolio.add(learner, Terms::turns_of(query.options.tuning.optimizing_turn));
        }
        if let Some(stated) = stated_neighbourhoods(query, &self.portfolio.leader.tree) {
            self.portfolio.add(stated, Terms::turns_of(query.options.tuning.optimizing_turn));
        }
        if let Some((repair, terms)) = query.hint_search(&self.portfolio.leader.tree) {
            self.portfolio.add(repair, terms);
        }
        self
    }
}

impl Worker for UnitOptimizer<'_> {
    type Place = Tree;

    fn tree(&mut self) -> &mut Tree {
        &mut self.portfolio.leader.tree
    }

    fn begin(&mut self, unit: &Unit) -> Result<(), Stopped> {
        self.portfolio.confine(unit.stem());
        self.portfolio.leader.begin(unit, self.incumbent)
    }

    fn advance(&mut self) -> Result<Stretch, Stopped> {
        Ok(match self.portfolio.improve(self.incumbent)? {
            true if self.incumbent.is_proved() => Stretch::Enough,
            true => Stretch::UnitDone,
            false => Stretch::Unfinished,
        })
    }

    fn donate(&mut self, unit: &Unit) -> Option<Unit> {
        self.tree().donate(unit, usize::MAX, |_| Count::ONE)
    }

    fn rest(&self, unit: &Unit) -> Vec<Unit> {
        vec![self.portfolio.leader.tree.rest(unit, |_| Count::ONE)]
    }

    fn statistics(&self) -> Statistics {
        self.portfolio.statistics()
    }

    fn nodes(&self) -> u64 {
        self.portfolio.nodes()
    }
}
