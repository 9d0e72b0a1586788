//! The inner loops: for each run, sieve the other quadrant, and test every placement of the run
//! against all the survivors.

use std::ops::Range;

use super::cliques::WORD;
use super::runs::{AHEAD, HEAD, Run, Runs, by_size, known, row_of};
use super::sieve::{Form, Layer, MOST_LAYERS, Sieve};
use super::table::Bands;
use crate::packed::lanes::{BLOCK_BITS, BYTES, Block, Lanes, Task, WORDS};

/// The nodes that take as long as a run that has no survivor, as making a word of a layer, as
/// adding to a row of the table, and as counting one pair that fits.
const NODES_PER_RUN: u64 = 24;
const NODES_PER_LAYER: u64 = 32;
const NODES_PER_ROW: u64 = 1;
const NODES_PER_FIT: u64 = 2;
/// The placements that are sieved in the time of a node.
const SIEVED_PER_NODE: usize = 8;
/// Records are fetched this many bytes before they are needed.
const STREAMED: usize = 1024;
/// The placements that are tested before the pairs that fit are counted.
const BATCH: usize = 128;
/// At least so many of those pairs can wait to be counted.
const FITS: usize = 1024;

/// What a sweep works in.
#[derive(Default)]
pub(super) struct Room {
    layers: Vec<Layer>,
    /// The tests of a batch that have left a bit, each with the numbers of its placement and layer.
    blocks: Vec<Block>,
    block_tags: Vec<u32>,
    /// The same for their words.
    words: Vec<u32>,
    word_tags: Vec<u32>,
    /// The counters that are to gain one, of which the first so many are in use. A loop that does
    /// nothing else waits for many of them at once.
    fits: Vec<u32>,
    waiting: usize,
}

impl Room {
    #[cold]
    fn grow(&mut self, layers: usize) {
        let blocks = BATCH * layers;
        self.layers.resize(layers, [Block::default(); _]);
        self.blocks.resize(blocks, Block::default());
        self.block_tags.resize(blocks, 0);
        self.words.resize(blocks * WORDS, 0);
        self.word_tags.resize(blocks * WORDS, 0);
        self.fits.resize(blocks * WORDS + FITS, 0);
    }
}

/// Adds to some bands the pairs of a sorted placement and a sieved one that fit.
pub(super) struct Sweep<'a> {
    pub form: Form,
    pub runs: &'a Runs,
    /// The first run that has yet to be swept.
    pub next: &'a mut usize,
    pub sieve: &'a mut Sieve,
    pub bands: Bands<'a>,
    pub room: &'a mut Room,
    /// It ends with the run that takes it beyond so many nodes.
    pub budget: u64,
}

impl Task for Sweep<'_> {
    /// The nodes.
    type Output = u64;

    #[inline(always)]
    fn run<L: Lanes, const WIDTH: usize>(mut self, lanes: L) -> u64 {
        let (mut nodes, words) = (0, self.sieve.words());
        while nodes < self.budget
            && let Some(&Run { cliques, start, end }) = self.runs.runs.get(*self.next)
        {
            *self.next += 1;
            nodes +=
                NODES_PER_RUN + (words * self.sieve.avoid(lanes, cliques) / SIEVED_PER_NODE) as u64;
            let depth = self.sieve.lay_out(lanes, self.form);
            for first in (0..depth).step_by(MOST_LAYERS) {
                let count = MOST_LAYERS.min(depth - first);
                if self.room.layers.len() < count {
                    self.room.grow(count);
                }
                for (depth, layer) in (first..).zip(&mut self.room.layers[..count]) {
                    self.sieve.fill(lanes, self.form, depth, layer);
                }
                nodes += NODES_PER_LAYER * (words * count) as u64;
                nodes += match self.form {
                    Form::Banded => self.banded(lanes, start..end, count),
                    Form::Dense => self.dense(lanes, &self.runs.records[start..end], first, count),
                };
            }
        }
        self.bands.count(lanes, &self.room.fits[..std::mem::take(&mut self.room.waiting)]);
        nodes
    }
}

/// The survivors of a layer that clash with none of a record's marks.
#[inline(always)]
fn test(lanes: impl Lanes, layer: &Layer, marks: &[u8]) -> Block {
    let mut left = layer[usize::from(marks[0])];
    for &mark in &marks[1..] {
        left = lanes.and(left, &layer[usize::from(mark)]);
    }
    left
}

