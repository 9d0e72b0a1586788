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
//! [`Cube`] is a piece of the sum, and a [`Joiner`] counts it.
//!
//! # What it takes
//!
//! | it needs | on a chessboard |
//! |---|---|
//! | as many covers as open variables, which hold each open fact once | rows and columns |
//! | two classes of rows and two of columns, of at most 16 lines each | even and odd |
//! | no clash between the cells where like classes meet and the others | a diagonal never changes colour |
//! | a clash between three quarters of the pairs of rows | every pair has one |
//!
//! So it takes N-Queens up to 32 however the rules are stated, with placed queens or missing
//! squares, and other attacks that keep a colour. It declines knights' moves, a torus of odd size
//! and boards with more columns than rows. The last condition leaves loosely linked models to the
//! cache. A count whose domains multiply to less than 2^50, or whose limit is under 2^24, is not
//! looked at.
//!
//! # The sum
//!
//! A side is two *quadrants* that share no line, and a *pattern* gives every row a side. For one
//! pattern, each quadrant's *placements* of its rows are listed by the columns that they use. One
//! list of each side is indexed, and the AND of an index's blocks tests a placement of the other
//! against 256 at once. That gives each side a table by two sets of columns, and the pattern's
//! count is the sum of their products. The time follows the pairs of placements, which for queens
//! grow a little faster than a search's nodes, so the lead over the kernel is greatest at about 20.
//!
//! # Units and memory
//!
//! A cube is a unit whose path rules out the facts on the wrong side of its lines, with the size of
//! its orbit as the factor. Any engine can resume it, and a unit that is no cube is searched.
//! [`Limits`] keep a thread under about 50 MB: where a list or an index would be too large, another
//! line is given each side in turn. A cube that is too large though every line has a side goes to
//! the kernel, which an estimate does not allow for. That begins at about 26 queens.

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
