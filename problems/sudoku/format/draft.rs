//! A grid whose rows are still being read.
//!
//! A line of dashes may be a box line or a row of blanks. It is a row if it is as long as one, and
//! the rows with values in them write their blanks with the same mark.

use csp::puzzle::{InputError, Line, plural};

use super::grid::{Grid, Part};
use super::row::Row;
use super::shape::{LARGEST_SIDE, Shape};

/// More lines than any grid has, with a box line between every two rows.
const MOST_LINES: usize = 4 * LARGEST_SIDE;

/// The rows and box lines read so far.
#[derive(Default)]
pub struct Draft {
    lines: Vec<Row>,
    is_below_title: bool,
}

impl Draft {
    /// A grid that has not begun, and comes after a title.
    pub fn below_title() -> Self {
        Self { is_below_title: true, ..Self::default() }
    }

    /// Whether the first row is empty and may be no row at all: it comes after a title, or is the
    /// header of a Markdown table.
    pub fn may_start_with_spacer(&self) -> bool {
        let rules = self.lines.iter().enumerate().filter(|(_, line)| !self.is_row(line));
        let is_header = rules.map(|(place, _)| place).eq([1]);
        (self.is_below_title || is_header) && self.rows().next().is_some_and(Row::is_void)
    }

    /// Takes away the first row.
    pub fn drop_spacer(&mut self) {
        self.lines.drain(..=self.first_row());
    }

    /// The grid's side, once a line that is surely a row has been read.
    pub fn side(&self) -> Option<usize> {
        self.sure_rows().next().map(Row::len)
    }

    fn sure_rows(&self) -> impl Iterator<Item = &Row> {
        self.lines.iter().filter(|line| !line.is_faint())
    }

    fn is_row(&self, line: &Row) -> bool {
        if !line.is_faint() {
            return true;
        }
        let Some(blank) = line.only_mark() else { return false };
        match self.side() {
            Some(side) => {
                line.len() == side && self.sure_rows().any(|row| row.marks.contains(&blank))
            }
            // A grid with no value at all is as many equal lines as each has cells.
            None => {
                let equal = self.lines.iter().filter(|other| other.marks == line.marks).count();
                !line.is_void() && Shape::usual(line.len()).is_some() && equal == line.len()
            }
        }
    }

    fn rows(&self) -> impl Iterator<Item = &Row> {
        self.lines.iter().filter(|line| self.is_row(line))
    }

    /// Adds a row or a box line.
    pub fn add(&mut self, line: Row) -> Result<(), InputError> {
        if !line.is_faint() {
            self.check_length(&line)?;
        } else if self.lines.len() >= MOST_LINES {
            return Ok(());
        }
        self.lines.push(line);
        Ok(())
    }

    fn check_length(&self, row: &Row) -> Result<(), InputError> {
        let Some(first) = self.sure_rows().next().filter(|first| first.len() != row.len()) else {
            return Ok(());
        };
        // With only two rows to go by, the one of a rare length is more likely the wrong one.
        let is_common = |row: &Row| [9, 16, 25].contains(&row.len());
        let blame_first = self.sure_rows().count() == 1 && is_common(row) && !is_common(first);
        let (wrong, right) = if blame_first { (first, row) } else { (row, first) };
        let expected = format!("a row of {} cells, as on line {}", right.len(), right.number);
        Err(InputError::expected(expected, plural(wrong.len(), "cell")).at(wrong.number))
    }

    /// Keeps a blank line that stands inside the grid.
    pub fn add_gap(&mut self, line: Line<'_>) {
        if line.text.trim().is_empty() && (1..MOST_LINES).contains(&self.lines.len()) {
            self.lines.push(Row::cut(line.number, "", None));
        }
    }

    /// Whether every row has been read.
    pub fn is_complete(&self) -> bool {
        self.rows().next().is_some_and(|first| self.rows().count() >= first.len())
    }

    /// The row that must come next, in words, if the grid has begun.
    pub fn next_row(&self) -> Option<String> {
        let (side, start) = (self.side()?, self.rows().next()?.number);
        Some(format!(
            "row {} of the {side}x{side} grid that starts on line {start}",
            self.rows().count() + 1
        ))
    }

    /// The error for `line` standing where a row should.
    pub fn interrupted_by(&self, line: Line<'_>) -> InputError {
        line.expected(self.next_row().unwrap_or_default(), line.text.trim())
    }

    fn first_row(&self) -> usize {
        self.lines.iter().position(|line| self.is_row(line)).unwrap_or(0)
    }

    /// Whether a line is drawn just above the first row.
    pub fn has_top_border(&self) -> bool {
        self.lines[..self.first_row()].last().is_some_and(is_border)
    }

    /// Adds `line` below the complete grid if it is a border, and says whether it was.
    pub fn close_with(&mut self, line: Row) -> bool {
        let closes = is_border(&line) && !self.is_row(&line);
        self.lines.extend(closes.then_some(line));
        closes
    }

    /// The boxes that the bars or the box lines mark out, or else the usual ones.
    fn shape(&self, side: usize) -> Option<Shape> {
        let width = self.rows().next()?.cells_before_bar();
        let by_bars = width.and_then(|width| Shape::with_height(side, width));
        let height = self.lines[self.first_row()..].iter().position(|line| !self.is_row(line));
        (by_bars.map(|turned| Shape { height: turned.width, width: turned.height }))
            .or(height.and_then(|height| Shape::with_height(side, height)))
            .filter(|_| side.isqrt().pow(2) != side)
            .or(Shape::usual(side))
    }

    /// The complete grid, with `boxes` if the user has chosen them.
    pub fn into_grid(self, boxes: Option<Shape>) -> Result<Grid, InputError> {
        let (first, rows) = (&self.lines[self.first_row()], self.rows().count());
        let shape = boxes.or(self.shape(rows));
        let Some(shape) = shape.filter(|shape| shape.side() == rows && rows == first.len()) else {
            let found = format!("{rows} lines that could be rows of {} cells", first.len());
            return Err(InputError::expected("a square grid", found).at(first.number));
        };
        let is_closed =
            self.has_top_border() && self.lines.last().is_some_and(|line| !self.is_row(line));
        let part = |line: &Row| match self.is_row(line) {
            true => Part::Cells(line.clone()),
            false => Part::Rule(line.text().to_owned()),
        };
        Grid::laid_out(
            self.lines[self.first_row() - usize::from(is_closed)..].iter().map(part).collect(),
            shape,
        )
    }
}

fn is_border(line: &Row) -> bool {
    !line.text().trim().is_empty() && !line.is_void()
}
