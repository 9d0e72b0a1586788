//! The tests that see csp from outside. `cargo test --test all cli::` runs one folder's.

mod cli;
mod common;
mod examples;
mod flatzinc;
mod library;
mod long_runs;
mod problems;
mod trace;
