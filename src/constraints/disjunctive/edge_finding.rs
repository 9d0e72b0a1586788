//! Disjunctive for a search that learns: an order literal for each pair of tasks, and beside those
//! the overload check, edge finding and detectable precedences, with reasons.
//!
//! A reason is found afresh from the windows of the past, in quadratic time. It names the fewest
//! tasks that fill the time in question, with windows as wide as will do.

use std::sync::Arc;

use super::rules::{Machine, Window};
use super::task::Task;
use crate::constraints::toolkit::{Throttle, new_precedence, post_sum};
use crate::constraints::{Comparison, Linear, Sum};
use crate::fact::Fact;
use crate::propagation::{
    Builder, Context, Event, Priority, Propagated, Propagator, Reason, Setup,
};
use crate::store::{Conflict, Past};
use crate::var::IntVar;

/// Posts the order literals of tasks that are all present, but for those whose windows are apart.
pub(super) fn post_orders(builder: &mut Builder, tasks: &[Task], strict: bool) {
    for (at, &Task { start: a, duration: a_lasts, .. }) in tasks.iter().enumerate() {
        for &Task { start: b, duration: b_lasts, .. } in &tasks[..at] {
            let ends_by = |start, lasts, next| {
                i128::from(builder.max(start)) + i128::from(builder.max(lasts))
                    <= builder.min(next).into()
            };
            let are_apart = ends_by(a, a_lasts, b) || ends_by(b, b_lasts, a);
            if are_apart || are_ordered(builder, [a + a_lasts - b, b + b_lasts - a]) {
                continue;
            }
            let is_empty = [a_lasts, b_lasts]
                .map(|lasts| if strict { Fact::FALSE } else { Fact::at_most(lasts, 0) });
            let a_first = new_precedence(builder, a, a_lasts, b);
            if is_empty.iter().all(|&fact| builder.refutes(fact)) {
                post_sum(builder, &(b + b_lasts - a), Comparison::AtMost, !a_first);
            } else {
                let b_first = new_precedence(builder, b, b_lasts, a);
                builder.clause([a_first, b_first, is_empty[0], is_empty[1]]);
            }
        }
    }
}

/// Whether the model has its own order literal: one that makes one of two sums at most zero if it is
/// true, and the other if it is false.
fn are_ordered(builder: &Builder, excesses: [Sum; 2]) -> bool {
    let [first, second] = excesses.map(|excess| {
        let linear = Linear::new(builder, &excess, Comparison::AtMost).ok()?;
        builder.guard_of(&linear.terms, linear.bound)
    });
    first.is_some_and(|first| second == Some(!first))
}

/// Its times must fit 64 bits.
#[derive(Clone)]
pub(super) struct EdgeFinding {
    tasks: Arc<[Task]>,
    /// The windows by release, forwards and in the mirror. They stay nearly sorted between runs.
    orders: [Vec<Window<i64>>; 2],
    windows: Vec<Window<i64>>,
    narrowed: Vec<Window<i64>>,
    throttle: Throttle,
}

/// A hint has a bit for each of these, and then the task.
const MIRRORED: u64 = 1;
const ABSENT: u64 = 2;

fn facing(window: Window<i64>, is_mirrored: bool) -> Window<i64> {
    if is_mirrored { window.mirrored() } else { window }
}

impl EdgeFinding {
    pub(super) fn new(tasks: Vec<Task>) -> Self {
        let order: Vec<_> = (0..tasks.len()).map(|at| Window::new(at, (0, 0), 0, true)).collect();
        let (windows, narrowed, throttle) = Default::default();
        Self { tasks: tasks.into(), orders: [order.clone(), order], windows, narrowed, throttle }
    }

    fn narrow(&mut self, context: &mut Context, is_mirrored: bool) -> Result<(), Conflict> {
        let order = &mut self.orders[usize::from(is_mirrored)];
        for known in order.iter_mut() {
            let Task { start, duration, present } = self.tasks[known.task];
            let is_present = context.entails(present);
            let is_absent = !is_present && context.refutes(present);
            let duration = if is_absent { 0 } else { context.min(duration) };
            let window = Window::new(known.task, context.bounds(start), duration, is_present);
            *known = facing(window, is_mirrored);
        }
        order.sort_by_key(|window| window.release);
        self.windows.clear();
        self.windows.extend(order.iter().filter(|window| window.duration > 0));
        self.narrowed.clone_from(&self.windows);
        context.check_limits(self.windows.len().pow(2))?;
        let machine = Machine::new(&self.windows);
        if !(0..self.windows.len()).all(|index| machine.delay(index, &mut self.narrowed)) {
            self.throttle.reward();
            context.hint(is_mirrored.into());
            return context.fail();
        }
        for (old, new) in self.windows.iter().zip(&self.narrowed) {
            let hint = (old.task as u64) << 2 | u64::from(is_mirrored);
            if old.is_present && new.release > old.release {
                self.throttle.reward();
                context.hint(hint);
                context.enforce(self.facts(is_mirrored).released(old, new.release))?;
            } else if !new.has_room() {
                self.throttle.reward();
                context.hint(hint | ABSENT);
                context.enforce(!self.tasks[old.task].present)?;
            }
        }
        Ok(())
    }

    fn facts(&self, is_mirrored: bool) -> Facts<'_> {
        Facts { tasks: &self.tasks, is_mirrored }
    }
}

/// Says things about windows as facts about their tasks, in one direction of time.
struct Facts<'a> {
    tasks: &'a [Task],
    is_mirrored: bool,
}

