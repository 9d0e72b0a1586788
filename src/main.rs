//! The `csp` program: the library's command line, with the built-in puzzles.

#[path = "../problems/mod.rs"]
mod problems;

fn main() -> std::process::ExitCode {
    csp::cli::main(problems::REGISTRY)
}
