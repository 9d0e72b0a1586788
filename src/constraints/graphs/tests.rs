//! Each shape against its definition by brute force, and cached counts against known ones.

use crate::testing::{Assignment, Case, Claim, Rule, check_seeds};
use crate::*;

/// A graph with loops and parallel edges, or now and then a ring with chords.
fn draw(case: &mut Case, vertices: usize, edges: usize, is_directed: bool) -> Graph {
    let count = 1 + case.length(vertices - 1);
    let ring = if case.number_in(0..=1) == 0 { count.min(edges) } else { 0 };
    let mut ends: Vec<_> = (0..ring).map(|at| (at, (at + 1) % count)).collect();
    for _ in 0..case.length(edges - ring) {
        let [from, to] = [(); 2].map(|()| case.number_in(0..=count as i64 - 1) as usize);
        ends.push((from, to));
    }
    if is_directed { Graph::directed(count, ends) } else { Graph::new(count, ends) }
}

/// The chosen part of a graph.
struct Part {
    vertices: Vec<usize>,
    edges: Vec<(usize, usize)>,
    is_directed: bool,
}

impl Part {
    fn new(at: &Assignment, graph: &Graph, vertices: &[BoolVar], edges: &[BoolVar]) -> Self {
        let chosen = graph.edges().iter().zip(edges).filter(|(_, edge)| at.bool(**edge));
        Self {
            vertices: (0..vertices.len()).filter(|&vertex| at.bool(vertices[vertex])).collect(),
            edges: chosen.map(|(&ends, _)| ends).collect(),
            is_directed: graph.is_directed(),
        }
    }

    fn induced(at: &Assignment, graph: &Graph, vertices: &[BoolVar]) -> Self {
        let mut part = Self::new(at, graph, vertices, &[]);
        let is_inside = |&(from, to): &_| [from, to].iter().all(|end| part.vertices.contains(end));
        part.edges = graph.edges().iter().copied().filter(is_inside).collect();
        part
    }

    fn of_edges(at: &Assignment, graph: &Graph, edges: &[BoolVar]) -> Self {
        let mut part = Self::new(at, graph, &[], edges);
        part.vertices = (0..graph.vertex_count()).filter(|&at| part.degree(at) > 0).collect();
        part
    }

    fn degree(&self, vertex: usize) -> usize {
        self.edges.iter().flat_map(|&(from, to)| [from, to]).filter(|&end| end == vertex).count()
    }

    fn reach(&self, root: usize) -> Vec<usize> {
        let mut reached = vec![root];
        for _ in 0..self.edges.len() {
            for &(from, to) in &self.edges {
                reached.extend(reached.contains(&from).then_some(to));
                reached.extend((!self.is_directed && reached.contains(&to)).then_some(from));
            }
            reached.sort_unstable();
            reached.dedup();
        }
        reached
    }

    fn has_root(&self, root: usize) -> bool {
        let mut ends = self.edges.iter().flat_map(|(from, to)| [from, to]);
        ends.all(|end| self.vertices.contains(end)) && self.reach(root) == self.vertices
    }

    fn is_connected(&self) -> bool {
        self.vertices.is_empty() || self.vertices.iter().any(|&root| self.has_root(root))
    }

    fn is_sparse(&self) -> bool {
        self.edges.len() + 1 == self.vertices.len()
    }
}

#[test]
fn connected_vertices_are_domain_consistent() {
    check_seeds(0..250, |case| {
        let graph = draw(case, 9, 12, false);
        let vertices = case.bools(graph.vertex_count());
        Rule::new(connected(&graph, &vertices), Claim::Domain, move |at| {
            Part::induced(at, &graph, &vertices).is_connected()
        })
    });
}

#[test]
fn some_vertex_of_a_directed_graph_reaches_the_others() {
    check_seeds(0..250, |case| {
        let graph = draw(case, 8, 13, true);
        let vertices = case.bools(graph.vertex_count());
        Rule::new(connected(&graph, &vertices), Claim::Checking, move |at| {
            Part::induced(at, &graph, &vertices).is_connected()
        })
    });
}

#[test]
fn shapes_of_edges_alone() {
    check_seeds(0..400, |case| {
        let (is_directed, is_loop) = (case.number_in(0..=1) == 0, case.number_in(0..=2) > 0);
        let graph = draw(case, 6, 9, is_directed);
        let edges = case.bools(graph.edges().len());
        let rule =
            if is_loop { single_loop(&graph, &edges) } else { connected_edges(&graph, &edges) };
        Rule::new(rule, Claim::Checking, move |at| {
            let part = Part::of_edges(at, &graph, &edges);
            let is_passed = |&vertex: &usize| part.degree(vertex) == 2 && part.has_root(vertex);
            match is_loop {
                true => !part.edges.is_empty() && part.vertices.iter().all(is_passed),
                false => part.is_connected(),
            }
        })
    });
}