impl Facts<'_> {
    /// When a window's task begins, if it lasts no longer than the window says.
    fn start(&self, window: &Window<i64>) -> IntVar {
        let start = self.tasks[window.task].start;
        if self.is_mirrored { -start - window.duration } else { start }
    }

    fn released(&self, window: &Window<i64>, time: i64) -> Fact {
        Fact::at_least(self.start(window), time)
    }

    fn due(&self, window: &Window<i64>, time: i64) -> Fact {
        Fact::at_most(self.start(window), time - window.duration)
    }

    /// Gives that the tasks of a block cannot all be done before `end`.
    fn explain_block(&self, block: &[&Window<i64>], end: i64, why: &mut Reason) {
        let work: i64 = block.iter().map(|window| window.duration).sum();
        for window in block {
            why.add(self.released(window, end - work));
            self.explain_work(window, why);
        }
    }

    /// Gives that a task takes as long as its window says, and is present if that says so.
    fn explain_work(&self, window: &Window<i64>, why: &mut Reason) {
        let Task { duration, present, .. } = self.tasks[window.task];
        why.at_least(duration, window.duration);
        why.facts.extend((window.is_present && present != Fact::TRUE).then_some(present));
    }
}

/// The fewest windows, from the latest release backwards, whose tasks cannot all be done before `end`.
fn block<'a>(
    windows: impl DoubleEndedIterator<Item = &'a Window<i64>> + Clone,
    end: i64,
) -> Option<Vec<&'a Window<i64>>> {
    let mut work = 0;
    let last = windows.clone().rev().position(|window| {
        work += window.duration;
        window.release + work >= end
    })?;
    Some(windows.rev().take(last + 1).collect())
}

/// Explains that the tasks which are due by some time cannot be done by then.
fn explain_overload(facts: &Facts, windows: &[Window<i64>], why: &mut Reason) -> Option<()> {
    let due =
        |time: i64| block(windows.iter().filter(move |window| window.deadline <= time), time + 1);
    let overloads = windows.iter().filter_map(|last| Some((due(last.deadline)?, last.deadline)));
    let (block, time) = overloads.min_by_key(|overload| overload.0.len())?;
    facts.explain_block(&block, time + 1, why);
    why.facts.extend(block.iter().map(|window| facts.due(window, time)));
    Some(())
}

/// Explains that a task follows others which cannot all be done before `time`.
fn explain_delay(
    facts: &Facts,
    windows: &[Window<i64>],
    own: &Window<i64>,
    time: i64,
    why: &mut Reason,
) -> Option<()> {
    let others = || windows.iter().filter(|window| window.task != own.task);
    if let Some(before) =
        block(others().filter(|other| other.latest_start() < own.earliest_end()), time)
    {
        let last = before.iter().map(|window| window.latest_start()).max()?;
        facts.explain_block(&before, time, why);
        why.facts.extend(before.iter().map(|window| facts.due(window, last + window.duration)));
        facts.explain_block(&[own], last + 1, why);
        return Some(());
    }
    let edges =
        others().filter(|last| last.deadline >= time).filter_map(|&Window { deadline, .. }| {
            let before = block(others().filter(|other| other.deadline <= deadline), time)?;
            let with_own = windows
                .iter()
                .filter(|window| window.deadline <= deadline || window.task == own.task);
            Some((before, block(with_own, deadline + 1)?, deadline))
        });
    let (before, crowd, deadline) = edges.min_by_key(|edge| edge.0.len().max(edge.1.len()))?;
    facts.explain_block(&before, time, why);
    facts.explain_block(&crowd, deadline + 1, why);
    facts.explain_work(own, why);
    let due = before.iter().chain(&crowd).filter(|window| window.task != own.task);
    why.facts.extend(due.map(|window| facts.due(window, deadline)));
    Some(())
}

impl Propagator for EdgeFinding {
    fn setup(&mut self, setup: &mut Setup) {
        for &Task { start, duration, present } in self.tasks.iter() {
            setup.watch(start, Event::Bounds);
            setup.watch(duration, Event::Min);
            setup.watch_fact(present);
        }
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        if !self.throttle.skips(context) {
            self.narrow(context, false)?;
            self.narrow(context, true)?;
        }
        Ok(Propagated::Partly)
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }

    fn explain(&self, fact: Option<Fact>, hint: u64, past: &Past, why: &mut Reason) -> bool {
        let (task, facts) = (hint as usize >> 2, self.facts(hint & MIRRORED != 0));
        let of_task = |task: usize| {
            let Task { start, duration, present } = self.tasks[task];
            let (starts, is_present) = (past.bounds(start), past.entails(present));
            facing(Window::new(task, starts, past.min(duration), is_present), facts.is_mirrored)
        };
        let is_absent = hint & ABSENT != 0;
        let own = Window { is_present: !is_absent, ..of_task(task) };
        let others =
            (0..self.tasks.len()).filter(|&other| !is_absent || other != task).map(of_task);
        let mut windows: Vec<_> =
            others.filter(|window| window.is_present && window.duration > 0).collect();
        windows.extend(is_absent.then_some(own));
        windows.sort_unstable_by_key(|window| window.release);
        let Some(fact) = fact else { return explain_overload(&facts, &windows, why).is_some() };
        let time = match is_absent {
            true => Some(own.latest_start() + 1),
            false => fact.floor_of(facts.start(&own)).map(|time| time as i64),
        };
        let is_explained =
            time.and_then(|time| explain_delay(&facts, &windows, &own, time, why)).is_some();
        why.facts.extend(is_absent.then(|| facts.due(&own, own.deadline)));
        is_explained
    }
}
