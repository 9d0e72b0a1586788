//! Conflict-driven search: decide, propagate, and at a conflict learn a clause and jump back.
//!
//! docs/learning.md explains the method. [`Learner`] is the loop; when to restart it and what to
//! assume is up to the members of a portfolio that use it.

mod activity;
mod analysis;
mod decisions;
mod factory;
mod hook;
mod learner;
mod minimization;
mod races;
mod sharing;
#[cfg(test)]
mod tests;

pub(crate) use decisions::Guidance;
pub(crate) use factory::{LearnerFactory, Presolve};
pub(crate) use hook::LearnerHook;
pub(crate) use learner::{Answer, Budget, Learner};
pub(crate) use races::Races;
pub(crate) use sharing::ClauseSharing;
