//! The cells of a rectangle, and the sides and corners between them.

use std::ops::Range;

use csp::Graph;
use serde::Serialize;

use crate::puzzle::joined;

/// A rectangle of cells, which are numbered row by row from 0.
///
/// Its *sides* are the lines around the cells: first the level ones, row by row, and then the
/// upright ones. Its *links* are the lines from each cell to the next: first those along the rows,
/// and then those down the columns.
///
/// ```
/// let grid = csp::puzzle::Grid { rows: 2, columns: 3 };
/// assert_eq!(Vec::from_iter(grid.neighbours(4)), [1, 3, 5]);
/// assert_eq!((grid.name(4), grid.sides().count()), ("r2c2".to_owned(), 17));
/// assert_eq!(grid.regions(|cell| cell % 3 == 1), [vec![0, 3], vec![1, 4], vec![2, 5]]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Grid {
    /// How many rows it has.
    pub rows: usize,
    /// How many columns it has.
    pub columns: usize,
}

impl Grid {
    /// Every cell.
    pub fn cells(self) -> Range<usize> {
        0..self.rows * self.columns
    }

    /// The row and the column of a cell, from 0.
    pub fn place(self, cell: usize) -> (usize, usize) {
        (cell / self.columns, cell % self.columns)
    }

    /// The cell in a row and a column, if there is one.
    pub fn cell(self, row: usize, column: usize) -> Option<usize> {
        (row < self.rows && column < self.columns).then(|| row * self.columns + column)
    }

    /// What a cell is called: `r1c1` is the first.
    pub fn name(self, cell: usize) -> String {
        let (row, column) = self.place(cell);
        format!("r{}c{}", row + 1, column + 1)
    }

    /// The cell that lies so far down and across from another, if there is one.
    pub fn step(self, cell: usize, (down, across): (isize, isize)) -> Option<usize> {
        let (row, column) = self.place(cell);
        self.cell(row.checked_add_signed(down)?, column.checked_add_signed(across)?)
    }

    /// The cells that repeating a [`step`](Self::step) leads to, as far as the border.
    pub fn ray(self, cell: usize, step: (isize, isize)) -> impl Iterator<Item = usize> {
        std::iter::successors(self.step(cell, step), move |&cell| self.step(cell, step))
    }

    /// The cells that share a side with one, in order.
    pub fn neighbours(self, cell: usize) -> impl Iterator<Item = usize> {
        [(-1, 0), (0, -1), (0, 1), (1, 0)].into_iter().filter_map(move |step| self.step(cell, step))
    }

    /// The cells of every block of so many rows and columns, wherever it lies.
    pub fn blocks(self, rows: usize, columns: usize) -> impl Iterator<Item = Vec<usize>> {
        let block = Self { rows, columns };
        self.cells().filter_map(move |corner| {
            let (top, left) = self.place(corner);
            let places = block.cells().map(|cell| block.place(cell));
            places.map(|(row, column)| self.cell(top + row, left + column)).collect()
        })
    }

    /// The areas in which neighbours have the same `label`, such as the rooms that letters mark out.
    pub fn regions<T: PartialEq>(self, label: impl Fn(usize) -> T) -> Vec<Vec<usize>> {
        let (mut regions, mut is_taken) = (Vec::new(), vec![false; self.cells().len()]);
        for first in self.cells() {
            let (mut region, mut waiting) = (Vec::new(), vec![first]);
            while let Some(cell) = waiting.pop() {
                if !std::mem::replace(&mut is_taken[cell], true) {
                    region.push(cell);
                    waiting
                        .extend(self.neighbours(cell).filter(|&next| label(next) == label(cell)));
                }
            }
            regions.extend((!region.is_empty()).then_some(region));
        }
        regions
    }

    /// The graph whose vertices are the cells, and whose edges are the links.
    pub fn graph(self) -> Graph {
        let links = [(0, 1), (1, 0)].into_iter().flat_map(|step| {
            self.cells().filter_map(move |cell| Some((cell, self.step(cell, step)?)))
        });
        Graph::new(self.cells().len(), links)
    }

    /// The corners of the cells, as the cells of a larger grid. Its links are the sides of this one.
    pub fn corners(self) -> Self {
        Self { rows: self.rows + 1, columns: self.columns + 1 }
    }

    /// For each side, the cells before and after it. There is none beyond the border.
    pub fn sides(self) -> impl Iterator<Item = [Option<usize>; 2]> {
        [(1, 0), (0, 1)].into_iter().flat_map(move |(down, across)| {
            let sides = Self { rows: self.rows + down, columns: self.columns + across };
            sides.cells().map(move |side| {
                let (row, column) = sides.place(side);
                let before = self.cell(row.wrapping_sub(down), column.wrapping_sub(across));
                [before, self.cell(row, column)]
            })
        })
    }

    /// The sides above, below, left of and right of a cell.
    pub fn sides_of(self, cell: usize) -> [usize; 4] {
        let left = (self.rows + 1) * self.columns + cell + cell / self.columns;
        [cell, cell + self.columns, left, left + 1]
    }

    /// A word for each cell, in aligned columns.
    pub fn table(self, word: impl Fn(usize) -> String) -> String {
        let words: Vec<_> = self.cells().map(word).collect();
        let width = words.iter().map(|word| word.chars().count()).max().unwrap_or(0);
        let line = |row: &[String]| joined(row.iter().map(|word| format!("{word:>width$}")), " ");
        joined(words.chunks(self.columns.max(1)).map(line), "\n")
    }

    /// The file of a puzzle, as a [`Notation`](super::Notation) reads it: its size, and a word for
    /// each cell.
    pub fn write(self, word: impl Fn(usize) -> String) -> String {
        format!("{} {}\n{}", self.rows, self.columns, self.table(word))
    }
}
