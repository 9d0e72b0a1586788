//! One thread's count: a depth-first search that multiplies where a node falls into components.
//!
//! To count one component, the others are fixed to their values in any one solution, a witness.
//! Then that component is fixed in the same way and the search goes on, with its count as a factor.
//! So a unit stays a path of facts, and the kernel and projections need know nothing of components.
//! The component that is counted first is half of the variables at most, which keeps the nesting
//! shallow.
//!
//! With a cache it branches in the cache's order and does without the kernel. What is fixed is in
//! no key, so a component has the same key whatever the witness of the others is.

use std::sync::Arc;

use super::backoff::Backoff;
use super::handover::{Handover, Reply};
use super::memo::{Memo, Memory};
use super::products::Products;
use super::{Plan, Tally};
use crate::count::Count;
use crate::fact::{Fact, Relation};
use crate::search::{Assignment, Components, Decision, Reached, Sieve, Stopped, Tree, Unit};
use crate::solver::pool::{Stretch, Worker};
use crate::solver::query::lock;
use crate::solver::{Query, Statistics};
use crate::var::VarId;

/// What has become of a node that was looked at for components.
enum Look {
    /// Something has been counted or refuted, and the node is to be left or visited again.
    Changed,
    /// It is to be branched on, with this decision if there is one.
    Whole(Option<Decision>),
}

pub(in crate::solver) struct Counter<'a> {
    query: &'a Query,
    plan: &'a Plan,
    tree: Tree,
    /// Those of the current unit.
    orbits: Arc<[Vec<Assignment>]>,
    products: Products,
    sieve: Option<Sieve>,
    handover: Option<Handover>,
    memo: Option<Memo>,
    components: Option<Components>,
    backoff: Backoff,
    /// The number of nodes before which no witness is looked for, after one took too long.
    next_witness: u64,
}

impl<'a> Counter<'a> {
    /// The most variables in a separator that is worth branching on.
    const WIDEST_SEPARATOR: usize = 8;
    /// Multiplying by no more ways than this, or with no more variables open, saves less than a
    /// look costs.
    const TRIFLE: usize = 4;
    /// A separator pays only where its sides have solutions to multiply: at most one node in this
    /// many fails.
    const NODES_PER_FAILURE: u64 = 4;
    /// After a search for a witness is given up, none is begun for this many times its nodes.
    const WITNESS_REST: u64 = 4;
    /// The cache makes short work of small components. Beside it, only this many variables, or this
    /// many values of one that is free, are worth a look.
    const TRIFLE_WITH_CACHE: usize = 64;

    pub(in crate::solver) fn new(query: &'a Query, plan: &'a Plan) -> Self {
        let handover = plan.packing.as_ref().map(|packing| Handover::new(query, packing));
        let (orbits, products, sieve, components, backoff, next_witness) = Default::default();
        let tree = plan.tree.clone();
        Self {
            query,
            plan,
            tree,
            orbits,
            products,
            sieve,
            handover,
            memo: None,
            components,
            backoff,
            next_witness,
        }
    }

    pub(in crate::solver) fn caching(
        query: &'a Query,
        plan: &'a Plan,
        memory: Arc<Memory>,
    ) -> Self {
        Self { handover: None, memo: Some(Memo::new(memory)), ..Self::new(query, plan) }
    }

    pub(super) fn memory(&self) -> Option<Arc<Memory>> {
        self.memo.as_ref().map(|memo| memo.memory.clone())
    }

    /// As [`Memo::gain`].
    pub(super) fn gain(&self) -> f64 {
        self.memo.as_ref().map_or(1.0, |memo| memo.gain(&self.tree))
    }

    /// As [`Memo::expected_work`].
    pub(super) fn expected_work(&self) -> Option<f64> {
        self.memo.as_ref()?.expected_work(&self.tree)
    }

    pub(super) fn cached_bytes(&self) -> usize {
        self.memo.as_ref().map_or(0, |memo| memo.bytes)
    }

    /// What it has found since this was last taken.
    pub(in crate::solver) fn take_tally(&mut self) -> Tally {
        std::mem::take(&mut self.products.tally)
    }

    /// Counts about so many nodes of the unit. Returns whether that was all.
    pub(in crate::solver) fn walk(&mut self, nodes: u64) -> Result<bool, Stopped> {
        let nodes = self.nodes() + nodes;
        while self.find_node() {
            if self.nodes() >= nodes {
                return Ok(false);
            }
            if self.tree.visit(&mut ())? {
                self.enter().inspect_err(|_| self.tree.impose([]))?;
            } else {
                self.handover.iter_mut().for_each(Handover::note_leaf);
            }
        }
        Ok(true)
    }

    #[inline]
    fn find_node(&mut self) -> bool {
        let limit = self.query.options.limit;
        let Some(memo) = &mut self.memo else {
            return self.products.find_node(&mut self.tree, limit);
        };
        let found = self.products.found().clone();
        let has_node = self.products.find_node(&mut self.tree, limit);
        memo.leave(
            &self.tree,
            if has_node { self.tree.space.store.level() } else { 0 },
            &found,
            limit,
        );
        has_node
    }

