//! Cuts the rows of a grid into words, in whichever way makes sense of them all.

use super::Grid;
use super::notation::Reader;
use crate::puzzle::{InputError, Line, plural};

/// The most rows, and the most columns.
pub(super) const LONGEST_SIDE: usize = 200;

/// A line of the input, with the white space around it.
pub(super) struct Row {
    pub(super) number: usize,
    pub(super) text: String,
}

impl Row {
    pub(super) fn line(&self) -> Line<'_> {
        Line { number: self.number, text: self.text.trim() }
    }

    /// Whether it is blank. With two tabs, it may be a spreadsheet's row of empty cells.
    pub(super) fn is_gap(&self) -> bool {
        self.text.trim().is_empty() && !self.text.contains("\t\t")
    }
}

pub(super) struct Words {
    pub(super) grid: Grid,
    pub(super) words: Vec<String>,
    /// The line of each row.
    pub(super) lines: Vec<usize>,
}

impl Words {
    /// Where a spreadsheet has a word in every cell, drops the empty rows and columns around them.
    pub(super) fn unpadded(self) -> Self {
        let is_filled = |row: &[String]| row.iter().filter(|word| !word.is_empty()).count();
        let rows = self.words.chunks(self.grid.columns.max(1)).zip(&self.lines);
        let rows: Vec<_> = rows.filter(|(row, _)| is_filled(row) > 0).collect();
        let columns = rows.first().map_or(0, |(row, _)| is_filled(row));
        let is_full =
            |row: &[String]| is_filled(row) == columns && is_filled(&row[..columns]) == columns;
        // A few clues in a corner may be all that a puzzle has.
        if rows.len().min(columns) < 3 || !rows.iter().all(|(row, _)| is_full(row)) {
            return self;
        }
        Self {
            grid: Grid { rows: rows.len(), columns },
            words: rows.iter().flat_map(|(row, _)| row[..columns].to_vec()).collect(),
            lines: rows.iter().map(|&(_, &line)| line).collect(),
        }
    }
}

/// What stands between two cells.
#[derive(Clone, Copy, PartialEq)]
enum Separator {
    Space,
    /// As a spreadsheet writes it: a cell may be empty, or in quotes.
    Sign(char),
    Nothing,
}

impl Separator {
    fn cut(self, text: &str) -> Box<dyn Iterator<Item = &str> + '_> {
        let mut is_quoted = false;
        match self {
            Self::Space => Box::new(text.split_whitespace()),
            Self::Nothing => Box::new(text.trim().split_inclusive(|_| true)),
            Self::Sign(sign) => Box::new(text.split(move |character| {
                is_quoted ^= character == '"';
                character == sign && !is_quoted
            })),
        }
    }

    /// Those that the rows could have, the likeliest first.
    fn candidates(rows: &[Row]) -> impl Iterator<Item = Self> {
        let any = |test: &dyn Fn(&str) -> bool| rows.iter().any(|row| test(&row.text));
        // Tabs are only white space, unless some cell between them is empty.
        let has_empty_cell = any(&|text| text.trim().contains("\t\t"))
            || (any(&|text| text.starts_with('\t')) && any(&|text| !text.starts_with('\t')));
        let has = |sign: char| any(&|text| text.contains(sign)).then_some(Self::Sign(sign));
        let is_spaced = any(&|text| text.trim().contains(char::is_whitespace));
        let early_tabs = has('\t').filter(|_| has_empty_cell);
        let spaces = (is_spaced || has(',').or(has(';')).is_none()).then_some(Self::Space);
        let packed = (!is_spaced).then_some(Self::Nothing);
        [early_tabs, spaces, has('\t'), has(';'), has(','), Some(Self::Space), packed]
            .into_iter()
            .flatten()
    }
}

/// The words of rows that have so many `columns`, or as many as the first. If no separator gives
/// those, the error is of the one that got furthest.
pub(super) fn split(
    rows: &[Row],
    columns: Option<usize>,
    reader: &Reader,
) -> Result<Words, InputError> {
    let mut furthest = None;
    for separator in Separator::candidates(rows) {
        let mut words = Vec::new();
        match split_by(separator, rows, columns, reader, &mut words) {
            Ok((grid, lines)) => return Ok(Words { grid, words, lines }),
            Err(error) => {
                let progress = (error.line(), words.len());
                furthest =
                    furthest.filter(|(best, _)| *best >= progress).or(Some((progress, error)));
            }
        }
    }
    Err(furthest.expect("there is always a candidate").1)
}

fn split_by(
    separator: Separator,
    rows: &[Row],
    stated: Option<usize>,
    reader: &Reader,
    words: &mut Vec<String>,
) -> Result<(Grid, Vec<usize>), InputError> {
    let (mut columns, mut lines) = (stated, Vec::new());
    for row in rows {
        let (line, before) = (row.line(), words.len());
        if line.text.is_empty() && separator != Separator::Sign('\t') {
            continue;
        }
        for word in separator.cut(&row.text).map(|word| word.trim().trim_matches('"').trim()) {
            let column = words.len() - before + 1;
            if word.is_empty() && stated.is_some_and(|columns| column > columns) {
                continue;
            } else if column > LONGEST_SIDE || lines.len() == LONGEST_SIDE {
                let expected = format!("at most {LONGEST_SIDE} rows and columns");
                return Err(InputError::expected(expected, "more").at(row.number));
            } else if !(reader.is_word)(word) {
                return Err(
                    line.expected(format_args!("{} in column {column}", reader.expected), word)
                );
            }
            words.push(word.to_owned());
        }
        let (found, expected) = (words.len() - before, *columns.get_or_insert(words.len()));
        if found != expected {
            return Err(InputError::expected(plural(expected, "cell"), found).at(row.number));
        }
        lines.push(row.number);
    }
    Ok((Grid { rows: lines.len(), columns: columns.unwrap_or(0) }, lines))
}
