//! Hands subtrees to the packed kernel, and learns how large they may be.
//!
//! The kernel cannot give work away, save its place or multiply parts, so the general engine
//! searches the top of the tree. A subtree should be large enough to pay for loading it and small
//! enough to be soon over. Where the line lies changes the speed, never the count.

use std::sync::Arc;

use super::Tally;
use crate::packed::{Kernel, Step};
use crate::propagation::Stop;
use crate::search::{Sieve, Stopped, Tree, Unit};
use crate::solver::packing::Packing;
use crate::solver::{Query, Statistics};

pub(super) struct Handover {
    packing: Arc<Packing>,
    kernel: Kernel,
    /// The current unit's orbits as masks, or `None` if the kernel cannot tally them.
    orbits: Option<Vec<Vec<u64>>>,
    /// The nodes that a subtree should have.
    target: u64,
    /// The most [`Tree::bits`] that a subtree may have.
    threshold: f32,
    pub(super) statistics: Statistics,
}

impl Handover {
    /// A few milliseconds of work.
    const TARGET: u64 = 1 << 20;
    /// For a sparse network, in which the general engine should get to look for parts.
    const SPARSE_TARGET: u64 = 1 << 13;
    /// A subtree with this many times the target is given back.
    const OVERRUN: u64 = 16;
    const SLICE: u64 = 1 << 16;

    pub(super) fn new(query: &Query, packing: &Arc<Packing>) -> Self {
        let target = match packing.is_sparse {
            _ if query.options.is_eager => 4,
            true => Self::SPARSE_TARGET,
            false => Self::TARGET,
        };
        let kernel = Kernel::new(packing.network.clone(), query.options.simd);
        let (threshold, statistics) = (1.5 * target.ilog2() as f32, Statistics::default());
        Self { packing: packing.clone(), kernel, orbits: None, target, threshold, statistics }
    }

    pub(super) fn begin(&mut self, unit: &Unit) {
        let masks = |orbit: &Vec<_>| {
            let mut masks = vec![0; self.packing.vars.len()];
            let positions = orbit.iter().filter_map(|&fact| self.packing.position(fact));
            positions.for_each(|(variable, value)| masks[variable] |= 1 << value);
            orbit.iter().all(|&fact| !self.packing.is_certain(fact)).then_some(masks)
        };
        self.orbits = unit.orbits.iter().map(masks).collect();
    }

    /// The general engine has reached a leaf itself, so it is searching too much of the tree.
    pub(super) fn note_leaf(&mut self) {
        self.threshold = (self.threshold * 1.1).min(1e5);
    }

    /// The tally of the current node's solutions, or of those that pass a sieve, unless it is too large.
    pub(super) fn count(
        &mut self,
        tree: &mut Tree,
        sieve: Option<&mut Sieve>,
    ) -> Result<Option<Tally>, Stopped> {
        let bits = tree.bits();
        let orbits = self.orbits.as_ref().filter(|_| bits <= self.threshold);
        if !orbits.is_some_and(|orbits| {
            self.kernel.load(&self.packing.masks_of(&tree.space.store), orbits)
        }) {
            return Ok(None);
        }
        let tally = self.search(&mut tree.space.stop, sieve);
        self.statistics.add_kernel(&self.kernel);
        let nodes = self.kernel.nodes();
        if nodes > self.target {
            // Nodes grow about exponentially with bits.
            self.threshold = bits * (self.target as f32).log2() / (nodes as f32).log2();
        } else if 4 * nodes < self.target {
            self.threshold *= if bits > 0.8 * self.threshold { 1.03 } else { 1.003 };
        }
        tally
    }

    fn search(
        &mut self,
        stop: &mut Stop,
        mut sieve: Option<&mut Sieve>,
    ) -> Result<Option<Tally>, Stopped> {
        let (mut tally, mut chosen) = (Tally::default(), vec![0; self.packing.vars.len()]);
        let slice = Self::SLICE.min(self.target);
        while self.kernel.nodes() < Self::OVERRUN * self.target {
            let step = if sieve.is_some() {
                self.kernel.next(slice, &mut chosen)
            } else {
                self.kernel.count(slice)
            };
            match (step, &mut sieve) {
                _ if stop.after(if step == Step::Solution { 256 } else { slice as usize }) => {
                    return Err(Stopped);
                }
                (Step::Solution, Some(sieve)) => {
                    tally.add(sieve.passes(&self.packing.unpack(&chosen)).into(), 1)
                }
                (Step::Done, Some(_)) => return Ok(Some(tally)),
                (Step::Done, None) => {
                    self.kernel
                        .tally()
                        .for_each(|(divisor, solutions)| tally.add(solutions, divisor.into()));
                    return Ok(Some(tally));
                }
                _ => {}
            }
        }
        Ok(None)
    }
}
