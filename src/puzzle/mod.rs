//! What every puzzle is written with: its two traits, input, errors, text and pictures.

mod board;
mod decode;
mod diagram;
mod error;
mod input;
mod instance;
mod problem;
mod svg;
#[cfg(all(test, feature = "cli"))]
mod tests;
mod text;

pub use board::{SQUARE, board_picture, label_square, table};
pub use diagram::Diagram;
pub use error::InputError;
pub use input::{Input, Line};
pub use instance::{Given, Job, Puzzle};
pub use problem::{Entry, NextPuzzle, Problem, Source, Task};
pub use svg::{Anchor, Svg, palette};
pub use text::{digest, joined, plural, printable, quoted};
