//! Joining: counts the solutions of a network without visiting each.
//!
//! Where some covers hold every fact once, the facts are the cells of a grid, with a row for each
//! variable and a column for each cover, and a solution takes one cell from every line. Two cells
//! *clash* if they conflict though they share no line. If the cells fall into two *sides* between
//! which nothing clashes, then the sides compete only for lines, and
//!
//! ```text
//! solutions = sum over sets S of lines of (ways for side 0 to use S) * (ways for side 1 to use the rest)
//! ```
//!
//! A [`Join`] finds the grid and its symmetries, and predicts whether this beats searching. A
//! [`Cube`] is a piece of the sum, and a [`Joiner`] counts it. `docs/joining.md` has the design.

mod automorphisms;
mod cost;
mod cube;
mod grid;
mod index;
mod joiner;
mod limits;
mod list;
mod orbits;
mod product;
mod sides;
mod whole;

pub use cube::Cube;
pub use joiner::Joiner;
pub use limits::Limits;
pub use whole::Join;
