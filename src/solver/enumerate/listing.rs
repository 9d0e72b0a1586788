//! Lists every solution, unit by unit, in an order that does not depend on the threads.
//!
//! Each unit is searched from a fresh copy of one tree. The iterator outlives any call, so with
//! several threads the pool runs in the background. Each takes the next unit, and works ahead as far
//! as a small buffer lets it.

use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::{Builder, JoinHandle};

use crate::automorphisms::Allowance;
use crate::packed::Packing;
use crate::propagation::Stop;
use crate::search::{
    Cutting, Group, Member, PackedSearch, Sieve, Statistics, Stopped, Tree, Turn, Unit,
    choose_order, orbit_units, split,
};
use crate::solver::pool::on_threads;
use crate::solver::query::{Query, lock};

/// The most variables and propagators that the copies of the tree have in all.
const MOST_COPIED: usize = 1 << 20;
/// More threads than this would only wait for the one that takes their solutions.
const MOST_THREADS: usize = 8;
/// The values in a batch of solutions, and the batches that a thread may have waiting.
const BATCH: usize = 2048;
const BUFFER: usize = 16;
/// The nodes after which a tree that has found nothing lets the solutions before it be sent.
const STRETCH: u64 = 1024;

struct Plan {
    query: Arc<Query>,
    tree: Tree,
    packing: Option<Arc<Packing>>,
    /// If only one solution of each class is wanted.
    group: Option<Arc<Group>>,
    units: Vec<Unit>,
}

/// One thread's search of a plan's units.
struct Lister {
    plan: Arc<Plan>,
    /// The unit that it is in.
    unit: Option<usize>,
    packed: Option<PackedSearch>,
    tree: Option<Tree>,
    sieve: Option<Sieve>,
    stop: Stop,
    statistics: Statistics,
}

impl Lister {
    fn new(plan: &Arc<Plan>) -> Self {
        let (query, (unit, tree, statistics)) = (&plan.query, Default::default());
        let packed = plan
            .packing
            .as_ref()
            .map(|packing| PackedSearch::new(packing, query.readout(), query.options.simd));
        let sieve = plan.group.as_ref().map(|group| Sieve::new(group, query.stop()));
        Self { plan: plan.clone(), unit, packed, tree, sieve, stop: query.stop(), statistics }
    }

    /// Searches a little in a unit, which must be the same until [`Turn::Exhausted`] marks its end.
    fn advance(&mut self, unit: usize) -> Result<Turn, Stopped> {
        if self.unit.replace(unit).is_none() {
            let Plan { query, tree, units, .. } = &*self.plan;
            match &mut self.packed {
                Some(packed) => {
                    packed.load(query.options.givens.iter().chain(&units[unit].path), query.stop())
                }
                None => self.tree.insert(tree.clone()).begin_unit(&units[unit]),
            }
            self.sieve.iter_mut().for_each(|sieve| sieve.begin(&units[unit]));
        }
        let turn = match (&mut self.packed, &mut self.tree) {
            (Some(packed), _) => packed.advance(PackedSearch::TURN)?,
            (_, Some(tree)) => {
                let reached = tree.advance(0, STRETCH, u64::MAX)?;
                self.plan.query.readout().turn(tree, reached)
            }
            (None, None) => Turn::Exhausted,
        };
        if let (Turn::Solution(solution), Some(sieve)) = (&turn, &mut self.sieve)
            && !sieve.passes(&solution.values)?
        {
            return if self.stop.after(256) { Err(Stopped) } else { Ok(Turn::Paused) };
        }
        if let Turn::Exhausted = turn {
            self.end_unit();
        }
        Ok(turn)
    }

    fn end_unit(&mut self) {
        let Some(unit) = self.unit.take() else { return };
        let nodes = self.statistics.nodes;
        self.packed.iter().for_each(|packed| packed.add_statistics(&mut self.statistics));
        self.tree.iter().for_each(|tree| self.statistics.add_tree(tree));
        self.plan.query.report_share(self.statistics.nodes - nodes, self.plan.units[unit].share);
    }

    fn close(mut self) -> Statistics {
        self.end_unit();
        self.statistics
    }

    /// Sends all that a unit holds. Returns `None` if it is stopped or nobody is listening.
    fn send(
        &mut self,
        unit: usize,
        sender: &SyncSender<Vec<Turn>>,
        between: &mut dyn FnMut(),
    ) -> Option<()> {
        let full = BATCH / self.plan.tree.space.store.len();
        let mut batch = Vec::new();
        loop {
            let turn = self.advance(unit).ok()?;
            let is_solution = matches!(turn, Turn::Solution(_));
            batch.extend((!matches!(turn, Turn::Paused)).then_some(turn));
            if !is_solution || batch.len() > full {
                between();
                if !batch.is_empty() {
                    sender.send(std::mem::take(&mut batch)).ok()?;
                }
            }
            if self.unit.is_none() {
                return Some(());
            }
        }
    }
}

