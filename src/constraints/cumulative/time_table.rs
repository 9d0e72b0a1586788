//! Time-tabling with reasons, for a search that learns. It moves bounds only, in `n log n` time plus
//! a step for each stretch of the profile that an open task could meet.
//!
//! The reason of a change is a few tasks that surely fill the resource over the shortest span of
//! time that will do, which is often a single point.

use std::sync::Arc;

use super::task::Task;
use crate::fact::Fact;
use crate::propagation::{Context, Event, Priority, Propagated, Propagator, Reason, Setup};
use crate::store::{Conflict, Past};
use crate::var::IntVar;

/// What a change did. With its task and a time, it makes up the change's hint.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Deduction {
    Capacity,
    Later,
    Earlier,
    Shorter,
    Smaller,
}

const DEDUCTIONS: [Deduction; 5] = [
    Deduction::Capacity,
    Deduction::Later,
    Deduction::Earlier,
    Deduction::Shorter,
    Deduction::Smaller,
];

/// A hint has 3 bits for the deduction, these for the task, and the rest for the time.
const TASK_BITS: u32 = 21;

fn hint(deduction: Deduction, task: usize, time: i64) -> u64 {
    ((time << TASK_BITS | task as i64) << 3) as u64 | deduction as u64
}

fn read_hint(hint: u64) -> (Deduction, usize, i64) {
    let rest = hint as i64 >> 3;
    (DEDUCTIONS[hint as usize & 7], rest as usize % (1 << TASK_BITS), rest >> TASK_BITS)
}

/// A task's bounds at the start of a run.
#[derive(Clone, Copy)]
struct Block {
    task: usize,
    earliest: i64,
    latest: i64,
    duration: i64,
    demand: i64,
}

/// The tasks surely use `height` from `from` until just before `to`.
#[derive(Clone, Copy)]
struct Stretch {
    from: i64,
    to: i64,
    height: i64,
}

impl Block {
    /// What the other tasks surely use in a stretch.
    #[inline]
    fn others_in(&self, stretch: &Stretch) -> i64 {
        let is_part =
            (self.latest <= stretch.from) & (stretch.from < self.earliest + self.duration);
        stretch.height - if is_part { self.demand } else { 0 }
    }
}

#[derive(Clone)]
pub(super) struct TimeTable {
    tasks: Arc<[Task]>,
    capacity: IntVar,
    /// The tasks whose duration or demand is open.
    elastic: Vec<usize>,
    blocks: Vec<Block>,
    steps: Vec<(i64, i64)>,
    profile: Vec<Stretch>,
}

impl TimeTable {
    /// Whether hints can hold so many tasks and times so far from zero, and heights cannot overflow.
    pub(super) fn suits(tasks: usize, span: i128, height: i128) -> bool {
        tasks < 1 << TASK_BITS && span < 1 << (60 - TASK_BITS) && height < 1 << 61
    }

    pub(super) fn new(tasks: Vec<Task>, capacity: IntVar) -> Self {
        let (elastic, blocks, steps, profile) = Default::default();
        Self { tasks: tasks.into(), capacity, elastic, blocks, steps, profile }
    }

    /// Returns the highest stretch.
    fn build_profile(&mut self, context: &Context) -> Option<Stretch> {
        self.steps.clear();
        self.blocks.clear();
        self.elastic.clear();
        for (task, &Task { start, duration, demand, .. }) in self.tasks.iter().enumerate() {
            let ((duration, longest), (demand, most)) =
                (context.bounds(duration), context.bounds(demand));
            if longest == 0 || most == 0 {
                continue;
            } else if duration < longest || demand < most {
                self.elastic.push(self.blocks.len());
            }
            let (earliest, latest) = context.bounds(start);
            self.blocks.push(Block { task, earliest, latest, duration, demand });
            if latest < earliest + duration && demand > 0 {
                self.steps.extend([(latest, demand), (earliest + duration, -demand)]);
            }
        }
        self.steps.sort_unstable_by_key(|step| step.0);
        self.profile.clear();
        let mut height = 0;
        for pair in self.steps.windows(2) {
            height += pair[0].1;
            if pair[0].0 < pair[1].0 && height > 0 {
                self.profile.push(Stretch { from: pair[0].0, to: pair[1].0, height });
            }
        }
        self.profile.iter().copied().max_by_key(|stretch| stretch.height)
    }

