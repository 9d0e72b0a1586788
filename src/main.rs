//! The `csp` program.

mod cli;
mod flatzinc;
#[path = "../problems/mod.rs"]
mod problems;

fn main() -> std::process::ExitCode {
    cli::main()
}
