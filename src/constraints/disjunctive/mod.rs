//! Disjunctive: tasks that must not overlap in time.
//!
//! The propagator narrows starts by the [`rules`], each task counting with its shortest duration. It
//! also cuts out of each start the times that another task surely takes, and caps durations. An
//! optional task for which the rules leave no room is absent. A run takes quadratic time at worst.
//! The problem is NP-complete, so no consistency is claimed.

mod edge_finding;
mod pairs;
mod rules;
mod task;
mod time;

pub(super) use task::Task as MachineTask;
pub(super) use time::{Time, magnitude, select};

use super::interval::is_present;
use super::toolkit::{LITERALS_PER_PROPAGATOR, both};
use super::{Arguments, Family};
use crate::fact::Fact;
use crate::propagation::{Builder, Context, Event, Priority, Propagated, Propagator, Setup};
use crate::store::{Cell, Conflict, Store};
use crate::var::{IntVar, ModelId};
use rules::{Machine, Window};
use task::{Setups, Task};

/// No two present tasks run at the same time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DisjunctiveRule {
    /// Each is `[start, duration, presence]`.
    pub(crate) tasks: Vec<[IntVar; 3]>,
    /// Whether a task without duration must keep out of the others too. With set-ups it must.
    pub(crate) strict: bool,
    pub(crate) setups: Option<Setups>,
}

impl Family for DisjunctiveRule {
    fn kind(&self) -> &'static str {
        match (&self.setups, self.strict) {
            (Some(_), _) => "disjunctive_with_setups",
            (None, true) => "disjunctive_strict",
            (None, false) => "disjunctive",
        }
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.tasks(&self.tasks);
        if let Some(setups) = &self.setups {
            arguments.numbers(setups.iter().flatten().copied());
        }
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.tasks.iter_mut().flatten().for_each(visit);
    }

    fn fault(&self) -> Option<String> {
        let (setups, count) = (self.setups.as_ref()?, self.tasks.len());
        let is_row = |row: &Vec<i64>| row.len() == count && row.iter().all(|&time| time >= 0);
        (setups.len() != count || !setups.iter().all(is_row))
            .then(|| format!("the set-up times must be {count} rows of {count}, none negative"))
    }

    fn post(&self, builder: &mut Builder) {
        let task = |&[start, duration, presence]: &[IntVar; 3]| Task {
            start,
            duration,
            present: is_present(presence),
        };
        let tasks: Vec<_> = self.tasks.iter().map(task).collect();
        builder.narrow(|context| tasks.iter().try_for_each(|it| context.set_min(it.duration, 0)));
        match &self.setups {
            Some(setups) => post_with_setups(builder, tasks, setups),
            None => post_disjunctive(builder, tasks, self.strict),
        }
    }
}

/// Posts tasks whose durations are not negative.
pub(super) fn post_disjunctive(builder: &mut Builder, mut tasks: Vec<Task>, strict: bool) {
    tasks.retain(|task| {
        !builder.refutes(task.present) && (strict || builder.max(task.duration) > 0)
    });
    if tasks.len() < 2 {
        return;
    } else if builder.learns() && tasks.iter().any(|task| !builder.entails(task.present)) {
        for task in tasks.iter_mut().filter(|_| !strict) {
            task.present = both(builder, task.present, Fact::at_least(task.duration, 1));
        }
        pairs::post_pairs(builder, &tasks, None);
    } else if builder.decomposes(tasks.len().pow(2) * LITERALS_PER_PROPAGATOR) {
        edge_finding::post_orders(builder, &tasks, strict);
    } else {
        return post_rules(builder, tasks, strict);
    }
    post_edge_finding(builder, tasks);
}

/// The pairs see to the set-ups. For the other rules, each task lasts until its shortest is over.
fn post_with_setups(builder: &mut Builder, mut tasks: Vec<Task>, setups: &Setups) {
    pairs::post_pairs(builder, &tasks, Some(setups.clone()));
    for (at, (task, row)) in tasks.iter_mut().zip(setups.iter()).enumerate() {
        let shortest = row[..at].iter().chain(&row[at + 1..]).copied().min().unwrap_or(0);
        let longer = task.duration + shortest;
        if longer.model != ModelId::OVERFLOWED
            && builder.max(task.duration).checked_add(shortest).is_some()
        {
            task.duration = longer;
        }
    }
    if builder.learns() {
        post_edge_finding(builder, tasks)
    } else {
        post_rules(builder, tasks, true)
    }
}

