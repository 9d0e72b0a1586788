//! A map from values that is read far more often than it is written, and mostly by short ranges.
//!
//! It is a sorted list, cut into pages so that filling it in any order takes little copying. Most
//! have one page, and a range then costs one binary search where a `BTreeMap` descends twice.

#[derive(Clone, Debug)]
pub(super) struct Sorted<T> {
    /// None is empty.
    pages: Vec<Vec<(i64, T)>>,
}

impl<T> Default for Sorted<T> {
    fn default() -> Self {
        Self { pages: Vec::new() }
    }
}

impl<T: Copy> Sorted<T> {
    /// A fuller page is halved. Copying this many entries takes about a microsecond.
    const FULLEST: usize = 2048;

    /// The page that has the key, or would get it.
    #[inline]
    fn page_of(&self, key: i64) -> usize {
        self.pages.get(1..).map_or(0, |later| later.partition_point(|page| page[0].0 <= key))
    }

    #[inline]
    pub(super) fn get(&self, key: i64) -> Option<T> {
        let page = self.pages.get(self.page_of(key))?;
        page.binary_search_by_key(&key, |entry| entry.0).ok().map(|at| page[at].1)
    }

    /// Visits the entries with keys in `low..=high`, in order.
    #[inline]
    pub(super) fn visit(&self, low: i64, high: i64, mut visit: impl FnMut(i64, T)) {
        for page in &self.pages[self.page_of(low)..] {
            for &(key, item) in &page[page.partition_point(|entry| entry.0 < low)..] {
                if key > high {
                    return;
                }
                visit(key, item);
            }
        }
    }

    /// Adds a key that it does not have.
    pub(super) fn insert(&mut self, key: i64, item: T) {
        let at = self.page_of(key);
        let Some(page) = self.pages.get_mut(at) else {
            return self.pages = vec![vec![(key, item)]];
        };
        page.insert(page.partition_point(|entry| entry.0 < key), (key, item));
        if page.len() > Self::FULLEST {
            let upper = page.split_off(Self::FULLEST / 2);
            self.pages.insert(at + 1, upper);
        }
    }

    pub(super) fn retain(&mut self, mut keep: impl FnMut(T) -> bool) {
        self.pages.retain_mut(|page| {
            page.retain(|entry| keep(entry.1));
            !page.is_empty()
        });
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::random::Random;

    #[test]
    fn it_agrees_with_a_tree_over_several_pages() {
        let (mut sorted, mut tree, mut random) =
            (Sorted::default(), BTreeMap::new(), Random::new(1));
        for step in 0..9000 {
            let key = random.between(-9000, 9000);
            assert_eq!(sorted.get(key), tree.get(&key).copied());
            if tree.insert(key, key).is_none() {
                sorted.insert(key, key);
            }
            if step == 6000 {
                sorted.retain(|item| item > 0);
                tree.retain(|_, item| *item > 0);
            }
            let mut visited = Vec::new();
            sorted.visit(key - 20, key + 20, |key, _| visited.push(key));
            assert!(visited.iter().eq(tree.range(key - 20..=key + 20).map(|entry| entry.0)));
        }
        assert!(sorted.pages.len() > 2);
    }
}
