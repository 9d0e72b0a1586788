//! What a puzzle is written with: two traits, and helpers for input, errors, text and pictures.
//!
//! A [`Problem`] is a kind of puzzle, with a name and a reader. A [`Puzzle`] is one instance, which
//! states a model and draws a solution. [`cli::main`](crate::cli::main) supplies all the rest. For
//! puzzles on squared paper there is a [`Grid`], a [`Notation`] to read it and a [`Sheet`] to draw it,
//! and a [`Draft`] gives any puzzle `--generate`.
//!
//! This is a whole program, in which `run latin 4 --count` prints 576:
//!
//! ```no_run
#![doc = include_str!("../../examples/own_puzzle.rs")]
//! ```

mod board;
mod diagram;
mod draft;
mod error;
mod input;
mod instance;
mod line;
mod naming;
mod number;
mod pencil;
mod problem;
mod svg;
#[cfg(test)]
mod tests;
mod text;

/// The argument parser, so that a puzzle's crate needs no dependency of its own on it.
#[doc(no_inline)]
pub use clap;

pub use board::{SQUARE, board_picture, label_square, table};
pub use diagram::{Bar, Diagram, Ordering};
pub use draft::{Commission, Dice, Draft, Generate, GenerateGrid};
pub(crate) use draft::{Difficulty, scrambled};
pub use error::InputError;
pub use input::Input;
pub use instance::{Given, Job, Puzzle};
pub use line::Line;
pub use naming::{name_outcomes, name_values};
pub use number::{Decimal, is_number};
pub(crate) use pencil::Spot;
pub use pencil::{Clues, Grid, Layer, Mark, Notation, PuzzLink, Sheet, is_blank, whole_number};
pub use problem::{Entry, NextPuzzle, Problem, Source, Task};
pub use svg::{Anchor, Svg, palette};
pub(crate) use text::digest;
pub use text::{joined, plural, printable, quoted};
