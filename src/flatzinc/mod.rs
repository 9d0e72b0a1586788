//! Reads and solves FlatZinc: [`solve`] in one call, or through an [`Instance`]. [`write()`] writes a
//! model as FlatZinc. csp's registration with MiniZinc is here too.
//!
//! `read` checks a file and gives a program, `translate` states that as a presolved model, and
//! `overflow` says what a search of it can prove.
#![cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only `csp fzn` has statistics"))]

mod error;
#[cfg(feature = "cli")]
mod install;
mod instance;
mod overflow;
mod predicate;
mod program;
mod read;
mod translate;
mod unbounded;
mod write;

pub use instance::{Instance, Refusal, solve};
pub use write::write;
#[cfg(feature = "cli")]
pub(crate) use {
    error::quote,
    install::MinizincArgs,
    instance::{Named, OUT_OF_BITS},
    program::spell_float,
    read::{LARGEST_FILE, TOO_LARGE},
};
