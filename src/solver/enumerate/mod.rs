//! The iterator over solutions: the first few one by one, and then the whole tree in units.

mod listing;

use std::sync::Arc;

use super::query::Interruption;
use super::{Outcome, Query, Statistics, Status, symmetry};
use crate::error::Error;
use crate::model::Solution;
use crate::propagation::Stop;
use crate::search::{Strategy, Turn};
use crate::solver::find::{FEW, Finder, PATIENCE, Seen};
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
    statistics: Statistics,
}

enum State {
    Unstarted,
    /// With the work after which it ends, unless it finds another solution.
    Finding(Finder, u64),
    /// With the finder's solutions, which are not to be given again.
    Listing(Listing, Seen),
    Exhausted,
    Interrupted(Interruption),
}

impl Solutions {
    pub(super) fn new(query: Result<Query, Error>, strategy: Strategy, wanted: u128) -> Self {
        let (state, statistics) = (State::Unstarted, Statistics::default());
        Self(query.map(|query| {
            let (limits, query) = (query.limits(), query.into());
            Enumeration { query, limits, strategy, wanted, count: 0, state, statistics }.into()
        }))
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
        search.query.outcome(status, search.count, search.statistics)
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
                // A long listing makes a solution in less time than it would take to check one.
                Ok(Turn::Solution(solution)) if search.count < FEW => {
                    match search.query.verified(solution) {
                        Ok(solution) => {
                            search.count += 1;
                            return Some(solution);
                        }
                        Err(error) => break State::Interrupted(error.into()),
                    }
                }
                Ok(Turn::Solution(solution)) => {
                    search.count += 1;
                    return Some(search.query.solution(solution));
                }
                Ok(Turn::Paused) => {}
                Ok(Turn::Exhausted | Turn::PathExhausted) => break State::Exhausted,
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
    fn advance(&mut self) -> Result<Turn, Interruption> {
        let query = &self.query;
        match &mut self.state {
            State::Exhausted | State::Interrupted(_) => return Ok(Turn::Exhausted),
            _ if self.limits.is_due() => return Err(Interruption::Stopped),
            State::Unstarted if query.options.up_to_symmetry && self.wanted > 1 => {
                let group = symmetry::checked_group(query, &mut self.statistics)?;
                self.state = Listing::new(query, group)?
                    .map_or(State::Exhausted, |all| State::Listing(all, Seen::default()));
            }
            State::Unstarted => {
                // Without an order to fall back on, a first solution is worth any wait.
                let patience =
                    if query.statement.branchers.is_empty() { u64::MAX } else { PATIENCE };
                self.state =
                    State::Finding(Finder::new(query, self.strategy, self.wanted)?, patience);
            }
            State::Finding(finder, patience) => {
                let is_spent = || {
                    let tuning = query.options.tuning;
                    let values =
                        if finder.is_kernel_alone() { tuning.values_before_units } else { 0 };
                    let remembered = (values / query.statement.domains.len()) as u128;
                    finder.work() >= *patience
                        || self.count >= remembered.max(tuning.solutions_before_units)
                };
                if self.strategy == Strategy::Stated || self.wanted <= FEW || !is_spent() {
                    let turn = finder.advance(query)?;
                    if let Turn::Solution(_) = turn {
                        *patience = 2 * finder.work() + PATIENCE;
                    }
                    return Ok(turn);
                }
                let seen = self.close();
                self.state = Listing::new(&self.query, None)?
                    .map_or(State::Exhausted, |all| State::Listing(all, seen));
            }
            State::Listing(listing, seen) => match listing.advance()? {
                Turn::Solution(solution) if seen.remove(query, &solution.values) => {}
                turn => return Ok(turn),
            },
        }
        Ok(Turn::Paused)
    }

    /// Ends a search that is under way, and adds up its work. Returns a finder's solutions.
    fn close(&mut self) -> Seen {
        match std::mem::replace(&mut self.state, State::Unstarted) {
            State::Finding(finder, _) => return finder.close(&self.query, &mut self.statistics),
            State::Listing(listing, _) => self.statistics.add(listing.close()),
            idle => self.state = idle,
        }
        Seen::default()
    }
}
