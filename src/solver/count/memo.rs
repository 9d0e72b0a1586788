//! One thread's use of the cache: it looks each node up, and stores the count of each that it leaves.
//!
//! Solutions are handed in as they are found, as in any count, so nothing here needs saving at a
//! pause. A node's count is what the running total has gained between entering and leaving it.

use std::sync::Arc;

use super::products::Products;
use crate::count::Count;
use crate::fact::Fact;
use crate::propagation::Remainder;
use crate::search::{Cache, Frontier, Subtree, Tree};

/// A key takes a look at most of the variables.
const VARIABLES_PER_WORK: u64 = 32;

/// What the threads of a count that caches share.
pub(in crate::solver) struct Memory {
    pub(in crate::solver) frontier: Frontier,
    pub(in crate::solver) cache: Cache,
}

/// A node on the path whose count is to be stored.
struct Frame {
    /// The level of the trail on which it lies. It is left when that level is undone.
    level: usize,
    first_open: usize,
    /// Where its key begins among the keys.
    key: usize,
    /// What each of its solutions counts for, and the running totals when it was entered.
    factor: Count,
    found: Count,
    nodes: f64,
}

pub(super) struct Memo {
    pub(super) memory: Arc<Memory>,
    frames: Vec<Frame>,
    /// The frames' keys, end to end.
    keys: Vec<u64>,
    key: Remainder,
    /// The nodes that the cache has saved.
    saved: f64,
    pub(super) hits: u64,
    /// About how much memory its entries have taken.
    pub(super) bytes: usize,
}

impl Memo {
    /// The words that an entry takes beside its key.
    const OVERHEAD: usize = 6;

    pub(super) fn new(memory: Arc<Memory>) -> Self {
        let (frames, keys, key, saved, hits, bytes) = Default::default();
        Self { memory, frames, keys, key, saved, hits, bytes }
    }

    /// How many nodes the search would have taken without the cache, for each that it has.
    pub(super) fn gain(&self, tree: &Tree) -> f64 {
        1.0 + self.saved / tree.nodes.max(1) as f64
    }

    /// A guess at the work of the whole count, if its keys are few.
    pub(super) fn expected_work(&self, tree: &Tree) -> Option<f64> {
        let per_node = 2 * Tree::WORK_PER_NODE + tree.space.store.len() as u64 / VARIABLES_PER_WORK;
        Some(self.memory.frontier.few_keys()? * per_node as f64)
    }

    /// The work of its keys and its table.
    pub(super) fn work(&self, tree: &Tree) -> u64 {
        const BYTES_PER_WORK: u64 = 16;
        tree.nodes * tree.space.store.len() as u64 / VARIABLES_PER_WORK
            + self.bytes as u64 / BYTES_PER_WORK
    }

    /// The position of the first open variable, and the next decision if any tells solutions apart.
    #[inline]
    pub(super) fn choose(&self, tree: &Tree) -> Option<(usize, Fact)> {
        let (frontier, known) = (&self.memory.frontier, self.frames.last());
        let first_open =
            frontier.first_open(&tree.space.store, known.map_or(0, |frame| frame.first_open));
        Some((first_open, frontier.decision(tree, first_open)?))
    }

    /// The count of the current node if it is known. Otherwise it will be stored when it is.
    pub(super) fn recall(
        &mut self,
        tree: &Tree,
        products: &Products,
        first_open: usize,
    ) -> Option<Count> {
        self.memory.frontier.write_key(&tree.space, first_open, &mut self.key);
        if let Some(Subtree { solutions, nodes }) = self.memory.cache.get(self.key.words()) {
            self.saved += f64::from(nodes);
            self.hits += 1;
            return Some(solutions);
        }
        self.frames.push(Frame {
            level: tree.space.store.level(),
            first_open,
            key: self.keys.len(),
            factor: products.factor().clone(),
            found: products.found().clone(),
            nodes: self.saved + tree.nodes as f64,
        });
        self.keys.extend_from_slice(self.key.words());
        None
    }

    /// Stores the counts of the nodes above `level`, which were left when the running total was
    /// `found`. One that has reached the `limit` may have been cut short.
    #[inline]
    pub(super) fn leave(&mut self, tree: &Tree, level: usize, found: &Count, limit: u128) {
        while let Some(frame) = self.frames.pop_if(|frame| frame.level > level) {
            if !found.reaches(limit) && frame.factor > 0 {
                let nodes =
                    (self.saved + tree.nodes as f64 - frame.nodes).min(f32::MAX.into()) as f32;
                let solutions = found.saturating_sub(&frame.found).div_exact(&frame.factor);
                let key = &self.keys[frame.key..];
                self.memory.cache.insert(key, &Subtree { solutions, nodes });
                self.bytes += size_of::<u64>() * (key.len() + Self::OVERHEAD);
            }
            self.keys.truncate(frame.key);
        }
    }

    /// Gives up on the nodes up to `level`, of which this thread will not count all.
    pub(super) fn abandon(&mut self, level: usize) {
        self.frames.retain(|frame| frame.level > level);
        if self.frames.is_empty() {
            self.keys.clear();
        }
    }
}
