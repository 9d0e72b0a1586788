//! The kinds of line in a file of cities.

use csp::puzzle::{Input, InputError, Line, is_number};

const CITY_LIMIT: usize = 2000;

/// A line's first two words, in capitals.
pub fn key_and_value(line: Line) -> (String, String) {
    let words =
        line.words().flat_map(|word| word.split([':', '='])).filter(|word| !word.is_empty());
    let mut words = words.map(str::to_ascii_uppercase);
    (words.next().unwrap_or_default(), words.next().unwrap_or_default())
}

/// Whether the line is mostly numbers, and so neither a title nor a key.
pub fn is_data(line: Line) -> bool {
    let line = line.without_comment();
    line.words().next().is_some_and(is_number)
        && 2 * line.words().filter(|word| is_number(word)).count() > line.words().count()
}

/// The next line of a section, without its comment. `expected` says what it should hold.
pub fn next_data<'a>(input: &'a mut Input, expected: &str) -> Result<Line<'a>, InputError> {
    while let Some(line) = input.next_filled_line()? {
        let (key, _) = key_and_value(line);
        if key == "EOF" || key.ends_with("_SECTION") {
            return Err(line.expected(expected, line.text));
        } else if line.without_comment().words().next().is_some() {
            return Ok(input.last_line().without_comment());
        }
    }
    Err(input.ended_before(expected))
}

/// Reads the number of cities.
pub fn city_count(line: Line, word: &str) -> Result<usize, InputError> {
    line.integer(word, "a number of cities", 2..=CITY_LIMIT)
}
