//! Absolute values, in constant time: domain consistent once the magnitudes lie within 64 of each
//! other, and bounds consistent until then.

use super::signs::{Span, Support};
use crate::constraints::toolkit::{settled, until_stable};
use crate::propagation::{Context, Event, Priority, Propagated, Propagator, Setup};
use crate::store::Conflict;
use crate::var::IntVar;

#[derive(Clone)]
pub(super) struct Absolute {
    pub(super) x: IntVar,
    pub(super) magnitude: IntVar,
}

impl Absolute {
    fn is_narrow(&self, context: &Context) -> bool {
        let (min, max) = context.bounds(self.magnitude);
        min >= 0 && max - min < 64 && max <= i64::MAX - 63
    }

    fn narrow_bounds(&self, context: &mut Context) -> Result<(), Conflict> {
        let (mut signed, mut unsigned) = (Support::default(), Support::default());
        let Some(limit) = Span::of(context.bounds(self.magnitude), false) else {
            return context.fail();
        };
        for negative in [false, true] {
            let side = Span::of_operand(context.bounds(self.x), negative);
            if let Some(span) = side.and_then(|side| side.within(limit.low, limit.high)) {
                signed.add(span, negative);
                unsigned.add(span, false);
            }
        }
        signed.keep(context, self.x)?;
        unsigned.keep(context, self.magnitude)
    }

    fn narrow_values(&self, context: &mut Context) -> Result<(), Conflict> {
        let Self { x, magnitude } = *self;
        let (least, most) = context.bounds(magnitude);
        let mirror = -least - 63;
        let reached = context.bits(x, least) | context.bits(x, mirror).reverse_bits();
        let kept = reached & context.bits(magnitude, least);
        context.keep_bits(magnitude, least, kept)?;
        context.set_min(x, -most)?;
        context.set_max(x, most)?;
        if least > 0 {
            context.remove_range(x, 1 - least, least - 1)?;
        }
        context.remove_bits(x, least, reached & !kept)?;
        context.remove_bits(x, mirror, (reached & !kept).reverse_bits())
    }
}

impl Propagator for Absolute {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&[self.x, self.magnitude], Event::Any);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        if !self.is_narrow(context) {
            until_stable(context, |context| self.narrow_bounds(context))?;
        }
        if !self.is_narrow(context) {
            return settled(context.is_fixed(self.x));
        }
        self.narrow_values(context)?;
        settled(context.is_fixed(self.magnitude))
    }

    fn priority(&self) -> Priority {
        Priority::Fast
    }
}
