//! What the kernel's two searches, the descent and the batches, are given and give back.

use super::counts::Mark;
use super::lanes::Processor;
use super::network::Network;
use super::table::Table;

/// Why a call to the kernel has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// It has written a solution.
    Solution,
    /// It has used its budget, and goes on from there when called again.
    Paused,
    /// Nothing is left to search.
    Done,
}

/// What a search reads and never changes.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub processor: Processor,
    pub network: &'a Network,
    pub table: &'a Table,
    /// What choosing each fact adds to a [`Mark`].
    pub marks: &'a [Mark],
    /// The number of nodes at which to pause.
    pub node_limit: u64,
}

impl<'a> Setting<'a> {
    pub fn new(
        processor: Processor,
        network: &'a Network,
        marks: &'a [Mark],
        node_limit: u64,
    ) -> Self {
        Setting { processor, network, table: network.table(), marks, node_limit }
    }
}
