//! Job shops: each job visits machines in its own order, and a machine does one step at a time.

mod dispatch;
mod orlib;
pub mod shop;
mod taillard;

use clap::Args;
use csp::puzzle::{
    Input, InputError, Job, Problem, Puzzle, Source, Svg, Task, joined, plural, printable, quoted,
};
use csp::{IntVar, Model, Order, VariableOrder, disjunctive};

use self::shop::{Operation, Shop};
use super::schedule::{Booking, Schedule, machine_name};

/// With more pairs of steps that share a machine, deciding each takes too long, and the earliest
/// step is started first instead.
const MOST_PAIRS: usize = 10_000;

#[derive(Args)]
pub struct JobShop {
    /// Which instance to solve, in a file of several (without it they are listed)
    #[arg(long, value_name = "NAME")]
    instance: Option<String>,
}

impl Problem for JobShop {
    const NAME: &str = "jobshop";
    const ABOUT: &str = "Schedule jobs on machines so that the last one ends soonest";
    const SOURCE: Source =
        Source::File { help: "One or more job shops in the OR-Library's or Taillard's format" };
    const EXAMPLE: &str = "\
# Jobs and machines; then for each job, the machine and duration of each step
3 3
0 4  1 3  2 5
1 6  0 2  2 3
2 4  0 5  1 2";

    fn read(&self, input: &mut Input) -> Result<Task, InputError> {
        let mut shops = orlib::read(input)?;
        if let Some(name) = &self.instance {
            let known = quoted(&joined(shops.iter().map(|shop| &shop.name), ", "));
            let shop = shops.into_iter().find(|shop| shop.name.eq_ignore_ascii_case(name));
            let unknown =
                || InputError::expected(format_args!("an instance among {known}"), quoted(name));
            return shop.map(Task::solve).ok_or_else(unknown);
        } else if shops.len() == 1 {
            return Ok(Task::solve(shops.remove(0)));
        }
        let entry = |shop: &Shop| {
            let size = [plural(shop.jobs.len(), "job"), plural(shop.machines, "machine")];
            (printable(&shop.name).into_owned(), size.join(", "))
        };
        Ok(Task::List(shops.iter().map(entry).collect()))
    }
}

impl Shop {
    /// Every step with its job, in the order of the variables.
    fn steps(&self) -> impl Iterator<Item = (usize, Operation)> {
        self.jobs
            .iter()
            .enumerate()
            .flat_map(|(job, steps)| steps.iter().map(move |&step| (job, step)))
    }

    fn schedule(&self, starts: &[i64]) -> Schedule {
        let booking = |((job, Operation { machine, duration }), &start)| Booking {
            job,
            machine,
            start,
            duration,
        };
        let bookings = self.steps().zip(starts).map(booking).collect();
        Schedule::tidied(self.machines, self.first_machine, bookings)
    }

    fn machine_name(&self, machine: usize) -> String {
        machine_name(machine + self.first_machine)
    }
}

/// Says which of each two steps goes first. Those choices settle a schedule far sooner than times.
fn order_pairs(model: &mut Model, steps: &[(IntVar, i64)]) {
    for (index, &(a, a_lasts)) in steps.iter().enumerate() {
        for &(b, b_lasts) in &steps[..index] {
            let a_first = model.bool();
            model.require(a_first.implies((a + a_lasts).at_most(b)));
            model.require((!a_first).implies((b + b_lasts).at_most(a)));
        }
    }
}

impl Puzzle for Shop {
    fn state(&self, model: &mut Model) -> Vec<IntVar> {
        let horizon: i64 = self.steps().map(|(_, step)| step.duration).sum();
        let makespan = model.int(0..=horizon);
        let (mut starts, mut machines) = (Vec::new(), vec![Vec::new(); self.machines]);
        for (job, number) in self.jobs.iter().zip(1..) {
            let name = format!("job {number} takes its steps in order");
            let mut ready = IntVar::from(0);
            for step in job {
                let start = model.int(0..=horizon);
                model.require_named(&name, ready.at_most(start));
                ready = start + step.duration;
                machines[step.machine]
                    .extend((step.duration > 0).then_some((start, step.duration)));
                starts.push(start);
            }
            model.require_named(name, ready.at_most(makespan));
        }
        if machines.iter().map(|steps| steps.len().pow(2) / 2).sum::<usize>() <= MOST_PAIRS {
            machines.iter().for_each(|steps| order_pairs(model, steps));
        } else {
            model.hint(starts.iter().zip(dispatch::starts(self)));
            model.branch(Order::new(&starts).variable(VariableOrder::Smallest));
        }
        for (machine, steps) in machines.into_iter().enumerate() {
            let name = format!("{} does one step at a time", self.machine_name(machine));
            model.require_named(name, disjunctive(steps));
        }
        model.minimize(makespan);
        starts
    }

    /// A Gantt chart, and then the exact times.
    fn draw(&self, starts: &[i64]) -> String {
        self.schedule(starts).chart(|steps| {
            format!("starts its steps at {}", joined(steps.iter().map(|step| step.start), " "))
        })
    }

    fn picture(&self, starts: &[i64]) -> Option<Svg> {
        Some(self.schedule(starts).picture())
    }

    fn json_values(&self, starts: Vec<i64>) -> Vec<i64> {
        self.schedule(&starts).bookings.iter().map(|step| step.start).collect()
    }

    fn job(&self) -> Job {
        Job::Optimize
    }

    fn variable_name(&self, index: usize) -> String {
        format!(
            "the start of job {}, step {}",
            index / self.machines + 1,
            index % self.machines + 1
        )
    }
}
