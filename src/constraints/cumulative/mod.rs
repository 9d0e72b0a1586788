//! Cumulative: tasks that share a resource of limited capacity.
//!
//! Time-tabling builds the profile of what the tasks surely use, and removes each start, duration
//! and demand that does not fit on top of it. The overload check fails when the tasks due within
//! some interval need more than it holds. A run takes `n log n` time, plus a step for each stretch
//! of the profile that an open task could meet. No consistency is claimed.
//!
//! An absent task is one whose demand is zero. A demand that may be zero becomes so once its least
//! other value fits nowhere in the task's window.

mod task;
mod time_table;

use task::Task;
use time_table::TimeTable;

use super::disjunctive::{MachineTask, Time, magnitude, post_disjunctive, select};
use super::interval::is_present;
use super::toolkit::or_else;
use super::{Arguments, Family};
use crate::fact::Fact;
use crate::propagation::{Builder, Context, Event, Priority, Propagated, Propagator, Setup};
use crate::store::{Conflict, Store};
use crate::var::IntVar;

/// At no time do the running tasks demand more than the capacity.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CumulativeRule {
    /// Each is `[start, duration, presence, demand]`.
    pub(crate) tasks: Vec<[IntVar; 4]>,
    pub(crate) capacity: IntVar,
}

impl Family for CumulativeRule {
    fn kind(&self) -> &'static str {
        "cumulative"
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.tasks(&self.tasks).vars(&[self.capacity]);
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.tasks.iter_mut().flatten().chain([&mut self.capacity]).for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        let task = |&[start, duration, presence, demand]: &[IntVar; 4]| {
            ([start, duration, demand], is_present(presence))
        };
        post_cumulative(builder, self.tasks.iter().map(task).collect(), self.capacity);
    }
}

/// Posts tasks, each a `[start, duration, demand]` with the fact that it is present.
pub(super) fn post_cumulative(
    builder: &mut Builder,
    tasks: Vec<([IntVar; 3], Fact)>,
    capacity: IntVar,
) {
    let mut amounts = tasks.iter().flat_map(|(task, _)| [task[1], task[2]]).chain([capacity]);
    builder.narrow(|context| amounts.try_for_each(|amount| context.set_min(amount, 0)));
    let task = |([start, duration, demand], present): ([IntVar; 3], Fact)| {
        let demand = or_else(builder, demand, present, 0);
        Task { start, duration, demand, least_use: builder.next_value(demand, 1).unwrap_or(0) }
    };
    let mut tasks: Vec<_> = tasks.into_iter().map(task).collect();
    tasks.retain(|task| task.may_use(builder));
    let most: i128 = tasks.iter().map(|task| i128::from(builder.max(task.demand))).sum();
    if builder.has_failed() || most <= builder.min(capacity).into() {
        return;
    } else if take_turns(builder, &tasks, capacity) {
        let taking_turns = |&Task { start, duration, demand, .. }: &Task| MachineTask {
            start,
            duration,
            present: Fact::at_least(demand, 1),
        };
        post_disjunctive(builder, tasks.iter().map(taking_turns).collect(), false);
    }
    let largest = |var| magnitude(builder.bounds(var));
    let span = tasks.iter().map(|task| largest(task.start) + largest(task.duration)).max();
    let height = most + largest(capacity);
    if builder.learns() && TimeTable::suits(tasks.len(), span.unwrap_or(0), height) {
        for task in &tasks {
            let is_empty = Fact::at_most(task.duration, 0);
            builder.clause([is_empty, Fact::at_most(task.demand, builder.max(capacity))]);
            builder.clause([is_empty, Fact::at_least(capacity, builder.min(task.demand))]);
        }
        return builder.propagator(TimeTable::new(tasks, capacity));
    }
    match span.unwrap_or(0).saturating_mul(height) {
        ..=i64::LIMIT => builder.propagator(Cumulative::<i64>::new(builder, tasks, capacity, true)),
        area => builder.propagator(Cumulative::<i128>::new(
            builder,
            tasks,
            capacity,
            area <= i128::LIMIT,
        )),
    }
}

