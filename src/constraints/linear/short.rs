//! `sum <= bound` and `sum = bound`, added up afresh on each run: bounds consistent over the
//! reals, in linear time.

use super::Guard;
use super::reasons::explain_sum;
use super::term::{Number, Term};
use crate::fact::Fact;
use crate::propagation::{
    Context, Event, Priority, Propagated, Propagator, Reason, Remainder, Setup,
};
use crate::store::{Conflict, Past, Store};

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

    fn explain(&self, fact: Option<Fact>, hint: u64, past: &Past, why: &mut Reason) -> bool {
        explain_sum(
            self.terms.as_ref().iter().copied(),
            (self.bound, EQUAL, self.guard),
            (fact, hint),
            past,
            why,
        )
    }
}
