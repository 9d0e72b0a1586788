//! Finds the grid's symmetries: the maps of lines to lines that keep cells, clashes and classes.
//!
//! It is a backtracking search in which each line may go only to one with the same degrees. Every
//! map that it gives has been checked on all pairs of cells, and one that it misses costs only time.

use super::cube::{CLASS_SIZE, COLUMN_CLASSES, Lines, ROWS, whole_class};
use super::grid::{Cells, Grid, code};
use super::group::{Automorphism, LINES};
use crate::random::mix;
use crate::store::ones;

/// For each way to map the classes, the search ends after so many maps or so many comparisons,
/// which is a few milliseconds. One map of the largest grid takes half a million.
const MOST_MAPS: usize = 8;
const MOST_COMPARISONS: usize = 1 << 21;

pub(super) fn automorphisms(grid: &Grid) -> Vec<Automorphism> {
    // Rows and columns in turn make cells to compare as early as can be.
    let turns = ones(grid.lines & ROWS).zip(ones(grid.lines & !ROWS));
    let order: Vec<usize> = turns.flat_map(|(row, column)| [row, column]).collect();
    let mut colours = [0u64; LINES];
    for (row, column) in ones(grid.lines & ROWS)
        .flat_map(|row| ones(grid.lines & !ROWS).map(move |column| (row, column)))
    {
        let degree = |cell: Crossing| cell.clashes.iter().map(|it| it.count_ones()).sum::<u32>();
        let colour =
            Crossing::new(grid, row, column).map_or(0, |it| mix(u64::from(degree(it)) + 1));
        [row, column].iter().for_each(|&line| colours[line] = colours[line].wrapping_add(colour));
    }
    let mut found = Vec::new();
    for choice in 0..8 {
        let (transposes, swaps) = (choice / 4, [choice % 2, choice / 2 % 2]);
        let classes = [0, 1, 2, 3].map(|it| it ^ (transposes * COLUMN_CLASSES) ^ swaps[it / 2]);
        if (0..classes.len()).all(|class| grid.size(class) == grid.size(classes[class])) {
            let map = Automorphism::IDENTITY;
            let (order, maps, cells) = (&order[..], Vec::new(), Vec::new());
            let mut matcher =
                Matcher { grid, order, colours, classes, map, cells, maps, comparisons: 0 };
            matcher.extend(0, grid.lines);
            found.append(&mut matcher.maps);
        }
    }
    found
}

/// The cell in which two lines cross.
#[derive(Clone, Copy)]
struct Crossing<'a> {
    row: usize,
    /// Within its class.
    column: usize,
    side: usize,
    /// For each row, the columns of the cells of this side that clash with it.
    clashes: &'a [u16],
}

impl<'a> Crossing<'a> {
    fn new(grid: &'a Grid, line: usize, other: usize) -> Option<Self> {
        let (row, column) = (line.min(other), line.max(other));
        let side = (row / CLASS_SIZE + column / CLASS_SIZE) % 2;
        let (quadrant, column) = (&grid.quadrants[row / CLASS_SIZE][side], column % CLASS_SIZE);
        let clashes: &[Cells; 2] = &quadrant.clashes[usize::from(code(row % CLASS_SIZE, column))];
        let is_open = quadrant.cells[row % CLASS_SIZE] >> column & 1 == 1;
        is_open.then_some(Self { row, column, side, clashes: clashes.as_flattened() })
    }

    fn clashes_with(&self, other: &Self) -> bool {
        (self.side == other.side) & (self.clashes[other.row] >> other.column & 1 == 1)
    }
}

/// The search for the maps that move the classes in one way.
struct Matcher<'a> {
    grid: &'a Grid,
    order: &'a [usize],
    /// A digest of the degrees of each line's cells.
    colours: [u64; LINES],
    /// The image of each class.
    classes: [usize; 4],
    map: Automorphism,
    /// The cells whose lines are both mapped, each with its image.
    cells: Vec<[Crossing<'a>; 2]>,
    maps: Vec<Automorphism>,
    comparisons: usize,
}

impl Matcher<'_> {
    fn extend(&mut self, depth: usize, unused: Lines) {
        let Some(&line) = self.order.get(depth) else { return self.maps.push(self.map) };
        for image in ones(unused & whole_class(self.classes[line / CLASS_SIZE])) {
            if self.maps.len() >= MOST_MAPS || self.comparisons >= MOST_COMPARISONS {
                return;
            }
            let before = self.cells.len();
            self.map.images[line] = image as u8;
            if self.colours[line] == self.colours[image] && self.admits(depth) {
                self.extend(depth + 1, unused & !(1 << image));
            }
            self.cells.truncate(before);
        }
    }

    /// Maps the cells that the latest line adds, if their images clash just as they do.
    fn admits(&mut self, depth: usize) -> bool {
        let (line, image) = (self.order[depth], |line: usize| usize::from(self.map.images[line]));
        for &other in self.order[..depth].iter().rev().step_by(2) {
            self.comparisons += 1 + self.cells.len();
            let from = Crossing::new(self.grid, line, other);
            match (from, Crossing::new(self.grid, image(line), image(other))) {
                (None, None) => {}
                (Some(from), Some(to))
                    if self
                        .cells
                        .iter()
                        .all(|it| from.clashes_with(&it[0]) == to.clashes_with(&it[1])) =>
                {
                    self.cells.push([from, to]);
                }
                _ => return false,
            }
        }
        true
    }
}
