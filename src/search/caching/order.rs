//! An order of the variables in which few of them, at any point, are tied to those still to come.
//!
//! Finding the narrowest is NP-hard, so several are made and the one with the fewest
//! [states](Hypergraph::states) is kept: the model's own; breadth-first sweeps in the manner of
//! Cuthill and McKee, from a far corner or a whole side, which suit grids and bands; and greedy
//! ones that close as many ties as they can, which suit trees and irregular graphs.
//!
//! A rule over most of the variables guides no order, unless it is an exact cover, an all-different
//! or a sequence, which are taken item by item, value by value and link by link.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::hypergraph::Hypergraph;
use crate::model::Statement;
use crate::propagation::{Space, Stop, Stopped};
use crate::sorting::Arrange;
use crate::var::VarId;

/// How many sides are tried from one corner. A grid has two, and a ragged shape may need another.
const SIDES: usize = 3;
/// The model's own order is given up only for one with this many times fewer states, since its
/// author may know what the ties do not show.
const MARGIN: f64 = 1.25;
const UNREACHED: u32 = u32::MAX;

/// The open variables, component by component, and a guess at the keys that they make.
///
/// Components may still share a sum. A key costs a step for each value of the next variable, and each
/// step one for each variable that is left, so the large domains come last.
pub(super) fn narrow_order(
    statement: &Statement,
    space: &Space,
) -> Result<(Vec<VarId>, f64), Stopped> {
    let (mut order, mut states, mut stop) = (Vec::new(), 0.0, space.stop.clone());
    let largest =
        |graph: &Hypergraph| graph.vars.iter().map(|&id| space.store.domain(id).size()).max();
    let (components, wide_states) = Hypergraph::components(statement, space);
    let mut sized: Vec<_> = components.into_iter().map(|graph| (largest(&graph), graph)).collect();
    sized.arrange_by_key(|component| component.0);
    for (_, graph) in sized {
        let narrowest = graph.narrowest(&mut stop)?;
        states += if narrowest.len() > 2 { graph.states(&narrowest) } else { 1.0 };
        order.extend(narrowest.into_iter().map(|var| graph.vars[var as usize]));
    }
    Ok((order, states * wide_states))
}

impl Hypergraph {
    fn narrowest(&self, stop: &mut Stop) -> Result<Vec<u32>, Stopped> {
        let (vars, nodes) = (self.vars.len() as u32, self.neighbours.len() as u32);
        let mut best: Vec<u32> = (0..vars).collect();
        if vars <= 2 {
            return Ok(best);
        }
        let mut fewest = self.states(&best) / MARGIN;
        let mut offer = |order: Vec<u32>| {
            let states = self.states(&order);
            if states < fewest {
                (best, fewest) = (order, states);
            }
            if stop.after(self.neighbours.total()) { Err(Stopped) } else { Ok(()) }
        };
        offer(self.sweep((vars..nodes).collect()))?;
        // The shape may lie in the variables, as in a colouring, or in the ties, as in a tiling.
        for kind in [0..vars, vars..nodes] {
            let first = self.farthest(kind.start, &kind);
            for corner in [first, self.farthest(first, &kind)] {
                offer(self.sweep(vec![corner]))?;
                self.sides(corner, &kind)
                    .into_iter()
                    .try_for_each(|side| offer(self.sweep(side)))?;
                if corner < vars {
                    offer(self.greedy(corner, true))?;
                    offer(self.greedy(corner, false))?;
                }
            }
        }
        Ok(best)
    }

    fn degree(&self, node: u32) -> usize {
        self.neighbours[node as usize].len()
    }

