//! The arguments `PROBLEM [INPUT] [OPTIONS]`, built from the registry of problems.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, value_parser};

use super::failure::Failure;
use crate::puzzle::{Entry, Source, joined};

const INPUT: &str = "problem input";
const EXAMPLE: &str = "example";

/// A problem with its input and options, and a command's `Flags`, which may stand before or after it.
pub struct Invocation<Flags> {
    /// The problem.
    pub entry: Entry,
    /// Its own options.
    pub options: ArgMatches,
    /// The command's flags.
    pub flags: Flags,
}

impl<Flags> Invocation<Flags> {
    /// Picks the problem that the whole command line, parsed as `matches`, names.
    pub fn new(flags: Flags, matches: &ArgMatches, problems: &[Entry]) -> Self {
        let chosen = matches.subcommand().and_then(|(_, verb)| verb.subcommand());
        let (name, options) = chosen.expect("the parser requires a problem");
        let entry = problems.iter().find(|entry| entry.name == name);
        Self { entry: *entry.expect("the parser knows no others"), options: options.clone(), flags }
    }

    /// Whether the input is the problem's built-in example.
    pub fn is_example(&self) -> bool {
        self.options.get_flag(EXAMPLE)
    }

    /// The words given as input.
    pub fn input(&self) -> Vec<&OsString> {
        self.options.get_many(INPUT).into_iter().flatten().collect()
    }

    /// Refuses a `flag` whose `output` would be written over the input.
    pub fn protect_input(&self, flag: &str, output: Option<&Path>) -> Result<(), Failure> {
        let Some(Ok(output)) = output.map(fs::canonicalize) else { return Ok(()) };
        let is_output = |input| fs::canonicalize(input).is_ok_and(|input| input == output);
        if matches!(self.entry.source, Source::File { .. })
            && self.input().into_iter().any(is_output)
        {
            return Err(Failure::Usage(format!("{flag} names the input file; choose another")));
        }
        Ok(())
    }
}

/// Gives `command` a subcommand for each problem, after which its flags may also stand.
pub fn with_problems(command: Command, problems: &[Entry]) -> Command {
    let verb = command.get_name().to_owned();
    command
        .mut_args(|flag| flag.global(true))
        .subcommands(problems.iter().map(|entry| subcommand(&verb, entry)))
        .subcommand_required(true)
        .subcommand_value_name("PROBLEM")
        .subcommand_help_heading("Problems")
        .disable_help_subcommand(true)
        .arg_required_else_help(true)
}

fn subcommand(verb: &str, entry: &Entry) -> Command {
    let input = Arg::new(INPUT).value_parser(value_parser!(OsString));
    let (input, help) = match entry.source {
        Source::Text { name, help } => {
            (input.value_name(name).num_args(1..).allow_negative_numbers(true), help)
        }
        Source::File { help } => (input.value_name("FILE").value_hint(ValueHint::FilePath), help),
    };
    let example = Arg::new(EXAMPLE).long(EXAMPLE).action(ArgAction::SetTrue).conflicts_with(INPUT);
    let command = Command::new(entry.name)
        .arg(input.help(format!("{help} [default: standard input]")))
        .arg(example.help("Use the example below as input"));
    (entry.add_options)(command)
        .about(entry.about)
        .long_about(None)
        .after_help(example_help(verb, entry))
}

fn example_help(verb: &str, entry: &Entry) -> String {
    let (command, example) = (format!("csp {verb} {}", entry.name), entry.example.trim_end());
    match entry.source {
        Source::Text { .. } if example.contains(' ') => {
            format!("Example:\n  {command} \"{example}\"")
        }
        Source::Text { .. } => format!("Example:\n  {command} {example}"),
        Source::File { .. } => {
            format!(
                "Example:\n  {command} --example\n\nreads this file:\n  {}",
                joined(example.lines(), "\n  ")
            )
        }
    }
}
