//! Stable sorting that is compiled once.
//!
//! The standard sorts are compiled again for every key, at some kilobytes each, which would be an
//! eighth of the build. These sort positions through one copy, and are about three times as slow. Only
//! what runs at every node or for every rule should use the standard ones.

use std::cmp::Ordering;

pub(crate) trait Arrange<T> {
    /// As `sort_by`.
    fn arrange_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// As `sort_by_key`.
    fn arrange_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.arrange_by(|a, b| key(a).cmp(&key(b)));
    }

    /// As `sort`.
    fn arrange(&mut self)
    where
        T: Ord,
    {
        self.arrange_by(T::cmp);
    }
}

impl<T> Arrange<T> for [T] {
    fn arrange_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        for (to, from) in
            swaps(self.len(), &mut |a, b| compare(&self[a], &self[b])).into_iter().enumerate()
        {
            self.swap(to, from);
        }
    }
}

/// For each position in turn, the one to swap it with. It is empty if they are in order.
fn swaps(length: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..length).all(|at| compare(at - 1, at).is_le()) {
        return Vec::new();
    }
    let mut order: Vec<_> = (0..length).collect();
    order.sort_by(|&a, &b| compare(a, b));
    for at in 0..length {
        // An item that was before this position has been swapped away, perhaps more than once.
        while order[at] < at {
            order[at] = order[order[at]];
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn it_sorts_as_the_standard_stable_sort_does() {
        let mut random = Random::new(0);
        for length in 0..200 {
            let mut items: Vec<_> = (0..length).map(|at| (random.below(20), at)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            items.arrange_by_key(|item| item.0);
            assert_eq!(items, expected);
        }
    }
}
