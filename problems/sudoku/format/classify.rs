//! Tells what one line of a Sudoku file is.

use std::ops::Range;

use csp::puzzle::Line;

use super::packed;
use super::row::{Row, tokens};
use super::shape::Shape;
use super::symbols::{Alphabet, is_blank, is_missing_value, may_be_blank};

/// How much of a line is looked at. No line of cells is longer, however it is spaced.
const LONGEST_LINE: usize = 1 << 14;
/// What stands above and below a grid in Markdown.
const CODE_FENCE: &str = "```";

/// What a line is.
pub enum Kind {
    /// Blank, or a comment.
    Nothing,
    /// A title, a header or a note.
    Prose,
    /// A whole puzzle without spaces, which stands at this place in the line.
    Packed(Range<usize>),
    /// Cells, or a box line.
    Cells(Row),
}

impl Kind {
    /// Whether this is a blank line, a comment or what may be a box line.
    pub fn is_filler(&self) -> bool {
        match self {
            Self::Nothing => true,
            Self::Cells(row) => row.is_faint(),
            Self::Prose | Self::Packed(_) => false,
        }
    }
}

/// What `line` is. `side` is that of the grid being read, if it is known.
pub fn classify(line: Line<'_>, side: Option<usize>) -> Kind {
    if let Some(field) = packed::find_quickly(line.text) {
        return Kind::Packed(field);
    }
    let end = line.text.char_indices().nth(LONGEST_LINE).map_or(line.text.len(), |(end, _)| end);
    let text = without_comment(&line.text[..end]);
    // A line of tabs alone is not blank: it may be a spreadsheet's row of empty cells.
    if text.trim_matches(' ').is_empty() {
        return Kind::Nothing;
    }
    if let Some(field) = packed::find(text, side) {
        return Kind::Packed(field);
    }
    if text.trim_start().starts_with(CODE_FENCE) || is_date(text.trim()) {
        return Kind::Prose;
    }
    let text = without_declaration(text);
    let whole = Row::cut(line.number, text, side);
    let fills_large_row = side.is_some_and(|side| side > 9 && whole.len() == side);
    match tokens(text).find(|span| is_word(&text[span.clone()])) {
        Some(word) if !fills_large_row && !is_lettered(&whole) => {
            with_note(whole, word.start, side)
        }
        _ => Kind::Cells(whole),
    }
}

/// What a line is that has a word at `note`: a row with a note, a damaged row, or prose.
fn with_note(whole: Row, note: usize, side: Option<usize>) -> Kind {
    let before = whole.text()[..note].trim_end_matches([' ', ',', ';', '\t', '(', '"']);
    let before = Row::cut(whole.number, before, side);
    if !before.is_faint() && side.map_or(before.len() >= 9, |side| before.len() == side) {
        Kind::Cells(before)
    } else if is_mostly_cells(whole.text()) || has_one_bad_symbol(&whole) {
        Kind::Cells(whole)
    } else {
        Kind::Prose
    }
}

fn without_comment(text: &str) -> &str {
    let is_space = |c: char| c.is_whitespace() || c == '"';
    let starts_comment = |&(at, _): &(usize, &str)| {
        let is_marked = !text[at..].starts_with('/') || text[at..].starts_with("//");
        is_marked && (at == 0 || text[..at].ends_with(is_space))
    };
    let comment = text.match_indices(['#', '%', '/']).find(starts_comment);
    comment.map_or(text, |(at, _)| text[..at].trim_end_matches(is_space))
}

/// `text` without the `board =` that a program's source has before its first bracket.
fn without_declaration(text: &str) -> &str {
    let opens_list = |&(at, _): &(usize, &str)| {
        text[..at].trim_end().ends_with(['=', ':', '(']) && text[..at].contains(char::is_alphabetic)
    };
    text.match_indices(['[', '{']).take(4).find(opens_list).map_or(text, |(at, _)| &text[at..])
}

/// Whether a token is a word or a date, and so no part of a grid of digits.
fn is_word(token: &str) -> bool {
    let is_letter = |c: char| c.is_alphabetic() && !matches!(c, 'x' | 'X');
    let bare = token.trim_start_matches(['-', '*', '_', '.', '<', '~', '+']);
    let has_letters =
        bare.starts_with(is_letter) || bare.matches(is_letter).count() * 2 > bare.len();
    has_letters && !is_missing_value(token) || is_date(token)
}

/// Whether a token is like 2024-01-15, 15.01.2024 or 01/15/2024.
fn is_date(token: &str) -> bool {
    let numbers: Option<Vec<u16>> =
        token.split(['-', '.', '/']).map(|part| part.parse().ok()).collect();
    let is_plausible = matches!(
        numbers.as_deref(),
        Some([1900..2100, 1..=12, 1..=31] | [1..=31, 1..=31, 1900..2100])
    );
    is_plausible && token.len() == "yyyy-mm-dd".len()
}

/// Whether a line with a letter in it is a damaged row, rather than prose.
fn is_mostly_cells(text: &str) -> bool {
    let tokens = || tokens(text).map(|span| &text[span]).filter(|token| !is_date(token));
    let marks = || tokens().flat_map(str::bytes);
    let cells = marks().filter(|mark| mark.is_ascii_digit() || b".xX".contains(mark)).count();
    // Beside a real word, it takes more cells than a title's numbers have.
    let has_word = tokens().any(|token| token.len() >= 4 && token.chars().all(char::is_alphabetic));
    cells >= if has_word { 40 } else { 7 } && cells * 4 >= marks().count() * 3
}

/// Whether a line would be a row with some values in it, but for one word in place of a cell, or
/// one letter in place of the blanks.
fn has_one_bad_symbol(row: &Row) -> bool {
    let values = row.marks.iter().filter(|mark| mark.is_ascii_digit()).count();
    let blanks = row.marks.iter().filter(|&&mark| is_blank(mark)).count();
    let letter = row.marks.iter().find(|mark| mark.is_ascii_alphabetic());
    let letters = row.marks.iter().filter(|&mark| Some(mark) == letter).count();
    let has_one_word = row.spaced && values + blanks + 1 == row.len();
    row.len() >= 9 && values >= 2 && (has_one_word || values + letters == row.len())
}

/// Whether a line with letters in it is a row of a large grid, or a whole one, rather than prose.
fn is_lettered(row: &Row) -> bool {
    let mut values: Vec<_> =
        row.marks.iter().copied().filter(|&mark| !may_be_blank(mark)).collect();
    let mixes_case =
        values.iter().any(u8::is_ascii_lowercase) && values.iter().any(u8::is_ascii_uppercase);
    let group_lengths: Vec<_> =
        tokens(row.text()).map(|span| row.text()[span].chars().count()).collect();
    if mixes_case || group_lengths.windows(2).any(|pair| pair[0] != pair[1]) {
        return false;
    }
    let is_spelled = |side| Alphabet::of(side, &row.marks, row.spaced).spells(side, &row.marks);
    let written = values.len();
    values.sort_unstable();
    values.dedup();
    match (Shape::usual(row.len()), Shape::with_cells(row.len())) {
        // One value twice is a clash, which is the puzzle's business; words repeat many letters.
        (Some(_), _) if row.len() > 9 => {
            written - values.len() <= 1 && (written < row.len() || is_spelled(row.len()))
        }
        (_, Some(shape)) => shape.side() > 9 && is_spelled(shape.side()),
        _ => false,
    }
}
