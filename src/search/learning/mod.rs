//! Conflict-driven search: decide, propagate, and at a conflict learn a clause and jump back.
//!
//! docs/learning.md explains the method. [`Learner`] is the loop; when to restart it and what to
//! assume is up to the members of a portfolio that use it.

mod activity;
mod analysis;
mod decisions;
mod exchange;
mod hook;
mod learner;
mod minimization;
mod origin;
#[cfg(test)]
mod tests;
mod trial;

pub(crate) use decisions::Guidance;
pub(crate) use exchange::Port;
pub(crate) use hook::LearnerHook;
pub(crate) use learner::{Answer, Budget, Learner};
pub(crate) use origin::{Origin, Presolve};
pub(crate) use trial::Form;
