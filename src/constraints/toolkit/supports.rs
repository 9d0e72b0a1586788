//! Clauses that tie the values of a variable to facts, for a search that learns.

use crate::fact::Fact;
use crate::propagation::Builder;
use crate::sorting::Arrange;
use crate::var::IntVar;

/// Lets a variable take a value only if one of the facts that are listed with it is true. Values
/// that are not listed are left alone.
pub(crate) fn post_supports(builder: &mut Builder, var: IntVar, mut supports: Vec<(i64, Fact)>) {
    supports.arrange_by_key(|support| support.0);
    for group in supports.chunk_by(|a, b| a.0 == b.0) {
        let facts = group.iter().map(|support| support.1);
        builder.clause(facts.chain([Fact::not_equal(var, group[0].0)]));
    }
}

/// Has each fact imply the value that it is listed with, and each listed value one of its facts.
pub(crate) fn post_channel(builder: &mut Builder, var: IntVar, pairs: Vec<(i64, Fact)>) {
    pairs.iter().for_each(|&(value, fact)| builder.clause([!fact, Fact::equal(var, value)]));
    post_supports(builder, var, pairs);
}
