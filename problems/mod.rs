//! The built-in puzzles, written on the library's public API alone.
//!
//! Each is a file, or a folder that also holds the reader of its file format. A reader turns an
//! input into plain data and knows nothing of models. It never panics, and checks a size against
//! its limit before it takes memory for it.

mod bit_matrix;
mod coloring;
mod cryptarithm;
mod exactcover;
mod flexshop;
mod golomb;
mod jobshop;
mod kakuro;
mod langford;
mod lines;
mod magic;
mod nonogram;
mod nqueens;
mod nurikabe;
mod schedule;
mod slitherlink;
mod sudoku;
mod tsp;

use csp::puzzle::Entry;

/// Every problem, in the order of `csp list`.
pub const REGISTRY: &[Entry] = &[
    Entry::of::<nqueens::Queens>(),
    Entry::of::<sudoku::Sudoku>(),
    Entry::of::<cryptarithm::Cryptarithm>(),
    Entry::of::<golomb::Golomb>(),
    Entry::of::<langford::Langford>(),
    Entry::of::<magic::Magic>(),
    Entry::of::<coloring::Coloring>(),
    Entry::of::<nonogram::Nonogram>(),
    Entry::of::<slitherlink::Slitherlink>(),
    Entry::of::<nurikabe::Nurikabe>(),
    Entry::of::<kakuro::Kakuro>(),
    Entry::of::<exactcover::ExactCover>(),
    Entry::of::<tsp::Salesman>(),
    Entry::of::<jobshop::JobShop>(),
    Entry::of::<flexshop::FlexShop>(),
];
