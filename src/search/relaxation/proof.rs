//! Turns the simplex's advice into pruning, in integers.
//!
//! The rows are added up with whole multipliers, exactly. The sum is one more linear inequality that
//! every solution keeps, whatever the multipliers were, and it is propagated and explained as such.
//! Rounding can make it weaker, never wrong.

use crate::fact::Fact;
use crate::propagation::LearningHalt;
use crate::search::linear::{Inequality, System};
use crate::sorting::Arrange;
use crate::store::Store;

/// A sum of rows: `terms <= bound`.
#[derive(Clone, Default)]
pub(super) struct Combination {
    /// For each column.
    factors: Vec<i128>,
    /// Those whose factors have been written, some more than once.
    columns: Vec<u32>,
    pub(super) bound: i128,
    /// The terms added so far, as a measure of work.
    pub(super) steps: u64,
}

/// How a column stands in a combination at a node.
struct Share {
    /// What it adds to the least sum beyond what it added at the root.
    rise: i128,
    /// The bound that does so.
    fact: Fact,
}

impl Combination {
    /// With multipliers up to this, a sum of rows with 2<sup>30</sup> terms in all stays within
    /// 127 bits, by [`System`]'s limits.
    pub(super) const LARGEST_MULTIPLIER: f64 = (1_u64 << 34) as f64;

    pub(super) fn new(columns: usize) -> Self {
        Self { factors: vec![0; columns], ..Self::default() }
    }

    pub(super) fn clear(&mut self) {
        self.columns.drain(..).for_each(|column| self.factors[column as usize] = 0);
        self.bound = 0;
    }

    /// Adds a multiple of a row. Only an equation's may be negative.
    pub(super) fn add(&mut self, row: &Inequality, multiplier: i64) {
        for &(column, factor) in &row.terms {
            let sum = &mut self.factors[column as usize];
            if *sum == 0 {
                self.columns.push(column);
            }
            *sum += i128::from(factor) * i128::from(multiplier);
        }
        self.bound += i128::from(row.bound) * i128::from(multiplier);
        self.steps += 4 * row.terms.len() as u64;
    }

    /// Takes its terms out.
    pub(super) fn drain(&mut self) -> Vec<(u32, i128)> {
        let terms = self
            .columns
            .drain(..)
            .map(|column| (column, std::mem::take(&mut self.factors[column as usize])));
        terms.filter(|term| term.1 != 0).collect()
    }
}

/// The least value of some terms, where the columns have these bounds.
pub(super) fn least(terms: &[(u32, i128)], bounds: &[(i64, i64)]) -> i128 {
    terms
        .iter()
        .map(|&(column, factor)| factor * i128::from(cheapest(factor, bounds[column as usize])))
        .sum()
}

fn cheapest(factor: i128, (min, max): (i64, i64)) -> i64 {
    if factor > 0 { min } else { max }
}

/// Propagates that the terms can rise by no more than `slack` above their least value, given the
/// `premise`. With the cost among them, this is *reduced-cost fixing*. Returns how much it pruned.
pub(super) fn propagate(
    terms: &[(u32, i128)],
    slack: i128,
    premise: Fact,
    (system, bounds): (&System, &[(i64, i64)]),
    store: &mut Store,
) -> Result<usize, LearningHalt> {
    // How much of the least value the reason can do without, and still imply all that is pruned.
    let (mut spare, mut pruned) = (if slack < 0 { -slack - 1 } else { i128::MAX }, Vec::new());
    for &(column, factor) in terms.iter().filter(|_| slack >= 0) {
        let ((min, max), column) = (bounds[column as usize], system.columns[column as usize]);
        if factor.abs() * i128::from(max - min) > slack {
            let steps = slack / factor.abs();
            spare = spare.min((steps + 1) * factor.abs() - slack - 1);
            pruned.push(if factor > 0 {
                column.at_most(min + steps as i64)
            } else {
                column.at_least(max - steps as i64)
            });
        }
    }
    if slack >= 0 && pruned.is_empty() {
        return Ok(0);
    }
    let share = |&(number, factor): &(u32, i128)| {
        let [now, root] =
            [bounds, &system.bounds].map(|bounds| cheapest(factor, bounds[number as usize]));
        let column = system.columns[number as usize];
        let fact = || if factor > 0 { column.at_least(now) } else { column.at_most(now) };
        (now != root).then(|| Share { rise: factor * i128::from(now - root), fact: fact() })
    };
    let mut shares: Vec<Share> = terms.iter().filter_map(share).collect();
    // A pruning is measured from its column's own bound, which must then stay in the reason.
    pruned.arrange_by_key(|fact| fact.id);
    let is_own =
        |share: &Share| pruned.binary_search_by_key(&share.fact.id, |fact| fact.id).is_ok();
    shares.sort_by_key(|share| share.rise);
    shares.retain(|share| {
        let is_needed = share.rise > spare || is_own(share);
        spare -= if is_needed { 0 } else { share.rise };
        is_needed
    });
    store.state_reason(shares.iter().map(|share| share.fact).chain([premise]));
    if slack < 0 {
        return Err(LearningHalt::Conflict);
    }
    pruned.iter().try_for_each(|&fact| store.enforce(fact)).map_err(|_| LearningHalt::Conflict)?;
    Ok(pruned.len())
}
