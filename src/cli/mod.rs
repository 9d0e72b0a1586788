//! The command line: arguments, output, progress and signals.
//!
//! Standard output holds the answer alone. The exit status is 0 for an answer, 2 for bad arguments
//! or input, 3 for a run that a time limit or a signal stopped, and 1 for anything else.

mod answer;
mod compiled;
mod estimate;
mod explain;
mod failure;
mod files;
mod flags;
mod fzn;
mod generate;
mod help;
mod hint;
mod invocation;
mod long;
mod output;
mod pipeline;
mod progress;
mod record;
mod report;
mod rules;
mod run;
mod session;
mod sink;
mod source;
mod stepper;
mod stop;
mod totals;
mod trace;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use clap_complete::Shell;

use self::failure::Failure;
use self::flags::RunFlags;
use self::fzn::{FznArgs, advice_on_minizinc, with_implied_command};
use self::invocation::{Invocation, with_problems};
use self::long::MergeArgs;
use self::trace::TraceFlags;
use crate::flatzinc::MinizincArgs;
use crate::puzzle::Entry;

/// A constraint solver for puzzles and MiniZinc models
#[derive(Parser)]
#[command(name = "csp", version, max_term_width = 100)]
enum Command {
    /// Solve a problem
    Run(RunFlags),
    /// Show a search step by step
    Trace(TraceFlags),
    /// List the problems
    List,
    /// Solve a FlatZinc model
    Fzn(FznArgs),
    /// Register csp as a MiniZinc solver
    Minizinc(MinizincArgs),
    /// Add up the shards of a count, or take the best of an optimisation's
    Merge(MergeArgs),
    /// Print a script that completes commands in a shell
    Completions {
        /// The shell
        shell: Shell,
    },
}

/// Does what the program's arguments ask, with these problems to choose from.
///
/// This is the whole `csp` program: `list`, `run`, `trace`, `merge`, `fzn` and all their flags. Call
/// it from `main` and return its status. It takes over the standard streams, SIGINT and SIGTERM,
/// and may end the process. The [`puzzle`](crate::puzzle) module has an example.
pub fn main(problems: &[Entry]) -> ExitCode {
    // A limit on the size of files is then an error to report, and not the end of the process.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default());
    let words = with_implied_command(std::env::args_os().collect());
    if let Some(advice) = advice_on_minizinc(&words) {
        return failure::conclude(Err(Failure::Usage(advice)));
    }
    let matches = parser(in_question(problems, &words)).get_matches_from(words);
    let command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    failure::conclude(match command {
        Command::Run(flags) => run::run(&Invocation::new(flags, &matches, problems)),
        Command::Trace(flags) => trace::trace(&Invocation::new(flags, &matches, problems)),
        Command::List => list(problems),
        Command::Fzn(arguments) => arguments.run(),
        Command::Minizinc(arguments) => return arguments.run(),
        Command::Merge(arguments) => arguments.run(),
        Command::Completions { shell } => completions(shell, problems),
    })
}

/// The problems that the arguments can be about. Building the parser for all of them would take
/// longer than solving a small puzzle does.
fn in_question<'a>(problems: &'a [Entry], words: &[OsString]) -> &'a [Entry] {
    let word = |position: usize| words.get(position).and_then(|word| word.to_str());
    match (word(1), problems.iter().find(|entry| word(2) == Some(entry.name))) {
        (Some("run" | "trace"), Some(entry)) => std::slice::from_ref(entry),
        (Some("fzn"), _) => &[],
        _ => problems,
    }
}

fn parser(problems: &[Entry]) -> clap::Command {
    let parser = Command::command().after_help(help::run(problems));
    parser.mut_subcommands(|command| match command.get_name() {
        "run" => with_problems(command, problems).after_help(help::run(problems)),
        "trace" => with_problems(command, problems).after_help(help::trace(problems)),
        _ => command,
    })
}

fn list(problems: &[Entry]) -> Result<(), Failure> {
    output::print(&output::columns(problems.iter().map(|entry| (entry.name, entry.about))));
    Ok(())
}

fn completions(shell: Shell, problems: &[Entry]) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut parser(problems), help::program(), &mut script);
    output::print(&String::from_utf8_lossy(&script));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_problem_has_an_option_that_clashes_with_a_common_one() {
        parser(crate::problems::REGISTRY).debug_assert();
    }
}
