//! Graphs as plain lists: two vertices on each line, perhaps after a line `VERTICES EDGES`.
//!
//! That first line looks like an edge, so the rest of the file decides what it is. Vertices count
//! from 0 if one of them is 0, and otherwise from 1.

use csp::puzzle::{Input, InputError, Line, is_number, plural};

use super::graph::{EDGE_LIMIT, Edges, Graph, VERTEX_LIMIT, is_remark};

/// The lowest and the highest vertex so far.
#[derive(Clone, Copy)]
struct Span {
    lowest: usize,
    highest: usize,
    /// The line that first names the highest.
    line: usize,
}

impl Span {
    fn include(&mut self, (from, to): (usize, usize), line: usize) {
        self.lowest = self.lowest.min(from).min(to);
        if from.max(to) > self.highest {
            (self.highest, self.line) = (from.max(to), line);
        }
    }

    /// How many vertices it takes to reach the highest.
    fn vertices(self) -> usize {
        self.highest + 1 - self.lowest
    }

    fn check_within(self, vertices: usize, why: &str) -> Result<(), InputError> {
        if self.vertices() <= vertices {
            return Ok(());
        }
        let expected =
            format!("a vertex from {} to {}{why}", self.lowest, self.lowest + vertices - 1);
        Err(InputError::expected(expected, self.highest).at(self.line))
    }
}

/// Reads the lines as one graph.
pub fn read(lines: &[Line], input: &mut Input) -> Result<Graph, InputError> {
    let &[line, ref others @ ..] = lines else { return Err(input.ended_before("an edge")) };
    // With a third number, this might as well be a row of an adjacency matrix.
    let (first, first_line) = (pair(line, false, 2 * EDGE_LIMIT)?, line.number);
    let (mut edges, mut span) =
        (Edges::default(), Span { lowest: 1, highest: 0, line: first_line });
    for &line in others {
        let ends = pair(line, true, VERTEX_LIMIT)?;
        span.include(ends, line.number);
        edges.add(ends, line.number, input)?;
    }
    let (vertices, promised) = first;
    let may_be_header = vertices > 0 && promised <= vertices.saturating_mul(vertices - 1);
    if may_be_header && (promised == edges.listed || promised == edges.distinct()) {
        span.check_within(vertices, &format!(", as line {first_line} says"))?;
        if vertices > VERTEX_LIMIT {
            let expected = format!("a number of vertices from 1 to {VERTEX_LIMIT}");
            return Err(InputError::expected(expected, vertices).at(first_line));
        }
        return edges.into_graph(vertices, span.lowest);
    }
    if may_be_header && span.vertices() <= vertices {
        let (promised, listed) = (plural(promised, "edge"), edges.listed);
        return Err(InputError::new(format_args!(
            "this line promises {promised}, and the file has {listed}; \
             if it is itself an edge, write \"VERTICES EDGES\" above it"
        ))
        .at(first_line));
    } else if may_be_header {
        input.warn(
            first_line,
            "this is taken for an edge, as it does not match the size of the graph",
        );
    }
    span.include(first, first_line);
    span.check_within(VERTEX_LIMIT, "")?;
    edges.add(first, first_line, input)?;
    edges.into_graph(span.vertices(), span.lowest)
}

/// The two numbers on a line. A third, the edge's weight, is ignored where it `may_have_weight`.
fn pair(line: Line, may_have_weight: bool, limit: usize) -> Result<(usize, usize), InputError> {
    let number = |word| line.integer(word, "a number", 0..=limit);
    let mut words = line.words().take_while(|word| !is_remark(word)).fuse();
    match [(); 4].map(|()| words.next()) {
        [Some(from), Some(to), weight, None]
            if weight.is_none_or(|weight| may_have_weight && is_number(weight)) =>
        {
            Ok((number(from)?, number(to)?))
        }
        _ if may_have_weight => Err(line.expected("the two ends of an edge", line.text)),
        _ => Err(line.expected("the numbers of vertices and edges, or an edge", line.text)),
    }
}
