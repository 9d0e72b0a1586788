//! Hands subtrees to the packed kernel, and learns how large they may be.
//!
//! The kernel cannot give work away, save its place or multiply components, so the general engine
//! searches the top of the tree. A subtree should be large enough to pay for loading it and small
//! enough to be soon over. Above that line the general engine takes the branches that the kernel
//! would, so where it lies changes the speed a little, and never the count.
//!
//! A node's size is the logarithm of the product of its domains' sizes. The line follows the
//! subtrees counted so far, and a subtree that turns out far too large is given back and branched
//! on.

use std::sync::Arc;

use super::Tally;
use crate::fact::Fact;
use crate::packed::{FirstMove, Kernel, Step};
use crate::packed::{Packing, Position};
use crate::propagation::Stop;
use crate::search::{Sieve, Stopped, Tree, Unit};
use crate::solver::{Query, Statistics};

/// What the kernel makes of a node.
pub(super) enum Reply {
    Counted(Tally),
    /// The node is too large, but this holds in all its solutions.
    Forced(Fact),
    /// The node is too large, and is best cut at this fact.
    Try(Fact),
    Declined,
}

pub(super) struct Handover {
    packing: Arc<Packing>,
    kernel: Kernel,
    /// The current unit's orbits as masks, or `None` if the kernel cannot tally them.
    orbits: Option<Vec<Vec<u64>>>,
    /// The [suspects](Sieve::suspects) of the current unit's sieve, if they are few.
    suspects: Option<Vec<Position>>,
    /// The nodes that a subtree should have.
    target: u64,
    /// The most [`Tree::bits`] that a subtree may have.
    threshold: f32,
    /// The nodes to spend on the first offer whatever its size, since most counts are small.
    first_try: u64,
    pub(super) statistics: Statistics,
}

impl Handover {
    /// A subtree with this many times the target is given back.
    const OVERRUN: u64 = 16;
    /// The most nodes that the first offer may waste.
    const FIRST_TRY: u64 = 1 << 15;
    /// About how many nodes the kernel counts in the time of a unit of work.
    const NODES_PER_WORK: u64 = 4;
    /// The kernel's nodes between two looks at the clock.
    const SLICE: u64 = 1 << 16;
    /// The first threshold, in bits for each doubling of the target's nodes.
    const BITS_PER_DOUBLING: f32 = 1.5;
    /// How the threshold rises: fast when the general engine reaches a leaf, slowly after a small
    /// subtree that was near it, and hardly at all after one far below it, which says little.
    const RISE_AT_LEAF: f32 = 1.1;
    const RISE_IF_NEAR: f32 = 1.03;
    const RISE_IF_FAR: f32 = 1.003;
    const NEAR: f32 = 0.8;
    /// It is above the bits of any model that packs, and keeps the threshold finite.
    const HIGHEST_THRESHOLD: f32 = 1e5;

    pub(super) fn new(query: &Query, packing: &Arc<Packing>) -> Self {
        let tuning = query.options.tuning;
        let target =
            if packing.is_sparse { tuning.sparse_subtree_nodes } else { tuning.subtree_nodes };
        let kernel = Kernel::new(packing.network.clone(), query.options.simd);
        let (threshold, statistics) =
            (Self::BITS_PER_DOUBLING * target.ilog2() as f32, Statistics::default());
        let (packing, orbits, suspects) = (packing.clone(), None, None);
        let first_try = Self::FIRST_TRY.min(4 * target);
        Self { packing, kernel, orbits, suspects, target, threshold, first_try, statistics }
    }

    pub(super) fn begin(&mut self, unit: &Unit, sieve: Option<&mut Sieve>) {
        let masks = |orbit: &Vec<_>| {
            let mut masks = vec![0; self.packing.vars.len()];
            let positions = orbit.iter().filter_map(|&fact| self.packing.position(fact));
            positions.for_each(|(variable, value)| masks[variable] |= 1 << value);
            orbit.iter().all(|&fact| !self.packing.is_certain(fact)).then_some(masks)
        };
        self.orbits = unit.orbits.iter().map(masks).collect();
        let packing = &self.packing;
        let suspects = sieve.and_then(Sieve::suspects).filter(|facts| {
            facts.len() <= packing.vars.len() && !facts.iter().any(|&fact| packing.is_certain(fact))
        });
        self.suspects = suspects
            .map(|facts| facts.into_iter().filter_map(|fact| packing.position(fact)).collect());
    }

    pub(super) fn work(&self) -> u64 {
        self.statistics.nodes / Self::NODES_PER_WORK
    }

    /// The general engine has reached a leaf itself, so it is searching too much of the tree.
    pub(super) fn note_leaf(&mut self) {
        self.threshold = (self.threshold * Self::RISE_AT_LEAF).min(Self::HIGHEST_THRESHOLD);
    }

