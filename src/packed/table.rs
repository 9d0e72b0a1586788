//! Lays a network out in lanes, and tabulates what each fact leaves of a state.
//!
//! Each group of facts (a variable or a cover) has a lane, with a bit for each of its facts that
//! is still open. A fact's bits are all set or all clear. Choosing a fact empties its own lanes, so
//! a state has failed exactly when more lanes are empty than its choices account for.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::lanes::{BLOCK_BITS, Block, clear_bit, set_bit};
use super::network::{Fact, Network};

/// The size of a state.
#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    /// The bits in a lane.
    pub width: usize,
    pub blocks: usize,
}

impl Shape {
    /// The smallest shape that holds so many groups of at most `largest` facts.
    pub fn of(groups: usize, largest: usize) -> Shape {
        let width = largest.next_power_of_two().max(16);
        Shape { width, blocks: (groups * width).div_ceil(BLOCK_BITS).max(1) }
    }

    pub fn lanes(self) -> usize {
        self.blocks * BLOCK_BITS / self.width
    }
}

/// A layout for some of a network's facts.
#[derive(Default)]
pub(super) struct Table {
    pub shape: Shape,
    /// The state in which all of those facts are open.
    pub full: Vec<Block>,
    /// The lanes that belong to no group, and so are always empty.
    pub spare_lanes: u16,
    /// The fact that each bit of a state stands for.
    pub facts: Vec<Fact>,
    /// The bits that stand for each fact.
    pub positions: Vec<SmallVec<[u16; 8]>>,
    /// A state for each fact: what stays open once it is chosen.
    pub keep: Vec<Block>,
}

impl Table {
    /// Lays out the `open` facts alone, in their order, leaving out the groups that have none.
    pub fn fill(&mut self, network: &Network, open: &FixedBitSet) {
        self.lay_out(network, open);
        let blocks = self.shape.blocks;
        self.keep.resize(open.len() * blocks, Block::default());
        let mut closed = FixedBitSet::new();
        for fact in open.ones() {
            let keep = &mut self.keep[fact * blocks..][..blocks];
            keep.copy_from_slice(&self.full);
            closed.clone_from(open);
            closed.intersect_with(&network.conflicts[fact]);
            for other in closed.ones() {
                self.positions[other].iter().for_each(|&position| clear_bit(keep, position.into()));
            }
        }
    }

    fn lay_out(&mut self, network: &Network, open: &FixedBitSet) {
        let is_open = |fact: &&Fact| open.contains(usize::from(**fact));
        let sizes = network.groups.iter().map(|group| group.iter().filter(is_open).count());
        let groups = sizes.clone().filter(|&size| size > 0).count();
        self.shape = Shape::of(groups, sizes.max().unwrap_or(0));
        self.spare_lanes = (self.shape.lanes() - groups) as u16;
        self.full.clear();
        self.full.resize(self.shape.blocks, Block::default());
        self.facts.resize(self.shape.blocks * BLOCK_BITS, 0);
        self.positions.clear();
        self.positions.resize(open.len(), SmallVec::new());
        let in_use = network.groups.iter().filter(|group| group.iter().any(|fact| is_open(&fact)));
        for (lane, group) in in_use.enumerate() {
            for (position, &fact) in (lane * self.shape.width..).zip(group.iter().filter(is_open)) {
                set_bit(&mut self.full, position);
                self.facts[position] = fact;
                self.positions[usize::from(fact)].push(position as u16);
            }
        }
    }

    /// What stays open once `fact` is chosen.
    #[inline(always)]
    pub fn keep(&self, fact: Fact) -> &[Block] {
        &self.keep[usize::from(fact) * self.shape.blocks..][..self.shape.blocks]
    }
}
