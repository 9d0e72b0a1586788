//! Each kind of board as lines of text.

use super::position::VariableState;
use super::{Diagram, Variable};
use crate::puzzle::joined;

/// A cell of a grid with more values than this is drawn as open.
const MOST_CANDIDATES: usize = 5;
/// Of a longer list of variables, only some that have changed are drawn.
const MOST_LISTED: usize = 32;

/// The signs and the colours that a terminal can show.
#[derive(Clone, Copy)]
pub struct Pen {
    pub is_ascii: bool,
    pub has_colour: bool,
}

impl Pen {
    pub const BOLD: &str = "1";
    const LOST: &str = "1;33";
    const REGAINED: &str = "1;36";

    pub fn paint(self, style: &str, text: &str) -> String {
        if self.has_colour { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_owned() }
    }

    fn sign(self, unicode: char, ascii: char) -> char {
        if self.is_ascii { ascii } else { unicode }
    }

    pub fn piece(self, name: &str, symbol: char) -> char {
        self.sign(symbol, name.chars().next().unwrap_or('o').to_ascii_uppercase())
    }

    fn open(self) -> char {
        self.sign('·', '.')
    }

    fn crossed(self) -> char {
        self.sign('×', 'x')
    }

    fn filled(self) -> char {
        self.sign('■', '#')
    }

    /// A cell of `width` characters and two more, which are brackets if it has changed.
    fn cell(self, text: impl ToString, width: usize, is_lost: bool, is_regained: bool) -> String {
        let (text, width) = (text.to_string(), width + 2);
        match (is_lost, is_regained) {
            (true, _) => self.paint(Self::LOST, &format!("{:^width$}", format!("[{text}]"))),
            (_, true) => self.paint(Self::REGAINED, &format!("{:^width$}", format!("({text})"))),
            _ => format!("{text:^width$}"),
        }
    }

    /// The cell for a whole variable.
    fn variable(self, text: impl ToString, width: usize, state: &VariableState) -> String {
        self.cell(text, width, !state.lost.is_empty(), !state.regained.is_empty())
    }
}

/// What a board's signs mean.
pub fn legend(diagram: Option<&Diagram>, pen: Pen) -> String {
    let (open, crossed) = (pen.open(), pen.crossed());
    let (signs, lost, regained) = match diagram {
        Some(Diagram::Pieces { name, symbol }) => {
            let piece = pen.piece(name, *symbol);
            (
                format!("{piece} {name}  {open} open  {crossed} attacked  - tried"),
                "removed",
                "given back",
            )
        }
        Some(Diagram::Grid { .. }) => {
            let signs = format!("12 values left  {open} over {MOST_CANDIDATES}  ! none");
            (signs, "narrowed", "widened")
        }
        Some(Diagram::Shading { .. }) => {
            (format!("{} filled  {crossed} blank  {open} open", pen.filled()), "settled", "cleared")
        }
        None => ("each variable with its values".to_owned(), "removed", "given back"),
    };
    let [before, after] = [true, false].map(|is_lost| pen.cell(' ', 1, is_lost, !is_lost));
    format!("{signs}  {before} just {lost}  {after} just {regained}")
}

/// A row for each variable, and a column for each value.
pub fn pieces(states: &[VariableState], piece: char, pen: Pen) -> Vec<String> {
    let columns = 0..states.len() as i64;
    let square = |state: &VariableState, column: i64| {
        let sign = match state.left.contains(column) {
            true if state.placed().is_some() => piece,
            true => pen.open(),
            false if state.refuted.contains(column) => '-',
            false => pen.crossed(),
        };
        pen.cell(sign, 1, state.lost.contains(column), state.regained.contains(column))
    };
    let header = joined(columns.clone().map(|column| format!("{column:>2} ")), "");
    let rows = states.iter().enumerate().map(|(row, state)| {
        format!("{row:>2} {}", joined(columns.clone().map(|column| square(state, column)), ""))
    });
    std::iter::once(format!("   {header}")).chain(rows).collect()
}