/// Whether 64 bits hold every time that the rules compute.
fn fits(store: &Store, tasks: &[Task]) -> bool {
    let work: i128 = tasks.iter().map(|task| magnitude(store.bounds(task.duration))).sum();
    tasks.iter().all(|task| magnitude(store.bounds(task.start)) + work <= i64::LIMIT)
}

fn post_rules(builder: &mut Builder, tasks: Vec<Task>, strict: bool) {
    if fits(builder, &tasks) {
        builder.propagator(Disjunctive::<i64>::new(builder, tasks, strict));
    } else {
        builder.propagator(Disjunctive::<i128>::new(builder, tasks, strict));
    }
}

fn post_edge_finding(builder: &mut Builder, tasks: Vec<Task>) {
    if tasks.len() > 2 && fits(builder, &tasks) {
        builder.implied(edge_finding::EdgeFinding::new(tasks));
    }
}

impl Task {
    fn window<T: Time>(self, store: &Store, task: usize) -> Window<T> {
        let is_present = self.present == Fact::TRUE || store.entails(self.present);
        Window::new(task, store.bounds(self.start), store.min(self.duration), is_present)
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
    /// Where some tasks are optional: how many, kept at the front of the order, are not absent.
    left: Option<Cell>,
    windows: Vec<Window<T>>,
    forwards: Vec<Window<T>>,
    backwards: Vec<Window<T>>,
}

impl<T: Time> Propagator for Disjunctive<T> {
    fn setup(&mut self, setup: &mut Setup) {
        if self.tasks.iter().any(|task| task.present != Fact::TRUE) {
            self.left = Some(setup.cell(self.tasks.len() as u64));
        }
        for (task, tag) in self.tasks.iter().zip(0..) {
            if self.left.is_some() {
                setup.watch_tagged(task.start, Event::Bounds, tag);
                setup.watch_tagged(task.duration, Event::Min, tag);
                setup.watch_tagged(task.present.var(), Event::Any, tag);
            } else {
                setup.watch(task.start, Event::Bounds);
                setup.watch(task.duration, Event::Min);
            }
        }
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let Some(left) = self.drop_absent(context) else { return Ok(Propagated::Fixpoint) };
        for window in &mut self.order[..left] {
            *window = self.tasks[window.task].window(context, window.task);
        }
        self.order[..left].sort_unstable_by_key(|window| window.release);
        let mut next = 0;
        while next < left {
            next = self.gather_group(next, left);
            if self.windows.len() > 1 {
                self.narrow_group(context)?;
            }
        }
        self.stretchy.iter().try_for_each(|&task| self.cap_duration(context, task, left))?;
        Ok(Propagated::Partly)
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }
}

impl<T: Time> Disjunctive<T> {
    fn new(store: &Store, mut tasks: Vec<Task>, strict: bool) -> Self {
        for task in tasks.iter_mut().filter(|task| store.entails(task.present)) {
            task.present = Fact::TRUE;
        }
        let indices = 0..tasks.len();
        Self {
            stretchy: indices
                .clone()
                .filter(|&task| !store.is_fixed(tasks[task].duration))
                .collect(),
            order: indices.map(|task| tasks[task].window(store, task)).collect(),
            tasks,
            strict,
            left: None,
            windows: Vec::new(),
            forwards: Vec::new(),
            backwards: Vec::new(),
        }
    }

    fn excludes_others(&self, window: &Window<T>) -> bool {
        self.strict || window.duration > T::ZERO
    }

    /// Returns how many tasks are left, unless only absent ones have changed.
    fn drop_absent(&mut self, context: &mut Context) -> Option<usize> {
        let Some(cell) = self.left else { return Some(self.order.len()) };
        while context.next_tag().map(|task| context.refutes(self.tasks[task].present))? {}
        let mut left = context.get(cell) as usize;
        for at in (0..left).rev() {
            if context.refutes(self.tasks[self.order[at].task].present) {
                left -= 1;
                self.order.swap(at, left);
            }
        }
        context.set(cell, left as u64);
        Some(left)
    }

