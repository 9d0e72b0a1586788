//! Stopping a search from outside: cancel tokens and deadlines.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use smallvec::SmallVec;

use crate::error::Error;

/// Stops a search from another thread.
///
/// Clones share one flag, and once set it stays set: a cancel sent before the search starts is
/// not lost.
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    /// A token that is not yet cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every search that holds this token, now and in future.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl From<Arc<AtomicBool>> for CancelToken {
    /// A token that is cancelled when the flag is set, as by a signal handler.
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

/// Holds a mistake that only the search can find. Once it has one, every search that shares it stops.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fault(Arc<OnceLock<Error>>);

impl Fault {
    /// An answer, unless there is a mistake.
    pub(crate) fn or<T>(&self, answer: Result<T, Error>) -> Result<T, Error> {
        self.0.get().cloned().map_or(answer, Err)
    }
}

/// A limit or a cancel has ended the search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopped;

/// When one thread's work must end. It reads the clock only after a stretch of work.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stop {
    tokens: SmallVec<[CancelToken; 2]>,
    deadline: Option<Instant>,
    fault: Option<Fault>,
    /// Work left before the next look at the clock and the tokens.
    credit: usize,
    /// How many more looks it may take, if that is a limit too.
    looks: Option<usize>,
    stopped: bool,
}

impl Stop {
    /// Work between two looks, in steps of a few nanoseconds each.
    pub(super) const STRETCH: usize = 4096;

    pub(crate) fn at(deadline: Option<Instant>) -> Self {
        Self { deadline, ..Self::default() }
    }

    /// Stops after about so many stretches of work, at the same place on every machine.
    pub(super) fn after_stretches(stretches: usize) -> Self {
        Self { looks: Some(stretches), ..Self::default() }
    }

    /// Also stops when the token is cancelled.
    pub(crate) fn or_on(mut self, token: CancelToken) -> Self {
        self.tokens.push(token);
        self
    }

    /// Also stops at a mistake, and keeps it there.
    pub(crate) fn or_at(self, fault: &Fault) -> Self {
        Self { fault: Some(fault.clone()), ..self }
    }

    /// Stops for a mistake.
    pub(crate) fn raise(&mut self, error: Error) {
        self.fault.iter().for_each(|fault| _ = fault.0.set(error.clone()));
        (self.stopped, self.credit) = (true, 0);
    }

    /// Counts work done, and says whether to stop.
    #[inline]
    pub(crate) fn after(&mut self, work: usize) -> bool {
        self.ends_stretch(work) && self.is_due()
    }

    /// Counts work done, and says whether it is time to ask [`is_due`](Self::is_due).
    #[inline]
    pub(super) fn ends_stretch(&mut self, work: usize) -> bool {
        match self.credit.checked_sub(work) {
            Some(credit) => {
                self.credit = credit;
                false
            }
            None => true,
        }
    }

    /// Looks now.
    #[cold]
    pub(crate) fn is_due(&mut self) -> bool {
        self.looks = self.looks.map(|looks| looks.saturating_sub(1));
        self.stopped |= self.looks == Some(0)
            || self.tokens.iter().any(CancelToken::is_cancelled)
            || self.fault.as_ref().is_some_and(|fault| fault.0.get().is_some())
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        self.credit = if self.stopped { 0 } else { Self::STRETCH };
        self.stopped
    }
}
