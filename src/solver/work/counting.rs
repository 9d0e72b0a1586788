//! Counts as work.

use super::{Deck, Session, fingerprint, largest_first};
use crate::solver::count::{Counter, Plan};
use crate::solver::pool::{Pool, lock};
use crate::solver::query::Interruption;
use crate::solver::{Outcome, Query, Statistics};

/// With this many units in each part, their differences in size nearly cancel.
const UNITS_PER_PART: usize = 12;
/// It costs a millisecond or two, and evens out a split into few parts.
const FEWEST_UNITS: usize = 256;
/// A search for a witness cannot be saved, so it is given up after about this many nodes.
const WITNESS_NODES: u64 = 1 << 18;

/// The plan of a count that can be stored, if there is anything to count, and the fingerprint.
fn plan(query: &Query) -> Result<(Option<Plan>, u64), Interruption> {
    let mut plan = Plan::new(query, &mut Statistics::default())?;
    if let Some(plan) = &mut plan {
        plan.tree.chooser.defers_auxiliaries = true;
        let descent = 2 * plan.tree.space.store.len() as u64;
        plan.witness_nodes = if query.options.is_eager { 6 } else { WITNESS_NODES + descent };
    }
    Ok((plan, fingerprint::of_count(query)?))
}

pub(super) fn cut(query: &Query, parts: usize) -> Result<Deck, Interruption> {
    let (plan, question) = plan(query)?;
    let mut units = Vec::new();
    if let Some(mut plan) = plan {
        units = plan.first_units(query, parts == 1, &mut Statistics::default())?;
        if parts > 1 {
            // Where the model falls apart, every unit counts again the parts that were not cut.
            let count = match plan.is_one_part() {
                true if query.options.is_eager => 3 * parts,
                true => (UNITS_PER_PART * parts).clamp(FEWEST_UNITS, Deck::MOST_UNITS),
                false => parts,
            };
            units = largest_first(plan.split(query, units, count)?);
        }
    }
    Ok(Deck { question, best: None, units })
}

pub(super) fn resume(session: &mut Session) -> Result<Outcome, Interruption> {
    let query = session.query;
    let (plan, question) = plan(query)?;
    session.admit(question)?;
    let Some(plan) = plan else {
        session.work.units.clear();
        return Ok(session.work.outcome()?);
    };
    *lock(&plan.tally) = session.work.tally.clone();
    let pool = Pool::new(query, || Counter::new(query, &plan));
    while session.goes_on() {
        let work = &mut *session.work;
        work.spell(&pool, session.every, || {});
        work.tally = lock(&plan.tally).clone();
        if work.tally.at_least() >= work.limit {
            work.units.clear();
        }
        session.pause(pool.statistics());
    }
    Ok(session.work.outcome()?)
}
