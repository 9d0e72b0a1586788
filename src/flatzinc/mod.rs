//! The FlatZinc solver behind `csp fzn`, and its registration with MiniZinc.
//!
//! A file goes through four steps, a module each: `read` checks it and gives a program, `simplify`
//! makes that lean, `translate` states it as a model, and `run` searches and prints.

mod error;
mod install;
mod predicate;
mod printer;
mod program;
mod read;
mod run;
mod set;
mod simplify;
mod translate;
mod unbounded;

pub(crate) use install::MinizincArgs;
pub(crate) use run::{FznArgs, with_implied_command};
