//! Taillard's layout of a job shop: a matrix of durations under `Times`, and then a matrix of machines
//! under `Machines`. Each has a row for every job. The headings may be left out.

use csp::puzzle::{Input, InputError, Line, plural};

use super::shop::{DURATION_LIMIT, Numbering, Operation, fields, is_data, next_row};

const TIMES: [&str; 3] = ["times", "durations", "processing times"];
const MACHINES: [&str; 1] = ["machines"];

fn is_heading(line: Line, headings: &[&str]) -> bool {
    let text = fields(line).join(" ");
    headings.iter().any(|heading| text.trim_end_matches([':', ' ']).eq_ignore_ascii_case(heading))
}

/// Whether `line`, the first after a shop's size, is the heading of the durations.
pub fn has_heading(line: Line) -> bool {
    is_heading(line, &TIMES)
}

/// Whether the matrix of machines comes next. Without it, the rows so far were short jobs.
pub fn goes_on(input: &mut Input, machines: usize) -> Result<bool, InputError> {
    while let Some(line) = input.next_filled_line()? {
        if !fields(line).is_empty() || line.text.to_ascii_lowercase().contains("instance") {
            let is_row = is_data(line) && fields(line).len() == machines;
            let goes_on = is_row || is_heading(line, &MACHINES);
            input.unread_line();
            return Ok(goes_on);
        }
    }
    Ok(false)
}

/// Taillard's flow shops and open shops look like his job shops, but for this heading.
pub fn check_is_job_shop(line: Line) -> Result<(), InputError> {
    if is_heading(line, &["processing times"]) {
        let message = "this heading marks one of Taillard's flow shops or open shops, which are \
                       not supported; a job shop has the heading \"Times\"";
        return Err(InputError::new(message).at(line.number));
    }
    Ok(())
}

/// Reads the matrix of machines that follows these rows of `durations`.
pub fn read_jobs(
    durations: &[Line],
    input: &mut Input,
    numbering: &mut Numbering,
) -> Result<Vec<Vec<Operation>>, InputError> {
    let (steps, mut jobs) = (numbering.machines, Vec::<Vec<Operation>>::new());
    for (&line, job) in durations.iter().zip(1..) {
        let step = |word| {
            let duration = line.integer(word, "a duration", 0..=DURATION_LIMIT)?;
            Ok(Operation { machine: 0, duration })
        };
        let words = row(line, steps, "duration", job)?;
        jobs.push(words.into_iter().map(step).collect::<Result<_, InputError>>()?);
    }
    if !is_heading(next_row(input, "the machines of job 1")?, &MACHINES) {
        input.unread_line();
    }
    for (operations, job) in jobs.iter_mut().zip(1..) {
        let line = next_row(input, &format!("the machines of job {job}"))?;
        for (step, word) in operations.iter_mut().zip(row(line, steps, "machine", job)?) {
            step.machine = numbering.machine(line, word)?;
        }
    }
    Ok(jobs)
}

/// The words of a row, which must be one for each step.
fn row<'a>(
    line: Line<'a>,
    steps: usize,
    noun: &str,
    job: usize,
) -> Result<Vec<&'a str>, InputError> {
    let expected =
        || line.expected(format_args!("{} for job {job}", plural(steps, noun)), line.text);
    Some(fields(line)).filter(|words| words.len() == steps).ok_or_else(expected)
}
