//! Time limits and signals.
//!
//! Either sets a token that every search watches, so that the run can say what it knows. Work that
//! may not watch a token, such as waiting for input, says how the watchdog is to end the program.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};
use std::{process, thread};

use csp::CancelToken;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::failure::Failure;
use super::output;

/// How often the clock and the signals are looked at.
pub const TICK: Duration = Duration::from_millis(10);
/// A signal this long after the first ends the program at once. Wrappers such as `timeout` send
/// theirs twice in quick succession, which does not mean that anyone is impatient.
const GRACE_PERIOD: Duration = Duration::from_millis(500);
/// How long a reader that has stopped reading can keep the watchdog from ending the program.
const PATIENCE: Duration = Duration::from_secs(2);

/// How long after the request some work is given up, and what then gives the exit status.
type Fallback = (Duration, Box<dyn FnOnce() -> u8 + Send>);

/// The request to stop a run.
pub struct Stop {
    token: CancelToken,
    signalled: Arc<AtomicBool>,
    timed_out: AtomicBool,
    fallback: Mutex<Option<Fallback>>,
    /// What to print if the program is ended before its search starts.
    not_started: OnceLock<String>,
}

impl Stop {
    /// Starts to watch for SIGINT, SIGTERM and the end of `time_limit`.
    pub fn watch(time_limit: Option<Duration>) -> Result<Arc<Self>, Failure> {
        let stop = Arc::new(Self {
            token: CancelToken::new(),
            signalled: Arc::default(),
            timed_out: AtomicBool::new(false),
            fallback: Mutex::default(),
            not_started: OnceLock::new(),
        });
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&stop.signalled))
                .map_err(|error| Failure::Other(format!("cannot handle signals: {error}")))?;
        }
        let deadline = time_limit.and_then(|limit| Instant::now().checked_add(limit));
        let watcher = Arc::clone(&stop);
        thread::spawn(move || watcher.keep_watch(deadline));
        Ok(stop)
    }

    fn keep_watch(&self, deadline: Option<Instant>) {
        let time_left =
            || deadline.map_or(TICK, |end| end.saturating_duration_since(Instant::now()));
        while !self.signalled.swap(false, SeqCst) {
            if time_left().is_zero() {
                self.timed_out.store(true, SeqCst);
                break;
            }
            thread::sleep(time_left().min(TICK));
        }
        self.token.cancel();
        let stopped = Instant::now();
        loop {
            thread::sleep(TICK);
            if let Some((_, end)) =
                self.fallback().take_if(|(grace, _)| stopped.elapsed() >= *grace)
            {
                // Printing can block.
                thread::spawn(move || process::exit(end().into()));
                thread::sleep(PATIENCE);
                process::exit(1);
            }
            if self.signalled.swap(false, SeqCst) && stopped.elapsed() > GRACE_PERIOD {
                process::exit(3);
            }
        }
    }

    fn fallback(&self) -> MutexGuard<'_, Option<Fallback>> {
        self.fallback.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs `work`. If it is still running `grace` after a request to stop, the program ends with
    /// the status that `end` gives.
    pub fn or_end<T>(
        &self,
        grace: Duration,
        end: impl FnOnce() -> u8 + Send + 'static,
        work: impl FnOnce() -> T,
    ) -> T {
        *self.fallback() = Some((grace, Box::new(end)));
        let result = work();
        if self.fallback().take().is_none() {
            // The watchdog has begun to end the program.
            loop {
                thread::park();
            }
        }
        result
    }

    /// Runs `work`, which watches no token and has nothing to lose if the program ends meanwhile.
    pub fn preparing<T>(self: &Arc<Self>, work: impl FnOnce() -> T) -> T {
        let stop = Arc::clone(self);
        let end = move || {
            output::print(stop.not_started.get().map_or("", String::as_str));
            stop.failure("the search had not begun").report()
        };
        self.or_end(Duration::ZERO, end, work)
    }

    /// Sets what to print if the program is ended while it is [preparing](Self::preparing).
    pub fn print_if_not_started(&self, text: String) {
        self.not_started.get_or_init(|| text);
    }

    /// The token to give a solver.
    pub fn token(&self) -> CancelToken {
        self.token.clone()
    }

    /// Whether the run should stop.
    pub fn is_requested(&self) -> bool {
        self.token.is_cancelled()
    }

    /// The end of a stopped run, of which `known` is known.
    pub fn failure(&self, known: &str) -> Failure {
        let cause = if self.timed_out.load(SeqCst) { "the time limit" } else { "a signal" };
        Failure::Stopped(format!("stopped by {cause}: {known}"))
    }
}
