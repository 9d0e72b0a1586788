//! Counts a tile, a sieved set at a time from the last, in steps of a few milliseconds.

use super::cube::{SIEVED, column_class};
use super::limits::Limits;
use super::list::TooLarge;
use super::side::{Bench, Side};
use super::table::{Table, sum_of_products};
use super::tile::{TABLED, Tile};
use super::whole::Join;
use crate::packed::lanes::BYTES;

/// The entries of a table that are cleared, summed and multiplied in the time of a node.
pub(super) const ENTRIES_PER_NODE: usize = 2;
/// As the sieved set's key falls, fewer sorted placements are needed. Dropping the others takes
/// about as long as sweeping so many bands with all of them.
const BANDS_PER_NARROWING: f64 = 1.0;

pub(super) struct Product {
    /// The tile whose placements the sides hold, or are listing.
    listed: Tile,
    sides: [Side; 2],
    /// The tile whose last sieved set is under way, and the sides that it has left, the next last.
    begun: Option<(Tile, Vec<usize>)>,
    /// The bands that have been swept with placements that were no longer needed.
    wasted: f64,
    limits: Limits,
}

impl Product {
    pub fn new(join: &Join, tile: &Tile, limits: Limits) -> Product {
        let sides = [0, 1].map(|side| Side::new(join, tile, side, limits));
        Product { listed: tile.clone(), sides, begun: None, wasted: 0.0, limits }
    }

    /// Whether its lists will do for a tile.
    pub fn serves(&self, tile: &Tile) -> bool {
        let holds = |class: usize| {
            let [own, other] = [&self.listed, tile].map(|tile| &tile.ranges[class]);
            own.start == other.start && own.end >= other.end
        };
        self.listed.is_beside(tile) && TABLED.into_iter().all(holds)
    }

    /// Works for up to about `budget` nodes on a tile that it [serves](Self::serves). Returns the
    /// solutions of its last sieved set, in parts, once it has them all.
    pub fn step(
        &mut self,
        join: &Join,
        tile: &Tile,
        bench: &mut Bench,
        budget: u64,
    ) -> Result<Option<u128>, TooLarge> {
        for side in &mut self.sides {
            if side.list_more(join, &self.listed, bench)? {
                return self.check_room(tile).map(|()| None);
            }
        }
        let last = tile.last_slice();
        let mut left = match self.begun.take() {
            Some((begun, left)) if begun == last => left,
            _ => {
                self.narrow(tile);
                // The side with more rows is the likelier to have no way at all.
                let first = usize::from(self.sides[1].runs.width > self.sides[0].runs.width);
                self.sides[first].begin(join, tile, bench)?;
                vec![1 - first, first]
            }
        };
        let side = &mut self.sides[left[left.len() - 1]];
        if side.sweep(bench, budget) {
            side.choose_form();
            if side.table.is_zero() {
                return Ok(Some(0));
            }
            left.pop();
            let Some(&next) = left.last() else {
                bench.nodes += (last.tuples() as usize / ENTRIES_PER_NODE) as u64;
                return Ok(Some(sum_of_products(self.sides.each_ref().map(|it| &it.table), tile)));
            };
            self.sides[next].begin(join, tile, bench)?;
        }
        self.check_room(tile)?;
        self.begun = Some((last, left));
        Ok(None)
    }

    fn check_room(&self, tile: &Tile) -> Result<(), TooLarge> {
        let bytes = self.sides.each_ref().map(|it| it.runs.bytes() + it.table.carried_bytes());
        match bytes[0] + bytes[1] + table_bytes(&self.listed) > self.limits.stored() {
            true => Err(TooLarge(tile.widest(usize::from(bytes[1] > bytes[0])))),
            false => Ok(()),
        }
    }

    /// Drops the placements that the tile does not need, once they have cost as much as that does.
    fn narrow(&mut self, tile: &Tile) {
        let heavy = usize::from(self.sides[1].runs.placements > self.sides[0].runs.placements);
        let rows = |tile: &Tile| tile.rows(heavy) as f64;
        let bands = tile.len(column_class(SIEVED, heavy)).div_ceil(BYTES) as f64;
        self.wasted += bands * (1.0 - rows(tile) / rows(&self.listed));
        if self.wasted > BANDS_PER_NARROWING {
            for (at, side) in self.sides.iter_mut().enumerate() {
                side.runs.narrow(tile.shape(at));
            }
            (self.listed, self.wasted) = (tile.clone(), 0.0);
        }
    }
}

/// What the counters of both sides take.
pub(super) fn table_bytes(tile: &Tile) -> usize {
    let bytes = |side| Table::bytes(tile.rows(side), tile.len(column_class(SIEVED, side)));
    bytes(0) + bytes(1)
}
