//! The grid: a network's clashes, sorted into the four quadrants of a layout.

use super::cube::{CLASS_SIZE, Lines, in_class, members, side_of};
use super::layout::Layout;
use super::sides::forward_check;
use crate::packed::Packing;

/// A cell of a quadrant: `CLASS_SIZE` times its row, plus its column.
pub(super) type Code = u8;
pub(super) const CODES: usize = CLASS_SIZE * CLASS_SIZE;

/// Some cells of a quadrant, as a set of columns for each row.
pub(super) type Cells = [u16; CLASS_SIZE];

#[inline]
pub(super) fn code(row: usize, column: usize) -> Code {
    (row * CLASS_SIZE + column) as Code
}

/// The code of each cell, as an index.
pub(super) fn codes(cells: &Cells) -> impl Iterator<Item = usize> {
    let of_row = |row| members(cells[row]).map(move |column| usize::from(code(row, column)));
    (0..CLASS_SIZE).flat_map(of_row)
}

pub(super) fn count(cells: &Cells) -> u32 {
    cells.iter().map(|columns| columns.count_ones()).sum()
}

#[inline(always)]
pub(super) fn without(cells: &Cells, others: &Cells) -> Cells {
    std::array::from_fn(|row| cells[row] & !others[row])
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
}

impl Grid {
    /// `None` if what is `live` of the network does not fit the layout. That can be so of a stored
    /// one, which may have been found in the same model after other propagation.
    pub fn new(layout: &Layout, packing: &Packing, live: &[u64]) -> Option<Grid> {
        let network = &packing.network;
        let live = forward_check(network, live)?;
        let empty = |_| Quadrant {
            cells: Cells::default(),
            clashes: Box::new([[Cells::default(); 2]; CODES]),
        };
        let mut quadrants = [(); 2].map(|_| [(); 2].map(empty));
        let mut is_placed: Vec<bool> = live.iter().map(|mask| mask.is_power_of_two()).collect();
        let mut square_of = vec![None; network.meanings.len()];
        for square in layout.squares() {
            match packing.position(square.fact) {
                Some((variable, value)) if live[variable] >> value & 1 == 1 => {
                    square_of[usize::from(network.fact((variable, value)))] = Some(square);
                    is_placed[variable] = true;
                }
                None if packing.is_certain(square.fact) => {}
                _ => continue,
            }
            let side = side_of(square.row, square.column);
            let cells = &mut quadrants[square.row / CLASS_SIZE][side].cells;
            cells[square.row % CLASS_SIZE] |= 1 << (square.column % CLASS_SIZE);
        }
        for (square, conflicts) in square_of.iter().zip(&network.conflicts) {
            let Some(square) = square else { continue };
            let side = side_of(square.row, square.column);
            let at = code(square.row % CLASS_SIZE, square.column % CLASS_SIZE);
            let clashes = &mut quadrants[square.row / CLASS_SIZE][side].clashes[usize::from(at)];
            let others = conflicts.ones().filter_map(|fact| square_of[fact]);
            for other in others.filter(|it| it.row != square.row && it.column != square.column) {
                if side_of(other.row, other.column) != side {
                    return None;
                }
                clashes.as_flattened_mut()[other.row] |= 1 << (other.column % CLASS_SIZE);
            }
        }
        (!is_placed.contains(&false)).then_some(Grid { lines: layout.lines, quadrants })
    }

    /// The lines in a class.
    pub fn size(&self, class: usize) -> usize {
        in_class(self.lines, class).count_ones() as usize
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