    /// Offers the kernel the current node. With a sieve, only the solutions that pass are counted.
    pub(super) fn offer(
        &mut self,
        tree: &mut Tree,
        sieve: Option<&mut Sieve>,
    ) -> Result<Reply, Stopped> {
        let Some(orbits) = &self.orbits else { return Ok(Reply::Declined) };
        let (bits, live) = (tree.bits(), self.packing.masks_of(&tree.space.store));
        let (is_small, first_try) = (bits <= self.threshold, std::mem::take(&mut self.first_try));
        if is_small || first_try > 0 {
            let most_nodes = if is_small { Self::OVERRUN * self.target } else { first_try };
            let mut attempt = Attempt {
                packing: &self.packing,
                kernel: &mut self.kernel,
                stop: &mut tree.space.stop,
                statistics: &mut self.statistics,
                slice: Self::SLICE.min(self.target).min(most_nodes),
                most_nodes,
                nodes: 0,
                tally: Tally::default(),
            };
            let is_done = match sieve {
                Some(sieve) => attempt.sift(live.clone(), &self.suspects, sieve)?,
                None => attempt.count(&live, orbits)?,
            };
            let Attempt { nodes, tally, .. } = attempt;
            if is_small {
                self.learn(bits, nodes);
            }
            if is_done {
                return Ok(Reply::Counted(tally));
            }
        }
        Ok(match self.kernel.first_move(&live) {
            Some(FirstMove::Fail) => {
                self.note_leaf();
                Reply::Counted(Tally::default())
            }
            Some(FirstMove::Force(x, value)) => Reply::Forced(self.packing.fact((x, value))),
            Some(FirstMove::Try(x, value)) => Reply::Try(self.packing.fact((x, value))),
            None => Reply::Declined,
        })
    }

    /// Moves the threshold after a subtree of so many bits has taken so many nodes.
    fn learn(&mut self, bits: f32, nodes: u64) {
        if nodes > self.target {
            // Nodes grow about exponentially with bits.
            self.threshold = bits * (self.target as f32).log2() / (nodes as f32).log2();
        } else if 4 * nodes < self.target {
            let is_near = bits > Self::NEAR * self.threshold;
            self.threshold *= if is_near { Self::RISE_IF_NEAR } else { Self::RISE_IF_FAR };
        }
    }
}

/// The kernel's work on one subtree. Each method returns false if it has run out of nodes.
struct Attempt<'a> {
    packing: &'a Packing,
    kernel: &'a mut Kernel,
    stop: &'a mut Stop,
    statistics: &'a mut Statistics,
    /// The nodes between two looks at the clock.
    slice: u64,
    most_nodes: u64,
    nodes: u64,
    tally: Tally,
}

impl Attempt<'_> {
    fn count(&mut self, live: &[u64], orbits: &[Vec<u64>]) -> Result<bool, Stopped> {
        let is_done =
            self.kernel.load(live, orbits) && self.run(|this| Ok(this.kernel.count(this.slice)))?;
        self.kernel.tally().for_each(|(divisor, ways)| self.tally.add(ways, divisor.into()));
        Ok(is_done)
    }

    /// Counts the solutions that pass a sieve. Only those that hold a suspect need be listed.
    fn sift(
        &mut self,
        mut live: Vec<u64>,
        suspects: &Option<Vec<Position>>,
        sieve: &mut Sieve,
    ) -> Result<bool, Stopped> {
        let Some(suspects) = suspects else { return self.list(&live, sieve) };
        for &(variable, value) in suspects {
            let values = live[variable];
            live[variable] &= 1 << value;
            if live[variable] != 0 && !self.list(&live, sieve)? {
                return Ok(false);
            }
            live[variable] = values & !(1 << value);
        }
        self.count(&live, &[])
    }

    fn list(&mut self, live: &[u64], sieve: &mut Sieve) -> Result<bool, Stopped> {
        let mut chosen = vec![0; live.len()];
        self.kernel.load(live, &[]);
        self.run(|this| {
            let step = this.kernel.next(this.slice, &mut chosen);
            if step == Step::Solution && sieve.passes(&this.packing.unpack(&chosen))? {
                this.tally.add(1_u64, 1);
            }
            Ok(step)
        })
    }

    /// Takes steps in the kernel's load until it is done.
    fn run(
        &mut self,
        mut advance: impl FnMut(&mut Self) -> Result<Step, Stopped>,
    ) -> Result<bool, Stopped> {
        let result = loop {
            let Ok(step) = advance(self) else { break Err(Stopped) };
            if self.stop.after(if step == Step::Solution { 256 } else { self.slice as usize }) {
                break Err(Stopped);
            }
            if step == Step::Done || self.nodes + self.kernel.nodes() >= self.most_nodes {
                break Ok(step == Step::Done);
            }
        };
        self.nodes += self.kernel.nodes();
        self.statistics.add_kernel(self.kernel);
        result
    }
}
