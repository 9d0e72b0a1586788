//! Job shops: each job visits machines in its own order, and a machine does one step at a time.

mod orlib;
pub mod shop;
mod taillard;

use clap::Args;
use csp::puzzle::{
    Bar, Diagram, Input, InputError, Job, Ordering, Problem, Puzzle, Source, Svg, Task, joined,
    name_outcomes, plural, printable, quoted,
};
use csp::{IntVar, Model, disjunctive};

use self::shop::{Operation, Shop};
use super::schedule::{Booking, Schedule, machine_name};

/// With more pairs of steps that share a machine, deciding each takes too long.
const MOST_PAIRS: usize = 10_000;

/// Two steps, by their variables.
type Pair = (usize, usize);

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

    /// Each two steps that share a machine, the later first, unless they are too many.
    fn pairs(&self) -> Option<Vec<Pair>> {
        let mut machines = vec![Vec::new(); self.machines];
        for (index, (_, step)) in self.steps().enumerate().filter(|(_, it)| it.1.duration > 0) {
            machines[step.machine].push(index);
        }
        if machines.iter().map(|steps| steps.len().pow(2) / 2).sum::<usize>() > MOST_PAIRS {
            return None;
        }
        let pairs = machines.iter().flat_map(|steps| {
            (0..steps.len()).flat_map(move |at| steps[..at].iter().map(move |&b| (steps[at], b)))
        });
        Some(pairs.collect())
    }

    fn step(&self, index: usize) -> Operation {
        let (job, position) = self.places[index];
        self.jobs[job][position]
    }

    /// A step as its machine knows it: by its job, unless that comes more than once.
    fn visit_name(&self, index: usize) -> String {
        let ((job, position), machine) = (self.places[index], self.step(index).machine);
        match self.jobs[job].iter().filter(|step| step.machine == machine).count() {
            1 => format!("job {}", job + 1),
            _ => format!("job {}'s step {}", job + 1, position + 1),
        }
    }

    fn order_name(&self, (a, b): Pair) -> String {
        let machine = self.machine_name(self.step(a).machine);
        format!("{} before {} on {machine}", self.visit_name(a), self.visit_name(b))
    }

    fn machine_rule(&self, machine: usize) -> String {
        format!("{} does one step at a time", self.machine_name(machine))
    }

    /// The model. Naming the orders of thousands of pairs is worth its time only if they are shown.
    fn rules(&self, model: &mut Model, names_orders: bool) -> Vec<IntVar> {
        let horizon: i64 = self.steps().map(|(_, step)| step.duration).sum();
        let makespan = model.int(0..=horizon);
        model.name("the makespan", &makespan);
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
            model.require_named(
                format!("job {number} ends by the makespan"),
                ready.at_most(makespan),
            );
        }
        let names: Vec<_> = (0..self.machines).map(|machine| self.machine_rule(machine)).collect();
        // A trace, a shard and a search that does not learn go best by which of two steps is first.
        for (a, b) in self.pairs().into_iter().flatten() {
            let (a_first, name) = (model.bool(), &names[self.step(a).machine]);
            let precedes =
                |a: usize, b: usize| (starts[a] + self.step(a).duration).at_most(starts[b]);
            model.require_named(name, a_first.implies(precedes(a, b)));
            model.require_named(name, (!a_first).implies(precedes(b, a)));
            if names_orders {
                name_outcomes(model, a_first, self.order_name((a, b)), self.order_name((b, a)));
            }
        }
        for (name, steps) in names.into_iter().zip(machines) {
            model.require_named(name, disjunctive(steps));
        }
        model.minimize(makespan);
        starts
    }
}

impl Puzzle for Shop {
    fn state(&self, model: &mut Model) -> Vec<IntVar> {
        self.rules(model, false)
    }

    fn state_with_names(&self, model: &mut Model) -> Vec<IntVar> {
        self.rules(model, true)
    }

    fn diagram(&self) -> Option<Diagram> {
        let bar = |(start, (group, Operation { machine, duration }))| Bar {
            label: self.visit_name(start),
            lane: machine,
            group,
            start,
            duration,
            presence: None,
        };
        let ordering = |bars| Ordering { name: self.order_name(bars), bars };
        Some(Diagram::Gantt {
            lanes: (0..self.machines).map(|machine| self.machine_name(machine)).collect(),
            bars: self.steps().enumerate().map(bar).collect(),
            orderings: self.pairs().into_iter().flatten().map(ordering).collect(),
            has_makespan: true,
        })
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
        let (job, position) = self.places[index];
        format!("the start of job {}, step {}", job + 1, position + 1)
    }
}
