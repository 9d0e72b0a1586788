//! Disjunctive for a search that learns: an order literal for each pair of tasks, and beside those
//! the overload check, edge finding and detectable precedences, with reasons.
//!
//! A reason is found afresh from the windows of the past, in quadratic time. It names the fewest
//! tasks that fill the time in question, with windows as wide as will do.

use std::sync::Arc;

use super::rules::{Machine, Window};
use crate::constraints::toolkit::{Throttle, new_precedence, post_sum};
use crate::constraints::{Comparison, Linear, Sum};
use crate::fact::Fact;
use crate::propagation::{
    Builder, Context, Event, Priority, Propagated, Propagator, Reason, Setup,
};
use crate::store::{Conflict, Past};
use crate::var::IntVar;

/// Posts tasks, each a start and a duration. Edge finding is left out unless times `fit` 64 bits.
pub(super) fn post_ordered(
    builder: &mut Builder,
    tasks: Vec<[IntVar; 2]>,
    strict: bool,
    fit: bool,
) {
    for (at, &[a, a_lasts]) in tasks.iter().enumerate() {
        for &[b, b_lasts] in &tasks[..at] {
            if are_ordered(builder, [a + a_lasts - b, b + b_lasts - a]) {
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
    if fit && tasks.len() > 2 {
        let window = |task| Window { task, release: 0, deadline: 0, duration: 0 };
        let order: Vec<_> = (0..tasks.len()).map(window).collect();
        let (windows, narrowed, throttle) = Default::default();
        builder.implied(EdgeFinding {
            tasks: tasks.into(),
            orders: [order.clone(), order],
            windows,
            narrowed,
            throttle,
        });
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

#[derive(Clone)]
struct EdgeFinding {
    tasks: Arc<[[IntVar; 2]]>,
    /// The windows by release, forwards and in the mirror. They stay nearly sorted between runs.
    orders: [Vec<Window<i64>>; 2],
    windows: Vec<Window<i64>>,
    narrowed: Vec<Window<i64>>,
    throttle: Throttle,
}

/// A task's window, given the bounds of its start and its least duration.
fn window(
    task: usize,
    (earliest, latest): (i64, i64),
    duration: i64,
    is_mirrored: bool,
) -> Window<i64> {
    let window = Window { task, release: earliest, deadline: latest + duration, duration };
    if is_mirrored { window.mirrored() } else { window }
}

impl EdgeFinding {
    fn narrow(&mut self, context: &mut Context, is_mirrored: bool) -> Result<(), Conflict> {
        let order = &mut self.orders[usize::from(is_mirrored)];
        for known in order.iter_mut() {
            let [start, duration] = self.tasks[known.task];
            *known = window(known.task, context.bounds(start), context.min(duration), is_mirrored);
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
        for (old, new) in
            self.windows.iter().zip(&self.narrowed).filter(|(old, new)| new.release > old.release)
        {
            self.throttle.reward();
            context.hint(2 * old.task as u64 + u64::from(is_mirrored));
            context.enforce(self.facts(is_mirrored).released(old, new.release))?;
        }
        Ok(())
    }

    fn facts(&self, is_mirrored: bool) -> Facts<'_> {
        Facts { tasks: &self.tasks, is_mirrored }
    }
}

/// Says things about windows as facts about their tasks, in one direction of time.
struct Facts<'a> {
    tasks: &'a [[IntVar; 2]],
    is_mirrored: bool,
}

impl Facts<'_> {
    /// When a window's task begins, if it lasts no longer than the window says.
    fn start(&self, window: &Window<i64>) -> IntVar {
        let start = self.tasks[window.task][0];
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
            why.at_least(self.tasks[window.task][1], window.duration);
        }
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
    why.at_least(facts.tasks[own.task][1], own.duration);
    let due = before.iter().chain(&crowd).filter(|window| window.task != own.task);
    why.facts.extend(due.map(|window| facts.due(window, deadline)));
    Some(())
}

impl Propagator for EdgeFinding {
    fn setup(&mut self, setup: &mut Setup) {
        for &[start, duration] in self.tasks.iter() {
            setup.watch(start, Event::Bounds);
            setup.watch(duration, Event::Min);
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
        let (task, facts) = (hint as usize / 2, self.facts(hint % 2 == 1));
        let of_task = |task: usize| {
            let [start, duration] = self.tasks[task];
            window(task, past.bounds(start), past.min(duration), facts.is_mirrored)
        };
        let mut windows: Vec<_> =
            (0..self.tasks.len()).map(of_task).filter(|window| window.duration > 0).collect();
        windows.sort_unstable_by_key(|window| window.release);
        let Some(fact) = fact else { return explain_overload(&facts, &windows, why).is_some() };
        let own = of_task(task);
        let time = fact.floor_of(facts.start(&own));
        time.and_then(|time| explain_delay(&facts, &windows, &own, time as i64, why)).is_some()
    }
}
