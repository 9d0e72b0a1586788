//! Optimisation on one thread or several, which share the best solution.
//!
//! A stated order is one tree, cut into units. In a free search each thread has a portfolio of its
//! own for the whole model, and the first to finish has the proof.

mod announcer;
mod hinted;
mod members;
mod priorities;
mod units;

use std::collections::VecDeque;

pub(super) use announcer::Announcer;
pub(super) use members::Method;
pub(super) use priorities::{optimize, optimize_later};
pub(super) use units::UnitOptimizer;

use super::pool::{Pool, on_threads};
use super::{Outcome, Query, Statistics, Status};
use crate::error::Error;
use crate::model::Solution;
use crate::random::{Random, mix};
use crate::search::{Incumbent, Member, RawSolution, Strategy, Tree, Unit};

/// A copy of a tree with random choices of its own for each `salt`.
pub(super) fn reseeded(query: &Query, tree: &Tree, salt: u64) -> Tree {
    let mut tree = tree.clone();
    tree.chooser.random = Random::new(query.options.seed ^ mix(salt));
    tree
}

/// Any hinted solution, and the bound that the first propagation gives, or else the declared domains.
pub(super) fn first_incumbent(query: &Query) -> Incumbent {
    let (incumbent, space) =
        (Incumbent::default(), query.posted().ok().and_then(|posted| posted.space.as_ref()));
    incumbent.raise_bound(space.map_or_else(
        || query.statement.least_cost(),
        |space| space.store.min(query.readout().cost),
    ));
    query.hinted.iter().for_each(|hinted| _ = incumbent.offer(hinted.clone()));
    incumbent
}

/// Optimises the first objective alone. A solution to `start` from is announced like any other.
fn optimize_first(
    query: &Query,
    strategy: Strategy,
    start: Option<RawSolution>,
    on_better: &mut dyn FnMut(&Solution),
) -> Result<Outcome, Error> {
    let (mut announcer, incumbent) = (Announcer::new(query, on_better), first_incumbent(query));
    start.into_iter().for_each(|start| _ = incumbent.offer(start));
    announcer.catch_up(&incumbent);
    let method = Method { strategy, restarts: query.options.restarts };
    let between = || announcer.announce(&incumbent);
    let (is_proved, statistics) = match query.whole_tree() {
        _ if query.options.limit == 0 => (false, Statistics::default()),
        Ok(Some(tree)) if method.is_one_tree() => {
            let pool = Pool::new(query, |thread| {
                UnitOptimizer::new(query, tree.clone(), &incumbent).in_stated_order(query, thread)
            });
            let is_exhausted = pool.run(&mut VecDeque::from([Unit::whole()]), None, between);
            (is_exhausted || incumbent.is_proved(), pool.statistics())
        }
        Ok(Some(tree)) => {
            let statistics = race(query, &tree, method, &incumbent, between);
            (incumbent.is_proved(), statistics)
        }
        tree => (tree.is_ok(), Statistics::default()),
    };
    announcer.catch_up(&incumbent);
    let status = match Status::of_count(announcer.count, query.options.limit, !is_proved) {
        Status::Complete => Status::Optimal,
        status => status,
    };
    announcer.conclude(query.outcome(status, 0_u64, statistics)?, &incumbent)
}

/// Runs a portfolio on each thread, until one has the proof or they are stopped.
fn race(
    query: &Query,
    tree: &Tree,
    method: Method,
    incumbent: &Incumbent,
    between: impl FnMut(),
) -> Statistics {
    let statistics = on_threads(query, query.options.threads, between, |thread, between| {
        let mut portfolio = method.portfolio(
            query,
            reseeded(query, tree, thread as u64),
            (thread, query.options.threads),
        );
        let mut reported = 0;
        while let Ok(false) = portfolio.improve(incumbent) {
            query.report(|progress| {
                let nodes = portfolio.nodes();
                progress.nodes += nodes - std::mem::replace(&mut reported, nodes);
            });
            between();
        }
        query.dismissal.cancel();
        portfolio.statistics()
    });
    Statistics::total(statistics)
}
