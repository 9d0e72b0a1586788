//! A bounded look at the next lines, and the labels of rows and columns that it shows. Labels look
//! like cells, and are told apart by counting up and by being one row or column too many.

use std::collections::VecDeque;

use csp::puzzle::{Input, InputError, Line};

use super::alphabet::{UNKNOWN, mark};
use super::row::{Row, span, tokens};
use super::shape::{LARGEST_SIDE, Shape};

/// More lines than any grid has, with a box line between every two rows.
pub const MOST_LINES: usize = 4 * LARGEST_SIDE;
/// The bytes that every cell of the largest grid may take in a list.
const LONGEST_LIST: usize = 8 * LARGEST_SIDE * LARGEST_SIDE;
/// The rank of the letter A, which no number in a label reaches.
const FIRST_LETTER: usize = 1000;

/// The lines that have been looked at and are not yet used.
#[derive(Default)]
pub struct Window(pub VecDeque<(usize, String)>);

/// Where a label such as `3`, `r3` or `C` stands in its sequence.
fn rank(label: &str) -> Option<usize> {
    match label.to_ascii_uppercase().as_bytes() {
        &[letter @ b'A'..=b'Z'] => Some(FIRST_LETTER + usize::from(letter - b'A')),
        _ => label.trim_start_matches(['r', 'R']).parse::<u8>().ok().map(usize::from),
    }
}

fn first_rank(text: &str) -> Option<usize> {
    rank(tokens(text).next()?).filter(|rank| matches!(*rank, 0 | 1 | FIRST_LETTER))
}

/// The line after a label of this rank and its divider.
fn after_label(line: Line<'_>, expected: usize) -> Option<Line<'_>> {
    let label = tokens(line.text).next().filter(|label| rank(label) == Some(expected))?;
    let mut rest = line.text[span(line.text, label).end..].chars();
    rest.next().map(|_| Line { text: rest.as_str(), ..line })
}

impl Window {
    pub fn peek(&mut self, at: usize, input: &mut Input) -> Result<Option<Line<'_>>, InputError> {
        while self.0.len() <= at.min(MOST_LINES) && input.next_line()?.is_some() {
            let (number, mut text) =
                (input.last_line().number, input.untrimmed_line().text.to_owned());
            // Indented JSON has a line for each cell of a list.
            while text.contains('[') && !text.contains(']') && text.len() < LONGEST_LIST {
                let cell = input.next_line()?.map(|line| line.text);
                match cell.filter(|cell| {
                    mark(cell.trim_matches([',', '"'])) != UNKNOWN
                        && !cell.is_empty()
                        && !cell.contains('[')
                }) {
                    Some(cell) => text += cell,
                    None => {
                        input.unread_line();
                        break;
                    }
                }
            }
            self.0.push_back((number, text));
        }
        Ok(self.0.get(at).map(|(number, text)| Line { number: *number, text }))
    }

    /// Up to `count` rows of `side` cells that follow from line `from` on, without the box lines.
    pub fn rows(
        &mut self,
        from: usize,
        side: usize,
        count: usize,
        input: &mut Input,
    ) -> Result<Vec<Row>, InputError> {
        let mut rows = Vec::new();
        for at in from.. {
            let line = if rows.len() < count { self.peek(at, input)? } else { None };
            match line.and_then(|line| Row::read(line, Some(side))) {
                Some(row) if row.len() == side && (row.is_void() || !row.is_faint()) => {
                    rows.push(row)
                }
                Some(row) if row.is_faint() => {}
                _ => break,
            }
        }
        Ok(rows)
    }

    /// Takes the labels off a grid that starts at the first line, if it has any.
    pub fn remove_labels(&mut self, input: &mut Input) -> Result<(), InputError> {
        let top = self.peek(0, input)?.map_or("", |line| line.text);
        let (side, first) = (tokens(top).take(MOST_LINES).count(), first_rank(top));
        let counts_up =
            first.is_some_and(|first| tokens(top).map(rank).eq((first..first + side).map(Some)));
        if counts_up
            && Shape::usual(side).is_some()
            && (self.remove_row_labels(1, input)?
                || self.remove_row_labels(2, input)?
                || self.rows(1, side, side + 1, input)?.len() == side)
        {
            self.0[0].1.clear();
            return Ok(());
        }
        self.remove_row_labels(0, input).map(drop)
    }

    fn remove_row_labels(&mut self, from: usize, input: &mut Input) -> Result<bool, InputError> {
        let Some(top) = self.peek(from, input)? else { return Ok(false) };
        let cells =
            |line: Line, rank, side| Row::read(after_label(line, rank)?, side).map(|row| row.len());
        let start = first_rank(top.text).and_then(|first| Some((first, cells(top, first, None)?)));
        let Some((first, side)) = start.filter(|&(_, side)| Shape::usual(side).is_some()) else {
            return Ok(false);
        };
        let (mut rows, mut at) = (Vec::new(), from);
        while rows.len() < side {
            let (rank, Some(line)) = (first + rows.len(), self.peek(at, input)?) else {
                return Ok(false);
            };
            if cells(line, rank, Some(side)) == Some(side) {
                rows.extend(after_label(line, rank).map(|rest| (at, rest.text.to_owned())));
            } else if !Row::read(line, None).is_some_and(|row| row.is_faint()) {
                return Ok(false);
            }
            at += 1;
        }
        // One more such line makes a larger grid, whose first column happens to count up.
        if Shape::usual(side + 1).is_some() && !self.rows(at, side + 1, 1, input)?.is_empty() {
            return Ok(false);
        }
        rows.into_iter().for_each(|(at, rest)| self.0[at].1 = rest);
        Ok(true)
    }
}
