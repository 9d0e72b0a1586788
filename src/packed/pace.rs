//! Decides at what depth a count leaves the descent for batches.
//!
//! The deeper that is, the fewer facts are open and the narrower their lanes; but laying them out
//! afresh takes as long as some thousands of nodes. The size of a subtree cannot be foreseen, so
//! the depth follows the sizes of the last few. It changes the speed alone, never the tree.

/// The subtrees that are looked at together.
const WINDOW: u64 = 4;
/// The mean number of nodes in a subtree from which a new layout pays.
const WORTH_A_LAYOUT: u64 = 4_000;
/// The mean numbers of nodes in a subtree to aim between.
const FEWEST_NODES: u64 = 30_000;
const MOST_NODES: u64 = 500_000;

pub(super) struct Pace {
    /// A node with at most this many open variables is counted in batches.
    pub floor: usize,
    /// Whether such a node deserves a layout of its own.
    pub lay_out: bool,
    subtrees: u64,
    nodes: u64,
}

impl Pace {
    pub fn new(floor: usize) -> Pace {
        Pace { floor, lay_out: false, subtrees: 0, nodes: 0 }
    }

    /// Learns from a subtree of so many nodes, in a network of so many variables.
    pub fn observe(&mut self, nodes: u64, variables: usize) {
        self.subtrees += 1;
        self.nodes += nodes;
        if self.nodes > WINDOW * MOST_NODES {
            self.floor = (self.floor - 1).max(1);
        } else if self.subtrees < WINDOW {
            return;
        } else if self.nodes < WINDOW * FEWEST_NODES {
            self.floor = (self.floor + 1).min(variables);
        }
        self.lay_out = self.nodes >= WINDOW * WORTH_A_LAYOUT;
        (self.subtrees, self.nodes) = (0, 0);
    }
}
