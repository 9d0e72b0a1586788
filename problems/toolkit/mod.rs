//! What every puzzle is written with: its two traits, input, errors, text and pictures.

mod board;
mod decode;
mod diagram;
mod error;
mod input;
mod problem;
mod puzzle;
mod svg;
mod text;

pub use board::{SQUARE, board_picture, label_square, table};
pub use diagram::Diagram;
pub use error::InputError;
pub use input::{Input, Line};
pub use problem::{Entry, NextPuzzle, Problem, Source, Task};
pub use puzzle::{Given, Job, Puzzle};
pub use svg::{Anchor, Svg, palette};
pub use text::{digest, joined, plural, printable, quoted};
