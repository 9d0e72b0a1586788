//! Optimisations as work.
//!
//! The units are searched by plain branch and bound, whose place can be saved. The search of
//! [`Solver::optimize`](crate::Solver::optimize) takes turns with it, over the whole model: it finds
//! good bounds much sooner, and often the proof too, but only its solutions are saved.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use super::{Best, Deck, Session, fingerprint, largest_first};
use crate::error::Error;
use crate::fact::{Fact, Relation};
use crate::model::Solution;
use crate::random::{Random, mix};
use crate::search::{Improver, Incumbent, Reached, Stopped, Strategy, Tree, Unit, split};
use crate::solver::optimize::{BranchAndBound, Herald, is_one_tree};
use crate::solver::pool::{Pool, Stretch, Worker};
use crate::solver::query::Interruption;
use crate::solver::{Outcome, Query, Statistics};
use crate::var::VarId;

const UNITS_PER_PART: usize = 16;
/// The nodes spent on a first bound. Without one, most units would hold only poor solutions.
const OPENING_NODES: u64 = 1 << 14;
/// Every part has a scout for the same whole model, so each gets only one part in this many of
/// the time of its units.
const THRIFT_IN_A_PART: f64 = 8.0;

/// The root and a record for its solutions, unless propagation has left nothing to search.
fn start(query: &Query) -> Result<Option<(Tree, Incumbent)>, Interruption> {
    query.statement.require_cost()?;
    if query.options.limit < u128::MAX {
        let why = "an optimisation that is split or saved cannot have a limit on its solutions";
        return Err(Error::InvalidRequest(why.into()).into());
    }
    Ok(query.whole_tree()?.zip(query.posted()?.cost.map(Incumbent::new)))
}

/// A copy of the root whose paths can be stored.
fn storable(tree: &Tree) -> Tree {
    let mut tree = tree.clone();
    tree.chooser.defers_auxiliaries = true;
    tree
}

fn best_of(query: &Query, incumbent: &Incumbent) -> Option<Best> {
    let values = incumbent.best()?;
    let cost = incumbent.cost_of(&values);
    let objective = query.statement.objective_for(cost);
    Some(Best { cost, objective, values: values[1..query.statement.domains.len()].to_vec() })
}

pub(super) fn cut(query: &Query, parts: usize) -> Result<Deck, Interruption> {
    let question = fingerprint::of_optimization(query);
    let mut deck = Deck { question, best: None, units: Vec::new() };
    let Some((tree, incumbent)) = start(query)? else { return Ok(deck) };
    if parts == 1 {
        return Ok(Deck { units: vec![Unit::whole()], ..deck });
    }
    let mut opening = Improver::new(tree.clone(), Strategy::Free, None, &incumbent, 0);
    let (nodes, mut is_proved) = (if query.options.is_eager { 1 } else { OPENING_NODES }, false);
    while !is_proved && opening.trees().map(|tree| tree.nodes).sum::<u64>() < nodes {
        is_proved = opening.advance(&incumbent)?;
    }
    deck.best = best_of(query, &incumbent);
    if !is_proved {
        let mut tree = storable(&tree);
        tree.bound = incumbent.bound();
        let count = (UNITS_PER_PART * parts).min(Deck::MOST_UNITS);
        deck.units = largest_first(split(&mut tree, vec![Unit::whole()], count, 0.0, |_| None)?);
    }
    Ok(deck)
}

