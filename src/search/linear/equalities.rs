//! Equality is transitive. Where Booleans say which variables are equal, as in a clustering, rows for
//! that bound far better than those of the Booleans' own definitions.

use std::collections::BTreeMap;

use super::{Expression, System};
use crate::constraints::{Comparison, GuardedRule, Row, Rule, Test};
use crate::fact::Fact;
use crate::store::Store;
use crate::var::VarId;

/// The pairs of equalities with a variable in common that are looked at.
const MOST_PAIRS: usize = 1 << 16;

impl System {
    /// For each three variables whose equalities all have a fact: no two of those hold without the third.
    pub(crate) fn add_transitivity<'a>(
        &mut self,
        rules: impl Iterator<Item = &'a Rule>,
        store: &Store,
    ) {
        let facts: BTreeMap<_, _> = rules.filter_map(equality).collect();
        let pairs = facts.iter().flat_map(|(&(x, y), &xy)| {
            let later = facts.range((x, y)..).skip(1).take_while(move |(pair, _)| pair.0 == x);
            later.map(move |(&(_, z), &xz)| ((y, z), xy, xz))
        });
        for (far, xy, xz) in pairs.take(MOST_PAIRS) {
            let Some(&yz) = facts.get(&far) else { continue };
            let sides = [xy, xz, yz].map(|fact| self.truth(store, fact));
            let all: Expression = sides.iter().cloned().sum();
            sides.into_iter().for_each(|side| self.at_most_zero(all.clone() - side * 2 - 1));
        }
    }
}

/// Two variables in their order, and the fact that is true exactly where they are equal.
fn equality(rule: &Rule) -> Option<((VarId, VarId), Fact)> {
    let Rule::Guarded(GuardedRule { guard, is_exact, test: Test::Linear(row) }) = rule else {
        return None;
    };
    let Row { terms, comparison, constant: 0, .. } = row else { return None };
    let (&[(x, 1), (y, -1)] | &[(x, -1), (y, 1)]) = &terms[..] else { return None };
    let fact = match comparison {
        Comparison::Equal => *guard,
        Comparison::NotEqual => !*guard,
        Comparison::AtMost => return None,
    };
    (x != y && (*is_exact || *guard == Fact::TRUE)).then_some(((x.min(y), x.max(y)), fact))
}