    /// Moves a task's start past the stretches in which it does not fit.
    fn place(&self, context: &mut Context, block: &Block, capacity: i64) -> Result<(), Conflict> {
        let (start, duration) = (self.tasks[block.task].start, block.duration);
        let is_full = |stretch: &Stretch| block.others_in(stretch) + block.demand > capacity;
        let (mut earliest, mut latest) = (block.earliest, block.latest);
        for stretch in
            &self.profile[self.profile.partition_point(|stretch| stretch.to <= earliest)..]
        {
            if stretch.from >= earliest + duration {
                break;
            } else if stretch.to > earliest && is_full(stretch) {
                context.hint(hint(Deduction::Later, block.task, stretch.from));
                context.set_min(start, stretch.to)?;
                earliest = context.min(start);
            }
        }
        let before = self.profile.partition_point(|stretch| stretch.from < latest + duration);
        for stretch in self.profile[..before].iter().rev() {
            if stretch.to <= latest {
                break;
            } else if stretch.from < latest + duration && is_full(stretch) {
                context.hint(hint(Deduction::Earlier, block.task, stretch.to - 1));
                context.set_max(start, stretch.from - duration)?;
                latest = context.max(start);
            }
        }
        Ok(())
    }

    /// Caps a task's demand where it surely runs, and its duration at the first full stretch.
    fn cap_size(
        &self,
        context: &mut Context,
        block: &Block,
        capacity: i64,
    ) -> Result<(), Conflict> {
        let task = self.tasks[block.task];
        let first = self.profile.partition_point(|stretch| stretch.to <= block.latest);
        let end = block.earliest + context.max(task.duration);
        for stretch in self.profile[first..].iter().take_while(|stretch| stretch.from < end) {
            let (time, room) =
                (stretch.from.max(block.latest), capacity - block.others_in(stretch));
            if time < block.earliest + block.duration {
                context.hint(hint(Deduction::Smaller, block.task, time));
                context.set_max(task.demand, room)?;
            } else if block.demand > room {
                context.hint(hint(Deduction::Shorter, block.task, time));
                return context.set_max(task.duration, time - block.earliest);
            }
        }
        Ok(())
    }

    /// Has a task that may demand nothing do so, if it has no start at which it could demand more.
    fn drop_if_crowded_out(
        &self,
        context: &mut Context,
        block: &Block,
        capacity: i64,
    ) -> Result<(), Conflict> {
        let (task, mut start) = (self.tasks[block.task], block.earliest);
        // Wherever it started, it would meet one of these spans.
        let mut spans = smallvec::SmallVec::<[(i64, i64); 8]>::new();
        for stretch in &self.profile[self.profile.partition_point(|stretch| stretch.to <= start)..]
        {
            if stretch.from >= start + block.duration || start > block.latest {
                break;
            } else if stretch.height + task.least_use > capacity {
                let first = stretch.to.min(start + block.duration) - 1;
                spans.push((first, first.max(block.latest).min(stretch.to - 1)));
                start = stretch.to;
            }
        }
        let is_idle = Fact::at_most(task.demand, task.least_use - 1);
        if start <= block.latest || context.entails(is_idle) {
            return context.check_limits(self.profile.len());
        }
        if context.is_recording() {
            let (past, mut why) = (context.past(context.now()), Reason::default());
            for &span in &spans {
                self.explain_use(block.task, span, capacity + 1 - task.least_use, &past, &mut why);
            }
            why.at_least(task.start, block.earliest);
            why.at_most(task.start, spans[spans.len() - 1].1);
            why.at_least(task.duration, block.duration);
            why.at_most(self.capacity, capacity);
            context.because(why.facts);
        }
        context.enforce(is_idle)
    }

