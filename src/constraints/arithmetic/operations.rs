//! Products, quotients and remainders: interval reasoning on the bounds, for each pair of signs
//! that the operands can have. Constant time a pass.

use std::marker::PhantomData;

use super::signs::{Span, Support};
use crate::constraints::toolkit::{settled, until_stable};
use crate::fact::Fact;
use crate::propagation::{Context, Event, Priority, Propagated, Propagator, Reason, Setup};
use crate::store::{Conflict, Past};
use crate::var::IntVar;

/// An operation `x . y = z`, as it acts on magnitudes.
pub(super) trait Magnitudes: Clone + Send + Sync + 'static {
    /// Whether a negative `y` negates the result. A negative `x` always does.
    const FOLLOWS_Y: bool = true;

    /// Narrows `x`, `y` and `z`. It is exact where `x` and `y` are single values.
    fn narrow(spans: [Span; 3]) -> Option<[Span; 3]>;

    /// As [`Propagator::explain`], where no operand is negative at the root.
    fn explain(_vars: [IntVar; 3], _fact: Option<Fact>, _past: &Past, _why: &mut Reason) -> bool {
        false
    }
}

#[derive(Clone)]
pub(super) struct Product;

impl Magnitudes for Product {
    #[inline]
    fn narrow([x, y, z]: [Span; 3]) -> Option<[Span; 3]> {
        let x = factor(x, y, z)?;
        let y = factor(y, x, z)?;
        Some([x, y, z.within(x.low.saturating_mul(y.low), x.high.saturating_mul(y.high))?])
    }

    /// With the fact taken to be false, the bounds of the factors miss those of the product.
    fn explain(vars: [IntVar; 3], fact: Option<Fact>, past: &Past, why: &mut Reason) -> bool {
        // Negating the views turns "the product is too small" into "too large".
        [1, -1].into_iter().any(|sign: i64| {
            let sides = [vars[0] * sign, vars[1] * sign, vars[2] * -sign];
            let supposed = |side: IntVar| {
                fact.and_then(|fact| fact.ceiling_of(side)).map(|ceiling| ceiling + 1)
            };
            let [x, y, z] = sides.map(|side| supposed(side).unwrap_or(past.min(side).into()));
            let product = x.saturating_mul(y).saturating_mul(sign.into());
            if product.saturating_add(z) <= 0
                || [x, y].iter().any(|&factor| factor * i128::from(sign) < 0)
            {
                return false;
            }
            // A factor of zero needs no bound on the other.
            let bounds = [
                (y != 0 || x == 0).then_some(x),
                (x != 0).then_some(y),
                Some(1_i128.saturating_sub(product)),
            ];
            for (side, bound) in
                sides.into_iter().zip(bounds).filter(|&(side, _)| supposed(side).is_none())
            {
                bound.inspect(|&bound| why.at_least(side, bound));
            }
            true
        })
    }
}

/// The part of `x` that `y` can multiply into `product`. It divides only where a bound moves.
#[inline]
fn factor(mut x: Span, y: Span, product: Span) -> Option<Span> {
    if x.low.saturating_mul(y.high) < product.low {
        x.low = (product.low - 1).checked_div(y.high)? + 1;
    }
    if x.high.saturating_mul(y.low) > product.high {
        x.high = product.high / y.low;
    }
    (x.low <= x.high).then_some(x)
}

#[derive(Clone)]
pub(super) struct Quotient;

impl Magnitudes for Quotient {
    #[inline]
    fn narrow([x, y, z]: [Span; 3]) -> Option<[Span; 3]> {
        let y =
            y.within(x.low / (z.high + 1) + 1, x.high.checked_div(z.low).unwrap_or(u64::MAX))?;
        let z = z.within(x.low / y.high, x.high / y.low)?;
        let x = x.within(z.low.saturating_mul(y.low), (z.high + 1).saturating_mul(y.high) - 1)?;
        Some([x, y, z])
    }
}

#[derive(Clone)]
pub(super) struct Remainder;

impl Magnitudes for Remainder {
    const FOLLOWS_Y: bool = false;

    #[inline]
    fn narrow([x, y, z]: [Span; 3]) -> Option<[Span; 3]> {
        let y = y.within(z.low + 1, u64::MAX)?;
        let z = z.within(0, x.high.min(y.high - 1))?;
        // `x - z` is `y` times some quotient.
        let multiple = Span { low: x.low.saturating_sub(z.high), high: x.high - z.low };
        let quotient = Span { low: x.low / y.high, high: x.high / y.low };
        let [_, y, multiple] = Product::narrow([quotient, y, multiple])?;
        let x = x.within(multiple.low + z.low, multiple.high + z.high)?;
        Some([x, y, z.within(x.low.saturating_sub(multiple.high), x.high - multiple.low)?])
    }
}

#[derive(Clone)]
pub(super) struct Operation<M> {
    vars: [IntVar; 3],
    magnitudes: PhantomData<M>,
}

impl<M: Magnitudes> Operation<M> {
    pub(super) fn new(vars: [IntVar; 3]) -> Self {
        Self { vars, magnitudes: PhantomData }
    }

    /// The spans left when the variables have these signs.
    #[inline]
    fn quadrant([x, y, z]: [(i64, i64); 3], negative: [bool; 3]) -> Option<[Span; 3]> {
        let (x, y) = (Span::of_operand(x, negative[0])?, Span::of_operand(y, negative[1])?);
        M::narrow([x, y, Span::of(z, negative[2])?])
    }

    #[inline]
    fn pass(&self, context: &mut Context) -> Result<(), Conflict> {
        let [x, y, z] = self.vars;
        let bounds = [context.bounds(x), context.bounds(y), context.bounds(z)];
        if bounds[0].0 >= 0 && bounds[1].0 >= 0 {
            let Some(spans) = Self::quadrant(bounds, [false; 3]) else { return context.fail() };
            return (0..3).try_for_each(|at| spans[at].keep(context, self.vars[at]));
        }
        let mut supports = [Support::default(); 3];
        for (x, y) in [(false, false), (false, true), (true, false), (true, true)] {
            let negative = [x, y, x != (y && M::FOLLOWS_Y)];
            if let Some(spans) = Self::quadrant(bounds, negative) {
                (0..3).for_each(|at| supports[at].add(spans[at], negative[at]));
            }
        }
        (0..3).try_for_each(|at| supports[at].keep(context, self.vars[at]))
    }
}

impl<M: Magnitudes> Propagator for Operation<M> {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.vars, Event::Bounds);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        until_stable(context, |context| self.pass(context))?;
        let [x, y, _] = self.vars.map(|var| context.value(var));
        // Dividing by zero has failed by now, so a zero operand settles any of the operations.
        let is_zero = x == Some(0) || y == Some(0);
        settled(is_zero || (x.is_some() && y.is_some()))
    }

    fn priority(&self) -> Priority {
        Priority::Fast
    }

    fn explain(&self, fact: Option<Fact>, _: u64, past: &Past, why: &mut Reason) -> bool {
        self.vars[..2].iter().all(|&var| past.root_bounds(var).0 >= 0)
            && M::explain(self.vars, fact, past, why)
    }
}