/// Whether no two of the tasks can ever run together.
fn take_turns(store: &Store, tasks: &[Task], capacity: IntVar) -> bool {
    let mut demands: Vec<i128> = tasks.iter().map(|task| task.least_use.into()).collect();
    demands.sort_unstable();
    matches!(demands[..], [least, next, ..] if least + next > store.max(capacity).into())
}

impl Task {
    #[inline]
    fn block<T: Time>(&self, store: &Store, task: usize) -> Block<T> {
        let (release, latest_start) = store.bounds(self.start);
        let ((duration, longest), (demand, most)) =
            (store.bounds(self.duration), store.bounds(self.demand));
        Block {
            task,
            release: release.into(),
            latest_start: latest_start.into(),
            duration: duration.into(),
            demand: demand.into(),
            most_demand: if longest > 0 { most.into() } else { T::ZERO },
            is_elastic: (duration < longest) | (demand < most),
        }
    }
}

/// A task's bounds at the start of a run, with its least duration and demand.
#[derive(Clone, Copy)]
struct Block<T> {
    task: usize,
    release: T,
    latest_start: T,
    duration: T,
    demand: T,
    /// The most that it could use at a time.
    most_demand: T,
    /// Whether its duration or its demand is open.
    is_elastic: bool,
}

impl<T: Time> Block<T> {
    /// Takes the start's new bounds, and returns whether more may follow from them.
    fn follow(&mut self, (release, latest_start): (i64, i64)) -> bool {
        let old = (self.release, self.latest_start);
        (self.release, self.latest_start) = (release.into(), latest_start.into());
        old != (self.release, self.latest_start)
            && (self.is_elastic || self.surely_runs_at(self.latest_start))
    }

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
    /// The release and the deadline of each block with energy, times the capacity, and that energy.
    energies: Vec<[T; 3]>,
}

impl<T: Time> Propagator for Cumulative<T> {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_tagged(self.capacity, Event::Max, self.tasks.len() as u32);
        for (task, tag) in self.tasks.iter().zip(0..) {
            setup.watch_tagged(task.start, Event::Bounds, tag);
            setup.watch_tagged(task.duration, Event::Min, tag);
            setup.watch_tagged(task.demand, Event::Min, tag);
        }
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        if !self.has_news(context) {
            return Ok(Propagated::Fixpoint);
        }
        let peak = self.build_profile(context);
        context.set_min(self.capacity, peak)?;
        let (capacity, mut is_stale) = (T::from(context.max(self.capacity)), false);
        for index in 0..self.blocks.len() {
            let block = &self.blocks[index];
            if peak + block.most_demand <= capacity {
                continue;
            } else if block.is_elastic {
                self.cap_size(context, block, capacity)?;
                self.drop_if_crowded_out(context, block, capacity)?;
            } else if block.demand > capacity {
                return context.fail();
            }
            if block.release < block.latest_start && peak + block.demand > capacity {
                self.place(context, block, capacity)?;
                let block = &mut self.blocks[index];
                is_stale |= block.follow(context.bounds(self.tasks[block.task].start));
            }
        }
        // If there is another run, the dearer check can wait for the last.
        if is_stale {
            return Ok(Propagated::Partly);
        } else if self.checks_overload {
            self.check_overload(context, capacity)?;
        }
        Ok(Propagated::Fixpoint)
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }
}

impl<T: Time> Cumulative<T> {
    fn new(store: &Store, tasks: Vec<Task>, capacity: IntVar, checks_overload: bool) -> Self {
        let blocks =
            tasks.iter().enumerate().map(|(index, task)| task.block(store, index)).collect();
        let (steps, profile, energies) = Default::default();
        Self { tasks, capacity, checks_overload, blocks, steps, profile, energies }
    }

    /// Whether anything has changed but tasks that can no longer use the resource.
    fn has_news(&self, context: &mut Context) -> bool {
        while let Some(tag) = context.next_tag() {
            if self.tasks.get(tag).is_none_or(|task| task.may_use(context)) {
                return true;
            }
        }
        false
    }

