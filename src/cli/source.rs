//! Opens a problem's input and has the problem read it. Errors and warnings gain the file's name.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;

use super::failure::Failure;
use super::invocation::Invocation;
use super::output;
use crate::puzzle::{Input, InputError, NextPuzzle, PuzzLink, Puzzle, Source, Task, joined};

/// A problem's input, part of which may be still unread.
pub struct OpenInput {
    /// The file's name, unless the input is an argument.
    name: Option<String>,
    input: Input,
}

impl OpenInput {
    /// Opens the input and reads as much as it takes to know the task.
    pub fn read_task<Flags>(invocation: &Invocation<Flags>) -> Result<(Self, Task), Failure> {
        let Invocation { entry, options, .. } = invocation;
        let mut nothing = Self::text("");
        if let Some(task) = nothing.read(|_| (entry.without_input)(options))? {
            if invocation.is_example() || !invocation.input().is_empty() {
                return Err(Failure::Usage(
                    "with these options no input is read; leave it out".to_owned(),
                ));
            }
            return Ok((nothing, task));
        }
        let mut open = Self::open(invocation)?;
        let task = open.read(|input| (entry.read)(options, input))?;
        Ok((open, task))
    }

    fn open<Flags>(invocation: &Invocation<Flags>) -> Result<Self, Failure> {
        match (invocation.entry.source, &invocation.input()[..]) {
            _ if invocation.is_example() => Ok(Self::text(invocation.entry.example)),
            (_, []) => Self::standard_input(),
            (_, [dash]) if *dash == "-" => Self::standard_input(),
            (_, [word])
                if word.to_str().is_some_and(PuzzLink::is_address) && !Path::new(word).exists() =>
            {
                Ok(Self::text(&word.to_string_lossy()))
            }
            (Source::File { .. }, [path, ..]) => Self::file(Path::new(path)),
            (Source::Text { .. }, words) => {
                Ok(Self::text(&joined(words.iter().map(|word| word.display()), " ")))
            }
        }
    }

    /// Opens a file.
    pub fn file(path: &Path) -> Result<Self, Failure> {
        Self::named(path.display().to_string(), File::open(path).and_then(Input::new))
    }

    fn text(text: &str) -> Self {
        Self { name: None, input: Input::from_text(text) }
    }

    fn standard_input() -> Result<Self, Failure> {
        let input = if io::stdin().is_terminal() {
            output::note("reading standard input (Ctrl-D ends it; --example runs an example)");
            Input::typed()
        } else {
            Input::new(io::stdin())
        };
        Self::named("standard input".to_owned(), input)
    }

    fn named(name: String, input: io::Result<Input>) -> Result<Self, Failure> {
        let input =
            input.map_err(|error| Failure::Usage(format!("cannot read {name}: {error}")))?;
        Ok(Self { name: Some(name), input })
    }

    /// Runs a reader on the input, and shows its warnings.
    pub fn read<T>(
        &mut self,
        reader: impl FnOnce(&mut Input) -> Result<T, InputError>,
    ) -> Result<T, Failure> {
        let result = reader(&mut self.input);
        for warning in self.input.take_warnings() {
            let place = self.name.as_ref().map_or(String::new(), |name| format!("{name}, "));
            output::note(&format!("warning: {place}{warning}"));
        }
        result.map_err(|error| {
            Failure::Usage(match (&self.name, error.line()) {
                (Some(name), Some(_)) => format!("{name}, {error}"),
                (Some(name), None) => format!("{name}: {error}"),
                (None, _) => error.message().to_owned(),
            })
        })
    }

    /// Whether reading on might have to wait for more input to arrive.
    pub fn is_drained(&self) -> bool {
        self.input.is_drained()
    }

    /// The puzzle of a task that must have exactly one, because of the flag or command `needed_by`.
    pub fn only_puzzle(&mut self, task: Task, needed_by: &str) -> Result<Box<dyn Puzzle>, Failure> {
        let refusal =
            |reason: &str| Failure::Usage(format!("{needed_by} needs one puzzle, but {reason}"));
        match task {
            Task::Solve(puzzle, next) => match self.second_puzzle(next)? {
                None => Ok(puzzle),
                Some(_) => Err(refusal("the input holds several")),
            },
            Task::List(_) => Err(refusal("the input holds several; choose one")),
            Task::Generate(_) => Err(refusal("none is read when generating")),
        }
    }

    fn second_puzzle(
        &mut self,
        next: Option<NextPuzzle>,
    ) -> Result<Option<Box<dyn Puzzle>>, Failure> {
        next.map_or(Ok(None), |next| self.read(next))
    }
}
