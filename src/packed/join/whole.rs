//! A join as a whole: its grid, what it costs, and the cubes that it is cut into.

use super::automorphisms::automorphisms;
use super::cost::Costs;
use super::cube::{COLUMN_CLASSES, Cube};
use super::grid::Grid;
use super::limits::Limits;
use super::orbits::orbit_cubes;
use crate::packed::network::Network;

/// Where fewer of the pairs of rows clash, a search meets the same remainders again and again, and
/// a cache of them saves far more than a join.
const LEAST_DENSITY: f64 = 0.75;
/// The nanoseconds that it takes to set up a joiner.
const SETUP: f64 = 5e5;

/// What the threads of a join share.
pub struct Join {
    pub(super) grid: Grid,
    pub(super) costs: Costs,
}

impl Join {
    /// The join of the solutions in which variable `x` has a value in the mask `live[x]`, or `None`
    /// if they have no two sides.
    pub fn new(network: &Network, live: &[u64]) -> Option<Join> {
        let grid = Grid::new(network, live)?;
        Some(Join { costs: Costs::new(&grid), grid })
    }

    /// How many times as fast it should be to join these cubes as to search the whole network.
    pub fn gain(&self, cubes: &[(Cube, u64)]) -> f64 {
        let time: f64 = cubes.iter().map(|&(cube, _)| self.time(cube)).sum();
        if self.grid.density() < LEAST_DENSITY { 0.0 } else { self.costs.search / (SETUP + time) }
    }

    /// The predicted time of a cube, in nanoseconds. It is zero only if the cube has no solution.
    pub fn time(&self, cube: Cube) -> f64 {
        self.costs.time(&self.grid, cube)
    }

    /// The cube that has all solutions.
    pub fn root(&self) -> Cube {
        self.grid.root()
    }

    /// Cubes whose counts, each times its factor, add up to that of the root.
    pub fn orbit_cubes(&self, limits: Limits) -> Vec<(Cube, u64)> {
        orbit_cubes(&self.grid, &automorphisms(&self.grid), limits)
    }

    /// Two halves of a cube to be counted apart, unless every line has a side. Keeping the two
    /// classes of rows about equally free leaves each half the fewest lists to make.
    pub fn halves(&self, cube: Cube) -> Option<[Cube; 2]> {
        let line = |classes| self.grid.free_line(cube, classes);
        let line = line(0..COLUMN_CLASSES).or_else(|| line(COLUMN_CLASSES..2 * COLUMN_CLASSES));
        line.map(|line| cube.halves(line))
    }

    /// The facts that a cube rules out, each as a variable and a value.
    pub fn excluded(&self, cube: Cube) -> impl Iterator<Item = (usize, usize)> {
        self.grid.excluded(cube)
    }

    /// The cube whose solutions are just those within the masks `live`, if it sees one.
    pub fn cube_of(&self, live: &[u64]) -> Option<Cube> {
        self.grid.cube_of(live)
    }
}
