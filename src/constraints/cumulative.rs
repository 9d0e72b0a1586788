//! Cumulative: tasks that share a resource of limited capacity.
//!
//! Time-tabling builds the profile of what the tasks surely use, and removes each start, duration
//! and demand that does not fit on top of it. The overload check fails when the tasks due within
//! some interval need more than it holds. A run takes `n log n` time, plus a step for each stretch
//! of the profile that an open task could meet. No consistency is claimed.

use super::disjunctive::{Time, magnitude, post_disjunctive};
use super::{Arguments, Constraint};
use crate::propagation::{Builder, Context, Event, Priority, Propagated, Propagator, Setup};
use crate::store::{Conflict, Store};
use crate::var::IntVar;

/// At no time do the running tasks, each a `(start, duration, demand)`, demand more than `capacity`.
///
/// Durations, demands and the capacity are at least 0. A task without duration demands nothing.
///
/// ```
/// let mut model = csp::Model::new();
/// let (starts, workers) = (model.ints(3, 0..=2), model.int(0..10));
/// model.require(csp::cumulative([(starts[0], 2, 3), (starts[1], 2, 2), (starts[2], 2, 2)], workers));
/// model.minimize(workers);
/// assert_eq!(model.solver()?.optimize()?.objective(), Some(4));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn cumulative(
    tasks: impl IntoIterator<Item = (impl Into<IntVar>, impl Into<IntVar>, impl Into<IntVar>)>,
    capacity: impl Into<IntVar>,
) -> Constraint {
    let tasks = tasks.into_iter();
    let tasks: Vec<_> =
        tasks.map(|(start, length, demand)| [start.into(), length.into(), demand.into()]).collect();
    let capacity = capacity.into();
    let arguments = Arguments::new().vars(tasks.as_flattened()).vars(&[capacity]);
    Constraint::new("cumulative", arguments, move |builder| {
        let tasks = tasks.iter().map(|&[start, duration, demand]| Task { start, duration, demand });
        post(builder, tasks.collect(), capacity);
    })
}

fn post(builder: &mut Builder, mut tasks: Vec<Task>, capacity: IntVar) {
    let mut amounts = tasks.iter().flat_map(|task| [task.duration, task.demand]).chain([capacity]);
    builder.narrow(|context| amounts.try_for_each(|amount| context.set_min(amount, 0)));
    tasks.retain(|task| builder.max(task.duration) > 0 && builder.max(task.demand) > 0);
    if take_turns(builder, &tasks, capacity) {
        post_disjunctive(builder, tasks.iter().map(|task| [task.start, task.duration]), false);
    }
    let largest = |var| magnitude(builder.bounds(var));
    let span = tasks.iter().map(|task| largest(task.start) + largest(task.duration)).max();
    let height = tasks.iter().map(|task| largest(task.demand)).sum::<i128>() + largest(capacity);
    match span.map(|span| span.saturating_mul(height)) {
        None => {}
        Some(..=i64::LIMIT) => builder.propagator(Cumulative::<i64>::new(tasks, capacity, true)),
        Some(area) => {
            builder.propagator(Cumulative::<i128>::new(tasks, capacity, area <= i128::LIMIT));
        }
    }
}

/// Whether no two of the tasks can ever run together.
fn take_turns(store: &Store, tasks: &[Task], capacity: IntVar) -> bool {
    let mut demands: Vec<i128> = tasks.iter().map(|task| store.min(task.demand).into()).collect();
    demands.sort_unstable();
    matches!(demands[..], [least, next, ..] if least + next > store.max(capacity).into())
}

#[derive(Clone, Copy)]
struct Task {
    start: IntVar,
    duration: IntVar,
    demand: IntVar,
}

/// A task's bounds at the start of a run, with its least duration and demand.
#[derive(Clone, Copy)]
struct Block<T> {
    task: usize,
    release: T,
    latest_start: T,
    duration: T,
    demand: T,
}

impl<T: Time> Block<T> {
    fn deadline(&self) -> T {
        self.latest_start + self.duration
    }