    /// Reads the blocks, and returns the profile's greatest height.
    fn build_profile(&mut self, store: &Store) -> T {
        self.steps.clear();
        for block in &mut self.blocks {
            *block = self.tasks[block.task].block(store, block.task);
            if block.surely_runs_at(block.latest_start) & (block.demand > T::ZERO) {
                let end = block.release + block.duration;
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
        if block.surely_runs_at(block.latest_start) {
            let sure = ahead().take_while(|stretch| stretch.from < block.release + block.duration);
            let height = sure.fold(T::ZERO, |height, stretch| height.max(stretch.height));
            context.set_max(task.demand, capacity - height)?;
        } else if block.duration > T::ZERO {
            context.set_max(task.demand, capacity)?;
        }
        if block.demand > capacity {
            context.set_max(task.duration, 0)?;
        } else if !context.is_fixed(task.duration)
            && let Some(full) = ahead().find(|stretch| stretch.height + block.demand > capacity)
        {
            context.set_max(task.duration, (full.from - block.release).max(T::ZERO))?;
        }
        context.check_limits(self.profile.len())
    }

    /// Has a task that may demand nothing do so, if it has no start at which it could demand more.
    fn drop_if_crowded_out(
        &self,
        context: &mut Context,
        block: &Block<T>,
        capacity: T,
    ) -> Result<(), Conflict> {
        if block.demand > T::ZERO || block.duration == T::ZERO {
            return Ok(());
        }
        let (task, mut start) = (self.tasks[block.task], block.release);
        for stretch in self.others_after(block, block.release) {
            if stretch.from >= start + block.duration || start > block.latest_start {
                break;
            } else if stretch.height + task.least_use.into() > capacity {
                start = stretch.to;
            }
        }
        if start > block.latest_start { context.set_max(task.demand, 0) } else { Ok(()) }
    }

    /// Lay the energy of the tasks due by some deadline end to end, each no sooner than its release.
    /// If that ends in time, it does for every deadline down to that end, so those are skipped.
    fn check_overload(&mut self, context: &mut Context, capacity: T) -> Result<(), Conflict> {
        self.blocks.sort_unstable_by_key(|block| block.release);
        self.energies.clear();
        for block in self.blocks.iter().filter(|block| block.duration.min(block.demand) > T::ZERO) {
            let energy = block.duration * block.demand;
            self.energies.push([capacity * block.release, capacity * block.deadline(), energy]);
        }
        let mut limit = -T::DAWN;
        loop {
            let (mut end, mut due) = (T::DAWN, T::DAWN);
            for &[release, deadline, energy] in &self.energies {
                end = select(deadline < limit, end.max(release) + energy, end);
                due = select(deadline < limit, due.max(deadline), due);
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
    use crate::constraints::interval::tests::{intervals, presences};
    use crate::cumulative;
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
        check_seeds(0..600, |case| {
            let count = case.length(4);
            let present = presences(case, count);
            let (starts, durations) = (case.ints(count), amounts(case, count));
            let demands = amounts(case, count);
            let capacity = if case.length(1) == 0 { case.int() } else { case.int_near(1..=4) };
            let tasks = intervals(&present, &starts, &durations).into_iter().zip(&demands);
            Rule::new(cumulative(tasks, capacity), Claim::Checking, move |at| {
                let runs = |task: usize, time: i128| {
                    let start = at.wide(starts[task]);
                    at.bool(present[task])
                        && (start..start + at.wide(durations[task])).contains(&time)
                };
                let used = |time: i128| -> i128 {
                    (0..count).filter(|&it| runs(it, time)).map(|it| at.wide(demands[it])).sum()
                };
                durations.iter().chain(&demands).chain([&capacity]).all(|&it| at.int(it) >= 0)
                    && starts.iter().all(|&start| used(at.wide(start)) <= at.wide(capacity))
            })
        });
    }
}
