//! The questions about a [`Game`], with the limits, the threads and the cache of any other question.

#[cfg(test)]
mod tests;
mod worker;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use worker::{DEEPEST, Findings, Walker};

use super::pool::{Pool, Worker};
use super::query::{Query, SpareKernel, lock};
use super::{Estimate, Guess, Options, Outcome, Statistics, Status};
use crate::count::Count;
use crate::error::Error;
use crate::model::Model;
use crate::propagation::CancelToken;
use crate::random::Random;
use crate::search::{Cache, Game, Repeats, Unit, Walk};

/// Answers questions about a [`Game`].
///
/// Without a [limit on the moves](Self::most_moves), a sequence of over 4 million is an error, since
/// they have then probably gone round in a circle.
#[derive(Clone)]
pub struct Search<G> {
    game: G,
    options: Options,
    most_moves: Option<usize>,
}

/// What a search for one solution has found, and what it has proved.
#[derive(Clone, Debug)]
#[must_use = "a search may have been stopped before it had the answer"]
pub struct Found<M> {
    moves: Option<Vec<M>>,
    outcome: Outcome,
}

impl<M> Found<M> {
    /// The moves from the start to a goal.
    pub fn moves(&self) -> Option<&[M]> {
        self.moves.as_deref()
    }

    /// What was proved. A shortest solution is [`Optimal`](Status::Optimal).
    pub fn status(&self) -> Status {
        self.outcome.status
    }

    /// What the search did.
    pub fn statistics(&self) -> &Statistics {
        &self.outcome.statistics
    }
}

/// What the threads of one pass over a game are to do.
struct Pass<'a, G: Game> {
    game: &'a G,
    query: &'a Query,
    cache: Option<(&'a Cache, Repeats)>,
    most_moves: Option<usize>,
    /// Whether that is the user's own limit, or within it.
    is_limited: bool,
    wanted: u128,
}

impl<G: Game> Search<G> {
    /// A search on one thread, with no limits.
    pub fn new(game: G) -> Self {
        Self { game, options: Options::default(), most_moves: None }
    }

    /// How many threads search, from 1 to 1,024. With several, which solution comes first may vary.
    pub fn threads(&mut self, threads: usize) -> &mut Self {
        self.options.threads = threads.clamp(1, 1024);
        self
    }

    /// As [`Solver::time_limit`](crate::Solver::time_limit).
    pub fn time_limit(&mut self, limit: impl Into<Option<Duration>>) -> &mut Self {
        self.options.time_limit = limit.into();
        self
    }

    /// As [`Solver::cancel_token`](crate::Solver::cancel_token).
    pub fn cancel_token(&mut self, token: impl Into<Option<CancelToken>>) -> &mut Self {
        self.options.token = token.into();
        self
    }

    /// The most memory for the states' [keys](Game::key). The default is 1 GiB, and 0 ignores them.
    pub fn cache_size(&mut self, bytes: usize) -> &mut Self {
        self.options.cache_bytes = bytes;
        self
    }

    /// Ends a count or a listing at this many solutions. `None` lifts the limit.
    pub fn limit(&mut self, solutions: impl Into<Option<u128>>) -> &mut Self {
        self.options.limit = solutions.into().unwrap_or(u128::MAX);
        self
    }

    /// Takes only sequences of up to so many moves as solutions. `None` lifts the limit.
    pub fn most_moves(&mut self, moves: impl Into<Option<usize>>) -> &mut Self {
        self.most_moves = moves.into();
        self
    }

    /// Finds one solution.
    pub fn first(&self) -> Result<Found<G::Move>, Error> {
        let (query, cache) = (self.query(), self.cache());
        let mut statistics = Statistics::default();
        let findings = self.pass(&query, &cache, Repeats::Skipped).run(&mut statistics, None);
        self.conclude(&query, findings, statistics)
    }

    /// Finds a solution of the fewest moves, by *iterative deepening* (IDA*): it searches under a
    /// limit, which it raises to the least that the [lower bound](Game::least_moves) leaves possible.
    pub fn shortest(&self) -> Result<Found<G::Move>, Error> {
        let (query, cache) = (self.query(), self.cache());
        let (mut pass, mut statistics) =
            (self.pass(&query, &cache, Repeats::Skipped), Statistics::default());
        pass.most_moves = Some(0);
        loop {
            let findings = pass.run(&mut statistics, None);
            let is_open =
                findings.cutoff <= self.most_moves.unwrap_or(usize::MAX).min(usize::MAX - 1);
            if !(findings.is_exhausted && findings.solution.is_none() && is_open) {
                let mut found = self.conclude(&query, findings, statistics)?;
                found.outcome.status =
                    found.moves.as_ref().map_or(found.status(), |_| Status::Optimal);
                return Ok(found);
            }
            pass.most_moves = Some(findings.cutoff);
        }
    }

    /// Counts the solutions.
    pub fn count(&self) -> Result<Outcome, Error> {
        self.tally(self.query(), Repeats::Counted, None)
    }

    /// Shows each solution, in the order of the moves. It uses one thread.
    pub fn all(&self, mut on_solution: impl FnMut(&[G::Move])) -> Result<Outcome, Error> {
        self.tally(self.query(), Repeats::Listed, Some(&mut on_solution))
    }

