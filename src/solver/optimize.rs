//! Optimisation on several threads, which share the best solution.
//!
//! A stated order is one tree, cut into units. A free search is a portfolio: each thread searches
//! the whole model in its own way, and the first to finish has the proof.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::pool::{Crew, Stretch, Worker, is_long, lock, with_threads};
use super::{Outcome, Query, Statistics, Status};
use crate::model::Solution;
use crate::random::{Random, mix};
use crate::search::{
    Branch, Improver, Incumbent, Reached, Restarts, Stopped, Strategy, Style, Tree, Unit,
};

pub(super) fn optimize(
    query: &Query,
    strategy: Strategy,
    on_better: &mut dyn FnMut(&Solution),
) -> Outcome {
    let mut herald = Herald { query, on_better, count: 0, best: None };
    let (is_proved, statistics) =
        match (query.whole_tree(), query.posted().map(|posted| posted.cost)) {
            _ if query.options.limit == 0 => (false, Statistics::default()),
            (Ok(Some(tree)), Ok(Some(cost))) => {
                let incumbent = Incumbent::new(cost);
                let is_one_tree =
                    query.options.restarts.is_none_or(|restarts| restarts == Restarts::Never);
                let between = || herald.announce(&incumbent);
                let result = if strategy == Strategy::Stated && is_one_tree {
                    let crew = Crew::new(query, || Bounder::new(tree.clone(), &incumbent));
                    (
                        crew.run(&mut VecDeque::from([Unit::whole()]), None, between),
                        crew.statistics(),
                    )
                } else {
                    portfolio(query, &tree, strategy, &incumbent, between)
                };
                herald.announce(&incumbent);
                result
            }
            (tree, _) => (tree.is_ok(), Statistics::default()),
        };
    let status = match Status::of_count(herald.count, query.options.limit, !is_proved) {
        Status::Complete => Status::Optimal,
        status => status,
    };
    Outcome { solution: herald.best, ..query.outcome(status, herald.count, statistics) }
}

/// Gives the user each better solution.
struct Herald<'a> {
    query: &'a Query,
    on_better: &'a mut dyn FnMut(&Solution),
    count: u128,
    best: Option<Solution>,
}

impl Herald<'_> {
    fn announce(&mut self, incumbent: &Incumbent) {
        for values in incumbent.take_news() {
            if self.count < self.query.options.limit {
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

/// Returns whether the incumbent is proved to be the best.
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
pub(super) struct Bounder<'a> {
    tree: Tree,
    incumbent: &'a Incumbent,
}

impl<'a> Bounder<'a> {
    pub(super) fn new(mut tree: Tree, incumbent: &'a Incumbent) -> Self {
        tree.chooser.style = Style::Adaptive;
        Self { tree, incumbent }
    }
}

impl Worker for Bounder<'_> {
    fn tree(&mut self) -> &mut Tree {
        &mut self.tree
    }

    fn begin(&mut self, unit: Unit) {
        self.tree.begin_unit(&unit);
    }

    fn advance(&mut self) -> Result<Stretch, Stopped> {
        self.tree.bound = self.incumbent.bound();
        if self.tree.advance(0, 256, u64::MAX)? == Reached::Solution {
            self.incumbent.offer(self.tree.values().into());
        }
        Ok(if self.tree.find_node(0) { Stretch::Unfinished } else { Stretch::UnitDone })
    }

    fn unit_for(&self, branch: Branch) -> Unit {
        Unit::whole().piece(branch.path, branch.share)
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
