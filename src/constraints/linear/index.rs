//! Equations that number pairs, such as `place = 6 * slot + room` or the index of a matrix.
//!
//! Their bounds say little, since one room leaves holes all over the places. For a search that
//! learns they are also posted as clauses, which are domain consistent.

use crate::constraints::toolkit::post_channel;
use crate::fact::Fact;
use crate::propagation::Builder;
use crate::sorting::Arrange;
use crate::store::Ranges;
use crate::var::{IntVar, ModelId, VarId};

/// The most pairs for which the clauses are posted. Each change of a part visits a row of them.
const MOST_PAIRS: u64 = 1 << 10;

/// Posts the clauses, if `sum of terms = bound` gives each pair of values of two variables its own number.
pub(super) fn post_numbering(builder: &mut Builder, terms: &[(i128, VarId)], bound: i128) {
    let Ok(mut terms) = <[_; 3]>::try_from(terms) else { return };
    terms.arrange_by_key(|&(factor, id)| (factor.abs() > 1, !builder.domain(id).size()));
    let [(sign, number), (a, x), (b, y)] =
        terms.map(|(factor, id)| (factor, IntVar::new(id, ModelId::ANY)));
    let span =
        |factor: i128, var| factor.abs() * i128::from(builder.max(var).abs_diff(builder.min(var)));
    let pairs = builder.size(x).saturating_mul(builder.size(y));
    let is_numbering = sign.abs() == 1 && (a.abs() > span(b, y) || b.abs() > span(a, x));
    if !is_numbering || pairs > MOST_PAIRS || !builder.decomposes(6 * pairs as usize) {
        return;
    }
    let mut rows = Vec::new();
    for first in builder.values(x) {
        for second in builder.values(y) {
            let value = sign * (bound - a * i128::from(first) - b * i128::from(second));
            rows.push([first, second, value as i64]);
        }
    }
    builder.narrow(|context| {
        context.keep_ranges(number, &Ranges::of_values(rows.iter().map(|row| row[2])))
    });
    for (part, at) in [(x, 0), (y, 1)] {
        post_channel(
            builder,
            part,
            rows.iter().map(|row| (row[at], Fact::equal(number, row[2]))).collect(),
        );
    }
}
