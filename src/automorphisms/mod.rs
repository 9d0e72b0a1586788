//! The automorphisms of a coloured graph, and groups of permutations. Nothing here knows of models.
//!
//! A [`Finder`] refines a partition of the vertices until it is equitable, sets one vertex apart and
//! refines again, as nauty and saucy do. Hashes only guide it: every permutation that it gives has been
//! checked on the edges. A group is kept as a stabiliser [`Chain`], whose size grows with the
//! logarithm of the group's.

mod chain;
mod finder;
mod graph;
mod orbit;
mod partition;
#[cfg(test)]
mod tests;

pub(crate) use chain::Chain;
pub(crate) use finder::{Finder, Orbits};
pub(crate) use graph::Graph;
pub(crate) use orbit::{Orbit, Permutation};

use crate::propagation::{Stop, Stopped};

/// The work that may still be done, in steps of a few nanoseconds. It ends at the same place on
/// every machine, unless the question is stopped.
pub(crate) struct Allowance {
    left: u64,
    stop: Stop,
}

/// An allowance has run out, or the question has been stopped.
#[derive(Debug)]
pub(crate) struct Spent;

impl Allowance {
    pub(crate) fn new(steps: u64, stop: Stop) -> Self {
        Self { left: steps, stop }
    }

    #[inline]
    pub(crate) fn spend(&mut self, steps: usize) -> Result<(), Spent> {
        self.left = if self.stop.after(steps) { 0 } else { self.left.saturating_sub(steps as u64) };
        if self.is_spent() { Err(Spent) } else { Ok(()) }
    }

    pub(crate) fn grant(&mut self, steps: u64) {
        self.left += steps;
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.left == 0
    }

    /// Tells apart the two reasons for which some work has no result.
    pub(crate) fn unless_stopped<T>(
        &mut self,
        result: Result<T, Spent>,
    ) -> Result<Option<T>, Stopped> {
        match result {
            Err(Spent) if self.stop.is_due() => Err(Stopped),
            result => Ok(result.ok()),
        }
    }
}
