//! Gaussian elimination on the rules that ask for an odd number of true facts.
//!
//! Clauses need exponentially many steps to add such rules up, and this needs a cubic number.

use std::collections::HashMap;

use fixedbitset::FixedBitSet;

use crate::constraints::{GuardedRule, Rule, Test};
use crate::fact::{Fact, Relation};
use crate::random::QuickHash;
use crate::store::Store;

/// Eliminating this many parities over as many facts takes a tenth of a second at worst.
const LARGEST: usize = 4096;
/// A longer consequence seldom propagates.
const LONGEST: usize = 2;

/// The short parities that follow from the model's: contradictions, fixed facts and equivalences.
pub(crate) fn parity_consequences<'a>(
    rules: impl Iterator<Item = &'a Rule>,
    store: &Store,
) -> Vec<Rule> {
    let parities: Vec<Vec<Fact>> = rules.filter_map(literals).take(LARGEST).collect();
    // The facts by their places in a row. Place 0 is set where the number of true ones is odd.
    let (mut atoms, mut places) = (vec![Fact::TRUE], HashMap::<Fact, usize, QuickHash>::default());
    let mut rows: Vec<FixedBitSet> = Vec::new();
    for literals in &parities {
        if atoms.len() + literals.len() > LARGEST {
            continue;
        }
        let mut row = FixedBitSet::with_capacity(LARGEST);
        row.insert(0);
        for &literal in literals {
            if !store.is_undecided(literal) {
                row.set(0, row[0] != store.entails(literal));
                continue;
            }
            let Fact { id, relation, value, .. } = store.as_bound(literal);
            let (literal, is_negated) = (
                Fact::raw(id, relation, value),
                matches!(relation, Relation::AtMost | Relation::NotEqual),
            );
            let atom = if is_negated { !literal } else { literal };
            row.set(0, row[0] != is_negated);
            row.toggle(*places.entry(atom).or_insert_with(|| {
                atoms.push(atom);
                atoms.len() - 1
            }));
        }
        rows.push(row);
    }
    let mut is_changed = vec![false; rows.len()];
    for at in 0..rows.len() {
        let row = rows[at].clone();
        let Some(pivot) = row.ones().find(|&place| place > 0) else { continue };
        for (other, changed) in
            rows.iter_mut().enumerate().filter(|(other, row)| *other != at && row[pivot])
        {
            changed.symmetric_difference_with(&row);
            is_changed[other] = true;
        }
    }
    let is_telling = |row: &FixedBitSet| row.count_ones(1..) <= LONGEST && !row.is_clear();
    let as_rule = |row: &FixedBitSet| {
        let literals = row.ones().filter(|&place| place > 0).map(|place| atoms[place]);
        GuardedRule::always(Test::Odd(literals.chain((!row[0]).then_some(Fact::TRUE)).collect()))
            .into()
    };
    rows.iter()
        .zip(is_changed)
        .filter(|(row, is_changed)| *is_changed && is_telling(row))
        .map(|(row, _)| as_rule(row))
        .collect()
}

/// The facts of which a rule says that an odd number are true.
fn literals(rule: &Rule) -> Option<Vec<Fact>> {
    let Rule::Guarded(GuardedRule { guard, is_exact, test: Test::Odd(literals) }) = rule else {
        return None;
    };
    (*is_exact || *guard == Fact::TRUE).then(|| [&literals[..], &[!*guard]].concat())
}
