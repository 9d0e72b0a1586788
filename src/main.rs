//! The `csp` program.

mod cli;
mod flatzinc;
#[path = "../problems/mod.rs"]
mod problems;
mod trace;

fn main() -> std::process::ExitCode {
    cli::main()
}