    /// Gives tasks but `skipped` that surely run throughout `from..=to` and use at least `needed`,
    /// and returns what they use.
    fn explain_use(
        &self,
        skipped: usize,
        (from, to): (i64, i64),
        needed: i64,
        past: &Past,
        why: &mut Reason,
    ) -> i64 {
        let mut running = smallvec::SmallVec::<[(i64, i64, &Task); 16]>::new();
        for (_, task) in self.tasks.iter().enumerate().filter(|&(index, _)| index != skipped) {
            let (earliest, latest) = past.bounds(task.start);
            if latest <= from && earliest + past.min(task.duration) > to {
                running.push((past.min(task.demand), past.min(task.duration), task));
            }
        }
        running.sort_unstable_by_key(|entry| -entry.0);
        let mut used = 0;
        for (demand, duration, task) in running {
            if used >= needed {
                break;
            }
            used += demand;
            why.at_most(task.start, from);
            why.at_least(task.start, to + 1 - duration);
            why.at_least(task.duration, duration);
            why.at_least(task.demand, demand);
        }
        used
    }
}

impl Propagator for TimeTable {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch(self.capacity, Event::Max);
        for task in self.tasks.iter() {
            setup.watch(task.start, Event::Bounds);
            setup.watch(task.duration, Event::Min);
            setup.watch(task.demand, Event::Min);
        }
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let Some(peak) = self.build_profile(context) else { return Ok(Propagated::Fixpoint) };
        context.hint(hint(Deduction::Capacity, 0, peak.from + (peak.to - peak.from) / 2));
        context.set_min(self.capacity, peak.height)?;
        let capacity = context.max(self.capacity);
        for block in &self.blocks {
            if block.earliest < block.latest
                && block.duration > 0
                && peak.height + block.demand > capacity
            {
                self.place(context, block, capacity)?;
                context.check_limits(self.profile.len())?;
            }
        }
        for block in self.elastic.iter().map(|&at| &self.blocks[at]) {
            self.cap_size(context, block, capacity)?;
            let least_use = self.tasks[block.task].least_use;
            if block.demand == 0 && block.duration > 0 && peak.height + least_use > capacity {
                self.drop_if_crowded_out(context, block, capacity)?;
            }
        }
        Ok(Propagated::Partly)
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }

    fn explain(&self, fact: Option<Fact>, hint: u64, past: &Past, why: &mut Reason) -> bool {
        let ((deduction, index, time), Some(fact)) = (read_hint(hint), fact) else { return false };
        let Task { start, duration, demand, .. } = self.tasks[index];
        let bound = match deduction {
            Deduction::Capacity => fact.floor_of(self.capacity),
            Deduction::Later => fact.floor_of(start),
            Deduction::Earlier => fact.ceiling_of(start),
            Deduction::Shorter => fact.ceiling_of(duration),
            Deduction::Smaller => fact.ceiling_of(demand),
        };
        let Some(Ok(bound)) = bound.map(i64::try_from) else { return false };
        // Were the fact false, the task would last and use at least this much, and meet this span.
        let (mut lasts, mut uses, mut span) = (past.min(duration), past.min(demand), (time, time));
        match deduction {
            Deduction::Capacity => {
                return self.explain_use(usize::MAX, span, bound, past, why) >= bound;
            }
            Deduction::Later => {
                span.1 = time.max(bound - 1);
                span.0 = span.1.min(past.min(start) + lasts - 1);
            }
            Deduction::Earlier => {
                span.0 = time.min(bound + lasts);
                span.1 = span.0.max(past.max(start));
            }
            Deduction::Shorter => lasts = bound + 1,
            Deduction::Smaller => uses = bound + 1,
        }
        let premises = [
            (Deduction::Earlier, Fact::at_least(start, span.0 + 1 - lasts)),
            (Deduction::Later, Fact::at_most(start, span.1)),
            (Deduction::Shorter, Fact::at_least(duration, lasts)),
            (Deduction::Smaller, Fact::at_least(demand, uses)),
        ];
        why.facts.extend(
            premises.iter().filter(|premise| premise.0 != deduction).map(|premise| premise.1),
        );
        let capacity = past.max(self.capacity);
        let used = self.explain_use(index, span, capacity + 1 - uses, past, why);
        why.at_most(self.capacity, used + uses - 1);
        used + uses > capacity
    }
}
