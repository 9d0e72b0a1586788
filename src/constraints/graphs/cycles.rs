//! Keeps the chosen edges from closing a cycle: any at all, or one that would leave edges out.
//!
//! A run grows a spanning forest of the chosen edges, in linear time. The reason of an edge whose
//! ends are in one tree is the path between them.

use std::sync::Arc;

use super::Graph;
use super::network::{Choice, NONE};
use crate::constraints::toolkit::Throttle;
use crate::fact::Fact;
use crate::propagation::{Context, Lists, Priority, Propagated, Propagator, Setup};
use crate::store::Conflict;

#[derive(Clone)]
pub(super) struct Cycles {
    graph: Graph,
    incidence: Arc<Lists<(u32, u32)>>,
    edges: Arc<[Fact]>,
    /// Whether a cycle of all the chosen edges is allowed. No vertex then has more than two.
    allows_one: bool,
    choices: Vec<Choice>,
    places: Vec<Place>,
    stack: Vec<u32>,
    throttle: Throttle,
}

/// Where a vertex is in the forest.
#[derive(Clone, Copy)]
struct Place {
    /// The tree, by one of its edges.
    tree: u32,
    depth: u32,
    /// The edge towards the root, and its other end.
    up: (u32, u32),
}

impl Cycles {
    pub(super) fn new(graph: &Graph, edges: &[Fact], allows_one: bool) -> Self {
        let (incidence, (choices, places, stack, throttle)) =
            (graph.incidence().into(), Default::default());
        let (graph, edges) = (graph.clone(), edges.into());
        Self { graph, incidence, edges, allows_one, choices, places, stack, throttle }
    }

    fn grow(&mut self, tree: u32, root: usize) {
        self.places[root].tree = tree;
        self.stack.push(root as u32);
        while let Some(vertex) = self.stack.pop() {
            let depth = self.places[vertex as usize].depth + 1;
            for &(edge, next) in &self.incidence[vertex as usize] {
                let place = &mut self.places[next as usize];
                if self.choices[edge as usize] == Choice::In && place.tree == NONE {
                    *place = Place { tree, depth, up: (edge, vertex) };
                    self.stack.push(next);
                }
            }
        }
    }

    /// The edges between two vertices of one tree.
    fn path(&self, mut ends: [usize; 2]) -> impl Iterator<Item = Fact> {
        std::iter::from_fn(move || {
            let lower = usize::from(self.places[ends[1]].depth > self.places[ends[0]].depth);
            let (edge, parent) = (ends[0] != ends[1]).then(|| self.places[ends[lower]].up)?;
            ends[lower] = parent as usize;
            Some(self.edges[edge as usize])
        })
    }
}

impl Propagator for Cycles {
    fn setup(&mut self, setup: &mut Setup) {
        self.edges.iter().for_each(|&edge| setup.watch_fact(edge));
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        if self.throttle.skips(context) {
            return Ok(Propagated::Fixpoint);
        }
        context.check_limits(self.edges.len())?;
        self.choices.clear();
        self.choices.extend(self.edges.iter().map(|&edge| Choice::of(context, edge)));
        self.places.clear();
        let nowhere = Place { tree: NONE, depth: 0, up: (NONE, NONE) };
        self.places.resize(self.graph.vertex_count(), nowhere);
        let (mut first, mut last) = (NONE, NONE);
        for edge in 0..self.edges.len() {
            let (from, _) = self.graph.edges()[edge];
            if self.choices[edge] == Choice::In && self.places[from].tree == NONE {
                self.grow(edge as u32, from);
                (first, last) = (first.min(edge as u32), edge as u32);
            }
        }
        if self.allows_one && first == last {
            return Ok(Propagated::Fixpoint);
        }
        for (edge, &(from, to)) in self.graph.edges().iter().enumerate() {
            let [one, other] = [from, to].map(|end| &self.places[end]);
            let closes = one.tree == other.tree && (one.tree != NONE || from == to);
            let is_in_forest = || one.up.0 == edge as u32 || other.up.0 == edge as u32;
            if closes && self.choices[edge] != Choice::Out && !is_in_forest() {
                let elsewhere = if one.tree == first { last } else { first };
                let left_out = self.allows_one.then(|| self.edges[elsewhere as usize]);
                self.throttle.reward();
                context.because(self.path([from, to]).chain(left_out));
                context.enforce(!self.edges[edge])?;
            }
        }
        Ok(Propagated::Fixpoint)
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }
}
