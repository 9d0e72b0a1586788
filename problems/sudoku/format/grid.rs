//! A puzzle as it was read: its cells, and how it was laid out.

use csp::puzzle::{InputError, printable, quoted};

use super::alphabet::Alphabet;
use super::row::Row;
use super::shape::Shape;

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
    /// Its rows, and its box lines as rows without cells. Empty for one line without spaces.
    layout: Vec<Row>,
}

impl Grid {
    /// A grid without givens, which is written on one line.
    pub fn empty(shape: Shape) -> Self {
        let cells = vec![0; shape.side().pow(2)];
        Self { shape, cells, line: 1, alphabet: Alphabet::USUAL, layout: Vec::new() }
    }

    /// The puzzle that `field` holds, a character a cell.
    pub(super) fn packed(line: usize, field: &str, shape: Shape) -> Result<Self, InputError> {
        let alphabet = Alphabet::of(shape.side(), field.as_bytes(), false);
        let cells = alphabet.values(shape.side(), field.as_bytes()).map_err(|at| {
            bad_cell(alphabet, shape, &field[at..].chars().take(1).collect::<String>(), at).at(line)
        })?;
        Ok(Self { shape, cells, line, alphabet, layout: Vec::new() })
    }

    /// The puzzle whose cells are all those of `layout`.
    pub(super) fn laid_out(layout: Vec<Row>, shape: Shape) -> Result<Self, InputError> {
        let rows = || layout.iter().filter(|row| row.len() > 0);
        let marks: Vec<_> = rows().flat_map(|row| row.marks.iter().copied()).collect();
        let alphabet = Alphabet::of(shape.side(), &marks, rows().all(|row| row.spaced));
        let mut cells = Vec::new();
        for row in rows() {
            cells.extend(alphabet.values(shape.side(), &row.marks).map_err(|at| {
                bad_cell(alphabet, shape, &row.text[row.spans[at].clone()], at).at(row.number)
            })?);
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
        let mut text = String::new();
        self.alphabet.write(value, &mut text);
        text
    }

    /// The grid in the layout that it came in, with `values` in its cells.
    pub fn write(&self, values: &[i64]) -> String {
        let (mut text, mut values) = (String::with_capacity(values.len()), values.iter());
        for row in &self.layout {
            let mut written = 0;
            for (span, &value) in row.spans.iter().zip(&mut values) {
                let (gap, symbol) = (&row.text[written..span.start], self.symbol(value as u8));
                // A wider value takes a spare space, so that columns stay aligned.
                let is_spare = gap.ends_with("  ") || written == 0 && gap == " ";
                let width = row.text[span.clone()].chars().count() + usize::from(is_spare);
                text += &format!("{}{symbol:>width$}", &gap[..gap.len() - usize::from(is_spare)]);
                written = span.end;
            }
            text.extend([&*printable(row.text[written..].trim_end()), "\n"]);
        }
        text.pop();
        values.for_each(|&value| self.alphabet.write(value as u8, &mut text));
        text
    }
}

fn bad_cell(alphabet: Alphabet, shape: Shape, found: &str, index: usize) -> InputError {
    let mut expected = "a blank or a value from ".to_owned();
    alphabet.write(1, &mut expected);
    expected += " to ";
    alphabet.write(shape.side() as u8, &mut expected);
    InputError::expected(expected, format!("{} in cell {}", quoted(found), index + 1))
}
