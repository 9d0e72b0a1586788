//! The iterator over solutions: an opening, and then the whole tree in units.

mod listing;

use std::sync::Arc;

use super::query::Interruption;
use super::{Outcome, Query, Statistics, Status, symmetry};
use crate::error::Error;
use crate::model::Solution;
use crate::propagation::Stop;
use crate::search::Strategy;
use crate::solver::find::{Found, Opening, Seen, SpareKernel};
use listing::Listing;

/// A lazy iterator over solutions, made by [`Solver::solutions`](crate::Solver::solutions).
#[must_use = "nothing is searched until the iterator is used"]
pub struct Solutions(Result<Box<Enumeration>, Error>);

struct Enumeration {
    query: Arc<Query>,
    /// Looked at before each solution, since the caller may take any time over the one before.
    limits: Stop,
    strategy: Strategy,
    wanted: u128,
    count: u128,
    state: State,
    kernel: SpareKernel,
    statistics: Statistics,
}

enum State {
    Unstarted,
    /// With the work after which it ends, unless it finds another solution.
    Opening(Opening, u64),
    /// With the opening's solutions, which are not to be given again.
    Listing(Listing, Seen),
    Exhausted,
    Interrupted(Interruption),
}

/// An opening that is asked for no more solutions than this goes on to the end.
pub(super) const FEW: u128 = 64;
/// The work that an opening may spend on finding nothing.
pub(super) const PATIENCE: u64 = 1 << 17;
/// The values that an opening may remember while the kernel is finding solutions on its own.
const MOST_REMEMBERED: usize = 1 << 16;

impl Solutions {
    pub(super) fn new(
        query: Result<Query, Error>,
        strategy: Strategy,
        wanted: u128,
        kernel: SpareKernel,
    ) -> Self {
        let (state, statistics) = (State::Unstarted, Statistics::default());
        Self(query.map(|query| {
            let (limits, query) = (query.limits(), query.into());
            Enumeration { query, limits, strategy, wanted, count: 0, state, kernel, statistics }
                .into()
        }))
    }

    /// Ends the search, and gives up its kernel.
    pub(super) fn take_kernel(&mut self) -> SpareKernel {
        let Ok(search) = &mut self.0 else { return SpareKernel::default() };
        search.close();
        std::mem::take(&mut search.kernel)
    }

    /// Ends the search, and says what it has proved: whether the solutions given so far are all.
    ///
    /// If the iterator was not run to its end, the status is [`Status::Satisfiable`], or
    /// [`Status::Stopped`] if it has given none.
    pub fn finish(self) -> Result<Outcome, Error> {
        let mut search = self.0?;
        search.close();
        let status = match search.state {
            State::Interrupted(Interruption::Error(error)) => return Err(error),
            State::Interrupted(Interruption::Stopped) => Status::Stopped,
            State::Exhausted => Status::of_count(search.count, search.wanted, false),
            _ => Status::of_count(search.count, search.wanted.min(1), true),
        };
        Ok(search.query.outcome(status, search.count, search.statistics))
    }
}

impl std::fmt::Debug for Solutions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solutions").finish_non_exhaustive()
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        let search = self.0.as_mut().ok().filter(|search| search.count < search.wanted)?;
        let last_state = loop {
            match search.advance() {
                Ok(Found::Solution(values)) => {
                    search.count += 1;
                    return Some(search.query.solution(values));
                }
                Ok(Found::NotYet) => {}
                Ok(Found::NoMore) => break State::Exhausted,
                Err(interruption) => break State::Interrupted(interruption),
            }
        };
        search.close();
        if !matches!(search.state, State::Interrupted(_)) {
            search.state = last_state;
        }
        None
    }
}

impl std::iter::FusedIterator for Solutions {}

impl Enumeration {
    fn advance(&mut self) -> Result<Found, Interruption> {
        let query = &self.query;
        match &mut self.state {
            State::Exhausted | State::Interrupted(_) => return Ok(Found::NoMore),
            _ if self.limits.is_due() => return Err(Interruption::Stopped),
            State::Unstarted if query.options.up_to_symmetry && self.wanted > 1 => {
                let group = symmetry::checked_group(query, &mut self.statistics)?;
                self.state = Listing::new(query, group)?
                    .map_or(State::Exhausted, |all| State::Listing(all, Seen::default()));
            }
            State::Unstarted => {
                let opening = Opening::new(
                    query,
                    self.strategy,
                    self.wanted,
                    std::mem::take(&mut self.kernel),
                )?;
                // Without an order to fall back on, a first solution is worth any wait.
                let patience =
                    if query.statement.branchers.is_empty() { u64::MAX } else { PATIENCE };
                self.state = State::Opening(opening, patience);
            }
            State::Opening(opening, patience) => {
                let remembered = if opening.is_kernel_alone() {
                    MOST_REMEMBERED / query.statement.domains.len()
                } else {
                    0
                };
                let most = if query.options.is_eager { 2 } else { FEW.max(remembered as u128) };
                let is_spent = opening.work() >= *patience || self.count >= most;
                if !is_spent || self.strategy == Strategy::Stated || self.wanted <= FEW {
                    let found = opening.advance(query)?;
                    if matches!(found, Found::Solution(_)) {
                        *patience = 2 * opening.work() + PATIENCE;
                    }
                    return Ok(found);
                }
                let seen = self.close();
                self.state = Listing::new(&self.query, None)?
                    .map_or(State::Exhausted, |all| State::Listing(all, seen));
            }
            State::Listing(listing, seen) => match listing.advance()? {
                Found::Solution(values) if seen.remove(query, &values) => {}
                found => return Ok(found),
            },
        }
        Ok(Found::NotYet)
    }

    /// Ends a state that is searching, and adds up its work. Returns an opening's solutions.
    fn close(&mut self) -> Seen {
        let mut seen = Seen::default();
        match std::mem::replace(&mut self.state, State::Unstarted) {
            State::Opening(opening, _) => (seen, self.kernel) = opening.close(&mut self.statistics),
            State::Listing(listing, _) => self.statistics.add(listing.close()),
            idle => self.state = idle,
        }
        seen
    }
}
