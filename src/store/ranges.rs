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
        ranges.shrink_to_fit();
        Self(ranges)
    }

    pub(crate) fn of_values(values: impl IntoIterator<Item = i64>) -> Self {
        Self::new(values.into_iter().map(|value| (value, value)))
    }

    /// The values from `low` to `high`, as far as a variable could take them.
    pub(crate) fn between(low: impl Into<i128>, high: impl Into<i128>) -> Self {
        let (low, high) = (low.into().max((-i64::MAX).into()), high.into().min(i64::MAX.into()));
        Self((low <= high).then_some((low as i64, high as i64)).into_iter().collect())
    }

    pub(crate) fn single(value: impl Into<i128> + Copy) -> Self {
        Self::between(value, value)
    }

    /// Every value that a variable could take.
    #[cfg(any(test, feature = "flatzinc"))]
    pub(crate) fn everything() -> Self {
        Self::between(i64::MIN, i64::MAX)
    }

    pub(crate) fn as_slice(&self) -> &[(i64, i64)] {
        &self.0
    }

    pub(crate) fn bounds(&self) -> Option<(i64, i64)> {
        Some((self.0.first()?.0, self.0.last()?.1))
    }

    pub(crate) fn contains(&self, value: i64) -> bool {
        self.reaching(value).first().is_some_and(|&(low, _)| low <= value)
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = i64> + Clone {
        self.0.iter().flat_map(|&(low, high)| low..=high)
    }

    /// The value, if there is exactly one.
    pub(crate) fn value(&self) -> Option<i64> {
        self.bounds().filter(|(low, high)| low == high).map(|(value, _)| value)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// How many values it has, or `u64::MAX` if that is fewer.
    pub(crate) fn size(&self) -> u64 {
        let sizes = self.0.iter().map(|&(low, high)| high.abs_diff(low).saturating_add(1));
        sizes.fold(0, u64::saturating_add)
    }

    /// The ranges that end at or after `value`.
    fn reaching(&self, value: i64) -> &[(i64, i64)] {
        &self.0[self.0.partition_point(|&(_, high)| high < value)..]
    }

    pub(crate) fn intersection(&self, other: &Self) -> Self {
        let (few, many) = if self.0.len() <= other.0.len() { (self, other) } else { (other, self) };
        let mut common = SmallVec::new();
        for &(low, high) in &few.0 {
            let overlapping = many.reaching(low).iter().take_while(|range| range.0 <= high);
            common.extend(overlapping.map(|range| (range.0.max(low), range.1.min(high))));
        }
        Self(common)
    }

    /// The values `x` for which `scale * x + offset` is in the set. `scale` is not 0.
    pub(crate) fn preimage(&self, scale: i64, offset: i64) -> Self {
        if (scale, offset) == (1, 0) {
            return self.clone();
        }
        let shifted = |bound: i64| i128::from(bound) - i128::from(offset);
        let ranges =
            self.0.iter().map(|&(low, high)| Self::quotients(shifted(low), shifted(high), scale));
        Self::new(ranges.filter_map(|range| range.bounds()))
    }

    /// The values `x` for which `scale * x` is from `low` to `high`. `scale` is not 0.
    pub(crate) fn quotients(low: i128, high: i128, scale: i64) -> Self {
        let (low, high) = if scale > 0 { (low, high) } else { (-high, -low) };
        match i128::from(scale.abs()) {
            1 => Self::between(low, high),
            step => Self::between(-(-low).div_euclid(step), high.div_euclid(step)),
        }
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
pub(crate) fn bit_range(low: u64, high: u64) -> u64 {
    (u64::MAX << low) & (u64::MAX >> (63 - high))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn subsets() -> impl Iterator<Item = Ranges> {
        let members = |bits: u32| (-3..3).filter(move |value| bits >> (value + 3) & 1 == 1);
        (0..64).map(move |bits| Ranges::new(members(bits).map(|value| (value, value))))
    }

    fn those(holds: impl Fn(i64) -> bool) -> Ranges {
        Ranges::new((-9..9).rev().filter(|&value| holds(value)).map(|value| (value, value)))
    }

    #[test]
    fn operations_agree_with_membership() {
        for set in subsets() {
            assert_eq!(set.size(), set.values().count() as u64);
            assert_eq!(set.complement().complement(), set);
            for other in subsets() {
                let only_first = set.intersection(&other.complement());
                assert_eq!(
                    only_first,
                    those(|value| set.contains(value) && !other.contains(value))
                );
            }
            for (scale, offset) in [(1, 2), (-1, 0), (2, 1), (-3, -2)] {
                assert_eq!(
                    set.preimage(scale, offset),
                    those(|x| set.contains(scale * x + offset))
                );
            }
        }
    }

    #[test]
    fn nothing_wraps_at_the_limits() {
        let everything = Ranges::everything();
        assert_eq!(everything.size(), u64::MAX);
        assert_eq!(Ranges::default().complement().size(), u64::MAX);
        assert_eq!(everything.preimage(-1, i64::MAX), Ranges::between(0, i64::MAX));
    }
}
