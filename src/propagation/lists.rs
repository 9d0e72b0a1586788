//! Many short lists in one allocation.

use std::ops::{Index, Range};

/// Lists numbered from 0, stored one after another.
#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    pub(crate) fn new() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }

    /// Sorts items into `count` lists by their keys, keeping their order within each.
    pub(crate) fn grouped(count: usize, keyed: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        // Each start is first kept one place late, where it serves as its list's write position.
        let mut starts = vec![0; count + 2];
        keyed.clone().for_each(|(key, _)| starts[key + 2] += 1);
        for key in 2..starts.len() {
            starts[key] += starts[key - 1];
        }
        let total = starts.pop().unwrap_or(0) as usize;
        let mut items = keyed.clone().next().map_or(Vec::new(), |(_, any)| vec![any; total]);
        for (key, item) in keyed {
            items[starts[key + 1] as usize] = item;
            starts[key + 1] += 1;
        }
        Self { starts, items }
    }

    pub(crate) fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.starts.push(self.items.len() as u32);
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The length of all the lists together.
    pub(crate) fn total(&self) -> usize {
        self.items.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        (0..self.len()).map(|list| &self[list])
    }

    /// Several neighbouring lists as one.
    #[inline]
    pub(crate) fn span(&self, lists: Range<usize>) -> &[T] {
        &self.items[self.starts[lists.start] as usize..self.starts[lists.end] as usize]
    }
}

impl<T: Copy> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        self.span(list..list + 1)
    }
}
