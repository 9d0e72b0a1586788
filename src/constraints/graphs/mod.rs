//! Connected sets, trees, paths, loops and regions of a fixed graph.
//!
//! Each is [one propagator](connected) for being in one piece, and sums for the degrees or the
//! sizes. Every variable that they add is a function of the rule's own.

mod connected;
mod cuts;
mod cycles;
mod dominators;
mod graph;
mod network;
mod reasons;
mod regions;
#[cfg(test)]
mod tests;

pub use graph::Graph;
pub(crate) use regions::RegionsRule;

use super::{Arguments, Family, Sum, sum};
use crate::fact::Fact;
use crate::propagation::{Builder, Meaning};
use crate::var::{IntVar, VarId};
use connected::Connected;
use cycles::Cycles;
use network::{ALWAYS, Network, literal};

/// The kind under which the searches of a graph are counted, apart from the far cheaper sums.
const CONNECTIVITY: &str = "connected";

/// What the chosen part of a graph is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    /// Nothing, or vertices of which one reaches all the others.
    Connected,
    Tree,
    Path,
    Loop,
}

/// The chosen vertices and edges of a graph have a shape. A chosen edge has chosen ends.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SubgraphRule {
    pub(crate) graph: Graph,
    pub(crate) shape: Shape,
    /// Without Booleans of their own, the ends of the chosen edges are chosen.
    pub(crate) vertices: Option<Vec<IntVar>>,
    /// Without Booleans of their own, those between chosen vertices are. The shape is then `Connected`.
    pub(crate) edges: Option<Vec<IntVar>>,
    /// Chosen vertices, by their numbers: the root if it is given, and then a path's other end.
    pub(crate) ends: Vec<IntVar>,
}

impl Family for SubgraphRule {
    fn kind(&self) -> &'static str {
        match self.shape {
            Shape::Connected => CONNECTIVITY,
            Shape::Tree => "tree",
            Shape::Path => "path",
            Shape::Loop => "single_loop",
        }
    }

    fn describe(&self, arguments: &mut Arguments) {
        self.graph.describe(arguments);
        for list in [&self.vertices, &self.edges] {
            arguments.numbers([list.is_some().into()]).vars(list.as_deref().unwrap_or_default());
        }
        arguments.vars(&self.ends);
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.vertices.iter_mut().chain(&mut self.edges).flatten().for_each(&mut *visit);
        self.ends.iter_mut().for_each(visit);
    }

    fn fault(&self) -> Option<String> {
        self.graph.fault(self.vertices.as_ref().map(Vec::len), self.edges.as_ref().map(Vec::len))
    }

    fn post(&self, builder: &mut Builder) {
        let edges = literals(builder, self.edges.as_deref().unwrap_or_default());
        let vertices = match &self.vertices {
            Some(vertices) => literals(builder, vertices),
            None => self.ends_of(builder, &edges),
        };
        for (&edge, &(from, to)) in edges.iter().zip(self.graph.edges()) {
            [from, to].into_iter().for_each(|end| builder.clause([!edge, vertices[end]]));
        }
        let ends: Vec<_> = self.ends.iter().map(|&end| among(builder, end, &vertices)).collect();
        if builder.has_failed() || builder.stop.is_due() {
            return builder.fail();
        }
        let subgraph = Subgraph { rule: self, vertices, edges, ends };
        let network = |is_directed| Connected::new(subgraph.network(is_directed), None);
        if self.shape == Shape::Connected {
            return builder.propagator(network(self.graph.is_directed()));
        }
        // The degrees see to the directions, so what is left of the rule does not depend on them.
        subgraph.post_degrees(builder);
        builder.begin_part(CONNECTIVITY);
        builder.implied(Cycles::new(&self.graph, &subgraph.edges, self.shape == Shape::Loop));
        builder.propagator(network(false));
        if self.graph.is_directed() {
            builder.implied(network(true));
        }
    }
}

impl SubgraphRule {
    /// The variables that meet: the edges at each vertex, or else the vertices at each edge.
    pub(crate) fn neighbourhoods(&self) -> Vec<Vec<VarId>> {
        let Some(edges) = &self.edges else {
            let vertices = self.vertices.as_deref().unwrap_or_default();
            let ends = |&(from, to): &(usize, usize)| vec![vertices[from].id, vertices[to].id];
            return self.graph.edges().iter().map(ends).collect();
        };
        let ids = |around: &[(u32, u32)]| around.iter().map(|at| edges[at.0 as usize].id).collect();
        self.graph.incidence().iter().map(ids).collect()
    }

