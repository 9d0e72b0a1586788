//! Finds a puzzle that is written without spaces among a line's identifiers, solutions and ratings.

use std::ops::Range;

use super::row::tokens;
use super::shape::Shape;
use super::symbols::{Alphabet, Mark, may_be_blank};

/// The cells of a 9x9 puzzle.
const CLASSIC: usize = 81;
/// The cells of a 4x4 puzzle, and of a row of a 16x16 one.
const SMALL: usize = 16;
/// The cells of a 6x6 puzzle: the shortest field that cannot be a row.
const LONG: usize = 36;

/// The place of a 9x9 puzzle with blanks that starts the line, as in every large collection.
/// [`find`] would give the same, but takes ten times as long.
pub fn find_quickly(text: &str) -> Option<Range<usize>> {
    let (cells, rest) = text.as_bytes().split_at_checked(CLASSIC)?;
    // Counting, unlike searching, compiles to vector instructions.
    let count = |test: fn(u8) -> bool| cells.iter().map(|&mark| u8::from(test(mark))).sum::<u8>();
    let blanks = count(|mark| matches!(mark, b'.' | b'0'));
    let is_puzzle =
        blanks > 0 && usize::from(blanks + count(|mark| matches!(mark, b'1'..=b'9'))) == CLASSIC;
    (is_puzzle && rest.first().is_none_or(|next| b",;: \t".contains(next))).then_some(0..CLASSIC)
}

/// The place of the puzzle in `text`. If the field that should hold it is damaged, that field is given
/// all the same, for the error. `side` is that of the grid being read, if it is known.
pub fn find(text: &str, side: Option<usize>) -> Option<Range<usize>> {
    let fields: Vec<_> = tokens(text).map(|span| (&text.as_bytes()[span.clone()], span)).collect();
    let first = |test: &dyn Fn(&[Mark]) -> bool| {
        fields
            .iter()
            .find(|(marks, _)| !is_rule(marks) && test(marks))
            .map(|(_, span)| span.clone())
    };
    let all_cells = fields.iter().flat_map(|(marks, _)| *marks);
    let is_one_puzzle_in_pieces =
        all_cells.clone().count() == CLASSIC && all_cells.copied().all(is_digit_or_blank);
    // Sixteen characters alone may be a row of a larger grid; beside other fields they are a puzzle.
    let may_be_small = side.is_none_or(|side| side == 4) && (2..8).contains(&fields.len());
    first(&is_long_puzzle)
        .or_else(|| first(&|marks| is_damaged(marks) && !is_one_puzzle_in_pieces))
        .or_else(|| first(&is_long_grid))
        .or_else(|| first(&|marks| may_be_small && marks.len() == SMALL && is_sound(marks)))
}

/// Whether a puzzle with blanks stands anywhere in `text`.
pub fn holds_puzzle(text: &str) -> bool {
    let mut fields = tokens(text).map(|span| &text.as_bytes()[span]);
    text.len() >= LONG && fields.any(|marks| is_long_puzzle(marks) && !is_rule(marks))
}

fn is_long_puzzle(marks: &[Mark]) -> bool {
    marks.iter().any(|&mark| may_be_blank(mark)) && is_long_grid(marks)
}

fn is_long_grid(marks: &[Mark]) -> bool {
    marks.len() >= LONG && is_sound(marks)
}

fn is_sound(marks: &[Mark]) -> bool {
    Shape::with_cells(marks.len())
        .is_some_and(|shape| Alphabet::of(shape.side(), marks, false).spells(shape.side(), marks))
}

/// Whether a field that is no puzzle is too like one to pass over.
fn is_damaged(marks: &[Mark]) -> bool {
    let cells = marks.iter().filter(|&&mark| is_digit_or_blank(mark)).count();
    let mostly_digits = marks.len() >= LONG && cells * 10 >= marks.len() * 7;
    let is_lettered = marks.len() > CLASSIC
        && marks.iter().all(|&mark| mark.is_ascii_alphanumeric() || may_be_blank(mark));
    (mostly_digits || is_lettered) && !is_sound(marks)
}

fn is_rule(marks: &[Mark]) -> bool {
    !marks.iter().any(u8::is_ascii_alphanumeric) && marks.iter().any(|mark| b"-_+*~".contains(mark))
}

fn is_digit_or_blank(mark: Mark) -> bool {
    mark.is_ascii_digit() || may_be_blank(mark)
}
