//! Decides, by trying both, whether a count is faster with the cache or without.
//!
//! The count begins without. Between its stretches, a trial counts the same units from their start
//! with the cache, for a small share of the work that grows with what the cache saves. If the trial
//! finishes, or is clearly the faster, what it has found and left replaces the count's, and all
//! threads go on with it. Otherwise it has cost that share, and is dropped once it has used some memory.
//! As in a portfolio, no choice follows the clock.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use super::counter::Counter;
use super::memo::Memory;
use super::plan::Plan;
use super::tally::Tally;
use crate::count::Count;
use crate::search::{Cache, Frontier, Statistics, Stopped, Unit};
use crate::solver::pool::{Pool, Worker};
use crate::solver::query::{Query, lock};

/// The trial's work for each unit of one of the count's threads, where nothing repeats.
const LEAST_SHARE: f64 = 0.01;
/// The [gain](super::memo::Memo::gain) that earns it as much work as that thread. A node of the kernel
/// is about this many times cheaper than one that is looked up.
const EVEN_GAIN: f64 = 256.0;
/// After this much work, some two seconds, a trial that has not won needs more and more gain for its share.
const PATIENCE: f64 = 2e7;
/// With less gain than this, a trial that seems faster has only been lucky.
const LEAST_GAIN: f64 = 4.0;
/// How many times as fast the trial must find solutions, and how many it must have found.
const LEAD: u64 = 4;
const FEWEST_SOLUTIONS: u128 = 1024;
/// The memory after which a trial without gain is dropped. More would catch later repeats.
const TRIAL_BYTES: usize = 1 << 23;
/// The nodes between two of its looks at its work, and the work in its longest turn.
const STRETCH: u64 = 32;
const LONGEST_TURN: u64 = 1 << 19;

/// A count with the cache on one thread, which keeps what it finds to itself.
struct Trial<'a> {
    /// `None` until it has earned the work of being set up.
    counter: Option<Counter<'a>>,
    /// The first has been begun, once there is a counter.
    units: VecDeque<Unit>,
    tally: Tally,
    /// What it and the count had been given when they began.
    given: [Count; 2],
    work: u64,
}

enum Verdict {
    Open,
    Won,
    Lost,
}

impl<'a> Trial<'a> {
    fn gain(&self) -> f64 {
        self.counter.as_ref().map_or(1.0, Counter::gain)
    }

    /// The work that it deserves for each unit of one thread's. This holds for all of the count so
    /// far, so that a gain which shows late is followed up at once.
    fn share(&self) -> f64 {
        let fading = PATIENCE / PATIENCE.max(self.work as f64);
        (self.gain() / EVEN_GAIN * fading).clamp(LEAST_SHARE, 1.0)
    }

    /// Does the work that it is owed, now that the count's threads have done `their_work` in all.
    fn take_turn(
        &mut self,
        query: &'a Query,
        plan: &'a Plan,
        their_work: u64,
    ) -> Result<Verdict, Stopped> {
        let (of_one, end) = (their_work / query.options.threads as u64, self.work + LONGEST_TURN);
        if of_one < (query.options.tuning.cache_delay)(Frontier::size(&plan.tree.space)) {
            return Ok(Verdict::Open);
        }
        while self.counter.is_none() || self.work < end.min((self.share() * of_one as f64) as u64) {
            self.advance(query, plan)?;
            let is_savable =
                self.counter.as_mut().is_some_and(|counter| counter.tree().is_savable());
            if self.units.is_empty() || is_savable && self.has_won(query, plan, their_work) {
                return Ok(Verdict::Won);
            }
        }
        let is_large =
            self.counter.as_ref().is_some_and(|counter| counter.cached_bytes() > TRIAL_BYTES);
        Ok(if is_large && self.gain() < LEAST_GAIN { Verdict::Lost } else { Verdict::Open })
    }

    fn advance(&mut self, query: &'a Query, plan: &'a Plan) -> Result<(), Stopped> {
        let Some(counter) = &mut self.counter else {
            let frontier = Frontier::new(&query.statement, &plan.tree.space)?;
            let memory =
                Arc::new(Memory { frontier, cache: Cache::new(query.options.cache_bytes) });
            return self
                .counter
                .insert(Counter::caching(query, plan, memory))
                .begin(&self.units[0]);
        };
        let before = counter.work();
        let is_done = counter.walk(STRETCH)?;
        self.work += counter.work() - before;
        self.tally.absorb(&counter.take_tally());
        if is_done {
            self.units.pop_front();
            self.units.front().map_or(Ok(()), |unit| counter.begin(unit))?;
        }
        Ok(())
    }