    /// Predicts the nodes and the time of a [`count`](Self::count), as
    /// [`Solver::estimate`](crate::Solver::estimate) does. Random paths cannot see what keys will save,
    /// so with those the range begins at the work that has been done already.
    pub fn estimate(&self, effort: Duration) -> Result<Option<Estimate>, Error> {
        /// The paths whose mean makes one sample.
        const DIVES: usize = 64;
        let (clock, mut trial) = (self.query(), self.query());
        let effort = effort.min(self.options.time_limit.map_or(effort, |limit| limit / 2));
        let options = Arc::make_mut(&mut trial.options);
        (options.time_limit, options.limit) = (Some(effort / 4), u128::MAX);
        let Outcome { status, statistics, .. } = self.tally(trial, Repeats::Counted, None)?;
        let (done, threads) = (statistics.nodes.max(1) as f64, self.options.threads);
        let (mut walk, mut random) = (Walk::new(&self.game, None, self.most_moves), Random::new(0));
        let (mut samples, mut stop, started) = (Vec::new(), clock.stop(), Instant::now());
        while status == Status::Stopped && (samples.is_empty() || started.elapsed() < effort / 2) {
            let mut sum = 0.0_f64;
            for _ in 0..DIVES {
                if stop.is_due() {
                    return Ok(None);
                } else if sum.is_finite() {
                    sum += walk.dive(&mut random, DEEPEST);
                }
            }
            samples.push(sum / DIVES as f64);
        }
        let mut nodes = Guess::of(samples.iter().copied()).at_least(done);
        nodes.low = if statistics.cache_hits > 0 { done } else { nodes.low };
        let time = |nodes: f64| nodes / done * statistics.elapsed.as_secs_f64();
        let seconds =
            Guess { low: time(nodes.low), likely: time(nodes.likely), high: time(nodes.high) };
        Ok(Some(Estimate { nodes, seconds, threads, samples: DIVES * samples.len() }))
    }

    /// Starts the clock.
    fn query(&self) -> Query {
        Query::new(Model::new().statement, self.options.clone().into(), &SpareKernel::default())
    }

    fn cache(&self) -> Option<Cache> {
        (self.options.cache_bytes > 0).then(|| Cache::new(self.options.cache_bytes))
    }

    fn pass<'a>(
        &'a self,
        query: &'a Query,
        cache: &'a Option<Cache>,
        repeats: Repeats,
    ) -> Pass<'a, G> {
        let wanted = if repeats == Repeats::Skipped { 1 } else { query.options.limit };
        let cache = cache.as_ref().map(|cache| (cache, repeats));
        Pass {
            game: &self.game,
            query,
            cache,
            most_moves: self.most_moves,
            is_limited: self.most_moves.is_some(),
            wanted,
        }
    }

    fn tally(
        &self,
        query: Query,
        repeats: Repeats,
        show: Option<&mut Show<G>>,
    ) -> Result<Outcome, Error> {
        let (cache, mut statistics) = (self.cache(), Statistics::default());
        let pass = self.pass(&query, &cache, repeats);
        let Findings { count, is_exhausted, .. } = pass.run(&mut statistics, show);
        let status = Status::of_total(&count, pass.wanted, !is_exhausted);
        let count = if count.reaches(pass.wanted) { pass.wanted.into() } else { count };
        query.outcome(status, count, statistics)
    }

    fn conclude(
        &self,
        query: &Query,
        Findings { solution: moves, is_exhausted, .. }: Findings<G::Move>,
        statistics: Statistics,
    ) -> Result<Found<G::Move>, Error> {
        if let Some(moves) = &moves
            && let Some(depth) = Walk::new(&self.game, None, None).overestimate(moves)
        {
            let left = moves.len() - depth;
            return Err(Error::InvalidRule(format!(
                "`least_moves` is no lower bound: after {depth} moves of a solution it is above the {left} that are left"
            )));
        }
        let count = u128::from(moves.is_some());
        let outcome = query.outcome(
            Status::of_count(count, 1, !is_exhausted),
            Count::from(count),
            statistics,
        )?;
        Ok(Found { moves, outcome })
    }
}

type Show<'a, G> = dyn FnMut(&[<G as Game>::Move]) + 'a;

impl<G: Game> Pass<'_, G> {
    /// Searches the whole game: on this thread if it is to `show` the solutions, and else on all.
    fn run(&self, statistics: &mut Statistics, show: Option<&mut Show<G>>) -> Findings<G::Move> {
        let findings = Mutex::new(Findings::default());
        let is_exhausted = if let Some(show) = show {
            let mut walker = Walker::new(self, &findings);
            let is_exhausted = walker.list(show);
            statistics.add(walker.statistics());
            is_exhausted
        } else {
            let pool = Pool::new(self.query, |_| Walker::new(self, &findings));
            let is_exhausted = pool.run(&mut VecDeque::from([Unit::whole()]), None, || {});
            statistics.add(pool.statistics());
            is_exhausted
        };
        Findings { is_exhausted, ..std::mem::take(&mut lock(&findings)) }
    }
}
