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
mod table;
mod tally;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use batch::Batches;
use descent::{Descent, Node, Stop};
use lanes::{Block, Processor};
pub use network::Network;
use pace::Pace;
use table::{Shape, Table};
use tally::{MOST_ORBITS, Mark, Tally};

/// States of at most this many blocks gain too little from a narrower layout to wait for one.
const NARROW_BLOCKS: usize = 2;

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

/// A subtree that is being counted in batches.
#[derive(Clone, Copy)]
struct Subtree {
    /// Whether it has a layout of its own, in [`Kernel::narrow_table`].
    narrowed: bool,
    nodes_before: u64,
}

/// One thread's search of a network, reused for many loads.
pub struct Kernel {
    network: Arc<Network>,
    processor: Processor,
    marks: Vec<Mark>,
    tally: Tally,
    descent: Descent,
    batches: Batches,
    subtree: Option<Subtree>,
    narrow_table: Table,
    pace: Pace,
}

impl Kernel {
    /// With `simd` off, the kernel uses the portable lanes whatever the processor has.
    pub fn new(network: Arc<Network>, simd: bool) -> Kernel {
        let narrow = network.table().shape.blocks <= NARROW_BLOCKS;
        Kernel {
            processor: if simd { Processor::detect() } else { Processor::Portable },
            marks: Vec::new(),
            tally: Tally::default(),
            descent: Descent::default(),
            batches: Batches::default(),
            subtree: None,
            narrow_table: Table::default(),
            pace: Pace::new(if narrow { network.variables() } else { 1 }),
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
        self.subtree = None;
        self.descent.load(&self.network, &self.marks, live);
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

    /// Counts solutions for about `budget` more nodes. A load is either counted or listed.
    pub fn count(&mut self, budget: u64) -> Step {
        let node_limit = self.tally.nodes.saturating_add(budget.max(1));
        let (network, marks) = (&*self.network, &self.marks[..]);
        let whole = Context {
            processor: self.processor,
            network,
            table: network.table(),
            marks,
            node_limit,
        };
        loop {
            if let Some(Subtree { narrowed, nodes_before }) = self.subtree {
                let table = if narrowed { &self.narrow_table } else { whole.table };
                if self.batches.count(Context { table, ..whole }, &mut self.tally) == Step::Paused {
                    return Step::Paused;
                }
                self.subtree = None;
                if whole.table.shape.blocks > NARROW_BLOCKS {
                    self.pace.observe(self.tally.nodes - nodes_before, network.variables());
                }
            }
            match self.descent.advance(whole, self.pace.floor, &mut self.tally) {
                Stop::Reached(Node { open: 0, mark, .. }) => self.tally.record(mark, 1),
                Stop::Reached(node) => {
                    let state = self.descent.state(node, whole.table.shape.blocks);
                    let narrowed =
                        self.pace.lay_out && narrow(network, state, &mut self.narrow_table);
                    if narrowed {
                        let table = &self.narrow_table;
                        let mark = node.mark.with_empty_lanes(table.spare_lanes);
                        self.batches.start(
                            Context { table, ..whole },
                            &table.full,
                            mark,
                            node.open,
                        );
                    } else {
                        self.batches.start(whole, state, node.mark, node.open);
                    }
                    self.subtree = Some(Subtree { narrowed, nodes_before: self.tally.nodes });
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
        let context = Context {
            processor: self.processor,
            network: &self.network,
            table: self.network.table(),
            marks: &self.marks,
            node_limit: self.tally.nodes.saturating_add(budget.max(1)),
        };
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

/// Lays out the open facts of `state` in `table`, if that takes fewer blocks.
fn narrow(network: &Network, state: &[Block], table: &mut Table) -> bool {
    let whole = network.table();
    let sizes =
        (0..network.groups.len()).map(|group| whole.read(state, group).count_ones() as usize);
    let shape = Shape::of(sizes.clone().filter(|&size| size > 0).count(), sizes.max().unwrap_or(0));
    if shape.blocks >= whole.shape.blocks {
        return false;
    }
    let mut open = FixedBitSet::with_capacity(network.meanings.len());
    for variable in 0..network.variables() {
        open.extend(
            ones(whole.read(state, variable)).map(|value| network.fact((variable, value)).into()),
        );
    }
    table.fill(network, &open);
    true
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
