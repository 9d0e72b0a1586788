//! What a search remembers of the facts that it has chosen, and the count of its solutions.

use std::ops::Add;

/// The most orbits that a [`Mark`] has room for.
pub(super) const MOST_ORBITS: usize = 4;
const LANE_BITS: usize = 16;
const ORBIT_BITS: usize = 12;

/// Sums over a set of chosen facts, packed so that choosing one more is one addition: the lanes
/// that they have emptied, and how many of them lie in each orbit.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark(u64);

impl Mark {
    /// One fact of the given orbit.
    pub fn in_orbit(orbit: usize) -> Mark {
        Mark(1 << (LANE_BITS + orbit * ORBIT_BITS))
    }

    /// The lanes that should be empty.
    #[inline(always)]
    pub fn empty_lanes(self) -> u16 {
        self.0 as u16
    }

    pub fn with_empty_lanes(self, lanes: u16) -> Mark {
        Mark(self.0 >> LANE_BITS << LANE_BITS | u64::from(lanes))
    }

    /// The product, over the first `orbits` orbits, of the chosen facts in each.
    #[inline(always)]
    fn divisor(self, orbits: usize) -> usize {
        let held = |orbit| (self.0 >> (LANE_BITS + orbit * ORBIT_BITS)) % (1 << ORBIT_BITS);
        (0..orbits).map(held).product::<u64>() as usize
    }
}

impl Add for Mark {
    type Output = Mark;

    #[inline(always)]
    fn add(self, other: Mark) -> Mark {
        Mark(self.0 + other.0)
    }
}

/// The work done and the solutions counted since a load. Each is counted singly, so 64 bits last
/// for centuries.
#[derive(Default)]
pub(super) struct Counts {
    pub nodes: u64,
    pub failures: u64,
    pub orbits: usize,
    by_divisor: Vec<u64>,
}

impl Counts {
    pub fn reset(&mut self, orbits: usize) {
        (self.nodes, self.failures, self.orbits) = (0, 0, orbits);
        self.by_divisor.clear();
    }

    /// The number of nodes at which a search with this budget pauses. It always gets somewhere.
    pub fn limit_after(&self, budget: u64) -> u64 {
        self.nodes.saturating_add(budget.max(1))
    }

    /// Counts `solutions` solutions whose facts add up to `mark`.
    #[inline(always)]
    pub fn record(&mut self, mark: Mark, solutions: u64) {
        let divisor = mark.divisor(self.orbits);
        if divisor >= self.by_divisor.len() {
            self.by_divisor.resize(divisor + 1, 0);
        }
        self.by_divisor[divisor] += solutions;
    }

    pub fn solutions(&self) -> impl Iterator<Item = (u32, u128)> + '_ {
        let counts = self.by_divisor.iter().zip(0..);
        counts.filter(|(count, _)| **count > 0).map(|(&count, divisor)| (divisor, count.into()))
    }
}
