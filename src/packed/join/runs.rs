//! The placements of a sorted quadrant, in runs that take the same cliques.
//!
//! They are listed twice, to be counted and then to be written, so they take no spare room.

use std::collections::HashMap;
use std::ops::Range;

use super::cliques::{MOST_CLIQUES, Marks, union};
use super::cube::{SORTED, column_class, members};
use super::grid::CODES;
use super::limits::Limits;
use super::list::Placement;
use super::tile::Tile;
use crate::random::QuickHash;

/// A record begins with its row of the table, in so many bytes. The marks of its cells follow.
pub(super) const HEAD: usize = size_of::<u32>();
/// A row of the table is fetched this many records before it is needed, so as many follow the last.
pub(super) const AHEAD: usize = 24;
/// What a run takes beside its records, while it is also in a map.
pub(super) const RUN_BYTES: usize = 64;

#[inline(always)]
pub(super) fn row_of(record: &[u8]) -> usize {
    record.first_chunk().map_or(0, |&head| u32::from_le_bytes(head) as usize)
}

/// Calls a function with the bytes in a record as its constant, so that each of the usual sizes has a
/// copy of its loops. The others share the copy for 0, which is told it: see [`known`].
macro_rules! by_size {
    ($size:expr, $function:ident $arguments:tt) => {
        by_size!($size, $function $arguments, 7 8 9 10 11 12 13)
    };
    ($size:expr, $function:ident $arguments:tt, $($usual:literal)*) => {
        match $size {
            $($usual => $function::<$usual> $arguments,)*
            _ => $function::<0> $arguments,
        }
    };
}
pub(super) use by_size;

#[inline(always)]
pub(super) fn known<const SIZE: usize>(size: usize) -> usize {
    if SIZE == 0 { size } else { SIZE }
}

#[derive(Clone, Copy)]
pub(super) struct Run {
    pub cliques: u32,
    /// Its bytes among the records.
    pub start: usize,
    pub end: usize,
}

/// Those of a tile on one side.
#[derive(Default)]
pub(super) struct Runs {
    /// The cells in a placement.
    pub width: usize,
    /// The sets of rows and of columns whose placements it holds are the tile's first so many.
    pub shape: [usize; 2],
    /// The rows of the table for each set of rows.
    pub stride: usize,
    pub placements: usize,
    pub runs: Vec<Run>,
    pub records: Vec<u8>,
    /// The sets of rows that it has been given, in both rounds.
    given: usize,
    /// That of each row of the table.
    shifts: Vec<u8>,
    /// The bytes of a run in the first round, and where it goes on in the second. Its key is its
    /// shift and then its cliques, so that neighbours share their rows and most of their sieving.
    cursors: HashMap<u32, usize, QuickHash>,
}

impl Runs {
    pub fn new(tile: &Tile, side: usize, slant: i32, limits: Limits) -> Runs {
        let (width, shape) = (tile.width(SORTED, side), tile.shape(side));
        Runs {
            width,
            shape,
            stride: shape[1],
            shifts: shifts(tile, side, slant, limits),
            ..Runs::default()
        }
    }

    /// The bytes in a record. An empty placement has one mark, which nothing clashes with.
    pub fn size(&self) -> usize {
        HEAD + self.width.max(1)
    }

    /// What it takes, or will for what it has counted.
    pub fn bytes(&self) -> usize {
        self.size() * self.placements + RUN_BYTES * self.cursors.len().max(self.runs.len())
    }

    /// The position of the set of rows whose placements it needs next, unless it is whole.
    pub fn wanted(&self) -> Option<usize> {
        (self.given < 2 * self.shape[0]).then(|| self.given % self.shape[0])
    }

