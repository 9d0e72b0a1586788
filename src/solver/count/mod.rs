//! Counting: plans the units, has a pool count them, and adds up.

mod backoff;
mod counter;
mod handover;
mod joining;
mod plan;
mod products;
mod tally;

use super::pool::Pool;
use super::query::{Interruption, lock};
use super::{Outcome, Query, Statistics, Status, find};
use crate::error::Error;
use crate::search::Stopped;
pub(super) use counter::Counter;
pub(super) use joining::{JoinPlan, JoiningCounter};
pub(super) use plan::Plan;
pub(super) use tally::Tally;

/// Up to this many solutions are sooner found one by one than a count is planned.
const HANDFUL: u128 = 16;

pub(super) fn count(query: &Query) -> Result<Outcome, Error> {
    let mut count = Count { query, found: 0, statistics: Statistics::default() };
    let is_stopped = match count.run() {
        Ok(()) => false,
        Err(Interruption::Stopped) => true,
        Err(Interruption::Error(error)) => return Err(error),
    };
    let found = count.found.min(query.options.limit);
    Ok(query.outcome(
        Status::of_count(found, query.options.limit, is_stopped),
        found,
        count.statistics,
    ))
}

struct Count<'a> {
    query: &'a Query,
    /// There are at least this many.
    found: u128,
    statistics: Statistics,
}

impl Count<'_> {
    fn run(&mut self) -> Result<(), Interruption> {
        if self.find_few()? {
            return Ok(());
        }
        let Some(plan) = Plan::new(self.query, &mut self.statistics)? else { return Ok(()) };
        let is_watched = self.query.options.on_progress.is_some();
        let mut units = plan.first_units(self.query, is_watched, &mut self.statistics)?.into();
        plan.add_fixed_points(self.query)?;
        let pool = Pool::new(self.query, |_| JoiningCounter::new(self.query, &plan));
        let is_finished = pool.run(&mut units, None, || {});
        self.statistics.add(pool.statistics());
        let tally = lock(&plan.tally);
        self.found = self.found.max(tally.at_least());
        if self.found < self.query.options.limit && !is_finished {
            return Err(Interruption::Stopped);
        }
        if self.found < self.query.options.limit || self.query.options.limit == u128::MAX {
            self.found = tally.total()?;
        }
        Ok(())
    }

    /// Looks for a few solutions, where that is cheap or all that is asked. Returns whether it
    /// has settled the question.
    fn find_few(&mut self) -> Result<bool, Stopped> {
        let (query, limit) = (self.query, self.query.options.limit);
        let (wanted, work) = match limit {
            0 => return Ok(true),
            _ if query.options.up_to_symmetry && limit > 1 => return Ok(false),
            1..=find::FEW => (limit, u64::MAX),
            _ if query.packing()?.is_none() => return Ok(false),
            _ => (HANDFUL, query.options.tuning.counting_trial),
        };
        let (found, is_all) = find::some(query, wanted, work, &mut self.statistics);
        self.found = found.len() as u128;
        Ok(is_all? || self.found == limit)
    }
}
