//! A shop's schedule, and its Gantt chart as text and as a picture.

use csp::puzzle::{Anchor, Svg, joined, palette};

/// The most columns in the bars of a chart.
const CHART_WIDTH: i64 = 66;
/// What stands for each job in a chart. They repeat if there are more jobs.
const SYMBOLS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/// Where and when one step of a job runs. Jobs and machines count from 0.
#[derive(Clone, Copy)]
pub struct Booking {
    pub job: usize,
    pub machine: usize,
    pub start: i64,
    pub duration: i64,
}

pub struct Schedule {
    machines: usize,
    /// What the input calls the first machine: 0 or 1.
    first_machine: usize,
    /// Job by job, each in the order of its steps.
    pub bookings: Vec<Booking>,
}

pub fn machine_name(number: usize) -> String {
    format!("machine {number}")
}

fn symbol(job: usize) -> char {
    SYMBOLS[job % SYMBOLS.len()].into()
}

fn makespan(bookings: &[Booking]) -> i64 {
    bookings.iter().map(|step| step.start + step.duration).max().unwrap_or(0)
}

impl Schedule {
    /// The same orders on the machines, with no needless waiting. A schedule that would then end
    /// sooner is left alone, so that it agrees with the length that was reported for it.
    pub fn tidied(machines: usize, first_machine: usize, bookings: Vec<Booking>) -> Self {
        let mut order: Vec<_> = (0..bookings.len()).collect();
        order.sort_by_key(|&index| bookings[index].start);
        let jobs = bookings.last().map_or(0, |step| step.job + 1);
        let (mut ready, mut free) = (vec![0; jobs], vec![0; machines]);
        let mut earliest = bookings.clone();
        for index in order {
            let Booking { job, machine, start, duration } = &mut earliest[index];
            *start = ready[*job];
            if *duration > 0 {
                *start = free[*machine].max(*start);
                free[*machine] = *start + *duration;
            }
            ready[*job] = *start + *duration;
        }
        let bookings = if makespan(&earliest) == makespan(&bookings) { earliest } else { bookings };
        Self { machines, first_machine, bookings }
    }

    fn machine_name(&self, machine: usize) -> String {
        machine_name(machine + self.first_machine)
    }

    /// A Gantt chart, and then a line for each job, which `describe` ends.
    pub fn chart(&self, describe: impl Fn(&[Booking]) -> String) -> String {
        let makespan = makespan(&self.bookings);
        let width = makespan.min(CHART_WIDTH);
        let column = |time: i64| ((2 * time * width + makespan) / (2 * makespan).max(1)) as usize;
        let mut bars = vec![vec!['.'; width as usize]; self.machines];
        for &Booking { job, machine, start, duration } in &self.bookings {
            bars[machine][column(start)..column(start + duration)].fill(symbol(job));
        }
        let (indent, width) = (self.machine_name(self.machines - 1).len(), width as usize + 1);
        let bar = |(machine, bar)| {
            format!("{:indent$} |{}|", self.machine_name(machine), joined(bar, ""))
        };
        let mut lines: Vec<String> = bars.into_iter().enumerate().map(bar).collect();
        lines.push(format!("{:indent$} 0{:>width$}", "", format!(" {makespan}")));
        for steps in self.bookings.chunk_by(|a, b| a.job == b.job) {
            let job = steps[0].job;
            lines.push(format!("{}: job {} {}", symbol(job), job + 1, describe(steps)));
        }
        lines.join("\n")
    }

    pub fn picture(&self) -> Svg {
        let (left, width, lane) = (90.0, 900.0, 30.0);
        let makespan = makespan(&self.bookings);
        let x = |time: i64| left + width * time as f64 / makespan.max(1) as f64;
        let y = |machine: usize| lane * (machine as f64 + 0.8);
        let bottom = y(self.machines) - lane / 2.0;
        let mut picture = Svg::new(left + width + 50.0, bottom + lane);
        let tick = 10i64.pow((makespan / 2).max(1).ilog10());
        for time in (0..makespan - tick / 2).step_by(tick as usize).chain([makespan]) {
            picture.line([(x(time), 5.0), (x(time), bottom + 4.0)], 0.5, "silver");
            let label = time.to_string();
            picture.text((x(time), bottom + 14.0), 11.0, Anchor::Middle, "black", &label);
        }
        for machine in 0..self.machines {
            let label = self.machine_name(machine);
            picture.text((left - 8.0, y(machine)), 12.0, Anchor::End, "black", &label);
        }
        for &Booking { job, machine, start, duration } in &self.bookings {
            let (from, to, y) = (x(start), x(start + duration), y(machine));
            picture.rectangle((from, y - 0.4 * lane), (to - from, 0.8 * lane), &palette(job));
            let label = (job + 1).to_string();
            if to - from > 7.0 * label.len() as f64 {
                picture.text(((from + to) / 2.0, y), 11.0, Anchor::Middle, "black", &label);
            }
        }
        picture
    }
}
