//! The grid: a network's open facts, sorted into four quadrants by the classes of their lines.

use std::ops::{Range, RangeInclusive};

use super::cube::{CLASS_SIZE, COLUMN_CLASSES, Cube, Lines, in_class};
use super::sides::{Cell, Matrix};
use crate::packed::network::Network;
use crate::store::ones;

/// A cell of a quadrant: `CLASS_SIZE` times its row, plus its column.
pub(super) type Code = u8;
pub(super) const CODES: usize = CLASS_SIZE * CLASS_SIZE;

/// Some cells of a quadrant, as a set of columns for each row.
pub(super) type Cells = [u16; CLASS_SIZE];

#[inline]
pub(super) fn code(row: usize, column: usize) -> Code {
    (row * CLASS_SIZE + column) as Code
}

/// The class of the columns in which a side meets a class of rows.
#[inline]
pub(super) fn column_class(row_class: usize, side: usize) -> usize {
    COLUMN_CLASSES + (row_class ^ side)
}

/// The cells that one class of rows has on one side.
pub(super) struct Quadrant {
    pub cells: Cells,
    /// For each code and each class of rows, the cells of this side that clash with it.
    pub clashes: Box<[[Cells; 2]; CODES]>,
}

pub(super) struct Grid {
    /// The lines of each class are the first so many.
    pub lines: Lines,
    /// By class of rows and by side.
    pub quadrants: [[Quadrant; 2]; 2],
    /// The cells, with the numbers that their rows and their columns have as lines.
    cells: Vec<Cell>,
    /// The values that are left to each variable of the network.
    live: Vec<u64>,
}

fn side_of(cell: Cell) -> usize {
    (cell.row / CLASS_SIZE + cell.column / CLASS_SIZE) % 2
}

impl Grid {
    /// `None` if what is `live` of the network has no two sides.
    pub fn new(network: &Network, live: &[u64]) -> Option<Grid> {
        let matrix = Matrix::new(network, live)?;
        let [rows, columns] = matrix.classes(network)?;
        let number = |second_class: u32, line: usize| {
            let class = second_class >> line & 1;
            let fellows = if class == 1 { second_class } else { !second_class };
            class as usize * CLASS_SIZE + (fellows & ((1 << line) - 1)).count_ones() as usize
        };
        let renumber = |cell: Cell| Cell {
            row: number(rows, cell.row),
            column: COLUMN_CLASSES * CLASS_SIZE + number(columns, cell.column),
            ..cell
        };
        let empty = |_| Quadrant {
            cells: Cells::default(),
            clashes: Box::new([[Cells::default(); 2]; CODES]),
        };
        let mut quadrants = [(); 2].map(|_| [(); 2].map(empty));
        let (mut cells, mut lines) = (Vec::new(), 0);
        for original in matrix.cells() {
            let cell = renumber(original);
            let (row, column) = (cell.row % CLASS_SIZE, cell.column % CLASS_SIZE);
            let quadrant = &mut quadrants[cell.row / CLASS_SIZE][side_of(cell)];
            quadrant.cells[row] |= 1 << column;
            let clashes = &mut quadrant.clashes[usize::from(code(row, column))];
            for other in matrix.clashes(network, original).map(renumber) {
                clashes.as_flattened_mut()[other.row] |= 1 << (other.column % CLASS_SIZE);
            }
            lines |= 1 << cell.row | 1 << cell.column;
            cells.push(cell);
        }
        Some(Grid { lines, quadrants, cells, live: matrix.live })
    }

    /// The lines in a class.
    pub fn size(&self, class: usize) -> usize {
        in_class(self.lines, class).count_ones() as usize
    }

    /// The lines of a class to which a cube gives no side.
    pub fn free(&self, cube: Cube, class: usize) -> usize {
        in_class(self.lines & !cube.decided(), class).count_ones() as usize
    }

    /// A line to which a cube gives no side, from that of some classes which has the most.
    pub fn free_line(&self, cube: Cube, classes: Range<usize>) -> Option<usize> {
        let class = classes.max_by_key(|&class| self.free(cube, class))?;
        let line = members(in_class(self.lines & !cube.decided(), class)).next()?;
        Some(class * CLASS_SIZE + line)
    }

    /// How many lines of a class are on side 0, in a solution that has `split` rows of class 0
    /// there. A quadrant uses as many rows as columns, so that one number settles all four.
    pub fn on_first_side(&self, class: usize, split: usize) -> usize {
        let [rows, columns] = [self.size(0), self.size(COLUMN_CLASSES + 1)];
        if class.is_multiple_of(2) { split } else { split + columns - rows }
    }

    /// The [splits](Self::on_first_side) that a cube allows.
    pub fn splits(&self, cube: Cube) -> RangeInclusive<usize> {
        let shift = self.size(COLUMN_CLASSES + 1) as isize - self.size(0) as isize;
        let (mut least, mut most) = (0, CLASS_SIZE as isize);
        for class in 0..2 * COLUMN_CLASSES {
            let shift = shift * (class % 2) as isize;
            least = least.max(cube.taken(class, 0) as isize - shift);
            most = most.min((self.size(class) - cube.taken(class, 1)) as isize - shift);
        }
        let is_possible = least <= most && cube.sides[0] & cube.sides[1] == 0;
        if is_possible { least as usize..=most as usize } else { RangeInclusive::new(1, 0) }
    }

    /// The facts that a cube rules out, each as a variable and a value.
    pub fn excluded(&self, cube: Cube) -> impl Iterator<Item = (usize, usize)> {
        let is_out = move |cell: &&Cell| {
            cube.sides[1 - side_of(**cell)] & (1 << cell.row | 1 << cell.column) != 0
        };
        self.cells.iter().filter(is_out).map(|cell| (cell.variable, cell.value))
    }

    /// The cube that has all solutions. It gives a side to each line that has cells on only one.
    pub fn root(&self) -> Cube {
        self.enclosing(&self.live)
    }

    /// The cube that leaves just these values of those that the grid has, if there is one.
    pub fn cube_of(&self, live: &[u64]) -> Option<Cube> {
        let (cube, mut left) = (self.enclosing(live), self.live.clone());
        self.excluded(cube).for_each(|(variable, value)| left[variable] &= !(1 << value));
        left.into_iter().eq(self.live.iter().zip(live).map(|(a, b)| a & b)).then_some(cube)
    }

    fn enclosing(&self, live: &[u64]) -> Cube {
        let mut sides = [self.lines; 2];
        for &cell in self.cells.iter().filter(|cell| live[cell.variable] >> cell.value & 1 == 1) {
            sides[1 - side_of(cell)] &= !(1 << cell.row | 1 << cell.column);
        }
        Cube { sides }
    }

    /// The share of the pairs of rows between which some cells clash.
    pub fn density(&self) -> f64 {
        let mut linked = [0u32; 2 * CLASS_SIZE];
        for (class, quadrants) in self.quadrants.iter().enumerate() {
            for (at, clashes) in quadrants.iter().flat_map(|it| it.clashes.iter().enumerate()) {
                let rows = clashes.as_flattened().iter().rev();
                linked[class * CLASS_SIZE + at / CLASS_SIZE] |=
                    rows.fold(0, |rows, &columns| rows << 1 | u32::from(columns != 0));
            }
        }
        let rows = (self.size(0) + self.size(1)) as f64;
        f64::from(linked.iter().map(|rows| rows.count_ones()).sum::<u32>()) / (rows * (rows - 1.0))
    }
}

/// The members of a set of a class's lines, the lowest first.
#[inline]
pub(super) fn members(set: u16) -> impl Iterator<Item = usize> {
    ones(set.into())
}