    /// For each vertex, that it is an end of a chosen edge.
    fn ends_of(&self, builder: &mut Builder, edges: &[Fact]) -> Vec<Fact> {
        let is_end = |around: &[(u32, u32)]| {
            let unchosen: Vec<_> = around.iter().map(|&(edge, _)| !edges[edge as usize]).collect();
            let (known, is_bare) = (builder.len(), builder.conjunction(&unchosen));
            if is_bare.id.index() >= known {
                builder.note_meaning(
                    is_bare.id,
                    Meaning::NoneOf(unchosen.iter().map(|&it| !it).collect()),
                );
            }
            literal(builder, Fact::at_most(is_bare, 0))
        };
        self.graph.incidence().iter().map(is_end).collect()
    }
}

fn literals(builder: &mut Builder, booleans: &[IntVar]) -> Vec<Fact> {
    booleans.iter().map(|&boolean| literal(builder, Fact::at_least(boolean, 1))).collect()
}

/// Requires `end` to be the number of a chosen vertex. Returns, for each, that it is that one.
fn among(builder: &mut Builder, end: IntVar, vertices: &[Fact]) -> Vec<Fact> {
    builder.narrow(|context| {
        context.set_min(end, 0)?;
        context.set_max(end, vertices.len() as i64 - 1)
    });
    let is_at = |(&vertex, number): (&Fact, i64)| {
        let is_end = literal(builder, Fact::equal(end, number));
        builder.clause([!is_end, vertex]);
        is_end
    };
    vertices.iter().zip(0..).map(is_at).collect()
}

/// A rule's arguments as literals.
struct Subgraph<'a> {
    rule: &'a SubgraphRule,
    vertices: Vec<Fact>,
    edges: Vec<Fact>,
    /// For each of the rule's ends and each vertex, that it is there.
    ends: Vec<Vec<Fact>>,
}

impl Subgraph<'_> {
    fn network(&self, is_directed: bool) -> Network {
        let (mut nodes, mut links) = (self.vertices.clone(), Vec::new());
        for (edge, &(from, to)) in self.rule.graph.edges().iter().enumerate() {
            match self.edges.get(edge) {
                Some(&is_chosen) => {
                    links.extend([(from, nodes.len()), (nodes.len(), to)]);
                    nodes.push(is_chosen);
                }
                None => links.push((from, to)),
            }
        }
        // A last node that nothing reaches must be the root, and it leads to the given one alone.
        if let Some(roots) = self.ends.first().filter(|_| is_directed) {
            let (first, last) = (nodes.len(), nodes.len() + roots.len());
            links.extend((first..last).flat_map(|node| [(last, node), (node, node - first)]));
            nodes.extend(roots.iter().chain([&ALWAYS]));
        }
        Network::new(nodes, &links, is_directed)
    }

    fn post_degrees(&self, builder: &mut Builder) {
        let SubgraphRule { graph, shape, .. } = self.rule;
        let mut numbers = |facts: &[Fact]| -> Vec<IntVar> {
            facts.iter().map(|&fact| builder.indicator(fact)).collect()
        };
        let (vertices, edges) = (numbers(&self.vertices), numbers(&self.edges));
        // A path is a loop with one more edge, from its target to its source.
        let mut degrees = [(); 2].map(|()| vec![Sum::default(); vertices.len()]);
        for (degrees, ends) in degrees.iter_mut().zip(&self.ends) {
            degrees.iter_mut().zip(numbers(ends)).for_each(|(degree, is_end)| *degree += is_end);
        }
        let [mut entries, mut exits] = degrees;
        for (&(from, to), &edge) in graph.edges().iter().zip(&edges) {
            exits[from] += edge;
            entries[to] += edge;
        }
        for ((entries, exits), &vertex) in entries.into_iter().zip(exits).zip(&vertices) {
            match (shape, graph.is_directed()) {
                (Shape::Tree, false) => {}
                (Shape::Tree, true) if self.ends.is_empty() => {
                    entries.at_most(vertex).post(builder)
                }
                (Shape::Tree, true) => entries.equals(vertex).post(builder),
                (_, false) => (entries + exits).equals(2 * vertex).post(builder),
                (_, true) => [entries, exits].into_iter().for_each(|degree| {
                    degree.equals(vertex).post(builder);
                }),
            }
        }
        match shape {
            Shape::Tree => sum(&edges).equals(sum(&vertices) - 1).post(builder),
            Shape::Loop => builder.clause(self.edges.iter().copied()),
            Shape::Connected | Shape::Path => {}
        }
    }
}
