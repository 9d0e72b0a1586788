//! Lays a network out in lanes, and tabulates what each fact leaves of a state.
//!
//! Each group of facts (a variable or a cover) has a lane, with a bit for each of its facts that
//! is still open. A fact's bits are all set or all clear. Choosing a fact empties its own lanes, so
//! a state has failed exactly when more lanes are empty than its choices account for.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::lanes::{BLOCK_BITS, Block, clear_bit, read_lane, set_bit};

/// The number of a fact "variable = value". A variable's facts are numbered in a row.
pub(super) type FactId = u16;

/// The size of a state.
#[derive(Clone, Copy, Default)]
pub(super) struct Geometry {
    /// The bits in a lane.
    pub width: usize,
    pub blocks: usize,
}

impl Geometry {
    /// The smallest geometry that holds so many groups of at most `largest` facts.
    pub fn of(groups: usize, largest: usize) -> Geometry {
        let width = largest.next_power_of_two().max(16);
        Geometry { width, blocks: (groups * width).div_ceil(BLOCK_BITS).max(1) }
    }

    pub fn lanes(self) -> usize {
        self.blocks * BLOCK_BITS / self.width
    }
}

/// A layout for some of a network's facts.
#[derive(Default)]
pub(super) struct Table {
    pub geometry: Geometry,
    /// The state in which all of those facts are open.
    pub full: Vec<Block>,
    /// The lanes that belong to no group, and so are always empty.
    pub spare_lanes: u16,
    /// The lane of each group that has one.
    lanes: Vec<u16>,
    /// The fact that each bit of a state stands for.
    pub facts: Vec<FactId>,
    /// The bits that stand for each fact.
    pub positions: Vec<SmallVec<[u16; 8]>>,
    /// A state for each fact: what stays open once it is chosen.
    pub keep: Vec<Block>,
}

impl Table {
    /// Lays out the `open` facts alone, leaving out those of a network's groups that have none.
    pub fn fill(&mut self, members: &[Vec<FactId>], conflicts: &[FixedBitSet], open: &FixedBitSet) {
        self.lay_out(members, conflicts, open);
        let blocks = self.geometry.blocks;
        self.keep.resize(open.len() * blocks, Block::default());
        let mut closed = FixedBitSet::new();
        for fact in open.ones() {
            let keep = &mut self.keep[fact * blocks..][..blocks];
            keep.copy_from_slice(&self.full);
            closed.clone_from(open);
            closed.intersect_with(&conflicts[fact]);
            for other in closed.ones() {
                self.positions[other].iter().for_each(|&position| clear_bit(keep, position.into()));
            }
        }
    }

    fn lay_out(&mut self, members: &[Vec<FactId>], conflicts: &[FixedBitSet], open: &FixedBitSet) {
        let open_in = |group: usize| {
            members[group].iter().filter(|&&fact| open.contains(fact.into())).copied()
        };
        let mut groups: Vec<usize> =
            (0..members.len()).filter(|&group| open_in(group).next().is_some()).collect();
        // Ties between lanes go to the first, so put first those whose facts close the most.
        groups.sort_by_cached_key(|&group| Reverse(influence(&members[group], conflicts)));
        let largest = groups.iter().map(|&group| open_in(group).count()).max();
        self.geometry = Geometry::of(groups.len(), largest.unwrap_or(0));
        self.spare_lanes = (self.geometry.lanes() - groups.len()) as u16;
        self.full.clear();
        self.full.resize(self.geometry.blocks, Block::default());
        self.facts.resize(self.geometry.blocks * BLOCK_BITS, 0);
        self.positions.clear();
        self.positions.resize(open.len(), SmallVec::new());
        self.lanes.resize(members.len(), 0);
        for (lane, &group) in groups.iter().enumerate() {
            self.lanes[group] = lane as u16;
            for (position, fact) in (lane * self.geometry.width..).zip(open_in(group)) {
                set_bit(&mut self.full, position);
                self.facts[position] = fact;
                self.positions[usize::from(fact)].push(position as u16);
            }
        }
    }

    /// The lane of a variable or a cover.
    #[inline(always)]
    pub fn lane(&self, group: usize) -> usize {
        self.lanes[group].into()
    }

    /// The bits of `state` in the lane of the given variable or cover.
    #[inline]
    pub fn read(&self, state: &[Block], group: usize) -> u64 {
        let lane = self.lane(group);
        match self.geometry.width {
            16 => read_lane::<16>(state, lane),
            32 => read_lane::<32>(state, lane),
            _ => read_lane::<64>(state, lane),
        }
    }

    /// What stays open once `fact` is chosen.
    #[inline(always)]
    pub fn keep(&self, fact: FactId) -> &[Block] {
        &self.keep[usize::from(fact) * self.geometry.blocks..][..self.geometry.blocks]
    }
}

/// The mean number of facts that a fact of a group closes, in sixteenths.
fn influence(group: &[FactId], conflicts: &[FixedBitSet]) -> usize {
    let closed = |&fact: &FactId| conflicts[usize::from(fact)].count_ones(..);
    group.iter().map(closed).sum::<usize>() * 16 / group.len()
}
