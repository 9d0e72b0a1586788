//! The `csp` program, run as a user runs it.

mod contract;
mod files;
mod nqueens;
mod number_puzzles;
mod optimizing;
#[cfg(unix)]
mod overwriting;
mod stopping;
mod sudoku;
