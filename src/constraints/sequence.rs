//! The terms of a sum or the parts of a condition, which a loop may add to from either side.
//!
//! Their order goes into fingerprints, so the shorter list cannot simply be put after the longer.

use std::collections::VecDeque;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

/// Moving up to this many items costs less than turning a list into a deque and back.
const SHORT: usize = if cfg!(test) { 2 } else { 512 };

/// What a sequence reads as: a `Vec` or a `SmallVec`.
pub(crate) trait List<T>:
    Default + Deref<Target = [T]> + DerefMut + Extend<T> + FromIterator<T> + IntoIterator<Item = T>
{
}

impl<T, L> List<T> for L where
    L: Default + DerefMut<Target = [T]> + Extend<T> + FromIterator<T> + IntoIterator<Item = T>
{
}

/// A list that is joined to another in the time of the shorter one, and negated in constant time.
#[derive(Clone)]
pub(crate) enum Sequence<T, L = Vec<T>> {
    Plain(L),
    Growing(Box<Deque<T, L>>),
}

#[derive(Clone)]
pub(crate) struct Deque<T, L> {
    items: VecDeque<T>,
    /// What turns each of the `items` into the one that it stands for, and back.
    negation: Option<fn(&mut T)>,
    /// Made when the sequence is first read.
    plain: OnceLock<L>,
}

fn negated<T>(negation: Option<fn(&mut T)>, mut item: T) -> T {
    negation.inspect(|negate| negate(&mut item));
    item
}

impl<T: Clone, L: List<T>> Sequence<T, L> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Plain(list) => list.len(),
            Self::Growing(deque) => deque.items.len(),
        }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub(crate) fn append(&mut self, other: Self) {
        match (self, other) {
            (Self::Plain(list), Self::Plain(more)) if more.len() <= SHORT => list.extend(more),
            (this, other) => this.append_long(other),
        }
    }

    #[cold]
    fn append_long(&mut self, other: Self) {
        if self.is_empty() {
            *self = other;
        } else if other.len() > self.len() {
            let (front, deque) = (std::mem::replace(self, other), self.grow());
            for item in front.iter().rev().cloned() {
                deque.items.push_front(negated(deque.negation, item));
            }
        } else if let Self::Plain(list) = self {
            list.extend(other);
        } else {
            let Deque { items, negation, .. } = self.grow();
            items.extend(other.into_iter().map(|item| negated(*negation, item)));
        }
    }

    /// Applies to each item a function that is its own inverse, and the same at every call.
    #[inline]
    pub(crate) fn negate(&mut self, negate: fn(&mut T)) {
        match self {
            Self::Plain(list) if list.len() <= SHORT => list.iter_mut().for_each(negate),
            _ => {
                let deque = self.grow();
                deque.negation = deque.negation.xor(Some(negate));
            }
        }
    }

    /// Its deque, ready to be changed.
    #[cold]
    fn grow(&mut self) -> &mut Deque<T, L> {
        if let Self::Plain(list) = self {
            let items = std::mem::take(list).into_iter().collect();
            *self =
                Self::Growing(Box::new(Deque { items, negation: None, plain: OnceLock::new() }));
        }
        let Self::Growing(deque) = self else { unreachable!("it has just been made so") };
        deque.plain.take();
        deque
    }
}

impl<T: Clone, L: List<T>> Deque<T, L> {
    #[cold]
    fn list(&self) -> L {
        self.items.iter().map(|item| negated(self.negation, item.clone())).collect()
    }
}

impl<T: Clone, L: List<T>> Deref for Sequence<T, L> {
    type Target = L;

    #[inline]
    fn deref(&self) -> &L {
        match self {
            Self::Plain(list) => list,
            Self::Growing(deque) => deque.plain.get_or_init(|| deque.list()),
        }
    }
}

impl<T: Clone, L: List<T>> DerefMut for Sequence<T, L> {
    #[inline]
    fn deref_mut(&mut self) -> &mut L {
        if let Self::Growing(deque) = self {
            *self = Self::Plain(deque.list());
        }
        let Self::Plain(list) = self else { unreachable!("it has just been made so") };
        list
    }
}

impl<T, L: Default> Default for Sequence<T, L> {
    fn default() -> Self {
        Self::Plain(L::default())
    }
}

impl<T> From<Vec<T>> for Sequence<T> {
    fn from(list: Vec<T>) -> Self {
        Self::Plain(list)
    }
}

impl<T, L: List<T>> FromIterator<T> for Sequence<T, L> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::Plain(items.into_iter().collect())
    }
}

impl<T: Clone, L: List<T>> IntoIterator for Sequence<T, L> {
    type Item = T;
    type IntoIter = L::IntoIter;

    fn into_iter(mut self) -> L::IntoIter {
        std::mem::take(&mut *self).into_iter()
    }
}

impl<'a, T: Clone, L: List<T>> IntoIterator for &'a Sequence<T, L> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Clone + PartialEq, L: List<T>> PartialEq for Sequence<T, L> {
    fn eq(&self, other: &Self) -> bool {
        self[..] == other[..]
    }
}

impl<T: Clone + Eq, L: List<T>> Eq for Sequence<T, L> {}

impl<T: Clone + Hash, L: List<T>> Hash for Sequence<T, L> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self[..].hash(state);
    }
}

impl<T: Clone + fmt::Debug, L: List<T>> fmt::Debug for Sequence<T, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self[..].fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    /// A sequence made by random joins and negations, and a plain list made by the same.
    fn draw(random: &mut Random, depth: u32) -> (Sequence<i64>, Vec<i64>) {
        if depth == 0 || random.one_in(5) {
            let items: Vec<_> = (0..random.index(5)).map(|_| random.index(99) as i64).collect();
            return (items.clone().into(), items);
        }
        let [(mut sequence, mut plain), more] = [(); 2].map(|()| draw(random, depth - 1));
        sequence.append(more.0);
        plain.extend(more.1);
        if random.one_in(3) {
            assert_eq!(*sequence, plain);
        }
        if random.one_in(2) {
            sequence.negate(|item| *item = -*item);
            plain.iter_mut().for_each(|item| *item = -*item);
        }
        (sequence, plain)
    }

    #[test]
    fn it_reads_as_a_plain_list_would() {
        for seed in 0..100 {
            let (sequence, plain) = draw(&mut Random::new(seed), 5);
            assert_eq!((sequence.len(), &*sequence), (plain.len(), &plain));
            assert_eq!(Vec::from_iter(sequence), plain);
        }
    }
}
