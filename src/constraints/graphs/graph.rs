//! The fixed graph of which a rule chooses a part.

use std::sync::Arc;

use crate::constraints::Arguments;
use crate::propagation::Lists;

/// Vertices and edges, each numbered from 0, for [`connected`](crate::connected) and its kin.
///
/// An edge may join a vertex to itself, and several may join the same two. A clone shares the edges.
///
/// ```
/// let square = csp::Graph::new(4, [(0, 1), (1, 2), (2, 3), (3, 0)]);
/// let mut model = csp::Model::new();
/// let chosen = model.bools(square.vertex_count());
/// model.require(csp::connected(&square, chosen));
/// assert_eq!(model.solver()?.count()?.exact(), Some(16 - 2));
/// # Ok::<(), csp::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    vertex_count: usize,
    edges: Arc<[(usize, usize)]>,
    is_directed: bool,
}

impl Graph {
    /// The most vertices and edges together.
    const LARGEST: usize = 1 << 28;

    /// A graph whose edges lead both ways.
    pub fn new(vertex_count: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        Self { vertex_count, edges: edges.into_iter().collect(), is_directed: false }
    }

    /// A graph whose edges each lead from their first vertex to their second.
    pub fn directed(vertex_count: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        Self { is_directed: true, ..Self::new(vertex_count, edges) }
    }

    /// How many vertices it has.
    pub fn vertex_count(&self) -> usize {
        self.vertex_count
    }

    /// The ends of each edge.
    pub fn edges(&self) -> &[(usize, usize)] {
        &self.edges
    }

    /// Whether its edges lead one way only.
    pub fn is_directed(&self) -> bool {
        self.is_directed
    }

    pub(super) fn describe(&self, arguments: &mut Arguments) {
        arguments.numbers([self.vertex_count as i64, self.is_directed.into()]);
        arguments.numbers(self.edges.iter().flat_map(|&(from, to)| [from as i64, to as i64]));
    }

    /// What is wrong with it, or with so many Booleans for its vertices and its edges.
    pub(super) fn fault(&self, vertices: Option<usize>, edges: Option<usize>) -> Option<String> {
        let count = self.vertex_count;
        if count.saturating_add(self.edges.len()) > Self::LARGEST {
            return Some(format!("a graph may have {} vertices and edges", Self::LARGEST));
        }
        if let Some((from, to)) = self.edges.iter().find(|&&(from, to)| from.max(to) >= count) {
            return Some(format!("the edge ({from}, {to}) is not between two of {count} vertices"));
        }
        let lists = [(vertices, count, "vertices"), (edges, self.edges.len(), "edges")];
        lists.into_iter().find_map(|(given, needed, what)| {
            let given = given.filter(|&given| given != needed)?;
            Some(format!("the graph has {needed} {what}, but there are {given} Booleans for them"))
        })
    }

    /// For each vertex, the edges at it and their other ends. One that returns to it comes twice.
    pub(super) fn incidence(&self) -> Lists<(u32, u32)> {
        let ends =
            self.edges.iter().zip(0..).flat_map(|(&(from, to), edge)| {
                [(from, (edge, to as u32)), (to, (edge, from as u32))]
            });
        Lists::grouped(self.vertex_count, ends)
    }
}
