//! The Held-Karp bound on the cost of a cycle through all the nodes of an undirected graph.
//!
//! A 1-tree is a spanning tree of the nodes from 1 up, with two edges at node 0. Every tour is one.
//! Adding a penalty to all the edges at a node changes every tour's cost alike, but not every
//! 1-tree's, so the penalties are adjusted until the cheapest 1-tree looks like a tour. Any penalties
//! give a true bound, and it is summed in integers: floating point only chooses the steps.

use crate::propagation::Context;
use crate::store::Conflict;

/// An edge that a tour may use, or must.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) ends: [u32; 2],
    pub(super) cost: i64,
    pub(super) required: bool,
}

/// The most that the number of nodes times a cost may be. Penalties have room above it.
pub(super) const COST_LIMIT: i64 = 1 << 56;
/// Taken off the weight of a required edge, which so comes before all others.
const PREFERENCE: i64 = 1 << 61;
const UNREACHED: i64 = i64::MAX;
const JOINED: i64 = i64::MIN;
/// A few milliseconds' worth of fresh memory.
const SPOKES_AT_ONCE: usize = 1 << 18;

/// An edge as seen from one end.
#[derive(Clone, Copy, Default)]
struct Spoke {
    to: u32,
    edge: u32,
    weight: i64,
}

/// A graph, its penalties, and the cheapest 1-tree under them.
#[derive(Clone, Default)]
pub(super) struct OneTree {
    pub(super) edges: Vec<Edge>,
    pub(super) penalties: Vec<i64>,
    /// The edges of the 1-tree, each with its weight: those that Prim's algorithm took, in its order,
    /// and then the two at node 0, the lighter first.
    pub(super) tree: Vec<(u32, i64)>,
    /// Each node's degree in the 1-tree, less two.
    pub(super) excess: Vec<i64>,
    spokes: Vec<Spoke>,
    first_spoke: Vec<u32>,
    /// For each node, the lightest edge from the growing tree and its weight.
    nearest: Vec<(u32, i64)>,
    frontier: Vec<u32>,
    /// For each node, how many joined the tree before it.
    pub(super) ranks: Vec<u32>,
}

impl OneTree {
    pub(super) fn new(nodes: usize) -> Self {
        let (penalties, excess, ranks) = (vec![0; nodes], vec![0; nodes], vec![0; nodes]);
        Self { penalties, excess, ranks, nearest: vec![(0, 0); nodes], ..Self::default() }
    }

    /// Call this after changing the edges.
    pub(super) fn index_edges(&mut self, context: &mut Context) -> Result<(), Conflict> {
        self.first_spoke.clear();
        self.first_spoke.resize(self.penalties.len() + 1, 0);
        for end in self.edges.iter().flat_map(|edge| edge.ends) {
            self.first_spoke[end as usize] += 1;
        }
        for node in 1..self.first_spoke.len() {
            self.first_spoke[node] += self.first_spoke[node - 1];
        }
        // Fresh memory is slow to touch, so it grows in steps between which a stop is noticed.
        while self.spokes.len() < 2 * self.edges.len() {
            context.check_limits(SPOKES_AT_ONCE)?;
            let length = (2 * self.edges.len()).min(self.spokes.len() + SPOKES_AT_ONCE);
            self.spokes.resize(length, Spoke::default());
        }
        for (&Edge { ends: [a, b], cost, required }, edge) in self.edges.iter().zip(0..) {
            context.check_limits(2)?;
            let weight = if required { cost - PREFERENCE } else { cost };
            for (from, to) in [(a, b), (b, a)] {
                self.first_spoke[from as usize] -= 1;
                self.spokes[self.first_spoke[from as usize] as usize] = Spoke { to, edge, weight };
            }
        }
        Ok(())
    }

    /// How many edges meet at the node.
    pub(super) fn choices(&self, node: usize) -> u32 {
        self.first_spoke[node + 1] - self.first_spoke[node]
    }

    /// Finds the cheapest 1-tree and returns the bound that it gives. Fails if there is none.
    pub(super) fn span(&mut self, context: &mut Context) -> Result<i64, Conflict> {
        self.tree.clear();
        self.grow_tree(context)?;
        if !self.join_first_node() {
            return context.fail();
        }
        self.excess.fill(-2);
        let mut cost = 0;
        for &(edge, _) in &self.tree {
            let edge = &self.edges[edge as usize];
            cost += edge.cost;
            edge.ends.iter().for_each(|&end| self.excess[end as usize] += 1);
        }
        Ok(cost + self.excess.iter().zip(&self.penalties).map(|(a, b)| a * b).sum::<i64>())
    }

    fn grow_tree(&mut self, context: &mut Context) -> Result<(), Conflict> {
        self.nearest.fill((0, UNREACHED));
        self.nearest[0].1 = JOINED;
        self.frontier.clear();
        let mut node = 1;
        for rank in 1..self.penalties.len() as u32 - 1 {
            self.nearest[node].1 = JOINED;
            let spokes = self.first_spoke[node] as usize..self.first_spoke[node + 1] as usize;
            context.check_limits(spokes.len())?;
            for spoke in &self.spokes[spokes] {
                let weight =
                    spoke.weight + self.penalties[node] + self.penalties[spoke.to as usize];
                let nearest = &mut self.nearest[spoke.to as usize];
                if weight < nearest.1 {
                    if nearest.1 == UNREACHED {
                        self.frontier.push(spoke.to);
                    }
                    *nearest = (spoke.edge, weight);
                }
            }
            let weights = self.frontier.iter().map(|&node| self.nearest[node as usize].1);
            let Some((place, _)) = weights.enumerate().min_by_key(|&(_, weight)| weight) else {
                return context.fail();
            };
            node = self.frontier.swap_remove(place) as usize;
            self.ranks[node] = rank;
            self.tree.push(self.nearest[node]);
        }
        Ok(())
    }

    /// Says whether node 0 has two edges.
    fn join_first_node(&mut self) -> bool {
        let mut lightest = [(0, UNREACHED); 2];
        for spoke in &self.spokes[..self.first_spoke[1] as usize] {
            let weight = spoke.weight + self.penalties[0] + self.penalties[spoke.to as usize];
            if weight < lightest[0].1 {
                lightest = [(spoke.edge, weight), lightest[0]];
            } else if weight < lightest[1].1 {
                lightest[1] = (spoke.edge, weight);
            }
        }
        self.tree.extend(lightest);
        lightest[1].1 != UNREACHED
    }

    /// An open edge of the 1-tree to branch on, and whether to take it first: the heaviest at a
    /// node of the highest degree, which is taken only if the tree is a tour.
    pub(super) fn doubtful_edge(&self) -> Option<(u32, bool)> {
        let open = self.tree.iter().filter(|&&(edge, _)| !self.edges[edge as usize].required);
        let rated = open.map(|&(edge, weight)| {
            let [a, b] = self.edges[edge as usize].ends.map(|end| self.excess[end as usize]);
            (a.max(b), weight, edge)
        });
        rated.max().map(|(excess, _, edge)| (edge, excess == 0))
    }
}
