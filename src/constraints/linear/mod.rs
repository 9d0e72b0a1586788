//! Linear sums, and the comparison of one with zero.
//!
//! Each comparison is posted under a *guard*, a fact that must hold for it to apply, which gives
//! half-reification. Two halves with opposite guards make full reification.

mod domain;
mod equal;
mod long;
mod normal;
mod not_equal;
mod short;
mod sum;
#[cfg(test)]
mod tests;

pub(crate) use domain::DomainEquationRule;
pub(crate) use normal::{Comparison, Linear};
pub use sum::{Sum, sum, weighted_sum};

use crate::fact::Fact;
use crate::propagation::{Context, Propagated, Setup};
use crate::store::{Conflict, Store};

/// The fact under which a rule applies, if it does not always.
#[derive(Clone, Copy)]
pub(super) struct Guard(Option<Fact>);

impl Guard {
    pub(super) fn new(store: &Store, fact: Fact) -> Self {
        Self((!store.entails(fact)).then(|| store.as_bound(fact)))
    }

    pub(super) fn watch(self, setup: &mut Setup) {
        self.0.into_iter().for_each(|fact| setup.watch_fact(fact));
    }

    #[inline]
    pub(super) fn is_on(self, store: &Store) -> bool {
        self.0.is_none_or(|fact| store.entails(fact))
    }

    #[inline]
    pub(super) fn is_off(self, store: &Store) -> bool {
        self.0.is_some_and(|fact| store.refutes(fact))
    }

    /// What follows when the rule cannot hold.
    #[inline]
    pub(super) fn turn_off(self, context: &mut Context) -> Result<Propagated, Conflict> {
        let Some(fact) = self.0 else { return context.fail() };
        context.enforce(!fact)?;
        Ok(Propagated::Entailed)
    }
}