    fn surely_runs_at(&self, time: T) -> bool {
        (self.latest_start <= time) & (time < self.release + self.duration)
    }
}

/// A stretch of the profile in which something is surely used.
#[derive(Clone, Copy)]
struct Stretch<T> {
    from: T,
    to: T,
    height: T,
}

#[derive(Clone)]
struct Cumulative<T> {
    tasks: Vec<Task>,
    capacity: IntVar,
    /// Whether products of times and demands fit in `T`.
    checks_overload: bool,
    /// By release as of the last overload check, which leaves little to sort.
    blocks: Vec<Block<T>>,
    /// When the height of the profile changes, and by how much.
    steps: Vec<(T, T)>,
    profile: Vec<Stretch<T>>,
}

impl<T: Time> Propagator for Cumulative<T> {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch(self.capacity, Event::Max);
        for task in &self.tasks {
            setup.watch(task.start, Event::Bounds);
            setup.watch(task.duration, Event::Min);
            setup.watch(task.demand, Event::Min);
        }
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let peak = self.build_profile(context);
        context.set_min(self.capacity, peak)?;
        let (capacity, mut moved) = (T::from(context.max(self.capacity)), false);
        for block in &self.blocks {
            let task = self.tasks[block.task];
            if block.release < block.latest_start && peak + block.demand > capacity {
                let bounds = context.bounds(task.start);
                self.place(context, block, capacity)?;
                moved |= context.bounds(task.start) != bounds;
            }
            if !context.is_fixed(task.duration) || !context.is_fixed(task.demand) {
                self.cap_size(context, block, capacity)?;
            } else if block.demand > capacity && block.duration > T::ZERO {
                return context.fail();
            }
        }
        // When a bound has moved there is another run, so the dearer check can wait for the last.
        if self.checks_overload && !moved {
            self.check_overload(context, capacity)?;
        }
        Ok(Propagated::Partly)
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }
}

impl<T: Time> Cumulative<T> {
    fn new(tasks: Vec<Task>, capacity: IntVar, checks_overload: bool) -> Self {
        let zero = T::ZERO;
        let block =
            |task| Block { task, release: zero, latest_start: zero, duration: zero, demand: zero };
        let blocks = (0..tasks.len()).map(block).collect();
        Self { tasks, capacity, checks_overload, blocks, steps: Vec::new(), profile: Vec::new() }
    }

    /// Reads the blocks, and returns the profile's greatest height.
    fn build_profile(&mut self, store: &Store) -> T {
        self.steps.clear();
        for block in &mut self.blocks {
            let Task { start, duration, demand } = self.tasks[block.task];
            (block.release, block.latest_start) =
                (store.min(start).into(), store.max(start).into());
            (block.duration, block.demand) = (store.min(duration).into(), store.min(demand).into());
            let end = block.release + block.duration;
            if block.latest_start < end && block.demand > T::ZERO {
                self.steps.extend([(block.latest_start, block.demand), (end, -block.demand)]);
            }
        }
        self.steps.sort_unstable_by_key(|&(time, _)| time);
        self.profile.clear();
        let (mut height, mut peak) = (T::ZERO, T::ZERO);
        for pair in self.steps.windows(2) {
            let ((from, change), (to, _)) = (pair[0], pair[1]);
            height = height + change;
            if from < to && height > T::ZERO {
                self.profile.push(Stretch { from, to, height });
                peak = peak.max(height);
            }
        }
        peak
    }

    /// The stretches that end after `time`, each less the block's own part in it.
    fn others_after(&self, block: &Block<T>, time: T) -> impl Iterator<Item = Stretch<T>> {
        let first = self.profile.partition_point(|stretch| stretch.to <= time);
        self.profile[first..].iter().map(|&stretch| match block.surely_runs_at(stretch.from) {
            true => Stretch { height: stretch.height - block.demand, ..stretch },
            false => stretch,
        })
    }

