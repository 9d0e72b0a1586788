//! The puzzles.

mod formats;
pub mod toolkit;
