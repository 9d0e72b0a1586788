//! Tables: for each set of sorted rows and each two sets of columns, the ways to fill one side.

use std::collections::HashMap;

use super::cube::{SIEVED, SORTED};
use super::ranking::weight;
use super::tile::Tile;
use crate::packed::lanes::{BYTES, Counters, Lanes};
use crate::random::QuickHash;

/// What an entry of the carries takes, with the map's spare room.
const CARRY_BYTES: usize = 40;

/// Narrow counters, which hand on what they cannot hold.
///
/// A row stands for a set of sorted rows and a set of their columns, and a lane for a set of the
/// sieved rows' columns. All the rows of one band of lanes lie together, so a pass over one band
/// keeps to a small part of the table.
pub(super) struct Table {
    counters: Vec<Counters>,
    /// The rows for each set of sorted rows, and in all.
    stride: usize,
    rows: usize,
    /// A counter that gains one of these bits is emptied into the carries. They include the highest,
    /// and a counter gains less than that at a time, so none ever wraps.
    full: u16,
    /// By the position of a row in `counters`, and by lane.
    carries: HashMap<(u32, u8), u64, QuickHash>,
}

/// Some bands of a table.
pub(super) struct Bands<'a> {
    pub counters: &'a mut [Counters],
    /// In each band.
    pub rows: usize,
    pub full: u16,
    first: usize,
    carries: &'a mut HashMap<(u32, u8), u64, QuickHash>,
}

impl Bands<'_> {
    /// Adds one to each of some counters, numbered from the first of the first row.
    #[inline(always)]
    pub fn count(&mut self, lanes: impl Lanes, counters: &[u32]) {
        /// A counter is fetched this many before it is needed.
        const AHEAD: usize = 32;
        for (at, &counter) in counters.iter().enumerate() {
            if let Some(&later) = counters.get(at + AHEAD) {
                lanes.prefetch(self.counters, later as usize / BYTES);
            }
            let row = counter as usize / BYTES;
            let counter = &mut self.counters[row].0[counter as usize % BYTES];
            *counter += 1;
            if *counter & self.full != 0 {
                self.carry(row);
            }
        }
    }

    /// Empties the counters of a row that are full.
    #[cold]
    pub fn carry(&mut self, at: usize) {
        for (counter, lane) in self.counters[at].0.iter_mut().zip(0..) {
            if *counter & self.full != 0 {
                let carry = self.carries.entry(((self.first + at) as u32, lane)).or_default();
                *carry += u64::from(std::mem::take(counter));
            }
        }
    }
}

impl Table {
    /// One whose counters hold numbers of up to 15 bits.
    pub fn new(bits: u32) -> Table {
        let (counters, carries) = Default::default();
        Table { counters, stride: 0, rows: 0, full: u16::MAX << bits.min(u16::BITS - 1), carries }
    }

    /// What the counters take for so many rows and lanes.
    pub fn bytes(rows: usize, lanes: usize) -> usize {
        rows * lanes.div_ceil(BYTES) * size_of::<Counters>()
    }

    pub fn carried_bytes(&self) -> usize {
        CARRY_BYTES * self.carries.len()
    }

    /// Makes it all zero, with `stride` rows for each of so many sets.
    pub fn reset(&mut self, sets: usize, stride: usize, lanes: usize) {
        (self.stride, self.rows) = (stride, sets * stride);
        let length = self.rows * lanes.div_ceil(BYTES);
        self.counters.clear();
        if self.counters.capacity() < length {
            self.counters = Vec::new();
            self.counters.reserve_exact(length);
        }
        self.counters.resize(length, Counters::default());
        self.carries = HashMap::default();
    }

    /// Those from the band of a lane on.
    pub fn bands(&mut self, lane: usize) -> Bands<'_> {
        let (first, rows, full) = (lane / BYTES * self.rows, self.rows, self.full);
        Bands {
            counters: &mut self.counters[first..],
            rows,
            full,
            first,
            carries: &mut self.carries,
        }
    }

    /// About the sum of all entries, from a sample of the rows.
    pub fn rough_total(&self) -> u64 {
        const STEP: usize = 29;
        let sample = self.counters.iter().step_by(STEP).flat_map(|counters| counters.0);
        STEP as u64 * sample.map(u64::from).sum::<u64>() + self.carries.values().sum::<u64>()
    }

    pub fn is_zero(&self) -> bool {
        self.carries.is_empty() && self.counters.iter().all(|counters| counters.0 == [0; BYTES])
    }

    fn position(&self, set: usize, columns: usize, lane: usize) -> usize {
        lane / BYTES * self.rows + set * self.stride + columns
    }

    /// An entry's counter, and what it has carried.
    fn entry(&self, set: usize, columns: usize, lane: usize) -> [u128; 2] {
        let at = self.position(set, columns, lane);
        let carry = self.carries.get(&(at as u32, (lane % BYTES) as u8));
        [self.counters[at].0[lane % BYTES].into(), carry.map_or(0, |&carry| carry.into())]
    }
}

/// The solutions of a tile's last sieved set, in parts: the weighted sum of the products of the two
/// sides' tables. Each has as its lanes the columns that number the other's rows.
pub(super) fn sum_of_products(tables: [&Table; 2], tile: &Tile) -> u128 {
    let sieved = &tile.sets(SIEVED)[tile.len(SIEVED) - 1];
    let [sorted, across, down] = [SORTED, 2, 3].map(|class| tile.sets(class));
    let weight = |set: usize, first: usize, second: usize| {
        u128::from(weight([&sorted[set], sieved, &across[first], &down[second]]))
    };
    // Along a row, the weight changes only with the key or the orbit, which few sets do.
    let kind = |at: usize| (at / BYTES, down[at].orbit, down[at].key == sieved.key);
    let lanes: Vec<usize> = (0..down.len()).collect();
    let plain = across.partition_point(|set| set.key < sieved.key);
    let mut total = 0;
    for lanes in lanes.chunk_by(|&a, &b| kind(a) == kind(b)) {
        let (start, length) = (lanes[0], lanes.len());
        for set in 0..sorted.len() {
            let mut sums = [0u128; 2];
            for first in 0..across.len() {
                let row = &tables[0].counters[tables[0].position(set, first, start)].0;
                let others = &tables[1].counters[tables[1].position(set, start, first)..][..length];
                let pairs = row[start % BYTES..].iter().zip(others);
                let products = pairs.map(|(&a, b)| u64::from(a) * u64::from(b.0[first % BYTES]));
                sums[usize::from(first >= plain)] += u128::from(products.sum::<u64>());
            }
            total +=
                sums[0] * weight(set, 0, start) + sums[1] * weight(set, across.len() - 1, start);
        }
    }
    for (side, table) in tables.into_iter().enumerate() {
        for (&(at, lane), &carry) in &table.carries {
            let (row, lane) = (at as usize % table.rows, usize::from(lane));
            let (set, columns) = (row / table.stride, row % table.stride);
            let lane = at as usize / table.rows * BYTES + lane;
            let (first, second) = if side == 0 { (columns, lane) } else { (lane, columns) };
            if set < sorted.len() && first < across.len() && second < down.len() {
                // The product of two carries is added once, with side 0's.
                let other = tables[1 - side].entry(set, lane, columns);
                let other = other[0] + if side == 0 { other[1] } else { 0 };
                total += u128::from(carry) * other * weight(set, first, second);
            }
        }
    }
    total
}