impl Sweep<'_> {
    #[inline(always)]
    fn banded(&mut self, lanes: impl Lanes, run: Range<usize>, layers: usize) -> u64 {
        let records = &self.runs.records[run.start..];
        let (layers, bands) = (&self.room.layers[..layers], &mut self.bands);
        let size = self.runs.size();
        let placements = by_size!(size, add_rows(lanes, records, run.len(), size, layers, bands));
        placements as u64 * (NODES_PER_ROW + layers.len() as u64)
    }

    #[inline(always)]
    fn dense(&mut self, lanes: impl Lanes, records: &[u8], first: usize, layers: usize) -> u64 {
        let (size, mut nodes) = (self.runs.size(), 0);
        for records in records.chunks(BATCH * size) {
            let Room { layers: all, blocks, block_tags, words, word_tags, fits, waiting } =
                &mut *self.room;
            let (placements, found) =
                by_size!(size, keep_fits(lanes, records, size, &all[..layers], blocks, block_tags));
            nodes += (placements * layers) as u64;
            let mut left = 0;
            for (block, tag) in blocks[..found].iter().zip(&*block_tags) {
                let (block, tags) = (block.words(), std::array::from_fn(|at| tag + at as u32));
                let mask = !lanes.lacking(&block, u32::MAX);
                words[left..left + WORDS].copy_from_slice(&lanes.compress(&block, mask));
                word_tags[left..left + WORDS].copy_from_slice(&lanes.compress(&tags, mask));
                left += mask.count_ones() as usize;
            }
            // Each round takes the lowest bit of every word, so that no branch depends on one.
            let (lane_at, rows) = (self.sieve.lanes(first * BLOCK_BITS), self.bands.rows);
            while left > 0 {
                nodes += NODES_PER_FIT * left as u64;
                if *waiting + left > fits.len() {
                    self.bands.count(lanes, &fits[..std::mem::take(waiting)]);
                }
                let (words, tags) = (&mut words[..left], &mut word_tags[..left]);
                let fits = &mut fits[*waiting..][..left];
                *waiting += std::mem::take(&mut left);
                for (at, fit) in fits.iter_mut().enumerate() {
                    let (word, tag) = (words[at], tags[at]);
                    let lane =
                        lane_at((tag as u8) as usize * WORD + word.trailing_zeros() as usize);
                    let row = lane / BYTES * rows + (tag >> u8::BITS) as usize;
                    *fit = (row * BYTES + lane % BYTES) as u32;
                    (words[left], tags[left]) = (word & (word - 1), tag);
                    left += usize::from(word & (word - 1) != 0);
                }
            }
        }
        nodes
    }
}

/// Counts the survivors that fit in each lane, and adds that to each record's row. Returns the
/// number of records.
#[inline(always)]
fn add_rows<const SIZE: usize>(
    lanes: impl Lanes,
    records: &[u8],
    bytes: usize,
    size: usize,
    layers: &[Layer],
    bands: &mut Bands,
) -> usize {
    let (size, full) = (known::<SIZE>(size), bands.full);
    let mut counters = &mut *bands.counters;
    let ahead = records[AHEAD * size..][..bytes].chunks_exact(size);
    for (record, later) in records[..bytes].chunks_exact(size).zip(ahead) {
        lanes.prefetch(record, STREAMED);
        lanes.prefetch(counters, row_of(later));
        let mut fits = Block::default();
        for layer in layers {
            fits = lanes.add_byte_sizes(fits, test(lanes, layer, &record[HEAD..]));
        }
        if lanes.add_bytes(&mut counters[row_of(record)], fits, full) {
            bands.carry(row_of(record));
            counters = bands.counters;
        }
    }
    bytes / size
}

/// Keeps the tests that leave a bit. A tag is the record's row, above a byte that numbers the test's
/// first word in the layers. Returns the numbers of records and of tests kept.
#[inline(always)]
fn keep_fits<const SIZE: usize>(
    lanes: impl Lanes,
    records: &[u8],
    size: usize,
    layers: &[Layer],
    blocks: &mut [Block],
    tags: &mut [u32],
) -> (usize, usize) {
    let (size, tags, mut found) = (known::<SIZE>(size), &mut tags[..blocks.len()], 0);
    for record in records.chunks_exact(size) {
        lanes.prefetch(record, STREAMED);
        let mut tag = (row_of(record) as u32) << u8::BITS;
        for layer in layers {
            let left = test(lanes, layer, &record[HEAD..]);
            (blocks[found], tags[found]) = (left, tag);
            found += usize::from(!lanes.is_empty(left));
            tag += WORDS as u32;
        }
    }
    (records.len() / size, found)
}
