//! The sieve: cuts the placements of a sieved quadrant down to those that avoid a run's cliques, and
//! turns these survivors on their side.

use super::cliques::{MOST_CLIQUES, Marks, WORD, union};
use super::cube::{CLASS_SIZE, SIEVED};
use super::grid::CODES;
use super::list::Placement;
use crate::packed::lanes::{BYTES, Block, Lanes, WORDS};

/// The survivors in a byte of a layer.
const SLOTS: usize = u8::BITS as usize;
/// The most layers that are made at once. They stay in the first cache, and a byte can count them.
pub(super) const MOST_LAYERS: usize = 24;
/// The most lanes that the bits of a key above its cliques can number.
pub(super) const MOST_LANES: usize = 1 << (WORD - MOST_CLIQUES);
/// The key that ends each lane of a band. It takes no clique, so it always survives.
const END: u32 = 1 << (WORD - 1);

/// For each mark, a bit for each of up to 256 survivors that does not clash with it. The spare
/// blocks keep the few marks that are in use in different layers from competing for the cache.
pub(super) type Layer = [Block; CODES + WORD];

/// How survivors are laid out in layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// Each set of columns has a lane of one byte, whose bits are counted together.
    Banded,
    /// They fill every bit, and those that fit are counted one by one.
    Dense,
}

/// Placements in order of their lanes. Every list has a block to spare at its end.
#[derive(Default)]
struct Survivors {
    length: usize,
    /// The cliques that each takes, and in the dense form its lane.
    keys: Vec<u32>,
    /// For each word of marks, those that each leaves free.
    frees: Vec<Vec<u32>>,
}

impl Survivors {
    #[inline(always)]
    fn make_room(&mut self, length: usize, words: usize) {
        if self.keys.len() < length + 2 * WORDS || self.frees.len() != words {
            self.grow(length, words);
        }
    }

    #[cold]
    fn grow(&mut self, length: usize, words: usize) {
        self.keys = vec![0; length + length / 4 + 2 * WORDS];
        self.frees = vec![self.keys.clone(); words];
    }

    /// What follows the last takes every clique, and so never survives.
    #[inline(always)]
    fn end_at(&mut self, length: usize) {
        self.keys[length..][..WORDS].fill(u32::MAX);
        self.length = length;
    }

    #[inline(always)]
    fn sift(&self, lanes: impl Lanes, clique: u32, to: &mut Survivors) {
        to.make_room(self.length, self.frees.len());
        let keys = &self.keys.as_chunks().0[..self.length.div_ceil(WORDS)];
        let mut kept = 0;
        for (frees, to_frees) in self.frees.iter().zip(&mut to.frees) {
            let (to_keys, to_frees) = (&mut to.keys[..to_frees.len()], &mut to_frees[..]);
            kept = 0;
            for (keys, frees) in keys.iter().zip(frees.as_chunks().0) {
                let mask = lanes.lacking(keys, clique);
                to_keys[kept..kept + WORDS].copy_from_slice(&lanes.compress(keys, mask));
                to_frees[kept..kept + WORDS].copy_from_slice(&lanes.compress(frees, mask));
                kept += mask.count_ones() as usize;
            }
        }
        to.end_at(kept);
    }
}

/// A stack of ever fewer survivors: one level for each clique of the latest run, the highest first.
#[derive(Default)]
pub(super) struct Sieve {
    levels: [Survivors; CLASS_SIZE + 1],
    cliques: u32,
    marks: usize,
    /// In the banded form, where the survivors of each lane begin and end.
    starts: [u32; BYTES],
    ends: [u32; BYTES],
}