    /// Takes in the placements that are [wanted](Self::wanted).
    pub fn add(&mut self, marks: &Marks, placements: &[Placement]) {
        let (first, size) = (self.given % self.shape[0] * self.stride, self.size());
        let key = |it: &Placement| {
            let shift = u32::from(self.shifts[first + usize::from(it.columns)]);
            shift << MOST_CLIQUES | union(&marks.cliques[SORTED], &it.cells[..self.width])
        };
        if self.given >= self.shape[0] {
            if first == 0 {
                self.runs = arranged(&mut self.cursors);
                self.records = vec![0; (self.placements + AHEAD) * size];
            }
            for placement in placements {
                let cursor = self.cursors.entry(key(placement)).or_default();
                let (head, rest) = self.records[*cursor..][..size].split_at_mut(HEAD);
                let row = first + usize::from(placement.columns);
                head.copy_from_slice(&(row as u32).to_le_bytes());
                for (mark, &cell) in rest.iter_mut().zip(&placement.cells) {
                    *mark = marks.of_sorted[usize::from(cell)];
                }
                *cursor += size;
            }
        } else {
            placements.iter().for_each(|it| *self.cursors.entry(key(it)).or_default() += size);
            self.placements += placements.len();
        }
        self.given += 1;
        if self.wanted().is_none() {
            self.cursors = HashMap::default();
        }
    }

    /// Drops the placements that are beyond a smaller [`shape`](Self::shape).
    pub fn narrow(&mut self, shape: [usize; 2]) {
        let mut is_kept = vec![false; self.shape[0] * self.stride];
        is_kept.chunks_mut(self.stride).take(shape[0]).for_each(|it| it[..shape[1]].fill(true));
        let (size, mut kept) = (self.size(), 0);
        for run in &mut self.runs {
            let bytes = std::mem::replace(&mut run.start, kept)..run.end;
            kept = by_size!(size, keep(&mut self.records, size, bytes, &is_kept, kept));
            run.end = kept;
        }
        self.runs.retain(|run| run.start < run.end);
        (self.shape, self.placements) = (shape, kept / size);
    }
}

/// Moves those of some records whose rows are kept down to `to`, and returns where they end.
fn keep<const SIZE: usize>(
    records: &mut [u8],
    size: usize,
    from: Range<usize>,
    is_kept: &[bool],
    mut to: usize,
) -> usize {
    let size = known::<SIZE>(size);
    for at in from.step_by(size) {
        let stays = is_kept[row_of(&records[at..])];
        records.copy_within(at..at + size, to);
        to += usize::from(stays) * size;
    }
    to
}

/// Puts runs in order of their keys, and replaces the length of each with its start.
fn arranged(lengths: &mut HashMap<u32, usize, QuickHash>) -> Vec<Run> {
    let mut keys: Vec<u32> = lengths.keys().copied().collect();
    keys.sort_unstable();
    let mut end = 0;
    let run = |key: u32| {
        let start = end;
        end += lengths.insert(key, start).unwrap_or(0);
        Run { cliques: key % (1 << MOST_CLIQUES), start, end }
    };
    keys.into_iter().map(run).collect()
}

/// Shares out the rows of a side's table among shifts, each few enough to stay in the cache.
///
/// If the cliques are straight, with this [slant](super::cliques::slant), those that a placement
/// takes settle a sum over its lines. So rows that are put together by that sum split no run.
fn shifts(tile: &Tile, side: usize, slant: i32, limits: Limits) -> Vec<u8> {
    let sums = |class| tile.lines(class, side).map(|set| members(set).sum::<usize>() as i32);
    let columns: Vec<i32> = sums(column_class(SORTED, side)).map(|sum| slant * sum).collect();
    let place = |rows: i32, columns: i32| (rows + columns + CODES as i32) as usize;
    let places = || sums(SORTED).flat_map(|rows| columns.iter().map(move |&it| place(rows, it)));
    let mut shifts = [0usize; 2 * CODES];
    places().for_each(|place| shifts[place] += 1);
    let (count, mut before) = (limits.shifts(tile.rows(side)), 0);
    for rows in &mut shifts {
        before += *rows;
        *rows = (before - rows.div_ceil(2)) * count / tile.rows(side);
    }
    places().map(|place| shifts[place] as u8).collect()
}
