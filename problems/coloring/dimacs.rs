//! Graphs in the DIMACS format: comments `c ...`, a header `p edge VERTICES EDGES`, then `e A B`.
//!
//! An edge may be listed twice or in both directions. Self loops and a wrong count of edges earn a
//! warning.

use csp::puzzle::{Input, InputError, Line, plural};

const VERTEX_LIMIT: usize = 100_000;
const EDGE_LIMIT: usize = 5_000_000;
const HEADER: &str = "the header \"p edge VERTICES EDGES\"";

/// An undirected graph without loops, its vertices numbered from 0.
#[derive(Debug, PartialEq)]
pub struct Graph {
    /// Each vertex's neighbours, in increasing order.
    pub neighbours: Vec<Vec<usize>>,
}

impl Graph {
    /// Every edge once, its lower end first.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        self.neighbours.iter().enumerate().flat_map(|(from, neighbours)| {
            neighbours.iter().filter(move |&&to| from < to).map(move |&to| (from, to))
        })
    }
}

struct Header {
    line: usize,
    vertices: usize,
    edges: usize,
}

/// Reads the whole input as one graph.
pub fn read(input: &mut Input) -> Result<Graph, InputError> {
    let header = read_header(input)?;
    let mut neighbours = vec![Vec::new(); header.vertices];
    let mut listed = 0;
    while let Some(line) = input.next_filled_line()? {
        let Some((from, to)) = edge(line, header.vertices)? else { continue };
        let number = line.number;
        listed += 1;
        if listed > 2 * EDGE_LIMIT {
            return Err(InputError::new(format!("a graph may have {EDGE_LIMIT} edges")).at(number));
        } else if from == to {
            input.warn(number, format_args!("the loop at vertex {} is ignored", from + 1));
        } else {
            neighbours[from].push(to);
            neighbours[to].push(from);
        }
    }
    for list in &mut neighbours {
        list.sort_unstable();
        list.dedup();
    }
    let graph = Graph { neighbours };
    let distinct = graph.edges().count();
    if header.edges != listed && header.edges != distinct {
        let promised = plural(header.edges, "edge");
        input
            .warn(header.line, format_args!("the header says {promised}, the file has {distinct}"));
    }
    Ok(graph)
}

/// Passes over comments and titles, but not over an edge.
fn read_header(input: &mut Input) -> Result<Header, InputError> {
    let is_number = |word: &str| word.parse::<u64>().is_ok();
    while let Some(line) = input.next_filled_line()? {
        let words: Vec<&str> = line.without_comment().words().collect();
        match words[..] {
            ["p" | "P", ref rest @ ..] => return header(line, rest),
            ["e" | "E", first, ..] if is_number(first) => {
                return Err(line.expected(HEADER, line.text));
            }
            [_, _, ..]
                if words.iter().all(|word| is_number(word.trim_start_matches(['e', 'E']))) =>
            {
                return Err(line.expected(HEADER, line.text));
            }
            _ => {}
        }
    }
    Err(input.ended_before(HEADER))
}

fn header(line: Line, words: &[&str]) -> Result<Header, InputError> {
    let is_graph = |kind: &str| {
        ["edge", "edges", "col", "graph"].iter().any(|known| kind.eq_ignore_ascii_case(known))
    };
    let (vertices, edges) = match *words {
        [kind, vertices, edges] if is_graph(kind) => (vertices, edges),
        [vertices, edges] if !is_graph(vertices) => (vertices, edges),
        _ => return Err(line.expected(HEADER, line.text)),
    };
    Ok(Header {
        line: line.number,
        vertices: line.integer(vertices, "a number of vertices", 1..=VERTEX_LIMIT)?,
        edges: line.integer(edges, "a number of edges", 0..=2 * EDGE_LIMIT)?,
    })
}

/// The ends of the edge on `line`, or `None` for a comment or a vertex's weight.
fn edge(line: Line, vertices: usize) -> Result<Option<(usize, usize)>, InputError> {
    let vertex = |word| line.integer(word, "a vertex", 1..=vertices).map(|number| number - 1);
    let mut words = line.words();
    match [(); 4].map(|()| words.next()) {
        [None, ..] | [Some("n" | "N"), Some(_), Some(_), None] => Ok(None),
        [Some(first), ..] if first.starts_with(['c', 'C', '#', '%']) => Ok(None),
        [Some("e" | "E"), Some(from), Some(to), note]
            if note.is_none_or(|note| is_remark(note) || words.next().is_none()) =>
        {
            Ok(Some((vertex(from)?, vertex(to)?)))
        }
        _ => Err(line.expected("an edge \"e VERTEX VERTEX\"", line.text)),
    }
}

fn is_remark(word: &str) -> bool {
    word.starts_with(['#', '%']) || word.eq_ignore_ascii_case("c")
}
