//! Takes over a node from the descent and counts beneath it, in the narrowest layout that pays.

use fixedbitset::FixedBitSet;

use super::batch::Batches;
use super::counts::Counts;
use super::descent::Node;
use super::lanes::Block;
use super::network::Network;
use super::pace::Pace;
use super::setting::{Setting, Step};
use super::table::{Geometry, Table};
use crate::store::ones;

/// States of at most this many blocks gain too little from a narrower layout to wait for one.
const NARROW_BLOCKS: usize = 2;

/// The count beneath one node after another.
pub(super) struct Subtree {
    pub pace: Pace,
    batches: Batches,
    /// The nodes searched before this subtree, if one is being counted.
    started_at: Option<u64>,
    /// Whether it is laid out in `table`, and not in the network's own.
    narrowed: bool,
    table: Table,
}

impl Subtree {
    pub fn new(network: &Network) -> Subtree {
        let is_narrow = network.table().geometry.blocks <= NARROW_BLOCKS;
        Subtree {
            pace: Pace::new(if is_narrow { network.variables() } else { 1 }),
            batches: Batches::default(),
            started_at: None,
            narrowed: false,
            table: Table::default(),
        }
    }

    /// Turns to `node`, which has the given state and comes after `nodes` others.
    pub fn start(&mut self, setting: Setting<'_>, state: &[Block], node: Node, nodes: u64) {
        self.started_at = Some(nodes);
        self.narrowed = self.pace.lay_out && narrow(setting.network, state, &mut self.table);
        if self.narrowed {
            let table = &self.table;
            let mark = node.mark.with_empty_lanes(table.spare_lanes);
            self.batches.start(Setting { table, ..setting }, &table.full, mark, node.open);
        } else {
            self.batches.start(setting, state, node.mark, node.open);
        }
    }

    pub fn abandon(&mut self) {
        self.started_at = None;
    }

    /// Goes on with the subtree, if there is one.
    pub fn count(&mut self, setting: Setting<'_>, counts: &mut Counts) -> Step {
        let Some(started_at) = self.started_at else { return Step::Done };
        let table = if self.narrowed { &self.table } else { setting.table };
        if self.batches.count(Setting { table, ..setting }, counts) == Step::Paused {
            return Step::Paused;
        }
        self.started_at = None;
        if setting.table.geometry.blocks > NARROW_BLOCKS {
            self.pace.observe(counts.nodes - started_at, setting.network.variables());
        }
        Step::Done
    }
}

/// Lays out the open facts of `state` in `table`, if that takes fewer blocks.
fn narrow(network: &Network, state: &[Block], table: &mut Table) -> bool {
    let whole = network.table();
    let sizes =
        (0..network.groups.len()).map(|group| whole.read(state, group).count_ones() as usize);
    let geometry =
        Geometry::of(sizes.clone().filter(|&size| size > 0).count(), sizes.max().unwrap_or(0));
    if geometry.blocks >= whole.geometry.blocks {
        return false;
    }
    let mut open = FixedBitSet::with_capacity(network.meanings.len());
    for variable in 0..network.variables() {
        open.extend(
            ones(whole.read(state, variable)).map(|value| network.fact((variable, value)).into()),
        );
    }
    table.fill(&network.groups, &network.conflicts, &open);
    true
}
