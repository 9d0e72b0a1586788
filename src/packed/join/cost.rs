//! Predicts the time of a join, and of the search that it would replace, from random dives.
//!
//! Times are in nanoseconds on the processor of `docs/performance.md`, but only their ratios are
//! used. They come from a fixed seed and plain arithmetic, so they are the same on every machine.

use super::cliques::Clique;
use super::cube::{CLASS_SIZE, SIEVED, SORTED, column_class, in_class, members};
use super::grid::{Cells, Grid, code, count};
use super::layout::Layout;
use super::tile::Tile;
use crate::random::Random;

/// Enough to be within a factor of two, in some tens of microseconds.
const DIVES: usize = 64;
/// The times of a tuple's entries in the tables, of testing a pair of placements, and of listing one.
const ENTRY: f64 = 1.0;
const PAIR: f64 = 0.008;
const PLACEMENT: f64 = 80.0;
/// A band's empty bits and its addition to the table take as long as so many pairs in each lane. The
/// dense form has few of those, but each pair that fits takes as long as so many more.
const BANDED_PAIRS: f64 = 14.0;
const DENSE_PAIRS: f64 = 1.5;
const PAIRS_PER_FIT: f64 = 400.0;
/// The kernel's time for each node that the dives predict.
const NODE: f64 = 4.5;

pub(super) struct Costs {
    /// By class of rows, by side and by number of rows, the mean number of placements on one set of
    /// rows and one of columns.
    lengths: [[[f64; CLASS_SIZE + 1]; 2]; 2],
    /// By [split](Layout::on_first_side), the time of a tuple.
    times: [f64; CLASS_SIZE + 1],
    /// The time that the packed kernel would take, with no symmetry.
    pub search: f64,
}

impl Costs {
    pub fn new(layout: &Layout, grid: &Grid, families: &[Vec<Clique>; 2]) -> Costs {
        let random = &mut Random::new(0);
        let lengths = [0, 1].map(|class| [0, 1].map(|side| lengths(grid, class, side, random)));
        let nodes = (0..DIVES).map(|_| dive(grid, random)).sum::<f64>() / DIVES as f64;
        let of_side = |split, side: usize| {
            let width = |class| {
                let first = layout.on_first_side(class, split)?;
                grid.size(class).checked_sub(first).map(|second| [first, second][side])
            };
            let widths = [width(SORTED)?, width(SIEVED)?];
            let passes = |clique| 1.0 - chance_of_clash(grid, side, clique, widths);
            let survival: f64 = families[side].iter().map(passes).product();
            let survivors = survival * lengths[SIEVED][side][widths[SIEVED]];
            // The clashes outside the family are taken to be as many again.
            let idle = BANDED_PAIRS.min(DENSE_PAIRS + PAIRS_PER_FIT * survival * survivors);
            Some(PAIR * lengths[SORTED][side][widths[SORTED]] * (survivors + idle))
        };
        let time = |split| (0..2).filter_map(|side| of_side(split, side)).sum::<f64>() + ENTRY;
        Costs { lengths, times: std::array::from_fn(time), search: NODE * nodes }
    }

    /// The time of a tile once it is listed, which is the sum of those of its halves.
    pub fn time(&self, tile: &Tile) -> f64 {
        tile.tuples() * self.times[tile.split]
    }

    /// The time to list a tile's sorted placements.
    pub fn listing(&self, tile: &Tile) -> f64 {
        PLACEMENT * (self.placements(tile, 0) + self.placements(tile, 1))
    }

    /// The sorted placements of a tile's side.
    pub fn placements(&self, tile: &Tile, side: usize) -> f64 {
        tile.rows(side) as f64 * self.length(tile, SORTED, side)
    }

    /// The mean number of a quadrant's placements in one of a tile's tuples.
    pub fn length(&self, tile: &Tile, class: usize, side: usize) -> f64 {
        self.lengths[class][side][tile.width(class, side)]
    }
}

/// The chance that two placements, of so many cells in each quadrant, both take a clique.
pub(super) fn chance_of_clash(
    grid: &Grid,
    side: usize,
    clique: &Clique,
    widths: [usize; 2],
) -> f64 {
    let chance = |class: usize| {
        let cells = count(&grid.quadrants[class][side].cells).max(1);
        let mean = f64::from(count(&clique[class])) * widths[class] as f64 / f64::from(cells);
        mean.min(1.0)
    };
    chance(SORTED) * chance(SIEVED)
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
        for (placed, length) in lengths.iter_mut().enumerate() {
            *length += weight;
            let Some(row) = pick(rows, random) else { break };
            let Some(column) = pick(open[row], random) else { break };
            // Dividing by the number of sets of so many columns leaves the mean for one.
            let more_sets =
                (grid.size(column_class(class, side)) - placed) as f64 / (placed + 1) as f64;
            weight *= f64::from(open[row].count_ones()) / more_sets;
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
