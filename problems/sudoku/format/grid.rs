//! A puzzle as it was read: its cells, and how it was laid out.

use csp::puzzle::{InputError, printable, quoted};

use super::row::Row;
use super::shape::Shape;
use super::symbols::{Alphabet, Mark};

/// One Sudoku.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The shape of its boxes.
    pub shape: Shape,
    /// Its cells row by row, from 1, with 0 for a blank.
    pub cells: Vec<u8>,
    /// The line on which it starts.
    pub line: usize,
    alphabet: Alphabet,
    /// Empty for a puzzle on one line without spaces.
    layout: Vec<Part>,
}

/// One line of a grid's layout.
#[derive(Clone, Debug)]
pub enum Part {
    /// A line that holds cells.
    Cells(Row),
    /// A box line or a blank line, copied as it is.
    Rule(String),
}

impl Part {
    fn row(&self) -> Option<&Row> {
        match self {
            Self::Cells(row) => Some(row),
            Self::Rule(_) => None,
        }
    }
}

impl Grid {
    /// A grid without givens, which is written on one line.
    pub fn empty(shape: Shape) -> Self {
        let cells = vec![0; shape.side().pow(2)];
        Self { shape, cells, line: 1, alphabet: Alphabet::PACKED, layout: Vec::new() }
    }

    /// The puzzle that `field` holds, a character a cell.
    pub(super) fn packed(line: usize, field: &str, shape: Shape) -> Result<Self, InputError> {
        let alphabet = Alphabet::of(shape.side(), field.as_bytes(), false);
        let mut cells = Vec::with_capacity(field.len());
        decode(field.as_bytes(), alphabet, shape, &mut cells).map_err(|index| {
            let found = field[index..].chars().take(1).collect::<String>();
            bad_cell(alphabet, shape, &found, index).at(line)
        })?;
        Ok(Self { shape, cells, line, alphabet, layout: Vec::new() })
    }

    /// The puzzle whose cells are all those of `layout`.
    pub(super) fn laid_out(layout: Vec<Part>, shape: Shape) -> Result<Self, InputError> {
        let rows = || layout.iter().filter_map(Part::row);
        let marks: Vec<_> = rows().flat_map(|row| row.marks.iter().copied()).collect();
        let alphabet = Alphabet::of(shape.side(), &marks, rows().all(|row| row.spaced));
        let mut cells = Vec::with_capacity(marks.len());
        for row in rows() {
            decode(&row.marks, alphabet, shape, &mut cells).map_err(|index| {
                bad_cell(alphabet, shape, row.cell(index), index).at(row.number)
            })?;
        }
        let line = rows().next().map_or(1, |row| row.number);
        Ok(Self { shape, cells, line, alphabet, layout })
    }

    /// Whether the grid is written on one line.
    pub fn is_one_line(&self) -> bool {
        self.layout.len() <= 1
    }

    /// `value` as this grid writes it.
    pub fn symbol(&self, value: u8) -> String {
        self.alphabet.symbol(value)
    }

    /// The grid in the layout that it came in, with `values` in its cells.
    pub fn write(&self, mut values: &[i64]) -> String {
        let mut text = String::with_capacity(values.len());
        if self.layout.is_empty() {
            values.iter().for_each(|&value| self.alphabet.write(value as u8, &mut text));
        }
        for (index, part) in self.layout.iter().enumerate() {
            if index > 0 {
                text.push('\n');
            }
            match part {
                Part::Rule(rule) => text.push_str(&printable(rule.trim_end())),
                Part::Cells(row) => {
                    row.write(values, self.alphabet, &mut text);
                    values = &values[row.len()..];
                }
            }
        }
        text
    }
}

/// Appends the values of `marks` to `cells`, or gives the index of a mark that has none.
fn decode(
    marks: &[Mark],
    alphabet: Alphabet,
    shape: Shape,
    cells: &mut Vec<u8>,
) -> Result<(), usize> {
    let side = shape.side();
    // Digits and dots, which are nearly all that is ever read, need no branch for each cell.
    let digit = |mark: Mark| if mark == b'.' { 0 } else { mark.wrapping_sub(b'0') };
    let largest = marks.iter().fold(0, |largest, &mark| digit(mark).max(largest));
    if alphabet == Alphabet::PACKED && usize::from(largest) <= side.min(9) {
        cells.extend(marks.iter().map(|&mark| digit(mark)));
        return Ok(());
    }
    for (index, &mark) in marks.iter().enumerate() {
        cells.push(alphabet.value(side, mark).ok_or(index)?);
    }
    Ok(())
}

fn bad_cell(alphabet: Alphabet, shape: Shape, found: &str, index: usize) -> InputError {
    let (first, last) = (alphabet.symbol(1), alphabet.symbol(shape.side() as u8));
    let found = format!("{} in cell {}", quoted(found), index + 1);
    InputError::expected(format!("a blank or a value from {first} to {last}"), found)
}
