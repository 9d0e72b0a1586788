//! Lexicographic order and value precedence as chains of Booleans, for a search that learns.

use crate::constraints::Comparison;
use crate::constraints::toolkit::{new_precedence, post_sum};
use crate::fact::Fact;
use crate::propagation::Builder;
use crate::var::IntVar;

/// Each pair is compared unless an earlier one has settled the order.
pub(super) fn post_lex_chain(builder: &mut Builder, xs: &[IntVar], ys: &[IntVar], strict: bool) {
    let mut is_unsettled = Fact::TRUE;
    for (&x, &y) in xs.iter().zip(ys) {
        post_sum(builder, &(x - y), Comparison::AtMost, is_unsettled);
        let (is_less, goes_on) = (new_precedence(builder, x, 1.into(), y), builder.boolean());
        builder.clause([!is_unsettled, is_less, goes_on]);
        is_unsettled = goes_on;
    }
    if strict {
        builder.clause([!is_unsettled]);
    }
}

/// Each value of the chain is taken only once the one before it has been seen.
pub(super) fn post_precedence_chain(builder: &mut Builder, chain: &[i64], vars: &[IntVar]) {
    for pair in chain.windows(2) {
        let mut is_seen = Fact::FALSE;
        for &var in vars {
            builder.clause([Fact::not_equal(var, pair[1]), is_seen]);
            let takes = Fact::equal(var, pair[0]);
            if builder.entails(takes) {
                break;
            } else if !builder.refutes(takes) {
                let by_now = builder.boolean();
                builder.clause([!by_now, is_seen, takes]);
                builder.clause([by_now, !is_seen]);
                builder.clause([by_now, !takes]);
                is_seen = by_now;
            }
        }
    }
}
