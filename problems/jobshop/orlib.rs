//! Job shops in the OR-Library format: a line `JOBS MACHINES`, then for each job a line with a
//! machine and a duration for every step.
//!
//! A file may hold several, each named by a line `instance NAME`. Prose between them is passed over.

use csp::puzzle::{Input, InputError, Line, plural, quoted};

const JOB_LIMIT: usize = 1000;
const MACHINE_LIMIT: usize = 100;
const DURATION_LIMIT: i64 = 1_000_000_000;
const SIZE: &str = "the numbers of jobs and machines";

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
}

/// Reads every shop in the input. There is at least one.
pub fn read(input: &mut Input) -> Result<Vec<Shop>, InputError> {
    let (mut shops, mut name) = (Vec::new(), None);
    while let Some(line) = input.next_filled_line()? {
        if let Some(found) = instance_name(line) {
            if let Some(empty) = name.replace(found.to_owned()) {
                return Err(line.expected(size_for(&empty), line.text));
            }
        } else if is_data(line) {
            let (jobs, machines) = size(line, shops.last().filter(|_| name.is_none()))?;
            let name = name.take().unwrap_or_else(|| (shops.len() + 1).to_string());
            shops.push(read_shop(input, name, jobs, machines)?);
        }
    }
    match name {
        Some(empty) => Err(input.ended_before(size_for(&empty))),
        None if shops.is_empty() => Err(input.ended_before(SIZE)),
        None => Ok(shops),
    }
}

fn size_for(instance: &str) -> String {
    format!("{SIZE} of instance {}", quoted(instance))
}

fn instance_name(line: Line<'_>) -> Option<&str> {
    let text = line.text.trim_start_matches('#');
    match (Line { text, ..line }).words().collect::<Vec<_>>()[..] {
        [key, name] if key.trim_end_matches(':').eq_ignore_ascii_case("instance") => Some(name),
        _ => None,
    }
}

/// The words before a comment, or before a note such as "(jobs, machines)".
fn fields(line: Line<'_>) -> Vec<&str> {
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
fn is_data(line: Line) -> bool {
    let words = fields(line);
    let is_number = |word: &&&str| word.parse().is_ok_and(f64::is_finite);
    2 * words.iter().filter(is_number).count() > words.len()
}

fn size(line: Line, previous: Option<&Shop>) -> Result<(usize, usize), InputError> {
    match (&fields(line)[..], previous) {
        (&[jobs, machines], _) => Ok((
            line.integer(jobs, "a number of jobs", 1..=JOB_LIMIT)?,
            line.integer(machines, "a number of machines", 1..=MACHINE_LIMIT)?,
        )),
        (_, Some(shop)) => {
            Err(InputError::expected(plural(shop.jobs.len(), "job"), "more").at(line.number))
        }
        (_, None) => Err(line.expected(SIZE, line.text)),
    }
}

fn read_shop(
    input: &mut Input,
    name: String,
    job_count: usize,
    machines: usize,
) -> Result<Shop, InputError> {
    let mut jobs = Vec::new();
    let (mut uses_zero, mut past_the_end) = (false, None);
    while jobs.len() < job_count {
        let Some(line) = input.next_filled_line()? else {
            return Err(input.ended_before(format_args!("job {} of {job_count}", jobs.len() + 1)));
        };
        if fields(line).is_empty() {
            continue;
        }
        let job = job(line, machines)?;
        uses_zero |= job.iter().any(|step| step.machine == 0);
        if job.iter().any(|step| step.machine == machines) {
            past_the_end.get_or_insert(line.number);
        }
        jobs.push(job);
    }
    if let Some(line) = past_the_end.filter(|_| uses_zero) {
        let expected = format!("a machine from 0 to {}", machines - 1);
        return Err(InputError::expected(expected, machines).at(line));
    }
    let first_machine = usize::from(past_the_end.is_some());
    jobs.iter_mut().flatten().for_each(|step| step.machine -= first_machine);
    Ok(Shop { name, machines, first_machine, jobs })
}

fn job(line: Line, machines: usize) -> Result<Vec<Operation>, InputError> {
    let words = fields(line);
    if words.len() != 2 * machines {
        let steps = plural(machines, "step");
        let expected = format!("{} numbers, a machine and a duration for {steps}", 2 * machines);
        return Err(InputError::expected(expected, words.len()).at(line.number));
    }
    let step = |pair: &[&str]| {
        Ok(Operation {
            machine: line.integer(pair[0], "a machine", 0..=machines)?,
            duration: line.integer(pair[1], "a duration", 0..=DURATION_LIMIT)?,
        })
    };
    words.chunks(2).map(step).collect()
}
