//! `x = y` between two views, for a search that learns: each change of one is made to the other, and
//! is its own reason. Bounds are mirrored always, and holes where the range is narrow.

use super::Guard;
use crate::constraints::toolkit::settled;
use crate::fact::{Fact, Relation};
use crate::propagation::{Context, Event, Priority, Propagated, Propagator, Reason, Setup};
use crate::store::{Conflict, Past, Store};
use crate::var::IntVar;

/// Holes are mirrored within a range up to this wide. Looking for them takes a step for each 64.
const WIDEST_MIRRORED: u64 = 512;

#[derive(Clone)]
pub(super) struct Mirror {
    pub(super) sides: [IntVar; 2],
    pub(super) guard: Guard,
}

impl Propagator for Mirror {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.sides, Event::Any);
        self.guard.watch(setup);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let [x, y] = self.sides;
        if self.guard.is_off(context) {
            return Ok(Propagated::Entailed);
        } else if are_apart(context, x, y) {
            return self.guard.turn_off(context);
        } else if !self.guard.is_on(context) {
            return Ok(Propagated::Fixpoint);
        }
        mirror(context, self.sides, 0)?;
        settled(context.is_fixed(x))
    }

    fn priority(&self) -> Priority {
        Priority::Fast
    }

    fn explain(&self, fact: Option<Fact>, hint: u64, past: &Past, why: &mut Reason) -> bool {
        match self.guard.explain(fact, hint, why) {
            Some(fact) => explain_mirrored(fact, self.sides, hint, why),
            None => explain_apart(past, self.sides, why),
        }
    }
}

/// Whether the bounds do not meet, or one is fixed to a value that the other lacks.
#[inline]
pub(crate) fn are_apart(store: &Store, x: IntVar, y: IntVar) -> bool {
    let ((x_min, x_max), (y_min, y_max)) = (store.bounds(x), store.bounds(y));
    x_min > y_max
        || y_min > x_max
        || (x_min == x_max && !store.contains(y, x_min))
        || (y_min == y_max && !store.contains(x, y_min))
}

/// Gives the reason of [`are_apart`].
pub(crate) fn explain_apart(past: &Past, [x, y]: [IntVar; 2], why: &mut Reason) -> bool {
    for (high, low) in [(x, y), (y, x)] {
        let (floor, ceiling) = (past.min(high), past.max(low));
        if floor > ceiling {
            // Where the root's bound will do for one of them, the other alone is the reason.
            let limit = match past.root_bounds(high).0 > ceiling || past.root_bounds(low).1 >= floor
            {
                true => past.root_bounds(high).0.max(ceiling + 1),
                false => past.root_bounds(low).1 + 1,
            };
            why.at_least(high, limit);
            why.at_most(low, limit - 1);
            return true;
        }
    }
    [(x, y), (y, x)].into_iter().any(|(fixed, other)| {
        let value = past.value(fixed).filter(|&value| !past.contains(other, value));
        value
            .inspect(|&value| {
                why.facts.extend([Fact::equal(fixed, value), Fact::not_equal(other, value)])
            })
            .is_some()
    })
}

/// Makes two views equal. The hint of a change is `first_hint` plus the place of the changed one.
#[inline]
pub(crate) fn mirror(
    context: &mut Context,
    sides: [IntVar; 2],
    first_hint: u64,
) -> Result<(), Conflict> {
    let [x, y] = sides;
    let turns = [(x, y, first_hint), (y, x, first_hint + 1)];
    while context.bounds(x) != context.bounds(y) {
        for (changed, other, hint) in turns {
            context.hint(hint);
            context.set_min(changed, context.min(other))?;
            context.set_max(changed, context.max(other))?;
        }
        context.check_limits(4)?;
    }
    let (min, max) = context.bounds(x);
    let width = max.abs_diff(min);
    if width < WIDEST_MIRRORED && context.size(x).min(context.size(y)) <= width {
        for base in (min..max).step_by(64) {
            for (changed, other, hint) in turns {
                let lost = context.bits(changed, base) & !context.bits(other, base);
                if lost != 0 {
                    context.hint(hint);
                    context.remove_bits(changed, base, lost)?;
                }
            }
        }
    }
    Ok(())
}

/// Gives the reason of a change that [`mirror`] made, whose hint is given less the first.
pub(crate) fn explain_mirrored(
    fact: Fact,
    sides: [IntVar; 2],
    hint: u64,
    why: &mut Reason,
) -> bool {
    let (changed, other) = (sides[hint as usize], sides[1 - hint as usize]);
    match (fact.floor_of(changed), fact.ceiling_of(changed)) {
        (Some(floor), _) => why.at_least(other, floor),
        (_, Some(ceiling)) => why.at_most(other, ceiling),
        _ => why.add(Fact::not_equal(other, changed.apply(fact.value))),
    }
    fact.relation != Relation::Equal
}