pub(super) fn resume(
    session: &mut Session,
    strategy: Strategy,
    on_better: &mut dyn FnMut(&Solution),
) -> Result<Outcome, Interruption> {
    let query = session.query;
    session.admit(fingerprint::of_optimization(query))?;
    let Some((tree, incumbent)) = start(query)? else {
        session.work.units.clear();
        return Ok(session.work.outcome()?);
    };
    if let Some(best) = &session.work.best {
        incumbent.offer(complete(tree.clone(), best)?.into());
    }
    let mut herald = Herald::new(query, on_better);
    herald.catch_up(&incumbent);
    let is_whole = session.work.parts.len() == session.work.split.parts;
    // The scouts of each part, and of each resumed run, should try something else.
    let salt = fingerprint::of_units(session.work.units.make_contiguous());
    let (hired, is_proved) = (AtomicUsize::new(0), AtomicBool::new(false));
    let pool = Pool::new(query, || {
        let (mut root, thread) = (tree.clone(), hired.fetch_add(1, Relaxed));
        root.chooser.random = Random::new(query.options.seed ^ mix(salt ^ thread as u64));
        let (strategy, restarts) =
            if is_whole { (strategy, query.options.restarts) } else { (Strategy::Free, None) };
        let scout = (!is_one_tree(query, strategy))
            .then(|| Improver::new(root, strategy, restarts, &incumbent, thread));
        Pair {
            bounder: BranchAndBound::new(query, storable(&tree), &incumbent),
            scout,
            incumbent: &incumbent,
            is_proved: &is_proved,
            thrift: if is_whole { 1.0 } else { THRIFT_IN_A_PART },
            debt: 0.0,
        }
    });
    while session.goes_on() {
        session.work.spell(&pool, session.every, || herald.announce(&incumbent));
        herald.catch_up(&incumbent);
        session.work.best = best_of(query, &incumbent);
        if is_proved.load(Relaxed) {
            session.work.units.clear();
        }
        session.pause(pool.statistics());
    }
    Ok(Outcome { count: herald.count, solution: herald.best, ..session.work.outcome()? })
}

/// Checks a stored solution, and adds the values of the variables that rules made for themselves.
fn complete(mut tree: Tree, best: &Best) -> Result<Vec<i64>, Interruption> {
    let values = best.values.iter().zip(1..);
    tree.impose(values.map(|(&value, id)| Fact::raw(VarId(id), Relation::Equal, value)));
    match tree.advance(0, u64::MAX, u64::MAX)? {
        Reached::Solution => Ok(tree.values()),
        _ => Err(Error::InvalidWork("the stored solution breaks the model's rules".into()).into()),
    }
}

/// One thread's branch and bound within units, and its scout.
struct Pair<'a> {
    bounder: BranchAndBound<'a>,
    /// `None` if it would only repeat the bounder's search.
    scout: Option<Improver>,
    incumbent: &'a Incumbent,
    /// A scout has proved the incumbent to be the best of all.
    is_proved: &'a AtomicBool,
    /// How many times the scout's time the bounder gets.
    thrift: f64,
    /// The seconds that the bounder is owed.
    debt: f64,
}

impl Worker for Pair<'_> {
    fn tree(&mut self) -> &mut Tree {
        self.bounder.tree()
    }

    fn begin(&mut self, unit: &Unit) -> Result<(), Stopped> {
        self.bounder.begin(unit)
    }

    fn advance(&mut self) -> Result<Stretch, Stopped> {
        let started = Instant::now();
        let stretch = self.bounder.advance()?;
        self.debt -= started.elapsed().as_secs_f64();
        while let Some(scout) =
            self.scout.as_mut().filter(|_| self.debt < 0.0 && stretch == Stretch::Unfinished)
        {
            let started = Instant::now();
            if scout.advance(self.incumbent)? {
                self.is_proved.store(true, Relaxed);
                return Ok(Stretch::Enough);
            }
            self.debt += self.thrift * started.elapsed().as_secs_f64();
        }
        Ok(stretch)
    }

    fn donate(&mut self, unit: &Unit) -> Option<Unit> {
        self.bounder.donate(unit)
    }

    fn rest(&self, unit: &Unit) -> Unit {
        self.bounder.rest(unit)
    }

    fn statistics(&self) -> Statistics {
        let mut statistics = self.bounder.statistics();
        self.scout.iter().flat_map(Improver::trees).for_each(|tree| statistics.add_tree(tree));
        statistics
    }

    fn nodes(&self) -> u64 {
        let scouted = self.scout.iter().flat_map(Improver::trees).map(|tree| tree.nodes);
        self.bounder.nodes() + scouted.sum::<u64>()
    }
}
