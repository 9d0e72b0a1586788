//! Lists every solution, unit by unit, in an order that does not depend on the threads.
//!
//! Each unit is searched from a fresh copy of one tree. Threads take the units in rotation and
//! work ahead as far as a small buffer lets them.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{Builder, JoinHandle};

use crate::packed::Packing;
use crate::propagation::Stop;
use crate::search::{Group, Reached, Sieve, Stopped, Tree, Unit, choose_order, orbit_units, split};
use crate::solver::find::{Found, PackedSearch};
use crate::solver::{Query, Statistics};

const MOST_UNITS: usize = 256;
/// A unit with fewer ways to give its variables values, as a power of two, is not cut.
const LEAST_BITS: f32 = 24.0;
/// More threads than this would only wait for the one that takes their solutions.
const MOST_THREADS: usize = 8;
/// The values in a batch of solutions, and the batches that a thread may have waiting.
const BATCH: usize = 2048;
const BUFFER: usize = 16;

struct Plan {
    query: Arc<Query>,
    tree: Tree,
    packing: Option<Arc<Packing>>,
    /// If only one solution of each class is wanted.
    group: Option<Arc<Group>>,
    units: Vec<Unit>,
}

/// Searches every `stride`th unit of a plan.
struct Lister {
    plan: Arc<Plan>,
    next_unit: usize,
    stride: usize,
    stop: Stop,
    packed: Option<PackedSearch>,
    tree: Option<Tree>,
    sieve: Option<Sieve>,
    is_in_unit: bool,
    statistics: Statistics,
}

impl Lister {
    fn new(plan: &Arc<Plan>, first: usize, stride: usize) -> Self {
        let packed = plan
            .packing
            .as_ref()
            .map(|packing| PackedSearch::new(packing, plan.query.options.simd));
        let (stop, (tree, sieve, is_in_unit, statistics)) = (plan.query.stop(), Default::default());
        Self {
            plan: plan.clone(),
            next_unit: first,
            stride,
            stop,
            packed,
            tree,
            sieve,
            is_in_unit,
            statistics,
        }
    }

    /// Searches a little. [`Found::NoMore`] marks the end of each unit.
    fn advance(&mut self) -> Result<Found, Stopped> {
        if !self.is_in_unit {
            self.begin_unit();
        }
        let found = match (&mut self.packed, &mut self.tree) {
            (Some(packed), _) => packed.advance(&mut self.stop)?,
            (_, Some(tree)) => match tree.advance(0, 1024, u64::MAX)? {
                Reached::Solution => Found::Solution(tree.values()),
                Reached::Paused => Found::NotYet,
                Reached::Exhausted => Found::NoMore,
            },
            (None, None) => Found::NoMore,
        };
        match &found {
            Found::Solution(values)
                if self.sieve.as_mut().is_some_and(|sieve| !sieve.passes(values)) =>
            {
                return self.skip();
            }
            Found::NoMore => self.end_unit(),
            _ => {}
        }
        Ok(found)
    }

    fn skip(&mut self) -> Result<Found, Stopped> {
        if self.stop.after(256) { Err(Stopped) } else { Ok(Found::NotYet) }
    }

    fn begin_unit(&mut self) {
        let unit = &self.plan.units[self.next_unit];
        match &mut self.packed {
            Some(packed) => packed.load(self.plan.query.options.givens.iter().chain(&unit.path)),
            None => self.tree.insert(self.plan.tree.clone()).begin_unit(unit),
        }
        self.sieve = self.plan.group.as_ref().map(|group| Sieve::new(group, unit));
        self.is_in_unit = true;
    }

    fn end_unit(&mut self) {
        if std::mem::take(&mut self.is_in_unit) {
            let nodes = self.statistics.nodes;
            self.packed.iter().for_each(|packed| self.statistics.add_kernel(&packed.kernel));
            self.tree.iter().for_each(|tree| self.statistics.add_tree(tree));
            self.plan
                .query
                .report_share(self.statistics.nodes - nodes, self.plan.units[self.next_unit].share);
            self.next_unit += self.stride;
        }
    }

    fn close(mut self) -> Statistics {
        self.end_unit();
        self.statistics
    }

