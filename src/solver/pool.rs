//! The threads of a question.
//!
//! [`on_threads`] starts them. A [`Pool`] has them share a queue of units: when that runs dry, a busy
//! thread gives away a branch.

use std::collections::VecDeque;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread::Builder;
use std::time::Instant;

use super::query::{Query, lock};
use crate::search::{Statistics, Stopped, Tree, Unit};

/// How a worker's stretch of search has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stretch {
    Unfinished,
    UnitDone,
    /// The question needs no more.
    Enough,
}

/// Where a search stands in its tree.
pub(super) trait Place {
    /// As the methods of a [`Tree`].
    fn is_savable(&self) -> bool;
    fn share_left(&self) -> f64;
    fn work(&self) -> u64;
}

impl Place for Tree {
    fn is_savable(&self) -> bool {
        self.is_savable()
    }

    fn share_left(&self) -> f64 {
        self.share_left()
    }

    fn work(&self) -> u64 {
        self.work()
    }
}

/// One thread's search of units.
pub(super) trait Worker: Send {
    type Place: Place;

    fn tree(&mut self) -> &mut Self::Place;
    /// Whether it paused within this unit, and has work on it that another worker would do again.
    fn is_within(&self, _unit: &Unit) -> bool {
        false
    }
    fn begin(&mut self, unit: &Unit) -> Result<(), Stopped>;
    /// Searches for some milliseconds, and hands in what it has found, even if it is stopped.
    fn advance(&mut self) -> Result<Stretch, Stopped>;
    /// Gives away a branch of its unit.
    fn donate(&mut self, unit: &Unit) -> Option<Unit>;
    /// What it has not handed in of its unit, the next to be searched last.
    fn rest(&self, unit: &Unit) -> Vec<Unit>;
    /// The share of the whole search that it has yet to do.
    fn share_left(&mut self) -> f64 {
        self.tree().share_left()
    }
    /// As [`Member::work`](crate::search::Member::work).
    fn work(&mut self) -> u64 {
        self.tree().work()
    }
    fn statistics(&self) -> Statistics;
    fn nodes(&self) -> u64;
}

/// Runs `work` on this thread with the number 0 and, once the question has lasted long enough, on
/// further threads with the numbers from 1. Returns the results of those that ran.
///
/// `work` calls its second argument between stretches of search. On this thread, that calls `between`
/// and may start the others. A panic in any thread stops the rest and goes on from here.
pub(super) fn on_threads<T: Send>(
    query: &Query,
    threads: usize,
    mut between: impl FnMut(),
    work: impl Fn(usize, &mut dyn FnMut()) -> T + Sync,
) -> Vec<T> {
    let guarded = |number, between: &mut dyn FnMut()| {
        let _guard = OnPanic(|| query.dismissal.cancel());
        work(number, between)
    };
    std::thread::scope(|scope| {
        let (guarded, mut numbers, mut helpers) = (&guarded, 1..threads, Vec::new());
        // If the system has no more threads to give, those that have started do the work.
        let spawn =
            |number| Builder::new().spawn_scoped(scope, move || guarded(number, &mut || {})).ok();
        let own = guarded(0, &mut || {
            between();
            if !numbers.is_empty() && query.started.elapsed() >= query.options.tuning.thread_delay {
                helpers.extend(numbers.by_ref().filter_map(spawn));
            }
        });
        let others = helpers
            .into_iter()
            .map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        std::iter::once(own).chain(others).collect()
    })
}

struct OnPanic<F: Fn()>(F);

impl<F: Fn()> Drop for OnPanic<F> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0();
        }
    }
}

/// One worker for each thread, made from its number when it is first needed and kept between runs.
pub(super) struct Pool<'a, W> {
    query: &'a Query,
    make_worker: Box<dyn Fn(usize) -> W + Sync + 'a>,
    workers: Vec<Mutex<Option<W>>>,
    is_recalled: AtomicBool,
    work: AtomicU64,
}

impl<'a, W: Worker> Pool<'a, W> {
    pub(super) fn new(query: &'a Query, make_worker: impl Fn(usize) -> W + Sync + 'a) -> Self {
        Self {
            query,
            make_worker: Box::new(make_worker),
            workers: (0..query.options.threads).map(|_| Mutex::new(None)).collect(),
            is_recalled: AtomicBool::new(false),
            work: AtomicU64::new(0),
        }
    }

