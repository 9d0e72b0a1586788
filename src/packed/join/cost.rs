//! Predicts the time of a join, and of the search that it would replace, from random dives.
//!
//! Times are in nanoseconds on the processor of `docs/performance.md`, but only their ratios are
//! used. They come from a fixed seed and plain arithmetic, so they are the same on every machine.

use super::cube::{CLASS_SIZE, COLUMN_CLASSES, Cube, in_class};
use super::grid::{Cells, Grid, code, column_class, members};
use crate::random::Random;

/// Enough to be within a factor of two, in some tens of microseconds.
const DIVES: usize = 64;
/// The times of one pair of placements, one pair of sets of columns, and one pattern of rows
/// beyond those. They are fitted to 12 to 19 queens.
const PAIR: f64 = 0.008;
const ENTRY: f64 = 1.4;
const PATTERN: f64 = 500.0;
/// The time to list a placement and index it, as often as that is usually done.
const PLACEMENT: f64 = 100.0;
/// The kernel's time for each node that the dives predict.
const NODE: f64 = 4.5;

pub(super) struct Costs {
    /// By class of rows, by side and by number of rows, the mean length of a list.
    lengths: [[[f64; CLASS_SIZE + 1]; 2]; 2],
    /// By [split](Grid::on_first_side), the time for each way of giving every line a side.
    times: [f64; CLASS_SIZE + 1],
    /// The time that the packed kernel would take, with no symmetry.
    pub search: f64,
}

impl Costs {
    pub fn new(grid: &Grid) -> Costs {
        let random = &mut Random::new(0);
        let lengths = [0, 1].map(|class| [0, 1].map(|side| lengths(grid, class, side, random)));
        let nodes = (0..DIVES).map(|_| dive(grid, random)).sum::<f64>() / DIVES as f64;
        let mut costs = Costs { lengths, times: [0.0; CLASS_SIZE + 1], search: NODE * nodes };
        for split in grid.splits(Cube::default()) {
            let length = |class, side| costs.length(grid, Cube::default(), split, class, side);
            let ways = |class| ways(grid, Cube::default(), split, class);
            let pairs = length(0, 0) * length(1, 0) + length(0, 1) * length(1, 1);
            let listed = |class| (length(class, 0) + length(class, 1)) / ways(1 - class);
            let pattern = PAIR * pairs + PLACEMENT * (listed(0) + listed(1)) + PATTERN;
            costs.times[split] =
                pattern / (ways(COLUMN_CLASSES) * ways(COLUMN_CLASSES + 1)) + ENTRY;
        }
        costs
    }

    /// The time of a cube, which is the sum of those of its halves.
    pub fn time(&self, grid: &Grid, cube: Cube) -> f64 {
        let choices = |split| -> f64 {
            (0..2 * COLUMN_CLASSES).map(|class| ways(grid, cube, split, class)).product()
        };
        grid.splits(cube).map(|split| choices(split) * self.times[split]).sum()
    }

    /// The mean length of a quadrant's lists in a cube.
    pub fn length(&self, grid: &Grid, cube: Cube, split: usize, class: usize, side: usize) -> f64 {
        let first = grid.on_first_side(class, split);
        let rows = if side == 0 { first } else { grid.size(class) - first };
        let sets = |cube| ways(grid, cube, split, column_class(class, side));
        self.lengths[class][side][rows] * sets(cube) / sets(Cube::default())
    }
}

/// The ways to give the rest of a class's lines a side, for a split that the cube allows.
pub(super) fn ways(grid: &Grid, cube: Cube, split: usize, class: usize) -> f64 {
    let (free, wanted) =
        (grid.free(cube, class), grid.on_first_side(class, split) - cube.taken(class, 0));
    (0..wanted).fold(1, |ways, chosen| ways * (free - chosen) / (chosen + 1)) as f64
}

fn pick(set: u16, random: &mut Random) -> Option<usize> {
    members(set).nth(random.index(set.count_ones() as usize))
}

fn remove(open: &mut Cells, clashes: &Cells, columns: u16) {
    open.iter_mut().zip(clashes).for_each(|(open, clashes)| *open &= !(clashes | columns));
}

/// Knuth's estimate of the placements of each number of rows, the rows being taken at random.
fn lengths(grid: &Grid, class: usize, side: usize, random: &mut Random) -> [f64; CLASS_SIZE + 1] {
    let (quadrant, mut lengths) = (&grid.quadrants[class][side], [0.0; CLASS_SIZE + 1]);
    for _ in 0..DIVES {
        let (mut open, mut rows) = (quadrant.cells, in_class(grid.lines, class));
        let mut weight = 1.0 / DIVES as f64;
        for length in &mut lengths {
            *length += weight;
            let Some(row) = pick(rows, random) else { break };
            let Some(column) = pick(open[row], random) else { break };
            weight *= f64::from(open[row].count_ones());
            rows &= !(1 << row);
            let clashes = &quadrant.clashes[usize::from(code(row, column))];
            remove(&mut open, &clashes[class], 1 << column);
        }
    }
    lengths
}

/// Knuth's estimate of the nodes of a search that takes the smallest row first.
fn dive(grid: &Grid, random: &mut Random) -> f64 {
    let mut open = [0, 1].map(|class| [0, 1].map(|side| grid.quadrants[class][side].cells));
    let mut rows: Vec<_> =
        (0..2).flat_map(|class| (0..grid.size(class)).map(move |row| (class, row))).collect();
    let (mut nodes, mut weight) = (0.0, 1.0);
    loop {
        let sizes = |at: usize| open[rows[at].0].map(|cells| cells[rows[at].1].count_ones());
        let Some(at) = (0..rows.len()).min_by_key(|&at| sizes(at).iter().sum::<u32>()) else {
            return nodes;
        };
        let [first, second] = sizes(at);
        let side = usize::from(random.below((first + second).into()) >= first.into());
        let (class, row) = rows.swap_remove(at);
        let Some(column) = pick(open[class][side][row], random) else { return nodes };
        weight *= f64::from(first + second);
        nodes += weight;
        let clashes = &grid.quadrants[class][side].clashes[usize::from(code(row, column))];
        remove(&mut open[class][side], &clashes[class], 1 << column);
        remove(&mut open[1 - class][side], &clashes[1 - class], 0);
        remove(&mut open[1 - class][1 - side], &Cells::default(), 1 << column);
    }
}