    /// Removes the starts at which the task would meet a stretch that has no room for it.
    fn place(&self, context: &mut Context, block: &Block<T>, capacity: T) -> Result<(), Conflict> {
        if block.duration == T::ZERO {
            return Ok(());
        }
        let (start, room) = (self.tasks[block.task].start, capacity - block.demand);
        let mut barred: Option<(T, T)> = None;
        let stretches = self.others_after(block, block.release);
        for stretch in stretches.take_while(|stretch| stretch.from < block.deadline()) {
            if stretch.height > room {
                let (first, last) = (stretch.from - block.duration + T::ONE, stretch.to - T::ONE);
                barred = match barred {
                    Some((low, high)) if first <= high + T::ONE => Some((low, last)),
                    Some((low, high)) => {
                        context.remove_range(start, low, high)?;
                        Some((first, last))
                    }
                    None => Some((first, last)),
                };
            }
        }
        context.check_limits(self.profile.len())?;
        barred.map_or(Ok(()), |(low, high)| context.remove_range(start, low, high))
    }

    /// Caps the demand by the room where the task surely runs, and the duration by the first
    /// stretch without room that it cannot start after.
    fn cap_size(
        &self,
        context: &mut Context,
        block: &Block<T>,
        capacity: T,
    ) -> Result<(), Conflict> {
        let task = self.tasks[block.task];
        let ahead = || self.others_after(block, block.latest_start);
        if block.duration > T::ZERO {
            let sure = ahead().take_while(|stretch| stretch.from < block.release + block.duration);
            let sure = sure.filter(|_| block.surely_runs_at(block.latest_start));
            let height = sure.map(|stretch| stretch.height).max().unwrap_or(T::ZERO);
            context.set_max(task.demand, capacity - height)?;
        }
        if block.demand > capacity {
            context.set_max(task.duration, 0)?;
        } else if let Some(full) = ahead().find(|stretch| stretch.height + block.demand > capacity)
        {
            context.set_max(task.duration, (full.from - block.release).max(T::ZERO))?;
        }
        context.check_limits(self.profile.len())
    }

    /// Lay the energy of the tasks due by some deadline end to end, each no sooner than its release.
    /// If that ends in time, it does for every deadline down to that end, so those are skipped.
    fn check_overload(&mut self, context: &mut Context, capacity: T) -> Result<(), Conflict> {
        self.blocks.sort_unstable_by_key(|block| block.release);
        let mut limit = -T::DAWN;
        loop {
            let (mut end, mut due) = (T::DAWN, T::DAWN);
            for block in self.blocks.iter().filter(|block| capacity * block.deadline() < limit) {
                end = end.max(capacity * block.release) + block.duration * block.demand;
                due = due.max(capacity * block.deadline());
            }
            if end > due {
                return context.fail();
            } else if due == T::DAWN {
                return Ok(());
            }
            context.check_limits(self.blocks.len())?;
            limit = end;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Case, Claim, Rule, check_seeds};

    fn amounts(case: &mut Case, count: usize) -> Vec<IntVar> {
        match case.length(4) {
            0 | 1 => case.ints(count),
            2 | 3 => case.ints_near(count, 0..=3),
            _ => (0..count).map(|_| case.number_in(0..=3).into()).collect(),
        }
    }

    #[test]
    fn agrees_with_brute_force() {
        check_seeds(0..2000, |case| {
            let count = case.length(4);
            let (starts, durations) = (case.ints(count), amounts(case, count));
            let demands = amounts(case, count);
            let capacity = if case.length(1) == 0 { case.int() } else { case.int_near(1..=4) };
            let tasks: Vec<_> = (0..count).map(|i| (starts[i], durations[i], demands[i])).collect();
            Rule::new(cumulative(tasks.clone(), capacity), Claim::Checking, move |at| {
                let tasks =
                    || tasks.iter().map(|task| (at.wide(task.0), at.wide(task.1), at.wide(task.2)));
                let used = |time: i128| -> i128 {
                    tasks()
                        .filter(|task| task.0 <= time && time < task.0 + task.1)
                        .map(|task| task.2)
                        .sum()
                };
                at.int(capacity) >= 0
                    && tasks()
                        .all(|task| task.1.min(task.2) >= 0 && used(task.0) <= at.wide(capacity))
            })
        });
    }
}
