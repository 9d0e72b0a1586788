//! Lists placements: the ways in which some rows can take cells of one quadrant.

use super::cube::{CLASS_SIZE, column_class, members};
use super::grid::{CODES, Cells, Code, Grid, code, without};
use super::tile::Tile;

/// The tile has to be cut up before it fits in memory, and best in this class.
#[derive(Clone, Copy, Debug)]
pub(super) struct TooLarge(pub usize);

#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// One for each row, and then zeros.
    pub cells: [Code; CLASS_SIZE],
    /// The position of its set of columns in the tile.
    pub columns: u16,
}

/// Lists the placements of a quadrant that use one of a tile's sets of columns, by forward checking.
pub(super) struct Lister {
    class: usize,
    side: usize,
    /// The cells that may be used.
    pub open: Cells,
    /// For each set of columns, those that bring it nearer to one of the tile's. For one of the
    /// tile's own, its position.
    onward: Vec<u16>,
    longest: usize,
}

impl Lister {
    /// One that refuses lists of more than `longest` placements.
    pub fn new(grid: &Grid, tile: &Tile, class: usize, side: usize, longest: usize) -> Lister {
        let columns = column_class(class, side);
        let (open, onward) = (grid.quadrants[class][side].cells, vec![0; 1 << grid.size(columns)]);
        let mut lister = Lister { class, side, open, onward, longest };
        for (position, set) in tile.lines(columns, side).enumerate() {
            lister.onward[usize::from(set)] = position as u16;
            lister.lead_to(set);
        }
        lister
    }

    fn lead_to(&mut self, set: u16) {
        for column in members(set) {
            let subset = set & !(1 << column);
            let is_new = self.onward[usize::from(subset)] == 0;
            self.onward[usize::from(subset)] |= 1 << column;
            if is_new {
                self.lead_to(subset);
            }
        }
    }

    /// Replaces `found` with the placements of some rows.
    pub fn list(&self, grid: &Grid, rows: u16, found: &mut Vec<Placement>) -> Result<(), TooLarge> {
        found.clear();
        if rows == 0 {
            found.push(Placement { cells: [0; CLASS_SIZE], columns: 0 });
            return Ok(());
        }
        let clashes = &grid.quadrants[self.class][self.side].clashes;
        Descent { lister: self, clashes, found }.extend(rows, &self.open, 0, 0)
    }
}

struct Descent<'a> {
    lister: &'a Lister,
    clashes: &'a [[Cells; 2]; CODES],
    found: &'a mut Vec<Placement>,
}

impl Descent<'_> {
    /// Finds the placements that go on from some cells, given as bytes, to some more rows.
    fn extend(&mut self, rows: u16, open: &Cells, used: u16, cells: u128) -> Result<(), TooLarge> {
        let Lister { class, side, ref onward, longest, .. } = *self.lister;
        let (row, rest) = (rows.trailing_zeros() as usize % CLASS_SIZE, rows & (rows - 1));
        for column in members(open[row] & onward[usize::from(used)]) {
            let cell = code(row, column);
            let (used, cells) = (used | 1 << column, cells << Code::BITS | u128::from(cell));
            if rest == 0 {
                let columns = onward[usize::from(used)];
                self.found.push(Placement { cells: cells.to_le_bytes(), columns });
            } else {
                let open = without(open, &self.clashes[usize::from(cell)][class]);
                self.extend(rest, &open, used, cells)?;
            }
        }
        if self.found.len() > longest { Err(TooLarge(column_class(class, side))) } else { Ok(()) }
    }
}
