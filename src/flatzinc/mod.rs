//! The FlatZinc solver behind `csp fzn`, and its registration with MiniZinc.

mod install;

use std::path::PathBuf;
use std::process::ExitCode;

pub use install::MinizincArgs;

/// Solve a FlatZinc model
#[derive(Debug, clap::Args)]
pub struct FznArgs {
    /// The model, as text or JSON; - is standard input
    file: PathBuf,
}

impl FznArgs {
    pub fn run(self) -> ExitCode {
        eprintln!("error: {}: FlatZinc cannot be solved yet", self.file.display());
        ExitCode::FAILURE
    }
}
