//! Looks for symmetries that nobody has declared, once a count has lasted long enough to pay for that.
//!
//! Each look gets a share of the work so far, and one that runs out is made again later with more. If
//! random dives show that units cut by the symmetries are clearly less work, the count starts again on them.

use super::Plan;
use crate::automorphisms::Allowance;
use crate::count::Count;
use crate::search::{Cutting, Forecast, Frontier, Group, Stopped, Unit, orbit_units};
use crate::solver::{Query, symmetry};

/// The steps of an [`Allowance`] that the finder gets for each unit of the count's work: about a fifth of its time.
const STEPS_PER_WORK: u64 = 8;
/// A cut gets this part of those, since it may prove no gain, or up to this many times them where
/// the search is predicted to be vast.
const FOR_A_CUT: (u64, u64) = (3, 8);
/// The count's work for each unit that is spent on dives.
const WORK_PER_DIVE: u64 = 32;
const FEWEST_DIVES: usize = 8;
/// How many times as much work has been done at each look as at the one before.
const GROWTH: u64 = 4;
/// Weighted solutions are slower to count, and dives are rough, so less is no gain.
const LEAST_GAIN: f64 = 1.5;

/// A last look is made as if after this much work, at the least.
const WORK_OF_A_LAST_LOOK: u64 = 1 << 21;

pub(super) struct Seeker<'a> {
    query: &'a Query,
    plan: &'a Plan,
    /// The work at which it next looks.
    due: u64,
    /// The order of the declared group whose whole gain the first units have.
    declared: Count,
    /// Those that the count has begun with.
    units: Vec<Unit>,
    group: Option<Group>,
    is_narrow: Option<bool>,
}

impl<'a> Seeker<'a> {
    pub(super) fn new(query: &'a Query, plan: &'a Plan, units: &[Unit], declared: Count) -> Self {
        let due = match query.options.symmetry && !query.options.up_to_symmetry {
            true => (query.options.tuning.symmetry_delay)(Frontier::size(&plan.tree.space)),
            false => u64::MAX,
        };
        let units = if plan.join().is_some() { vec![Unit::whole()] } else { units.to_vec() };
        Self { query, plan, due, declared, units, group: None, is_narrow: None }
    }

    /// As [`look`](Self::look), before a count is stored, estimated or left to the cache. It cannot start again after that.
    pub(super) fn last_look(&mut self, work: u64) -> Result<Option<Vec<Unit>>, Stopped> {
        let better = self.look(work.max(WORK_OF_A_LAST_LOOK), false, true);
        self.due = u64::MAX;
        better
    }

    /// Better units for the whole count, if it is time to look and there are any.
    ///
    /// Cuts spoil what a narrow model gains from the cache and from components, so that is left alone
    /// unless the cache `has_failed` on it.
    pub(super) fn look(
        &mut self,
        work: u64,
        has_failed: bool,
        is_last: bool,
    ) -> Result<Option<Vec<Unit>>, Stopped> {
        if self.due == u64::MAX || work < self.due && !is_last {
            return Ok(None);
        }
        let (query, plan) = (self.query, self.plan);
        let is_checked = query.options.tuning.tries_symmetry_first;
        let steps =
            if is_checked { STEPS_PER_WORK * work } else { Cutting::Weighted.first_steps() };
        self.due = GROWTH * work;
        if is_checked && !has_failed {
            let is_narrow = self
                .is_narrow
                .map_or_else(|| Frontier::is_narrow(&query.statement, &plan.tree.space), Ok)?;
            if *self.is_narrow.insert(is_narrow) {
                return Ok(None);
            }
        }
        if self.group.is_none() {
            self.group = symmetry::found_group(query, &mut Allowance::new(steps, query.stop()))?;
        }
        let Some(group) = &self.group else { return Ok(None) };
        if group.order() <= self.declared || plan.is_joined_despite(query, group) {
            self.due = u64::MAX;
            return Ok(None);
        }
        let before = self.nodes(&self.units, work)?;
        // A node takes a step at the least.
        let least = if is_checked && !is_last { steps / FOR_A_CUT.0 } else { steps };
        let steps = ((before / 16.0) as u64).clamp(least, FOR_A_CUT.1 * steps);
        let mut allowance = Allowance::new(steps, query.stop());
        let cutting = if plan.may_weigh(query) { Cutting::Weighted } else { Cutting::Single };
        let units = orbit_units(&mut plan.tree.clone(), group, cutting, &mut allowance)?;
        if !allowance.is_spent() {
            self.due = u64::MAX;
        }
        let is_better = !is_checked
            || cutting == Cutting::Single && !units.iter().any(|unit| unit.factor == 1)
            || LEAST_GAIN * self.nodes(&units, work)? <= before;
        Ok(is_better.then(|| {
            self.units.clone_from(&units);
            units
        }))
    }

    /// A guess at the nodes of some units, from dives into each in turn.
    fn nodes(&self, units: &[Unit], work: u64) -> Result<f64, Stopped> {
        let mut forecast = Forecast::new(self.plan.tree.clone());
        while !units.is_empty()
            && (forecast.dives < FEWEST_DIVES as f64
                || forecast.spent() < (work / WORK_PER_DIVE) as f64)
        {
            units.iter().try_for_each(|unit| forecast.dive(unit))?;
        }
        Ok(forecast.sum / forecast.dives.max(1.0) * units.len() as f64)
    }
}
