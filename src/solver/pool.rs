//! Threads that share a list of units. When the list runs dry, a busy thread gives away a branch.

use std::collections::VecDeque;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{Query, Statistics};
use crate::search::{Stopped, Tree, Unit};

/// How a worker's stretch of search has ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stretch {
    Unfinished,
    UnitDone,
    /// The question needs no more.
    Enough,
}

/// One thread's search of units.
pub(super) trait Worker: Send {
    fn tree(&mut self) -> &mut Tree;
    fn begin(&mut self, unit: &Unit) -> Result<(), Stopped>;
    /// Searches for some milliseconds, and hands in what it has found, even if it is stopped.
    fn advance(&mut self) -> Result<Stretch, Stopped>;
    /// Gives away a branch of its unit.
    fn donate(&mut self, unit: &Unit) -> Option<Unit>;
    /// What it has not handed in of its unit.
    fn rest(&self, unit: &Unit) -> Unit;
    /// The share of the whole search that it has yet to do.
    fn share_left(&mut self) -> f64 {
        self.tree().share_left()
    }
    fn statistics(&self) -> Statistics;
    fn nodes(&self) -> u64;
}

/// Runs `lead` on this thread. When it calls its argument, `helper` starts on other threads, with
/// the numbers from 1. A panic in any of them stops the rest and goes on from here.
pub(super) fn with_threads<T>(
    query: &Query,
    helper: impl Fn(usize) + Sync,
    lead: impl FnOnce(&mut dyn FnMut()) -> T,
) -> T {
    let dismiss = || query.dismissal.cancel();
    std::thread::scope(|scope| {
        let (helper, mut numbers, mut threads) = (&helper, 1..query.options.threads, Vec::new());
        let guard = OnPanic(dismiss);
        let result = lead(&mut || {
            // If the system has no more threads to give, those that have started do the work.
            threads.extend(numbers.by_ref().filter_map(|number| {
                let help = move || {
                    let _guard = OnPanic(dismiss);
                    helper(number);
                };
                std::thread::Builder::new().spawn_scoped(scope, help).ok()
            }));
        });
        drop(guard);
        threads
            .into_iter()
            .for_each(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)));
        result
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

/// Whether a question has lasted long enough for more threads to be worth starting.
pub(super) fn is_long(query: &Query) -> bool {
    query.options.is_eager || query.started.elapsed() > Duration::from_millis(2)
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One worker for each thread, made when it is first needed and kept between runs.
pub(super) struct Pool<'a, W> {
    query: &'a Query,
    hire: Box<dyn Fn() -> W + Sync + 'a>,
    workers: Vec<Mutex<Option<W>>>,
}

impl<'a, W: Worker> Pool<'a, W> {
    pub(super) fn new(query: &'a Query, hire: impl Fn() -> W + Sync + 'a) -> Self {
        Self {
            query,
            hire: Box::new(hire),
            workers: (0..query.options.threads).map(|_| Mutex::new(None)).collect(),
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
        mut between: impl FnMut(),
    ) -> bool {
        let state = Mutex::new(State { units: std::mem::take(units), busy: 0 });
        let (changed, hungry, is_closed) = Default::default();
        let shift = Shift { query: self.query, pause, state, changed, hungry, is_closed };
        let work = |number: usize, between: &mut dyn FnMut()| {
            let _guard = OnPanic(|| shift.close());
            shift.work(lock(&self.workers[number]).get_or_insert_with(&self.hire), between);
        };
        with_threads(
            self.query,
            |number| work(number, &mut || {}),
            |start_helpers| {
                work(0, &mut || {
                    between();
                    if is_long(self.query) {
                        start_helpers();
                    }
                });
            },
        );
        *units = std::mem::take(&mut lock(&shift.state).units);
        if pause.is_some() { units.is_empty() } else { !shift.is_closed.into_inner() }
    }

    pub(super) fn statistics(&self) -> Statistics {
        let mut total = Statistics::default();
        self.workers
            .iter()
            .filter_map(|worker| lock(worker).as_ref().map(W::statistics))
            .for_each(|each| total.add(each));
        total
    }
}

struct State {
    units: VecDeque<Unit>,
    busy: usize,
}

struct Shift<'a> {
    query: &'a Query,
    pause: Option<Instant>,
    state: Mutex<State>,
    changed: Condvar,
    /// The threads that are waiting for a unit.
    hungry: AtomicUsize,
    is_closed: AtomicBool,
}

impl Shift<'_> {
    fn work(&self, worker: &mut impl Worker, between: &mut dyn FnMut()) {
        while let Some(unit) = self.take() {
            let rest = self.search(worker, unit, between);
            let mut state = lock(&self.state);
            if let Some(rest) = rest {
                state.units.push_front(rest);
            }
            state.busy -= 1;
            self.changed.notify_all();
        }
    }

    /// Searches a unit, and returns what is left of it if that is to be kept.
    fn search(
        &self,
        worker: &mut impl Worker,
        unit: Unit,
        between: &mut dyn FnMut(),
    ) -> Option<Unit> {
        if worker.begin(&unit).is_err() {
            self.cut_short();
            return Some(unit);
        }
        let mut share = unit.whole_share();
        loop {
            let nodes = worker.nodes();
            let stretch = worker.advance();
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
            } else if self.pause.is_some_and(|pause| Instant::now() >= pause) {
                self.close();
            }
            if is_done {
                return None;
            }
            // A search for just one solution beneath a node cannot be saved, so let it end.
            let is_savable = worker.tree().path.last().is_none_or(|step| !step.is_auxiliary);
            if self.is_closed.load(Relaxed) && (is_savable || is_cut_short) {
                return self.pause.map(|_| worker.rest(&unit));
            }
            if self.hungry.load(Relaxed) > 0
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

    fn take(&self) -> Option<Unit> {
        let mut state = lock(&self.state);
        while !self.is_closed.load(Relaxed) {
            if let Some(unit) = state.units.pop_front() {
                state.busy += 1;
                return Some(unit);
            }
            if state.busy == 0 {
                break;
            }
            self.hungry.fetch_add(1, Relaxed);
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            self.hungry.fetch_sub(1, Relaxed);
        }
        None
    }

    fn close(&self) {
        let _state = lock(&self.state);
        self.is_closed.store(true, Relaxed);
        self.changed.notify_all();
    }
}
