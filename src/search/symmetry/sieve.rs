//! Picks one solution from each class of symmetric ones.
//!
//! A class is first met in the earliest unit that holds any of its solutions, and the one that
//! stands for it is the least of those there. Each solution can be tested for that on its own.
//! Saved work relies on this choice, so it must never change.

use std::ops::Range;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::Group;
use super::closure::Permutation;
use crate::fact::Relation;
use crate::search::{Assignment, Unit};
use crate::sorting::Arrange;

pub(crate) struct Sieve {
    group: Arc<Group>,
    /// The number of each fact of the unit's chain, and whether it is chosen or forbidden.
    chain: Vec<(usize, bool)>,
    /// The numbers of each variable's facts.
    numbers: Vec<Range<usize>>,
    holds: FixedBitSet,
}

impl Sieve {
    /// A sieve for the solutions of a unit that was made with this group.
    pub(crate) fn new(group: &Arc<Group>, unit: &Unit) -> Self {
        let chain = unit.path[..unit.chain].iter();
        let chain = chain.filter_map(|fact| {
            Some((group.number((fact.id, fact.value))?, fact.relation == Relation::Equal))
        });
        let numbers = group.vars.iter().map(|&id| group.numbers_of(id)).collect();
        Self {
            group: group.clone(),
            chain: chain.collect(),
            numbers,
            holds: FixedBitSet::with_capacity(group.facts.len()),
        }
    }

    /// Facts such that every solution of the unit that holds none of them passes. `None` if some
    /// symmetry leaves the whole chain in place, so that any solution may fail.
    ///
    /// A symmetry can lead to a rival in this unit or an earlier one only from a solution that
    /// holds the image of the first chosen fact that it moves.
    pub(crate) fn suspects(&self) -> Option<Vec<Assignment>> {
        let chosen = || self.chain.iter().filter(|link| link.1).map(|link| link.0);
        let first_moved = |member: &Permutation| {
            let number = chosen().find(|&number| member[number] as usize != number)?;
            Some(self.group.facts[member[number] as usize])
        };
        let mut facts =
            self.group.members[1..].iter().map(first_moved).collect::<Option<Vec<_>>>()?;
        facts.arrange();
        facts.dedup();
        Some(facts)
    }

    /// Whether a solution stands for its class.
    pub(crate) fn passes(&mut self, values: &[i64]) -> bool {
        self.holds.clear();
        for (id, numbers) in self.group.vars.iter().zip(&self.numbers) {
            let rank = self.group.facts[numbers.clone()]
                .partition_point(|fact| fact.1 < values[id.index()]);
            self.holds.insert(numbers.start + rank);
        }
        self.group.members[1..].iter().all(|member| {
            // This looks at the solution's image under the member's inverse.
            let image_holds = |number: usize| self.holds[member[number] as usize];
            let mut facts = self.numbers.iter().cloned().flatten();
            match self.chain.iter().find(|&&(number, is_chosen)| image_holds(number) != is_chosen) {
                // An image that holds a forbidden fact has a twin in an earlier unit.
                Some(&(_, is_chosen)) => is_chosen,
                None => facts
                    .find(|&number| image_holds(number) != self.holds[number])
                    .is_none_or(|number| self.holds[number]),
            }
        })
    }
}
