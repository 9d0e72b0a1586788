//! How long a newcomer waits for the compiler: the README's first two commands, from a clean folder.
//!
//! The crates are fetched beforehand, so no download is timed.

use std::process::Command;

use crate::measure::{Program, Usage, Work};
use crate::programs::scratch;
use crate::{Result, report};

/// The targets, in seconds: by the clock on two cores, and of CPU time.
const FIRST_RUN: f64 = 70.0;
const FIRST_TEST: f64 = 270.0;

pub fn run() -> Result {
    cargo("fetch")?;
    let run = cargo("run --jobs 2 --release -- run nqueens 8")?;
    if run.answer != "92" {
        return Err(format!("8 queens have 92 solutions, not {:.200}", run.answer).into());
    }
    report::time_under(
        "a first `cargo run --release`, by the clock with two jobs",
        run.wall,
        FIRST_RUN,
    );
    report::time_under("the same in CPU time", run.cpu, 2.0 * FIRST_RUN);
    let test = cargo("test --jobs 2")?;
    report::time_under("a first `cargo test`, building and running", test.cpu, FIRST_TEST);
    Ok(())
}

/// Runs Cargo with the words of `arguments`, and with nothing built yet.
fn cargo(arguments: &str) -> Result<Usage> {
    let target = tempfile::tempdir_in(scratch(""))?;
    let mut command = Command::new(env!("CARGO"));
    command.args(arguments.split(' ')).current_dir(env!("CARGO_MANIFEST_DIR"));
    // A compiler cache would hide the cost, and an outer job server would set another number of jobs.
    command.env("CARGO_TARGET_DIR", target.path()).env("RUSTC_WRAPPER", "");
    command.env_remove("CARGO_MAKEFLAGS").env_remove("MAKEFLAGS");
    Program::new(command).measure()
}
