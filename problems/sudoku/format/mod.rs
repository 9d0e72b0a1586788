//! Sudoku files: a puzzle on a line, or a grid of rows, with any number of either.
//!
//! Titles, comments, headers and notes are passed over. A line that looks like part of a puzzle but
//! is not one is an error. A puzzle is given as soon as its last line is read, unless only the lines
//! after it can tell what it is.

mod classify;
mod draft;
mod grid;
mod labels;
mod lines;
mod packed;
mod row;
mod shape;
mod symbols;
#[cfg(test)]
mod tests;

use std::ops::Range;

use csp::puzzle::{Input, InputError, plural};

use self::classify::{Kind, classify};
use self::draft::Draft;
pub use self::grid::Grid;
use self::grid::Part;
use self::lines::Lines;
use self::row::Row;
pub use self::shape::{LARGEST_SIDE, Shape};
use self::symbols::{Alphabet, may_be_blank};

/// Reads the puzzles of one input, one after another.
pub struct Reader {
    /// The side that the user has said every grid has.
    side: Option<usize>,
    /// The boxes that the user has said every grid has.
    boxes: Option<Shape>,
    lines: Lines,
    /// The side of the last puzzle, if it was written on one line.
    one_line_side: Option<usize>,
    /// Whether lines of sixteen cells have turned out to be 4x4 puzzles.
    small_puzzles: bool,
}

impl Reader {
    /// A reader that works out from each grid whatever it is not told.
    pub fn new(side: Option<usize>, boxes: Option<Shape>) -> Self {
        Self {
            side: side.or(boxes.map(Shape::side)),
            boxes,
            lines: Lines::default(),
            one_line_side: None,
            small_puzzles: false,
        }
    }

    /// The next puzzle, or `None` at the end of the input.
    pub fn next_grid(&mut self, input: &mut Input) -> Result<Option<Grid>, InputError> {
        let grid = self.find_grid(input)?;
        let side = grid.as_ref().filter(|grid| grid.is_one_line()).map(|grid| grid.shape.side());
        if let (Some(side @ ..9), Some(before)) = (side, self.one_line_side)
            && side < before
        {
            let doubt =
                format!("a {side}x{side} puzzle follows a {before}x{before} one; is it cut short?");
            input.warn(self.lines.current().number, doubt);
        }
        self.one_line_side = side;
        Ok(grid)
    }

    fn find_grid(&mut self, input: &mut Input) -> Result<Option<Grid>, InputError> {
        let mut draft = Draft::default();
        while self.lines.advance(input)? {
            let kind = self.classify(draft.side(), input)?;
            let line = self.lines.current();
            match (kind, draft.side()) {
                (Kind::Nothing, _) => draft.add_gap(line),
                (Kind::Cells(row), _) if row.is_faint() => draft.add(row)?,
                (Kind::Cells(row), Some(_)) => draft.add(row)?,
                (Kind::Prose | Kind::Packed(_), Some(_)) => return Err(draft.interrupted_by(line)),
                (Kind::Prose, None) => draft = Draft::below_title(),
                (Kind::Packed(field), None) => {
                    if packed::holds_puzzle(&line.text[field.end..]) {
                        if self.lines.split_list() {
                            continue;
                        }
                        input.warn(
                            self.lines.current().number,
                            "only the line's first puzzle is read",
                        );
                    }
                    return self.packed(field).map(Some);
                }
                (Kind::Cells(row), None) => match self.role(&row, input)? {
                    Role::Heading => draft = Draft::default(),
                    Role::FirstRow => draft.add(row)?,
                    Role::Puzzle => {
                        let shape = self.whole_shape(row.len())?;
                        return Grid::laid_out(vec![Part::Cells(row)], shape).map(Some);
                    }
                },
            }
            if draft.is_complete() && !self.has_spacer(&mut draft, input)? {
                return self.finish(draft, input).map(Some);
            }
        }
        draft.next_row().map_or(Ok(None), |row| Err(input.ended_before(row)))
    }

    /// What the current line is, once any label is taken off it. `side` is that of an unfinished grid.
    fn classify(&mut self, side: Option<usize>, input: &mut Input) -> Result<Kind, InputError> {
        let kind = classify(self.lines.current(), side.or(self.side));
        let may_start_grid = side.is_none() && matches!(kind, Kind::Cells(_) | Kind::Prose);
        if may_start_grid && labels::strip_rows(&mut self.lines, 0, input)? {
            return Ok(classify(self.lines.current(), self.side));
        }
        Ok(kind)
    }

    /// Whether what seemed the first row only sets a spreadsheet's title apart. It is then dropped.
    fn has_spacer(&mut self, draft: &mut Draft, input: &mut Input) -> Result<bool, InputError> {
        let has_row_to_spare = draft.may_start_with_spacer()
            && self.lines.peek(1, input)?.is_some_and(|line| {
                matches!(classify(line, draft.side()),
                    Kind::Cells(row) if !row.is_faint() && Some(row.len()) == draft.side())
            });
        if has_row_to_spare {
            draft.drop_spacer();
        }
        Ok(has_row_to_spare)
    }

