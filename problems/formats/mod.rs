//! Readers of the files that puzzles come in, one format a file.
//!
//! A reader turns an [`Input`](super::toolkit::Input) into plain data and knows nothing of models.
//! It never panics, and checks a size against its limit before it takes memory for it.

pub mod dimacs;
pub mod dlx;
pub mod equation;
pub mod non;
pub mod orlib;
pub mod sudoku;
pub mod tsplib;
