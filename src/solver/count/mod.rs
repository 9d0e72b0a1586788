//! Counting: plans the units, has a crew count them, and adds up.

mod counter;
mod factoring;
mod handover;
mod tally;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::opening::{Opening, SpareKernel};
use super::packing::Packing;
use super::pool::{Crew, lock};
use super::query::Interruption;
use super::sampling::{self, Sample};
use super::solutions::{FEW, PATIENCE};
use super::{Outcome, Query, Statistics, Status, symmetry};
use crate::error::Error;
use crate::search::{Group, Parts, Stopped, Strategy, Tree, Unit, orbit_units, weigh};
use counter::Counter;
use tally::Tally;

/// A count that the opening can finish with this many solutions needs no plan.
const HANDFUL: u128 = 16;
/// The dives that size up the units for a progress report, and the size below which it is not worth it.
const DIVES: usize = 1024;
const LEAST_BITS_TO_WEIGH: f32 = 56.0;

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
    let Some((plan, units)) = Plan::new(query, &mut Statistics::default())? else {
        return Ok(vec![Sample::default()]);
    };
    Ok(sampling::sample(query, units.into(), until, || Counter::new(query, &plan))?)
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
        let Some((plan, mut units)) = Plan::new(self.query, &mut self.statistics)? else {
            return Ok(());
        };
        let crew = Crew::new(self.query, || Counter::new(self.query, &plan));
        let is_finished = crew.run(&mut units, None, || {});
        self.statistics.add(crew.statistics());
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
            ..=FEW => (limit, u64::MAX),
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

/// What the counters of one question share.
pub(super) struct Plan {
    /// At its root.
    tree: Tree,
    packing: Option<Arc<Packing>>,
    /// If classes are counted, not solutions.
    classes: Option<Arc<Group>>,
    tally: Mutex<Tally>,
}

impl Plan {
    /// The plan and its first units, or `None` if propagation has left nothing to count.
    fn new(
        query: &Query,
        statistics: &mut Statistics,
    ) -> Result<Option<(Self, VecDeque<Unit>)>, Interruption> {
        let Some(tree) = query.tree()? else { return Ok(None) };
        let is_declared = query.options.symmetry && !query.statement.symmetries.is_empty();
        // Weighted counts do not multiply, and parts save more than symmetry does.
        let is_used = query.options.up_to_symmetry
            || (is_declared && (query.options.is_eager || is_one_part(&tree)));
        let group = if is_used { symmetry::checked_group(query, statistics)? } else { None };
        let mut units = vec![Unit::whole()];
        if let Some(group) = &group {
            let mut scout = tree.clone();
            units = orbit_units(&mut scout, group)?;
            if query.options.on_progress.is_some() && tree.bits() >= LEAST_BITS_TO_WEIGH {
                weigh(&mut scout, &mut units, DIVES)?;
            }
        }
        let classes = group.filter(|_| query.options.up_to_symmetry);
        if classes.is_some() {
            units.iter_mut().for_each(|unit| (unit.factor, unit.orbits) = (1, Arc::default()));
        }
        let plan =
            Self { tree, packing: query.packing()?.cloned(), classes, tally: Mutex::default() };
        Ok(Some((plan, units.into())))
    }
}

fn is_one_part(tree: &Tree) -> bool {
    let mut parts = Parts::new(&tree.space);
    parts.find(tree);
    parts.free.is_empty() && parts.halves().is_none()
}
