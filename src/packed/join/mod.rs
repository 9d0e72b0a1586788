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
//! A [`Layout`] says where the facts lie. A [`Join`] reads the clashes, finds their cliques and their
//! symmetries, and predicts whether this beats searching. A [`Tile`] is a piece of the sum, and a
//! [`Joiner`] counts it. Joining quadrants is also the idea of Evgeny Kluev's N-Queens counter.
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
//! A *tuple* is, for each of the four classes, the set of its lines that are on side 0. A side is two
//! *quadrants* that share no line, so its ways in a tuple are the pairs of a *placement* in each that
//! do not clash. A tile is a range of sets in each class. For one set of the *sieved* class of rows at
//! a time, each side fills a [table] by the other three, and the count is the sum of their products.
//! [Ranking](ranking) the sets spares the tuples that are images of others: seven in eight on a
//! chessboard of any size.
//!
//! # The sieve
//!
//! Nearly all pairs of placements clash, and most are never looked at.
//!
//! 1. The clashes fall into [cliques], such as the diagonals of one direction, and a rest that is
//!    named by *marks*, such as those of the other.
//! 2. All of the tile's placements of the other, *sorted*, class of rows are put into [runs] that take
//!    the same cliques. A tile spans thousands of sets, so a run has hundreds of placements.
//! 3. For each run, the [sieve] leaves the few sieved placements that avoid its cliques, and turns
//!    them into *layers*: for each mark, a bit for each survivor that is free of it.
//! 4. The AND of its marks then tests a placement of the run against 256 survivors ([sweep]). Where
//!    many fit, each set of columns has a byte, and 32 counts are added to the table at once. Where
//!    few do, the survivors fill every bit, and those that fit are counted singly.
//!
//! A small tile uses only its largest cliques, and with none this is a plain test of all pairs. So any
//! clashes can be joined, and those that have large cliques gain the most.
//!
//! # Memory and counters
//!
//! A tile that does not fit in its thread's [`Limits`] is halved, which shortens its runs. A single
//! tuple that does not fit is declined, and left to a search. Counters have 16 bits, and carry into
//! wide ones before they can wrap.

mod automorphisms;
mod cliques;
mod cost;
mod cube;
mod grid;
mod group;
mod joiner;
mod layout;
mod limits;
mod list;
mod product;
mod ranking;
mod runs;
mod sample;
mod side;
mod sides;
mod sieve;
mod sweep;
mod table;
mod tile;
mod whole;

pub use cube::Cube;
pub use joiner::Joiner;
pub use layout::{Layout, Square};
pub use limits::Limits;
pub use ranking::{PARTS, Ranking};
pub use sample::Sampler;
pub use tile::Tile;
pub use whole::Join;
