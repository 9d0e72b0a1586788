//! Lists of placements: the ways in which some rows can take cells of one quadrant.

use std::ops::Range;

use super::cube::{CLASS_SIZE, Cube, in_class};
use super::grid::{Cells, Code, Grid, Quadrant, code, column_class, members};
use crate::sorting::Arrange;

/// The most placements that use the same columns. A product of four such numbers has 52 bits,
/// which leaves room for a sum over [`MOST_SETS`].
const LARGEST_SET: u32 = 1 << 13;
/// The most sets of columns in a list, which keeps a table of pairs of sets at 4 MB.
pub(super) const MOST_SETS: usize = 1 << 10;

/// The cube has to be cut up before its lists fit in memory.
#[derive(Clone, Copy, Debug)]
pub(super) struct TooLarge;

/// All that decides a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub class: usize,
    pub side: usize,
    pub rows: u16,
    /// The columns that a placement may use, and those that it must.
    pub allowed: u16,
    pub required: u16,
}

impl Key {
    /// For the rows of a class that a cube has on a side.
    pub fn new(grid: &Grid, cube: Cube, class: usize, side: usize) -> Key {
        let columns = column_class(class, side);
        Key {
            class,
            side,
            rows: in_class(cube.sides[side], class),
            allowed: in_class(grid.lines & !cube.sides[1 - side], columns),
            required: in_class(cube.sides[side], columns),
        }
    }
}

/// The placements that use one set of columns.
#[derive(Clone)]
pub(super) struct Run {
    pub columns: u16,
    pub placements: Range<u32>,
}

pub(super) struct List {
    /// The cells in a placement.
    pub width: usize,
    /// The placements, one after another.
    pub codes: Vec<Code>,
    pub runs: Vec<Run>,
}

impl List {
    pub fn len(&self) -> usize {
        self.runs.last().map_or(0, |run| run.placements.end as usize)
    }

    pub fn bytes(&self) -> usize {
        size_of::<(Key, List)>() + self.codes.len() + size_of_val(&self.runs[..])
    }
}

/// Makes lists, by forward checking and then a counting sort.
pub(super) struct Lister {
    longest: usize,
    /// Each placement's columns, and its cells.
    found: Vec<(u16, [Code; CLASS_SIZE])>,
    /// A counter for each set of columns. All are zero between lists.
    counters: Vec<u32>,
}

impl Lister {
    /// One that refuses lists of more than `longest` placements.
    pub fn new(longest: usize) -> Lister {
        Lister { longest, found: Vec::new(), counters: vec![0; 1 << CLASS_SIZE] }
    }

    pub fn list(&mut self, grid: &Grid, key: Key) -> Result<List, TooLarge> {
        let quadrant = &grid.quadrants[key.class][key.side];
        self.found.clear();
        let open = quadrant.cells.map(|columns| columns & key.allowed);
        match key.rows {
            0 => self.found.extend((key.required == 0).then_some((0, [0; CLASS_SIZE]))),
            _ => self.extend(quadrant, key, &open, 0, 0)?,
        }
        self.sorted(key.rows.count_ones() as usize)
    }

    /// Finds the placements that go on from some cells, given as bytes, to the rows of `key`.
    fn extend(
        &mut self,
        quadrant: &Quadrant,
        key: Key,
        open: &Cells,
        used: u16,
        cells: u128,
    ) -> Result<(), TooLarge> {
        let (row, missing) = (key.rows.trailing_zeros() as usize, key.required & !used);
        let choices = match missing.count_ones().cmp(&key.rows.count_ones()) {
            std::cmp::Ordering::Less => open[row] & !used,
            std::cmp::Ordering::Equal => open[row] & missing,
            std::cmp::Ordering::Greater => 0,
        };
        let rest = Key { rows: key.rows & (key.rows - 1), ..key };
        for column in members(choices) {
            let cell = code(row, column);
            let (used, cells) = (used | 1 << column, cells << Code::BITS | u128::from(cell));
            if rest.rows == 0 {
                self.found.push((used, cells.to_le_bytes()));
            } else {
                let clashes = &quadrant.clashes[usize::from(cell)][key.class];
                let open = std::array::from_fn(|row| open[row] & !clashes[row]);
                self.extend(quadrant, rest, &open, used, cells)?;
            }
        }
        if self.found.len() > self.longest { Err(TooLarge) } else { Ok(()) }
    }

    fn sorted(&mut self, width: usize) -> Result<List, TooLarge> {
        let mut runs = Vec::new();
        for &(columns, _) in &self.found {
            let counter = &mut self.counters[usize::from(columns)];
            if *counter == 0 {
                runs.push(Run { columns, placements: 0..0 });
            }
            *counter += 1;
        }
        // With the longest first, the runs that share a block of the index are of like length.
        runs.arrange_by_key(|run| std::cmp::Reverse(self.counters[usize::from(run.columns)]));
        let mut end = 0;
        for run in &mut runs {
            let length = std::mem::replace(&mut self.counters[usize::from(run.columns)], end);
            run.placements = end..end + length;
            end += length;
        }
        let mut codes = vec![0; self.found.len() * width];
        for (columns, cells) in &self.found {
            let next = &mut self.counters[usize::from(*columns)];
            codes[*next as usize * width..][..width].copy_from_slice(&cells[..width]);
            *next += 1;
        }
        runs.iter().for_each(|run| self.counters[usize::from(run.columns)] = 0);
        let largest = runs.first().map_or(0, |run| run.placements.end);
        let fits = runs.len() <= MOST_SETS && largest <= LARGEST_SET;
        if fits { Ok(List { width, codes, runs }) } else { Err(TooLarge) }
    }
}
