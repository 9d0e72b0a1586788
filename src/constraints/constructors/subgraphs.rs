//! Parts of a [`Graph`], chosen by a Boolean for each vertex, for each edge, or for both.

use std::borrow::Borrow;

use crate::constraints::{Constraint, Graph, RegionsRule, Shape, SubgraphRule, Sum};
use crate::var::{BoolVar, IntVar};

fn flags(booleans: impl IntoIterator<Item = impl Borrow<BoolVar>>) -> Vec<IntVar> {
    booleans.into_iter().map(|boolean| (*boolean.borrow()).into()).collect()
}

fn subgraph(
    graph: &Graph,
    shape: Shape,
    [vertices, edges]: [Option<Vec<IntVar>>; 2],
    ends: Vec<Sum>,
) -> Constraint {
    let graph = graph.clone();
    Constraint::over(|operands| SubgraphRule {
        graph,
        shape,
        vertices,
        edges,
        ends: operands.vars(ends),
    })
}

/// The chosen `vertices` are in one piece, or there are none. In a directed graph, one of them
/// reaches all the others.
///
/// Vertices that cannot be reached are removed, and those that every way between two chosen ones
/// passes through are chosen. On an undirected graph that is domain consistent, and takes linear
/// time. A count remembers only which open vertices the chosen ones join, so on a grid it grows
/// with the width and not with the area. [`Graph`] has an example.
pub fn connected(
    graph: &Graph,
    vertices: impl IntoIterator<Item = impl Borrow<BoolVar>>,
) -> Constraint {
    subgraph(graph, Shape::Connected, [Some(flags(vertices)), None], Vec::new())
}

/// The chosen `edges` are in one piece, or there are none. In a directed graph, one of their ends
/// reaches all the others.
///
/// It propagates as [`connected`] does, and so also chooses the bridges.
pub fn connected_edges(
    graph: &Graph,
    edges: impl IntoIterator<Item = impl Borrow<BoolVar>>,
) -> Constraint {
    subgraph(graph, Shape::Connected, [None, Some(flags(edges))], Vec::new())
}

/// The chosen `vertices` are the vertex `root` and all that it reaches by chosen `edges`. No other
/// has a chosen edge.
///
/// It propagates as [`connected`] does.
pub fn reachable(
    graph: &Graph,
    root: impl Into<Sum>,
    vertices: impl IntoIterator<Item = impl Borrow<BoolVar>>,
    edges: impl IntoIterator<Item = impl Borrow<BoolVar>>,
) -> Constraint {
    let chosen = [Some(flags(vertices)), Some(flags(edges))];
    subgraph(graph, Shape::Connected, chosen, vec![root.into()])
}

/// The chosen `vertices` and `edges` form a tree, which has at least one vertex. In a directed
/// graph, its edges lead away from one of them.
///
/// Beside what [`connected`] does, an edge that would close a cycle is removed.
///
/// ```
/// use csp::{BoolVar, Graph};
///
/// let graph = Graph::new(4, [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2)]);
/// let mut model = csp::Model::new();
/// let edges = model.bools(5);
/// model.require(csp::tree(&graph, [BoolVar::from(true); 4], edges));
/// assert_eq!(model.solver()?.count()?.exact(), Some(8));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn tree(
    graph: &Graph,
    vertices: impl IntoIterator<Item = impl Borrow<BoolVar>>,
    edges: impl IntoIterator<Item = impl Borrow<BoolVar>>,
) -> Constraint {
    subgraph(graph, Shape::Tree, [Some(flags(vertices)), Some(flags(edges))], Vec::new())
}

/// The chosen `vertices` and `edges` form a path from the vertex `source` to the vertex `target`,
/// which passes no vertex twice. If the two are the same, it has no edges.
///
/// It propagates as [`tree`] does, and by the degree of each vertex.
pub fn path(
    graph: &Graph,
    source: impl Into<Sum>,
    target: impl Into<Sum>,
    vertices: impl IntoIterator<Item = impl Borrow<BoolVar>>,
    edges: impl IntoIterator<Item = impl Borrow<BoolVar>>,
) -> Constraint {
    let chosen = [Some(flags(vertices)), Some(flags(edges))];
    subgraph(graph, Shape::Path, chosen, vec![source.into(), target.into()])
}

/// The chosen `edges` form exactly one loop, which passes no vertex twice and need not pass all.
/// In an undirected graph it has no direction, so it counts once.
///
/// Beside what [`connected_edges`] does, each vertex has two edges or none, and a chain may not
/// close while there are edges elsewhere.
pub fn single_loop(
    graph: &Graph,
    edges: impl IntoIterator<Item = impl Borrow<BoolVar>>,
) -> Constraint {
    subgraph(graph, Shape::Loop, [None, Some(flags(edges))], Vec::new())
}

/// The `chosen` vertices fall into one piece for each seed, and no two pieces touch.
///
/// A seed is a `(vertex, size)`: its piece holds that vertex, and has so many. One whose size is 0
/// has no piece, and is a vertex like any other. The graph must be undirected.
///
/// Each piece propagates as [`connected`] does. It also loses the vertices that are too far for its
/// size, and gains those without which it would have no room. Memory grows with the vertices that
/// the seeds can reach, which may be 2<sup>21</sup> in all.
///
/// ```
/// let row = csp::Graph::new(6, (0..5).map(|cell| (cell, cell + 1)));
/// let mut model = csp::Model::new();
/// let land = model.bools(6);
/// model.require(csp::regions(&row, land, [(1, 2), (4, 2)]));
/// assert_eq!(model.solver()?.count()?.exact(), Some(3));
/// # Ok::<(), csp::Error>(())
/// ```
pub fn regions(
    graph: &Graph,
    chosen: impl IntoIterator<Item = impl Borrow<BoolVar>>,
    seeds: impl IntoIterator<Item = (usize, impl Into<Sum>)>,
) -> Constraint {
    Constraint::over(|operands| {
        let (seeds, sizes) = seeds.into_iter().map(|(at, size)| (at, operands.var(size))).unzip();
        RegionsRule { graph: graph.clone(), chosen: flags(chosen), seeds, sizes }
    })
}
