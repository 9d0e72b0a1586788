//! Samples the work of a join.
//!
//! One sieved set of a large tile takes seconds, and its lists longer. So a sample lists and sweeps
//! only a few neighbouring runs, whole: those that begin with the same cliques as a random placement.

use std::time::{Duration, Instant};

use super::cliques::{MOST_CLIQUES, union};
use super::cube::{CLASS_SIZE, SIEVED, SORTED, column_class};
use super::grid::codes;
use super::limits::Limits;
use super::list::{Placement, TooLarge};
use super::product::ENTRIES_PER_NODE;
use super::side::{Bench, NODES_PER_RECORD, Side};
use super::table::Table;
use super::tile::Tile;
use super::whole::Join;
use crate::packed::lanes::{BYTES, Processor};
use crate::propagation::Stop;
use crate::random::Random;

/// The sorted placements that a sample should have, which it sweeps in a few milliseconds.
const PLACEMENTS: usize = 1 << 15;

pub struct Sampler<'a> {
    join: &'a Join,
    limits: Limits,
    bench: Bench,
    /// That of the last sample, whose memory would take longer to get again than to use.
    spare: Table,
    random: Random,
    /// The nodes that have been timed, and their time. Until any is, a node takes a nanosecond.
    timed: (u64, Duration),
}

impl<'a> Sampler<'a> {
    pub fn new(join: &'a Join, limits: Limits, simd: bool, random: Random) -> Self {
        let bench = Bench::new(Processor::new(simd));
        let spare = Table::new(limits.counter_bits);
        Sampler { join, limits, bench, spare, random, timed: (1, Duration::from_nanos(1)) }
    }

    /// That of the samples so far.
    pub fn seconds_per_node(&self) -> f64 {
        self.timed.1.as_secs_f64() / self.timed.0 as f64
    }

    /// A guess at the nodes of some tiles. It draws one sieved set of one of the tiles that a
    /// joiner would cut them into, with a chance in proportion to its predicted time. `None` if it
    /// is stopped.
    pub fn guess(&mut self, tiles: &[Tile], stop: &mut Stop) -> Option<f64> {
        let join = self.join;
        let Some(mut tile) = self.draw(tiles) else { return Some(0.0) };
        while let Some(half) =
            join.class_to_cut(&tile, self.limits).and_then(|it| self.half(&tile, it))
        {
            tile = half;
        }
        let slices = tile.len(SIEVED);
        while let Some(half) = self.half(&tile, SIEVED) {
            tile = half;
        }
        let sides = [0, 1].map(|side| self.nodes(&tile, side, slices, stop));
        let whole: f64 = tiles.iter().map(|tile| join.time(tile)).sum();
        let guess = match sides {
            [Ok(first), Ok(second)] => {
                (first + second + tile.tuples() / ENTRIES_PER_NODE as f64) * whole
                    / join.time(&tile)
            }
            _ => whole,
        };
        (!stop.is_due()).then_some(guess)
    }

    fn half(&mut self, tile: &Tile, class: usize) -> Option<Tile> {
        self.draw(&tile.halves(class)?)
    }

    fn draw(&mut self, tiles: &[Tile]) -> Option<Tile> {
        let whole: f64 = tiles.iter().map(|tile| self.join.time(tile)).sum();
        let mut left = whole * (self.random.next() as f64 / u64::MAX as f64);
        let drawn = tiles.iter().find(|tile| {
            left -= self.join.time(tile);
            left < 0.0
        });
        drawn.or(tiles.first()).cloned()
    }

    /// A guess at one side of a tile that has one sieved set, and shares its runs with others.
    fn nodes(
        &mut self,
        tile: &Tile,
        at: usize,
        slices: usize,
        stop: &mut Stop,
    ) -> Result<f64, TooLarge> {
        let (grid, bench) = (&self.join.grid, &mut self.bench);
        let mut side = Side::new(self.join, tile, at, self.limits);
        let rows: Vec<u16> = tile.lines(SORTED, at).collect();
        side.listers[SORTED].list(grid, rows[self.random.index(rows.len())], &mut bench.found)?;
        let placements = (bench.found.len() * rows.len()) as f64;

        let (cliques, width) = (side.marks.cliques[SORTED], side.runs.width);
        let cliques_of = |placement: &Placement| union(&cliques, &placement.cells[..width]);
        let Some(taken) = bench.found.get(self.random.index(bench.found.len())).map(cliques_of)
        else {
            return Ok(0.0);
        };
        let mut fixed = 0;
        for clique in (0..MOST_CLIQUES).rev() {
            if bench.found.len() * rows.len() > PLACEMENTS {
                fixed |= 1 << clique;
                bench.found.retain(|placement| (cliques_of(placement) ^ taken) & fixed == 0);
            }
        }
        let cells = &grid.quadrants[SORTED][at].cells;
        for cell in codes(cells).filter(|&cell| cliques[cell] & fixed & !taken != 0) {
            side.listers[SORTED].open[cell / CLASS_SIZE] &= !(1 << (cell % CLASS_SIZE));
        }
        let mut lists = Vec::new();
        for &rows in &rows {
            if stop.is_due() {
                return Ok(0.0);
            }
            side.listers[SORTED].list(grid, rows, &mut bench.found)?;
            bench.found.retain(|placement| (cliques_of(placement) ^ taken) & fixed == 0);
            lists.push(bench.found.clone());
        }
        while let Some(set) = side.runs.wanted() {
            side.runs.add(&side.marks, &lists[set]);
        }

        // The first sweep chooses the form, as the sieved set before this one would have. The
        // second leaves the sieve as the runs before these would have, and the third is measured.
        let (before, lanes) = (bench.nodes, tile.len(column_class(SIEVED, at)));
        std::mem::swap(&mut side.table, &mut self.spare);
        side.begin(self.join, tile, bench)?;
        let listed = bench.nodes - before;
        side.sweep_pass(bench, u64::MAX);
        side.choose_form();
        side.begin_pass(bench, 0);
        side.sweep_pass(bench, u64::MAX);
        let (started, before) = (Instant::now(), bench.nodes);
        side.sweep_pass(bench, u64::MAX);
        let swept = bench.nodes - before;
        self.timed = (self.timed.0 + swept, self.timed.1 + started.elapsed());
        let passes = lanes.div_ceil(BYTES) as f64 / side.pass.len().div_ceil(BYTES) as f64;
        let sweeping = passes * swept as f64 / side.runs.placements as f64;
        let sorting = NODES_PER_RECORD as f64 / slices as f64;
        self.spare = side.table;
        Ok(listed as f64 + placements * (sorting + sweeping))
    }
}
