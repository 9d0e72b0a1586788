//! The addresses by which puzz.link and pzv.jp pass a puzzle around: `…?KIND/COLUMNS/ROWS/CELLS`.

use super::Grid;
use super::notation::Reader;
use super::rows::{LONGEST_SIDE, Words};
use crate::puzzle::{Input, InputError, Line, plural};

/// How a puzz.link address spells the cells of one kind of puzzle. Each holds that kind's name, or
/// the start of it. A cell becomes the word `-`, `?` or a number. Nothing is fetched.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum PuzzLink {
    /// Numbers up to 4, each with up to two blanks after it, as in `slither`.
    SmallNumbers(&'static str),
    /// Numbers of any size, in hexadecimal, as in `nurikabe`.
    Numbers(&'static str),
}

impl PuzzLink {
    /// Whether a text is meant as an address.
    pub(crate) fn is_address(text: &str) -> bool {
        let starts = ["http://", "https://", "puzz.link/", "pzv.jp/"];
        let text = text.trim().trim_start_matches(['"', '<']);
        starts.iter().any(|start| text.starts_with(start))
    }

    pub(super) fn decode(
        self,
        line: Line,
        reader: &Reader,
        input: &mut Input,
    ) -> Result<Words, InputError> {
        let (Self::SmallNumbers(kind) | Self::Numbers(kind)) = self;
        let address = line.text.trim_matches(['"', '<', '>', ',']).replace("%2F", "/");
        let query = address.split_once('?').map_or("", |(_, query)| query);
        let mut parts = query.split(['&', '#']).next().unwrap_or(query).split('/');
        let found = parts.next().unwrap_or_default();
        if !found.starts_with(kind) {
            return Err(line.expected(format_args!("an address with ?{kind}/"), found));
        }
        let mut side = |what| line.integer(parts.next().unwrap_or(""), what, 1..=LONGEST_SIDE);
        let (columns, rows) = (side("a number of columns")?, side("a number of rows")?);
        let (mut rest, mut words) = (parts.next().unwrap_or_default(), Vec::new());
        while !rest.is_empty() {
            if words.len() >= rows * columns {
                return Err(
                    line.expected(format_args!("nothing after {rows} by {columns} cells"), rest)
                );
            }
            let wrong = || line.expected(format_args!("the code of {}", reader.expected), rest);
            let (word, blanks, length) = self.next(rest).ok_or_else(wrong)?;
            if word.as_ref().is_some_and(|word| !(reader.is_word)(word)) {
                return Err(wrong());
            }
            words.extend(word.into_iter().chain(std::iter::repeat_n("-".to_owned(), blanks)));
            rest = &rest[length..];
        }
        if let missing @ 1.. = (rows * columns).saturating_sub(words.len()) {
            let missing = plural(missing, "cell");
            input.warn(
                line.number,
                format_args!("the address ends {missing} early; those are blank"),
            );
        }
        words.resize(rows * columns, "-".to_owned());
        Ok(Words { grid: Grid { rows, columns }, words, lines: vec![line.number; rows] })
    }

    /// The clue that a code starts with, the blanks after that, and the length of their code.
    fn next(self, code: &str) -> Option<(Option<String>, usize, usize)> {
        let first = code.chars().next()?;
        let long = |digits: usize, base: usize| {
            let digits =
                code.get(1..=digits).filter(|it| it.bytes().all(|b| b.is_ascii_hexdigit()))?;
            let number = base + usize::from_str_radix(digits, 16).ok()?;
            Some((Some(number.to_string()), 0, 1 + digits.len()))
        };
        match (self, first, first.to_digit(36).map(|digit| digit as usize)) {
            (_, '.', _) => Some((Some("?".to_owned()), 0, 1)),
            (_, _, Some(digit @ 16..)) => Some((None, digit - 15, 1)),
            (Self::SmallNumbers(_), _, Some(digit @ ..=14)) => {
                Some((Some((digit % 5).to_string()), digit / 5, 1))
            }
            (Self::Numbers(_), _, Some(digit)) => Some((Some(digit.to_string()), 0, 1)),
            (Self::Numbers(_), '-', _) => long(2, 0),
            (Self::Numbers(_), '+', _) => long(3, 0),
            (Self::Numbers(_), '=', _) => long(3, 4096),
            _ => None,
        }
    }
}
