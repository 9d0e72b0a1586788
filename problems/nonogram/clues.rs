//! A nonogram's clues, and how every format writes one of them.

use csp::puzzle::{InputError, Line, is_number};

pub const SIDE_LIMIT: usize = 512;

/// The lengths of a line's runs of filled cells, in order.
pub type Clue = Vec<usize>;

/// A nonogram's clues.
#[derive(Debug, PartialEq)]
pub struct Clues {
    /// From top to bottom.
    pub rows: Vec<Clue>,
    /// From left to right.
    pub columns: Vec<Clue>,
}

/// The words of a line, which `:`, `=` and `|` also separate.
pub fn fields<'a>(line: Line<'a>) -> impl Iterator<Item = &'a str> {
    line.words().flat_map(|word| word.split([':', '=', '|'])).filter(|word| !word.is_empty())
}

/// Reads a line as a clue.
pub fn clue(line: Line) -> Result<Clue, InputError> {
    let mut runs = Vec::new();
    for word in fields(line.without_comment()) {
        let length = word.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
        if length.len() + 1 == word.len() && is_number(length) {
            return Err(line.expected("a run without a colour (black and white only)", word));
        }
        match line.integer(word, "a run's length", 0..=SIDE_LIMIT)? {
            0 => {}
            _ if runs.len() == SIDE_LIMIT => {
                return Err(line.expected(format_args!("at most {SIDE_LIMIT} runs"), line.text));
            }
            run => runs.push(run),
        }
    }
    Ok(runs)
}
