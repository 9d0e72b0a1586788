//! Backtracking over a user's states and moves, where there are no variables.

mod game;
mod stack;
mod walk;

pub use game::{Game, State};
pub(crate) use walk::{Repeats, Walk};