#[test]
fn shapes_of_vertices_and_edges() {
    check_seeds(0..600, |case| {
        let (is_directed, kind) = (case.number_in(0..=1) == 0, case.number_in(0..=2));
        let graph = draw(case, 4, 5, is_directed);
        let count = graph.vertex_count();
        let (edges, vertices) = (case.bools(graph.edges().len()), case.bools(count));
        let ends = case.ints_near(kind as usize, 0..=count as i64 - 1);
        let rule = match ends[..] {
            [root] => reachable(&graph, root, &vertices, &edges),
            [source, target] => path(&graph, source, target, &vertices, &edges),
            _ => tree(&graph, &vertices, &edges),
        };
        Rule::new(rule, Claim::Checking, move |at| {
            let part = Part::new(at, &graph, &vertices, &edges);
            let ends: Vec<_> = ends.iter().map(|&end| at.int(end) as usize).collect();
            let is_passed = |&vertex: &usize| {
                part.degree(vertex) + ends.iter().filter(|&&end| end == vertex).count() == 2
            };
            match ends[..] {
                [root] => part.has_root(root),
                [source, _] => {
                    part.has_root(source) && part.is_sparse() && part.vertices.iter().all(is_passed)
                }
                _ => part.is_connected() && part.is_sparse(),
            }
        })
    });
}

#[test]
fn regions_have_their_sizes() {
    check_seeds(0..600, |case| {
        let graph = draw(case, 9, 11, false);
        let (count, last) = (case.length(3), graph.vertex_count() as i64 - 1);
        let seeds: Vec<_> = (0..count).map(|_| case.number_in(0..=last) as usize).collect();
        let chosen = case.bools(graph.vertex_count());
        let sizes = case.ints_near(count, 0..=5);
        let seeds: Vec<_> = seeds.into_iter().zip(sizes).collect();
        Rule::new(regions(&graph, &chosen, seeds.clone()), Claim::Checking, move |at| {
            let (part, mut covered) = (Part::induced(at, &graph, &chosen), Vec::new());
            for &(seed, size) in seeds.iter().filter(|(_, size)| at.int(*size) != 0) {
                covered.extend(part.reach(seed));
                if part.reach(seed).len() as i64 != at.int(size) {
                    return false;
                }
            }
            covered.sort_unstable();
            covered == part.vertices
        })
    });
}

fn grid(side: usize) -> Graph {
    let across = (0..side * side).filter(|at| at % side + 1 < side).map(|at| (at, at + 1));
    Graph::new(side * side, across.chain((side..side * side).map(|at| (at - side, at))))
}

/// The sequences A059525, A140517, A007764 and A007341 of the OEIS.
#[test]
fn the_frontier_counts_the_shapes_of_a_grid() {
    let count = |rule: fn(&mut Model) -> Constraint| {
        let mut model = Model::new();
        let rule = rule(&mut model);
        model.require(rule);
        let outcome = model.solver().unwrap().threads(1).count().unwrap();
        assert!(outcome.statistics().nodes < 200_000);
        outcome.exact().unwrap()
    };
    assert_eq!(count(|model| connected(&grid(5), model.bools(25))), 2_301_877 + 1);
    assert_eq!(count(|model| single_loop(&grid(6), model.bools(60))), 1_222_363);
    assert_eq!(count(|model| path(&grid(6), 0, 35, model.bools(36), model.bools(60))), 1_262_816);
    let all = |model: &mut Model| tree(&grid(5), [BoolVar::from(true); 25], model.bools(40));
    assert_eq!(count(all), 557_568_000);
}

#[test]
fn arguments_that_do_not_fit_the_graph_are_refused() {
    let mut model = Model::new();
    let (flags, line) = (model.bools(2), Graph::new(2, [(0, 1)]));
    for (rule, expected) in [
        (connected(&Graph::new(2, [(0, 2)]), &flags), "the edge (0, 2) is not between two of 2"),
        (single_loop(&line, &flags), "has 1 edges, but there are 2 Booleans"),
        (regions(&line, &flags, [(2, 1)]), "the seed 2 is not one of 2 vertices"),
    ] {
        let mut model = model.clone();
        model.require(rule);
        let error = model.solver().unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
