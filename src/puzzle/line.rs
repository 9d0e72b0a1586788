//! One line of a puzzle's input: its words, its numbers and its errors.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::{InputError, number, quoted};

/// One line of input.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Its number, from 1.
    pub number: usize,
    /// Its text, without its ending or the white space around it.
    pub text: &'a str,
}

impl<'a> Line<'a> {
    /// The words between spaces, tabs, commas and semicolons, without a spreadsheet's quotes.
    pub fn words(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let separates = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"');
        self.text.split(separates).filter(|word| !word.is_empty())
    }

    /// The line up to its first `#`. A spreadsheet's error, such as `#N/A`, is no comment.
    pub fn without_comment(self) -> Self {
        const ERRORS: [&str; 7] =
            ["#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
        let is_comment =
            |&at: &usize| !ERRORS.iter().any(|error| self.text[at..].starts_with(error));
        let end = self.text.match_indices('#').map(|(at, _)| at).find(is_comment);
        Self { text: self.text[..end.unwrap_or(self.text.len())].trim_end(), ..self }
    }

    /// The error for finding the text `found` here, where `expected` should be.
    pub fn expected(&self, expected: impl Display, found: &str) -> InputError {
        let found = if found.is_empty() { "nothing".to_owned() } else { quoted(found) };
        InputError::expected(expected, found).at(self.number)
    }

    /// `word` as a whole number in `range`. `what` names it for the error: "a vertex".
    ///
    /// Spreadsheets and NumPy write 1200 as `1200.0` or `1.2e+03`, and these are read exactly.
    pub fn integer<T>(
        &self,
        word: &str,
        what: &str,
        range: RangeInclusive<T>,
    ) -> Result<T, InputError>
    where
        T: TryFrom<i128> + PartialOrd + Display,
    {
        let value = number::integer(word).and_then(|value| T::try_from(value).ok());
        value.filter(|value| range.contains(value)).ok_or_else(|| {
            self.expected(format_args!("{what} from {} to {}", range.start(), range.end()), word)
        })
    }

    /// `word` as a number no further than `limit` from 0. `what` names it for the error.
    pub fn real(&self, word: &str, what: &str, limit: f64) -> Result<f64, InputError> {
        let value = number::real(word).filter(|value| value.abs() <= limit);
        value.ok_or_else(|| self.expected(format_args!("{what} within {limit:e} of 0"), word))
    }
}
