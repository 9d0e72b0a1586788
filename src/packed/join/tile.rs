//! Tiles: the pieces of a join, each a range of ranks in every class.

use std::ops::Range;
use std::sync::Arc;

use super::cube::{CLASSES, COLUMN_CLASSES, SIEVED, SORTED, column_class};
use super::ranking::{Ranking, Set};
use crate::packed::lanes::BYTES;

/// The classes beside the sieved one. Their sets number the entries of a table.
pub(super) const TABLED: [usize; 3] = [0, 2, 3];

/// The tuples of a [`Ranking`] within some ranges. Each set in them is in at least one.
#[derive(Clone, Debug)]
pub struct Tile {
    pub ranking: Arc<Ranking>,
    pub split: usize,
    pub ranges: [Range<usize>; CLASSES],
}

impl PartialEq for Tile {
    fn eq(&self, other: &Self) -> bool {
        self.is_beside(other) && self.ranges == other.ranges
    }
}

impl Tile {
    /// Drops the sets that are in no tuple. `None` if that is all, or a range goes beyond its class.
    pub fn new(
        ranking: Arc<Ranking>,
        split: usize,
        ranges: [Range<usize>; CLASSES],
    ) -> Option<Tile> {
        let mut least = 0;
        for (sets, range) in ranking.sets.get(split)?.iter().zip(&ranges) {
            least = least.max(sets.get(range.clone())?.first()?.key);
        }
        let mut tile = Tile { ranking, split, ranges };
        tile.ranges[SIEVED].start += tile.sets(SIEVED).partition_point(|set| set.key < least);
        let most = tile.sets(SIEVED).last()?.key;
        for class in TABLED {
            let length = tile.sets(class).partition_point(|set| set.key <= most);
            tile.ranges[class].end = tile.ranges[class].start + length;
        }
        Some(tile)
    }

    /// Whether its ranks mean the same as another's.
    pub(super) fn is_beside(&self, other: &Tile) -> bool {
        Arc::ptr_eq(&self.ranking, &other.ranking) && self.split == other.split
    }

    pub(super) fn sets(&self, class: usize) -> &[Set] {
        &self.ranking.sets[self.split][class][self.ranges[class].clone()]
    }

    pub(super) fn len(&self, class: usize) -> usize {
        self.ranges[class].len()
    }

    /// The lines that each set of a class has on a side.
    pub(super) fn lines(&self, class: usize, side: usize) -> impl Iterator<Item = u16> {
        self.sets(class).iter().map(move |set| self.ranking.layout.on_side(class, side, set.lines))
    }

    /// The lines that each set of a class has on a side, in number.
    pub(super) fn width(&self, class: usize, side: usize) -> usize {
        self.lines(class, side).next().map_or(0, |lines| lines.count_ones() as usize)
    }

    /// The rows of a side's table.
    pub(super) fn rows(&self, side: usize) -> usize {
        self.shape(side).iter().product()
    }

    /// The sets of sorted rows, and of their columns on a side.
    pub(super) fn shape(&self, side: usize) -> [usize; 2] {
        [SORTED, column_class(SORTED, side)].map(|class| self.len(class))
    }

    /// How many there are.
    pub fn tuples(&self) -> f64 {
        self.tuples_by_rank().sum()
    }

    /// Those of each sieved set.
    fn tuples_by_rank(&self) -> impl Iterator<Item = f64> {
        let mut classes = TABLED.map(|class| (self.sets(class), 0));
        self.sets(SIEVED).iter().map(move |sieved| {
            for (sets, reach) in &mut classes {
                *reach += sets[*reach..].iter().take_while(|set| set.key <= sieved.key).count();
            }
            classes.iter().map(|&(_, reach)| reach as f64).product()
        })
    }

    /// What comes before a position in a class, and the rest.
    pub(super) fn cut(&self, class: usize, at: usize) -> [Option<Tile>; 2] {
        let Range { start, end } = self.ranges[class];
        [start..start + at, start + at..end].map(|range| {
            let mut ranges = self.ranges.clone();
            ranges[class] = range;
            Tile::new(self.ranking.clone(), self.split, ranges)
        })
    }

    /// The tuples of its last sieved set.
    pub(super) fn last_slice(&self) -> Tile {
        let mut slice = self.clone();
        slice.ranges[SIEVED].start = self.ranges[SIEVED].end - 1;
        slice
    }

    /// `None` if the class has only one set. Columns are cut between bands where they can be.
    pub(super) fn halves(&self, class: usize) -> Option<[Tile; 2]> {
        let length = self.len(class);
        let at = match class {
            SIEVED => {
                let mut left = self.tuples() / 2.0;
                let is_before = |tuples: &f64| {
                    left -= tuples;
                    left >= -tuples / 2.0
                };
                self.tuples_by_rank().take_while(is_before).count().max(1).min(length - 1)
            }
            COLUMN_CLASSES.. if length > BYTES => (length / 2).next_multiple_of(BYTES),
            _ => length / 2,
        };
        let [first, second] = self.cut(class, at);
        Some([first?, second?])
    }

    /// The class to cut for fewer [`rows`](Self::rows). Fewer columns leave the other side's rows as
    /// they are, so they go first until they are down to a band or two.
    pub(super) fn widest(&self, side: usize) -> usize {
        let columns = column_class(SORTED, side);
        let bias = if self.len(columns) > 2 * BYTES { 2 } else { 1 };
        if bias * self.len(columns) > self.len(SORTED) { columns } else { SORTED }
    }

    /// The class with the most sets among some.
    pub(super) fn longest(&self, classes: &[usize]) -> usize {
        classes.iter().copied().max_by_key(|&class| self.len(class)).unwrap_or(SIEVED)
    }
}
