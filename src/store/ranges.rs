//! Sets of values that do not change: sorted ranges, and the bits of a word.

use smallvec::SmallVec;

/// A set of integers, as sorted inclusive ranges that neither overlap nor touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Ranges(SmallVec<[(i64, i64); 1]>);

impl Ranges {
    /// The union of any inclusive ranges; empty ones add nothing.
    pub(crate) fn new(ranges: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let mut ranges: SmallVec<[(i64, i64); 1]> =
            ranges.into_iter().filter(|(low, high)| low <= high).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Self(ranges)
    }

    pub(crate) fn of_values(values: impl IntoIterator<Item = i64>) -> Self {
        Self::new(values.into_iter().map(|value| (value, value)))
    }

    pub(crate) fn as_slice(&self) -> &[(i64, i64)] {
        &self.0
    }

    pub(crate) fn bounds(&self) -> Option<(i64, i64)> {
        Some((self.0.first()?.0, self.0.last()?.1))
    }

    pub(crate) fn contains(&self, value: i64) -> bool {
        let at = self.0.partition_point(|&(_, high)| high < value);
        self.0.get(at).is_some_and(|&(low, _)| low <= value)
    }

    /// The ranges that lie between this set's ranges.
    pub(crate) fn gaps(&self) -> impl Iterator<Item = (i64, i64)> {
        self.0.windows(2).map(|pair| (pair[0].1 + 1, pair[1].0 - 1))
    }

    /// The values of this set that are not in a subset of it.
    pub(crate) fn without(&self, subset: &Self) -> Self {
        let (mut kept, mut rest) = (subset.0.iter().peekable(), SmallVec::new());
        for &(low, high) in &self.0 {
            let mut from = Some(low);
            while let Some(&(first, last)) = kept.next_if(|range| range.1 <= high) {
                rest.extend(from.filter(|&from| from < first).map(|from| (from, first - 1)));
                from = (last < high).then(|| last + 1);
            }
            rest.extend(from.map(|from| (from, high)));
        }
        Self(rest)
    }

    /// Every value that is not in the set.
    pub(crate) fn complement(&self) -> Self {
        let Some((min, max)) = self.bounds() else { return Self::new([(i64::MIN, i64::MAX)]) };
        let below = min.checked_sub(1).map(|high| (i64::MIN, high));
        let above = max.checked_add(1).map(|low| (low, i64::MAX));
        Self(below.into_iter().chain(self.gaps()).chain(above).collect())
    }
}

/// The positions of a word's set bits, lowest first.
#[inline]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(lowest)
    })
}

/// The bits `low..=high` of a word.
#[inline]
pub(super) fn bit_range(low: u64, high: u64) -> u64 {
    (u64::MAX << low) & (u64::MAX >> (63 - high))
}
