//! `x = y` between two views. It is domain consistent, a word or a range at a time, except that a
//! scaled view with over 4,096 values narrows the other side's bounds alone.

use smallvec::SmallVec;

use super::Guard;
use crate::propagation::{Context, Event, Priority, Propagated, Propagator, Remainder, Setup};
use crate::store::{Conflict, Store};
use crate::var::IntVar;

const MOST_TRIED_ONE_BY_ONE: u64 = 4096;

#[derive(Clone)]
pub(super) struct Equal {
    pub(super) x: IntVar,
    pub(super) y: IntVar,
    pub(super) guard: Guard,
}

impl Propagator for Equal {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&[self.x, self.y], Event::Any);
        self.guard.watch(setup);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let Self { x, y, guard } = *self;
        if guard.is_off(context) {
            return Ok(Propagated::Entailed);
        }
        let Some(least) = least_shared(context, x, y) else { return guard.turn_off(context) };
        if !guard.is_on(context) {
            return Ok(Propagated::Fixpoint);
        }
        let most = context.max(x).min(context.max(y));
        if most.abs_diff(least) < 64 {
            let shared = context.bits(x, least) & context.bits(y, least);
            context.keep_bits(x, least, shared)?;
            context.keep_bits(y, least, shared)?;
            return Ok(if context.is_fixed(x) {
                Propagated::Entailed
            } else {
                Propagated::Fixpoint
            });
        }
        copy_domain(context, x, y)?;
        copy_domain(context, y, x)?;
        Ok(Propagated::Partly)
    }

    fn priority(&self) -> Priority {
        Priority::Fast
    }

    fn remainder(&self, store: &Store, remainder: &mut Remainder) -> bool {
        self.guard.is_off(store) && remainder.settle()
    }
}

/// A value below which the two share none, or `None` if they are seen to share none at all.
#[inline]
fn least_shared(store: &Store, x: IntVar, y: IntVar) -> Option<i64> {
    let mut least = store.min(x).max(store.min(y));
    let most = store.max(x).min(store.max(y));
    if least > most {
        return None;
    }
    if most.abs_diff(least) < 64 {
        return (store.bits(x, least) & store.bits(y, least) != 0).then_some(least);
    }
    for _ in 0..MOST_TRIED_ONE_BY_ONE {
        let next = store.next_value(y, store.next_value(x, least)?)?;
        if std::mem::replace(&mut least, next) == next {
            break;
        }
    }
    Some(least)
}

/// Removes from `to` what `from` lacks.
fn copy_domain(context: &mut Context, from: IntVar, to: IntVar) -> Result<(), Conflict> {
    context.set_min(to, context.min(from))?;
    context.set_max(to, context.max(from))?;
    let mut runs: SmallVec<[(i64, i64); 16]> = SmallVec::new();
    if from.scale.abs() > 1 && context.size(from) <= MOST_TRIED_ONE_BY_ONE {
        runs.extend(context.values(from).map(|value| (value, value)));
    } else {
        let ends = context.runs(from.id).map(|(low, high)| (from.apply(low), from.apply(high)));
        runs.extend(ends.map(|(a, b)| (a.min(b), a.max(b))));
        runs.sort_unstable();
    }
    context.check_limits(runs.len())?;
    runs.windows(2).try_for_each(|pair| context.remove_range(to, pair[0].1 + 1, pair[1].0 - 1))
}
