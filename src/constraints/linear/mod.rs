//! Linear sums, and the comparison of one with zero.
//!
//! Each comparison is posted under a *guard*, a fact that must hold for it to apply, which gives
//! half-reification. Two halves with opposite guards make full reification.

mod domain;
mod equal;
mod index;
mod long;
mod mirror;
mod normal;
mod not_equal;
mod reasons;
mod short;
mod sum;
mod term;
#[cfg(test)]
mod tests;

pub(crate) use domain::DomainEquationRule;
pub(super) use mirror::{are_apart, explain_apart, explain_mirrored, mirror};
pub(crate) use normal::{Comparison, Linear, gcd};
pub(crate) use sum::Subexpression;
pub use sum::{Sum, sum, weighted_sum};

use crate::fact::Fact;
use crate::propagation::{Context, Propagated, Reason, Setup};
use crate::store::{Conflict, Store};

/// The fact under which a rule applies, if it does not always.
#[derive(Clone, Copy)]
pub(super) struct Guard(Option<Fact>);

impl Guard {
    /// The hint of turning the guard off.
    const TURNED_OFF: u64 = u64::MAX;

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
        context.hint(Self::TURNED_OFF);
        context.enforce(!fact)?;
        Ok(Propagated::Entailed)
    }

    /// Adds the guard to a reason, unless it is turning it off that is to be explained. Returns
    /// what is left to explain: a change, or else that the rule cannot hold.
    #[inline]
    pub(super) fn explain(self, fact: Option<Fact>, hint: u64, why: &mut Reason) -> Option<Fact> {
        if hint == Self::TURNED_OFF {
            return None;
        }
        why.facts.extend(self.0);
        fact
    }
}
