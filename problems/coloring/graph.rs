//! A graph, and the edges that a reader collects for it.

use csp::puzzle::{Input, InputError, Line};

pub const VERTEX_LIMIT: usize = 100_000;
/// The limit is on different edges. A file may list each of them in both directions.
pub const EDGE_LIMIT: usize = 5_000_000;

/// An undirected graph without loops, its vertices numbered from 0.
#[derive(Debug, PartialEq)]
pub struct Graph {
    /// Each vertex's neighbours, in increasing order.
    pub neighbours: Vec<Vec<usize>>,
    /// What the file calls the first vertex: 0 or 1.
    pub first_vertex: usize,
}

impl Graph {
    /// Every edge once, its lower end first.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        self.neighbours.iter().enumerate().flat_map(|(from, neighbours)| {
            neighbours.iter().filter(move |&&to| from < to).map(move |&to| (from, to))
        })
    }

    /// What the file calls a vertex.
    pub fn name(&self, vertex: usize) -> usize {
        vertex + self.first_vertex
    }
}

/// The edges of a file, with the numbers that it gives their ends.
#[derive(Default)]
pub struct Edges {
    /// How many were added, with repeats and loops.
    pub listed: usize,
    /// The lower end is first.
    pairs: Vec<(usize, usize)>,
}

impl Edges {
    /// Adds the edge on a line. A loop is dropped with a warning.
    pub fn add(
        &mut self,
        (from, to): (usize, usize),
        line: usize,
        input: &mut Input,
    ) -> Result<(), InputError> {
        self.listed += 1;
        if self.listed > 2 * EDGE_LIMIT {
            return Err(too_many("more").at(line));
        } else if from == to {
            input.warn(line, format_args!("the loop at vertex {from} is ignored"));
        } else {
            self.pairs.push((from.min(to), from.max(to)));
        }
        Ok(())
    }

    /// How many different edges there are.
    pub fn distinct(&mut self) -> usize {
        self.pairs.sort_unstable();
        self.pairs.dedup();
        self.pairs.len()
    }

    /// The graph of so many `vertices`, among which every end must be.
    pub fn into_graph(mut self, vertices: usize, first_vertex: usize) -> Result<Graph, InputError> {
        if self.distinct() > EDGE_LIMIT {
            return Err(too_many(self.pairs.len()));
        }
        let mut neighbours = vec![Vec::new(); vertices];
        for (from, to) in self.pairs {
            neighbours[from - first_vertex].push(to - first_vertex);
            neighbours[to - first_vertex].push(from - first_vertex);
        }
        Ok(Graph { neighbours, first_vertex })
    }
}

fn too_many(found: impl std::fmt::Display) -> InputError {
    InputError::expected(format_args!("at most {EDGE_LIMIT} edges"), found)
}

/// Whether the line is a comment, or has no word.
pub fn is_comment(line: Line) -> bool {
    line.without_comment().words().next().is_none_or(|first| first.starts_with(['c', 'C', '%']))
}

/// Whether `word` begins a comment at the end of a line.
pub fn is_remark(word: &str) -> bool {
    word.starts_with(['#', '%']) || word.eq_ignore_ascii_case("c")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_edge_past_the_limit_is_refused() {
        let pairs = (0..=EDGE_LIMIT).map(|edge| (edge / 1000, 10_000 + edge % 1000)).collect();
        let error =
            Edges { listed: EDGE_LIMIT + 1, pairs }.into_graph(VERTEX_LIMIT, 0).unwrap_err();
        assert_eq!(error.to_string(), "expected at most 5000000 edges, found 5000001");
    }
}
