//! The packed kernel: searches a small network of binary rules with all its domains in vector
//! registers. A [`Packing`] compiles a space for it.
//!
//! A [`Network`] says which facts conflict. A [`Kernel`] is loaded with the domains that are left,
//! and then counts or lists the solutions within them. The solutions, their order and the search
//! tree depend only on the network and those domains: not on the processor, on pauses or on
//! earlier loads.
//!
//! # A node
//!
//! Every variable has a lane of 16, 32 or 64 bits, with a bit for each of its open facts. So has
//! every *cover*: a group of facts of which each solution holds exactly one, such as a value of an
//! all-different with as many values as members. Sixteen queens take two blocks of 256 bits, and a
//! Sudoku 21. One pass over the blocks does all the work of a node.
//!
//! | job | how |
//! |---|---|
//! | forward checking | AND the parent with the chosen fact's row of a table |
//! | test for failure | count the empty lanes |
//! | choose the branch | count the bits in each lane and take the smallest; the most constraining lane comes first |
//! | undo | nothing: the parent is still there |
//!
//! # What it takes
//!
//! The packing runs each propagator on every pair of values, so any rule on two open variables will
//! do. A model with a wider rule is tried again once its givens are propagated. The kernel does not
//! optimise, follow a stated order, or search under a projection that hides an open variable. It
//! also declines where random dives show that over a third of what propagation removes is beyond
//! forward checking, as along `a < b < c`.
//!
//! | limit | value | beyond it |
//! |---|---|---|
//! | values of a variable | 64 | the general engine searches |
//! | facts in all | 4,096 | the general engine searches |
//! | a state | 64 blocks | further covers are ignored; if the variables alone do not fit, the general engine searches |
//! | facts in a cover | 64 | the cover is ignored |
//! | nested orbits | 4 | the load is declined |

mod batch;
mod counts;
mod descent;
mod join;
mod kernel;
mod lanes;
mod network;
mod pace;
mod packing;
mod setting;
mod subtree;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use join::{Cube, Join, Joiner, Layout, Limits, PARTS, Ranking, Sampler, Square, Tile};
pub(crate) use kernel::{FirstMove, Kernel};
pub(crate) use packing::{Packing, Position};
pub(crate) use setting::Step;
