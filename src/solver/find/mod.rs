//! Finds a question's first solutions, with a portfolio on one thread.
//!
//! The packed kernel is much the faster at each node, but one early mistake can keep it busy for
//! ever. So it has a head start, and then takes equal turns with a restart search.

mod seen;

use std::sync::Arc;

pub(super) use seen::Seen;

use super::query::{Query, lock};
use crate::search::{
    Deferred, Incumbent, Member, PackedSearch, Portfolio, RestartSearch, Statistics, Stopped,
    Strategy, Terms, Turn, follow_hint,
};

/// Up to this many solutions are best found one by one. More repay a search of the whole tree.
pub(super) const FEW: u128 = 64;
/// The work that may be spent on finding nothing, where there is another way to go on.
pub(super) const PATIENCE: u64 = 1 << 17;
/// A search for more solutions than this is a listing, and does not learn.
const MOST_LEARNT_FOR: u128 = 2;
/// The work in a turn of the general engine.
const TURN: u64 = 2048;

/// The searches that look for solutions.
fn portfolio(query: &Query, strategy: Strategy, wanted: u128) -> Result<Portfolio, Stopped> {
    let (tree, readout, restarts) = (query.tree_maker(), query.readout(), query.options.restarts);
    let hinted = (strategy == Strategy::Free && wanted == 1).then(|| query.statement.clone());
    let build = move || {
        let Some(mut tree) = tree()? else { return Ok(None) };
        hinted.iter().for_each(|statement| follow_hint(statement, &mut tree));
        Ok(Some(RestartSearch::new(tree, readout, strategy, restarts)))
    };
    let mut portfolio: Portfolio = Portfolio::new(Box::new(Deferred::new(build)), TURN);
    if wanted <= MOST_LEARNT_FOR
        && let Some(learner) = query.learning_search(strategy, Some(wanted), 0)
    {
        portfolio.add(learner, Terms::turns_of(TURN));
    }
    if strategy == Strategy::Free && wanted == 1 {
        query.local_searches(0).for_each(|(member, terms)| portfolio.add(member, terms));
    }
    if strategy == Strategy::Free
        && let Some(packing) = query.packing()?
    {
        let spare =
            lock(&query.kernel.0).take().filter(|spare| Arc::ptr_eq(&spare.packing, packing));
        let mut kernel =
            spare.unwrap_or_else(|| PackedSearch::new(packing, readout, query.options.simd).into());
        kernel.load(&query.options.givens, query.stop());
        let head_start = query.options.tuning.kernel_head_start;
        portfolio.add(kernel, Terms { head_start, ..Terms::turns_of(PackedSearch::TURN) });
    }
    if wanted == 1
        && strategy != Strategy::Random
        && !query.statement.hint.is_empty()
        && let Some((repair, terms)) = query.whole_tree()?.and_then(|tree| query.hint_search(&tree))
    {
        portfolio.add(repair, terms);
    }
    Ok(portfolio)
}

pub(super) struct Finder {
    portfolio: Portfolio,
    /// `None` if only one solution is wanted.
    seen: Option<Seen>,
    reported_nodes: u64,
}

impl Finder {
    pub(super) fn new(query: &Query, strategy: Strategy, wanted: u128) -> Result<Self, Stopped> {
        let seen = (wanted > 1).then(Seen::default);
        Ok(Self { portfolio: portfolio(query, strategy, wanted)?, seen, reported_nodes: 0 })
    }

    pub(super) fn work(&self) -> u64 {
        self.portfolio.work()
    }

    /// Whether the kernel has done everything so far.
    pub(super) fn is_kernel_alone(&self) -> bool {
        self.portfolio.leader.work() == 0
    }

    /// Searches a little. It never gives a solution twice.
    pub(super) fn advance(&mut self, query: &Query) -> Result<Turn, Stopped> {
        let turn = self.portfolio.advance(&Incumbent::default())?;
        let Turn::Solution(solution) = &turn else {
            query.report(|progress| {
                let nodes = self.portfolio.nodes();
                progress.nodes += nodes - std::mem::replace(&mut self.reported_nodes, nodes);
            });
            return Ok(turn);
        };
        // A stated order goes on to the end, so it must not remember solutions without need.
        let seen = self.seen.as_mut().filter(|_| self.portfolio.may_repeat());
        Ok(if seen.is_none_or(|seen| seen.insert(query, &solution.values)) {
            turn
        } else {
            Turn::Paused
        })
    }

    /// Adds up the work, leaves the kernel for the next question, and returns the solutions given out.
    pub(super) fn close(self, query: &Query, statistics: &mut Statistics) -> Seen {
        self.portfolio.add_statistics(statistics);
        if let Some(kernel) = self.portfolio.into_last() {
            *lock(&query.kernel.0) = Some(kernel);
        }
        self.seen.unwrap_or_default()
    }
}

/// Up to `count` solutions, found with about `work` at most, and whether they are all there are.
pub(super) fn some(
    query: &Query,
    count: u128,
    work: u64,
    statistics: &mut Statistics,
) -> (Vec<Vec<i64>>, Result<bool, Stopped>) {
    let mut found = Vec::new();
    let is_all = Finder::new(query, Strategy::Free, count).and_then(|mut finder| {
        let mut is_all = Ok(false);
        while matches!(is_all, Ok(false)) && (found.len() as u128) < count && finder.work() < work {
            match finder.advance(query) {
                Ok(Turn::Solution(solution)) => found.push(solution.values),
                turn => is_all = turn.map(|turn| !matches!(turn, Turn::Paused)),
            }
        }
        finder.close(query, statistics);
        is_all
    });
    (found, is_all)
}