    /// Deals with a node that is consistent.
    #[inline]
    fn enter(&mut self) -> Result<(), Stopped> {
        if let Some((first_open, fact)) =
            self.memo.as_ref().and_then(|memo| memo.choose(&self.tree))
        {
            return self.expand_with_cache(first_open, fact);
        }
        match self.tree.choose() {
            Some(decision) => self.expand(decision)?,
            None => self.record_solution()?,
        }
        Ok(())
    }

    fn expand_with_cache(&mut self, first_open: usize, mut fact: Fact) -> Result<(), Stopped> {
        let store = &self.tree.space.store;
        let mut orbits =
            self.orbits.iter().flatten().map(|&(id, value)| Fact::raw(id, Relation::Equal, value));
        let is_next_value = self.tree.path.last().is_some_and(|step| step.fact.id == fact.id);
        let is_wide = store.domain(fact.id).size() > Self::TRIFLE_WITH_CACHE as u64;
        // Solutions all weigh the same once the facts of the orbits are decided.
        if let Some(undecided) = orbits.find(|&fact| store.is_undecided(fact)) {
            fact = undecided;
        } else if !is_next_value {
            let known = self
                .memo
                .as_mut()
                .and_then(|memo| memo.recall(&self.tree, &self.products, first_open));
            if let Some(solutions) = known {
                self.products.record(&solutions, self.divisor());
                return Ok(());
            }
            let open = self.tree.space.store.len() - first_open;
            if self.orbits.is_empty()
                && (self.backoff.is_due(open) || is_wide)
                && matches!(self.look(open)?, Look::Changed)
            {
                return Ok(());
            }
        }
        self.tree.descend(Decision { fact, is_auxiliary: false });
        Ok(())
    }

    /// What a solution's weight is divided by, once the facts of the orbits are decided.
    fn divisor(&self) -> u64 {
        let store = &self.tree.space.store;
        let held = |orbit: &Vec<_>| {
            orbit.iter().filter(|&&(id, value)| store.has(id, value)).count() as u64
        };
        self.orbits.iter().map(held).product()
    }

    fn record_solution(&mut self) -> Result<(), Stopped> {
        if self.sieve.as_mut().map_or(Ok(true), |sieve| sieve.passes(&self.tree.values()))? {
            self.products.record(&Count::ONE, self.divisor());
        }
        self.tree.drop_auxiliary_steps(self.products.floor());
        self.handover.iter_mut().for_each(Handover::note_leaf);
        Ok(())
    }

    /// Deals with a node that is neither a failure nor a solution.
    #[inline]
    fn expand(&mut self, decision: Decision) -> Result<(), Stopped> {
        let mut separator = None;
        if !decision.is_auxiliary && self.orbits.is_empty() && self.sieve.is_none() {
            match self.look_for_components()? {
                Look::Changed => return Ok(()),
                Look::Whole(cut) => separator = cut,
            }
        }
        let reply = match self.handover.as_mut().filter(|_| !decision.is_auxiliary) {
            Some(handover) => handover.offer(&mut self.tree, self.sieve.as_mut())?,
            None => Reply::Declined,
        };
        match reply {
            Reply::Counted(tally) => {
                tally.terms().for_each(|(ways, divisor)| self.products.record(ways, divisor));
            }
            Reply::Forced(fact) | Reply::Try(fact) if self.tree.chooser.defers(fact.id) => {
                self.tree.descend(separator.unwrap_or(decision))
            }
            Reply::Forced(fact) => self.tree.impose([fact]),
            Reply::Try(fact) => {
                self.tree.descend(separator.unwrap_or(Decision { fact, ..decision }))
            }
            Reply::Declined => self.tree.descend(separator.unwrap_or(decision)),
        }
        Ok(())
    }

    #[inline]
    fn look_for_components(&mut self) -> Result<Look, Stopped> {
        let open = self.tree.chooser.remaining(&self.tree.space.store).map(<[_]>::len).sum();
        if self.backoff.is_due(open) { self.look(open) } else { Ok(Look::Whole(None)) }
    }