    /// All nodes by their distance from the seeds, and where each distance begins. At one distance
    /// they follow the order of their neighbours at the one before.
    fn layers(&self, seeds: Vec<u32>) -> (Vec<u32>, Vec<usize>) {
        let (mut nodes, mut starts) = (seeds, vec![0]);
        // For each node, the position of its first such neighbour, and the sum and the number of all.
        let mut parents = vec![(UNREACHED, 0_u64, 0_u64); self.neighbours.len()];
        nodes.iter().for_each(|&seed| parents[seed as usize].0 = 0);
        let mut layer = 0..nodes.len();
        while !layer.is_empty() {
            for at in layer.clone() {
                for &next in &self.neighbours[nodes[at] as usize] {
                    let (first, sum, count) = &mut parents[next as usize];
                    nodes.extend((*first == UNREACHED).then_some(next));
                    (*first, *sum, *count) =
                        ((at as u32).min(*first), *sum + at as u64, *count + 1);
                }
            }
            layer = layer.end..nodes.len();
            starts.push(layer.start);
            nodes[layer.clone()].arrange_by(|&a, &b| {
                let (a, b) = (parents[a as usize], parents[b as usize]);
                (a.0, a.1 * b.2).cmp(&(b.0, b.1 * a.2))
            });
        }
        (nodes, starts)
    }

    fn sweep(&self, seeds: Vec<u32>) -> Vec<u32> {
        let mut nodes = self.layers(seeds).0;
        nodes.retain(|&node| (node as usize) < self.vars.len());
        nodes
    }

    /// Of the nodes of one kind that are farthest from another, the one with the fewest neighbours.
    fn farthest(&self, from: u32, kind: &Range<u32>) -> u32 {
        let (nodes, starts) = self.layers(vec![from]);
        let mut layers = starts.windows(2).rev().map(|layer| &nodes[layer[0]..layer[1]]);
        let last = layers.find(|layer| kind.contains(&layer[0])).unwrap_or_default();
        last.iter().copied().min_by_key(|&node| self.degree(node)).unwrap_or(from)
    }

    /// Paths from a corner to the nearest nodes with as few neighbours, which in a grid are other
    /// corners. A step costs the neighbours of the node that it reaches, so they keep to the border.
    fn sides(&self, corner: u32, kind: &Range<u32>) -> Vec<Vec<u32>> {
        let mut previous = vec![UNREACHED; self.neighbours.len()];
        let (mut waiting, mut sides) = (BinaryHeap::from([Reverse((0, corner))]), Vec::new());
        previous[corner as usize] = corner;
        while let Some(Reverse((cost, node))) = waiting.pop().filter(|_| sides.len() < SIDES) {
            if node != corner && kind.contains(&node) && self.degree(node) <= self.degree(corner) {
                let back = |&node: &u32| (node != corner).then(|| previous[node as usize]);
                sides.push(std::iter::successors(Some(node), back).step_by(2).collect());
            }
            for &next in &self.neighbours[node as usize] {
                if previous[next as usize] == UNREACHED {
                    previous[next as usize] = node;
                    waiting.push(Reverse((cost + self.degree(next), next)));
                }
            }
        }
        sides
    }

    /// Keeps taking the variable that opens the fewest ties for those that it closes. Of equals it
    /// takes the one that was touched last if it `goes_deep`, and otherwise first.
    fn greedy(&self, start: u32, goes_deep: bool) -> Vec<u32> {
        // For a tie, how many of its variables are left. For a variable, what taking it would open
        // less what it would close.
        let mut scores: Vec<i64> =
            self.neighbours.iter().map(|around| around.len() as i64).collect();
        let (mut is_taken, mut order) = (vec![false; self.vars.len()], Vec::new());
        let (mut waiting, mut clock) = (BinaryHeap::from([Reverse((0, 0_i64, start))]), 0);
        while let Some(Reverse((_, _, var))) = waiting.pop() {
            if std::mem::replace(&mut is_taken[var as usize], true) {
                continue;
            }
            order.push(var);
            for &tie in &self.neighbours[var as usize] {
                let members = &self.neighbours[tie as usize];
                scores[tie as usize] -= 1;
                let left = scores[tie as usize] as usize;
                let gain = i64::from(left + 1 == members.len()) + i64::from(left == 1);
                if gain > 0 {
                    for &other in members.iter().filter(|&&other| !is_taken[other as usize]) {
                        scores[other as usize] -= gain;
                        clock += if goes_deep { -1 } else { 1 };
                        waiting.push(Reverse((scores[other as usize], clock, other)));
                    }
                }
            }
        }
        order
    }
}
