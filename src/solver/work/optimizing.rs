//! Optimisations as work.
//!
//! The units are searched by plain branch and bound, whose place can be saved. The portfolio of
//! [`Solver::optimize`](crate::Solver::optimize) takes turns with it: that finds good bounds much
//! sooner, and often the proof too, but only its solutions are saved.

use super::{Best, Goal, Partition, Session, fingerprint, largest_first};
use crate::error::Error;
use crate::model::Solution;
use crate::search::{Incumbent, Member, RawSolution, Strategy, Terms, Tree, Unit, split};
use crate::solver::optimize::{Announcer, Method, UnitOptimizer, first_incumbent, reseeded};
use crate::solver::pool::Pool;
use crate::solver::query::Interruption;
use crate::solver::{Outcome, Query};

/// With this many units in each part, their differences in size nearly cancel.
const UNITS_PER_PART: usize = 16;
/// The portfolios of all the parts search the same whole model, so each gets only this much work
/// for a unit of its branch and bound's.
const WEIGHT_IN_A_PART: f64 = 1.0 / 8.0;

/// The root, unless propagation has left nothing to search.
fn root(query: &Query) -> Result<Option<Tree>, Interruption> {
    query.statement.require_cost()?;
    let obstacle = if query.options.limit < u128::MAX {
        "a limit on its solutions"
    } else if query.statement.has_later_objectives() {
        "several objectives"
    } else {
        return Ok(query.whole_tree()?);
    };
    Err(Error::InvalidRequest(format!(
        "an optimisation that is split or saved cannot have {obstacle}"
    ))
    .into())
}

/// A copy of the root whose paths can be stored.
fn storable(tree: &Tree) -> Tree {
    let mut tree = tree.clone();
    tree.chooser.defers_auxiliaries = true;
    tree
}

fn best_of(query: &Query, incumbent: &Incumbent) -> Option<Best> {
    let best = incumbent.best()?;
    let objective = query.statement.objective_for(best.cost);
    Some(Best { cost: best.cost, objective, values: best.values[1..].to_vec() })
}

pub(super) fn cut(query: &Query, parts: usize) -> Result<Partition, Interruption> {
    let question = fingerprint::of(query, Goal::Optimize)?;
    let mut partition =
        Partition { question, best: None, tally: Default::default(), units: Vec::new() };
    let Some(tree) = root(query)? else { return Ok(partition) };
    if parts == 1 {
        return Ok(Partition { units: vec![Unit::whole()], ..partition });
    }
    let (mut portfolio, incumbent) =
        (Method::FREE.portfolio(query, tree.clone(), (0, 1)), Incumbent::default());
    while portfolio.nodes() < query.options.tuning.first_bound_nodes
        && !portfolio.improve(&incumbent)?
    {}
    incumbent.best().map(|best| query.verified(RawSolution::clone(&best))).transpose()?;
    partition.best = best_of(query, &incumbent);
    if !incumbent.is_proved() {
        let mut tree = storable(&tree);
        tree.bound = query.readout().bound(&incumbent);
        let count = (UNITS_PER_PART * parts).min(Partition::MOST_UNITS);
        partition.units =
            largest_first(split(&mut tree, vec![Unit::whole()], count, 0.0, |_| None)?);
    }
    Ok(partition)
}

pub(super) fn resume(
    session: &mut Session,
    strategy: Strategy,
    on_better: &mut dyn FnMut(&Solution),
) -> Result<Outcome, Interruption> {
    let (query, incumbent) = (session.query, first_incumbent(session.query));
    session.admit(fingerprint::of(query, Goal::Optimize)?)?;
    let Some(tree) = root(query)? else {
        session.work.units.clear();
        return Ok(session.work.outcome()?);
    };
    if let Some(best) = &session.work.best {
        incumbent.offer(checked(query, best)?);
    }
    let mut announcer = Announcer::new(query, on_better);
    announcer.catch_up(&incumbent);
    let (method, weight) = match session.work.parts.len() == session.work.split.parts {
        true => (Method { strategy, restarts: query.options.restarts }, 1.0),
        false => (Method::FREE, WEIGHT_IN_A_PART),
    };
    // The portfolios of each part, and of each resumed run, should try something else.
    let salt = fingerprint::of_units(session.work.units.make_contiguous());
    let pool = Pool::new(query, |thread| {
        let mut worker = UnitOptimizer::new(query, storable(&tree), &incumbent);
        if method.is_one_tree() {
            worker = worker.in_stated_order(query, thread);
        } else {
            let others = method.portfolio(
                query,
                reseeded(query, &tree, salt ^ thread as u64),
                (thread, query.options.threads),
            );
            let terms = Terms::turns_of(query.options.tuning.optimizing_turn);
            worker.portfolio.add(Box::new(others), Terms { weight, ..terms });
        }
        worker
    });
    while session.goes_on() {
        let units = session.work.units.clone();
        session.work.search_for(&pool, session.every, || announcer.announce(&incumbent));
        announcer.catch_up(&incumbent);
        announcer.soundness().inspect_err(|_| session.work.units = units)?;
        session.work.best = best_of(query, &incumbent);
        if incumbent.is_proved() {
            session.work.units.clear();
        }
        session.pause(pool.statistics());
    }
    Ok(announcer.conclude(session.work.outcome()?, &incumbent)?)
}

/// A stored solution with its true cost, if it keeps the rules.
fn checked(query: &Query, best: &Best) -> Result<RawSolution, Error> {
    let values = [&[0], &best.values[..]].concat();
    let stored = RawSolution { cost: query.statement.cost_of(&values), values };
    match query.breach(&stored) {
        None => Ok(stored),
        Some(what) => Err(Error::InvalidWork(format!("the stored solution breaks {what}"))),
    }
}
