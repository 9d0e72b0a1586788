//! Disjunctive: tasks that must not overlap in time.
//!
//! The propagator narrows starts by the [`rules`], each task counting with its shortest duration. It
//! also cuts out of each start the times that another task surely takes, and caps durations. A run
//! takes quadratic time at worst. The problem is NP-complete, so no consistency is claimed.

mod edge_finding;
mod rules;
mod time;

pub(super) use time::{Time, magnitude, select};

use super::toolkit::LITERALS_PER_PROPAGATOR;
use super::{Arguments, Family};
use crate::propagation::{Builder, Context, Event, Priority, Propagated, Propagator, Setup};
use crate::store::{Conflict, Store};
use crate::var::IntVar;
use rules::{Machine, Window};

/// No two tasks run at the same time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DisjunctiveRule {
    /// Each is `[start, duration]`.
    pub(crate) tasks: Vec<[IntVar; 2]>,
    /// Whether a task without duration must keep out of the others too.
    pub(crate) strict: bool,
}

impl Family for DisjunctiveRule {
    fn kind(&self) -> &'static str {
        if self.strict { "disjunctive_strict" } else { "disjunctive" }
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.vars(self.tasks.as_flattened());
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.tasks.iter_mut().flatten().for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        post_disjunctive(builder, self.tasks.iter().copied(), self.strict);
    }
}

/// Posts tasks, each a `[start, duration]`.
pub(super) fn post_disjunctive(
    builder: &mut Builder,
    tasks: impl Iterator<Item = [IntVar; 2]>,
    strict: bool,
) {
    let mut tasks: Vec<_> = tasks.map(|[start, duration]| Task { start, duration }).collect();
    builder.narrow(|context| tasks.iter().try_for_each(|task| context.set_min(task.duration, 0)));
    tasks.retain(|task| strict || builder.max(task.duration) > 0);
    let work: i128 = tasks.iter().map(|task| magnitude(builder.bounds(task.duration))).sum();
    match tasks.iter().map(|task| magnitude(builder.bounds(task.start)) + work).max() {
        _ if tasks.len() < 2 => {}
        span if builder.decomposes(tasks.len().pow(2) * LITERALS_PER_PROPAGATOR) => {
            let tasks = tasks.iter().map(|task| [task.start, task.duration]).collect();
            edge_finding::post_ordered(builder, tasks, strict, span <= Some(i64::LIMIT));
        }
        Some(..=i64::LIMIT) => builder.propagator(Disjunctive::<i64>::new(builder, tasks, strict)),
        _ => builder.propagator(Disjunctive::<i128>::new(builder, tasks, strict)),
    }
}

#[derive(Clone, Copy)]
struct Task {
    start: IntVar,
    duration: IntVar,
}

impl Task {
    fn window<T: Time>(self, store: &Store, task: usize) -> Window<T> {
        let ((earliest, latest), duration) = (store.bounds(self.start), store.min(self.duration));
        let duration = T::from(duration);
        Window { task, release: earliest.into(), deadline: T::from(latest) + duration, duration }
    }
}

#[derive(Clone)]
struct Disjunctive<T> {
    tasks: Vec<Task>,
    strict: bool,
    /// The tasks whose durations are not constants.
    stretchy: Vec<usize>,
    /// The tasks by release as of the last run, which leaves little to sort.
    order: Vec<Window<T>>,
    windows: Vec<Window<T>>,
    forwards: Vec<Window<T>>,
    backwards: Vec<Window<T>>,
}

impl<T: Time> Propagator for Disjunctive<T> {
    fn setup(&mut self, setup: &mut Setup) {
        for task in &self.tasks {
            setup.watch(task.start, Event::Bounds);
            setup.watch(task.duration, Event::Min);
        }
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        for window in &mut self.order {
            *window = self.tasks[window.task].window(context, window.task);
        }
        self.order.sort_unstable_by_key(|window| window.release);
        let mut next = 0;
        while next < self.order.len() {
            next = self.gather_group(next);
            if self.windows.len() > 1 {
                self.narrow_group(context)?;
            }
        }
        self.stretchy.iter().try_for_each(|&task| self.cap_duration(context, task))?;
        Ok(Propagated::Partly)
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }
}

impl<T: Time> Disjunctive<T> {
    fn new(store: &Store, tasks: Vec<Task>, strict: bool) -> Self {
        let indices = 0..tasks.len();
        Self {
            stretchy: indices
                .clone()
                .filter(|&task| !store.is_fixed(tasks[task].duration))
                .collect(),
            order: indices.map(|task| tasks[task].window(store, task)).collect(),
            tasks,
            strict,
            windows: Vec::new(),
            forwards: Vec::new(),
            backwards: Vec::new(),
        }
    }

