//! Counting: plans the units, has a pool count them, and adds up.

mod backoff;
mod counter;
mod handover;
mod plan;
mod products;
mod tally;

use std::time::Instant;

use super::estimate::sampling::{self, Sample};
use super::pool::{Pool, lock};
use super::query::Interruption;
use super::{Outcome, Query, Statistics, Status};
use crate::error::Error;
use crate::search::{Stopped, Strategy};
use crate::solver::enumerate::{FEW, PATIENCE};
use crate::solver::find::{Opening, SpareKernel};
pub(super) use counter::Counter;
pub(super) use plan::Plan;
pub(super) use tally::Tally;

/// A count that the opening can finish with this many solutions needs no plan.
const HANDFUL: u128 = 16;

pub(super) fn count(query: &Query, kernel: &mut SpareKernel) -> Result<Outcome, Error> {
    let mut count = Count { query, found: 0, statistics: Statistics::default() };
    let is_stopped = match count.run(kernel) {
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

/// Samples, until the given time, the search that a count would make.
pub(super) fn sample(query: &Query, until: Instant) -> Result<Vec<Sample>, Interruption> {
    let statistics = &mut Statistics::default();
    let Some(plan) = Plan::new(query, statistics)? else { return Ok(vec![Sample::default()]) };
    let units = plan.first_units(query, false, statistics)?;
    Ok(sampling::sample(query, units, until, || Counter::new(query, &plan))?)
}

struct Count<'a> {
    query: &'a Query,
    /// There are at least this many.
    found: u128,
    statistics: Statistics,
}

impl Count<'_> {
    fn run(&mut self, kernel: &mut SpareKernel) -> Result<(), Interruption> {
        if self.open(kernel)? {
            return Ok(());
        }
        let Some(plan) = Plan::new(self.query, &mut self.statistics)? else { return Ok(()) };
        let is_watched = self.query.options.on_progress.is_some();
        let mut units = plan.first_units(self.query, is_watched, &mut self.statistics)?.into();
        let pool = Pool::new(self.query, || Counter::new(self.query, &plan));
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
    fn open(&mut self, kernel: &mut SpareKernel) -> Result<bool, Stopped> {
        let (query, limit) = (self.query, self.query.options.limit);
        let (wanted, work) = match limit {
            0 => return Ok(true),
            _ if query.options.up_to_symmetry && limit > 1 => return Ok(false),
            1..=FEW => (limit, u64::MAX),
            _ if query.options.is_eager || query.packing()?.is_none() => return Ok(false),
            _ => (HANDFUL, PATIENCE / 8),
        };
        let mut opening = Opening::new(query, Strategy::Free, wanted, std::mem::take(kernel))?;
        let mut samples = Vec::new();
        let is_all = opening.sample(query, wanted, work, &mut samples);
        *kernel = opening.close(&mut self.statistics).1;
        self.found = samples.len() as u128;
        Ok(is_all? || self.found == limit)
    }
}
