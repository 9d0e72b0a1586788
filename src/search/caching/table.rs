//! The table from keys to counts, which the threads of a count share.
//!
//! Whole keys are stored and compared. The table is cut into shards by the keys' hashes, each with a
//! lock and an equal part of the memory. A full shard keeps the half that stands for the most search.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::random::mix;

/// What is known of a node that has been counted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Subtree {
    pub(crate) solutions: u128,
    /// The nodes that counting it would take without a cache.
    pub(crate) nodes: f32,
}

pub(crate) struct Cache {
    shards: Box<[Mutex<Shard>]>,
}

impl Cache {
    /// Few enough bytes that a shard is rebuilt within milliseconds, and a stop is not held up.
    const SHARD_BYTES: usize = 1 << 22;
    const MOST_SHARDS: usize = 1 << 14;

    /// A cache that takes memory as it fills, up to `bytes`.
    pub(crate) fn new(bytes: usize) -> Self {
        let shards = (bytes / Self::SHARD_BYTES).clamp(1, Self::MOST_SHARDS);
        let most_words = (bytes / shards).min(u32::MAX as usize) / size_of::<u64>();
        let shard = |_| Mutex::new(Shard { most_words, ..Shard::default() });
        Self { shards: (0..shards).map(shard).collect() }
    }

    fn shard(&self, hash: u64) -> MutexGuard<'_, Shard> {
        let shard = &self.shards[(hash as u32 as usize) % self.shards.len()];
        shard.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn get(&self, key: &[u64]) -> Option<Subtree> {
        let hash = hash(key);
        self.shard(hash).get(key, hash)
    }

    pub(crate) fn insert(&self, key: &[u64], subtree: Subtree) {
        let hash = hash(key);
        self.shard(hash).insert(key, hash, subtree);
    }
}

fn hash(key: &[u64]) -> u64 {
    key.iter().fold(key.len() as u64, |hash, &word| mix(hash ^ word))
}

/// An entry begins with its nodes above its key's length, and the two words of its count.
const HEADER: usize = 3;
const LOW_HALF: u64 = u32::MAX as u64;

#[derive(Default)]
struct Shard {
    /// The entries, end to end.
    entries: Vec<u64>,
    count: usize,
    /// Open addressing, at most half full. A slot holds the upper half of a hash above the place
    /// where that entry's key begins, or is zero.
    slots: Vec<u64>,
    /// For the entries and the slots together.
    most_words: usize,
}

impl Shard {
    const FEWEST_SLOTS: usize = 4;

    fn probes(&self, hash: u64) -> impl Iterator<Item = usize> + use<> {
        let length = self.slots.len();
        (0..length).map(move |step| ((hash >> 32) as usize).wrapping_add(step) & (length - 1))
    }

    fn get(&self, key: &[u64], hash: u64) -> Option<Subtree> {
        let slots = self.probes(hash).map(|at| self.slots[at]).take_while(|&slot| slot != 0);
        slots.filter(|slot| (slot ^ hash) <= LOW_HALF).find_map(|slot| {
            let (before, stored) = self.entries.split_at((slot & LOW_HALF) as usize);
            let &[head, low, high] = before.last_chunk::<HEADER>()?;
            (stored[..(head & LOW_HALF) as usize] == *key).then(|| Subtree {
                solutions: u128::from(high) << 64 | u128::from(low),
                nodes: f32::from_bits((head >> 32) as u32),
            })
        })
    }

    fn insert(&mut self, key: &[u64], hash: u64, Subtree { solutions, nodes }: Subtree) {
        let words = HEADER + key.len();
        if !self.make_room(words) {
            self.evict();
            if !self.make_room(words) {
                return;
            }
        }
        let head = u64::from(nodes.to_bits()) << 32 | key.len() as u64;
        self.entries.extend([head, solutions as u64, (solutions >> 64) as u64]);
        self.place(hash & !LOW_HALF | self.entries.len() as u64);
        self.entries.extend_from_slice(key);
        self.count += 1;
    }

    fn place(&mut self, slot: u64) {
        if let Some(free) = self.probes(slot).find(|&at| self.slots[at] == 0) {
            self.slots[free] = slot;
        }
    }

    /// Grows for one more entry, unless that would take too much memory.
    fn make_room(&mut self, words: usize) -> bool {
        let slots = (2 * (self.count + 1)).next_power_of_two();
        let slots = slots.max(self.slots.len()).max(Self::FEWEST_SLOTS);
        let (needed, allowed) = (self.entries.len() + words, self.most_words.saturating_sub(slots));
        if needed > allowed {
            return false;
        }
        if needed > self.entries.capacity() {
            self.entries.reserve_exact((needed + needed / 2).min(allowed) - self.entries.len());
        }
        if slots > self.slots.len() {
            self.entries.shrink_to(allowed);
            let old = std::mem::replace(&mut self.slots, vec![0; slots]);
            old.into_iter().filter(|&slot| slot != 0).for_each(|slot| self.place(slot));
        }
        true
    }

    /// Keeps the half of the entries with the most nodes, and of equal ones the later.
    fn evict(&mut self) {
        let end_of = |entries: &[u64], at: usize| at + HEADER + (entries[at] & LOW_HALF) as usize;
        let (mut ranks, mut at) = (Vec::with_capacity(self.count), 0);
        while at < self.entries.len() {
            // The bits of positive floats sort as the floats do.
            ranks.push(self.entries[at] & !LOW_HALF | at as u64);
            at = end_of(&self.entries, at);
        }
        ranks.sort_unstable();
        let mut kept = ranks.split_off(self.count.div_ceil(2));
        kept.sort_unstable_by_key(|rank| rank & LOW_HALF);
        self.slots.fill(0);
        let mut end = 0;
        for at in kept.iter().map(|rank| (rank & LOW_HALF) as usize) {
            let (start, entry) = (end, at..end_of(&self.entries, at));
            end += entry.len();
            self.entries.copy_within(entry, start);
            let key = start + HEADER;
            self.place(hash(&self.entries[key..end]) & !LOW_HALF | key as u64);
        }
        self.entries.truncate(end);
        self.count = kept.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_cache_stays_within_its_memory_and_keeps_the_dearest_entries() {
        let cache = Cache::new(4096);
        let key = |number: u64| vec![number; 1 + number as usize % 5];
        let subtree = |number: u64| Subtree {
            solutions: u128::from(number) << 60,
            nodes: if number == 7 { 1e9 } else { 1.0 },
        };
        for number in 0..2000 {
            cache.insert(&key(number), subtree(number));
            assert_eq!(cache.get(&key(number)), Some(subtree(number)));
            let shard = cache.shard(0);
            assert!(8 * (shard.entries.capacity() + shard.slots.len()) <= 4096);
        }
        assert!((0..2000).all(|at| cache.get(&key(at)).is_none_or(|found| found == subtree(at))));
        assert!(cache.get(&key(7)).is_some() && cache.get(&key(8)).is_none());
    }

    #[test]
    fn keys_with_one_hash_are_told_apart() {
        let mut shard = Shard { most_words: 100, ..Shard::default() };
        shard.insert(&[1, 2], 0, Subtree { solutions: 5, nodes: 1.0 });
        assert!(shard.get(&[1, 2], 0).is_some());
        assert!(shard.get(&[1, 3], 0).is_none() && shard.get(&[1], 0).is_none());
    }
}
