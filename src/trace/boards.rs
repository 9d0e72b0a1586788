//! Each kind of board as lines of text.

use super::position::VariableState;
use super::{Diagram, Values, Variables};
use crate::puzzle::{Bar, joined, printable};
use crate::sorting::Arrange;

/// A cell of a grid with more values than this is drawn as open.
pub const MOST_CANDIDATES: usize = 5;
/// Of a longer list of variables, only some that have changed are drawn.
pub const MOST_LISTED: usize = 32;
/// A list spells this many of a variable's values at most, if they are words.
const MOST_WORDS: usize = 6;
/// The most columns in the bars of a Gantt chart.
const CHART_WIDTH: i128 = 40;

/// What a cell's brackets say. The last that applies is shown.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Plain,
    Regained,
    Lost,
    Blamed,
}

impl Mark {
    /// The mark of those values of a variable that pass a test.
    fn of(state: &VariableState, has_any: impl Fn(&Values) -> bool) -> Self {
        match (state.blamed.iter().any(&has_any), has_any(&state.lost), has_any(&state.regained)) {
            (true, ..) => Self::Blamed,
            (_, true, _) => Self::Lost,
            (.., true) => Self::Regained,
            _ => Self::Plain,
        }
    }

    fn of_variable(state: &VariableState) -> Self {
        Self::of(state, |values| !values.is_empty())
    }
}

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
    const BLAMED: &str = "1;35";

    pub fn paint(self, style: &str, text: &str) -> String {
        if self.has_colour { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_owned() }
    }

    fn sign(self, unicode: char, ascii: char) -> char {
        if self.is_ascii { ascii } else { unicode }
    }

    pub fn piece(self, name: &str, symbol: char) -> char {
        self.sign(symbol, name.chars().next().unwrap_or('o').to_ascii_uppercase())
    }

    pub fn open(self) -> char {
        self.sign('·', '.')
    }

    pub fn crossed(self) -> char {
        self.sign('×', 'x')
    }

    pub fn filled(self) -> char {
        self.sign('■', '#')
    }

    /// A cell of `width` characters and two more, which are brackets if it has a mark.
    fn cell(self, text: impl ToString, width: usize, mark: Mark) -> String {
        let (text, width) = (text.to_string(), width + 2);
        let (style, text) = match mark {
            Mark::Plain => return format!("{text:^width$}"),
            Mark::Regained => (Self::REGAINED, format!("({text})")),
            Mark::Lost => (Self::LOST, format!("[{text}]")),
            Mark::Blamed => (Self::BLAMED, format!("{{{text}}}")),
        };
        self.paint(style, &format!("{text:^width$}"))
    }

    /// The cell for a whole variable.
    pub fn variable(self, text: impl ToString, width: usize, state: &VariableState) -> String {
        self.cell(text, width, Mark::of_variable(state))
    }
}

/// What a board's signs mean.
pub fn legend(diagram: Option<&Diagram>, is_learning: bool, pen: Pen) -> String {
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
        Some(Diagram::Sheet(sheet)) => (super::sheet::signs(sheet, pen), "narrowed", "widened"),
        Some(Diagram::Gantt { .. }) => {
            let signs = format!("{} runs for certain  - may run  ? optional", pen.filled());
            (signs, "narrowed", "widened")
        }
        _ => ("each variable with its values".to_owned(), "removed", "given back"),
    };
    let [before, after] = [Mark::Lost, Mark::Regained].map(|mark| pen.cell(' ', 1, mark));
    let blamed = is_learning.then(|| format!("  {} to blame", pen.cell(' ', 1, Mark::Blamed)));
    format!("{signs}  {before} just {lost}  {after} just {regained}{}", blamed.unwrap_or_default())
}

