//! Flexible job shops: each step of a job has a choice of machines, and takes its own time on each.

mod fjs;

use clap::Args;
use csp::puzzle::{
    Bar, Diagram, Given, Input, InputError, Job, Problem, Puzzle, Source, Svg, Task, joined,
    name_outcomes,
};
use csp::{IntVar, Model, disjunctive, sum};

use self::fjs::{Choices, Shop};
use super::jobshop::shop::Operation;
use super::schedule::{Booking, Schedule, machine_name};

#[derive(Args)]
pub struct FlexShop {}

impl Problem for FlexShop {
    const NAME: &str = "flexshop";
    const ABOUT: &str = "Schedule jobs whose steps have a choice of machines";
    const SOURCE: Source = Source::File { help: "A flexible job shop in the .fjs format" };
    const EXAMPLE: &str = "\
# Jobs and machines; then for each job, its number of steps, and for each step
# its number of choices, each a machine and a duration
3 3
3  2 1 4 2 6  1 3 3  2 1 5 3 4
2  2 2 3 3 7  3 1 4 2 6 3 5
3  1 1 2  2 2 5 3 3  2 1 6 2 4";

    fn read(&self, input: &mut Input) -> Result<Task, InputError> {
        fjs::read(input).map(Task::solve)
    }
}

impl Puzzle for Shop {
    /// For each step, its start and then whether it takes each of its choices.
    fn state(&self, model: &mut Model) -> Vec<IntVar> {
        let quickest = |step: &Choices| step.iter().map(|choice| choice.duration).min();
        let horizon: i64 = self.jobs.iter().flatten().filter_map(quickest).sum();
        let makespan = model.int(0..=horizon);
        model.name("the makespan", &makespan);
        let (mut vars, mut machines) = (Vec::new(), vec![Vec::new(); self.machines]);
        for (job, number) in self.jobs.iter().zip(1..) {
            let name = format!("job {number} takes its steps in order");
            let mut ready = IntVar::from(0);
            for (choices, place) in job.iter().zip(1..) {
                let called = format!("job {number}, step {place}");
                let step = model
                    .name_rules(format!("{called} runs from its start to its end"), |model| {
                        model.interval(0..=horizon, 0..)
                    });
                model.name(format!("the duration of {called}"), &step.length());
                model.name(format!("the end of {called}"), &step.end());
                model.require_named(&name, ready.at_most(step.start()));
                ready = step.end();
                vars.push(step.start());
                let options = model
                    .name_rules(format!("{called} takes one of its machines"), |model| {
                        model.alternatives(step, choices.iter().map(|it| it.duration))
                    });
                for (option, choice) in options.into_iter().zip(choices) {
                    machines[choice.machine].push(option);
                    vars.push(option.is_present().into());
                    let machine = machine_name(choice.machine + self.first_machine);
                    let [on, off] = ["on", "off"].map(|side| format!("{called} {side} {machine}"));
                    name_outcomes(model, option.is_present(), on, off);
                }
            }
            model.require_named(
                format!("job {number} ends by the makespan"),
                ready.at_most(makespan),
            );
        }
        for (options, number) in machines.into_iter().zip(self.first_machine..) {
            let name = format!("{} does one step at a time", machine_name(number));
            model.require_named(&name, disjunctive(&options));
            // This follows, but as a sum it can be added to those of the other machines.
            let busy = sum(options.iter().map(|it| model.bounds(it.length()).0 * it.is_present()));
            model.require_named(name, busy.at_most(makespan));
        }
        model.minimize(makespan);
        vars
    }

    fn diagram(&self) -> Option<Diagram> {
        let (mut bars, mut start) = (Vec::new(), 0);
        for (job, step, choices) in self.steps() {
            bars.extend(choices.iter().zip(start + 1..).map(|(choice, is_taken)| Bar {
                label: format!("job {}, step {}", job + 1, step + 1),
                lane: choice.machine,
                group: job,
                start,
                duration: choice.duration,
                presence: Some((is_taken, 1)),
            }));
            start += 1 + choices.len();
        }
        let lanes = (self.first_machine..).take(self.machines).map(machine_name).collect();
        Some(Diagram::Gantt { lanes, bars, orderings: Vec::new(), has_makespan: true })
    }

    /// A Gantt chart, and then the exact times.
    fn draw(&self, values: &[i64]) -> String {
        self.schedule(values).chart(|steps| {
            let starts = joined(steps.iter().map(|step| step.start), " ");
            let machines = joined(steps.iter().map(|step| step.machine + self.first_machine), " ");
            format!("starts its steps at {starts}, on machines {machines}")
        })
    }

    fn picture(&self, values: &[i64]) -> Option<Svg> {
        Some(self.schedule(values).picture())
    }

    fn json_values(&self, values: Vec<i64>) -> Vec<i64> {
        let placed = |step: Booking| [(step.machine + self.first_machine) as i64, step.start];
        self.schedule(&values).bookings.into_iter().flat_map(placed).collect()
    }

    fn hint(&self, placed: &[Option<i64>]) -> Vec<Given> {
        let (mut hint, mut first) = (Vec::new(), 0);
        for ((.., choices), pair) in self.steps().zip(placed.chunks_exact(2)) {
            let is_taken =
                |choice: &Operation| pair[0] == Some((choice.machine + self.first_machine) as i64);
            hint.extend(choices.iter().position(is_taken).map(|at| (first + 1 + at, 1)));
            hint.extend(pair[1].map(|start| (first, start)));
            first += 1 + choices.len();
        }
        hint
    }

    fn job(&self) -> Job {
        Job::Optimize
    }

    fn variable_name(&self, mut index: usize) -> String {
        for (job, step, choices) in self.steps() {
            let step = || format!("job {}, step {}", job + 1, step + 1);
            if index == 0 {
                return format!("the start of {}", step());
            } else if let Some(choice) = choices.get(index - 1) {
                let machine = machine_name(choice.machine + self.first_machine);
                return format!("{} on {machine}", step());
            }
            index -= 1 + choices.len();
        }
        format!("variable {index}")
    }
}

impl Shop {
    /// Every step with its job and its place in that, in the order of the variables.
    fn steps(&self) -> impl Iterator<Item = (usize, usize, &Choices)> {
        self.jobs.iter().enumerate().flat_map(|(job, steps)| {
            steps.iter().enumerate().map(move |(step, choices)| (job, step, choices))
        })
    }

    fn schedule(&self, mut values: &[i64]) -> Schedule {
        let mut bookings = Vec::new();
        for (job, _, choices) in self.steps() {
            let (own, rest) = values.split_at(1 + choices.len());
            let taken = choices.iter().zip(&own[1..]).filter(|(_, is_taken)| **is_taken == 1);
            bookings.extend(taken.map(|(choice, _)| Booking {
                job,
                machine: choice.machine,
                start: own[0],
                duration: choice.duration,
            }));
            values = rest;
        }
        Schedule::tidied(self.machines, self.first_machine, bookings)
    }
}
