//! `csp trace`, `--estimate` and the table of `--stats`, as a user meets them.

mod boards;
mod browser;
mod controls;
mod events;
mod figures;
mod page;
mod terminal;

/// A nonogram with two solutions, which needs a guess.
const NONOGRAM: &str = "width 3\nheight 3\nrows\n1\n1\n0\ncolumns\n1\n0\n1\n";
