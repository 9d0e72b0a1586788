//! The sizes that a grid can have.

/// The largest side of a grid.
pub const LARGEST_SIDE: usize = 25;

/// The shape of a grid's boxes, which settles its side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The rows of a box.
    pub height: usize,
    /// The columns of a box.
    pub width: usize,
}

impl Shape {
    /// The usual boxes for a side: as square as can be, and wider than high.
    pub fn usual(side: usize) -> Option<Self> {
        (2..=side.min(LARGEST_SIDE).isqrt())
            .rev()
            .find_map(|height| Self::with_height(side, height))
    }

    /// Boxes `height` rows high, if they fill a grid with this side.
    pub fn with_height(side: usize, height: usize) -> Option<Self> {
        let fits =
            side <= LARGEST_SIDE && (2..side).contains(&height) && side.is_multiple_of(height);
        fits.then(|| Self { height, width: side / height })
    }

    /// The usual shape of a grid with so many cells in all.
    pub fn with_cells(cells: usize) -> Option<Self> {
        let side = cells.isqrt();
        Self::usual(side).filter(|_| side * side == cells)
    }

    /// The cells in a row, a column or a box.
    pub fn side(self) -> usize {
        self.height * self.width
    }
}
