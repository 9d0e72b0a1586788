//! Flexible job shops in the `.fjs` format: a line `JOBS MACHINES`, perhaps with the average number
//! of choices, then a line for each job. That holds its number of steps and, for each step, its
//! number of choices and then a machine and a duration for each.

use csp::puzzle::{Input, InputError, Line, plural};

use super::super::jobshop::shop::{
    DURATION_LIMIT, Numbering, Operation, fields, is_data, next_row,
};

const JOB_LIMIT: usize = 1000;
const MACHINE_LIMIT: usize = 100;
/// Over all the steps.
const CHOICE_LIMIT: usize = 100_000;
const SIZE: &str = "the numbers of jobs and machines";

/// The ways to do one step.
pub type Choices = Vec<Operation>;

pub struct Shop {
    pub machines: usize,
    /// What the file calls the first machine: 1, unless it uses 0.
    pub first_machine: usize,
    /// Each job's steps, in order.
    pub jobs: Vec<Vec<Choices>>,
}

pub fn read(input: &mut Input) -> Result<Shop, InputError> {
    while !is_data(next_row(input, SIZE)?) {}
    let (count, machines) = size(input.last_line())?;
    let (mut numbering, mut room, mut jobs) = (Numbering::new(machines), CHOICE_LIMIT, Vec::new());
    for number in 1..=count {
        let line = next_row(input, &format!("job {number} of {count}"))?;
        let steps = job(line, &mut numbering)?;
        let too_many = || InputError::expected(format!("at most {CHOICE_LIMIT} choices"), "more");
        room = room
            .checked_sub(steps.iter().map(Vec::len).sum())
            .ok_or_else(|| too_many().at(line.number))?;
        jobs.push(steps);
    }
    while let Some(line) = input.next_filled_line()? {
        if is_data(line) {
            return Err(InputError::expected(plural(count, "job"), "more").at(line.number));
        }
    }
    let first_machine = numbering.first_machine()?.unwrap_or(1);
    jobs.iter_mut().flatten().flatten().for_each(|choice| choice.machine -= first_machine);
    Ok(Shop { machines, first_machine, jobs })
}

fn size(line: Line) -> Result<(usize, usize), InputError> {
    // An average with a decimal comma is two words.
    let most = if line.text.contains(',') { 4 } else { 3 };
    match fields(line)[..] {
        [jobs, machines, ref average @ ..] if 2 + average.len() <= most => Ok((
            line.integer(jobs, "a number of jobs", 1..=JOB_LIMIT)?,
            line.integer(machines, "a number of machines", 1..=MACHINE_LIMIT)?,
        )),
        _ => Err(line.expected(SIZE, line.text)),
    }
}

fn job(line: Line, numbering: &mut Numbering) -> Result<Vec<Choices>, InputError> {
    let mut words = line.without_comment().words();
    let mut next = || words.next().unwrap_or_default();
    let (count, mut steps) = (line.integer(next(), "a number of steps", 1..=CHOICE_LIMIT)?, vec![]);
    for step in 1..=count {
        let what = format!("step {step} of {count} to have a number of choices");
        let choices = line.integer(next(), &what, 1..=numbering.machines)?;
        let choice = |_| {
            Ok(Operation {
                machine: numbering.machine(line, next())?,
                duration: line.integer(next(), "a duration", 0..=DURATION_LIMIT)?,
            })
        };
        steps.push((0..choices).map(choice).collect::<Result<_, InputError>>()?);
    }
    match next() {
        "" => Ok(steps),
        more => {
            Err(line.expected(format!("the line to end after {}", plural(count, "step")), more))
        }
    }
}
