//! Sudoku files: puzzles on one line each, or grids of rows, with any number of either.
//!
//! Titles, comments, headers and notes are passed over. A line that looks like part of a puzzle but
//! is not one is an error. A puzzle is given as soon as its last line is read, unless only the lines
//! after it can tell what it is.

mod alphabet;
mod grid;
mod packed;
mod row;
mod rows;
mod shape;
#[cfg(test)]
mod tests;
mod window;

use std::collections::VecDeque;

use csp::puzzle::{Input, InputError, Line, plural};

use self::alphabet::Alphabet;
pub use self::grid::Grid;
use self::packed::SMALL;
use self::row::{Row, content};
use self::rows::Above;
pub use self::shape::{LARGEST_SIDE, Shape};
use self::window::Window;

/// Reads the puzzles of one input, one after another.
#[derive(Default)]
pub struct Reader {
    /// The side and the boxes that the user has said every grid has.
    side: Option<usize>,
    boxes: Option<Shape>,
    window: Window,
    /// The further puzzles of a line that holds several.
    ready: VecDeque<Grid>,
    /// The side of the last puzzle, if it was written on one line.
    one_line_side: Option<usize>,
}

impl Reader {
    /// A reader that works out from each grid whatever it is not told.
    pub fn new(side: Option<usize>, boxes: Option<Shape>) -> Self {
        Self { side: side.or(boxes.map(Shape::side)), boxes, ..Self::default() }
    }

    /// The next puzzle, or `None` at the end of the input.
    pub fn next_grid(&mut self, input: &mut Input) -> Result<Option<Grid>, InputError> {
        if self.ready.is_empty()
            && self.window.0.is_empty()
            && let Some(line) = input.next_line()?
        {
            match packed::find_quickly(line.text) {
                Some(field) => self.ready.push_back(self.packed(line.number, field)?),
                None => input.unread_line(),
            }
        }
        let mut above = Above::default();
        while self.ready.is_empty() && self.window.peek(0, input)?.is_some() {
            self.read_line(&mut above, input)?;
        }
        let Some(grid) = self.ready.pop_front() else { return Ok(None) };
        let side = grid.is_one_line().then_some(grid.shape.side());
        if let (Some(side @ ..9), Some(before @ 9..)) = (side, self.one_line_side) {
            let doubt =
                format!("a {side}x{side} puzzle follows a {before}x{before} one; is it cut short?");
            input.warn(grid.line, doubt);
        }
        self.one_line_side = side;
        Ok(Some(grid))
    }

    /// Uses up the next line, and the rest of the grid if it begins one.
    fn read_line(&mut self, above: &mut Above, input: &mut Input) -> Result<(), InputError> {
        self.window.remove_labels(input)?;
        let (number, text) = self.window.0.pop_front().unwrap_or_default();
        for field in packed::find(content(&text), self.side) {
            self.ready.push_back(self.packed(number, field)?);
        }
        let line = Line { number, text: &text };
        match self.ready.is_empty().then(|| Row::read(line, self.side)).flatten() {
            Some(row) if row.is_faint() => above.add(row),
            Some(row) if !self.is_heading(&row, input)? => {
                let grid = match self.begins_grid(&row, input)? {
                    true => {
                        rows::read(row, std::mem::take(above), self.boxes, &mut self.window, input)
                    }
                    false => self
                        .whole_shape(row.len(), number)
                        .and_then(|it| Grid::laid_out(vec![row], it)),
                };
                self.ready.push_back(grid?);
            }
            row => *above = Above { has_title: row.is_none(), lines: Vec::new() },
        }
        if let Some(side) = above.blank_grid() {
            let shape = self.whole_shape(side * side, number)?;
            self.ready.push_back(Grid::laid_out(std::mem::take(above).lines, shape)?);
        }
        Ok(())
    }

    fn packed(&self, line: usize, field: &str) -> Result<Grid, InputError> {
        Grid::packed(line, field, self.whole_shape(field.chars().count(), line)?)
    }

    /// The shape of the puzzle that has all its `cells` on this line.
    fn whole_shape(&self, cells: usize, line: usize) -> Result<Shape, InputError> {
        let expected = match (Shape::with_cells(cells), self.side) {
            (Some(shape), side) if side.is_none_or(|side| side == shape.side()) => {
                return Ok(self.boxes.unwrap_or(shape));
            }
            (_, Some(side)) => format!("a row of {side} cells or a puzzle of {}", side * side),
            _ if cells > LARGEST_SIDE.pow(2) => {
                format!("a puzzle of at most {LARGEST_SIDE}x{LARGEST_SIDE}")
            }
            _ => "a row or a whole puzzle (9 or 81 cells for 9x9)".to_owned(),
        };
        Err(InputError::expected(expected, plural(cells, "cell")).at(line))
    }

    /// Whether `row` is a count, a size or a date: a few numbers, with no row like it below.
    fn is_heading(&mut self, row: &Row, input: &mut Input) -> Result<bool, InputError> {
        let text = row.text.trim_matches([' ', ',', ';', ':', '\t', '"', '[', ']', '(', ')']);
        let text = text.strip_suffix('.').unwrap_or(text);
        let numbers: Vec<_> =
            text.split(['-', '.', '/', ' ', ',', ';', '\t', 'x']).map(str::parse::<u32>).collect();
        let is_numbers =
            numbers.len() <= 3 && numbers.iter().all(|it| matches!(it, Ok(..10_000_000)));
        // Among puzzles on one line, more than a short number may be one that is cut short.
        let longest = if self.one_line_side.is_some() { 3 } else { "yyyy-mm-dd".len() };
        Ok(is_numbers
            && text.len() <= longest
            && (row.len() < 4
                || text.len() == longest
                || self.window.rows(0, row.len(), 1, input)?.is_empty()))
    }

    /// Whether `row` is the first of a grid, and not a whole puzzle.
    fn begins_grid(&mut self, row: &Row, input: &mut Input) -> Result<bool, InputError> {
        let small = |row: &Row| Alphabet::USUAL.values(4, &row.marks).ok();
        if self.side.is_some() || row.len() != SMALL || small(row).is_none() {
            let fits =
                self.side.map_or(Shape::usual(row.len()).is_some(), |side| side == row.len());
            // Among puzzles on one line, a row alone is one that is cut short.
            let may_be_cut = fits && self.one_line_side.is_some();
            return Ok(
                fits && !(may_be_cut && self.window.rows(0, row.len(), 1, input)?.is_empty())
            );
        } else if self.one_line_side == Some(4) {
            return Ok(false);
        }
        let below = self.window.rows(0, SMALL, SMALL, input)?;
        let Some(all) =
            [row].into_iter().chain(&below).take(SMALL).map(small).collect::<Option<Vec<_>>>()
        else {
            return Ok(true);
        };
        let repeats = |cells: &Vec<u8>| {
            (1..=4).any(|it| cells.iter().filter(|&&cell| cell == it).count() > 1)
        };
        let may_be_grid = below.len() == SMALL - 1 && !all.iter().any(repeats);
        if may_be_grid && !all.contains(&vec![0; SMALL]) {
            let message =
                "this may be sixteen 4x4 puzzles or one 16x16; choose with --size 4 or --size 16";
            return Err(InputError::new(message).at(row.number));
        }
        Ok(may_be_grid)
    }
}
