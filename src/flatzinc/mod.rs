//! Reads and solves FlatZinc: [`solve`] in one call, or through an [`Instance`]. `csp fzn` and its
//! registration with MiniZinc are here too.
//!
//! A file goes through three steps, a module each: `read` checks it and gives a program, `translate`
//! states that as a presolved model, and `run` searches and prints.
#![cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only `csp fzn` has statistics"))]

mod error;
#[cfg(feature = "cli")]
mod install;
mod instance;
mod overflow;
mod predicate;
#[cfg(feature = "cli")]
mod printer;
mod program;
mod read;
#[cfg(feature = "cli")]
mod run;
mod translate;
mod unbounded;

#[cfg(feature = "cli")]
pub(crate) use install::MinizincArgs;
pub use instance::{Instance, Refusal, solve};
#[cfg(feature = "cli")]
pub(crate) use run::{FznArgs, gap, with_implied_command};
