//! `sum <= bound` and `sum = bound`, added up afresh on each run: bounds consistent over the
//! reals, in linear time.

use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use super::Guard;
use crate::propagation::{Context, Event, Priority, Propagated, Propagator, Remainder, Setup};
use crate::store::{Conflict, Store};
use crate::var::{IntVar, ModelId, VarId};

/// `i64` or `i128`, whichever holds a sum.
pub(super) trait Number:
    Copy
    + Ord
    + Send
    + Sync
    + 'static
    + From<i64>
    + Into<i128>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Rem<Output = Self>
    + Neg<Output = Self>
{
    const ZERO: Self;

    /// A value that is known to fit.
    fn narrowed(wide: i128) -> Self;
}

impl Number for i64 {
    const ZERO: Self = 0;

    fn narrowed(wide: i128) -> Self {
        wide as i64
    }
}

impl Number for i128 {
    const ZERO: Self = 0;

    fn narrowed(wide: i128) -> Self {
        wide
    }
}

/// A coefficient times a variable.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term<N> {
    pub(super) factor: N,
    pub(super) id: VarId,
}

impl<N: Number> Term<N> {
    /// The variable, negated if it lowers the sum.
    pub(super) fn direction(self) -> IntVar {
        IntVar::new(self.id, ModelId::ANY) * if self.factor > N::ZERO { 1 } else { -1 }
    }

    #[inline]
    pub(super) fn range(self, store: &Store) -> (N, N) {
        let domain = store.domain(self.id);
        let (a, b) = (self.factor * domain.min.into(), self.factor * domain.max.into());
        (a.min(b), a.max(b))
    }

    #[inline]
    pub(super) fn negated(self) -> Self {
        Self { factor: -self.factor, ..self }
    }

    /// Keeps the term within `slack` of its smallest value. The slack is less than its span.
    #[inline]
    pub(super) fn cap(self, store: &mut Store, slack: N) -> Result<(), Conflict> {
        let size = self.factor.max(-self.factor);
        let steps = if size == 1.into() { slack } else { slack / size }.into() as u64;
        let domain = store.domain(self.id);
        if self.factor > N::ZERO {
            store.lower_max(self.id, domain.min.wrapping_add_unsigned(steps))
        } else {
            store.raise_min(self.id, domain.max.wrapping_sub_unsigned(steps))
        }
    }

    /// Narrows a term of range `low..=high` in a sum that may rise by `up` from its least and fall
    /// by `down` from its most. Returns the term's new range.
    #[inline]
    pub(super) fn fit(
        self,
        store: &mut Store,
        (low, high): (N, N),
        up: N,
        down: N,
    ) -> Result<(N, N), Conflict> {
        if high - low > up {
            self.cap(store, up)?;
        }
        let (least, most) = self.range(store);
        // The slack below is measured from the old top, which has perhaps just moved.
        let down = down - (high - most);
        if down < N::ZERO {
            return Err(Conflict(()));
        }
        if most - least > down {
            self.negated().cap(store, down)?;
            return Ok(self.range(store));
        }
        Ok((least, most))
    }
}

/// The remainder of a comparison: what the fixed terms leave of the bound, unless it cannot be broken.
#[inline]
pub(super) fn write_rest<N: Number>(
    store: &Store,
    terms: impl Iterator<Item = Term<N>>,
    bound: N,
    guard: Guard,
    is_at_most: bool,
    remainder: &mut Remainder,
) -> bool {
    let (mut rest, mut most) = (bound, N::ZERO);
    for term in terms {
        let (low, high) = term.range(store);
        if low == high { rest = rest - low } else { most = most + high }
    }
    if guard.is_off(store) || is_at_most && most <= rest {
        return remainder.settle();
    }
    remainder.push(rest);
    true
}

#[derive(Clone)]
pub(super) struct Short<N, Terms, const EQUAL: bool> {
    terms: Terms,
    bound: N,
    guard: Guard,
}

impl<N: Number, Terms: AsRef<[Term<N>]>, const EQUAL: bool> Short<N, Terms, EQUAL> {
    pub(super) fn new(terms: Terms, bound: N, guard: Guard) -> Self {
        Self { terms, bound, guard }
    }

    #[inline]
    fn cap_terms(&self, store: &mut Store, slack: N) -> Result<Propagated, Conflict> {
        let mut most = N::ZERO;
        for term in self.terms.as_ref() {
            let (low, high) = term.range(store);
            if high - low > slack {
                term.cap(store, slack)?;
            }
            most = most + term.range(store).1;
        }
        Ok(if most <= self.bound { Propagated::Entailed } else { Propagated::Fixpoint })
    }

    #[inline]
    fn fit_terms(
        &self,
        context: &mut Context,
        mut up: N,
        mut down: N,
    ) -> Result<Propagated, Conflict> {
        loop {
            let mut widest = N::ZERO;
            for term in self.terms.as_ref() {
                let (mut low, mut high) = term.range(context);
                if high - low > up.min(down) {
                    let (least, most) = term.fit(context.raw(), (low, high), up, down)?;
                    (up, down) = (up - (least - low), down - (high - most));
                    (low, high) = (least, most);
                    if up < N::ZERO {
                        return context.fail();
                    }
                }
                widest = widest.max(high - low);
            }
            if widest <= up.min(down) {
                return Ok(if widest == N::ZERO {
                    Propagated::Entailed
                } else {
                    Propagated::Fixpoint
                });
            }
            context.check_limits(self.terms.as_ref().len())?;
        }
    }
}

impl<N, Terms, const EQUAL: bool> Propagator for Short<N, Terms, EQUAL>
where
    N: Number,
    Terms: AsRef<[Term<N>]> + Clone + Send + Sync + 'static,
{
    fn setup(&mut self, setup: &mut Setup) {
        for term in self.terms.as_ref() {
            setup.watch(term.direction(), if EQUAL { Event::Bounds } else { Event::Min });
        }
        self.guard.watch(setup);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        if self.guard.is_off(context) {
            return Ok(Propagated::Entailed);
        }
        let (mut up, mut down, mut widest) = (self.bound, -self.bound, N::ZERO);
        for term in self.terms.as_ref() {
            let (low, high) = term.range(context);
            (up, down, widest) = (up - low, down + high, widest.max(high - low));
        }
        let slack = if EQUAL { up.min(down) } else { up };
        if slack < N::ZERO {
            self.guard.turn_off(context)
        } else if if EQUAL { widest == N::ZERO } else { down <= N::ZERO } {
            Ok(Propagated::Entailed)
        } else if widest <= slack || !self.guard.is_on(context) {
            Ok(Propagated::Fixpoint)
        } else if EQUAL {
            self.fit_terms(context, up, down)
        } else {
            self.cap_terms(context.raw(), up)
        }
    }

    fn priority(&self) -> Priority {
        if self.terms.as_ref().len() <= 3 { Priority::Fast } else { Priority::Normal }
    }

    fn remainder(&self, store: &Store, remainder: &mut Remainder) -> bool {
        let terms = self.terms.as_ref().iter().copied();
        write_rest(store, terms, self.bound, self.guard, !EQUAL, remainder)
    }
}