    fn look(&mut self, open: usize) -> Result<Look, Stopped> {
        let components = self.components.get_or_insert_with(|| Components::new(&self.tree.space));
        components.find(&self.tree);
        let (store, chooser) = (&self.tree.space.store, &self.tree.chooser);
        let is_plain = self.memo.is_none();
        let free = &components.free;
        let is_wide = |&id: &VarId| store.domain(id).size() > Self::TRIFLE_WITH_CACHE as u64;
        if free.iter().any(|id| is_plain || is_wide(id)) {
            let ways: Count = free.iter().map(|&id| store.domain(id).size()).product();
            let facts = free
                .iter()
                .map(|&id| Fact::raw(id, Relation::Equal, store.domain(id).min))
                .collect();
            self.backoff.record(open, ways > Self::TRIFLE as u128);
            self.products.set_aside(&mut self.tree, facts, &ways);
            return Ok(Look::Changed);
        }
        if let Some(halves) = components
            .halves()
            .filter(|halves| is_plain || halves[0].len() > Self::TRIFLE_WITH_CACHE)
        {
            let look = self.begin_half(halves)?;
            self.backoff.record(open, open > Self::TRIFLE && matches!(look, Look::Changed));
            return Ok(look);
        }
        let is_loose = is_plain && Self::NODES_PER_FAILURE * self.tree.failures <= self.tree.nodes;
        let is_usable = |separator: &&[VarId]| {
            separator.len() <= Self::WIDEST_SEPARATOR
                && separator.iter().all(|&id| chooser.is_essential(id))
        };
        let separator = components.separator().filter(|_| is_loose).filter(is_usable);
        let id = separator.and_then(|separator| {
            separator.iter().copied().min_by_key(|&id| store.domain(id).size())
        });
        self.backoff.record(open, id.is_some());
        let fact = id.map(|id| Fact::raw(id, Relation::AtMost, store.domain(id).min));
        Ok(Look::Whole(fact.map(|fact| Decision { fact, is_auxiliary: false })))
    }

    /// Begins to count the first half, unless the node has no solution or none is soon found.
    fn begin_half(&mut self, halves: [Vec<VarId>; 2]) -> Result<Look, Stopped> {
        if self.tree.nodes < self.next_witness {
            return Ok(Look::Whole(None));
        }
        let (mut witness, patience) = (Vec::new(), self.plan.witness_nodes);
        match self.tree.witness(patience, &mut witness)? {
            Reached::Solution => {}
            Reached::Exhausted => return Ok(Look::Changed),
            Reached::Paused => {
                self.next_witness = self.tree.nodes + Self::WITNESS_REST * patience;
                return Ok(Look::Whole(None));
            }
        }
        let [counted, others] = halves.map(|vars| {
            let essential = vars.into_iter().filter(|&id| self.tree.chooser.is_essential(id));
            essential
                .map(|id| Fact::raw(id, Relation::Equal, witness[id.index()]))
                .collect::<Vec<_>>()
        });
        self.products.begin_component(&mut self.tree, counted, Count::ZERO);
        self.tree.impose(others);
        Ok(Look::Changed)
    }
}

impl Worker for Counter<'_> {
    type Place = Tree;

    fn tree(&mut self) -> &mut Tree {
        &mut self.tree
    }

    fn begin(&mut self, unit: &Unit) -> Result<(), Stopped> {
        if let Some(group) = self.plan.sieved_classes() {
            self.sieve.get_or_insert_with(|| Sieve::new(group, self.query.stop())).begin(unit);
        }
        self.handover.iter_mut().for_each(|handover| handover.begin(unit, self.sieve.as_mut()));
        self.orbits = unit.orbits.clone();
        self.memo.iter_mut().for_each(|memo| memo.abandon(usize::MAX));
        self.products.begin(&mut self.tree, unit)
    }

    fn advance(&mut self) -> Result<Stretch, Stopped> {
        let is_done = self.walk(self.query.options.tuning.counting_stretch);
        let mut total = lock(&self.plan.tally);
        total.absorb(&self.take_tally());
        Ok(match is_done? {
            true => Stretch::UnitDone,
            false if total.reaches(self.query.options.limit) => Stretch::Enough,
            false => Stretch::Unfinished,
        })
    }

    fn donate(&mut self, unit: &Unit) -> Option<Unit> {
        let branch = self.products.donate(&mut self.tree, unit)?;
        let level = self.tree.path[branch.path.len() - 1].level as usize;
        self.memo.iter_mut().for_each(|memo| memo.abandon(level));
        Some(branch)
    }

    fn rest(&self, unit: &Unit) -> Vec<Unit> {
        vec![self.products.rest(&self.tree, unit)]
    }

    fn share_left(&mut self) -> f64 {
        self.tree.share_left() + self.products.share_waiting()
    }

    fn work(&mut self) -> u64 {
        let of_cache = self.memo.as_ref().map_or(0, |memo| memo.work(&self.tree));
        self.tree.work() + of_cache + self.handover.as_ref().map_or(0, Handover::work)
    }

    fn statistics(&self) -> Statistics {
        let mut statistics =
            self.handover.as_ref().map(|handover| handover.statistics.clone()).unwrap_or_default();
        statistics.add_tree(&self.tree);
        statistics.cache_hits = self.memo.as_ref().map_or(0, |memo| memo.hits);
        statistics
    }

    #[inline]
    fn nodes(&self) -> u64 {
        self.tree.nodes + self.handover.as_ref().map_or(0, |handover| handover.statistics.nodes)
    }
}
