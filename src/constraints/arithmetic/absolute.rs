//! Absolute values, in constant time: domain consistent if the magnitudes fit in a word, and
//! bounds consistent otherwise.

use super::extremum::post_maximum;
use crate::constraints::toolkit::{settled, until_stable};
use crate::fact::Fact;
use crate::propagation::{Builder, Context, Event, Priority, Propagated, Propagator, Setup};
use crate::store::Conflict;
use crate::var::IntVar;

pub(super) fn post_absolute(builder: &mut Builder, x: IntVar, magnitude: IntVar) {
    if builder.prepare(|context| narrow_bounds(context, x, magnitude)).is_none() {
        return;
    }
    if builder.learns() {
        post_maximum(builder, vec![x, -x], magnitude);
    } else {
        builder.implies_order(x, magnitude, Fact::TRUE);
        builder.implies_order(-x, magnitude, Fact::TRUE);
        builder.implies_at_most_one_of(magnitude, &[x, -x]);
        let by_values = builder.max(magnitude) < 64;
        builder.propagator(Absolute { x, magnitude, by_values });
    }
}

#[inline]
fn narrow_bounds(context: &mut Context, x: IntVar, magnitude: IntVar) -> Result<(), Conflict> {
    let (min, max) = context.bounds(x);
    context.set_min(magnitude, min.max(-max).max(0))?;
    context.set_max(magnitude, max.max(-min))?;
    let (least, most) = context.bounds(magnitude);
    context.set_min(x, if min > -least { least } else { -most })?;
    context.set_max(x, if max < least { -least } else { most })
}

#[inline]
fn narrow_values(context: &mut Context, x: IntVar, magnitude: IntVar) -> Result<(), Conflict> {
    let reached = context.bits(x, 0) | context.bits(x, -63).reverse_bits();
    let lost = reached & !context.bits(magnitude, 0);
    context.keep_bits(magnitude, 0, reached)?;
    context.remove_bits(x, 0, lost)?;
    context.remove_bits(x, -63, lost.reverse_bits())
}

#[derive(Clone)]
struct Absolute {
    x: IntVar,
    magnitude: IntVar,
    by_values: bool,
}

impl Propagator for Absolute {
    fn setup(&mut self, setup: &mut Setup) {
        let event = if self.by_values { Event::Any } else { Event::Bounds };
        setup.watch_all(&[self.x, self.magnitude], event);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let Self { x, magnitude, by_values } = *self;
        if by_values {
            narrow_values(context, x, magnitude)?;
        } else {
            until_stable(context, |context| narrow_bounds(context, x, magnitude))?;
        }
        settled(context.is_fixed(if by_values { magnitude } else { x }))
    }

    fn priority(&self) -> Priority {
        Priority::Fast
    }
}
