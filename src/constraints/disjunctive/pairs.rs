//! Keeps each two tasks of a machine apart, where tasks may be absent or need set-up times.
//!
//! Of two present tasks, one that cannot go first waits for the other. A task that can go neither
//! before nor after a present one is absent. A run takes linear time for each task that has changed.
//!
//! A search that learns also gets an order literal for each pair, which binds only if both are
//! present. Two tasks that could meet on several machines have the same literal on all of them.

use std::sync::Arc;

use super::task::{Setups, Task};
use crate::fact::Fact;
use crate::propagation::{Builder, Context, Event, Propagated, Propagator, Reason, Setup};
use crate::store::{Conflict, Past, Store};

/// A pair's literal and its watches take about the memory of this many literals of clauses.
const LITERALS_PER_PAIR: usize = 4;

/// Posts tasks of which even those without duration must keep out of the others.
pub(super) fn post_pairs(builder: &mut Builder, tasks: &[Task], setups: Option<Setups>) {
    let (count, mut orders) = (tasks.len(), Vec::new());
    if builder.decomposes(count.pow(2) * LITERALS_PER_PAIR) {
        orders.resize(count * count, Fact::TRUE);
        for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            // Tasks without duration could start together, and be in another order on each machine.
            let order = match [a, b].iter().all(|&task| builder.min(tasks[task].duration) > 0) {
                true => builder.order(tasks[a].start, tasks[b].start),
                false => builder.boolean(),
            };
            (orders[a * count + b], orders[b * count + a]) = (order, !order);
        }
    }
    let (tasks, orders) = (tasks.into(), orders.into());
    builder.propagator(Pairs { tasks, setups, orders, changed: Vec::new() });
}

/// What a change did, to a first task and a second. With the two, it makes up the change's hint.
#[derive(Clone, Copy)]
enum Deduction {
    /// The second starts later.
    Later,
    /// The first starts earlier.
    Earlier,
    /// The first is shorter.
    Shorter,
    /// The first goes first.
    Order,
    /// The first is absent.
    Absent,
}

const DEDUCTIONS: [Deduction; 5] =
    [Deduction::Later, Deduction::Earlier, Deduction::Shorter, Deduction::Order, Deduction::Absent];

/// A hint has 3 bits for the deduction, and these for each task.
const TASK_BITS: u32 = 30;

/// The bounds of a task that is not absent, with its least duration.
#[derive(Clone, Copy)]
struct Span {
    task: usize,
    earliest: i64,
    latest: i64,
    duration: i64,
    is_present: bool,
}

#[derive(Clone)]
struct Pairs {
    tasks: Arc<[Task]>,
    setups: Option<Setups>,
    /// Row by row, that each task goes before each other. It may be empty.
    orders: Arc<[Fact]>,
    changed: Vec<usize>,
}

impl Pairs {
    #[inline]
    fn span(&self, store: &Store, task: usize) -> Option<Span> {
        let Task { start, duration, present } = self.tasks[task];
        (!store.refutes(present)).then(|| {
            let (earliest, latest) = store.bounds(start);
            let (duration, is_present) = (store.min(duration), store.entails(present));
            Span { task, earliest, latest, duration, is_present }
        })
    }

    #[inline]
    fn setup_time(&self, first: usize, second: usize) -> i128 {
        self.setups.as_ref().map_or(0, |setups| setups[first][second].into())
    }

    #[inline]
    fn order(&self, first: usize, second: usize) -> Option<Fact> {
        self.orders.get(first * self.tasks.len() + second).copied()
    }

    /// How long after the first task's start the second can start.
    #[inline]
    fn distance(&self, first: &Span, second: &Span) -> i128 {
        i128::from(first.duration) + self.setup_time(first.task, second.task)
    }

    #[inline]
    fn has_time(&self, first: &Span, second: &Span) -> bool {
        i128::from(first.earliest) + self.distance(first, second) <= second.latest.into()
    }

    #[inline]
    fn keep_apart(&self, context: &mut Context, a: &Span, b: &Span) -> Result<(), Conflict> {
        let has_slack = |first: &Span, second: &Span| {
            let distance = self.distance(first, second);
            i128::from(first.latest) + distance <= second.earliest.into()
                && context.is_fixed(self.tasks[first.task].duration)
        };
        let order = self.order(a.task, b.task);
        let a_may_lead = self.has_time(a, b) && order.is_none_or(|order| !context.refutes(order));
        let b_may_lead = self.has_time(b, a) && order.is_none_or(|order| !context.entails(order));
        match (a.is_present, b.is_present) {
            _ if a_may_lead & b_may_lead => Ok(()),
            (true, true) if order.is_none() && (has_slack(a, b) || has_slack(b, a)) => Ok(()),
            (true, true) if b_may_lead => self.put_in_order(context, b, a),
            (true, true) if a_may_lead => self.put_in_order(context, a, b),
            (false, false) => Ok(()),
            _ if a_may_lead | b_may_lead => Ok(()),
            _ => {
                let (absent, other) = if a.is_present { (b, a) } else { (a, b) };
                hint(context, Deduction::Absent, absent, other);
                context.enforce(!self.tasks[absent.task].present)
            }
        }
    }

