//! A kind of puzzle as the command line sees it: a name, arguments, and a way to read its input.

use clap::{ArgMatches, Args, Command};

use super::{Commission, Input, InputError, Puzzle};

/// A kind of puzzle. The type's fields, derived with `clap::Args`, are its own options.
pub trait Problem: Args {
    /// The word after `csp run`.
    const NAME: &str;
    /// One line for `csp list` and the help.
    const ABOUT: &str;
    /// Where the input comes from.
    const SOURCE: Source;
    /// A small input, which the help shows and `--example` runs.
    const EXAMPLE: &str;

    /// Reads the input and says what to do with it, usually [`Task::solve`].
    fn read(&self, input: &mut Input) -> Result<Task, InputError>;

    /// The task, if the options ask for one that needs no input.
    fn without_input(&self) -> Option<Task> {
        None
    }
}

/// What a problem's one positional argument is. Left out or given as `-`, it is standard input.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Source {
    /// The input itself.
    Text {
        /// Its name in the usage line, such as `N`.
        name: &'static str,
        /// Its help.
        help: &'static str,
    },
    /// The path of a file.
    File {
        /// Its help.
        help: &'static str,
    },
}

/// Gives the next puzzle of an input that holds many, or `None` at its end.
pub type NextPuzzle =
    Box<dyn FnMut(&mut Input) -> Result<Option<Box<dyn Puzzle>>, InputError> + Send>;

/// What the program should do.
#[non_exhaustive]
pub enum Task {
    /// Solve a puzzle, and then any that follow it in the input.
    Solve(Box<dyn Puzzle>, Option<NextPuzzle>),
    /// Show the name and description of each instance in the input, for the user to choose one.
    List(Vec<(String, String)>),
    /// Make puzzles whose clues allow one solution, and none of which can be spared.
    Generate(Commission),
}

impl Task {
    /// Solve one puzzle.
    pub fn solve(puzzle: impl Puzzle) -> Self {
        Self::Solve(Box::new(puzzle), None)
    }

    /// Solve `first`, and then each puzzle that `next` reads. They are read as they are needed.
    pub fn solve_each<P: Puzzle>(
        first: P,
        mut next: impl FnMut(&mut Input) -> Result<Option<P>, InputError> + Send + 'static,
    ) -> Self {
        let next = move |input: &mut Input| Ok(next(input)?.map(|puzzle| Box::new(puzzle) as _));
        Self::Solve(Box::new(first), Some(Box::new(next)))
    }
}

/// A [`Problem`] with its type erased, as [`cli::main`](crate::cli::main) takes it.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// [`Problem::NAME`].
    pub(crate) name: &'static str,
    /// [`Problem::ABOUT`].
    pub(crate) about: &'static str,
    /// [`Problem::SOURCE`].
    pub(crate) source: Source,
    /// [`Problem::EXAMPLE`].
    pub(crate) example: &'static str,
    /// Adds the problem's own options to a command.
    pub(crate) add_options: fn(Command) -> Command,
    /// [`Problem::read`], with the options that were parsed.
    pub(crate) read: fn(&ArgMatches, &mut Input) -> Result<Task, InputError>,
    /// [`Problem::without_input`], with the options that were parsed.
    pub(crate) without_input: fn(&ArgMatches) -> Result<Option<Task>, InputError>,
}

impl Entry {
    /// The entry for `P`.
    pub const fn of<P: Problem>() -> Self {
        Self {
            name: P::NAME,
            about: P::ABOUT,
            source: P::SOURCE,
            example: P::EXAMPLE,
            add_options: P::augment_args,
            read: |matches, input| options::<P>(matches)?.read(input),
            without_input: |matches| Ok(options::<P>(matches)?.without_input()),
        }
    }
}

fn options<P: Problem>(matches: &ArgMatches) -> Result<P, InputError> {
    P::from_arg_matches(matches).map_err(InputError::new)
}
