//! Runs the library on a thread of its own, so that Python's thread can wait without the GIL, see
//! signals, and run the user's callbacks.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use csp::CancelToken;
use pyo3::prelude::*;

use crate::answers::{Answer, Progress, Solution};
use crate::errors::guarded;

/// As much as a main thread has, since deep expressions are posted by recursion.
const STACK_BYTES: usize = 8 << 20;

#[derive(IntoPyObject)]
#[expect(clippy::large_enum_variant, reason = "PyO3 converts no box")]
pub enum Event {
    Progress(Progress),
    Solution(Solution),
    Answer(Answer),
}

/// Work that is under way. Dropping it cancels the work.
#[pyclass(frozen, module = "csp_engine._native")]
pub struct Job {
    events: Mutex<Receiver<PyResult<Event>>>,
    orders: Sender<usize>,
    token: CancelToken,
    has_ended: AtomicBool,
}

/// The working thread's end of a [`Job`].
pub struct Line {
    pub events: Sender<PyResult<Event>>,
    /// How many more solutions are wanted of a listing.
    pub orders: Receiver<usize>,
    pub token: CancelToken,
}

impl Line {
    /// Nobody may be listening any more, and then the token is cancelled too.
    pub fn send(&self, solution: csp::Solution) {
        _ = self.events.send(Ok(Event::Solution(Solution(solution))));
    }
}

impl Job {
    pub fn start(
        work: impl FnOnce(&Line) -> Result<Answer, csp::Error> + Send + 'static,
    ) -> PyResult<Self> {
        let ((sender, events), (orders, receiver)) = (mpsc::channel(), mpsc::channel());
        let token = CancelToken::new();
        let line = Line { events: sender, orders: receiver, token: token.clone() };
        thread::Builder::new().name("csp".into()).stack_size(STACK_BYTES).spawn(move || {
            _ = line.events.send(guarded(|| work(&line)).map(Event::Answer));
        })?;
        Ok(Self { events: events.into(), orders, token, has_ended: false.into() })
    }
}

#[pymethods]
impl Job {
    /// The next event, unless so many milliseconds pass first. The last is an answer or an exception.
    fn wait(&self, py: Python<'_>, milliseconds: u64) -> PyResult<Option<Event>> {
        let events = || self.events.lock().unwrap_or_else(PoisonError::into_inner);
        let ready = self.events.try_lock().ok().and_then(|events| events.try_recv().ok());
        let patience = Duration::from_millis(milliseconds);
        let event = ready.or_else(|| py.detach(|| events().recv_timeout(patience).ok()));
        if let Some(Err(_) | Ok(Event::Answer(_))) = event {
            self.has_ended.store(true, Ordering::Relaxed);
        }
        event.transpose()
    }

    /// Whether its last event is still to come.
    fn is_running(&self) -> bool {
        !self.has_ended.load(Ordering::Relaxed)
    }

    /// Lets a listing find so many more solutions.
    fn order(&self, solutions: usize) {
        _ = self.orders.send(solutions);
    }

    fn cancel(&self) {
        self.token.cancel();
        // A listing that waits for an order has to go on, to see the token.
        self.order(usize::MAX);
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.token.cancel();
    }
}
