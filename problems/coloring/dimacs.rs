//! Graphs in the DIMACS format: comments `c ...`, a header `p edge VERTICES EDGES`, then `e A B`.
//!
//! An edge may be listed twice or in both directions. A file that has bare numbers in place of the
//! header is an [edge list](edge_list) or an [adjacency matrix](adjacency).

use csp::puzzle::{Input, InputError, Line, is_number, plural};

use super::super::lines::{Lines, is_damaged_pair};
use super::graph::{EDGE_LIMIT, Edges, Graph, VERTEX_LIMIT, is_comment, is_remark};
use super::{adjacency, edge_list};

const HEADER: &str = "the header \"p edge VERTICES EDGES\"";
const BINARY: &str = "the binary DIMACS format (.col.b) is not supported; convert it to text";

struct Header {
    line: usize,
    vertices: usize,
    edges: usize,
}

/// Reads the whole input as one graph.
pub fn read(input: &mut Input) -> Result<Graph, InputError> {
    // The lines that were passed over as titles, though they may be data.
    let mut numbered = Lines::default();
    // A binary file starts with the length of its text part, alone on a line.
    let mut may_be_binary = false;
    while let Some(line) = input.next_filled_line()? {
        let words: Vec<&str> =
            line.words().take_while(|word| !word.starts_with(['#', '%'])).collect();
        match words[..] {
            ["p" | "P", ..] => {
                let header = header(line)?;
                return read_edges(input, &header, may_be_binary);
            }
            ["e" | "E", first, ..] if is_number(first) => {
                return Err(line.expected(HEADER, line.text));
            }
            [_, _, ..] if words.iter().all(|word| is_number(word)) => {
                input.unread_line();
                return read_numbers(numbered, input);
            }
            [_, _, ..]
                if words.iter().all(|word| is_number(word.trim_start_matches(['e', 'E']))) =>
            {
                return Err(line.expected(HEADER, line.text));
            }
            [first, ..] if is_number(first) => {
                may_be_binary |= line.number == 1 && words.len() == 1;
                numbered.push(line)?;
            }
            _ if is_damaged_pair(line) && !is_comment(line) => numbered.push(line)?,
            _ => {}
        }
    }
    if adjacency::is_matrix(&numbered.all()) {
        return read_numbers(numbered, input);
    }
    Err(input.ended_before(HEADER))
}

/// Reads a graph without a header, of which some lines are `kept` already.
fn read_numbers(mut kept: Lines, input: &mut Input) -> Result<Graph, InputError> {
    while let Some(line) = input.next_filled_line()? {
        if !is_comment(line) {
            kept.push(line)?;
        }
    }
    let lines = kept.all();
    let read = if adjacency::is_matrix(&lines) { adjacency::read } else { edge_list::read };
    read(&lines, input)
}

fn read_edges(
    input: &mut Input,
    header: &Header,
    may_be_binary: bool,
) -> Result<Graph, InputError> {
    let mut edges = Edges::default();
    let not_text = |error| if may_be_binary { InputError::new(BINARY) } else { error };
    while let Some(line) = input.next_filled_line().map_err(not_text)? {
        if let Some(ends) = edge(line, header.vertices)? {
            edges.add(ends, line.number, input)?;
        }
    }
    let listed = edges.listed;
    let graph = edges.into_graph(header.vertices, 1)?;
    let distinct = graph.edges().count();
    if header.edges != listed && header.edges != distinct {
        let promised = plural(header.edges, "edge");
        let fault = format!("the header says {promised}, the file has {distinct}");
        // Some published files count each edge from both ends. Any other shortfall is a lost line.
        if header.edges > listed && header.edges != 2 * listed && header.edges != 2 * distinct {
            return Err(InputError::new(fault + "; is it cut short?").at(header.line));
        }
        input.warn(header.line, fault);
    }
    Ok(graph)
}

fn header(line: Line) -> Result<Header, InputError> {
    let is_graph = |kind: &str| {
        ["edge", "edges", "col", "graph"].iter().any(|known| kind.eq_ignore_ascii_case(known))
    };
    let words: Vec<&str> = line.without_comment().words().collect();
    let (vertices, edges) = match words[..] {
        [_, kind, vertices, edges] if is_graph(kind) => (vertices, edges),
        [_, vertices, edges] if !is_graph(vertices) => (vertices, edges),
        _ => return Err(line.expected(HEADER, line.text)),
    };
    Ok(Header {
        line: line.number,
        vertices: line.integer(vertices, "a number of vertices", 1..=VERTEX_LIMIT)?,
        edges: line.integer(edges, "a number of edges", 0..=2 * EDGE_LIMIT)?,
    })
}

/// The ends of the edge on `line`, or `None` for a line that does not bear on colourings.
fn edge(line: Line, vertices: usize) -> Result<Option<(usize, usize)>, InputError> {
    let vertex = |word| line.integer(word, "a vertex", 1..=vertices);
    let mut words = line.words();
    match [(); 4].map(|()| words.next()) {
        [Some("e" | "E"), Some(from), Some(to), note]
            if note.is_none_or(|note| is_remark(note) || words.next().is_none()) =>
        {
            Ok(Some((vertex(from)?, vertex(to)?)))
        }
        _ if is_comment(line) => Ok(None),
        // These give a vertex's weight, a vertex's coordinates, the dimension and the metric of
        // those, and a parameter of the program that made the graph.
        [Some("n" | "N"), Some(_), Some(_), None] => Ok(None),
        [Some("v" | "V"), Some(first), ..] if is_number(first) => Ok(None),
        [Some("d" | "D"), Some(_), Some(metric), _] if !is_number(metric) => Ok(None),
        [Some("x" | "X"), Some(parameter), ..] if !is_number(parameter) => Ok(None),
        _ => Err(line.expected("an edge \"e VERTEX VERTEX\"", line.text)),
    }
}