    /// Takes the windows from `first` on that hang together, and returns where the next group starts.
    fn gather_group(&mut self, first: usize, left: usize) -> usize {
        self.windows.clear();
        let mut end = self.order[first].deadline;
        let mut next = left;
        for (index, window) in self.order[..left].iter().enumerate().skip(first) {
            if window.release >= end && index > first {
                next = index;
                break;
            } else if self.excludes_others(window) {
                end = end.max(window.deadline);
                self.windows.push(*window);
            }
        }
        if self.left.is_some() {
            let completion = Machine::new(&self.windows).completion;
            self.windows.retain(|window| !window.can_wait_for(completion));
        }
        next
    }

    fn narrow_group(&mut self, context: &mut Context) -> Result<(), Conflict> {
        apply_rules(context, &self.tasks, &self.windows, &mut self.forwards)?;
        self.windows.clear();
        self.windows.extend(self.forwards.iter().rev().map(|window| window.mirrored()));
        self.windows.sort_unstable_by_key(|window| window.release);
        apply_rules(context, &self.tasks, &self.windows, &mut self.backwards)?;
        self.backwards.retain(|window| window.is_present);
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
    fn cap_duration(
        &self,
        context: &mut Context,
        task: usize,
        left: usize,
    ) -> Result<(), Conflict> {
        let window = self.tasks[task].window::<T>(context, task);
        let follows = |other: &&Window<T>| {
            other.task != task
                && window.is_present & other.is_present
                && self.excludes_others(other)
                && other.earliest_end() > window.latest_start()
        };
        let Some(end) = self.order[..left].iter().filter(follows).map(Window::latest_start).min()
        else {
            return Ok(());
        };
        context.check_limits(self.order.len())?;
        let room = end - window.release;
        context
            .set_max(self.tasks[task].duration, if self.strict { room } else { room.max(T::ZERO) })
    }
}

/// Leaves in `narrowed` the windows that still have room, and has the other tasks be absent.
fn apply_rules<T: Time>(
    context: &mut Context,
    tasks: &[Task],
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
    if !narrowed.iter().all(Window::has_room) {
        let mut crowded_out = narrowed.iter().filter(|window| !window.has_room());
        crowded_out.try_for_each(|window| context.enforce(!tasks[window.task].present))?;
        narrowed.retain(Window::has_room);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::constraints::interval::tests::{intervals, presences};
    use crate::testing::{Case, Claim, Rule, check_seeds};
    use crate::{Interval, disjunctive, disjunctive_strict, disjunctive_with_setups};

    fn tasks(case: &mut Case, count: usize) -> Vec<Interval> {
        let present = presences(case, count);
        let starts = if case.length(2) < 2 { case.ints(count) } else { case.ints_in(count, 0..=8) };
        let durations = match case.length(3) {
            0 | 1 => case.ints(count),
            2 => case.ints_near(count, 0..=3),
            _ => (0..count).map(|_| case.number_in(0..=3).into()).collect(),
        };
        intervals(&present, &starts, &durations)
    }

    #[test]
    fn agrees_with_brute_force() {
        check_seeds(0..500, |case| {
            let (count, strict, has_setups) =
                (case.length(5), case.length(2) < 2, case.number_in(0..=3) == 0);
            let tasks = tasks(case, count);
            let mut setup = |_| if has_setups { case.number_in(0..=2) } else { 0 };
            let setups: Vec<Vec<_>> =
                (0..count).map(|_| (0..count).map(&mut setup).collect()).collect();
            let constraint = match (has_setups, strict) {
                (true, _) => disjunctive_with_setups(&tasks, setups.clone()),
                (false, true) => disjunctive_strict(&tasks),
                (false, false) => disjunctive(&tasks),
            };
            Rule::new(constraint, Claim::Checking, move |at| {
                let counts = |a: usize| {
                    at.bool(tasks[a].present)
                        && (strict || has_setups || at.int(tasks[a].length) > 0)
                };
                let before = |a: usize, b: usize| {
                    at.wide(tasks[a].start) + at.wide(tasks[a].length) + i128::from(setups[a][b])
                        <= at.wide(tasks[b].start)
                };
                let apart = |a, b| !counts(a) || !counts(b) || before(a, b) || before(b, a);
                (0..count).all(|a| at.int(tasks[a].length) >= 0 && (0..a).all(|b| apart(a, b)))
            })
        });
    }
}
