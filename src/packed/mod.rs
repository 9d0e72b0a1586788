//! The packed kernel: searches a small network of binary rules with all its domains in vector
//! registers. It depends on nothing else in the crate.
//!
//! A [`Network`] says which facts conflict. A [`Kernel`] is loaded with the domains that are left,
//! and then counts or lists the solutions within them. The solutions, their order and the search
//! tree depend only on the network and those domains: not on the processor, on pauses or on
//! earlier loads. `docs/packed-kernel.md` explains the design.

mod batch;
mod descent;
mod lanes;
mod network;
mod pace;
mod subtree;
mod table;
mod tally;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use descent::{Descent, Node, Stop};
use lanes::Processor;
pub use network::Network;
use subtree::Subtree;
use table::Table;
use tally::{MOST_ORBITS, Mark, Tally};

/// Why a call to the kernel has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// It has written a solution.
    Solution,
    /// It has used its budget, and goes on from there when called again.
    Paused,
    /// Nothing is left to search.
    Done,
}

/// How the kernel would begin to search a load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirstMove {
    /// It sees at once that there is no solution.
    Fail,
    /// This variable must have this value.
    Force(usize, usize),
    /// It tries this value for this variable, and then others.
    Try(usize, usize),
}

/// What a search reads and never changes.
#[derive(Clone, Copy)]
struct Context<'a> {
    processor: Processor,
    network: &'a Network,
    table: &'a Table,
    /// What choosing each fact adds to a [`Mark`].
    marks: &'a [Mark],
    /// The number of nodes at which to pause.
    node_limit: u64,
}

impl<'a> Context<'a> {
    fn new(processor: Processor, network: &'a Network, marks: &'a [Mark], node_limit: u64) -> Self {
        Context { processor, network, table: network.table(), marks, node_limit }
    }
}

/// One thread's search of a network, reused for many loads.
pub struct Kernel {
    network: Arc<Network>,
    processor: Processor,
    marks: Vec<Mark>,
    tally: Tally,
    descent: Descent,
    subtree: Subtree,
}

impl Kernel {
    /// With `simd` off, the kernel uses the portable lanes whatever the processor has.
    pub fn new(network: Arc<Network>, simd: bool) -> Kernel {
        Kernel {
            processor: if simd { Processor::detect() } else { Processor::Portable },
            marks: Vec::new(),
            tally: Tally::default(),
            descent: Descent::default(),
            subtree: Subtree::new(&network),
            network,
        }
    }

    /// Drops any earlier search and starts one in which variable `x` takes the values in the mask
    /// `live[x]`, which need not be propagated. Each orbit is a set of facts, as a mask for each
    /// variable. Returns false, to decline, if there are more orbits than the kernel can tally.
    pub fn load(&mut self, live: &[u64], orbits: &[Vec<u64>]) -> bool {
        debug_assert_eq!(live.len(), self.network.variables());
        if orbits.len() > MOST_ORBITS {
            return false;
        }
        if self.marks.is_empty() || self.tally.orbits > 0 || !orbits.is_empty() {
            self.mark_facts(orbits);
        }
        self.tally.reset(orbits.len());
        self.subtree.abandon();
        self.descent.load(Context::new(self.processor, &self.network, &self.marks, 0), live);
        true
    }

    fn mark_facts(&mut self, orbits: &[Vec<u64>]) {
        let lanes = self.network.table().positions.iter().map(|positions| positions.len() as u16);
        self.marks.clear();
        self.marks.extend(lanes.map(|lanes| Mark::default().with_empty_lanes(lanes)));
        for (orbit, masks) in orbits.iter().enumerate() {
            for (variable, (mask, allowed)) in masks.iter().zip(&self.network.allowed).enumerate() {
                for value in ones(mask & allowed) {
                    let mark = &mut self.marks[usize::from(self.network.fact((variable, value)))];
                    *mark = *mark + Mark::in_orbit(orbit);
                }
            }
        }
    }

    /// What a search of the given domains would do first, unless they are a solution. This drops
    /// any earlier search.
    pub fn first_move(&mut self, live: &[u64]) -> Option<FirstMove> {
        self.load(live, &[]);
        let context = Context::new(self.processor, &self.network, &self.marks, u64::MAX);
        let node = match self.descent.advance(context, usize::MAX, &mut self.tally) {
            Stop::Reached(Node { open: 0, .. }) => return None,
            Stop::Reached(node) => node,
            Stop::Paused | Stop::Done => return Some(FirstMove::Fail),
        };
        let fact = context.table.facts[node.next_position(context.table.shape.width)];
        let (variable, value) = self.network.meanings[usize::from(fact)];
        let kind = if node.untried.is_power_of_two() { FirstMove::Force } else { FirstMove::Try };
        Some(kind(variable.into(), value.into()))
    }

    /// Counts solutions for about `budget` more nodes. A load is either counted or listed.
    pub fn count(&mut self, budget: u64) -> Step {
        let node_limit = self.tally.limit_after(budget);
        let context = Context::new(self.processor, &self.network, &self.marks, node_limit);
        loop {
            if self.subtree.count(context, &mut self.tally) == Step::Paused {
                return Step::Paused;
            }
            match self.descent.advance(context, self.subtree.pace.floor, &mut self.tally) {
                Stop::Reached(Node { open: 0, mark, .. }) => self.tally.record(mark, 1),
                Stop::Reached(node) => {
                    let state = self.descent.state(node, context.table.shape.blocks);
                    self.subtree.start(context, state, node, self.tally.nodes);
                }
                Stop::Paused => return Step::Paused,
                Stop::Done => return Step::Done,
            }
        }
    }

    /// The solutions counted since the load, as pairs of a divisor and how many solutions have it.
    /// A solution's divisor is the product, over the orbits, of how many of their facts it holds.
    pub fn tally(&self) -> impl Iterator<Item = (u32, u128)> + '_ {
        self.tally.solutions()
    }

    /// Searches for about `budget` more nodes, and writes the next solution to `values`.
    pub fn next(&mut self, budget: u64, values: &mut [u8]) -> Step {
        let node_limit = self.tally.limit_after(budget);
        let context = Context::new(self.processor, &self.network, &self.marks, node_limit);
        match self.descent.advance(context, 0, &mut self.tally) {
            Stop::Reached(_) => {
                values[..self.descent.values.len()].copy_from_slice(&self.descent.values);
                Step::Solution
            }
            Stop::Paused => Step::Paused,
            Stop::Done => Step::Done,
        }
    }

    /// The facts chosen since the load, forced ones included.
    pub fn nodes(&self) -> u64 {
        self.tally.nodes
    }

    /// The states since the load that had a variable with no value or a cover with no place.
    pub fn failures(&self) -> u64 {
        self.tally.failures
    }
}

/// The positions of the bits that are set, the lowest first.
#[inline(always)]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
