//! Job shops in the OR-Library format: a line `JOBS MACHINES`, then for each job a line with a
//! machine and a duration for each of its steps. [Taillard's layout](taillard) may follow the same line.
//!
//! A file may hold several, each named by a line `instance NAME`. Prose between them is passed over.

use csp::puzzle::{Input, InputError, Line, plural, quoted};

use super::super::lines::Lines;
use super::shop::{DURATION_LIMIT, Numbering, Operation, Shop, fields, is_data, next_row};
use super::taillard;

const JOB_LIMIT: usize = 1000;
const MACHINE_LIMIT: usize = 100;
/// In one job, and in all.
const STEP_LIMITS: (usize, usize) = (1000, 100_000);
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
    let (has_heading, fits_taillard) =
        (taillard::has_heading(first), fields(first).len() == machines);
    if has_seeds {
        taillard::check_is_job_shop(first)?;
        if !has_heading && !fits_taillard {
            return Err(not_a_size);
        }
    }
    if !has_heading {
        input.unread_line();
    }
    let mut kept = Lines::default();
    for number in 1..=jobs {
        kept.push(next_row(input, &format!("job {number} of {jobs}"))?)?;
    }
    let (rows, mut numbering) = (kept.all(), Numbering::new(machines));
    let jobs = if has_seeds || has_heading || fits_taillard && taillard::goes_on(input, machines)? {
        taillard::read_jobs(&rows, input, &mut numbering)?
    } else {
        read_jobs(&rows, input, &mut numbering)?
    };
    numbering.into_shop(name, jobs)
}

fn read_jobs(
    rows: &[Line],
    input: &mut Input,
    numbering: &mut Numbering,
) -> Result<Vec<Vec<Operation>>, InputError> {
    let jobs = rows.iter().map(|&row| job(row, numbering)).collect::<Result<Vec<_>, _>>()?;
    let steps: usize = jobs.iter().map(Vec::len).sum();
    if steps > STEP_LIMITS.1 {
        return Err(InputError::expected(format!("at most {} steps", STEP_LIMITS.1), steps));
    }
    if let [before @ .., last] = &jobs[..]
        && before.len() > 1
        && before.iter().all(|job| job.len() == numbering.machines)
        && last.len() < numbering.machines
    {
        input.warn(rows[before.len()].number, "only this job is short; is the file complete?");
    }
    Ok(jobs)
}

fn job(line: Line, numbering: &mut Numbering) -> Result<Vec<Operation>, InputError> {
    let words = fields(line);
    if words.len() % 2 == 1 || words.len() > 2 * STEP_LIMITS.0 {
        let expected =
            format!("a machine and a duration for each of up to {} steps", STEP_LIMITS.0);
        return Err(InputError::expected(expected, plural(words.len(), "number")).at(line.number));
    }
    let step = |pair: &[&str]| {
        Ok(Operation {
            machine: numbering.machine(line, pair[0])?,
            duration: line.integer(pair[1], "a duration", 0..=DURATION_LIMIT)?,
        })
    };
    words.chunks(2).map(step).collect()
}
