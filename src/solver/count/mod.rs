//! Counting: plans the units, has a pool count them, and adds up.

mod backoff;
mod counter;
mod handover;
mod joining;
mod memo;
mod plan;
mod products;
mod race;
mod seeker;
mod tally;

use std::sync::Arc;

use super::pool::Pool;
use super::query::{Interruption, lock};
use super::{Outcome, Query, Statistics, Status, find};
use crate::count::Count;
use crate::error::Error;
use crate::search::Stopped;
pub(super) use counter::Counter;
pub(super) use joining::{JoinPlan, JoiningCounter, limits};
pub(super) use memo::Memory;
pub(super) use plan::Plan;
pub(super) use race::Race;
pub(super) use tally::Tally;

/// Up to this many solutions are sooner found one by one than a count is planned.
const HANDFUL: u128 = 16;

pub(super) fn count(query: &Query) -> Result<Outcome, Error> {
    let mut count = Counting { query, found: Count::ZERO, statistics: Statistics::default() };
    let is_stopped = match count.run() {
        Ok(()) => false,
        Err(Interruption::Stopped) => true,
        Err(Interruption::Error(error)) => return Err(error),
    };
    let limit = query.options.limit;
    let found = if count.found.reaches(limit) { limit.into() } else { count.found };
    query.outcome(Status::of_total(&found, limit, is_stopped), found, count.statistics)
}

/// Counts into the plan's tally, to the end or to the limit. Returns the cache, if it has turned to one.
pub(super) fn run(
    query: &Query,
    plan: &Plan,
    statistics: &mut Statistics,
) -> Result<Option<Arc<Memory>>, Interruption> {
    let is_watched = query.options.on_progress.is_some();
    let (units, seeker) = plan.first_units(query, is_watched, statistics)?;
    plan.add_fixed_points(query)?;
    let mut race =
        Race::new(query, plan, Pool::new(query, |_| JoiningCounter::new(query, plan)), None);
    let is_finished = race.run_seeking(units, seeker);
    statistics.add(race.statistics());
    match is_finished || lock(&plan.tally).reaches(query.options.limit) {
        true => Ok(race.memory()),
        false => Err(Interruption::Stopped),
    }
}

struct Counting<'a> {
    query: &'a Query,
    /// There are at least this many.
    found: Count,
    statistics: Statistics,
}

impl Counting<'_> {
    fn run(&mut self) -> Result<(), Interruption> {
        if self.find_few()? {
            return Ok(());
        }
        let Some(plan) = Plan::new(self.query, &mut self.statistics)? else { return Ok(()) };
        let counted = run(self.query, &plan, &mut self.statistics);
        let limit = self.query.options.limit;
        self.found = lock(&plan.tally).at_least().max(self.found.clone());
        match counted {
            Err(Interruption::Stopped) if self.found.reaches(limit) => {}
            Err(interruption) => return Err(interruption),
            Ok(_) if !self.found.reaches(limit) => self.found = plan.total()?,
            Ok(_) => {}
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
        self.found = (found.len() as u64).into();
        Ok(is_all? || self.found == limit)
    }
}
