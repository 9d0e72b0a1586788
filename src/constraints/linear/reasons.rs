//! The reasons of `sum <= bound` and `sum = bound`: the other terms' bounds, made as weak as the
//! slack allows.

use super::Guard;
use super::term::{Number, Term};
use crate::fact::{Fact, Relation};
use crate::propagation::Reason;
use crate::store::Past;

/// Explains a bound on a term, that the guard is off, or a failure. The `terms` are the widest first.
pub(super) fn explain_sum<N: Number>(
    terms: impl DoubleEndedIterator<Item = Term<N>> + Clone,
    (bound, is_equation, guard): (N, bool, Guard),
    (fact, hint): (Option<Fact>, u64),
    past: &Past,
    why: &mut Reason,
) -> bool {
    let bounded = guard.explain(fact, hint, why);
    let negated = terms.clone().map(Term::negated);
    explain_excess(terms, bound, bounded, past, why)
        || (is_equation && explain_excess(negated, -bound, bounded, past, why))
}

/// Gives bounds under which the sum passes its bound unless `bounded` is true, if there are any.
fn explain_excess<N: Number>(
    terms: impl DoubleEndedIterator<Item = Term<N>>,
    bound: N,
    bounded: Option<Fact>,
    past: &Past,
    why: &mut Reason,
) -> bool {
    // Each term that has risen since the root, with its bound and how far it has risen.
    let mut risen = smallvec::SmallVec::<[(Term<N>, i64, N); 16]>::new();
    let mut slack = -bound - 1.into();
    // Small terms are looked at first, so that the slack pays for leaving many of them out.
    for term in terms.rev() {
        let lowest = |(min, max): (i64, i64)| if term.factor > N::ZERO { min } else { max };
        let value = match bounded.filter(|fact| fact.id == term.id) {
            Some(fact) if (fact.relation == Relation::AtMost) != (term.factor > N::ZERO) => {
                return false;
            }
            Some(fact) => (!fact).value,
            None => {
                let (value, root) =
                    (lowest(past.raw_bounds(term.id)), lowest(past.raw_root_bounds(term.id)));
                if value != root {
                    risen.push((
                        term,
                        value,
                        term.factor * N::from(value) - term.factor * root.into(),
                    ));
                }
                value
            }
        };
        slack = slack + term.factor * value.into();
    }
    if slack < N::ZERO {
        return false;
    }
    if slack > N::ZERO {
        risen.retain(|&mut (_, _, rise)| {
            let is_needed = rise > slack;
            slack = if is_needed { slack } else { slack - rise };
            is_needed
        });
    }
    for (term, mut value, _) in risen {
        if slack >= term.factor.max(-term.factor) {
            let steps = slack / term.factor;
            value = (N::from(value) - steps).into() as i64;
            slack = slack - steps * term.factor;
        }
        let relation = if term.factor > N::ZERO { Relation::AtLeast } else { Relation::AtMost };
        why.add(Fact::raw(term.id, relation, value));
    }
    true
}
