//! What one depth-first search shows about a circuit: the nodes that it cannot visit, the arcs that
//! it cannot take, and those that it must.
//!
//! The rules are those of Schulte and Tack, and of Francis and Stuckey. They take time linear in
//! the number of arcs.

use std::ops::Range;

/// What the search found, about nodes of the [`Graph`].
#[derive(Clone, Copy)]
pub(super) enum Finding {
    Stranded(u32),
    Forbidden(u32, u32),
    Required(u32, u32),
}

const UNVISITED: u32 = u32::MAX;

/// A node on the path from the root.
#[derive(Clone)]
struct Frame {
    node: u32,
    arcs: Range<u32>,
    /// The lowest rank that an arc from the node's subtree leads to.
    lowest: u32,
}

/// A directed graph on some of the numbers below a limit, and the space to search it.
#[derive(Clone)]
pub(super) struct Graph {
    pub(super) nodes: Vec<u32>,
    pub(super) findings: Vec<Finding>,
    arcs: Vec<Range<u32>>,
    heads: Vec<u32>,
    /// For each node, its place in the order of visits.
    ranks: Vec<u32>,
    visited: u32,
    path: Vec<Frame>,
}

impl Graph {
    pub(super) fn new(limit: usize) -> Self {
        Self {
            nodes: Vec::new(),
            findings: Vec::new(),
            arcs: vec![0..0; limit],
            heads: Vec::new(),
            ranks: vec![UNVISITED; limit],
            visited: 0,
            path: Vec::new(),
        }
    }

    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.heads.clear();
        self.findings.clear();
    }

    /// Adds a node with its arcs. Each head must be added as a node too.
    #[inline]
    pub(super) fn add(&mut self, node: usize, heads: impl Iterator<Item = usize>) {
        let first = self.heads.len() as u32;
        heads.for_each(|head| self.heads.push(head as u32));
        self.arcs[node] = first..self.heads.len() as u32;
        self.ranks[node] = UNVISITED;
        self.nodes.push(node as u32);
    }

    pub(super) fn arc_count(&self) -> usize {
        self.heads.len()
    }

    /// Searches from `root`, which the circuit visits. If it `spans` all nodes, it must enter the
    /// root's last subtree first, since no other leads there, and pass through them in reverse.
    pub(super) fn search(&mut self, root: u32, spans: bool) {
        (self.ranks[root as usize], self.visited) = (0, 1);
        let mut previous = 0..1;
        for arc in self.arcs[root as usize].clone() {
            let child = self.heads[arc as usize];
            if self.ranks[child as usize] == UNVISITED {
                let first = self.visited;
                self.search_subtree(child, if spans { previous } else { 0..0 });
                previous = first..self.visited;
            }
        }
        if spans && previous.start > 1 {
            self.forbid_arcs(root, 0..previous.start);
        }
        if (self.visited as usize) < self.nodes.len() {
            let unvisited =
                self.nodes.iter().filter(|&&node| self.ranks[node as usize] == UNVISITED);
            self.findings.extend(unvisited.map(|&node| Finding::Stranded(node)));
        }
    }

    /// The circuit must leave the subtree for a node whose rank is among `exits`, if there are any.
    fn search_subtree(&mut self, top: u32, exits: Range<u32>) {
        let (mut exit_count, mut exit) = (0, (top, top));
        let mut frame = self.visit(top);
        loop {
            while let Some(arc) = frame.arcs.next() {
                let head = self.heads[arc as usize];
                let rank = self.ranks[head as usize];
                if rank == UNVISITED {
                    let child = self.visit(head);
                    self.path.push(std::mem::replace(&mut frame, child));
                    continue;
                }
                frame.lowest = frame.lowest.min(rank);
                if rank < exits.start {
                    self.findings.push(Finding::Forbidden(frame.node, head));
                } else if rank < exits.end {
                    (exit_count, exit) = (exit_count + 1, (frame.node, head));
                }
            }
            let rank = self.ranks[frame.node as usize];
            if frame.lowest >= rank {
                self.findings.push(Finding::Stranded(frame.node));
            }
            let Some(parent) = self.path.pop() else { break };
            if frame.lowest == self.ranks[parent.node as usize] && frame.lowest + 1 == rank {
                // A first child's only way out is through its parent, so the way in cannot be.
                self.forbid_arcs(parent.node, rank..self.visited);
            }
            frame = Frame { lowest: parent.lowest.min(frame.lowest), ..parent };
        }
        match exit_count {
            0 if !exits.is_empty() => self.findings.push(Finding::Stranded(top)),
            1 => self.findings.push(Finding::Required(exit.0, exit.1)),
            _ => {}
        }
    }

    #[inline]
    fn visit(&mut self, node: u32) -> Frame {
        self.ranks[node as usize] = self.visited;
        self.visited += 1;
        Frame { node, arcs: self.arcs[node as usize].clone(), lowest: UNVISITED }
    }

    fn forbid_arcs(&mut self, tail: u32, ranks: Range<u32>) {
        for arc in self.arcs[tail as usize].clone() {
            let head = self.heads[arc as usize];
            if ranks.contains(&self.ranks[head as usize]) {
                self.findings.push(Finding::Forbidden(tail, head));
            }
        }
    }
}
