//! One thread's count: a depth-first search that multiplies where a node falls into parts.
//!
//! To count one part, the others are fixed to their values in any one solution, a witness. Then that
//! part is fixed in the same way and the search goes on, with its count as a factor. So a unit stays
//! a path of facts, and the kernel and projections need know nothing of parts. The part that is
//! counted first is half of the variables at most, which keeps the nesting shallow.

use super::factoring::Factoring;
use super::handover::Handover;
use super::{Plan, Tally};
use crate::fact::{Fact, Relation};
use crate::search::{Branch, Decision, Parts, Sieve, Stopped, Tree, Unit};
use crate::solver::pool::{Stretch, Worker, lock};
use crate::solver::{Query, Statistics};
use crate::var::VarId;

/// A product of the counts of parts, and the level on which the last of them was set aside.
#[derive(Clone, Copy)]
struct Factor {
    value: u128,
    level: usize,
}

/// What has become of a node that was looked at for parts.
enum Look {
    /// Something has been counted or refuted, and the node is to be left or visited again.
    Changed,
    /// It is to be branched on, with this decision if there is one.
    Whole(Option<Decision>),
}

pub(super) struct Counter<'a> {
    query: &'a Query,
    plan: &'a Plan,
    tree: Tree,
    unit: Unit,
    /// What has not been handed in.
    tally: Tally,
    factors: Vec<Factor>,
    sieve: Option<Sieve>,
    handover: Option<Handover>,
    parts: Option<Parts>,
    factoring: Factoring,
}

impl<'a> Counter<'a> {
    /// The most variables in a waist that is worth branching on.
    const WIDEST_WAIST: usize = 8;

    pub(super) fn new(query: &'a Query, plan: &'a Plan) -> Self {
        let handover = plan.packing.as_ref().map(|packing| Handover::new(query, packing));
        let (tree, unit, (tally, factors, sieve, parts, factoring)) =
            (plan.tree.clone(), Unit::whole(), Default::default());
        Self { query, plan, tree, unit, tally, factors, sieve, handover, parts, factoring }
    }

    fn factor_on(&self, level: usize) -> u128 {
        self.factors.iter().rfind(|factor| factor.level <= level).map_or(1, |factor| factor.value)
    }

    fn factor(&self) -> u128 {
        self.factors.last().map_or(1, |factor| factor.value)
    }

    /// Counts a stretch of what lies beneath the first `floor` steps. Returns whether that was all.
    fn walk(&mut self, floor: usize) -> Result<bool, Stopped> {
        let nodes = self.nodes() + if self.query.options.is_eager { 3 } else { 4096 };
        while self.tree.find_node(floor) {
            let level = self.tree.space.store.level();
            while self.factors.pop_if(|factor| factor.level > level).is_some() {}
            if self.nodes() >= nodes {
                return Ok(false);
            }
            let decision = if self.tree.visit(&mut ())? { Some(self.tree.choose()) } else { None };
            match decision {
                Some(Some(decision)) => {
                    self.expand(decision).inspect_err(|_| self.tree.impose([]))?
                }
                Some(None) => self.record_solution(floor),
                None => self.handover.iter_mut().for_each(Handover::note_leaf),
            }
        }
        Ok(true)
    }

    fn record_solution(&mut self, floor: usize) {
        let store = &self.tree.space.store;
        let held = |orbit: &Vec<_>| {
            orbit.iter().filter(|&&(id, value)| store.has(id, value)).count() as u64
        };
        if self.sieve.as_mut().is_none_or(|sieve| sieve.passes(&self.tree.values())) {
            self.tally.add(self.factor(), self.unit.orbits.iter().map(held).product());
        }
        self.tree.drop_spare_steps(floor);
        self.handover.iter_mut().for_each(Handover::note_leaf);
    }

    /// Deals with a node that is neither a failure nor a solution.
    #[inline]
    fn expand(&mut self, mut decision: Decision) -> Result<(), Stopped> {
        if !decision.is_spare && self.unit.orbits.is_empty() && self.sieve.is_none() {
            match self.look_for_parts()? {
                Look::Changed => return Ok(()),
                Look::Whole(waist) => decision = waist.unwrap_or(decision),
            }
        }
        let factor = self.factor();
        if let Some(handover) = self.handover.as_mut().filter(|_| !decision.is_spare)
            && let Some(tally) = handover.count(&mut self.tree, self.sieve.as_mut())?
        {
            self.tally.absorb(&tally, factor);
        } else {
            self.tree.descend(decision);
        }
        Ok(())
    }

