//! The general engine: backtracking over a space, for any model.
//!
//! A [`Tree`] is a depth-first search that can be paused, and whose place is a path of facts. The
//! rest is built on it: a [`Hunt`] restarts it to find some solutions, an [`Improver`] drives it to
//! an optimum, and [`Unit`]s cut it into pieces. Nothing here starts a thread or reads an option.

mod candidates;
mod chooser;
mod contest;
mod graph;
mod hunt;
mod improver;
mod incumbent;
mod neighbourhoods;
mod parts;
mod restarts;
mod split;
mod steady;
mod symmetry;
mod tree;
mod unit;
mod values;
mod weights;

pub(crate) use chooser::{Chooser, Decision, Style};
pub(crate) use contest::choose_order;
pub(crate) use hunt::{Hunt, Strategy};
pub(crate) use improver::Improver;
pub(crate) use incumbent::Incumbent;
pub(crate) use parts::Parts;
pub use restarts::Restarts;
pub(crate) use split::{Lead, split, weigh};
pub(crate) use symmetry::{Group, Sieve, orbit_units};
pub(crate) use tree::{Mark, Reached, Stopped, Tree};
pub(crate) use unit::{Assignment, Bookmark, Errand, Unit};