    /// Searches the units, and calls `between` on this thread after each of its stretches. Returns
    /// whether it got to the end of them.
    ///
    /// With a `pause`, it returns soon after that time, and however it ends, `units` is then exactly
    /// what has not been handed in.
    pub(super) fn run(
        &self,
        units: &mut VecDeque<Unit>,
        pause: Option<Instant>,
        between: impl FnMut(),
    ) -> bool {
        self.is_recalled.store(false, Relaxed);
        let own_unit = |worker: &Mutex<Option<W>>| {
            let worker = lock(worker);
            let worker = worker.as_ref()?;
            units.remove(units.iter().position(|unit| worker.is_within(unit))?)
        };
        let kept = self.workers.iter().map(own_unit).collect();
        let state = Mutex::new(State { units: std::mem::take(units), kept, busy: 0 });
        let (changed, idle, is_closed) = Default::default();
        let queue = UnitQueue {
            query: self.query,
            pause,
            is_recalled: &self.is_recalled,
            work: &self.work,
            state,
            changed,
            idle,
            is_closed,
        };
        on_threads(self.query, self.workers.len(), between, |number, between| {
            let _guard = OnPanic(|| queue.close());
            queue.work(
                number,
                lock(&self.workers[number]).get_or_insert_with(|| (self.make_worker)(number)),
                between,
            );
        });
        let State { units: left, kept, .. } = &mut *lock(&queue.state);
        *units = kept.drain(..).flatten().chain(left.drain(..)).collect();
        if pause.is_some() { units.is_empty() } else { !queue.is_closed.load(Relaxed) }
    }

    /// Has [`run`](Self::run) return soon, as at a pause.
    pub(super) fn recall(&self) {
        self.is_recalled.store(true, Relaxed);
    }

    /// The work of all the stretches that have ended.
    pub(super) fn work(&self) -> u64 {
        self.work.load(Relaxed)
    }

    pub(super) fn statistics(&self) -> Statistics {
        Statistics::total(
            self.workers.iter().filter_map(|worker| lock(worker).as_ref().map(W::statistics)),
        )
    }
}

struct State {
    units: VecDeque<Unit>,
    /// For each thread, the unit that its worker [is within](Worker::is_within). Another takes that
    /// only if no thread is at work, since its own may never start.
    kept: Vec<Option<Unit>>,
    busy: usize,
}

struct UnitQueue<'a> {
    query: &'a Query,
    is_recalled: &'a AtomicBool,
    work: &'a AtomicU64,
    pause: Option<Instant>,
    state: Mutex<State>,
    changed: Condvar,
    /// The threads that are waiting for a unit.
    idle: AtomicUsize,
    is_closed: AtomicBool,
}

impl UnitQueue<'_> {
    fn work(&self, number: usize, worker: &mut impl Worker, between: &mut dyn FnMut()) {
        while let Some(unit) = self.take(number) {
            let rest = self.search(worker, unit, between);
            let mut state = lock(&self.state);
            rest.into_iter().for_each(|unit| state.units.push_front(unit));
            state.busy -= 1;
            self.changed.notify_all();
        }
    }

    /// Searches a unit, and returns what is left of it if that is to be kept.
    fn search(&self, worker: &mut impl Worker, unit: Unit, between: &mut dyn FnMut()) -> Vec<Unit> {
        if worker.begin(&unit).is_err() {
            self.cut_short();
            return vec![unit];
        }
        let mut share = unit.whole_share();
        loop {
            let (nodes, work) = (worker.nodes(), worker.work());
            let stretch = worker.advance();
            self.work.fetch_add(worker.work() - work, Relaxed);
            let is_done = matches!(stretch, Ok(Stretch::UnitDone));
            if self.query.options.on_progress.is_some() {
                let left = if is_done { 0.0 } else { worker.share_left() };
                self.query.report_share(
                    worker.nodes() - nodes,
                    std::mem::replace(&mut share, left) - left,
                );
            }
            between();
            let is_cut_short = !matches!(stretch, Ok(Stretch::Unfinished | Stretch::UnitDone));
            if is_cut_short {
                self.cut_short();
            } else if self.is_recalled.load(Relaxed)
                || self.pause.is_some_and(|pause| Instant::now() >= pause)
            {
                self.close();
            }
            if is_done {
                return Vec::new();
            }
            if self.is_closed.load(Relaxed) && (worker.tree().is_savable() || is_cut_short) {
                return self.pause.map(|_| worker.rest(&unit)).unwrap_or_default();
            }
            if self.idle.load(Relaxed) > 0
                && let Some(branch) = worker.donate(&unit)
            {
                share -= branch.share;
                lock(&self.state).units.push_back(branch);
                self.changed.notify_one();
            }
        }
    }

    fn cut_short(&self) {
        self.query.dismissal.cancel();
        self.close();
    }

    fn take(&self, number: usize) -> Option<Unit> {
        let mut state = lock(&self.state);
        while !self.is_closed.load(Relaxed) {
            let State { units, kept, busy } = &mut *state;
            let next = kept[number].take().or_else(|| units.pop_front());
            let of_another = || kept.iter_mut().filter(|_| *busy == 0).find_map(Option::take);
            if let Some(unit) = next.or_else(of_another) {
                state.busy += 1;
                return Some(unit);
            }
            if state.busy == 0 {
                break;
            }
            self.idle.fetch_add(1, Relaxed);
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            self.idle.fetch_sub(1, Relaxed);
        }
        None
    }

    fn close(&self) {
        let _state = lock(&self.state);
        self.is_closed.store(true, Relaxed);
        self.changed.notify_all();
    }
}
