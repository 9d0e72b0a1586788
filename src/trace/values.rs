//! Sets of values, however wide.

use std::fmt;
use std::ops::RangeInclusive;

use serde::Serialize;

use crate::puzzle::joined;

/// Increasing ranges that do not touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Values(Vec<(i64, i64)>);

impl From<Vec<RangeInclusive<i64>>> for Values {
    fn from(ranges: Vec<RangeInclusive<i64>>) -> Self {
        Self(ranges.into_iter().map(RangeInclusive::into_inner).collect())
    }
}

impl Values {
    pub fn count(&self) -> u128 {
        self.0.iter().map(|&(from, to)| u128::from(to.abs_diff(from)) + 1).sum()
    }

    /// The least and the greatest.
    pub fn ends(&self) -> Option<(i64, i64)> {
        Some((self.0.first()?.0, self.0.last()?.1))
    }

    /// The same, if none between them is missing.
    pub fn range(&self) -> Option<(i64, i64)> {
        self.ends().filter(|_| self.0.len() == 1)
    }

    /// Those within `from..=to`, and the rest.
    pub fn split(&self, from: i64, to: i64) -> (Self, Self) {
        let clipped = self.0.iter().map(|&(low, high)| (low.max(from), high.min(to)));
        let (inside, mut outside) = (Self(clipped.filter(|(a, b)| a <= b).collect()), self.clone());
        inside.0.iter().for_each(|&(from, to)| outside.remove(from, to));
        (inside, outside)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, value: i64) -> bool {
        self.0.iter().any(|&(from, to)| (from..=to).contains(&value))
    }

    /// The value, if there is exactly one.
    pub fn only(&self) -> Option<i64> {
        self.0.first().filter(|(from, to)| from == to && self.0.len() == 1).map(|range| range.0)
    }

    pub fn iter(&self) -> impl Iterator<Item = i64> {
        self.0.iter().flat_map(|&(from, to)| from..=to)
    }

    /// Adds values, none of which is here yet.
    pub fn insert(&mut self, from: i64, to: i64) {
        self.0.insert(self.0.partition_point(|range| range.0 < from), (from, to));
        self.0.dedup_by(|next, kept| {
            let touches = kept.1 + 1 == next.0;
            kept.1 = if touches { next.1 } else { kept.1 };
            touches
        });
    }

    /// Takes out values that lie within one of the ranges.
    pub fn remove(&mut self, from: i64, to: i64) {
        let at = self.0.partition_point(|range| range.1 < from);
        let (low, high) = self.0[at];
        let sides = [(low < from).then(|| (low, from - 1)), (to < high).then(|| (to + 1, high))];
        self.0.splice(at..=at, sides.into_iter().flatten());
    }
}

impl fmt::Display for Values {
    /// As `1 2 5..9`. A long list loses its middle.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_RANGES: usize = 10;
        let write = |&(from, to): &(i64, i64)| match to.abs_diff(from) {
            0 => from.to_string(),
            1 => format!("{from} {to}"),
            _ => format!("{from}..{to}"),
        };
        let list = |ranges: &[(i64, i64)]| joined(ranges.iter().map(write), " ");
        match &self.0[..] {
            [] => f.pad("nothing"),
            [first @ .., last] if first.len() >= MOST_RANGES => {
                f.pad(&format!("{} ... {}", list(&first[..MOST_RANGES - 2]), write(last)))
            }
            ranges => f.pad(&list(ranges)),
        }
    }
}
