//! Propagation: running rules against the store until none of them has anything left to remove.
//!
//! A [`Space`] is a store with its rules attached. Most rules are [`Propagator`]s, woken by events
//! and run from a priority queue. Two kinds are so common and so cheap that a trip through the
//! queue would cost more than they do, and the space runs them itself: clauses, and disequalities
//! between small domains. A search that learns has the same space and the same loop, compiled with
//! [recording] on.

mod builder;
mod clauses;
mod context;
mod cycles;
mod disequalities;
mod hook;
mod lists;
mod premises;
mod propagator;
mod propagators;
mod queue;
mod reason;
mod recording;
mod remainder;
mod scoped;
mod space;
mod stop;
mod subspace;
mod tournament;
mod wiring;

pub(crate) use builder::{Builder, Meaning, Posting};
pub(crate) use clauses::{ClauseId, Clauses, Source};
pub use context::Context;
pub(crate) use hook::Hook;
pub(crate) use lists::Lists;
pub use propagator::{Event, Priority, Propagated, Propagator, Setup};
pub use reason::Reason;
pub(crate) use recording::{LearningHalt, RecordingSpace};
pub use remainder::Remainder;
pub(crate) use scoped::Scoped;
pub(crate) use space::{Culprit, Effort, Halt, Space};
pub use stop::CancelToken;
pub(crate) use stop::{Fault, Stop, Stopped};
pub(crate) use subspace::Subspace;
pub(crate) use tournament::Tournament;
pub(crate) use wiring::Wiring;

/// Which of the model's rules something came from: its position among them.
pub(crate) type RuleId = u32;

/// Stands in for a rule where the search itself, not the model, is the source.
pub(crate) const NO_RULE: RuleId = RuleId::MAX;

/// Stands in for the rule that defines the cost.
pub(crate) const COST_RULE: RuleId = RuleId::MAX - 1;