/// A row for each variable, and a column for each value.
pub fn pieces(states: &[VariableState], piece: char, pen: Pen) -> Vec<String> {
    let columns = 0..states.len() as i64;
    let square = |state: &VariableState, column: i64| {
        let sign = match state.left.contains(column) {
            true if state.placed().is_some() => piece,
            true if state.threatened.contains(&column) => pen.crossed(),
            true => pen.open(),
            false if state.refuted.contains(column) => '-',
            false => pen.crossed(),
        };
        pen.cell(sign, 1, Mark::of(state, |values| values.contains(column)))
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

/// A line for each task, lane by lane, with its time window.
pub fn gantt(
    states: &[VariableState],
    variables: &Variables,
    (lanes, bars): (&[String], &[Bar]),
    pen: Pen,
) -> Vec<String> {
    let window = |bar: &Bar, starts: &Values| {
        let (first, last) = starts.ends().map(|(a, b)| (i128::from(a), i128::from(b)))?;
        Some((first, last, i128::from(bar.duration)))
    };
    let declared = bars.iter().filter_map(|bar| window(bar, &variables.all[bar.start].values));
    let origin = declared.map(|(first, ..)| first).min().unwrap_or(0);
    let open = |bar: &&Bar| bar.presence.is_none_or(|(at, value)| states[at].left.contains(value));
    let windows = bars.iter().filter(open).filter_map(|bar| window(bar, &states[bar.start].left));
    let span = windows.map(|(_, last, lasts)| last + lasts - origin).max().unwrap_or(0).max(1);
    let width = span.min(CHART_WIDTH);
    let name = |bar: &Bar| printable(&format!("{}, {}", lanes[bar.lane], bar.label)).into_owned();
    let name_width = bars.iter().map(|bar| name(bar).chars().count()).max().unwrap_or(0);
    let line = |bar: &Bar| {
        let state = &states[bar.start];
        let is_optional = bar.presence.is_some_and(|(at, _)| states[at].left.only().is_none());
        let sign = |column: i128| {
            let time = origin + (2 * column + 1) * span / (2 * width);
            match window(bar, &state.left) {
                Some((first, last, lasts)) if (first..last + lasts).contains(&time) => {
                    match (is_optional, (last..first + lasts).contains(&time)) {
                        (true, _) => '?',
                        (_, true) => pen.filled(),
                        _ => '-',
                    }
                }
                _ => ' ',
            }
        };
        let starts = pen.variable(&state.left, 0, state);
        format!("{:name_width$} |{}| {starts}", name(bar), joined((0..width).map(sign), ""))
    };
    let mut shown: Vec<_> = bars.iter().filter(open).collect();
    shown.arrange_by_key(|bar| bar.lane);
    let (from, to) = (origin.to_string(), format!(" {}", origin + span));
    let rest = (width as usize + 2).saturating_sub(from.len());
    let axis = format!("{:name_width$} {from}{to:>rest$}  starts", "");
    std::iter::once(axis).chain(shown.into_iter().map(line)).collect()
}

/// A line for each of the puzzle's variables, and for each helper that has changed.
pub fn list(
    states: &[VariableState],
    variables: &Variables,
    is_start: bool,
    pen: Pen,
) -> Vec<String> {
    let own = variables.own;
    let is_shown = |&at: &usize| {
        (at < own && (is_start || own <= MOST_LISTED))
            || Mark::of_variable(&states[at]) != Mark::Plain
    };
    let shown: Vec<_> = (0..states.len()).filter(is_shown).take(MOST_LISTED).collect();
    let spell = |at: usize, values: &Values| match variables.all[at].vocabulary {
        Some(_) if !values.is_empty() => {
            let words = values.iter().filter_map(|value| variables.word(at, value));
            let rest = if values.count() > MOST_WORDS as u128 { " ..." } else { "" };
            format!("{}{rest}", joined(words.take(MOST_WORDS), ", "))
        }
        _ => values.to_string(),
    };
    let name = |at: usize| &variables.all[at].name;
    let name_width = shown.iter().map(|&at| name(at).chars().count().min(40)).max().unwrap_or(0);
    let left = |at: usize| spell(at, &states[at].left);
    let width = shown.iter().map(|&at| left(at).chars().count()).max().unwrap_or(0);
    let line = |&at: &usize| {
        let (state, mark) = (&states[at], Mark::of_variable(&states[at]));
        let change = match mark {
            Mark::Plain => String::new(),
            Mark::Regained => pen.cell(spell(at, &state.regained), 0, mark),
            Mark::Lost => pen.cell(spell(at, &state.lost), 0, mark),
            Mark::Blamed => pen.cell("to blame", 0, mark),
        };
        format!("{:name_width$}  {:width$}  {change}", name(at), left(at))
    };
    let hidden = own - shown.iter().filter(|&&at| at < own).count();
    let rest = (hidden > 0).then(|| format!("... {hidden} of {own} variables are not shown"));
    shown.iter().map(line).chain(rest).collect()
}
