//! Reasoning on each sign apart, so that an operation need only be understood on magnitudes.

use crate::propagation::Context;
use crate::store::Conflict;
use crate::var::IntVar;

/// The magnitudes `low..=high`. A bound that overflows saturates, which is beyond every value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Span {
    pub(super) low: u64,
    pub(super) high: u64,
}

impl Span {
    /// The magnitudes of the values within the bounds that are at most zero, or else at least zero.
    #[inline]
    pub(super) fn of((min, max): (i64, i64), negative: bool) -> Option<Self> {
        let (low, high) = if negative { (-max, -min) } else { (min, max) };
        (high >= 0).then_some(Self { low: low.max(0) as u64, high: high as u64 })
    }

    /// As [`of`](Self::of), but zero counts as positive only.
    #[inline]
    pub(super) fn of_operand(bounds: (i64, i64), negative: bool) -> Option<Self> {
        Self::of(bounds, negative)?.within(negative.into(), u64::MAX)
    }

    /// Narrows a variable to these magnitudes, taken as positive.
    #[inline]
    pub(super) fn keep(self, context: &mut Context, var: IntVar) -> Result<(), Conflict> {
        context.set_min(var, self.low)?;
        context.set_max(var, self.high)
    }

    /// The part between two limits, if there is any.
    #[inline]
    pub(super) fn within(self, low: u64, high: u64) -> Option<Self> {
        let (low, high) = (self.low.max(low), self.high.min(high));
        (low <= high).then_some(Self { low, high })
    }
}

/// Gathers the spans in which a variable has support.
#[derive(Clone, Copy, Default)]
pub(super) struct Support {
    negative: Option<Span>,
    positive: Option<Span>,
}

impl Support {
    /// Between bounds this far apart, a gap that kept growing would leave a trail of many holes.
    const WIDEST_CUT: u64 = 4096;

    #[inline]
    pub(super) fn add(&mut self, span: Span, negative: bool) {
        let side = if negative { &mut self.negative } else { &mut self.positive };
        let old = side.unwrap_or(span);
        *side = Some(Span { low: old.low.min(span.low), high: old.high.max(span.high) });
    }

    /// Narrows the variable to what was gathered.
    #[inline]
    pub(super) fn keep(self, context: &mut Context, var: IntVar) -> Result<(), Conflict> {
        let below = self.negative.map(|span| (-(span.high as i64), -(span.low as i64)));
        let above = self.positive.map(|span| (span.low as i64, span.high as i64));
        let (Some(below), Some(above)) = (below.or(above), above.or(below)) else {
            return context.fail();
        };
        context.set_min(var, below.0)?;
        context.set_max(var, above.1)?;
        if below.1 >= above.0 {
            Ok(())
        } else if above.1.abs_diff(below.0) < Self::WIDEST_CUT {
            context.remove_range(var, below.1 + 1, above.0 - 1)
        } else if below.1 < 0 && above.0 > 0 {
            context.remove(var, 0)
        } else {
            Ok(())
        }
    }
}
