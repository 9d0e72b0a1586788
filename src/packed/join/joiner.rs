//! One thread's join: a depth-first walk over the sides of the lines, with a product at each leaf.
//!
//! The rows of the outer class get their sides first, and their two lists are indexed. The rows of
//! the inner class then go through all their patterns against those indexes. The inner lists are
//! cached, for they come again with the next outer pattern.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::cost::ways;
use super::cube::{COLUMN_CLASSES, Cube, ROWS};
use super::index::Index;
use super::limits::Limits;
use super::list::{Key, List, Lister, MOST_SETS, TooLarge};
use super::product::{Counts, Product};
use super::whole::Join;
use crate::packed::lanes::Processor;
use crate::random::Random;

/// The nodes that take as long as listing one placement, and as the least pattern.
const NODES_PER_PLACEMENT: u64 = 16;
const NODES_PER_PATTERN: u64 = 256;
/// A list may be this many times as long as predicted before the prediction costs time.
const MARGIN: f64 = 2.0;
/// The most nanoseconds that a piece of a sample should take, unless it is a single pattern.
const SAMPLE_TIME: f64 = 1e7;

/// Counts the solutions of cubes, and keeps its lists from one to the next.
pub struct Joiner {
    join: Arc<Join>,
    processor: Processor,
    limits: Limits,
    /// What is left to count, the next last.
    cubes: Vec<Cube>,
    /// The next cube, if its lists are too long though every line has a side.
    declined: Option<Cube>,
    /// The inner class of rows.
    inner: usize,
    lister: Lister,
    cache: HashMap<Key, List>,
    cached_bytes: usize,
    indexes: [Index; 2],
    tables: [Vec<Counts>; 2],
    nodes: u64,
}

impl Joiner {
    /// With `simd` off, it uses the portable lanes whatever the processor has.
    pub fn new(join: Arc<Join>, limits: Limits, simd: bool) -> Joiner {
        Joiner {
            join,
            processor: if simd { Processor::detect() } else { Processor::Portable },
            limits,
            cubes: Vec::new(),
            declined: None,
            inner: 0,
            lister: Lister::new(limits.list),
            cache: HashMap::new(),
            cached_bytes: 0,
            indexes: Default::default(),
            tables: Default::default(),
            nodes: 0,
        }
    }

    /// Drops what is left to count.
    pub fn clear(&mut self) {
        self.cubes.clear();
        self.declined = None;
    }

    /// Drops what is left to count, and turns to this cube.
    pub fn load(&mut self, cube: Cube) {
        self.clear();
        let grid = &self.join.grid;
        self.inner = usize::from(grid.free(cube, 1) > grid.free(cube, 0));
        self.cubes.extend((!grid.splits(cube).is_empty()).then_some(cube));
    }

    /// The cubes that are left to count, the next last.
    pub fn left(&self) -> &[Cube] {
        &self.cubes
    }

    /// Takes out the cube that it would come to last, which is about the largest, unless that is
    /// also the next.
    pub fn give_up(&mut self) -> Option<Cube> {
        (self.cubes.len() > 1).then(|| self.cubes.remove(0))
    }

    /// The next cube, if it has proved too large to join. It must be counted in some other way.
    pub fn declined(&self) -> Option<Cube> {
        self.declined
    }

    /// Drops the next cube.
    pub fn skip(&mut self) {
        self.cubes.pop();
        self.declined = None;
    }

    /// The tests of a placement against 256 others so far, and their equivalent in other work.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Counts for about `budget` more nodes, or until nothing is left or a cube is declined.
    /// Returns the solutions of the cubes that it has finished.
    pub fn count(&mut self, budget: u64) -> u128 {
        let (limit, mut solutions) = (self.nodes.saturating_add(budget.max(1)), 0);
        while self.nodes < limit
            && self.declined.is_none()
            && let Some(cube) = self.cubes.pop()
        {
            if let Some(line) = self.next_line(cube) {
                self.branch(cube, line);
            } else if let Ok(found) = self.product(cube) {
                solutions += found;
            } else if let Some(column) = self.free_column(cube) {
                self.branch(cube, column);
            } else {
                self.cubes.push(cube);
                self.declined = Some(cube);
            }
        }
        solutions
    }

    fn branch(&mut self, cube: Cube, line: usize) {
        let halves = cube.halves(line).into_iter().rev();
        self.cubes.extend(halves.filter(|&half| !self.join.grid.splits(half).is_empty()));
    }

