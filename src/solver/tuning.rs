//! The thresholds below which a mechanism costs more than it saves.
//!
//! None changes a count, a proof or an optimum. They are data so that the tests can lower them, and
//! send models that are small enough for brute force through threads, units and the kernel.

use std::time::Duration;

use crate::packed::Limits;

pub(super) struct Tuning {
    /// How long a question runs alone before more threads start, which takes about as long.
    pub(super) thread_delay: Duration,
    /// The time between two reports of progress.
    pub(super) progress_interval: Duration,
    /// Whether the kernel is kept from models on which it prunes much less than propagation does.
    pub(super) checks_kernel_strength: bool,
    /// The work that the kernel has to itself when finding solutions: at the start, and after each.
    /// Most puzzles end within it, and never pay for building the restart search.
    pub(super) kernel_head_start: u64,
    /// The work done without learning at the start, besides what posting the model for it takes.
    /// Easy questions end within it, and never pay for a second posting.
    pub(super) learning_delay: u64,
    /// A listing finds this many solutions one by one before it cuts the tree into units.
    pub(super) solutions_before_units: u128,
    /// It goes on for longer while the kernel finds them unaided, until it remembers this many values.
    pub(super) values_before_units: usize,
    /// The most units of a listing. More balance the threads better, and each costs a copy of the tree.
    pub(super) listing_units: usize,
    /// A listing's unit is not cut if it has fewer [bits](crate::search::Tree::bits).
    pub(super) least_bits_to_cut: f32,
    /// The work in a turn of an optimising member, after which it hears of other threads' solutions.
    pub(super) optimizing_turn: u64,
    /// The nodes spent on a first bound before an optimisation is split. Without one, most units
    /// would hold only poor solutions.
    pub(super) first_bound_nodes: u64,
    /// The work for which a count of a packed model just finds solutions, in case they are few.
    pub(super) counting_trial: u64,
    /// The nodes that a thread counts before it hands in its tally and may give work away.
    pub(super) counting_stretch: u64,
    /// The work of a count of a model of some [size](crate::search::Frontier::size) before the cache
    /// is tried: about fifty times what setting that up takes.
    pub(super) cache_delay: fn(usize) -> u64,
    /// Whether the cache must prove its worth before a count turns to it.
    pub(super) tries_cache_first: bool,
    /// The work of a count of a model of some size before symmetries are looked for: about fifty
    /// times what that takes where there are none.
    pub(super) symmetry_delay: fn(usize) -> u64,
    /// A count with fewer [bits](crate::search::Tree::bits) is split or estimated without that.
    pub(super) least_bits_to_seek: f32,
    /// Whether symmetries that are found must prove their worth before a count is cut by them.
    pub(super) tries_symmetry_first: bool,
    /// Whether a count of independent components does without symmetry. Weighted counts do not
    /// multiply, and components save more.
    pub(super) prefers_components: bool,
    /// The nodes that a subtree should have when a count hands it to the kernel: a few milliseconds.
    pub(super) subtree_nodes: u64,
    /// The same for a sparse network, in which the general engine should get to look for components.
    pub(super) sparse_subtree_nodes: u64,
    /// A count with fewer [bits](crate::search::Tree::bits) is over in a few milliseconds, and is not
    /// looked at for a join.
    pub(super) least_bits_to_join: f32,
    /// A search finds fewer solutions than this before a large join has found any.
    pub(super) least_limit_to_join: u128,
    /// How many times as fast as a search a join must be predicted to be.
    pub(super) least_gain_to_join: f64,
    /// Those of a thread that has so many bytes.
    pub(super) join_limits: fn(usize) -> Limits,
    /// The units in each part of a split count, enough for their differences in size to nearly cancel.
    pub(super) units_per_part: usize,
    /// The fewest in all. They cost a millisecond or two, and even out a split into few parts.
    pub(super) fewest_units: usize,
    /// The search for a component's witness cannot be saved, so a count that is to be stored gives it
    /// up after this many nodes for a model of so many variables.
    pub(super) witness_nodes: fn(u64) -> u64,
}

impl Tuning {
    pub(super) const DEFAULT: Self = Self {
        thread_delay: Duration::from_millis(2),
        progress_interval: Duration::from_millis(100),
        checks_kernel_strength: true,
        kernel_head_start: 1 << 15,
        learning_delay: 1 << 15,
        solutions_before_units: 64,
        values_before_units: 1 << 16,
        listing_units: 256,
        least_bits_to_cut: 24.0,
        optimizing_turn: 1024,
        first_bound_nodes: 1 << 14,
        counting_trial: 1 << 14,
        counting_stretch: 4096,
        cache_delay: |size| 100_000 + 300 * size as u64,
        tries_cache_first: true,
        symmetry_delay: |size| 300_000 + 500 * size as u64,
        least_bits_to_seek: 40.0,
        tries_symmetry_first: true,
        prefers_components: true,
        subtree_nodes: 1 << 20,
        sparse_subtree_nodes: 1 << 13,
        least_bits_to_join: 50.0,
        least_limit_to_join: 1 << 24,
        least_gain_to_join: 1.0,
        join_limits: Limits::within,
        units_per_part: 12,
        fewest_units: 256,
        witness_nodes: |variables| (1 << 18) + 2 * variables,
    };
}
