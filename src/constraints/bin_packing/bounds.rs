//! Arithmetic on weights in decreasing order: sums that no subset makes, and bins that they need.

/// Positive weights in decreasing order, perhaps less one of them.
#[derive(Clone, Copy)]
pub(super) struct Weights<'a> {
    weights: &'a [i64],
    skipped: usize,
    total: i64,
}

impl<'a> Weights<'a> {
    pub(super) fn new(weights: &'a [i64], total: i64) -> Self {
        Self { weights, skipped: weights.len(), total }
    }

    pub(super) fn without(self, skipped: usize) -> Self {
        Self { skipped, total: self.total - self.weights[skipped], ..self }
    }

    fn at(self, index: usize) -> i64 {
        self.weights[index + usize::from(index >= self.skipped)]
    }

    /// If it can tell that no subset sums to `low..=high`, the nearest sums below and above.
    ///
    /// This is Shaw's test, which looks for the gap just above a set of the largest and the smallest
    /// weights. It takes linear time, and misses some gaps.
    pub(super) fn gap_around(self, low: i64, high: i64) -> Option<(i64, i64)> {
        if low <= 0 || high >= self.total {
            return None;
        }
        let mut first_small = self.weights.len() - usize::from(self.skipped < self.weights.len());
        let (mut large, mut small, mut taken) = (0, 0, 0);
        while small + self.at(first_small - 1) < low {
            first_small -= 1;
            small += self.at(first_small);
        }
        let mut middle = self.at(first_small - 1);
        while middle <= high {
            large += self.at(taken);
            taken += 1;
            if large >= low {
                return None;
            }
            middle += self.at(first_small);
            small -= self.at(first_small);
            first_small += 1;
            while large + small >= low {
                middle += self.at(first_small) - self.at(first_small - taken - 1);
                small -= self.at(first_small);
                first_small += 1;
            }
        }
        Some((large + small, middle))
    }
}

/// Whether items of these sizes, in decreasing order, need more than `bins` bins of `capacity`, by
/// Martello and Toth's bound: for each small size, no item of that size or more fits beside the
/// items that leave less room.
pub(super) fn overfill(sizes: &[i64], capacity: i64, bins: usize) -> bool {
    let large = sizes.partition_point(|&size| size > capacity - size);
    let Some(spare_bins) = bins.checked_sub(large) else { return true };
    let mut room = spare_bins as i128 * i128::from(capacity);
    let mut gaps = sizes[..large].iter().rev().map(|size| capacity - size).peekable();
    sizes[large..].iter().any(|&size| {
        while let Some(gap) = gaps.next_if(|&gap| gap >= size) {
            room += i128::from(gap);
        }
        room -= i128::from(size);
        room < 0
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn a_gap_lies_between_two_neighbouring_sums() {
        let (mut random, mut gaps) = (Random::new(1), 0);
        for _ in 0..5000 {
            let mut all: Vec<i64> =
                (0..random.between(1, 8)).map(|_| random.between(1, 20)).collect();
            all.sort_unstable_by(|a, b| b.cmp(a));
            let (mut kept, skipped) = (all.clone(), random.index(all.len()));
            kept.remove(skipped);
            let sums = kept.iter().fold(vec![0], |sums, weight| {
                sums.iter().flat_map(|&sum| [sum, sum + weight]).collect()
            });
            let low = random.between(-2, 70);
            let high = low + random.between(0, 3);
            let weights = Weights::new(&all, all.iter().sum()).without(skipped);
            if let Some((below, above)) = weights.gap_around(low, high) {
                assert!(
                    below < low && high < above && sums.contains(&below) && sums.contains(&above)
                );
                assert!(!sums.iter().any(|&sum| below < sum && sum < above), "{kept:?} {low}");
                gaps += 1;
            }
        }
        assert!(gaps > 500);
    }

    #[test]
    fn small_items_count_only_the_gaps_that_they_fit() {
        assert!(overfill(&[7, 7, 4, 4, 4], 10, 3));
        assert!(!overfill(&[7, 6, 4, 4, 4], 10, 3));
        assert!(overfill(&[6, 6, 6], 10, 2));
    }
}