    fn excludes_others(&self, window: &Window<T>) -> bool {
        self.strict || window.duration > T::ZERO
    }

    /// Takes the windows from `first` on that hang together, and returns where the next group starts.
    fn gather_group(&mut self, first: usize) -> usize {
        self.windows.clear();
        let mut end = self.order[first].deadline;
        for (index, window) in self.order.iter().enumerate().skip(first) {
            if window.release >= end && index > first {
                return index;
            } else if self.excludes_others(window) {
                end = end.max(window.deadline);
                self.windows.push(*window);
            }
        }
        self.order.len()
    }

    fn narrow_group(&mut self, context: &mut Context) -> Result<(), Conflict> {
        apply_rules(context, &self.windows, &mut self.forwards)?;
        for (window, narrowed) in self.windows.iter_mut().rev().zip(self.forwards.iter()) {
            *window = narrowed.mirrored();
        }
        self.windows.sort_unstable_by_key(|window| window.release);
        apply_rules(context, &self.windows, &mut self.backwards)?;
        for window in &mut self.backwards {
            *window = window.mirrored();
            let start = self.tasks[window.task].start;
            context.set_min(start, window.release)?;
            context.set_max(start, window.latest_start())?;
        }
        self.cut_out_sure_parts(context)
    }

    fn cut_out_sure_parts(&self, context: &mut Context) -> Result<(), Conflict> {
        for sure in self.backwards.iter().filter(|sure| sure.latest_start() < sure.earliest_end()) {
            let (from, to) = (sure.latest_start(), sure.earliest_end());
            for other in &self.backwards {
                if (other.earliest_end() <= from) & (other.latest_start() >= to) {
                    let start = self.tasks[other.task].start;
                    context.remove_range(start, from - other.duration + T::ONE, to - T::ONE)?;
                }
            }
        }
        Ok(())
    }

    /// A task ends before every task that it cannot follow.
    fn cap_duration(&self, context: &mut Context, task: usize) -> Result<(), Conflict> {
        let window = self.tasks[task].window::<T>(context, task);
        let follows = |other: &&Window<T>| {
            other.task != task
                && self.excludes_others(other)
                && other.earliest_end() > window.latest_start()
        };
        let Some(end) = self.order.iter().filter(follows).map(Window::latest_start).min() else {
            return Ok(());
        };
        context.check_limits(self.order.len())?;
        let room = end - window.release;
        context
            .set_max(self.tasks[task].duration, if self.strict { room } else { room.max(T::ZERO) })
    }
}

fn apply_rules<T: Time>(
    context: &mut Context,
    windows: &[Window<T>],
    narrowed: &mut Vec<Window<T>>,
) -> Result<(), Conflict> {
    narrowed.clear();
    narrowed.extend_from_slice(windows);
    let machine = Machine::new(windows);
    for index in 0..windows.len() {
        context.check_limits(windows.len())?;
        if !machine.narrow(index, narrowed) {
            return context.fail();
        }
    }
    if narrowed.iter().all(|window| window.release <= window.latest_start()) {
        Ok(())
    } else {
        context.fail()
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{Claim, Rule, check_seeds};
    use crate::{disjunctive, disjunctive_strict};

    #[test]
    fn agrees_with_brute_force() {
        check_seeds(0..1500, |case| {
            let (count, strict) = (case.length(5), case.length(2) < 2);
            let starts = case.ints(count);
            let durations = match case.length(3) {
                0 | 1 => case.ints(count),
                2 => case.ints_near(count, 0..=3),
                _ => (0..count).map(|_| case.number_in(0..=3).into()).collect(),
            };
            let tasks: Vec<_> = starts.into_iter().zip(durations).collect();
            Rule::new(
                if strict { disjunctive_strict(tasks.clone()) } else { disjunctive(tasks.clone()) },
                Claim::Checking,
                move |at| {
                    let spans: Vec<_> =
                        tasks.iter().map(|task| (at.wide(task.0), at.wide(task.1))).collect();
                    spans.iter().enumerate().all(|(index, a)| {
                        let apart = |b: &(i128, i128)| {
                            a.0 + a.1 <= b.0 || b.0 + b.1 <= a.0 || !strict && a.1.min(b.1) == 0
                        };
                        a.1 >= 0 && spans[..index].iter().all(apart)
                    })
                },
            )
        });
    }
}