    fn put_in_order(
        &self,
        context: &mut Context,
        first: &Span,
        second: &Span,
    ) -> Result<(), Conflict> {
        if let Some(order) = self.order(first.task, second.task)
            && !context.entails(order)
        {
            hint(context, Deduction::Order, first, second);
            context.enforce(order)?;
        }
        let (Task { start, duration, .. }, distance) =
            (self.tasks[first.task], self.distance(first, second));
        let (ready, due) =
            (i128::from(first.earliest) + distance, i128::from(second.latest) - distance);
        if ready > second.earliest.into() {
            hint(context, Deduction::Later, first, second);
            context.set_min(self.tasks[second.task].start, ready)?;
        }
        if due < first.latest.into() {
            hint(context, Deduction::Earlier, first, second);
            context.set_max(start, due)?;
        }
        let longest = i128::from(first.duration) + i128::from(second.latest) - ready;
        if longest < context.max(duration).into() {
            hint(context, Deduction::Shorter, first, second);
            context.set_max(duration, longest)?;
        }
        Ok(())
    }

    /// Gives why one task cannot go before another, with bounds as weak as will do.
    fn explain_not_before(&self, first: usize, second: usize, past: &Past, why: &mut Reason) {
        let barred = self.order(second, first).filter(|&order| past.entails(order));
        if let Some(order) = barred {
            return why.add(order);
        }
        let (Task { start, duration, .. }, next) = (self.tasks[first], self.tasks[second].start);
        let distance = i128::from(past.min(duration)) + self.setup_time(first, second);
        let (ready, latest) = (i128::from(past.min(start)) + distance, i128::from(past.max(next)));
        let time = latest + (ready - latest - 1) / 2;
        why.at_least(start, time + 1 - distance);
        why.at_least(duration, past.min(duration));
        why.at_most(next, time);
    }
}

#[inline]
fn hint(context: &mut Context, deduction: Deduction, first: &Span, second: &Span) {
    context.hint(((first.task as u64) << TASK_BITS | second.task as u64) << 3 | deduction as u64);
}

impl Propagator for Pairs {
    fn setup(&mut self, setup: &mut Setup) {
        for (task, tag) in self.tasks.iter().zip(0..) {
            setup.watch_tagged(task.start, Event::Bounds, tag);
            setup.watch_tagged(task.duration, Event::Min, tag);
            setup.watch_tagged(task.present.var(), Event::Bounds, tag);
        }
        let count = self.tasks.len();
        for (pair, order) in self.orders.iter().enumerate() {
            if pair % count < pair / count {
                setup.watch_tagged(order.var(), Event::Fixed, (count + pair) as u32);
            }
        }
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let count = self.tasks.len();
        self.changed.clear();
        self.changed.extend(std::iter::from_fn(|| context.next_tag()));
        self.changed.sort_unstable();
        self.changed.dedup();
        for &tag in &self.changed {
            let (task, others) = match tag.checked_sub(count) {
                Some(pair) => (pair / count, pair % count..pair % count + 1),
                None => (tag, 0..count),
            };
            // What this loop does to its own task wakes the propagator again.
            let Some(own) = self.span(context, task) else { continue };
            context.check_limits(others.len())?;
            for other in others.filter(|&other| other != task) {
                if (own.is_present || context.entails(self.tasks[other].present))
                    && let Some(other) = self.span(context, other)
                {
                    self.keep_apart(context, &own, &other)?;
                }
            }
        }
        Ok(Propagated::Partly)
    }

    fn explain(&self, fact: Option<Fact>, hint: u64, past: &Past, why: &mut Reason) -> bool {
        let (deduction, Some(fact)) = (DEDUCTIONS[hint as usize & 7], fact) else { return false };
        let (a, b) = ((hint >> 3 >> TASK_BITS) as usize, (hint >> 3) as usize % (1 << TASK_BITS));
        let (first, second, setup) = (self.tasks[a], self.tasks[b], self.setup_time(a, b));
        let (earliest, duration) = (past.min(first.start), past.min(first.duration));
        let distance = i128::from(duration) + setup;
        match deduction {
            Deduction::Later => {
                let Some(time) = fact.floor_of(second.start) else { return false };
                why.at_least(first.start, time - distance);
                why.at_least(first.duration, duration);
            }
            Deduction::Earlier => {
                let Some(time) = fact.ceiling_of(first.start) else { return false };
                why.at_most(second.start, time + distance);
                why.at_least(first.duration, duration);
            }
            Deduction::Shorter => {
                let Some(longest) = fact.ceiling_of(first.duration) else { return false };
                why.at_least(first.start, earliest);
                why.at_most(second.start, i128::from(earliest) + longest + setup);
            }
            Deduction::Order => {}
            Deduction::Absent => self.explain_not_before(a, b, past, why),
        }
        self.explain_not_before(b, a, past, why);
        why.add(second.present);
        if !matches!(deduction, Deduction::Absent) {
            why.add(first.present);
        }
        true
    }
}