    /// Sends all that it finds, until it is stopped or nobody is listening.
    fn send_all(mut self, sender: &SyncSender<Vec<Found>>) -> Statistics {
        let full = BATCH / self.plan.tree.space.store.len();
        let mut batch = Vec::new();
        while self.next_unit < self.plan.units.len()
            && let Ok(found) = self.advance()
        {
            let is_solution = matches!(found, Found::Solution(_));
            if !matches!(found, Found::NotYet) {
                batch.push(found);
            }
            let is_due = batch.len() > if is_solution { full } else { 0 };
            if is_due && sender.send(std::mem::take(&mut batch)).is_err() {
                break;
            }
        }
        self.close()
    }
}

struct Helper {
    batches: Receiver<Vec<Found>>,
    thread: JoinHandle<Statistics>,
}

/// The solutions of all the units, in order.
pub(super) struct Listing {
    plan: Arc<Plan>,
    stop: Stop,
    units_done: usize,
    /// Used if there are no helpers.
    own: Option<Box<Lister>>,
    helpers: Vec<Helper>,
    batch: std::vec::IntoIter<Found>,
}

impl Listing {
    /// Lists one solution of each class if there is a group. `None` if there is nothing to list.
    pub(super) fn new(
        query: &Arc<Query>,
        group: Option<Arc<Group>>,
    ) -> Result<Option<Self>, Stopped> {
        let Some(mut tree) = query.tree()? else { return Ok(None) };
        let packing = query.packing()?.cloned();
        if packing.is_none() {
            choose_order(&mut tree)?;
        }
        let mut scout = tree.clone();
        let units = group
            .as_ref()
            .map_or(Ok(vec![Unit::whole()]), |group| orbit_units(&mut scout, group))?;
        // Every unit costs a copy of the tree.
        let count =
            ((1 << 20) / (tree.space.store.len() + tree.space.wiring.about.len())).min(MOST_UNITS);
        let (count, least_bits) =
            if query.options.is_eager { (9, 0.0) } else { (count, LEAST_BITS) };
        let units = split(&mut scout, units, count, least_bits, |_| None)?;
        let units = units.into_iter().map(|(unit, _)| unit).collect();
        let plan = Arc::new(Plan { query: query.clone(), tree, packing, group, units });
        let threads = query.options.threads.min(MOST_THREADS).min(plan.units.len());
        let spawn = |first| {
            let ((sender, batches), lister) =
                (sync_channel(BUFFER), Lister::new(&plan, first, threads));
            Some(Helper {
                batches,
                thread: Builder::new().spawn(move || lister.send_all(&sender)).ok()?,
            })
        };
        let helpers: Vec<_> =
            (threads > 1).then(|| (0..threads).map(spawn).collect()).flatten().unwrap_or_default();
        let own = helpers.is_empty().then(|| Lister::new(&plan, 0, 1).into());
        Ok(Some(Self {
            stop: query.stop(),
            plan,
            units_done: 0,
            own,
            helpers,
            batch: Vec::new().into_iter(),
        }))
    }

    pub(super) fn advance(&mut self) -> Result<Found, Stopped> {
        if self.units_done == self.plan.units.len() {
            return Ok(Found::NoMore);
        }
        if self.stop.after(64) {
            return Err(Stopped);
        }
        let found = match (&mut self.own, self.batch.next()) {
            (Some(own), _) => own.advance()?,
            (None, Some(found)) => found,
            (None, None) => {
                // A helper that has panicked looks stopped here; closing passes the panic on.
                let helper = &self.helpers[self.units_done % self.helpers.len()];
                self.batch = helper.batches.recv().map_err(|_| Stopped)?.into_iter();
                Found::NotYet
            }
        };
        if matches!(found, Found::NoMore) {
            self.units_done += 1;
            return Ok(Found::NotYet);
        }
        Ok(found)
    }

    /// Ends the helpers, and adds up the work.
    pub(super) fn close(mut self) -> Statistics {
        let mut statistics = self.own.take().map(|own| own.close()).unwrap_or_default();
        for result in self.dismiss() {
            statistics.add(result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        statistics
    }

    fn dismiss(&mut self) -> Vec<std::thread::Result<Statistics>> {
        self.plan.query.dismissal.cancel();
        let threads: Vec<_> = self.helpers.drain(..).map(|helper| helper.thread).collect();
        threads.into_iter().map(JoinHandle::join).collect()
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        self.dismiss();
    }
}