    fn has_won(&self, query: &Query, plan: &Plan, their_work: u64) -> bool {
        let found = self.tally.at_least();
        let ours = found.saturating_sub(&self.given[0]);
        let theirs = lock(&plan.tally).at_least().saturating_sub(&self.given[1]);
        let is_faster = &ours * &their_work.into() > &theirs * &(LEAD * self.work).into();
        found.reaches(query.options.limit)
            || !query.options.tuning.tries_cache_first
            || is_faster && ours >= FEWEST_SOLUTIONS && self.gain() >= LEAST_GAIN
    }
}

/// The threads of a count, whose workers are `W` until the cache has proved its worth.
pub(in crate::solver) struct Race<'a, W> {
    query: &'a Query,
    plan: &'a Plan,
    plain: Pool<'a, W>,
    trial: Option<Trial<'a>>,
    cached: Option<(Pool<'a, Counter<'a>>, Arc<Memory>)>,
    /// Of a trial that has ended.
    statistics: Statistics,
}

impl<'a, W: Worker> Race<'a, W> {
    /// A count that has the plan's tally so far, with `units` left. Without them, the trial counts
    /// the whole question afresh, which spares it the units' symmetry.
    pub(in crate::solver) fn new(
        query: &'a Query,
        plan: &'a Plan,
        plain: Pool<'a, W>,
        units: Option<&VecDeque<Unit>>,
    ) -> Self {
        let may_cache = query.options.cache_bytes > 0 && plan.classes.is_none();
        let so_far = lock(&plan.tally).clone();
        let given = so_far.at_least();
        let (units, tally) = match units {
            Some(units) => (units.clone(), so_far),
            None => ([Unit::whole()].into(), Tally::default()),
        };
        let trial = (may_cache && !units.is_empty()).then(|| Trial {
            counter: None,
            given: [tally.at_least(), given],
            units,
            tally,
            work: 0,
        });
        Self { query, plan, plain, trial, cached: None, statistics: Statistics::default() }
    }

    /// As [`Pool::run`]. The plan's tally is what has been found outside the units.
    pub(in crate::solver) fn run(
        &mut self,
        units: &mut VecDeque<Unit>,
        pause: Option<Instant>,
    ) -> bool {
        if let Some((pool, _)) = &self.cached {
            return pool.run(units, pause, || {});
        }
        let (query, plan, mut winner) = (self.query, self.plan, None);
        let is_finished = self.plain.run(units, pause, || {
            let Some(trial) = &mut self.trial else { return };
            let verdict = trial.take_turn(query, plan, self.plain.work()).unwrap_or(Verdict::Lost);
            if !matches!(verdict, Verdict::Open) {
                trial.counter.iter().for_each(|counter| self.statistics.add(counter.statistics()));
                winner = self.trial.take().filter(|_| matches!(verdict, Verdict::Won));
                winner.iter().for_each(|_| self.plain.recall());
            }
        });
        match winner {
            // A count that has reached its limit has dismissed the threads, and has its answer.
            Some(trial) if !is_finished && !lock(&plan.tally).reaches(query.options.limit) => {
                self.take_over(trial, units, pause)
            }
            _ => is_finished,
        }
    }

    fn take_over(
        &mut self,
        trial: Trial<'a>,
        units: &mut VecDeque<Unit>,
        pause: Option<Instant>,
    ) -> bool {
        let (query, plan) = (self.query, self.plan);
        let mut counter = trial.counter.expect("a trial that has won has counted");
        *units = trial.units;
        if let Some(begun) = units.pop_front() {
            counter.rest(&begun).into_iter().for_each(|unit| units.push_front(unit));
        }
        let is_enough = trial.tally.reaches(query.options.limit);
        *lock(&plan.tally) = trial.tally;
        let memory = counter.memory().expect("a trial caches");
        let (shared, efforts) = (memory.clone(), counter.tree().space.efforts.clone());
        let pool = Pool::new(query, move |_| {
            let mut counter = Counter::caching(query, plan, shared.clone());
            counter.tree().space.retire_idle_propagators(&efforts);
            counter
        });
        let (pool, _) = self.cached.insert((pool, memory));
        let left: f64 = units.iter().map(Unit::whole_share).sum();
        query.report(|progress| progress.fraction = Some((1.0 - left).clamp(0.0, 1.0)));
        units.is_empty() || !is_enough && pool.run(units, pause, || {})
    }

    /// What the count has remembered, if it has turned to the cache.
    pub(in crate::solver) fn memory(&self) -> Option<Arc<Memory>> {
        self.cached.as_ref().map(|(_, memory)| memory.clone())
    }

    pub(in crate::solver) fn statistics(&self) -> Statistics {
        let mut total = self.plain.statistics();
        total.add(self.statistics.clone());
        self.trial
            .iter()
            .flat_map(|trial| &trial.counter)
            .for_each(|counter| total.add(counter.statistics()));
        if let Some((pool, _)) = &self.cached {
            total.add(pool.statistics());
        }
        total
    }
}
