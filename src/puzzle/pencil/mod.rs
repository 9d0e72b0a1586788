//! The kit for puzzles on squared paper: their geometry, their files and their pictures.

mod address;
mod grid;
mod notation;
mod rows;
mod sheet;
#[cfg(test)]
mod tests;

pub use address::PuzzLink;
pub use grid::Grid;
pub use notation::{Clues, Notation, is_blank, whole_number};
pub(crate) use sheet::Spot;
pub use sheet::{Layer, Mark, Sheet};
