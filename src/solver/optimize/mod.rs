//! Optimisation on several threads, which share the best solution.
//!
//! A stated order is one tree, cut into units. A free search is a portfolio: each thread searches
//! the whole model in its own way, and the first to finish has the proof.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::pool::{Pool, Stretch, Worker, is_long, lock, with_threads};
use super::{Outcome, Query, Statistics, Status};
use crate::model::Solution;
use crate::propagation::Stop;
use crate::random::{Random, mix};
use crate::search::{
    Heuristic, Improver, Incumbent, Reached, Restarts, Stopped, Strategy, Tree, Unit,
};

pub(super) fn optimize(
    query: &Query,
    strategy: Strategy,
    on_better: &mut dyn FnMut(&Solution),
) -> Outcome {
    let mut herald = Herald::new(query, on_better);
    let cost = query.posted().ok().and_then(|posted| posted.cost);
    let (is_proved, statistics) = match (query.whole_tree(), cost) {
        _ if query.options.limit == 0 => (false, Statistics::default()),
        (Ok(Some(tree)), Some(cost)) => {
            search(query, &tree, strategy, &Incumbent::new(cost), &mut herald)
        }
        (tree, _) => (tree.is_ok(), Statistics::default()),
    };
    let status = match Status::of_count(herald.count, query.options.limit, !is_proved) {
        Status::Complete => Status::Optimal,
        status => status,
    };
    Outcome { solution: herald.best, ..query.outcome(status, herald.count, statistics) }
}

/// Returns whether the incumbent is proved to be the best.
fn search(
    query: &Query,
    tree: &Tree,
    strategy: Strategy,
    incumbent: &Incumbent,
    herald: &mut Herald,
) -> (bool, Statistics) {
    let between = || herald.announce(incumbent);
    let result = if is_one_tree(query, strategy) {
        let pool = Pool::new(query, || BranchAndBound::new(query, tree.clone(), incumbent));
        let is_proved = pool.run(&mut VecDeque::from([Unit::whole()]), None, between);
        (is_proved, pool.statistics())
    } else {
        portfolio(query, tree, strategy, incumbent, between)
    };
    herald.catch_up(incumbent);
    result
}

/// Whether the search is plain branch and bound.
pub(super) fn is_one_tree(query: &Query, strategy: Strategy) -> bool {
    strategy == Strategy::Stated
        && query.options.restarts.is_none_or(|restarts| restarts == Restarts::Never)
}

/// Gives the user each better solution.
pub(super) struct Herald<'a> {
    query: &'a Query,
    limits: Stop,
    on_better: &'a mut dyn FnMut(&Solution),
    pub(super) count: u128,
    pub(super) best: Option<Solution>,
}

impl<'a> Herald<'a> {
    pub(super) fn new(query: &'a Query, on_better: &'a mut dyn FnMut(&Solution)) -> Self {
        Self { query, limits: query.limits(), on_better, count: 0, best: None }
    }

    /// Past a limit it is silent, since the user may take any time over a solution.
    pub(super) fn announce(&mut self, incumbent: &Incumbent) {
        if !self.limits.is_due() {
            self.catch_up(incumbent);
        }
    }

    /// Past a limit it gives only the best.
    pub(super) fn catch_up(&mut self, incumbent: &Incumbent) {
        let news = incumbent.take_news();
        for (values, left) in news.iter().zip((0..news.len()).rev()) {
            if self.count < self.query.options.limit && (left == 0 || !self.limits.is_due()) {
                let solution = self.best.insert(self.query.solution(values.to_vec()));
                self.query.report(|progress| progress.objective = solution.objective());
                (self.on_better)(solution);
                self.count += 1;
            }
            if self.count == self.query.options.limit {
                self.query.dismissal.cancel();
            }
        }
    }
}

fn portfolio(
    query: &Query,
    tree: &Tree,
    strategy: Strategy,
    incumbent: &Incumbent,
    mut between: impl FnMut(),
) -> (bool, Statistics) {
    let (is_proved, statistics) = (AtomicBool::new(false), Mutex::new(Statistics::default()));
    let search = |thread: usize, between: &mut dyn FnMut()| {
        let mut tree = tree.clone();
        tree.chooser.random = Random::new(query.options.seed ^ mix(thread as u64));
        let mut improver = Improver::new(tree, strategy, query.options.restarts, incumbent, thread);
        let mut reported = 0;
        while let Ok(has_proof) = improver.advance(incumbent) {
            if has_proof {
                is_proved.store(true, Relaxed);
                break;
            }
            let nodes = improver.trees().map(|tree| tree.nodes).sum();
            query.report(|progress| {
                progress.nodes += nodes - std::mem::replace(&mut reported, nodes)
            });
            between();
        }
        query.dismissal.cancel();
        improver.trees().for_each(|tree| lock(&statistics).add_tree(tree));
    };
    with_threads(
        query,
        |thread| search(thread, &mut || {}),
        |start_helpers| {
            search(0, &mut || {
                between();
                if is_long(query) {
                    start_helpers();
                }
            });
        },
    );
    (is_proved.into_inner(), lock(&statistics).clone())
}

/// Branch and bound within units.
pub(super) struct BranchAndBound<'a> {
    tree: Tree,
    incumbent: &'a Incumbent,
    /// The nodes in a stretch.
    stretch: u64,
}

impl<'a> BranchAndBound<'a> {
    pub(super) fn new(query: &Query, mut tree: Tree, incumbent: &'a Incumbent) -> Self {
        tree.chooser.heuristic = Heuristic::FailureWeighted;
        Self { tree, incumbent, stretch: if query.options.is_eager { 3 } else { 256 } }
    }
}

impl Worker for BranchAndBound<'_> {
    fn tree(&mut self) -> &mut Tree {
        &mut self.tree
    }

    fn begin(&mut self, unit: &Unit) -> Result<(), Stopped> {
        self.tree.bound = self.incumbent.bound();
        self.tree.retrace(unit, |_, _| {})
    }

    fn advance(&mut self) -> Result<Stretch, Stopped> {
        self.tree.bound = self.incumbent.bound();
        if self.tree.advance(0, self.stretch, u64::MAX)? == Reached::Solution {
            self.incumbent.offer(self.tree.values().into());
        }
        Ok(if self.tree.find_node(0) { Stretch::Unfinished } else { Stretch::UnitDone })
    }

    fn donate(&mut self, unit: &Unit) -> Option<Unit> {
        self.tree.donate(unit, usize::MAX, |_| 1)
    }

    fn rest(&self, unit: &Unit) -> Unit {
        self.tree.rest(unit, |_| 1)
    }

    fn statistics(&self) -> Statistics {
        let mut statistics = Statistics::default();
        statistics.add_tree(&self.tree);
        statistics
    }

    fn nodes(&self) -> u64 {
        self.tree.nodes
    }
}
