//! How `csp trace` draws a puzzle that is partly solved.

use serde::Serialize;

use super::Sheet;

/// A kind of board. It shows the variables that [`Puzzle::state`](super::Puzzle::state) returns.
///
/// The page draws every kind, and the terminal all but graphs and tours. One that is too large to
/// read becomes a list: over 64 pieces, 100 vertices or places, 3,000 edges, 12,000 variables on a
/// sheet, or 400 tasks (64 in the terminal).
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Diagram {
    /// A square board with a piece in each row. A row's variable holds its column, from 0.
    Pieces {
        /// What a piece is called. Its first letter stands for it in ASCII.
        name: &'static str,
        /// What it looks like.
        symbol: char,
    },
    /// A square grid in boxes, with a variable for each cell, row by row. Values count from 1.
    Grid {
        /// The rows and the columns of a box.
        boxes: (usize, usize),
        /// What each value is written as.
        symbols: Vec<String>,
    },
    /// A grid with numbers along its sides. Each cell, row by row, is blank (0) or filled (1).
    Shading {
        /// The numbers beside each row.
        rows: Vec<Vec<usize>>,
        /// The numbers above each column.
        columns: Vec<Vec<usize>>,
    },
    /// A pencil puzzle. [`Puzzle::sheet`](super::Puzzle::sheet) supplies it.
    Sheet(Sheet),
    /// A graph with a variable for each vertex, which holds its colour, from 1.
    Graph {
        /// What is written on each vertex.
        labels: Vec<String>,
        /// Pairs of positions among the labels.
        edges: Vec<(usize, usize)>,
    },
    /// Places with a variable for each, which holds the position of the place that comes next.
    Tour {
        /// What is written on each place.
        labels: Vec<String>,
        /// Where each is, towards the east and the north. Without them the places form a circle.
        positions: Option<Vec<(f64, f64)>>,
    },
    /// A Gantt chart of the time window of each task.
    Gantt {
        /// The name of each resource, such as a machine. One is marked when a rule fails whose name
        /// starts with its own.
        lanes: Vec<String>,
        /// The tasks.
        bars: Vec<Bar>,
        /// The Booleans that put two tasks in order, which are drawn as arrows.
        orderings: Vec<Ordering>,
        /// Whether the objective is the time by which all tasks end. Its bounds are then drawn.
        has_makespan: bool,
    },
}

/// A task on a [Gantt chart](Diagram::Gantt).
#[derive(Clone, Debug, Serialize)]
pub struct Bar {
    /// What it is called, in a few characters.
    pub label: String,
    /// The position of its resource among the lanes.
    pub lane: usize,
    /// Tasks of one group, such as a job, share a colour.
    pub group: usize,
    /// The index of the puzzle's variable that holds its start.
    pub start: usize,
    /// How long it lasts.
    pub duration: i64,
    /// If it is optional: the index of one of the puzzle's variables, and the value that makes it present.
    pub presence: Option<(usize, i64)>,
}

/// A Boolean that is true if one [`Bar`] goes before another, and false if it goes after.
#[derive(Clone, Debug, Serialize)]
pub struct Ordering {
    /// The Boolean's [name](csp::Model::name).
    pub name: String,
    /// The positions of the two among the bars.
    pub bars: (usize, usize),
}
