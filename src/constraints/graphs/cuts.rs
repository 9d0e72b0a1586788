//! The cut nodes of an undirected network, by Hopcroft and Tarjan's depth-first search.

use super::network::{Choice, NONE, Node};
use crate::propagation::Lists;

/// An open node without which some others cannot be reached.
#[derive(Clone)]
pub(super) struct Cut {
    pub(super) node: Node,
    /// A chosen one of those others, if there is any.
    pub(super) chosen: Option<Node>,
    /// How many nodes can still be reached.
    pub(super) room: usize,
}

/// A node on the path of the search.
#[derive(Clone, Copy)]
struct Visit {
    node: Node,
    /// How many of its neighbours have been tried.
    tried: u32,
    /// The least number that its subtree has a link to.
    low: u32,
    /// A chosen node of its subtree, and one of the parts of that which only it leads to.
    chosen: Node,
    chosen_beyond: Node,
    /// The size of those parts.
    beyond: u32,
}

#[derive(Clone, Default)]
pub(super) struct Cuts {
    pub(super) found: Vec<Cut>,
    /// For each node, how many were reached before it.
    numbers: Vec<u32>,
    reached: u32,
    path: Vec<Visit>,
}

impl Cuts {
    /// A number that no link lowers, for the nodes that are out.
    const OUT: u32 = NONE - 1;

    /// Searches the nodes that are not out, from a chosen one.
    pub(super) fn search(&mut self, links: &Lists<Node>, choices: &[Choice], anchor: Node) {
        let unreached = |&choice| if choice == Choice::Out { Self::OUT } else { NONE };
        self.numbers.clear();
        self.numbers.extend(choices.iter().map(unreached));
        self.found.clear();
        self.reached = 0;
        let mut visit = self.enter(anchor, choices);
        loop {
            if let Some(&next) = links[visit.node as usize].get(visit.tried as usize) {
                visit.tried += 1;
                visit.low = visit.low.min(self.numbers[next as usize]);
                if self.numbers[next as usize] == NONE {
                    self.path.push(visit);
                    visit = self.enter(next, choices);
                }
                continue;
            }
            if visit.beyond > 0 && choices[visit.node as usize] == Choice::Open {
                let chosen = Some(visit.chosen_beyond).filter(|&node| node != NONE);
                self.found.push(Cut { node: visit.node, chosen, room: visit.beyond as usize });
            }
            let Some(parent) = self.path.pop() else { break };
            let child = std::mem::replace(&mut visit, parent);
            visit.low = visit.low.min(child.low);
            visit.chosen = if visit.chosen == NONE { child.chosen } else { visit.chosen };
            if child.low >= self.numbers[visit.node as usize] {
                visit.beyond += self.reached - self.numbers[child.node as usize];
                visit.chosen_beyond = visit.chosen_beyond.min(child.chosen);
            }
        }
        self.found.iter_mut().for_each(|cut| cut.room = self.reached as usize - 1 - cut.room);
    }

    #[inline]
    fn enter(&mut self, node: Node, choices: &[Choice]) -> Visit {
        let low = self.reached;
        (self.numbers[node as usize], self.reached) = (low, low + 1);
        let chosen = if choices[node as usize] == Choice::In { node } else { NONE };
        Visit { node, tried: 0, low, chosen, chosen_beyond: NONE, beyond: 0 }
    }

    /// How many nodes it has reached.
    pub(super) fn reached(&self) -> usize {
        self.reached as usize
    }

    #[inline]
    pub(super) fn has(&self, node: Node) -> bool {
        self.numbers[node as usize] < Self::OUT
    }
}