    fn packed(&self, field: Range<usize>) -> Result<Grid, InputError> {
        let field = &self.lines.current().text[field];
        Grid::packed(self.lines.current().number, field, self.whole_shape(field.chars().count())?)
    }

    /// The shape of the puzzle that has all its `cells` on this line.
    fn whole_shape(&self, cells: usize) -> Result<Shape, InputError> {
        match Shape::with_cells(cells) {
            Some(shape) if self.side.is_none_or(|side| side == shape.side()) => {
                Ok(self.boxes.unwrap_or(shape))
            }
            _ => Err(self.wrong_length(cells)),
        }
    }

    fn wrong_length(&self, cells: usize) -> InputError {
        let expected = match self.side {
            Some(side) => format!("a row of {side} cells or a puzzle of {}", side * side),
            None if cells > LARGEST_SIDE.pow(2) => {
                format!("a puzzle of at most {LARGEST_SIDE}x{LARGEST_SIDE}")
            }
            None => "a row or a whole puzzle (9 or 81 cells for 9x9)".to_owned(),
        };
        InputError::expected(expected, plural(cells, "cell")).at(self.lines.current().number)
    }

    /// What a line of cells is that comes outside a grid.
    fn role(&mut self, row: &Row, input: &mut Input) -> Result<Role, InputError> {
        if labels::names_columns(row, &mut self.lines, input)? || self.is_heading(row, input)? {
            return Ok(Role::Heading);
        }
        let is_row = match self.side {
            Some(side) => row.len() == side,
            None if is_small_puzzle(row) => self.starts_large_grid(row, input)?,
            None => {
                Shape::usual(row.len()).is_some()
                    && (self.one_line_side.is_none() || self.is_followed_by_cells(input)?)
            }
        };
        Ok(if is_row { Role::FirstRow } else { Role::Puzzle })
    }

    fn is_followed_by_cells(&mut self, input: &mut Input) -> Result<bool, InputError> {
        Ok(matches!(self.lines.following(1, None, input)?.pop(), Some(Kind::Cells(_))))
    }

    /// Whether `row` counts the puzzles, numbers one, or gives its size.
    fn is_heading(&mut self, row: &Row, input: &mut Input) -> Result<bool, InputError> {
        let numbers =
            || row.text().split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty());
        let digits: usize = numbers().map(str::len).sum();
        let has_blanks = row.text().trim().trim_end_matches('.').contains(['.', '_', '-'])
            || numbers().any(|number| number.starts_with('0') && number != "0");
        if has_blanks || numbers().count() > 2 || !(1..=7).contains(&digits) {
            return Ok(false);
        }
        if digits < 4 && row.len() < 4 {
            return Ok(true);
        }
        let at_start = self.one_line_side.is_none();
        Ok(match self.lines.following(1, None, input)?.pop() {
            Some(Kind::Cells(next)) => {
                next.len() > row.len() + 1 && (at_start || next.len() <= LARGEST_SIDE)
            }
            Some(_) => at_start,
            None => false,
        })
    }

    /// Whether sixteen cells that could be a 4x4 puzzle are the first row of a 16x16 one.
    fn starts_large_grid(&mut self, row: &Row, input: &mut Input) -> Result<bool, InputError> {
        if self.small_puzzles {
            return Ok(false);
        }
        let following = self.lines.following(16, Some(16), input)?;
        let rows: Vec<_> = (following.iter())
            .map_while(|kind| match kind {
                Kind::Cells(row) if row.len() == 16 => Some(row),
                _ => None,
            })
            .collect();
        let is_empty = |row: &Row| row.marks.iter().all(|&mark| may_be_blank(mark));
        let fills_grid = rows.len() == 15;
        if rows.iter().take(15).any(|row| !is_small_puzzle(row))
            || fills_grid && rows.iter().any(|row| is_empty(row))
        {
            return Ok(true);
        }
        if fills_grid {
            input.warn(row.number, "reading sixteen 4x4 puzzles; --size 16 reads them as one grid");
        }
        self.small_puzzles = true;
        Ok(false)
    }

    /// Makes the grid, with the border below it if it has one above.
    fn finish(&mut self, mut draft: Draft, input: &mut Input) -> Result<Grid, InputError> {
        if draft.has_top_border()
            && let Some(line) = self.lines.peek(1, input)?
            && let Kind::Cells(row) = classify(line, draft.side())
            && row.is_faint()
            && draft.close_with(row)
        {
            self.lines.advance(input)?;
        }
        draft.into_grid(self.boxes)
    }
}

enum Role {
    Heading,
    FirstRow,
    Puzzle,
}

fn is_small_puzzle(row: &Row) -> bool {
    row.len() == 16 && Alphabet::PACKED.spells(4, &row.marks)
}
