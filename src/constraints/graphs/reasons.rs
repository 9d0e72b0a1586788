//! Explains connectivity by a cut.
//!
//! Had a fact been false, two chosen nodes could not have been joined. The reason is those two and
//! the nodes that were out between them: of the ones that hem in the second, just those that a way
//! from the first runs into.

use super::network::{Choice, Flood, NONE, Network, Node};
use crate::fact::Fact;
use crate::propagation::Reason;
use crate::store::Past;
use crate::var::{IntVar, VarId};

/// What would have been wrong without a change.
#[derive(Clone, Copy)]
pub(super) enum Inference {
    /// There was no way from the anchor to another chosen node, or none that was short enough.
    Apart(Node, Node),
    /// The anchor reached too few nodes.
    Cramped(Node),
}

impl Inference {
    pub(super) fn hint(self) -> u64 {
        let (anchor, other) = match self {
            Self::Apart(anchor, other) => (anchor, other),
            Self::Cramped(anchor) => (anchor, NONE),
        };
        u64::from(anchor) << 32 | u64::from(other)
    }

    pub(super) fn of_hint(hint: u64) -> Self {
        match ((hint >> 32) as Node, hint as Node) {
            (anchor, NONE) => Self::Cramped(anchor),
            (anchor, other) => Self::Apart(anchor, other),
        }
    }
}

pub(super) fn explain(
    network: &Network,
    size: Option<IntVar>,
    fact: Fact,
    inference: Inference,
    past: &Past,
    why: &mut Reason,
) -> bool {
    let (min, max) = past.raw_bounds(fact.id);
    let supposed = (fact.id, if fact.admits(min) { max } else { min });
    let scene = Scene { network, past, supposed };
    match (inference, size) {
        (Inference::Apart(anchor, other), None) => scene.separate([anchor, other], 0, |_| 0, why),
        (Inference::Apart(anchor, other), Some(size)) => {
            let (ends, most) = ([anchor, other], past.max(size));
            why.at_most(size, most);
            scene.separate(ends, most, |_| 1, why) || scene.overspend(ends, most, why)
        }
        (Inference::Cramped(anchor), Some(size)) => {
            let (flood, fence) = scene.upstream(anchor);
            why.at_least(size, (flood.reached.len() - fence.len() + 1) as i64);
            fence.into_iter().chain([anchor]).for_each(|node| scene.blame(node, why));
            true
        }
        (Inference::Cramped(_), None) => false,
    }
}

/// A network as it was, but for one variable that has the value which it then lost.
struct Scene<'a> {
    network: &'a Network,
    past: &'a Past<'a>,
    supposed: (VarId, i64),
}

impl Scene<'_> {
    #[inline]
    fn choice(&self, node: Node) -> Choice {
        let (literal, (id, value)) = (self.network.literals[node as usize], self.supposed);
        match if literal.id == id { (value, value) } else { self.past.raw_bounds(literal.id) } {
            (min, max) if min < max => Choice::Open,
            (value, _) if literal.admits(value) => Choice::In,
            _ => Choice::Out,
        }
    }

    fn was_always_out(&self, node: Node) -> bool {
        let literal = self.network.literals[node as usize];
        let (min, max) = self.past.raw_root_bounds(literal.id);
        min == max && !literal.admits(min)
    }

    /// Adds the choice of a node that was not open, unless that is only supposed.
    fn blame(&self, node: Node, why: &mut Reason) {
        let literal = self.network.literals[node as usize];
        if literal.id != self.supposed.0 {
            why.add(if self.choice(node) == Choice::In { literal } else { !literal });
        }
    }

    /// All that reaches a node, and the nodes that are out at the edge of that.
    fn upstream(&self, from: Node) -> (Flood, Vec<Node>) {
        let (mut flood, mut fence) = (Flood::default(), Vec::new());
        let passes = |node, _| {
            let is_out = self.choice(node) == Choice::Out;
            fence.extend(is_out.then_some(node));
            !is_out
        };
        flood.run(self.network.predecessors(), &[from], 0, |_| 0, passes);
        (flood, fence)
    }

    /// Explains that every way between two chosen nodes costs more than the budget, if that is so.
    fn separate(
        &self,
        [anchor, other]: [Node; 2],
        budget: i64,
        cost: impl Fn(Node) -> u32,
        why: &mut Reason,
    ) -> bool {
        let is_out = |node| self.choice(node) == Choice::Out;
        let (mut near, mut far) = (Flood::default(), Flood::default());
        near.run(self.network.predecessors(), &[other], budget, &cost, |node, _| !is_out(node));
        let mut sources = vec![anchor];
        if self.network.is_directed() {
            let (flood, fence) = self.upstream(anchor);
            fence.into_iter().for_each(|node| self.blame(node, why));
            sources = flood.reached.into_iter().filter(|&node| !is_out(node)).collect();
        }
        if sources.iter().any(|&node| near.has(node)) {
            return false;
        }
        far.run(&self.network.successors, &sources, budget, &cost, |node, so_far| {
            let through = || i64::from(so_far + near.costs[node as usize] - cost(node));
            let is_in_the_way = near.has(node) && through() <= budget && is_out(node);
            if is_in_the_way {
                self.blame(node, why);
            }
            !is_in_the_way && !self.was_always_out(node)
        });
        [anchor, other].into_iter().for_each(|node| self.blame(node, why));
        true
    }

    /// As [`separate`](Self::separate), where all the chosen nodes are already paid for.
    fn overspend(&self, ends: [Node; 2], most: i64, why: &mut Reason) -> bool {
        let is_chosen = |node| self.choice(node) == Choice::In;
        let chosen = (0..self.network.len() as Node).filter(|&node| is_chosen(node));
        let spare = most.saturating_sub(chosen.map(|node| self.blame(node, why)).count() as i64);
        self.separate(ends, spare, |node| u32::from(!is_chosen(node)), why)
    }
}
