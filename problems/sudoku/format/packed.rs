//! Finds the puzzles that are written without spaces among a line's identifiers, solutions and ratings.

use super::alphabet::{Alphabet, may_be_blank};
use super::row::tokens;
use super::shape::Shape;

/// The cells of a 9x9 puzzle.
const CLASSIC: usize = 81;
/// The cells of a 4x4 puzzle, and of a row of a 16x16 one.
pub const SMALL: usize = 16;
/// The cells of a 6x6 puzzle, which are too many for a row.
const LONG: usize = 36;

/// A 9x9 puzzle that starts the line and is its only one, as in every large collection.
pub fn find_quickly(text: &str) -> Option<&str> {
    let (field, rest) = text.split_at_checked(CLASSIC)?;
    // Counting, unlike searching, compiles to vector instructions.
    let count = |test: fn(u8) -> bool| field.bytes().map(|mark| u8::from(test(mark))).sum::<u8>();
    let is_blank = |mark| matches!(mark, b'.' | b'0');
    let is_puzzle = count(is_blank) > 0 && count(|mark| !matches!(mark, b'.' | b'0'..=b'9')) == 0;
    let is_alone = rest.len() < LONG || !rest.bytes().any(is_blank);
    let ends = rest.is_empty() || rest.starts_with([',', ';', ':', ' ', '\t']);
    (is_puzzle && is_alone && ends).then_some(field)
}

/// The grids that have a blank, or else the first. One that is damaged is given too, for its error.
/// `side` is that of every grid, if it is known.
pub fn find(text: &str, side: Option<usize>) -> Vec<&str> {
    let fields: Vec<_> = tokens(text).filter(|field| !is_rule(field)).collect();
    let long = || fields.iter().copied().filter(|field| field.len() >= LONG);
    let has_blank = |field: &str| values(field).map(|values| values.contains(&0));
    if let Some(first) = long().find(|field| has_blank(field) == Some(true)) {
        let is_like = |field: &&str| field.len().abs_diff(first.len()) < 3;
        return long().filter(|field| is_like(field) && has_blank(field) != Some(false)).collect();
    }
    let is_in_pieces = fields.concat().len() == CLASSIC && values(&fields.concat()).is_some();
    // Sixteen characters alone may be a row of a larger grid; beside other fields they are a puzzle.
    let may_be_small = side.is_none_or(|side| side == 4) && (2..8).contains(&fields.len());
    let small = fields.iter().copied().filter(|field| may_be_small && field.len() == SMALL);
    let damaged =
        long().find(|field| !is_in_pieces && values(field).is_none() && is_like_cells(field));
    Vec::from_iter(damaged.or(long().chain(small).find(|field| values(field).is_some())))
}

fn values(field: &str) -> Option<Vec<u8>> {
    let (side, marks) = (Shape::with_cells(field.len())?.side(), field.as_bytes());
    Alphabet::of(side, marks, false).values(side, marks).ok()
}

fn is_like_cells(field: &str) -> bool {
    let cells = field.bytes().filter(|&mark| mark.is_ascii_digit() || may_be_blank(mark)).count();
    let is_lettered = field.bytes().all(|mark| mark.is_ascii_alphanumeric() || may_be_blank(mark));
    10 * cells >= 7 * field.len() || field.len() > CLASSIC && is_lettered
}

fn is_rule(field: &str) -> bool {
    field.contains(['-', '_', '+', '*', '~']) && !field.contains(char::is_alphanumeric)
}
