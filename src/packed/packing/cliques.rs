//! Finds the covers of an all-different that was stated a pair at a time.
//!
//! Variables that pairwise differ, and have only as many values as they are, use every value once.
//! The search for them is greedy: a cover that it misses costs speed, never a solution.

use fixedbitset::FixedBitSet;

use super::numbering::{Numbering, Position};
use crate::packed::network::Network;
use crate::propagation::{Stop, Stopped};

/// The covers of a smaller clique prune too little to pay for their lanes.
const SMALLEST_CLIQUE: usize = 5;
/// Cliques can overlap without end, and every cover makes every node dearer.
const MOST_COVERS_PER_VARIABLE: usize = 4;

/// Which variables share a rule.
pub(super) struct Links {
    neighbours: Vec<FixedBitSet>,
    /// For each variable, those with which it needs no further clique.
    covered: Vec<FixedBitSet>,
}

impl Links {
    pub(super) fn new(variables: usize) -> Self {
        let none = vec![FixedBitSet::with_capacity(variables); variables];
        Self { neighbours: none.clone(), covered: none }
    }

    pub(super) fn join(&mut self, x: usize, y: usize) {
        self.neighbours[x].set(y, x != y);
        self.neighbours[y].set(x, x != y);
    }

    pub(super) fn note_covered(&mut self, clique: &[usize]) {
        clique.iter().for_each(|&x| self.covered[x].extend(clique.iter().copied()));
    }

    /// The pairs that are linked.
    pub(super) fn count(&self) -> usize {
        self.neighbours.iter().map(|others| others.count_ones(..)).sum::<usize>() / 2
    }

    /// Grows a clique from each link that is in none yet, and covers those that use every value.
    pub(super) fn cover_cliques(
        mut self,
        numbering: &Numbering,
        network: &mut Network,
        stop: &mut Stop,
    ) -> Result<(), Stopped> {
        let variables = self.neighbours.len();
        for (x, others) in self.neighbours.iter_mut().enumerate() {
            let may_agree = |&y: &usize| !always_differ(numbering, network, x, y);
            let agreeing: Vec<_> = others.ones().filter(may_agree).collect();
            agreeing.into_iter().for_each(|y| others.remove(y));
            if stop.after(16 * variables) {
                return Err(Stopped);
            }
        }
        let mut room = MOST_COVERS_PER_VARIABLE * variables;
        for x in 0..variables {
            while let Some(y) = self.neighbours[x].difference(&self.covered[x]).next() {
                let clique = self.grow(x, y);
                self.note_covered(&clique);
                if (SMALLEST_CLIQUE..=room).contains(&clique.len()) {
                    room -= cover(numbering, network, &clique);
                }
                if stop.after(64 * clique.len()) {
                    return Err(Stopped);
                }
            }
        }
        Ok(())
    }

    /// A clique that holds two neighbours, and to which no variable can be added.
    fn grow(&self, x: usize, y: usize) -> Vec<usize> {
        let (mut clique, mut common) = (vec![x, y], &self.neighbours[x] & &self.neighbours[y]);
        while let Some(next) = common.minimum() {
            clique.push(next);
            common &= &self.neighbours[next];
        }
        clique
    }
}

fn always_differ(numbering: &Numbering, network: &Network, x: usize, y: usize) -> bool {
    numbering.values[x].iter().enumerate().all(|(own, &value)| {
        let same = numbering.position((numbering.vars[y], value));
        same.is_none_or(|same| network.conflict((x, own), same))
    })
}

/// Adds a cover for each value if the clique must use them all. Returns how many that is.
fn cover(numbering: &Numbering, network: &mut Network, clique: &[usize]) -> usize {
    let mut values: Vec<i64> = clique.iter().flat_map(|&x| &numbering.values[x]).copied().collect();
    values.sort_unstable();
    values.dedup();
    if values.len() != clique.len() {
        return 0;
    }
    for &value in &values {
        let place = |&x: &usize| numbering.position((numbering.vars[x], value));
        network.cover(&clique.iter().filter_map(place).collect::<Vec<Position>>());
    }
    values.len()
}
