//! How `csp trace` draws a puzzle that is partly solved.

use serde::Serialize;

/// A kind of board. It shows the variables that [`Puzzle::state`](super::Puzzle::state) returns.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Diagram {
    /// A square board with a piece in each row. A row's variable holds its column, from 0.
    Pieces {
        /// What a piece is called. Its first letter stands for it in ASCII.
        name: &'static str,
        /// What it looks like.
        symbol: char,
    },
    /// A square grid in boxes, with a variable for each cell, row by row. Values count from 1.
    Grid {
        /// The rows and the columns of a box.
        boxes: (usize, usize),
        /// What each value is written as.
        symbols: Vec<String>,
    },
    /// A grid with numbers along its sides. Each cell, row by row, is blank (0) or filled (1).
    Shading {
        /// The numbers beside each row.
        rows: Vec<Vec<usize>>,
        /// The numbers above each column.
        columns: Vec<Vec<usize>>,
    },
}
