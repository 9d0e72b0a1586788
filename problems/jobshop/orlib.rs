//! Job shops in the OR-Library format: a line `JOBS MACHINES`, then for each job a line with a
//! machine and a duration for every step. [Taillard's layout](taillard) may follow the same line.
//!
//! A file may hold several, each named by a line `instance NAME`. Prose between them is passed over.

use csp::puzzle::{Input, InputError, Line, plural, quoted};

use super::shop::{DURATION_LIMIT, Numbering, Operation, Shop, fields, is_data, next_row};
use super::taillard;

const JOB_LIMIT: usize = 1000;
const MACHINE_LIMIT: usize = 100;
const SIZE: &str = "the numbers of jobs and machines";

/// Reads every shop in the input. There is at least one.
pub fn read(input: &mut Input) -> Result<Vec<Shop>, InputError> {
    let (mut shops, mut name) = (Vec::new(), None);
    while let Some(line) = input.next_filled_line()? {
        if let Some(found) = instance_name(line) {
            if let Some(empty) = name.replace(found.to_owned()) {
                return Err(line.expected(size_for(&empty), line.text));
            }
        } else if is_data(line) {
            let previous = shops.last().filter(|_| name.is_none());
            let name = name.take().unwrap_or_else(|| (shops.len() + 1).to_string());
            shops.push(read_shop(input, name, previous)?);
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

/// The numbers of jobs and machines.
fn size(line: Line, words: &[&str]) -> Result<(usize, usize), InputError> {
    Ok((
        line.integer(words[0], "a number of jobs", 1..=JOB_LIMIT)?,
        line.integer(words[1], "a number of machines", 1..=MACHINE_LIMIT)?,
    ))
}

/// Reads the shop whose size is on the line just read. `previous` is the shop that this line might
/// instead continue.
fn read_shop(input: &mut Input, name: String, previous: Option<&Shop>) -> Result<Shop, InputError> {
    let line = input.last_line();
    let words = fields(line);
    let not_a_size = match previous {
        Some(shop) => InputError::expected(plural(shop.jobs.len(), "job"), "more").at(line.number),
        None => line.expected(SIZE, line.text),
    };
    // Taillard's files add two seeds and two bounds. They may look like one job too many, and only
    // the next line tells.
    let has_seeds = words.len() > 2;
    let (jobs, machines) = match words.len() {
        2 => size(line, &words)?,
        4..=6 => size(line, &words)
            .map_err(|error| if previous.is_some() { not_a_size.clone() } else { error })?,
        _ => return Err(not_a_size),
    };
    let first = match next_row(input, &format!("job 1 of {jobs}")) {
        Err(_) if has_seeds => return Err(not_a_size),
        first => first?,
    };
    let is_taillard = taillard::starts_at(first, machines);
    if has_seeds {
        taillard::check_is_job_shop(first)?;
    }
    input.unread_line();
    let mut numbering = Numbering::new(machines);
    let jobs = match (is_taillard, has_seeds) {
        (true, _) => taillard::read_jobs(input, jobs, &mut numbering)?,
        (false, false) => read_jobs(input, jobs, &mut numbering)?,
        (false, true) => return Err(not_a_size),
    };
    numbering.into_shop(name, jobs)
}

fn read_jobs(
    input: &mut Input,
    count: usize,
    numbering: &mut Numbering,
) -> Result<Vec<Vec<Operation>>, InputError> {
    (1..=count)
        .map(|number| job(next_row(input, &format!("job {number} of {count}"))?, numbering))
        .collect()
}

fn job(line: Line, numbering: &mut Numbering) -> Result<Vec<Operation>, InputError> {
    let (words, machines) = (fields(line), numbering.machines);
    if words.len() != 2 * machines {
        let steps = plural(machines, "step");
        let expected = format!("{} numbers, a machine and a duration for {steps}", 2 * machines);
        return Err(InputError::expected(expected, words.len()).at(line.number));
    }
    let step = |pair: &[&str]| {
        Ok(Operation {
            machine: numbering.machine(line, pair[0])?,
            duration: line.integer(pair[1], "a duration", 0..=DURATION_LIMIT)?,
        })
    };
    words.chunks(2).map(step).collect()
}
