//! A grid that is written as rows, with box lines between them.

use csp::puzzle::{Input, InputError, Line, plural};

use super::grid::Grid;
use super::row::{Row, is_bar};
use super::shape::Shape;
use super::window::{MOST_LINES, Window};

/// Reads the grid whose `first` row with something in it has been read.
pub fn read(
    first: Row,
    above: Above,
    boxes: Option<Shape>,
    window: &mut Window,
    input: &mut Input,
) -> Result<Grid, InputError> {
    let (side, start, mut lines) = (first.len(), first.number, above.lines);
    lines.push(first);
    let mut rows = row_places(&lines, side);
    // An empty row below a title, or as the header of a Markdown table, may be no row at all.
    let is_header = lines.len() > 2 && rows[0] + 2 == lines.len() - 1 && rows.len() == 2;
    let mut has_spacer = lines[rows[0]].is_void() && (above.has_title || is_header);
    let is_row = |line: Option<Line>| {
        line.and_then(|it| Row::read(it, Some(side)))
            .is_some_and(|it| it.len() == side && !it.is_faint())
    };
    while rows.len() < side || has_spacer && is_row(window.peek(0, input)?) {
        if rows.len() == side {
            lines.drain(..=rows[0]);
            (has_spacer, rows) = (false, row_places(&lines, side));
        }
        let expected =
            format!("row {} of the {side}x{side} grid that starts on line {start}", rows.len() + 1);
        let Some(line) = window.peek(0, input)? else { return Err(input.ended_before(expected)) };
        let row =
            Row::read(line, Some(side)).ok_or_else(|| line.expected(expected, line.text.trim()))?;
        if !row.is_faint() && row.len() != side {
            // With only two rows to go by, the one of a rare length is more likely the wrong one.
            let mut both = [(side, start), (row.len(), row.number)];
            both.sort_by_key(|(cells, _)| rows.len() == 1 && ![9, 16, 25].contains(cells));
            let [(side, good), (cells, bad)] = both;
            let expected = format!("a row of {side} cells, as on line {good}");
            return Err(InputError::expected(expected, plural(cells, "cell")).at(bad));
        }
        lines.extend((lines.len() < 2 * MOST_LINES || !row.is_faint()).then_some(row));
        window.0.pop_front();
        rows = row_places(&lines, side);
    }
    if rows.len() > side {
        let found = format!("{} lines that could be rows of {side} cells", rows.len());
        return Err(InputError::expected("a square grid", found).at(start));
    }
    let shape = boxes.or(drawn_shape(&lines, &rows)).or(Shape::usual(side));
    // A border above the grid is kept if there is one below it too.
    let is_border = |row: &Row| row.is_faint() && !row.is_void() && !row.text.trim().is_empty();
    let mut top = rows[0];
    if top > 0
        && is_border(&lines[top - 1])
        && let Some(below) = window.peek(0, input)?.and_then(|line| Row::read(line, Some(side)))
        && is_border(&below)
    {
        window.0.pop_front();
        lines.push(below);
        top -= 1;
    }
    for (_, rule) in lines.iter_mut().enumerate().filter(|(at, _)| !rows.contains(at)) {
        (rule.marks, rule.spans) = Default::default();
    }
    Grid::laid_out(lines.split_off(top), shape.expect("the first row has a grid's length"))
}

/// What stands above a grid's first value: perhaps a title, and then borders and rows of blanks.
#[derive(Default)]
pub struct Above {
    pub has_title: bool,
    pub lines: Vec<Row>,
}

impl Above {
    pub fn add(&mut self, line: Row) {
        if self.lines.len() == MOST_LINES {
            self.lines.remove(0);
        }
        self.lines.extend(
            (line.len() > 0 || !self.lines.is_empty() || !line.text.trim().is_empty())
                .then_some(line),
        );
    }

    /// The side of a grid of nothing but dashes, if these lines are one.
    pub fn blank_grid(&self) -> Option<usize> {
        let (first, side) = (self.lines.first()?, self.lines.len());
        let is_row = |line: &Row| line.marks == vec![first.marks[0]; side];
        (first.len() == side
            && !first.is_void()
            && Shape::usual(side).is_some()
            && self.lines.iter().all(is_row))
        .then_some(side)
    }
}

/// Which lines are rows. A line of dashes is one if it is as long as one, and the rows with values
/// in them write their blanks with dashes.
fn row_places(lines: &[Row], side: usize) -> Vec<usize> {
    let is_blank = |mark| lines.iter().any(|row| row.marks.contains(mark) && !row.is_faint());
    let is_row = |&at: &usize| match &lines[at].marks[..] {
        marks @ [first, ..] if lines[at].is_faint() => {
            *marks == vec![*first; side] && is_blank(first)
        }
        marks => !marks.is_empty(),
    };
    (0..lines.len()).filter(is_row).collect()
}

/// The boxes that bars or box lines mark out, where they cannot be square.
fn drawn_shape(lines: &[Row], rows: &[usize]) -> Option<Shape> {
    let (top, side) = (&lines[rows[0]], rows.len());
    let bar =
        top.spans.windows(2).position(|pair| top.text[pair[0].end..pair[1].start].contains(is_bar));
    let by_bars =
        bar.map(|last| last + 1).filter(|width| side % width == 0).map(|width| side / width);
    let by_lines = rows.windows(2).position(|pair| pair[1] > pair[0] + 1).map(|last| last + 1);
    let shape =
        [by_bars, by_lines].into_iter().flatten().find_map(|it| Shape::with_height(side, it));
    shape.filter(|_| side.isqrt().pow(2) != side)
}
