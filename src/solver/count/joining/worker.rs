//! One thread's count: joins the units that are tiles, and has a [`Counter`] search the others.

use std::sync::Arc;

use super::units::limits;
use crate::count::Count;
use crate::fact::{Fact, Relation};
use crate::packed::{Join, Joiner, Layout, PARTS, Tile};
use crate::search::{Statistics, Stopped, Tree, Unit};
use crate::solver::Query;
use crate::solver::count::{Counter, Plan, Tally};
use crate::solver::pool::{Stretch, Worker};
use crate::solver::query::lock;

/// A joiner's nodes that take as long as one of a counter's, with the subtree that it hands over.
const NODES_PER_STEP: u64 = 512;
/// Those that take as long as a unit of work.
const NODES_PER_WORK: u64 = 32;

pub(in crate::solver) struct JoiningCounter<'a> {
    query: &'a Query,
    plan: &'a Plan,
    counter: Counter<'a>,
    /// From the first tile on.
    joiner: Option<Joiner>,
    /// That of the latest tile, with its join if this question has a network that fits it.
    layout: Option<(Arc<Layout>, Option<Arc<Join>>)>,
    /// The factor of the current unit and its share for each tuple, if it is a tile.
    joined: Option<(Count, f64)>,
    /// What the counter has found so far of a tuple that the joiner has declined. It is handed in
    /// only whole, since a unit cannot name a part of a tuple.
    searched: Option<Tally>,
}

impl<'a> JoiningCounter<'a> {
    pub(in crate::solver) fn new(query: &'a Query, plan: &'a Plan) -> Self {
        let (joiner, layout, joined, searched) = Default::default();
        Self { query, plan, counter: Counter::new(query, plan), joiner, layout, joined, searched }
    }

    fn join_of(&mut self, layout: &Arc<Layout>) -> Option<Arc<Join>> {
        self.layout.take_if(|(known, _)| !Arc::ptr_eq(known, layout));
        let make = || {
            let packing = self.plan.packing.as_ref()?;
            let live = packing.masks_of(&self.plan.tree.space.store);
            Join::new(layout.clone(), packing, &live).map(Arc::new)
        };
        self.layout.get_or_insert_with(|| (layout.clone(), make())).1.clone()
    }

    /// The tiles that the joiner has left, the next last.
    fn tiles(&self) -> &[Tile] {
        self.joiner.as_ref().map_or(&[], Joiner::left)
    }

    fn unit(&self, tile: Tile) -> Unit {
        let (factor, share_per_tuple) = self.joined.clone().unwrap_or_default();
        Unit::of_tile(share_per_tuple * tile.tuples(), tile, factor)
    }

    /// Goes on with the current tile, and returns what it has finished, in [`PARTS`].
    fn join(&mut self) -> Result<Count, Stopped> {
        let Some(joiner) = &mut self.joiner else { return Ok(Count::default()) };
        let stretch = self.query.options.tuning.counting_stretch;
        let Some((layout, cube, weight)) = joiner.declined() else {
            return Ok(joiner.count(NODES_PER_STEP * stretch).into());
        };
        let mut found = match self.searched.take() {
            Some(found) => found,
            None => {
                let rule_out = |(id, value)| Fact::raw(id, Relation::NotEqual, value);
                let path = layout.excluded(cube).map(rule_out);
                self.counter.begin(&Unit::whole().piece(path, 0.0))?;
                Tally::default()
            }
        };
        let is_done = self.counter.walk(stretch);
        found.absorb(&self.counter.take_tally());
        if !is_done? {
            self.searched = Some(found);
            return Ok(Count::default());
        }
        joiner.skip();
        Ok(&found.at_least() * &weight.into())
    }
}

impl Worker for JoiningCounter<'_> {
    type Place = Tree;

    fn tree(&mut self) -> &mut Tree {
        self.counter.tree()
    }

    fn is_within(&self, unit: &Unit) -> bool {
        unit.tile.is_some() && self.tiles().last() == unit.tile.as_deref()
    }

    fn begin(&mut self, unit: &Unit) -> Result<(), Stopped> {
        if !self.is_within(unit) {
            self.searched = None;
        }
        self.joined =
            unit.tile.as_ref().map(|tile| (unit.factor.clone(), unit.share / tile.tuples()));
        let Some(tile) = unit.tile.as_deref() else {
            self.joiner.iter_mut().for_each(Joiner::clear);
            return self.counter.begin(unit);
        };
        let (join, query) = (self.join_of(&tile.ranking.layout), self.query);
        let joiner =
            self.joiner.get_or_insert_with(|| Joiner::new(limits(query), query.options.simd));
        joiner.load(join, tile.clone());
        Ok(())
    }

    fn advance(&mut self) -> Result<Stretch, Stopped> {
        let Some((factor, _)) = self.joined.clone() else { return self.counter.advance() };
        let parts = self.join()?;
        let is_enough = {
            let mut tally = lock(&self.plan.tally);
            tally.add(&parts * &factor, PARTS);
            tally.reaches(self.query.options.limit)
        };
        if self.tiles().is_empty() {
            return Ok(Stretch::UnitDone);
        }
        if is_enough {
            return Ok(Stretch::Enough);
        }
        if self.tree().space.stop.is_due() { Err(Stopped) } else { Ok(Stretch::Unfinished) }
    }

    fn donate(&mut self, unit: &Unit) -> Option<Unit> {
        match &mut self.joiner {
            Some(joiner) if self.joined.is_some() => joiner.give_up().map(|tile| self.unit(tile)),
            _ => self.counter.donate(unit),
        }
    }

    fn rest(&self, unit: &Unit) -> Vec<Unit> {
        match self.joined {
            Some(_) => self.tiles().iter().map(|tile| self.unit(tile.clone())).collect(),
            None => self.counter.rest(unit),
        }
    }

    fn share_left(&mut self) -> f64 {
        match self.joined {
            Some((_, share)) => share * self.tiles().iter().map(Tile::tuples).sum::<f64>(),
            None => self.counter.share_left(),
        }
    }

    fn work(&mut self) -> u64 {
        self.counter.work() + self.joiner.as_ref().map_or(0, Joiner::nodes) / NODES_PER_WORK
    }

    fn statistics(&self) -> Statistics {
        let mut statistics = self.counter.statistics();
        let joiner = self.joiner.iter().filter(|joiner| joiner.nodes() > 0);
        joiner.for_each(|joiner| statistics.add_joiner(joiner));
        statistics
    }

    fn nodes(&self) -> u64 {
        self.counter.nodes() + self.joiner.as_ref().map_or(0, Joiner::nodes)
    }
}
