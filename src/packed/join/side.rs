//! One side of a tile: its sorted runs, and the table that sweeping them fills.

use std::ops::Range;

use super::cliques::Marks;
use super::cube::{SIEVED, SORTED, column_class};
use super::limits::Limits;
use super::list::{Lister, Placement, TooLarge};
use super::runs::Runs;
use super::sieve::{Form, MOST_LANES, Sieve};
use super::sweep::{Room, Sweep};
use super::table::Table;
use super::tile::Tile;
use super::whole::Join;
use crate::packed::lanes::{BYTES, Processor};

/// The nodes that take as long as listing a sieved placement, and as both rounds for a sorted one.
const NODES_PER_SIEVED: u64 = 16;
pub(super) const NODES_PER_RECORD: u64 = 32;
/// Where a sorted placement fits fewer than this many in a lane, the dense form is the faster.
const DENSE_FITS: f64 = 0.03;

/// What the two sides use in turn.
pub(super) struct Bench {
    processor: Processor,
    /// The latest list, and the sieved placements in order of their lanes.
    pub found: Vec<Placement>,
    sieved: Vec<Placement>,
    /// Where each lane ends among those.
    ends: Vec<usize>,
    sieve: Sieve,
    room: Room,
    /// The tests of a placement against 256 others so far, and their equivalent in other work.
    pub nodes: u64,
}

impl Bench {
    pub fn new(processor: Processor) -> Bench {
        let (found, sieved, ends, sieve, room, nodes) = Default::default();
        Bench { processor, found, sieved, ends, sieve, room, nodes }
    }

    /// A counting sort of what has been found, which drops any further lanes.
    fn sort_by_lane(&mut self, lanes: usize) {
        self.found.retain(|placement| usize::from(placement.columns) < lanes);
        self.ends = vec![0; lanes + 1];
        self.found.iter().for_each(|it| self.ends[usize::from(it.columns) + 1] += 1);
        (0..lanes).for_each(|lane| self.ends[lane + 1] += self.ends[lane]);
        self.sieved.clone_from(&self.found);
        for placement in &self.found {
            let end = &mut self.ends[usize::from(placement.columns)];
            self.sieved[*end] = *placement;
            *end += 1;
        }
        self.ends.pop();
    }
}

pub(super) struct Side {
    side: usize,
    pub marks: Marks,
    /// By class of rows.
    pub listers: [Lister; 2],
    pub runs: Runs,
    pub table: Table,
    form: Form,
    /// The cells of a sieved placement that can clash: none if the sorted placements are empty.
    width: usize,
    /// How far the sweep has come: the lanes that are in the sieve, and the next run.
    pub pass: Range<usize>,
    next: usize,
}

impl Side {
    /// One that has listed nothing yet.
    pub fn new(join: &Join, tile: &Tile, side: usize, limits: Limits) -> Side {
        let lister = |class| Lister::new(&join.grid, tile, class, side, limits.longest());
        let [width, other] = [side, 1 - side].map(|side| tile.width(SIEVED, side));
        Side {
            side,
            marks: Marks::new(&join.grid, side, join.cliques(tile, side, limits)),
            listers: [SORTED, SIEVED].map(lister),
            runs: Runs::new(tile, side, join.slant(side), limits),
            table: Table::new(limits.counter_bits),
            form: if width > other { Form::Dense } else { Form::Banded },
            width: if tile.width(SORTED, side) == 0 { 0 } else { width },
            pass: 0..0,
            next: 0,
        }
    }

    /// Sorts the placements of the tile's next set of rows into runs. Returns whether there was one.
    pub fn list_more(
        &mut self,
        join: &Join,
        tile: &Tile,
        bench: &mut Bench,
    ) -> Result<bool, TooLarge> {
        let Some(set) = self.runs.wanted() else { return Ok(false) };
        let rows = tile.lines(SORTED, self.side).nth(set).unwrap_or_default();
        self.listers[SORTED].list(&join.grid, rows, &mut bench.found)?;
        self.runs.add(&self.marks, &bench.found);
        bench.nodes += NODES_PER_RECORD / 2 * (1 + bench.found.len() as u64);
        Ok(true)
    }

    /// Makes ready to [`sweep`](Self::sweep) for the tile's last sieved set.
    pub fn begin(&mut self, join: &Join, tile: &Tile, bench: &mut Bench) -> Result<(), TooLarge> {
        let rows = tile.lines(SIEVED, self.side).last().unwrap_or_default();
        let lanes = tile.len(column_class(SIEVED, self.side));
        self.listers[SIEVED].list(&join.grid, rows, &mut bench.found)?;
        bench.nodes += NODES_PER_SIEVED * bench.found.len() as u64;
        bench.sort_by_lane(lanes);
        self.table.reset(self.runs.shape[0], self.runs.stride, lanes);
        self.begin_pass(bench, 0);
        Ok(())
    }

    /// Loads the sieve with as many lanes as its form takes, from the first of a band.
    pub fn begin_pass(&mut self, bench: &mut Bench, lane: usize) {
        let Bench { sieved, ends, sieve, .. } = bench;
        let at_once = if self.form == Form::Banded { BYTES } else { MOST_LANES };
        (self.pass, self.next) = (lane..ends.len().min(lane + at_once), 0);
        let start = |lane: usize| lane.checked_sub(1).map_or(0, |before| ends[before]);
        let lanes: Vec<_> =
            self.pass.clone().map(|lane| &sieved[start(lane)..ends[lane]]).collect();
        sieve.load(self.form, &self.marks, self.width, &lanes);
    }

    /// Goes on through the runs for about `budget` nodes. Returns whether it has come to their end,
    /// and then starts from the first again.
    pub fn sweep_pass(&mut self, bench: &mut Bench, budget: u64) -> bool {
        let Bench { processor, sieve, room, nodes, .. } = bench;
        let (form, runs) = (self.form, &self.runs);
        let (next, bands) = (&mut self.next, self.table.bands(self.pass.start));
        *nodes += processor.run_on_bytes(Sweep { form, runs, next, sieve, bands, room, budget });
        self.next %= runs.runs.len().max(1);
        self.next == 0
    }

    /// Fills the table for about `budget` nodes. Returns whether it is whole.
    pub fn sweep(&mut self, bench: &mut Bench, budget: u64) -> bool {
        if !self.sweep_pass(bench, budget) {
            return false;
        }
        let is_whole = self.pass.end == bench.ends.len();
        if !is_whole {
            self.begin_pass(bench, self.pass.end);
        }
        is_whole
    }

    /// Chooses the form of the next sweep by what this one has found in its lanes so far.
    pub fn choose_form(&mut self) {
        let (fits, tests) = (self.table.rough_total(), self.runs.placements * self.pass.end);
        let is_dense = (fits as f64) < DENSE_FITS * tests as f64;
        self.form = if is_dense { Form::Dense } else { Form::Banded };
    }
}
