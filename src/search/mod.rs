//! The general engine: backtracking over a space, for any model.
//!
//! A [`Tree`] is a depth-first search that can be paused, and whose place is a path of facts. The
//! rest is built on it: a [`RestartSearch`] restarts it to find some solutions, an [`Improver`] drives it to
//! an optimum, and [`Unit`]s cut it into pieces. Nothing here starts a thread or reads an option.

mod branching;
mod improver;
mod incumbent;
mod neighbourhoods;
mod restart_search;
mod steady;
mod symmetry;
mod tree;

pub use branching::Restarts;
pub(crate) use branching::{Chooser, Decision, Heuristic};
pub(crate) use improver::Improver;
pub(crate) use incumbent::Incumbent;
pub(crate) use restart_search::{RestartSearch, Strategy};
pub(crate) use symmetry::{Group, Sieve, orbit_units};
pub(crate) use tree::{
    Anchor, Bookmark, Components, Cut, Pending, Reached, Tree, Unit, choose_order, split, weigh,
};

pub(crate) use crate::fact::Assignment;
pub(crate) use crate::propagation::Stopped;
