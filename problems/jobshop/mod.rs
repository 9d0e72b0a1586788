//! Job shops: each job visits machines in its own order, and a machine does one step at a time.

mod dispatch;
mod orlib;
mod shop;
mod taillard;

use clap::Args;
use csp::puzzle::{
    Anchor, Input, InputError, Job, Problem, Puzzle, Source, Svg, Task, joined, palette, plural,
    printable, quoted,
};
use csp::{IntVar, Model, Order, VariableOrder, disjunctive};

use self::shop::{Operation, Shop};

/// The most columns in the bars of a chart.
const CHART_WIDTH: i64 = 66;
/// With more pairs of steps that share a machine, deciding each takes too long, and the earliest
/// step is started first instead.
const MOST_PAIRS: usize = 10_000;
/// What stands for each job in a chart. They repeat if there are more jobs.
const SYMBOLS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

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

    fn makespan(&self, starts: &[i64]) -> i64 {
        self.steps().zip(starts).map(|((_, step), start)| start + step.duration).max().unwrap_or(0)
    }

    /// The same orders on the machines, with no needless waiting. A schedule that would then end
    /// sooner is left alone, so that it agrees with the length that was reported for it.
    fn tidied(&self, starts: &[i64]) -> Vec<i64> {
        let mut steps: Vec<_> = self.steps().enumerate().collect();
        steps.sort_by_key(|&(index, _)| starts[index]);
        let (mut ready, mut free) = (vec![0; self.jobs.len()], vec![0; self.machines]);
        let mut earliest = starts.to_vec();
        for (index, (job, Operation { machine, duration })) in steps {
            earliest[index] = ready[job];
            if duration > 0 {
                earliest[index] = ready[job].max(free[machine]);
                free[machine] = earliest[index] + duration;
            }
            ready[job] = earliest[index] + duration;
        }
        if self.makespan(&earliest) == self.makespan(starts) { earliest } else { starts.to_vec() }
    }

    fn machine_name(&self, machine: usize) -> String {
        format!("machine {}", machine + self.first_machine)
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

fn symbol(job: usize) -> char {
    SYMBOLS[job % SYMBOLS.len()].into()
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
        let (makespan, starts) = (self.makespan(starts), &self.tidied(starts));
        let width = makespan.min(CHART_WIDTH);
        let column = |time: i64| ((2 * time * width + makespan) / (2 * makespan).max(1)) as usize;
        let mut bars = vec![vec!['.'; width as usize]; self.machines];
        for ((job, step), &start) in self.steps().zip(starts) {
            bars[step.machine][column(start)..column(start + step.duration)].fill(symbol(job));
        }
        let (indent, width) = (self.machine_name(self.machines - 1).len(), width as usize + 1);
        let bar = |(machine, bar)| {
            format!("{:indent$} |{}|", self.machine_name(machine), joined(bar, ""))
        };
        let mut lines: Vec<String> = bars.into_iter().enumerate().map(bar).collect();
        lines.push(format!("{:indent$} 0{:>width$}", "", format!(" {makespan}")));
        for (job, starts) in starts.chunks(self.machines).enumerate() {
            lines.push(format!(
                "{}: job {} starts its steps at {}",
                symbol(job),
                job + 1,
                joined(starts, " ")
            ));
        }
        lines.join("\n")
    }

    fn picture(&self, starts: &[i64]) -> Option<Svg> {
        let (left, width, lane) = (90.0, 900.0, 30.0);
        let (makespan, starts) = (self.makespan(starts), &self.tidied(starts));
        let x = |time: i64| left + width * time as f64 / makespan.max(1) as f64;
        let y = |machine: usize| lane * (machine as f64 + 0.8);
        let bottom = y(self.machines) - lane / 2.0;
        let mut picture = Svg::new(left + width + 50.0, bottom + lane);
        let tick = 10i64.pow((makespan / 2).max(1).ilog10());
        for time in (0..makespan - tick / 2).step_by(tick as usize).chain([makespan]) {
            picture.line([(x(time), 5.0), (x(time), bottom + 4.0)], 0.5, "silver");
            picture.text(
                (x(time), bottom + 14.0),
                11.0,
                Anchor::Middle,
                "black",
                &time.to_string(),
            );
        }
        for machine in 0..self.machines {
            picture.text(
                (left - 8.0, y(machine)),
                12.0,
                Anchor::End,
                "black",
                &self.machine_name(machine),
            );
        }
        for ((job, step), &start) in self.steps().zip(starts) {
            let (from, to, y) = (x(start), x(start + step.duration), y(step.machine));
            picture.rectangle((from, y - 0.4 * lane), (to - from, 0.8 * lane), &palette(job));
            let label = (job + 1).to_string();
            if to - from > 7.0 * label.len() as f64 {
                picture.text(((from + to) / 2.0, y), 11.0, Anchor::Middle, "black", &label);
            }
        }
        Some(picture)
    }

    fn json_values(&self, starts: Vec<i64>) -> Vec<i64> {
        self.tidied(&starts)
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