    /// Loads a small piece of some cubes, drawn with a chance in proportion to its predicted time,
    /// and is then as it would be on coming to that piece in a whole count: it has the lists, but
    /// not the indexes. `None` if the cubes are empty.
    pub fn rehearse(&mut self, cubes: &[Cube], random: &mut Random) -> Option<Cube> {
        let join = self.join.clone();
        let mut draw = |cubes: &[Cube]| {
            let whole: f64 = cubes.iter().map(|&cube| join.time(cube)).sum();
            let mut left = whole * (random.next() as f64 / u64::MAX as f64);
            let possible = cubes.iter().copied().filter(|&cube| join.time(cube) > 0.0);
            let drawn = possible.clone().find(|&cube| {
                left -= join.time(cube);
                left < 0.0
            });
            drawn.or(possible.clone().next())
        };
        let mut piece = draw(cubes)?;
        self.load(piece);
        while let Some(line) = self.next_line(piece)
            && (join.grid.free(piece, 1 - self.inner) > 0 || join.time(piece) > SAMPLE_TIME)
        {
            piece = draw(&piece.halves(line))?;
        }
        self.cubes = vec![piece];
        self.count(u64::MAX);
        self.indexes.iter_mut().for_each(|index| index.key = None);
        (self.cubes, self.declined) = (vec![piece], None);
        Some(piece)
    }

    /// Columns come first if the lists would be too long, and inner rows if they would be too many.
    fn next_line(&self, cube: Cube) -> Option<usize> {
        let row = |class| self.join.grid.free_line(cube, class..class + 1);
        let (inner, outer) = (row(self.inner), row(1 - self.inner));
        if outer.is_none() {
            return inner;
        }
        let column = self.free_column(cube).filter(|_| self.has_long_lists(cube));
        column.or(inner.filter(|_| self.has_many_lists(cube))).or(outer)
    }

    fn free_column(&self, cube: Cube) -> Option<usize> {
        self.join.grid.free_line(cube, COLUMN_CLASSES..2 * COLUMN_CLASSES)
    }

    fn has_long_lists(&self, cube: Cube) -> bool {
        let Join { grid, costs } = &*self.join;
        // Leaving the rows out keeps the answer the same throughout the walk below.
        let columns = Cube { sides: cube.sides.map(|lines| lines & !ROWS) };
        grid.splits(columns).any(|split| {
            (0..2).any(|class| {
                let length = |side| costs.length(grid, columns, split, class, side);
                MARGIN * length(0).max(length(1)) > self.limits.list as f64
                    || ways(grid, columns, split, COLUMN_CLASSES + class) > MOST_SETS as f64
            })
        })
    }

    fn has_many_lists(&self, cube: Cube) -> bool {
        let Join { grid, costs } = &*self.join;
        let bytes = grid.splits(cube).map(|split| {
            let length = |side| costs.length(grid, cube, split, self.inner, side);
            let first = grid.on_first_side(self.inner, split) as f64;
            let second = grid.size(self.inner) as f64 - first;
            ways(grid, cube, split, self.inner) * (first * length(0) + second * length(1))
        });
        MARGIN * bytes.sum::<f64>() > self.limits.cache as f64
    }

    /// Counts a cube in which every row has a side.
    fn product(&mut self, cube: Cube) -> Result<u128, TooLarge> {
        let grid = &self.join.grid;
        self.nodes += NODES_PER_PATTERN;
        let mut list = |key| {
            let list = self.lister.list(grid, key)?;
            self.nodes += NODES_PER_PLACEMENT * list.len() as u64;
            Ok(list)
        };
        for (side, index) in self.indexes.iter_mut().enumerate() {
            let key = Key::new(grid, cube, 1 - self.inner, side);
            if index.key != Some(key) {
                index.fill(grid, key, &list(key)?)?;
            }
        }
        if self.cached_bytes > self.limits.cache {
            self.cache.clear();
            self.cached_bytes = 0;
        }
        let keys = [0, 1].map(|side| Key::new(grid, cube, self.inner, side));
        for key in keys {
            if let Entry::Vacant(entry) = self.cache.entry(key) {
                self.cached_bytes += entry.insert(list(key)?).bytes();
            }
        }
        Ok(self.processor.run_on_bytes(Product {
            lists: keys.map(|key| &self.cache[&key]),
            indexes: self.indexes.each_ref(),
            tables: &mut self.tables,
            nodes: &mut self.nodes,
        }))
    }
}