    #[inline]
    fn look_for_parts(&mut self) -> Result<Look, Stopped> {
        let open = self.tree.chooser.remaining(&self.tree.space.store).map(<[_]>::len).sum();
        if self.factoring.is_due(open) { self.look(open) } else { Ok(Look::Whole(None)) }
    }

    fn look(&mut self, open: usize) -> Result<Look, Stopped> {
        let parts = self.parts.get_or_insert_with(|| Parts::new(&self.tree.space));
        parts.find(&self.tree);
        let (store, chooser) = (&self.tree.space.store, &self.tree.chooser);
        let free = &parts.free;
        if !free.is_empty() {
            let ways = free
                .iter()
                .fold(1, |ways: u128, &id| ways.saturating_mul(store.domain(id).size().into()));
            let facts = free
                .iter()
                .map(|&id| Fact::raw(id, Relation::Equal, store.domain(id).min))
                .collect();
            self.factoring.record(open, ways > 4);
            self.set_aside(facts, ways);
            return Ok(Look::Changed);
        }
        if let Some(halves) = parts.halves() {
            self.factoring.record(open, open > 4);
            return self.count_half(halves).map(|()| Look::Changed);
        }
        // Cutting a model at its waist pays only where the halves have solutions to multiply.
        let is_loose = 4 * self.tree.failures <= self.tree.nodes;
        let is_usable = |waist: &&[VarId]| {
            waist.len() <= Self::WIDEST_WAIST && waist.iter().all(|&id| chooser.is_essential(id))
        };
        let waist = parts.waist().filter(|_| is_loose).filter(is_usable);
        let id =
            waist.and_then(|waist| waist.iter().copied().min_by_key(|&id| store.domain(id).size()));
        self.factoring.record(open, id.is_some());
        let fact = id.map(|id| Fact::raw(id, Relation::AtMost, store.domain(id).min));
        Ok(Look::Whole(fact.map(|fact| Decision { fact, is_spare: false })))
    }

    /// Counts the first half and sets it aside, unless the node has no solution.
    fn count_half(&mut self, halves: [Vec<VarId>; 2]) -> Result<(), Stopped> {
        let Some(witness) = self.tree.witness()? else { return Ok(()) };
        let [counted, others] = halves.map(|vars| {
            let essential = vars.into_iter().filter(|&id| self.tree.chooser.is_essential(id));
            essential
                .map(|id| Fact::raw(id, Relation::Equal, witness[id.index()]))
                .collect::<Vec<_>>()
        });
        let (floor, mark) = self.tree.nest(others);
        let outer = (std::mem::take(&mut self.tally), std::mem::take(&mut self.factors));
        let mut walked = Ok(false);
        while matches!(walked, Ok(false)) && self.tally.at_least() < self.query.options.limit {
            walked = self.walk(floor);
        }
        let ways = self.tally.at_least();
        (self.tally, self.factors) = outer;
        self.tree.unnest(mark);
        walked?;
        self.set_aside(counted, ways);
        Ok(())
    }

    /// Fixes a part that has `ways` solutions to one of them.
    fn set_aside(&mut self, facts: Vec<Fact>, ways: u128) {
        let factor = Factor {
            value: self.factor().saturating_mul(ways),
            level: self.tree.space.store.level(),
        };
        self.factors.push(factor);
        self.tree.impose(facts);
    }
}

impl Worker for Counter<'_> {
    fn tree(&mut self) -> &mut Tree {
        &mut self.tree
    }

    fn begin(&mut self, unit: Unit) {
        self.tree.begin_unit(&unit);
        self.handover.iter_mut().for_each(|handover| handover.begin(&unit));
        self.sieve = self.plan.classes.as_ref().map(|group| Sieve::new(group, &unit));
        self.factors = vec![Factor { value: unit.factor, level: 0 }];
        self.unit = unit;
    }

    fn advance(&mut self) -> Result<Stretch, Stopped> {
        let is_done = self.walk(0);
        let mut total = lock(&self.plan.tally);
        total.absorb(&std::mem::take(&mut self.tally), 1);
        Ok(match is_done? {
            true => Stretch::UnitDone,
            false if total.at_least() >= self.query.options.limit => Stretch::Enough,
            false => Stretch::Unfinished,
        })
    }

    fn unit_for(&self, branch: Branch) -> Unit {
        Unit { factor: self.factor_on(branch.level), ..self.unit.piece(branch.path, branch.share) }
    }

    fn statistics(&self) -> Statistics {
        let mut statistics =
            self.handover.as_ref().map(|handover| handover.statistics.clone()).unwrap_or_default();
        statistics.add_tree(&self.tree);
        statistics
    }

    #[inline]
    fn nodes(&self) -> u64 {
        self.tree.nodes + self.handover.as_ref().map_or(0, |handover| handover.statistics.nodes)
    }
}
