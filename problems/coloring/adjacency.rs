//! Graphs as adjacency matrices, perhaps below their size. A 1 on either side of the diagonal is an edge.

use csp::puzzle::{Input, InputError, Line, plural};

use super::super::bit_matrix::{self, is_row};
use super::graph::{Edges, Graph, VERTEX_LIMIT};

fn width(line: &Line) -> usize {
    line.without_comment().words().count()
}

/// Whether these lines, of which the first is numbers, are a matrix and not a list of edges.
pub fn is_matrix(lines: &[Line]) -> bool {
    let [first, rows @ ..] = lines else { return false };
    match first.without_comment().words().collect::<Vec<_>>()[..] {
        // A list of edges has two or three numbers on a line.
        [a, b] if a == b && rows.first().is_some_and(|row| width(row) == 3) => {
            let is_bits = |&row: &Line| is_row(row) && row.text.starts_with(['0', '1', '"']);
            a.parse() == Ok(3.0) && rows.len() == 3 && rows.iter().all(is_bits)
        }
        [a, b] => a == b && rows.first().is_some_and(|&row| width(&row) != 2 && is_row(row)),
        _ => rows.iter().take(2).any(|&row| is_row(row)),
    }
}

/// Reads the lines of a [matrix](is_matrix).
pub fn read(lines: &[Line], input: &mut Input) -> Result<Graph, InputError> {
    let first = lines[0];
    let size = first.words().next().filter(|_| width(&first) <= 2);
    let size = size.map(|word| first.integer(word, "a number of vertices", 1..=VERTEX_LIMIT));
    let matrix = bit_matrix::read(&lines[usize::from(size.is_some())..])?;
    let vertices = size.transpose()?.unwrap_or(matrix.columns);
    if [matrix.rows.len(), matrix.columns] != [vertices; 2] {
        let expected = format!("an adjacency matrix of {vertices} by {vertices}");
        let found = format!("{} of {}", plural(matrix.rows.len(), "row"), matrix.columns);
        return Err(InputError::expected(expected, found).at(first.number));
    }
    let (mut edges, first_vertex) =
        (Edges::default(), usize::from(matrix.names.first() != Some(&"0")));
    for ((line, ones), from) in matrix.rows.into_iter().zip(first_vertex..) {
        ones.into_iter().try_for_each(|to| edges.add((from, to + first_vertex), line, input))?;
    }
    edges.into_graph(vertices, first_vertex)
}
