//! Taillard's layout of a job shop: a matrix of durations under `Times`, and then a matrix of machines
//! under `Machines`. Each has a row for every job. The headings may be left out.

use csp::puzzle::{Input, InputError, Line, plural};

use super::shop::{DURATION_LIMIT, Numbering, Operation, fields, next_row};

const TIMES: [&str; 3] = ["times", "durations", "processing times"];
const MACHINES: [&str; 1] = ["machines"];

fn is_heading(line: Line, headings: &[&str]) -> bool {
    let text = fields(line).join(" ");
    headings.iter().any(|heading| text.trim_end_matches([':', ' ']).eq_ignore_ascii_case(heading))
}

/// Whether `line`, the first after a shop's size, begins this layout.
pub fn starts_at(line: Line, machines: usize) -> bool {
    is_heading(line, &TIMES) || fields(line).len() == machines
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

/// Reads both matrices.
pub fn read_jobs(
    input: &mut Input,
    count: usize,
    numbering: &mut Numbering,
) -> Result<Vec<Vec<Operation>>, InputError> {
    let mut jobs = vec![vec![Operation { machine: 0, duration: 0 }; numbering.machines]; count];
    read_matrix(input, &TIMES, "duration", &mut jobs, &mut |step, line, word| {
        line.integer(word, "a duration", 0..=DURATION_LIMIT).map(|read| step.duration = read)
    })?;
    read_matrix(input, &MACHINES, "machine", &mut jobs, &mut |step, line, word| {
        numbering.machine(line, word).map(|read| step.machine = read)
    })?;
    Ok(jobs)
}

/// Reads one word into a step.
type Fill<'a> = dyn FnMut(&mut Operation, Line, &str) -> Result<(), InputError> + 'a;

fn read_matrix(
    input: &mut Input,
    headings: &[&str],
    noun: &str,
    jobs: &mut [Vec<Operation>],
    fill: &mut Fill,
) -> Result<(), InputError> {
    if !is_heading(next_row(input, &format!("the {noun}s of job 1"))?, headings) {
        input.unread_line();
    }
    for (steps, job) in jobs.iter_mut().zip(1..) {
        let expected = format!("{} for job {job}", plural(steps.len(), noun));
        let line = next_row(input, &expected)?;
        let words = fields(line);
        if words.len() != steps.len() {
            return Err(line.expected(expected, line.text));
        }
        steps.iter_mut().zip(words).try_for_each(|(step, word)| fill(step, line, word))?;
    }
    Ok(())
}
