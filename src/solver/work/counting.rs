//! Counts as work.

use super::older::tile_cubes;
use super::{Goal, Partition, Session, Work, fingerprint, largest_first, pause_after};
use crate::solver::count::{JoiningCounter, Plan, Race, Tally};
use crate::solver::pool::Pool;
use crate::solver::query::{Interruption, lock};
use crate::solver::{Outcome, Query, Statistics};

/// The plan of a count that can be stored, if there is anything to count, and the fingerprint.
fn plan(query: &Query) -> Result<(Option<Plan>, u64), Interruption> {
    let mut plan = Plan::new(query, &mut Statistics::default())?;
    if let Some(plan) = &mut plan {
        plan.tree.chooser.defers_auxiliaries = true;
        plan.witness_nodes =
            (query.options.tuning.witness_nodes)(plan.tree.space.store.len() as u64);
    }
    Ok((plan, fingerprint::of(query, Goal::Count)?))
}

pub(super) fn cut(query: &Query, parts: usize) -> Result<Partition, Interruption> {
    let (plan, question) = plan(query)?;
    let (mut units, mut tally) = (Vec::new(), Tally::default());
    if let Some(mut plan) = plan {
        units = plan.lasting_units(query, parts == 1, &mut Statistics::default())?;
        plan.add_fixed_points(query)?;
        tally = lock(&plan.tally).clone();
        let join = plan.join().filter(|_| parts > 1);
        if let Some(tiles) = join.and_then(|join| join.split(query, &units, parts)) {
            units = tiles;
        } else if parts > 1 {
            let tuning = query.options.tuning;
            // Where the model falls apart, every unit counts again the components that were not cut.
            let count = match plan.is_one_component() {
                true => (tuning.units_per_part * parts)
                    .clamp(tuning.fewest_units, Partition::MOST_UNITS),
                false => parts,
            };
            units = largest_first(plan.split(query, units, count)?);
        }
    }
    Ok(Partition { question, best: None, tally, units })
}

pub(super) fn resume(session: &mut Session) -> Result<Outcome, Interruption> {
    let query = session.query;
    let (plan, question) = plan(query)?;
    session.admit(question)?;
    let Some(plan) = plan else {
        session.work.units.clear();
        return Ok(session.work.outcome()?);
    };
    // The work may have been cut by a symmetry that is none.
    plan.usable_group(query, &mut Statistics::default())?;
    *lock(&plan.tally) = session.work.tally.clone();
    plan.join().inspect(|join| tile_cubes(join, &mut session.work.units));
    let pool = Pool::new(query, |_| JoiningCounter::new(query, &plan));
    // The cache is of little use under symmetry and of none in a tile. Work that holds every part
    // can do without both.
    let Work { units, parts, split, .. } = &*session.work;
    let starts_afresh = parts.len() == split.parts
        && units.iter().any(|unit| !unit.orbits.is_empty() || unit.tile.is_some());
    let mut race = Race::new(query, &plan, pool, (!starts_afresh).then_some(units));
    while session.goes_on() {
        let work = &mut *session.work;
        race.run(&mut work.units, Some(pause_after(session.every)));
        work.tally = lock(&plan.tally).clone();
        if work.tally.reaches(work.limit) {
            work.units.clear();
        }
        session.pause(race.statistics());
    }
    Ok(session.work.outcome()?)
}
