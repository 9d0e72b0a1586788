//! Works through a stream of items on every thread, and prints their output in the stream's order.
//!
//! One thread reads items and hands them to the workers in batches. Each batch has its own short queue to the
//! printing thread, which empties the queues in order. Every queue is bounded, so memory does not
//! grow with the number of items, nor with the output of one.

use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread;

use super::failure::Failure;
use super::progress;
use super::session::Session;
use super::sink::{Queue, Sink};
use super::stop::TICK;
use crate::puzzle::plural;

/// Enough items that passing a batch between threads costs next to nothing for each.
const LARGEST_BATCH: usize = 512;
/// How many batches may be under way for each thread.
const BATCHES_AHEAD: usize = 4;

/// The failure of work that was stopped with nothing to show. The pipeline says how far it got.
pub const UNFINISHED: Failure = Failure::Stopped(String::new());

/// Items for one worker, and the fault in the input that came after them, if one did.
struct Batch<Item> {
    items: Vec<Item>,
    ending: Result<(), Failure>,
    sink: Sink,
}

/// The next item, and whether the one after it may be long in coming; or `None` at the end.
pub type Produced<Item> = Result<Option<(Item, bool)>, Failure>;

/// Does `work` on each item that `produce` gives, up to the first failure. Each thread has a cache in
/// which `work` may keep a solver.
pub fn in_order<Item: Send + 'static, Cache>(
    session: &Arc<Session>,
    sink: &mut Sink,
    produce: impl FnMut() -> Produced<Item> + Send + 'static,
    work: impl Fn(&Session, &mut Option<Cache>, Item, &mut Sink) -> Result<(), Failure>
    + Send
    + Sync
    + 'static,
) -> Result<(), Failure> {
    let threads = session.flags.threads();
    let (to_printer, queues) = sync_channel(BATCHES_AHEAD * threads);
    let (to_workers, batches) = sync_channel::<Batch<Item>>(BATCHES_AHEAD * threads);
    let shared = Arc::new((Arc::clone(session), Mutex::new(batches), work));
    let start_worker = move || {
        let shared = Arc::clone(&shared);
        thread::spawn(move || work_on_batches(&shared.0, &shared.1, &shared.2));
    };
    // The threads are not scoped, because a stopped run must not wait for input that may never come.
    let producer = thread::spawn(move || {
        send_batches(threads, produce, start_worker, &to_workers, &to_printer)
    });
    print_batches(session, &queues, sink)?;
    producer.join().map_err(|_| Failure::Other("reading the input failed".to_owned()))
}

fn send_batches<Item>(
    threads: usize,
    mut produce: impl FnMut() -> Produced<Item>,
    start_worker: impl Fn(),
    to_workers: &SyncSender<Batch<Item>>,
    to_printer: &SyncSender<Queue>,
) {
    let mut sent = 0;
    for index in 0.. {
        // Batches grow with the stream, so that a few hard items are still spread over the threads.
        let size = (sent / (BATCHES_AHEAD * BATCHES_AHEAD * threads)).clamp(1, LARGEST_BATCH);
        let mut items = Vec::with_capacity(size);
        let ending = fill(&mut items, size, &mut produce);
        let is_last = !matches!(ending, Ok(true));
        if items.is_empty() && ending.is_ok() {
            return;
        }
        if index < threads {
            start_worker();
        }
        sent += items.len();
        let (sink, queue) = Sink::queued();
        let batch = Batch { items, ending: ending.map(|_| ()), sink };
        if to_printer.send(queue).is_err() || to_workers.send(batch).is_err() || is_last {
            return;
        }
    }
}

/// Adds up to `size` items, without waiting for more once it has some. Says whether more may follow.
fn fill<Item>(
    items: &mut Vec<Item>,
    size: usize,
    produce: &mut impl FnMut() -> Produced<Item>,
) -> Result<bool, Failure> {
    while let Some((item, may_wait)) = produce()? {
        items.push(item);
        if may_wait || items.len() == size {
            return Ok(true);
        }
    }
    Ok(false)
}

fn work_on_batches<Item, Cache>(
    session: &Session,
    batches: &Mutex<Receiver<Batch<Item>>>,
    work: &impl Fn(&Session, &mut Option<Cache>, Item, &mut Sink) -> Result<(), Failure>,
) {
    let mut cache = None;
    let next_batch = || batches.lock().ok()?.recv().ok();
    while let Some(Batch { items, ending, mut sink }) = next_batch() {
        let result = items.into_iter().try_for_each(|item| {
            if session.stop.is_requested() {
                return Err(UNFINISHED);
            }
            work(session, &mut cache, item, &mut sink)
        });
        sink.end(result.and(ending));
    }
}

fn print_batches(
    session: &Session,
    queues: &Receiver<Queue>,
    sink: &mut Sink,
) -> Result<(), Failure> {
    let mut progress = progress::StreamProgress::new();
    loop {
        let result = match queues.recv_timeout(TICK) {
            Ok(queue) => queue.print(&mut sink.totals),
            Err(RecvTimeoutError::Timeout) if session.stop.is_requested() => Err(UNFINISHED),
            Err(RecvTimeoutError::Timeout) => Ok(()),
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        };
        match result {
            Ok(()) => progress.show(sink.totals.puzzles),
            Err(Failure::Stopped(known)) if known.is_empty() => {
                return Err(session
                    .stop
                    .failure(&format!("{} done", plural(sink.totals.puzzles, "puzzle"))));
            }
            Err(failure) => return Err(failure),
        }
    }
}
