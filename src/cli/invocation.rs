//! The arguments `PROBLEM [INPUT] [OPTIONS]`, built from the registry of problems.

use std::ffi::OsString;

use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, value_parser};

use super::files::Files;
use super::help;
use crate::puzzle::{Entry, Source};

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

    /// The files in use so far: the input, unless it is the argument itself.
    pub fn files(&self) -> Files {
        let mut files = Files::default();
        match (self.entry.source, &self.input()[..]) {
            _ if self.is_example() => {}
            (_, []) => files.read("-"),
            (_, [dash]) if *dash == "-" => files.read("-"),
            (Source::File { .. }, [path, ..]) => files.read(path),
            (Source::Text { .. }, _) => {}
        }
        files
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
        .after_help(help::problem(verb, entry))
}
