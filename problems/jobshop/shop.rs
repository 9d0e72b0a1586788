//! A job shop, and what the readers of shops share.

use csp::puzzle::{Input, InputError, Line, is_number};

pub const DURATION_LIMIT: i64 = 1_000_000_000;

/// One step of a job.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Operation {
    /// The machine that it needs, from 0.
    pub machine: usize,
    /// For how long.
    pub duration: i64,
}

/// One job shop.
#[derive(Debug, PartialEq)]
pub struct Shop {
    /// Its name in the file, or else its position there, from 1.
    pub name: String,
    /// How many machines there are.
    pub machines: usize,
    /// What the file calls the first machine: 0 or 1.
    pub first_machine: usize,
    /// Each job's steps, in order.
    pub jobs: Vec<Vec<Operation>>,
    /// Of every step, job by job: its job, and its position there.
    pub places: Vec<(usize, usize)>,
}

/// Finds out whether a file counts its machines from 0 or from 1.
pub struct Numbering {
    pub machines: usize,
    uses_zero: bool,
    /// The first line with a machine that exists only when counting from 1.
    past_the_end: Option<usize>,
}

impl Numbering {
    pub fn new(machines: usize) -> Self {
        Self { machines, uses_zero: false, past_the_end: None }
    }

    /// Reads a machine's number.
    pub fn machine(&mut self, line: Line, word: &str) -> Result<usize, InputError> {
        let machine = line.integer(word, "a machine", 0..=self.machines)?;
        self.uses_zero |= machine == 0;
        if machine == self.machines {
            self.past_the_end.get_or_insert(line.number);
        }
        Ok(machine)
    }

    /// The number of the first machine, if the machines read so far tell.
    pub fn first_machine(&self) -> Result<Option<usize>, InputError> {
        match (self.uses_zero, self.past_the_end) {
            (true, Some(line)) => {
                let expected = format!("a machine from 0 to {}", self.machines - 1);
                Err(InputError::expected(expected, self.machines).at(line))
            }
            (true, None) => Ok(Some(0)),
            (false, last) => Ok(last.map(|_| 1)),
        }
    }

    /// The shop of these jobs, whose machines have the file's numbers.
    pub fn into_shop(
        self,
        name: String,
        mut jobs: Vec<Vec<Operation>>,
    ) -> Result<Shop, InputError> {
        let (machines, first_machine) = (self.machines, self.first_machine()?.unwrap_or(0));
        jobs.iter_mut().flatten().for_each(|step| step.machine -= first_machine);
        let places = (0..jobs.len()).flat_map(|job| (0..jobs[job].len()).map(move |at| (job, at)));
        Ok(Shop { name, machines, first_machine, places: places.collect(), jobs })
    }
}

/// Moves to the next line that is more than a comment, and gives it. `expected` says what it holds.
pub fn next_row<'a>(input: &'a mut Input, expected: &str) -> Result<Line<'a>, InputError> {
    while let Some(line) = input.next_filled_line()? {
        if !fields(line).is_empty() {
            return Ok(input.last_line());
        }
    }
    Err(input.ended_before(expected))
}

/// The words before a comment, or before a note such as "(jobs, machines)".
pub fn fields(line: Line<'_>) -> Vec<&str> {
    let is_note = |word: &str| {
        word.strip_prefix('(').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
    };
    let words: Vec<_> = line.without_comment().words().collect();
    match words[..] {
        [jobs, machines, note, ..] if is_note(note) => vec![jobs, machines],
        _ => words,
    }
}

/// Whether the line is mostly numbers, and so not prose, though it may be garbled.
pub fn is_data(line: Line) -> bool {
    let words = fields(line);
    2 * words.iter().filter(|word| is_number(word)).count() > words.len()
}
