//! Measures csp against its peers and prints each ratio beside its target.
//!
//! ```text
//! cargo bench --bench versus [-- SUITE...]
//! ```
//!
//! Times are CPU time on one thread unless a row says otherwise, and the best of a few runs that
//! take turns with the peer's. Every answer is compared with the peer's. A peer that is not
//! installed is reported and skipped. The exit status is 1 if a run fails or answers differ; a
//! missed target is only printed, since a busy machine can cause one.

mod build;
mod challenge;
mod configurator;
mod counting;
mod cover;
mod flatzinc;
mod flexshop;
mod instructions;
mod jobshop;
mod long;
mod measure;
mod models;
mod moves;
mod pencil;
mod programs;
mod python;
mod queens;
mod report;
mod routes;
mod search;
mod sudoku;

use std::process::ExitCode;

/// An error ends its suite, and the others still run.
type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

type Suite = (&'static str, fn() -> Result);

const SUITES: &[Suite] = &[
    ("queens", queens::run),
    ("models", models::run),
    ("sudoku", sudoku::run),
    ("pencil", pencil::run),
    ("cover", cover::run),
    ("counting", counting::run),
    ("flatzinc", flatzinc::run),
    ("search", search::run),
    ("configurator", configurator::run),
    ("python", python::run),
    ("long", long::run),
    ("jobshop", jobshop::run),
    ("flexshop", flexshop::run),
    ("routes", routes::run),
    ("moves", moves::run),
    ("challenge", challenge::run),
    ("instructions", instructions::run),
    ("build", build::run),
];

fn main() -> ExitCode {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let names: Vec<&str> = SUITES.iter().map(|suite| suite.0).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("no suite is called {unknown:?}; there are {}", names.join(", "));
        return ExitCode::from(2);
    }
    let mut status = ExitCode::SUCCESS;
    for (name, run) in SUITES {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            report::heading(name);
            if let Err(error) = run() {
                eprintln!("{name} failed: {error}");
                status = ExitCode::FAILURE;
            }
        }
    }
    status
}
