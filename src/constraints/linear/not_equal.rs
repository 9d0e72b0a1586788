//! `sum != bound`: waits until one variable is open, and removes a value from it. Domain
//! consistent, in linear time.

use super::Guard;
use super::short::write_rest;
use super::term::{Number, Term};
use crate::constraints::toolkit::Sweep;
use crate::fact::Fact;
use crate::propagation::{
    Context, Event, Priority, Propagated, Propagator, Reason, Remainder, Setup,
};
use crate::store::{Conflict, Past, Store};

#[derive(Clone)]
pub(super) struct NotEqual<N> {
    pub(super) terms: Vec<Term<N>>,
    pub(super) bound: N,
    pub(super) guard: Guard,
    pub(super) sweep: Sweep,
}

impl<N: Number> Propagator for NotEqual<N> {
    fn setup(&mut self, setup: &mut Setup) {
        self.terms.iter().for_each(|term| setup.watch(term.direction(), Event::Fixed));
        self.guard.watch(setup);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        if self.guard.is_off(context) {
            return Ok(Propagated::Entailed);
        }
        if self
            .sweep
            .counts(self.terms.len(), 2, |at| !context.domain(self.terms[at].id).is_fixed())
        {
            return Ok(Propagated::Fixpoint);
        }
        let (mut rest, mut open) = (self.bound, None);
        for term in &self.terms {
            let domain = context.domain(term.id);
            if domain.is_fixed() {
                rest = rest - term.factor * domain.min.into();
            } else if open.replace(term).is_some() {
                return Ok(Propagated::Fixpoint);
            }
        }
        let Some(&Term { factor, id }) = open else {
            return if rest == N::ZERO {
                self.guard.turn_off(context)
            } else {
                Ok(Propagated::Entailed)
            };
        };
        let is_unit = factor.max(-factor) == 1.into();
        let quotient = if is_unit { rest * factor } else { rest / factor };
        let value = i64::try_from(quotient.into()).ok().filter(|_| quotient * factor == rest);
        match value.filter(|&value| context.has(id, value)) {
            Some(_) if !self.guard.is_on(context) => return Ok(Propagated::Fixpoint),
            Some(value) => context.raw().exclude(id, value)?,
            None => {}
        }
        Ok(Propagated::Entailed)
    }

    fn priority(&self) -> Priority {
        Priority::Fast
    }

    fn remainder(&self, store: &Store, remainder: &mut Remainder) -> bool {
        write_rest(store, self.terms.iter().copied(), self.bound, self.guard, false, remainder)
    }

    fn explain(&self, fact: Option<Fact>, hint: u64, past: &Past, why: &mut Reason) -> bool {
        let open = self.guard.explain(fact, hint, why).map(|fact| fact.id);
        let others = self.terms.iter().filter(|term| Some(term.id) != open);
        others.for_each(|term| why.add_domain(past, term.direction()));
        true
    }
}