/// What the threads in the background find.
struct Feed {
    /// For each unit in turn, the thread that has taken it.
    takers: Receiver<usize>,
    /// Each thread's batches.
    batches: Vec<Receiver<Vec<Turn>>>,
    /// The thread whose unit is being read, and what is left of its batch.
    taker: Option<usize>,
    batch: std::vec::IntoIter<Turn>,
    pool: JoinHandle<Vec<Statistics>>,
}

impl Feed {
    /// `None` if the system has no thread to give.
    fn start(plan: Arc<Plan>, threads: usize) -> Option<Self> {
        let (senders, batches): (Vec<_>, _) = (0..threads).map(|_| sync_channel(BUFFER)).unzip();
        let senders: Vec<_> = senders.into_iter().map(Some).collect();
        let (announce, takers) = channel();
        let (senders, units) = (Mutex::new(senders), Mutex::new(0..plan.units.len()));
        let run = move || {
            on_threads(
                &plan.query,
                threads,
                || {},
                |thread, between| {
                    // The reader learns that a thread has been stopped when its sender is dropped.
                    let (mut lister, sender) = (Lister::new(&plan), lock(&senders)[thread].take());
                    let take = || {
                        let mut units = lock(&units);
                        units.next().filter(|_| announce.send(thread).is_ok())
                    };
                    while take()
                        .zip(sender.as_ref())
                        .and_then(|(unit, sender)| lister.send(unit, sender, between))
                        .is_some()
                    {}
                    lister.close()
                },
            )
        };
        let pool = Builder::new().spawn(run).ok()?;
        Some(Self { takers, batches, taker: None, batch: Vec::new().into_iter(), pool })
    }

    /// A thread that has panicked looks stopped here. Closing passes the panic on.
    fn next(&mut self) -> Result<Turn, Stopped> {
        if let Some(turn) = self.batch.next() {
            self.taker.take_if(|_| matches!(turn, Turn::Exhausted));
            return Ok(turn);
        }
        let taker = self.taker.map_or_else(|| self.takers.recv(), Ok).map_err(|_| Stopped)?;
        self.batch = self.batches[taker].recv().map_err(|_| Stopped)?.into_iter();
        self.taker = Some(taker);
        Ok(Turn::Paused)
    }
}

/// The solutions of all the units, in order.
pub(super) struct Listing {
    /// Does the searching unless there is a feed.
    own: Box<Lister>,
    feed: Option<Box<Feed>>,
    units_done: usize,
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
        let (mut copy, tuning) = (tree.clone(), query.options.tuning);
        let units = group.as_ref().map_or(Ok(vec![Unit::whole()]), |group| {
            orbit_units(
                &mut copy,
                group,
                Cutting::Classes,
                &mut Allowance::new(Cutting::Classes.first_steps(), query.stop()),
            )
        })?;
        let size = tree.space.store.len() + tree.space.wiring.about.len();
        let count = tuning.listing_units.min(MOST_COPIED / size);
        let units = split(&mut copy, units, count, tuning.least_bits_to_cut, |_| None)?;
        let units = units.into_iter().map(|(unit, _)| unit).collect();
        let plan = Arc::new(Plan { query: query.clone(), tree, packing, group, units });
        let threads = query.options.threads.min(MOST_THREADS).min(plan.units.len());
        let feed =
            (threads > 1).then(|| Feed::start(plan.clone(), threads)).flatten().map(Box::new);
        Ok(Some(Self { own: Lister::new(&plan).into(), feed, units_done: 0 }))
    }

    pub(super) fn advance(&mut self) -> Result<Turn, Stopped> {
        if self.units_done == self.own.plan.units.len() {
            return Ok(Turn::Exhausted);
        }
        if self.own.stop.after(64) {
            return Err(Stopped);
        }
        let turn = match &mut self.feed {
            Some(feed) => feed.next()?,
            None => self.own.advance(self.units_done)?,
        };
        if let Turn::Exhausted = turn {
            self.units_done += 1;
            return Ok(Turn::Paused);
        }
        Ok(turn)
    }

    /// Ends the threads, and adds up the work.
    pub(super) fn close(mut self) -> Statistics {
        self.own.end_unit();
        let theirs = self.dismiss().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        theirs.into_iter().for_each(|each| self.own.statistics.add(each));
        std::mem::take(&mut self.own.statistics)
    }

    fn dismiss(&mut self) -> std::thread::Result<Vec<Statistics>> {
        self.own.plan.query.dismissal.cancel();
        // Dropping the rest of the feed first wakes the threads that wait to send.
        let pool = self.feed.take().map(|feed| feed.pool);
        pool.map_or(Ok(Vec::new()), JoinHandle::join)
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        let _ = self.dismiss();
    }
}
