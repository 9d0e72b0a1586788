//! The table from keys to counts, which the threads of a count share.
//!
//! Whole keys are stored and compared. The table is cut into shards by the keys' hashes, each with a
//! lock and an equal part of the memory. A full shard keeps the half that stands for the most search.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::count::Count;
use crate::random::mix;

/// What is known of a node that has been counted.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Subtree {
    pub(crate) solutions: Count,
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

    pub(crate) fn insert(&self, key: &[u64], subtree: &Subtree) {
        let hash = hash(key);
        self.shard(hash).insert(key, hash, subtree);
    }
}

fn hash(key: &[u64]) -> u64 {
    key.iter().fold(key.len() as u64, |hash, &word| mix(hash ^ word))
}

/// The word that begins an entry, before those of its key and of its count. From the top it holds
/// the leading bits of the nodes, and the two lengths.
#[derive(Clone, Copy)]
struct Header(u64);

impl Header {
    const LENGTH_BITS: u32 = 20;
    const LONGEST: usize = (1 << Self::LENGTH_BITS) - 1;
    const NODES: u64 = u64::MAX << (2 * Self::LENGTH_BITS);

    fn new(nodes: f32, key: usize, count: usize) -> Option<Self> {
        let nodes = u64::from(nodes.to_bits()) << 32 & Self::NODES;
        (key.max(count) <= Self::LONGEST)
            .then_some(Self(nodes | (key as u64) << Self::LENGTH_BITS | count as u64))
    }

    fn nodes(self) -> f32 {
        f32::from_bits(((self.0 & Self::NODES) >> 32) as u32)
    }

    fn key_length(self) -> usize {
        (self.0 >> Self::LENGTH_BITS) as usize & Self::LONGEST
    }

    /// The words of the key and the count together.
    fn length(self) -> usize {
        self.key_length() + (self.0 as usize & Self::LONGEST)
    }
}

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
            let header = Header(*before.last()?);
            let (stored, count) = stored[..header.length()].split_at(header.key_length());
            (stored == key)
                .then(|| Subtree { solutions: Count::from_words(count), nodes: header.nodes() })
        })
    }

    fn insert(&mut self, key: &[u64], hash: u64, subtree: &Subtree) {
        let count = subtree.solutions.words();
        let Some(header) = Header::new(subtree.nodes, key.len(), count.len()) else { return };
        let words = 1 + header.length();
        if !self.make_room(words) {
            self.evict();
            if !self.make_room(words) {
                return;
            }
        }
        self.entries.push(header.0);
        self.place(hash & !LOW_HALF | self.entries.len() as u64);
        self.entries.extend_from_slice(key);
        self.entries.extend_from_slice(&count);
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
        let end_of = |entries: &[u64], at: usize| at + 1 + Header(entries[at]).length();
        let (mut ranks, mut at) = (Vec::with_capacity(self.count), 0);
        while at < self.entries.len() {
            // The bits of positive floats sort as the floats do.
            ranks.push(self.entries[at] & Header::NODES | at as u64);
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
            let (key, length) = (start + 1, Header(self.entries[start]).key_length());
            self.place(hash(&self.entries[key..][..length]) & !LOW_HALF | key as u64);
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
            solutions: Count::from_words(&[number; 4][number as usize % 4..]),
            nodes: if number == 7 { 1024.0 } else { 1.0 },
        };
        for number in 0..2000 {
            cache.insert(&key(number), &subtree(number));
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
        shard.insert(&[1, 2], 0, &Subtree { solutions: Count::ONE, nodes: 1.0 });
        assert!(shard.get(&[1, 2], 0).is_some());
        assert!(shard.get(&[1, 3], 0).is_none() && shard.get(&[1], 0).is_none());
    }
}
