//! What a search decides next: the order of variables, their phases, and when to restart.

mod candidates;
mod chooser;
mod phase;
mod restarts;
mod weights;

pub(crate) use chooser::{Chooser, Decision, Heuristic, ask_branchers};
pub(crate) use phase::{Phase, default_value, half_with, is_range};
pub use restarts::Restarts;
pub(crate) use weights::initial_weights;
