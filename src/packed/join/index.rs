//! A list turned on its side: for each cell of the side's other quadrant, a bit for each placement
//! that does not clash with it.
//!
//! Each set of columns has a lane of one byte, so that the bits left in a byte count placements
//! that use the same columns. The lanes of one block make a band, and a band has as many layers as
//! its longest run needs. The last band has lanes to spare, and its long runs spill into those.

use std::ops::Range;

use super::cube::{CLASS_SIZE, in_class};
use super::grid::{CODES, Code, Grid, code, column_class, members};
use super::list::{Key, List, TooLarge};
use crate::packed::lanes::{BYTES, Block};

/// The most layers in an index, which keeps it at 8 MB.
const MOST_LAYERS: usize = 1 << 10;
const LANE_BITS: usize = u8::BITS as usize;

/// Up to eight placements for each lane of a band.
#[derive(Clone)]
pub(super) struct Layer {
    /// The bits that stand for a placement.
    pub all: Block,
    /// Those that each cell leaves.
    pub fits: [Block; CODES],
}

impl Layer {
    fn empty() -> Layer {
        Layer { all: Block::default(), fits: [Block::default(); CODES] }
    }
}

#[derive(Default)]
pub(super) struct Index {
    /// That of the list, if the index is whole.
    pub key: Option<Key>,
    /// One for each run of the list.
    pub lanes: usize,
    /// For each further lane of the last band, the lane of that band whose run goes on in it.
    pub spills: Vec<usize>,
    /// The placements in each lane, the further ones included.
    contents: Vec<Range<usize>>,
    /// The layers of each band.
    pub bands: Vec<Range<usize>>,
    /// Those beyond the last band's are left over from an earlier list.
    pub layers: Vec<Layer>,
    /// For each set of columns, the lane of the placements that use all the others of the class.
    lane_beside: Vec<Option<u16>>,
}

impl Index {
    /// The lane whose placements leave just these columns to the other side.
    #[inline(always)]
    pub fn lane_beside(&self, columns: u16) -> Option<usize> {
        self.lane_beside[usize::from(columns)].map(usize::from)
    }

    pub fn fill(&mut self, grid: &Grid, key: Key, list: &List) -> Result<(), TooLarge> {
        self.key = None;
        let depth = self.lay_out(list);
        if depth > MOST_LAYERS {
            return Err(TooLarge);
        }
        if self.layers.len() < depth {
            self.layers.reserve_exact(depth - self.layers.len());
            self.layers.resize(depth, Layer::empty());
        }
        let columns = in_class(grid.lines, column_class(key.class, key.side));
        self.lane_beside.clear();
        self.lane_beside.resize(usize::from(columns) + 1, None);
        for (run, lane) in list.runs.iter().zip(0..) {
            self.lane_beside[usize::from(columns & !run.columns)] = Some(lane);
        }
        self.lanes = list.runs.len();
        self.fill_layers(grid, key, list);
        self.key = Some(key);
        Ok(())
    }

    /// Gives every placement a lane, and returns the number of layers.
    fn lay_out(&mut self, list: &List) -> usize {
        let runs = list.runs.iter().map(|run| &run.placements);
        self.contents = runs.map(|run| run.start as usize..run.end as usize).collect();
        self.bands.clear();
        self.spills.clear();
        let mut layers = 0;
        for (band, runs) in list.runs.chunks(BYTES).enumerate() {
            let lengths = runs.iter().map(|run| run.placements.len());
            let lanes = |room| lengths.clone().map(|it: usize| it.div_ceil(room)).sum::<usize>();
            let mut depth = lengths.clone().sum::<usize>().div_ceil(BYTES * LANE_BITS);
            while lanes(depth * LANE_BITS) > BYTES {
                depth += 1;
            }
            for lane in 0..runs.len() {
                let (run, room) = (self.contents[band * BYTES + lane].clone(), depth * LANE_BITS);
                let mut pieces = run.clone().step_by(room).map(|at| at..run.end.min(at + room));
                self.contents[band * BYTES + lane] = pieces.next().unwrap_or_default();
                for piece in pieces {
                    self.contents.push(piece);
                    self.spills.push(lane);
                }
            }
            self.bands.push(layers..layers + depth);
            layers += depth;
        }
        layers
    }

    fn fill_layers(&mut self, grid: &Grid, key: Key, list: &List) {
        let own = &grid.quadrants[key.class][key.side];
        let held: Vec<Code> = cells(members(key.rows), &own.cells).collect();
        let other_rows = || 0..grid.size(1 - key.class);
        let others: Vec<Code> =
            cells(other_rows(), &grid.quadrants[1 - key.class][key.side].cells).collect();
        let mut clashes: Vec<(Code, Code)> = Vec::new();
        for &cell in &held {
            let clashing = &own.clashes[usize::from(cell)][1 - key.class];
            clashes.extend(cells(other_rows(), clashing).map(|other| (cell, other)));
        }
        let mut holders = [[0u8; BYTES]; CODES];
        for (lanes, band) in self.contents.chunks(BYTES).zip(&self.bands) {
            for (depth, layer) in self.layers[band.clone()].iter_mut().enumerate() {
                let mut all = [0; BYTES];
                for (lane, placements) in lanes.iter().enumerate() {
                    let start = placements.start + depth * LANE_BITS;
                    for (bit, at) in (start..placements.end.min(start + LANE_BITS)).enumerate() {
                        all[lane] |= 1 << bit;
                        for &cell in &list.codes[at * list.width..][..list.width] {
                            holders[usize::from(cell)][lane] |= 1 << bit;
                        }
                    }
                }
                layer.all = Block::from_bytes(all);
                others.iter().for_each(|&other| layer.fits[usize::from(other)] = layer.all);
                for &(cell, other) in &clashes {
                    let spared = Block::from_bytes(holders[usize::from(cell)].map(|bits| !bits));
                    layer.fits[usize::from(other)] = layer.fits[usize::from(other)].and(&spared);
                }
                held.iter().for_each(|&cell| holders[usize::from(cell)] = [0; BYTES]);
            }
        }
    }
}

/// The codes of the cells in some rows.
fn cells(
    rows: impl Iterator<Item = usize>,
    columns: &[u16; CLASS_SIZE],
) -> impl Iterator<Item = Code> {
    rows.flat_map(|row| members(columns[row]).map(move |column| code(row, column)))
}