/// A cell for each variable, which lists its values.
pub fn grid(
    states: &[VariableState],
    (height, width): (usize, usize),
    symbols: &[String],
    pen: Pen,
) -> Vec<String> {
    let separator = if symbols.iter().all(|symbol| symbol.len() == 1) { "" } else { "," };
    let cell_width = joined(symbols.iter().rev().take(MOST_CANDIDATES), separator).len();
    let cell = |state: &VariableState| {
        let left = state.left.iter().map(|value| &symbols[value as usize - 1]);
        let text = match state.left.iter().count() {
            0 => "!".to_owned(),
            1..=MOST_CANDIDATES => joined(left, separator),
            _ => pen.open().to_string(),
        };
        pen.variable(text, cell_width, state)
    };
    let stroke = pen.sign('─', '-').to_string().repeat(width * (cell_width + 2));
    let rule = joined(std::iter::repeat_n(stroke, height), &pen.sign('┼', '+').to_string());
    let mut lines = Vec::new();
    for (number, row) in states.chunks(symbols.len()).enumerate() {
        lines.extend((number > 0 && number % height == 0).then(|| rule.clone()));
        let boxes = row.chunks(width).map(|cells| joined(cells.iter().map(cell), ""));
        lines.push(joined(boxes, &pen.sign('│', '|').to_string()));
    }
    lines
}

/// A cell for each variable, with the columns' numbers above and the rows' to the right.
pub fn shading(
    states: &[VariableState],
    rows: &[Vec<usize>],
    columns: &[Vec<usize>],
    pen: Pen,
) -> Vec<String> {
    let tallest = columns.iter().map(Vec::len).max().unwrap_or(0);
    let header = (0..tallest).rev().map(|above| {
        let number = |clue: &Vec<usize>| {
            clue.iter()
                .nth_back(above)
                .map_or("   ".to_owned(), |run| format!("{:<3}", format!("{run:>2}")))
        };
        joined(columns.iter().map(number), "")
    });
    let cell = |state: &VariableState| {
        let sign = match state.left.only() {
            Some(0) => pen.crossed(),
            Some(_) => pen.filled(),
            None => pen.open(),
        };
        pen.variable(sign, 1, state)
    };
    let row = |(cells, clue): (&[VariableState], _)| {
        format!("{} {}", joined(cells.iter().map(cell), ""), joined(clue, " "))
    };
    header.chain(states.chunks(columns.len()).zip(rows).map(row)).collect()
}

/// A line for each variable.
pub fn list(
    states: &[VariableState],
    variables: &[Variable],
    is_start: bool,
    pen: Pen,
) -> Vec<String> {
    let is_shown = |(state, _): &(&VariableState, &Variable)| {
        is_start
            || states.len() <= MOST_LISTED
            || !state.lost.is_empty()
            || !state.regained.is_empty()
    };
    let shown: Vec<_> = states.iter().zip(variables).filter(is_shown).take(MOST_LISTED).collect();
    let name_width =
        shown.iter().map(|(_, variable)| variable.name.chars().count().min(40)).max().unwrap_or(0);
    let width = shown.iter().map(|(state, _)| state.left.to_string().len()).max().unwrap_or(0);
    let line = |(state, variable): &(&VariableState, &Variable)| {
        let change = match (state.lost.is_empty(), state.regained.is_empty()) {
            (false, _) => pen.cell(&state.lost, 0, true, false),
            (_, false) => pen.cell(&state.regained, 0, false, true),
            _ => String::new(),
        };
        format!("{:name_width$}  {:width$}  {change}", variable.name, state.left)
    };
    let hidden = states.len() - shown.len();
    let rest =
        (hidden > 0).then(|| format!("... {hidden} of {} variables are not shown", states.len()));
    shown.iter().map(line).chain(rest).collect()
}
