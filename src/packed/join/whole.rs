//! A join as a whole: its grid, its cliques, what it costs, and how its tiles are cut.

use std::sync::Arc;

use super::automorphisms::automorphisms;
use super::cliques::{Clique, family, slant};
use super::cost::{Costs, chance_of_clash};
use super::cube::{SIEVED, SORTED, column_class};
use super::grid::Grid;
use super::layout::Layout;
use super::limits::Limits;
use super::product::table_bytes;
use super::ranking::Ranking;
use super::runs::HEAD;
use super::tile::{TABLED, Tile};
use crate::packed::Packing;

/// Where fewer of the pairs of rows clash, a search meets the same remainders again and again, and
/// a cache of them saves far more than a join.
const LEAST_DENSITY: f64 = 0.75;
/// The nanoseconds that it takes to set up a joiner.
const SETUP: f64 = 5e5;
/// The most rows in a table. More make longer runs, but a band of them no longer fits in the cache.
const MOST_ROWS: usize = 1 << 16;
/// A tile's lists may be this many times as long as predicted before the prediction costs time.
const MARGIN: f64 = 1.2;
/// Making a tile's lists takes as long as about two of its sieved sets. So one that has fewer than
/// this many is better cut between its sorted sets, which list nothing twice.
const MANY_SIEVED: usize = 48;

/// What the threads of a join share.
pub struct Join {
    pub layout: Arc<Layout>,
    pub(super) grid: Grid,
    /// By side.
    families: [Vec<Clique>; 2],
    pub(super) costs: Costs,
}

impl Join {
    /// The join of the solutions in which variable `x` has a value in the mask `live[x]`, or `None`
    /// if they do not fit the layout.
    pub fn new(layout: Arc<Layout>, packing: &Packing, live: &[u64]) -> Option<Join> {
        let grid = Grid::new(&layout, packing, live)?;
        let families = [0, 1].map(|side| family(&grid, side));
        Some(Join { costs: Costs::new(&layout, &grid, &families), layout, grid, families })
    }

    /// Tiles that make up the whole count.
    pub fn tiles(&self, uses_symmetry: bool) -> Vec<Tile> {
        let maps = if uses_symmetry { automorphisms(&self.grid) } else { Vec::new() };
        let ranking = Ranking::new(self.layout.clone(), self.layout.enclosing(&|_| true), &maps);
        Arc::new(ranking).tiles().collect()
    }

    /// How many times as fast it should be to join these tiles as to search the whole network.
    pub fn gain(&self, tiles: &[Tile]) -> f64 {
        let time: f64 = tiles.iter().map(|tile| self.time(tile) + self.costs.listing(tile)).sum();
        if self.grid.density() < LEAST_DENSITY { 0.0 } else { self.costs.search / (SETUP + time) }
    }

    /// The predicted time of a tile, in nanoseconds.
    pub fn time(&self, tile: &Tile) -> f64 {
        self.costs.time(tile)
    }

    /// The class in which to halve a tile that is predicted to be too large.
    pub(super) fn class_to_cut(&self, tile: &Tile, limits: Limits) -> Option<usize> {
        let length = |class, side| self.costs.length(tile, class, side);
        let lists = [0, 1].map(|side| {
            let record = HEAD + tile.width(SORTED, side);
            MARGIN * record as f64 * self.costs.placements(tile, side)
        });
        let (heavy, tables) = (usize::from(lists[1] > lists[0]), table_bytes(tile) as f64);
        let long = [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().find_map(|(class, side)| {
            let columns = column_class(class, side);
            let longest = 2.0 * length(class, side) * tile.len(columns) as f64;
            (longest > limits.longest() as f64 && tile.len(columns) > 1).then_some(columns)
        });
        let tall = [heavy, 1 - heavy].into_iter().find(|&side| tile.rows(side) > MOST_ROWS);
        let large = (lists[0] + lists[1] + tables > limits.stored() as f64).then(|| {
            if tables > lists[heavy] { tile.longest(&TABLED) } else { tile.widest(heavy) }
        });
        long.or(tall.map(|side| tile.widest(side))).or(large).filter(|&class| tile.len(class) > 1)
    }

    /// Two halves of a tile that take hardly longer apart than it does whole, if it has such.
    pub fn cheap_halves(&self, tile: &Tile) -> Option<[Tile; 2]> {
        let sieved = (tile.len(SIEVED) >= MANY_SIEVED).then_some(SIEVED);
        tile.halves(self.class_to_cut(tile, Limits::AMPLE).or(sieved)?)
    }

    /// Two halves of a tile to be counted apart, unless it is one tuple.
    pub fn halves(&self, tile: &Tile) -> Option<[Tile; 2]> {
        let sorted = (tile.len(SORTED) > tile.len(SIEVED)).then_some(SORTED);
        let mut classes = sorted.into_iter().chain([SIEVED, tile.longest(&TABLED)]);
        self.cheap_halves(tile).or_else(|| classes.find_map(|class| tile.halves(class)))
    }

    /// The cliques by which a tile's side is best sieved. Each further one leaves fewer survivors
    /// to test, but makes nearly twice as many runs to make layers for.
    pub(super) fn cliques(&self, tile: &Tile, side: usize, limits: Limits) -> &[Clique] {
        let (family, width) = (&self.families[side], tile.width(SORTED, side));
        let placements = self.costs.placements(tile, side);
        // The subsets of the cliques so far, by size, that a placement can take.
        let mut subsets = vec![0.0; width + 1];
        subsets[0] = (limits.shifts(tile.rows(side)) as f64).sqrt();
        let pays = |clique: &&Clique| {
            (1..=width).rev().for_each(|size| subsets[size] += subsets[size - 1]);
            let spared =
                chance_of_clash(&self.grid, side, clique, [width, tile.width(SIEVED, side)]);
            placements * spared > limits.tests_per_run * subsets.iter().sum::<f64>()
        };
        &family[..family.iter().take_while(pays).count()]
    }

    pub(super) fn slant(&self, side: usize) -> i32 {
        slant(&self.families[side])
    }
}
