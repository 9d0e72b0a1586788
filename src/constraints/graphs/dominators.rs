//! The nodes of a directed network through which every way to a chosen one leads, by Cooper, Harvey
//! and Kennedy's iteration.
//!
//! The root is not known, but it reaches every chosen node, and so is an ancestor of any of them.
//! The search starts from all the ancestors of one that is as far upstream as any.

use super::network::{Choice, Flood, NONE, Network, Node};
use crate::propagation::Context;
use crate::store::Conflict;

#[derive(Clone, Default)]
pub(super) struct Dominators {
    /// Each open dominator, with a chosen node that it dominates.
    pub(super) found: Vec<(Node, Node)>,
    ancestors: Flood,
    /// The nodes in the order in which a depth-first search left them, and the rank of each in that.
    order: Vec<Node>,
    ranks: Vec<u32>,
    /// By rank, the rank of the nearest dominator. One beyond the last stands for all the ancestors.
    parents: Vec<u32>,
    path: Vec<(Node, usize)>,
}

impl Dominators {
    /// Searches the nodes that are not out, of which one must be chosen. Returns the chosen node
    /// from whose ancestors it started: the last in the network, if that has none.
    pub(super) fn search(
        &mut self,
        network: &Network,
        choices: &[Choice],
        context: &mut Context,
    ) -> Result<Node, Conflict> {
        let chosen = (0..network.len() as Node).filter(|&at| choices[at as usize] == Choice::In);
        let anchor = self.rank(network, choices, &chosen.collect::<Vec<_>>());
        let is_possible = |node: Node| choices[node as usize] != Choice::Out;
        let passes = |node, _| is_possible(node);
        self.ancestors.run(network.predecessors(), &[anchor], 0, |_| 0, passes);
        let mut sources = self.ancestors.reached.clone();
        sources.retain(|&node| is_possible(node));
        self.rank(network, choices, &sources);

        let top = self.order.len() as u32;
        self.parents.clear();
        self.parents.resize(self.order.len(), NONE);
        sources.iter().for_each(|&node| self.parents[self.ranks[node as usize] as usize] = top);
        while self.improve(network) {
            context.check_limits(network.successors.total())?;
        }

        self.found.clear();
        let mut dominated = vec![NONE; self.order.len() + 1];
        for (rank, &node) in self.order.iter().enumerate() {
            match choices[node as usize] {
                Choice::In => dominated[rank] = node,
                _ if dominated[rank] != NONE => self.found.push((node, dominated[rank])),
                _ => continue,
            }
            dominated[self.parents[rank] as usize] = dominated[rank];
        }
        Ok(anchor)
    }

    /// Ranks all that the sources reach. Returns the last source that no earlier one reaches.
    fn rank(&mut self, network: &Network, choices: &[Choice], sources: &[Node]) -> Node {
        self.order.clear();
        self.ranks.clear();
        self.ranks.resize(network.len(), NONE);
        let mut last = NONE;
        for &source in sources {
            if !self.has(source) {
                (last, self.ranks[source as usize]) = (source, 0);
                self.path.push((source, 0));
            }
            while let Some((node, tried)) = self.path.pop() {
                let Some(&next) = network.successors[node as usize].get(tried) else {
                    self.ranks[node as usize] = self.order.len() as u32;
                    self.order.push(node);
                    continue;
                };
                self.path.push((node, tried + 1));
                if !self.has(next) && choices[next as usize] != Choice::Out {
                    self.ranks[next as usize] = 0;
                    self.path.push((next, 0));
                }
            }
        }
        last
    }

    /// Gives each node the common dominator of its predecessors. Returns whether any has changed.
    fn improve(&mut self, network: &Network) -> bool {
        let mut has_changed = false;
        for (rank, &node) in self.order.iter().enumerate().rev() {
            if self.ancestors.has(node) {
                continue;
            }
            let before = network.predecessors()[node as usize].iter();
            let before = before.map(|&node| self.ranks[node as usize]);
            let known = before.filter(|&at| at != NONE && self.parents[at as usize] != NONE);
            let common = known.reduce(|mut one, mut other| {
                while one != other {
                    (one, other) = (self.parents[one.min(other) as usize], one.max(other));
                }
                one
            });
            let parent = common.expect("the node from which it was reached has come before");
            has_changed |= std::mem::replace(&mut self.parents[rank], parent) != parent;
        }
        has_changed
    }

    #[inline]
    pub(super) fn has(&self, node: Node) -> bool {
        self.ranks[node as usize] != NONE
    }
}
