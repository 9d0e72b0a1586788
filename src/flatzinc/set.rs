//! Sets of integers, as domains and as constraints' arguments.

use std::fmt;
use std::ops::RangeInclusive;

use smallvec::SmallVec;

/// The largest value; its negation is the smallest.
pub const LIMIT: i64 = i64::MAX;

/// A subset of `-LIMIT..=LIMIT`, kept as ascending ranges that neither overlap nor touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Set(SmallVec<[(i64, i64); 1]>);

impl Set {
    /// The values from `low` to `high`, as far as they lie within the limits.
    pub fn between(low: impl Into<i128>, high: impl Into<i128>) -> Self {
        let (low, high) = (low.into().max(-i128::from(LIMIT)), high.into().min(LIMIT.into()));
        Self((low <= high).then_some((low as i64, high as i64)).into_iter().collect())
    }

    pub fn single(value: impl Into<i128> + Copy) -> Self {
        Self::between(value, value)
    }

    pub fn everything() -> Self {
        Self::between(-LIMIT, LIMIT)
    }

    pub fn boolean() -> Self {
        Self::between(0, 1)
    }

    /// The union of `(low, high)` ranges, which may come in any order.
    pub fn from_ranges(ranges: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let mut ranges: SmallVec<[(i64, i64); 1]> =
            ranges.into_iter().filter(|(low, high)| low <= high).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let joins = next.0 <= kept.1.saturating_add(1);
            if joins {
                kept.1 = kept.1.max(next.1);
            }
            joins
        });
        ranges.shrink_to_fit();
        Self(ranges)
    }

    pub fn ranges(&self) -> impl ExactSizeIterator<Item = RangeInclusive<i64>> + Clone {
        self.0.iter().map(|&(low, high)| low..=high)
    }

    pub fn values(&self) -> impl Iterator<Item = i64> + Clone {
        self.ranges().flatten()
    }

    /// The least and the greatest value, unless there is none.
    pub fn bounds(&self) -> Option<(i64, i64)> {
        Some((self.0.first()?.0, self.0.last()?.1))
    }

    /// The value, if there is exactly one.
    pub fn value(&self) -> Option<i64> {
        self.bounds().filter(|(low, high)| low == high).map(|(value, _)| value)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn size(&self) -> u64 {
        self.0.iter().map(|&(low, high)| high.abs_diff(low) + 1).sum()
    }

    pub fn contains(&self, value: i64) -> bool {
        self.reaching(value).first().is_some_and(|&(low, _)| low <= value)
    }

    /// The ranges that end at or after `value`.
    fn reaching(&self, value: i64) -> &[(i64, i64)] {
        &self.0[self.0.partition_point(|&(_, high)| high < value)..]
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let (few, many) = if self.0.len() <= other.0.len() { (self, other) } else { (other, self) };
        let mut common = SmallVec::new();
        for &(low, high) in &few.0 {
            let overlapping = many.reaching(low).iter().take_while(|range| range.0 <= high);
            common.extend(overlapping.map(|range| (range.0.max(low), range.1.min(high))));
        }
        Self(common)
    }

    pub fn complement(&self) -> Self {
        let mut gaps = SmallVec::new();
        let mut next = Some(-LIMIT);
        for &(low, high) in &self.0 {
            gaps.extend(next.filter(|&start| start < low).map(|start| (start, low - 1)));
            next = high.checked_add(1);
        }
        gaps.extend(next.map(|start| (start, LIMIT)));
        Self(gaps)
    }

    /// The values `x` for which `scale * x + offset` is in the set. `scale` is not 0.
    pub fn preimage(&self, scale: i64, offset: i64) -> Self {
        if (scale, offset) == (1, 0) {
            return self.clone();
        }
        let shifted = |bound: i64| i128::from(bound) - i128::from(offset);
        let ranges =
            self.0.iter().map(|&(low, high)| Self::quotients(shifted(low), shifted(high), scale));
        Self::from_ranges(ranges.filter_map(|range| range.bounds()))
    }

    /// The values `x` for which `scale * x` is from `low` to `high`. `scale` is not 0.
    pub fn quotients(low: i128, high: i128, scale: i64) -> Self {
        let (low, high) = if scale > 0 { (low, high) } else { (-high, -low) };
        match i128::from(scale.abs()) {
            1 => Self::between(low, high),
            step => Self::between(-(-low).div_euclid(step), high.div_euclid(step)),
        }
    }
}

impl fmt::Display for Set {
    /// As MiniZinc reads it.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranges: Vec<_> = self.0.iter().map(|(low, high)| format!("{low}..{high}")).collect();
        out.write_str(&if ranges.is_empty() { "{}".into() } else { ranges.join(" union ") })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn subsets() -> impl Iterator<Item = Set> {
        let members = |bits: u32| (-3..3).filter(move |value| bits >> (value + 3) & 1 == 1);
        (0..64).map(move |bits| Set::from_ranges(members(bits).map(|value| (value, value))))
    }

    fn those(holds: impl Fn(i64) -> bool) -> Set {
        Set::from_ranges((-9..9).rev().filter(|&value| holds(value)).map(|value| (value, value)))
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
        assert_eq!(Set::everything().size(), u64::MAX);
        assert!(Set::everything().complement().is_empty());
        assert_eq!(Set::everything().preimage(-1, LIMIT), Set::between(0, LIMIT));
    }
}