impl Sieve {
    /// Begins afresh with the placements of some lanes, each of `width` cells.
    pub fn load(&mut self, form: Form, marks: &Marks, width: usize, lanes: &[&[Placement]]) {
        let all = &mut self.levels[0];
        let placements: usize = lanes.iter().map(|lane| lane.len()).sum();
        all.make_room(placements + BYTES, marks.of_sieved.len());
        let (mut at, is_banded) = (0, form == Form::Banded);
        for lane in 0..if is_banded { BYTES } else { lanes.len() } {
            let number = if is_banded { 0 } else { (lane as u32) << MOST_CLIQUES };
            for placement in lanes.get(lane).copied().unwrap_or_default() {
                let cells = &placement.cells[..width];
                all.keys[at] = number | union(&marks.cliques[SIEVED], cells);
                for (frees, marks) in all.frees.iter_mut().zip(&marks.of_sieved) {
                    frees[at] = !union(marks, cells);
                }
                at += 1;
            }
            all.keys[at] = END;
            at += usize::from(is_banded);
        }
        all.end_at(at);
        (self.cliques, self.marks) = (0, marks.count);
    }

    #[inline(always)]
    fn survivors(&self) -> &Survivors {
        &self.levels[self.cliques.count_ones() as usize]
    }

    /// Leaves those that take none of some cliques. Returns how many it has looked at.
    #[inline(always)]
    pub fn avoid(&mut self, lanes: impl Lanes, cliques: u32) -> usize {
        // The cliques above the highest that differs have been sieved already.
        let mut left =
            cliques & ((1 << (u32::BITS - (cliques ^ self.cliques).leading_zeros())) - 1);
        let (mut level, mut seen) = ((cliques ^ left).count_ones() as usize, 0);
        while left != 0 {
            let clique = 1 << left.ilog2();
            let (above, below) = self.levels.split_at_mut(level + 1);
            above[level].sift(lanes, clique, &mut below[0]);
            seen += above[level].length;
            (left, level) = (left ^ clique, level + 1);
        }
        self.cliques = cliques;
        seen
    }

    /// Gives the survivors their places, and returns the number of layers that they take.
    #[inline(always)]
    pub fn lay_out(&mut self, lanes: impl Lanes, form: Form) -> usize {
        let Survivors { length, keys, .. } = self.survivors();
        if form == Form::Dense {
            return length.div_ceil(BYTES * SLOTS);
        }
        let (mut ends, mut found) = ([0; 2 * BYTES + WORDS], 0);
        let mut positions: [u32; WORDS] = std::array::from_fn(|at| at as u32);
        for keys in &keys.as_chunks().0[..length.div_ceil(WORDS)] {
            let mask = !lanes.lacking(keys, END);
            ends[found % (2 * BYTES)..][..WORDS].copy_from_slice(&lanes.compress(&positions, mask));
            found += mask.count_ones() as usize;
            positions.iter_mut().for_each(|position| *position += WORDS as u32);
        }
        self.ends.copy_from_slice(&ends[..BYTES]);
        let mut most = ends[0];
        for lane in 1..BYTES {
            self.starts[lane] = ends[lane - 1] + 1;
            most = most.max(ends[lane] - self.starts[lane]);
        }
        (most as usize).div_ceil(SLOTS)
    }

    /// The words of marks that each survivor has.
    pub fn words(&self) -> usize {
        self.marks.div_ceil(WORD)
    }

    /// Writes one of the layers.
    #[inline(always)]
    pub fn fill(&self, lanes: impl Lanes, form: Form, depth: usize, layer: &mut Layer) {
        let survivors = self.survivors();
        let (mut starts, mut ends) = (self.starts, self.ends);
        match form {
            Form::Banded => starts.iter_mut().for_each(|start| *start += (depth * SLOTS) as u32),
            Form::Dense => {
                for (lane, start) in starts.iter_mut().enumerate() {
                    *start = ((depth * BYTES + lane) * SLOTS) as u32;
                }
                ends.fill(survivors.length as u32);
            }
        }
        let words = survivors.frees.iter().zip(layer.as_chunks_mut().0);
        for (word, (frees, blocks)) in words.enumerate() {
            lanes.transpose(frees, &starts, &ends, self.marks - word * WORD, blocks);
        }
    }

    /// In the dense form, the lane of the survivor at a position after the `first`.
    #[inline(always)]
    pub fn lanes(&self, first: usize) -> impl Fn(usize) -> usize {
        let keys = &self.survivors().keys[first..];
        #[inline(always)]
        move |position| (keys[position] >> MOST_CLIQUES) as usize
    }
}
