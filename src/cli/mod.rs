//! The command line: arguments, output, progress and signals.
//!
//! Standard output holds the answer alone. The exit status is 0 for an answer, 2 for bad arguments
//! or input, 3 for a run that a time limit or a signal stopped, and 1 for anything else.

mod answer;
mod compiled;
mod estimate;
mod explain;
mod failure;
mod flags;
mod generate;
mod invocation;
mod long;
mod output;
mod pipeline;
mod progress;
mod record;
mod report;
mod rules;
mod run;
mod sink;
mod source;
mod stepper;
mod stop;
mod totals;
mod trace;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use clap_complete::Shell;

use self::failure::Failure;
use self::flags::RunFlags;
use self::invocation::Invocation;
use self::long::MergeArgs;
use self::trace::TraceFlags;
use crate::flatzinc::{FznArgs, MinizincArgs, with_implied_command};
use crate::puzzle::Entry;

const EXAMPLES: &str = "\
Examples:
  csp run nqueens 8                        count the solutions: 92
  csp run nqueens 8 --first --place 0,3    draw one, with a queen fixed beforehand
  csp run sudoku puzzles.txt               solve every puzzle in a file
  csp run sudoku --example                 try a problem's built-in example
  csp run sudoku --help                    a problem's input and options
  csp minizinc install                     then: minizinc --solver csp model.mzn";

const TRACE_EXAMPLES: &str = "\
Examples:
  csp trace nqueens 4                      print each step with its board
  csp trace sudoku --example --step        move forward and back by key
  csp trace nqueens 6 --html queens.html   save a page that plays the search";

/// A constraint solver for puzzles and MiniZinc models
#[derive(Parser)]
#[command(name = "csp", version, after_help = EXAMPLES, max_term_width = 100)]
enum Command {
    /// Solve a problem
    #[command(after_help = EXAMPLES)]
    Run(RunFlags),
    /// Show a search step by step
    #[command(after_help = TRACE_EXAMPLES)]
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
pub fn main(problems: &[Entry]) -> ExitCode {
    let words = with_implied_command(std::env::args_os().collect());
    let matches = parser(problems).get_matches_from(words);
    let command = Command::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    failure::conclude(match command {
        Command::Run(flags) => run::run(&Invocation::new(flags, &matches, problems)),
        Command::Trace(flags) => trace::trace(&Invocation::new(flags, &matches, problems)),
        Command::List => list(problems),
        Command::Fzn(arguments) => return arguments.run(),
        Command::Minizinc(arguments) => return arguments.run(),
        Command::Merge(arguments) => arguments.run(),
        Command::Completions { shell } => completions(shell, problems),
    })
}

fn parser(problems: &[Entry]) -> clap::Command {
    Command::command().mut_subcommands(|command| match command.get_name() {
        "run" | "trace" => invocation::with_problems(command, problems),
        _ => command,
    })
}

fn list(problems: &[Entry]) -> Result<(), Failure> {
    output::print(&output::columns(problems.iter().map(|entry| (entry.name, entry.about))));
    Ok(())
}

fn completions(shell: Shell, problems: &[Entry]) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut parser(problems), "csp", &mut script);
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
