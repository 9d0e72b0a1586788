//! Powers: interval reasoning with integer roots, for each exponent within its bounds.
//!
//! Below 0 and above 63 only an exponent's parity matters, so a pass tries at most 68.

use super::signs::{Span, Support};
use crate::constraints::toolkit::{settled, until_stable};
use crate::propagation::{Context, Event, Priority, Propagated, Propagator, Setup};
use crate::store::Conflict;
use crate::var::IntVar;

/// The base, the exponent and the power.
#[derive(Clone)]
pub(super) struct Power(pub(super) [IntVar; 3]);

/// The largest number whose power is at most `limit`.
fn root(limit: u64, exponent: u32) -> u64 {
    if exponent <= 2 {
        return if exponent == 1 { limit } else { limit.isqrt() };
    }
    let fits = |base: u64| base.checked_pow(exponent).is_some_and(|power| power <= limit);
    let estimate = (limit as f64).powf(f64::from(exponent).recip()) as u64;
    (0..=estimate + 1).rev().find(|&base| fits(base)).unwrap_or(0)
}

/// Narrows the magnitudes of a base and of its power, for an exponent above zero.
fn raise(mut base: Span, exponent: u32, power: Span) -> Option<(Span, Span)> {
    if base.low.saturating_pow(exponent) < power.low {
        base = base.within(root(power.low - 1, exponent) + 1, u64::MAX)?;
    }
    if base.high.saturating_pow(exponent) > power.high {
        base = base.within(0, root(power.high, exponent))?;
    }
    Some((base, power.within(base.low.pow(exponent), base.high.pow(exponent))?))
}

/// The ways in which magnitudes of a base can give those of a power.
fn ways(base: Span, exponent: i64, power: Span) -> [Option<(Span, Span)>; 2] {
    let giving = |low, high, result| base.within(low, high).zip(power.within(result, result));
    match exponent {
        ..0 => [giving(1, 1, 1), giving(2, u64::MAX, 0)],
        0 => [giving(0, u64::MAX, 1), None],
        1.. => [raise(base, exponent.min(64) as u32, power), None],
    }
}

impl Power {
    fn pass(&self, context: &mut Context) -> Result<(), Conflict> {
        let [base, exponent, power] = self.0;
        let (bases, powers) = (context.bounds(base), context.bounds(power));
        if let (0.., Some(exponent @ 1..64)) = (bases.0, context.value(exponent)) {
            let spans = Span::of(bases, false).zip(Span::of(powers, false));
            let raised = spans.and_then(|(bases, powers)| raise(bases, exponent as u32, powers));
            let Some((bases, powers)) = raised else { return context.fail() };
            bases.keep(context, base)?;
            return powers.keep(context, power);
        }
        let (mut base_support, mut power_support) = (Support::default(), Support::default());
        let mut gather = |exponent: i64| {
            let mut is_supported = false;
            for negative in [false, true] {
                let flips = negative && exponent % 2 != 0;
                let spans = Span::of_operand(bases, negative).zip(Span::of(powers, flips));
                let found = spans.into_iter().flat_map(|(base, power)| ways(base, exponent, power));
                for (base, power) in found.flatten() {
                    base_support.add(base, negative);
                    power_support.add(power, flips);
                    is_supported = true;
                }
            }
            is_supported
        };
        let (min, max) = context.bounds(exponent);
        let small = (min.max(0)..=max.min(63)).map(|exponent| (exponent, exponent));
        for (low, high) in small.chain([(min, max.min(-1)), (min.max(64), max)]) {
            if low <= high && !(gather(low) | (low < high && gather(low + 1))) {
                context.remove_range(exponent, low, high)?;
            }
        }
        base_support.keep(context, base)?;
        power_support.keep(context, power)
    }
}

impl Propagator for Power {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.0, Event::Bounds);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        until_stable(context, |context| self.pass(context))?;
        settled(context.is_fixed(self.0[0]) && context.is_fixed(self.0[1]))
    }

    fn priority(&self) -> Priority {
        Priority::Fast
    }
}
