//! The sums and clauses into which rules are decomposed, mostly for a search that learns.

use crate::constraints::{Comparison, Linear, Sum, sum};
use crate::fact::Fact;
use crate::propagation::Builder;
use crate::store::Ranges;
use crate::var::{IntVar, ModelId};

/// A propagator takes about the memory of this many literals, for [`Builder::decomposes`].
pub(crate) const LITERALS_PER_PROPAGATOR: usize = 16;

/// Up to this many facts exclude each other by a clause for each pair, which is faster than a sum.
const MOST_PAIRED: usize = 8;

/// Compares a sum with zero wherever the guard is true.
pub(crate) fn post_sum(builder: &mut Builder, sum: &Sum, comparison: Comparison, guard: Fact) {
    match Linear::new(builder, sum, comparison) {
        Ok(linear) => linear.post(builder, guard),
        Err(error) => builder.refuse(error),
    }
}

/// The number of the facts that are true.
pub(crate) fn number_of(builder: &mut Builder, facts: impl IntoIterator<Item = Fact>) -> Sum {
    sum(facts.into_iter().map(|fact| builder.indicator(fact)).collect::<Vec<_>>())
}

pub(crate) fn post_at_most_one(builder: &mut Builder, facts: &[Fact]) {
    if facts.len() > MOST_PAIRED {
        let number = number_of(builder, facts.iter().copied());
        return post_sum(builder, &(number - 1), Comparison::AtMost, Fact::TRUE);
    }
    for (at, &fact) in facts.iter().enumerate() {
        facts[..at].iter().for_each(|&other| builder.clause([!fact, !other]));
    }
}

/// A fact that is true only if what begins at `start` and lasts for `length` is over by `next`.
pub(crate) fn new_precedence(
    builder: &mut Builder,
    start: IntVar,
    length: IntVar,
    next: IntVar,
) -> Fact {
    let excess = start + length - next;
    let known = Linear::new(builder, &excess, Comparison::AtMost).ok();
    known.and_then(|linear| linear.as_fact(builder)).unwrap_or_else(|| {
        let holds = builder.boolean();
        post_sum(builder, &excess, Comparison::AtMost, holds);
        holds
    })
}

/// A view that is `var` where the fact is true, and elsewhere `floor`, which is at most `var`.
pub(crate) fn or_else(builder: &mut Builder, var: IntVar, fact: Fact, floor: i64) -> IntVar {
    let (min, max) = builder.bounds(var);
    if builder.entails(fact) {
        return var;
    } else if builder.refutes(fact) || max <= floor {
        return floor.into();
    } else if min == max && floor == 0 {
        let scaled = builder.indicator(fact) * max;
        if scaled.model != ModelId::OVERFLOWED {
            return scaled;
        }
    }
    let either = builder.int_in(&Ranges::new([(floor, floor), (min, max)]));
    post_sum(builder, &(either - var), Comparison::AtMost, Fact::TRUE);
    post_sum(builder, &(var - either), Comparison::AtMost, fact);
    builder.clause([fact, Fact::at_most(either, floor)]);
    either
}

/// A fact that is true exactly where both are.
pub(crate) fn both(builder: &mut Builder, a: Fact, b: Fact) -> Fact {
    match (builder.entails(a), builder.entails(b)) {
        (true, true) => Fact::TRUE,
        (true, false) => b,
        (false, holds) if holds || a == b => a,
        _ => Fact::at_least(builder.conjunction(&[a, b]), 1),
    }
}
