//! The searches, and the portfolio in which they take turns.
//!
//! A [`Tree`] is a depth-first search that can be paused, and whose place is a path of facts.
//! [`Unit`]s cut it into pieces. Each way of looking for a solution, or for a better one, is a
//! [`Member`] of a [`Portfolio`]. Nothing here starts a thread or reads an option.

mod branching;
mod breakout;
mod caching;
mod incumbent;
mod learning;
mod linear;
mod local;
mod member;
mod members;
mod moves;
mod neighbourhoods;
mod portfolio;
mod presolve;
mod relaxation;
mod routing;
mod schedules;
mod statistics;
mod symmetry;
#[cfg(test)]
mod testing;
mod tree;

pub use branching::Restarts;
pub(crate) use branching::{Chooser, Decision, Heuristic};
pub(crate) use caching::{Cache, Frontier, Subtree};
pub(crate) use incumbent::{Incumbent, RawSolution};
pub(crate) use learning::{
    Answer, Budget, Guidance, Learner, LearnerFactory, LearnerHook, Presolve,
};
pub(crate) use member::{Member, Readout, Turn};
pub(crate) use members::{
    BranchAndBound, ConflictDrivenSearch, CoreSearch, Deferred, DestructiveSearch, DispatchSearch,
    GuidedSearch, HintSearch, LearningTask, NeighbourhoodSearch, PackedSearch, ProposalSearch,
    RelaxedSearch, RestartSearch, Start, StaticOrderSearch, Strategy, follow_hint,
};
pub(crate) use portfolio::{Portfolio, Terms};
pub use statistics::{RuleStatistics, Statistics};
pub(crate) use symmetry::{Cutting, Drawing, Freedom, Group, Sieve, orbit_units};
pub(crate) use tree::{
    Anchor, Bookmark, Components, Cut, Forecast, Pending, Reached, Step, Tree, TreeHook, TreeMaker,
    Unit, choose_order, split, weigh,
};

pub(crate) use crate::fact::Assignment;
pub(crate) use crate::propagation::Stopped;
pub use moves::{Game, State};
pub(crate) use moves::{Repeats, Walk};
