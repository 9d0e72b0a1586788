//! Depth-first search, one state at a time: lazy, and in an order fixed by the network and the
//! loaded domains. It lists solutions, and walks the top of the tree for a count.
//!
//! It always branches on the smallest lane. A lane with one bit is a variable with one value or a
//! cover with one place, so both kinds of propagation are just branches with one child.

use super::counts::{Counts, Mark};
use super::lanes::{Block, Lanes, Task, clear_bit, read_lane};
use super::setting::Setting;
use super::table::{FactId, Geometry};
use crate::store::ones;

/// A state that has not failed, and the lane on which to branch from it.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub mark: Mark,
    /// The variables without a value.
    pub open: usize,
    lane: usize,
    /// The bits of that lane which are still to be tried.
    pub untried: u64,
    /// Where the state starts in [`Descent::states`].
    start: usize,
}

impl Node {
    /// The bit of the state that stands for the next fact to try, in lanes of the given width.
    #[inline(always)]
    pub fn next_position(self, width: usize) -> usize {
        self.lane * width + self.untried.trailing_zeros() as usize
    }
}

/// Why a descent has stopped.
pub(super) enum Arrival {
    /// It has come to a node with few enough open variables, and will not search beneath it.
    Reached(Node),
    Paused,
    Done,
}

/// The path from the loaded state to the current one.
#[derive(Default)]
pub(super) struct Descent {
    /// The value last given to each variable: a solution, when none is open.
    pub values: Vec<u8>,
    /// The loaded state, until it has been surveyed.
    root: Option<Node>,
    /// The nodes on the path that have children left.
    path: Vec<Node>,
    /// Each node on the path owns two states here, so that a run of forced choices can alternate
    /// between them and take no more room.
    states: Vec<Block>,
}

impl Descent {
    /// Starts again from the given domains.
    pub fn load(&mut self, setting: Setting<'_>, live: &[u64]) {
        self.path.clear();
        self.values.resize(live.len(), 0);
        let Geometry { width, blocks } = setting.table.geometry;
        self.states.resize(self.states.len().max(2 * blocks), Block::default());
        let (state, values) = (&mut self.states[..blocks], &mut self.values[..]);
        self.root = setting.processor.run(width, Restrict { setting, live, state, values });
    }

    /// The state of the node that was just reached.
    pub fn state(&self, node: Node, blocks: usize) -> &[Block] {
        &self.states[node.start..][..blocks]
    }

    /// Searches on until it reaches a node with at most `floor` open variables.
    pub fn advance(&mut self, setting: Setting<'_>, floor: usize, counts: &mut Counts) -> Arrival {
        let task = Advance { descent: self, setting, floor, counts };
        setting.processor.run(setting.table.geometry.width, task)
    }
}

/// Writes the state for some domains, unless their fixed variables clash.
struct Restrict<'a> {
    setting: Setting<'a>,
    live: &'a [u64],
    state: &'a mut [Block],
    values: &'a mut [u8],
}

impl Task for Restrict<'_> {
    type Output = Option<Node>;

    #[inline(always)]
    fn run<L: Lanes, const WIDTH: usize>(self, _: L) -> Option<Node> {
        let Restrict { setting: Setting { network, table, marks, .. }, live, state, values } = self;
        state.copy_from_slice(&table.full);
        let mark = Mark::default().with_empty_lanes(table.spare_lanes);
        let mut root = Node { mark, open: live.len(), lane: 0, untried: 0, start: 0 };
        let open_in = |state: &[Block], variable| read_lane::<WIDTH>(state, table.lane(variable));
        for (variable, (&live, allowed)) in live.iter().zip(&network.allowed).enumerate() {
            if !live.is_power_of_two() {
                continue;
            }
            if open_in(state, variable) & live & allowed == 0 {
                return None;
            }
            let value = live.trailing_zeros() as usize;
            let fact = network.fact((variable, value));
            for (block, keep) in state.iter_mut().zip(table.keep(fact)) {
                *block = block.and(keep);
            }
            values[variable] = value as u8;
            root.mark = root.mark + marks[usize::from(fact)];
            root.open -= 1;
        }
        for (variable, (live, allowed)) in live.iter().zip(&network.allowed).enumerate() {
            for value in ones(open_in(state, variable) & !(live & allowed)) {
                let positions = &table.positions[usize::from(network.fact((variable, value)))];
                positions.iter().for_each(|&position| clear_bit(state, position.into()));
            }
        }
        Some(root)
    }
}

struct Advance<'a> {
    descent: &'a mut Descent,
    setting: Setting<'a>,
    floor: usize,
    counts: &'a mut Counts,
}

impl Task for Advance<'_> {
    type Output = Arrival;

    #[inline(always)]
    fn run<L: Lanes, const WIDTH: usize>(mut self, lanes: L) -> Arrival {
        let mut current = self.descent.root.take();
        if let Some(root) = current {
            current = self.narrow::<L, WIDTH>(lanes, root, &self.setting.table.full);
        }
        loop {
            let mut node = match current {
                Some(node) if node.open <= self.floor => return Arrival::Reached(node),
                Some(node) => node,
                None if self.counts.nodes >= self.setting.node_limit => return Arrival::Paused,
                None => match self.descent.path.pop() {
                    Some(node) => node,
                    None => return Arrival::Done,
                },
            };
            let position = node.next_position(WIDTH);
            node.untried &= node.untried - 1;
            if node.untried != 0 {
                self.descent.path.push(node);
            }
            current = self.choose::<L, WIDTH>(lanes, node, self.setting.table.facts[position]);
        }
    }
}

impl Advance<'_> {
    /// The child of `node` in which `fact` holds, unless it fails.
    #[inline(always)]
    fn choose<L: Lanes, const WIDTH: usize>(
        &mut self,
        lanes: L,
        mut node: Node,
        fact: FactId,
    ) -> Option<Node> {
        let (variable, value) = self.setting.network.meanings[usize::from(fact)];
        self.descent.values[usize::from(variable)] = value;
        node.mark = node.mark + self.setting.marks[usize::from(fact)];
        node.open -= 1;
        self.counts.nodes += 1;
        self.narrow::<L, WIDTH>(lanes, node, self.setting.table.keep(fact))
    }

    /// Moves `node` to a new state that has only what `keep` has, unless that fails.
    #[inline(always)]
    fn narrow<L: Lanes, const WIDTH: usize>(
        &mut self,
        lanes: L,
        node: Node,
        keep: &[Block],
    ) -> Option<Node> {
        let (states, blocks) = (&mut self.descent.states, keep.len());
        let own = 2 * blocks * self.descent.path.len();
        let start = if node.start == own { own + blocks } else { own };
        if states.len() < start + blocks {
            states.resize(start + blocks, Block::default());
        }
        let [parent, child] = states
            .get_disjoint_mut([node.start..node.start + blocks, start..start + blocks])
            .expect("a child never takes the place of its parent");
        let survey = lanes.narrow::<WIDTH>(parent, keep, child);
        if survey.empty() != node.mark.empty_lanes() {
            self.counts.failures += 1;
            return None;
        }
        let lane = survey.smallest::<WIDTH>();
        Some(Node { lane, untried: read_lane::<WIDTH>(child, lane), start, ..node })
    }
}
