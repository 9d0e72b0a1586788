//! One thread's join: a stack of tiles, each cut until it fits in memory and then counted.

use std::sync::Arc;

use super::cube::{Cube, SIEVED};
use super::layout::Layout;
use super::limits::Limits;
use super::list::TooLarge;
use super::product::Product;
use super::ranking::weight;
use super::side::{Bench, NODES_PER_RECORD};
use super::tile::{TABLED, Tile};
use super::whole::Join;
use crate::packed::lanes::Processor;

/// The most placements in a joiner's first lists, which take about a second.
const FIRST_PLACEMENTS: u64 = 1 << 24;

/// Counts the solutions of tiles, and keeps its lists from one to the next.
pub struct Joiner {
    /// Without one, it declines every tuple.
    join: Option<Arc<Join>>,
    limits: Limits,
    /// What is left to count, the next last.
    tiles: Vec<Tile>,
    /// Whether the next tile is one tuple that is too large.
    is_declined: bool,
    product: Option<Product>,
    bench: Bench,
}

impl Joiner {
    /// With `simd` off, it uses the portable lanes whatever the processor has.
    pub fn new(limits: Limits, simd: bool) -> Joiner {
        let (join, tiles, is_declined, product) = Default::default();
        Joiner {
            join,
            limits,
            tiles,
            is_declined,
            product,
            bench: Bench::new(Processor::new(simd)),
        }
    }

    /// Drops what is left to count.
    pub fn clear(&mut self) {
        self.tiles.clear();
        self.is_declined = false;
    }

    /// Drops what is left to count, and turns to a tile of the join's layout. If that was to be
    /// the next anyway, it goes on where it was.
    pub fn load(&mut self, join: Option<Arc<Join>>, tile: Tile) {
        self.is_declined &= self.tiles.last() == Some(&tile);
        (self.join, self.tiles) = (join, vec![tile]);
    }

    /// The tiles that are left to count, the next last.
    pub fn left(&self) -> &[Tile] {
        &self.tiles
    }

    /// Takes out the tile that it would come to last, which is about the largest, or else the half
    /// of its only one that it has not begun.
    pub fn give_up(&mut self) -> Option<Tile> {
        if let [only] = &self.tiles[..] {
            self.tiles = only.halves(SIEVED)?.into();
        }
        (self.tiles.len() > 1).then(|| self.tiles.remove(0))
    }

    /// If the next tile is one tuple that has to be counted in some other way: its layout, its cube,
    /// and the [`PARTS`](super::PARTS) that each solution counts for.
    pub fn declined(&self) -> Option<(&Layout, Cube, u64)> {
        let tile = self.tiles.last().filter(|_| self.is_declined)?;
        let tuple = [0, 1, 2, 3].map(|class| &tile.sets(class)[0]);
        let layout = &tile.ranking.layout;
        Some((layout, layout.cube(tuple.map(|set| set.lines)), weight(tuple)))
    }

    /// Drops the next tile.
    pub fn skip(&mut self) {
        self.tiles.pop();
        self.is_declined = false;
    }

    /// The tests of a placement against 256 others so far, and their equivalent in other work.
    pub fn nodes(&self) -> u64 {
        self.bench.nodes
    }

    /// Counts for about `budget` more nodes, or until nothing is left or a tuple is declined.
    /// Returns the solutions of the tuples that it has finished, in [`PARTS`](super::PARTS).
    pub fn count(&mut self, budget: u64) -> u128 {
        let (limit, mut solutions) = (self.nodes().saturating_add(budget.max(1)), 0u128);
        while self.nodes() < limit
            && !self.is_declined
            && let Some(tile) = self.tiles.pop()
        {
            if let Some(pieces) = self.cut(&tile) {
                self.tiles.extend(pieces);
                continue;
            }
            match self.step(&tile, limit - self.nodes()) {
                Ok(None) => self.tiles.push(tile),
                Ok(Some(found)) => {
                    solutions = solutions.saturating_add(found);
                    let [rest, _] = tile.cut(SIEVED, tile.len(SIEVED) - 1);
                    self.tiles.extend(rest);
                }
                Err(TooLarge(class)) => {
                    self.product = None;
                    let classes = [class, tile.longest(&TABLED), SIEVED];
                    match classes.into_iter().find_map(|class| tile.halves(class)) {
                        Some(halves) => self.tiles.extend(halves),
                        None => {
                            self.tiles.push(tile);
                            self.is_declined = true;
                        }
                    }
                }
            }
        }
        solutions
    }

    /// The pieces of a tile that is to be cut before its lists are made.
    fn cut(&mut self, tile: &Tile) -> Option<[Tile; 2]> {
        self.product.take_if(|product| !product.serves(tile));
        let join = self.join.as_ref().filter(|_| self.product.is_none())?;
        if let Some(class) = join.class_to_cut(tile, self.limits) {
            return tile.halves(class);
        }
        // Until it has worked for as long as the lists would take, it has something to show sooner
        // from small pieces of one sieved set.
        let placements = [0, 1].map(|side| join.costs.placements(tile, side));
        let patience = FIRST_PLACEMENTS.max(self.nodes() / NODES_PER_RECORD);
        if placements[0] + placements[1] <= patience as f64 {
            return None;
        }
        match tile.cut(SIEVED, tile.len(SIEVED) - 1) {
            [Some(rest), Some(last)] => Some([rest, last]),
            _ => tile.halves(tile.widest(usize::from(placements[1] > placements[0]))),
        }
    }

    fn step(&mut self, tile: &Tile, budget: u64) -> Result<Option<u128>, TooLarge> {
        let join = self.join.as_ref().ok_or(TooLarge(SIEVED))?;
        let product = self.product.get_or_insert_with(|| Product::new(join, tile, self.limits));
        product.step(join, tile, &mut self.bench, budget)
    }
}
