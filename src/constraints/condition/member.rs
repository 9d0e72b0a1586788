//! A variable lies in a fixed set: domain consistent, in time linear in the set's ranges.

use crate::constraints::linear::Guard;
use crate::fact::Fact;
use crate::propagation::{Builder, Context, Event, Priority, Propagated, Propagator, Setup};
use crate::store::{Conflict, Ranges};
use crate::var::IntVar;

pub(super) fn post_member(builder: &mut Builder, var: IntVar, values: Ranges, guard: Fact) {
    if builder.entails(guard) {
        builder.narrow(|context| context.keep_ranges(var, &values));
    } else if builder.learns() {
        post_clauses(builder, var, &values, guard);
    } else {
        let guard = Guard::new(builder, guard);
        builder.propagator(Member { var, values, guard });
    }
}

/// Rules out each gap of the set or, in a domain that fits a word, each value outside it.
fn post_clauses(builder: &mut Builder, var: IntVar, values: &Ranges, guard: Fact) {
    let Some((min, max)) = values.bounds() else { return builder.clause([!guard]) };
    builder.clause([!guard, Fact::at_least(var, min)]);
    builder.clause([!guard, Fact::at_most(var, max)]);
    if builder.size(var) > 64 {
        for (low, high) in values.gaps() {
            match low == high {
                true => builder.clause([!guard, Fact::not_equal(var, low)]),
                false => {
                    builder.clause([!guard, !Fact::at_least(var, low), !Fact::at_most(var, high)])
                }
            }
        }
    } else if values.gaps().next().is_some() {
        let within = builder.values(var).filter(|value| (min..=max).contains(value));
        let (inside, outside): (Vec<_>, Vec<_>) = within.partition(|&value| values.contains(value));
        outside.into_iter().for_each(|value| builder.clause([!guard, Fact::not_equal(var, value)]));
        builder.clause(inside.into_iter().map(|value| Fact::equal(var, value)).chain([!guard]));
    }
}

#[derive(Clone)]
struct Member {
    var: IntVar,
    values: Ranges,
    guard: Guard,
}

impl Propagator for Member {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch(self.var, Event::Any);
        self.guard.watch(setup);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        if self.guard.is_off(context) {
            return Ok(Propagated::Entailed);
        }
        let meets = |&(low, high): &(i64, i64)| {
            context.next_value(self.var, low).is_some_and(|value| value <= high)
        };
        if !self.values.as_slice().iter().any(meets) {
            return self.guard.turn_off(context);
        }
        if !self.guard.is_on(context) {
            return Ok(Propagated::Fixpoint);
        }
        context.keep_ranges(self.var, &self.values)?;
        Ok(Propagated::Entailed)
    }

    fn priority(&self) -> Priority {
        Priority::Fast
    }
}
