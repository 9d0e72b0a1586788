//! The distance between two variables whose values fit one word together: domain consistent, with a
//! few shifts for each distance left.

use crate::constraints::toolkit::settled;
use crate::propagation::{Context, Event, Priority, Propagated, Propagator, Setup};
use crate::store::{Conflict, ones};
use crate::var::IntVar;

#[derive(Clone)]
pub(super) struct Distance {
    pub(super) x: IntVar,
    pub(super) y: IntVar,
    pub(super) gap: IntVar,
    /// No value of `x` or `y` is below this, or 64 or more above it.
    pub(super) base: i64,
}

impl Propagator for Distance {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&[self.x, self.y, self.gap], Event::Any);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let Self { x, y, gap, base } = *self;
        let (xs, ys) = (context.bits(x, base), context.bits(y, base));
        let (mut near_xs, mut near_ys, mut gaps) = (0, 0, 0);
        for step in ones(context.bits(gap, 0)) {
            let reached = xs << step | xs >> step;
            near_xs |= reached;
            near_ys |= ys << step | ys >> step;
            gaps |= u64::from(reached & ys != 0) << step;
        }
        context.keep_bits(gap, 0, gaps)?;
        context.keep_bits(x, base, near_ys)?;
        context.keep_bits(y, base, near_xs)?;
        settled(gaps.is_power_of_two() && (context.is_fixed(x) || context.is_fixed(y)))
    }

    fn priority(&self) -> Priority {
        Priority::Fast
    }
}
