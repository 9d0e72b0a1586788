//! Decides, by trying both, whether a count is faster with the cache or without.
//!
//! The count begins without. Between its stretches, a trial counts the same units from their start
//! with the cache, for a small share of the work that grows with what the cache saves. If the trial
//! finishes, or is clearly the faster, what it has found and left replaces the count's, and all
//! threads go on with it. Otherwise it has cost that share, and is dropped once it has used some memory.
//! A [`Seeker`] may meanwhile have the count start again with symmetries.
//! As in a portfolio, no choice follows the clock.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use super::counter::Counter;
use super::memo::Memory;
use super::plan::Plan;
use super::seeker::Seeker;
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
/// Against the general engine, whose nodes are nearly as dear, this much gain earns it that. Half of
/// [`LEAST_GAIN`] is taken off first, since nearly any search repeats itself a little.
const EVEN_GAIN_WITHOUT_KERNEL: f64 = 16.0;
/// After this much work, some two seconds, a trial that has not won needs more and more gain for its share.
const PATIENCE: f64 = 2e7;
/// How many times its expected work a trial may take on that promise alone.
const OVERRUN: f64 = 8.0;
/// A large trial without gain is kept if it promises to take only this many times what the count has.
const HOPE: f64 = 4.0;
/// With less gain than this, a trial that seems faster has only been lucky.
const LEAST_GAIN: f64 = 4.0;
/// How many times as fast the trial must find solutions, and how many it must have found.
const LEAD: u64 = 4;
const FEWEST_SOLUTIONS: u128 = 1024;
/// The memory after which a trial without gain is dropped. More catches later repeats, and is given
/// where there is no kernel to beat.
const TRIAL_BYTES: usize = 1 << 23;
const TRIAL_BYTES_WITHOUT_KERNEL: usize = 1 << 26;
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
    /// The work of the count when it last started again.
    their_start: u64,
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

    /// What the whole trial should take, if its keys promise to be few and it has yet to prove that wrong.
    /// Keys may repeat only late, so once the count has taken as long, the two get equal shares.
    fn promised_work(&self) -> Option<f64> {
        self.counter.as_ref()?.expected_work().filter(|&work| (self.work as f64) < OVERRUN * work)
    }

    /// The work that it deserves for each unit of one thread's. This holds for all of the count so
    /// far, so that a gain which shows late is followed up at once.
    fn share(&self, plan: &Plan, their_work: u64) -> f64 {
        if self.promised_work().is_some_and(|work| their_work as f64 >= work) {
            return 1.0;
        }
        let fading = PATIENCE / PATIENCE.max(self.work as f64);
        let earned = match plan.packing {
            Some(_) => self.gain() / EVEN_GAIN,
            None => (self.gain() - LEAST_GAIN / 2.0) / EVEN_GAIN_WITHOUT_KERNEL,
        };
        (earned * fading).clamp(LEAST_SHARE, 1.0)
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
        while self.counter.is_none()
            || self.work < end.min((self.share(plan, of_one) * of_one as f64) as u64)
        {
            self.advance(query, plan)?;
            let is_savable =
                self.counter.as_mut().is_some_and(|counter| counter.tree().is_savable());
            if self.units.is_empty() || is_savable && self.has_won(query, plan, their_work) {
                return Ok(Verdict::Won);
            }
        }
        let most = if plan.packing.is_some() { TRIAL_BYTES } else { TRIAL_BYTES_WITHOUT_KERNEL };
        let is_large = self.counter.as_ref().is_some_and(|counter| counter.cached_bytes() > most);
        let is_idle = self.gain() < LEAST_GAIN
            && self.promised_work().is_none_or(|work| work > HOPE * of_one as f64);
        Ok(if is_large && is_idle { Verdict::Lost } else { Verdict::Open })
    }

    fn advance(&mut self, query: &'a Query, plan: &'a Plan) -> Result<(), Stopped> {
        let Some(counter) = &mut self.counter else {
            let mut frontier = Frontier::new(&query.statement, &plan.tree.space)?;
            if query.options.symmetry {
                frontier.find_renaming(&query.statement, &plan.tree.space)?;
            }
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

    /// Whether it has the answer.
    fn is_over(&self, query: &Query) -> bool {
        self.units.is_empty() || self.tally.reaches(query.options.limit)
    }

    fn has_won(&self, query: &Query, plan: &Plan, their_work: u64) -> bool {
        let (found, their_work) = (self.tally.at_least(), their_work - self.their_start);
        let ours = found.saturating_sub(&self.given[0]);
        let theirs = lock(&plan.tally).at_least().saturating_sub(&self.given[1]);
        let is_faster = &ours * &their_work.into() > &theirs * &(LEAD * self.work).into();
        found.reaches(query.options.limit)
            || !query.options.tuning.tries_cache_first
            || is_faster
                && their_work >= self.their_start / 2
                && ours >= FEWEST_SOLUTIONS
                && self.gain() >= LEAST_GAIN
    }
}

/// The threads of a count, whose workers are `W` until the cache has proved its worth.
pub(in crate::solver) struct Race<'a, W> {
    query: &'a Query,
    plan: &'a Plan,
    plain: Pool<'a, W>,
    trial: Option<Trial<'a>>,
    cached: Option<(Pool<'a, Counter<'a>>, Arc<Memory>)>,
    seeker: Option<Seeker<'a>>,
    /// The units that it has found, on which the count is to start again.
    restart: Option<Vec<Unit>>,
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
        let is_searchable = !units.is_empty() && units.iter().all(|unit| unit.tile.is_none());
        let trial = (may_cache && is_searchable).then(|| Trial {
            counter: None,
            given: [tally.at_least(), given],
            units,
            tally,
            work: 0,
            their_start: 0,
        });
        Self {
            query,
            plan,
            plain,
            trial,
            cached: None,
            seeker: None,
            restart: None,
            statistics: Statistics::default(),
        }
    }

    /// Runs to the end, and starts again whenever the seeker has better units. The trial goes on regardless.
    pub(super) fn run_seeking(&mut self, mut units: Vec<Unit>, seeker: Seeker<'a>) -> bool {
        let (query, plan) = (self.query, self.plan);
        self.seeker = Some(seeker);
        loop {
            let is_finished = self.run(&mut units.into(), None);
            let is_over = is_finished || self.cached.is_some() || query.stop().is_due();
            let better = self.restart.take().filter(|_| !is_over);
            let Some(Ok(better)) =
                better.map(|it| plan.weighed(it, query.options.on_progress.is_some()))
            else {
                return is_finished;
            };
            (units, *lock(&plan.tally)) = (better, Tally::default());
            query.report(|progress| progress.fraction = Some(0.0));
        }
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
            if self.restart.is_some() || winner.is_some() {
                return;
            }
            let work = self.plain.work();
            let verdict = self
                .trial
                .as_mut()
                .map(|trial| trial.take_turn(query, plan, work).unwrap_or(Verdict::Lost));
            if let Some(seeker) = &mut self.seeker {
                let better = match &self.trial {
                    _ if !matches!(verdict, Some(Verdict::Won)) => seeker.look(
                        work,
                        self.trial.is_none() && query.options.cache_bytes > 0,
                        false,
                    ),
                    Some(trial) if !trial.is_over(query) => seeker.last_look(work),
                    _ => Ok(None),
                };
                self.restart = better.unwrap_or(None);
            }
            if self.restart.is_some() {
                self.trial.iter_mut().for_each(|trial| trial.their_start = work);
                self.plain.recall();
            } else if let Some(verdict @ (Verdict::Won | Verdict::Lost)) = verdict {
                let trial = self.trial.take();
                let counter = trial.as_ref().and_then(|trial| trial.counter.as_ref());
                counter.inspect(|counter| self.statistics.add(counter.statistics()));
                winner = trial.filter(|_| matches!(verdict, Verdict::Won));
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
