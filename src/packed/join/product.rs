//! The inner loops: how many ways each side has to use each two sets of columns, and the sum of
//! the products.

use super::index::{Index, Layer};
use super::list::List;
use crate::packed::lanes::{BYTES, Block, Lanes, Task};

/// After this many placements, a byte that gains eight for each could overflow.
const BATCH: usize = u8::MAX as usize / 8;

/// A count for each lane of a band.
pub(super) type Counts = [u32; BYTES];

/// Counts the solutions that are made of one placement from each of four lists.
pub(super) struct Product<'a> {
    /// For each side, the list that is read a placement at a time, and the index of its other one.
    pub lists: [&'a List; 2],
    pub indexes: [&'a Index; 2],
    /// Room for each side's counts: for each band of its index, one for each lane of the other's.
    pub tables: &'a mut [Vec<Counts>; 2],
    /// Gains one for each test of a placement against a layer.
    pub nodes: &'a mut u64,
}

impl Task for Product<'_> {
    type Output = u128;

    #[inline(always)]
    fn run<L: Lanes, const WIDTH: usize>(self, lanes: L) -> u128 {
        let Product { lists, indexes, tables, nodes } = self;
        if indexes.iter().any(|index| index.lanes == 0) {
            return 0;
        }
        // The side with more rows is the likelier to have no way at all.
        let first = usize::from(lists[1].width > lists[0].width);
        for side in [first, 1 - first] {
            let (list, index, other) = (lists[side], indexes[side], indexes[1 - side]);
            let table = &mut tables[side];
            table.clear();
            table.resize(index.bands.len() * other.lanes, [0; BYTES]);
            for (band, counts) in index.bands.iter().zip(table.chunks_exact_mut(other.lanes)) {
                let mut sweep = Sweep { lanes, list, other, counts };
                sweep.band(&index.layers[band.clone()]);
                *nodes += (list.len() * band.len()) as u64;
            }
            // What has spilled into the spare lanes goes back to the lanes of its runs.
            for counts in table.iter_mut().rev().take(other.lanes) {
                for (&lane, spare) in index.spills.iter().zip(index.lanes % BYTES..) {
                    counts[lane] += counts[spare];
                }
            }
            if table.iter().all(is_zero) {
                return 0;
            }
        }
        let [sparse, dense] = [first, 1 - first].map(|side| &tables[side][..]);
        sum_of_products(sparse, indexes[1 - first].lanes, dense, indexes[first].lanes)
    }
}

#[inline(always)]
fn is_zero(counts: &Counts) -> bool {
    counts.iter().fold(0, |any, count| any | count) == 0
}

/// Each table has one side's lanes across and the other's down, so one is read transposed.
#[inline(always)]
fn sum_of_products(first: &[Counts], height: usize, second: &[Counts], width: usize) -> u128 {
    let mut total = 0;
    for (band, rows) in first.chunks_exact(height).enumerate() {
        for (rows, columns) in rows.chunks(BYTES).zip(second.chunks_exact(width)) {
            let (columns, mut sum) = (&columns[band * BYTES..], 0);
            for (lane, row) in rows.iter().enumerate().filter(|(_, row)| !is_zero(row)) {
                for (&ways, column) in row.iter().zip(columns) {
                    sum += u64::from(ways) * u64::from(column[lane % BYTES]);
                }
            }
            total += u128::from(sum);
        }
    }
    total
}

/// Tests every placement of a list against one band of an index.
struct Sweep<'a, L> {
    lanes: L,
    list: &'a List,
    /// The other side's index, whose lanes number the `counts`.
    other: &'a Index,
    counts: &'a mut [Counts],
}

impl<L: Lanes> Sweep<'_, L> {
    /// Several layers at once share the reading of a placement, and four still fit in registers.
    #[inline(always)]
    fn band(&mut self, layers: &[Layer]) {
        let (fours, rest) = layers.as_chunks::<4>();
        for layers in fours {
            self.layers(layers);
        }
        if let Ok(layers) = <&[Layer; 3]>::try_from(rest) {
            self.layers(layers);
        } else if let Ok(layers) = <&[Layer; 2]>::try_from(rest) {
            self.layers(layers);
        } else if let Ok(layers) = <&[Layer; 1]>::try_from(rest) {
            self.layers(layers);
        }
    }

    /// Each of the usual widths gets a loop of its own, in which the width is a constant.
    #[inline(always)]
    fn layers<const DEPTH: usize>(&mut self, layers: &[Layer; DEPTH]) {
        match self.list.width {
            3 => self.runs(layers, 3),
            4 => self.runs(layers, 4),
            5 => self.runs(layers, 5),
            6 => self.runs(layers, 6),
            7 => self.runs(layers, 7),
            8 => self.runs(layers, 8),
            width => self.runs(layers, width),
        }
    }

    #[inline(always)]
    fn runs<const DEPTH: usize>(&mut self, layers: &[Layer; DEPTH], width: usize) {
        for run in &self.list.runs {
            let Some(lane) = self.other.lane_beside(run.columns) else { continue };
            let (mut next, end) = (run.placements.start as usize, run.placements.end as usize);
            while next < end {
                let batch = BATCH.min(end - next);
                let mut codes = &self.list.codes[next * width..][..batch * width];
                let mut sums = [Block::default(); DEPTH];
                for _ in 0..batch {
                    let cells;
                    (cells, codes) = codes.split_at(width);
                    for (layer, sum) in layers.iter().zip(&mut sums) {
                        let fits = |cell: &u8| &layer.fits[usize::from(*cell)];
                        let mut left = *cells.first().map_or(&layer.all, fits);
                        for cell in cells.iter().skip(1) {
                            left = self.lanes.and(left, fits(cell));
                        }
                        *sum = self.lanes.add_byte_sizes(*sum, left);
                    }
                }
                self.lanes.add_bytes(&mut self.counts[lane], sums);
                next += batch;
            }
        }
    }
}
