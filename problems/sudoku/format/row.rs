//! A line cut into cells. It remembers where they stood, so that a solution can be written over them.

use std::ops::Range;

use csp::puzzle::Line;

use super::alphabet::{
    Alphabet, EMPTY, Mark, UNKNOWN, is_blank, is_letter, mark, may_be_blank, whole_part,
};
use super::shape::Shape;

/// A row of a grid, a whole grid, a box line, or a blank line.
#[derive(Clone, Debug)]
pub struct Row {
    pub number: usize,
    /// The line without its notes.
    pub text: String,
    pub spans: Vec<Range<usize>>,
    pub marks: Vec<Mark>,
    /// Whether the cells stand apart, so that one may be wider than a character.
    pub spaced: bool,
}

pub fn is_bar(character: char) -> bool {
    matches!(character, '|' | '!' | '¦' | '\u{2500}'..='\u{257f}')
}

fn is_divider(character: char) -> bool {
    character.is_whitespace() || is_bar(character) || ",;:/\"'[](){}=>".contains(character)
}

/// Where `part` stands in `text`, of which it is a slice.
pub fn span(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// The stretches of `text` between dividers.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_divider).filter(|token| !token.is_empty())
}

/// `text` without a comment, or the `board =` that a program has before its first bracket.
pub fn content(text: &str) -> &str {
    let starts = |&at: &usize| at == 0 || text[..at].ends_with([' ', '\t', '"']);
    let comment = |sign| text.match_indices(sign).map(|(at, _)| at).find(starts);
    let end = ["#", "%", "//", "```"].into_iter().filter_map(comment).min().unwrap_or(text.len());
    let declares = |&at: &usize| text[..at].trim_end().ends_with(['=', ':', '(']);
    let list = text[..end].match_indices(['[', '{']).map(|(at, _)| at).take(4).find(declares);
    &text[list.unwrap_or(0)..end]
}

fn is_word(token: &str) -> bool {
    let is_letter = |c: char| c.is_alphabetic() && !matches!(c, 'x' | 'X');
    let is_lettered = token.trim_start_matches(['-', '*', '_', '.', '<']).starts_with(is_letter)
        || 2 * token.matches(is_letter).count() > token.len();
    is_lettered && mark(token) != b'.'
}

impl Row {
    /// The cells of a line, or `None` for prose. `side` is that of the grid, if it is known.
    pub fn read(line: Line, side: Option<usize>) -> Option<Self> {
        let text = content(line.text);
        let whole = Self::cut(line.number, text, side);
        let Some(word) = tokens(text).find(|token| is_word(token)) else { return Some(whole) };
        let before =
            text[..span(text, word).start].trim_end_matches([' ', ',', ';', '\t', '(', '"']);
        let before = Self::cut(line.number, before, side);
        if side.is_some_and(|side| side > 9 && side == whole.len()) || whole.is_lettered() {
            Some(whole)
        } else if !before.is_faint() && side.map_or(before.len() >= 9, |side| side == before.len())
        {
            Some(before)
        } else {
            whole.is_damaged().then_some(whole)
        }
    }

    fn cut(number: usize, text: &str, side: Option<usize>) -> Self {
        let mut cells: Vec<&str> = tokens(text).collect();
        // In a short row, `12` and `12.` are runs of cells.
        let is_run = |token: &str| token.len() == 2 || whole_part(token).len() == 2;
        let is_cell =
            |token: &&&str| mark(token) != UNKNOWN && (cells.len() >= 6 || !is_run(token));
        let fields = fields(text, &cells, side);
        let spaced = fields.is_some() || 2 * cells.iter().filter(is_cell).count() > cells.len();
        if !spaced {
            cells = text.matches(|character| !is_divider(character)).collect();
        }
        let cells = fields.unwrap_or(cells);
        let spans = cells.iter().map(|cell| span(text, whole_part(cell))).collect();
        let marks = cells.iter().map(|cell| mark(cell.trim())).collect();
        Self { number, text: text.to_owned(), spans, marks, spaced }
    }

    pub fn len(&self) -> usize {
        self.marks.len()
    }

    /// Whether this could be a box line: it has no value, and is not a row of dots or zeros.
    pub fn is_faint(&self) -> bool {
        let is_dots = self.len() > 0 && self.marks.iter().all(|mark| b".?".contains(mark));
        !is_dots && !self.text.contains(char::is_alphanumeric)
    }

    /// Whether this is a spreadsheet's row of empty cells.
    pub fn is_void(&self) -> bool {
        self.len() > 0 && self.marks.iter().all(|&mark| mark == EMPTY)
    }

    /// Whether a line with letters in it is a row of a large grid, or a whole one, and not prose.
    fn is_lettered(&self) -> bool {
        let mut values: Vec<_> = self.marks.iter().filter(|&&mark| !may_be_blank(mark)).collect();
        let (written, group) = (values.len(), tokens(&self.text).next().map(str::len));
        let has = |test: fn(&u8) -> bool| values.iter().any(|mark| test(mark));
        let is_regular = !(has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase))
            && tokens(&self.text).all(|token| Some(token.len()) == group);
        let spells =
            |side| Alphabet::of(side, &self.marks, self.spaced).values(side, &self.marks).is_ok();
        values.sort_unstable();
        values.dedup();
        is_regular
            && match (Shape::usual(self.len()), Shape::with_cells(self.len())) {
                // One value twice is a clash, which is the puzzle's business; words repeat many.
                (Some(_), _) if self.len() > 9 => {
                    written - values.len() <= 1 && (written < self.len() || spells(self.len()))
                }
                (_, whole) => whole.is_some_and(|shape| shape.side() > 9 && spells(shape.side())),
            }
    }

    /// Whether the line would be cells with some values among them, but for one wrong symbol.
    fn is_damaged(&self) -> bool {
        let mut wrong = self.marks.iter().filter(|&mark| is_letter(mark) || *mark == UNKNOWN);
        let (first, values) = (wrong.next(), self.marks.iter().filter(|it| it.is_ascii_digit()));
        let may_repeat = first != Some(&UNKNOWN);
        self.len() >= 9
            && values.count() >= 2
            && wrong.all(|mark| may_repeat && Some(mark) == first)
    }
}

/// The fields of a spreadsheet's or a table's row, if it leaves blank cells empty.
fn fields<'a>(text: &'a str, cells: &[&str], side: Option<usize>) -> Option<Vec<&'a str>> {
    let delimiter = [',', ';', '\t', '|', '│'].into_iter().find(|&it| text.contains(it))?;
    let marks: Vec<_> = cells.iter().map(|cell| mark(cell)).collect();
    let is_written =
        if marks.iter().any(is_letter) || side > Some(9) { is_blank } else { may_be_blank };
    let inner = if is_bar(delimiter) { text.trim() } else { text };
    let all = inner.split(delimiter).filter(|field| !(is_bar(delimiter) && field.is_empty()));
    let field = |field: &'a str| match (tokens(field).next(), tokens(field).nth(1)) {
        (None, _) => Some(
            field
                .get(field.len() / 2..=field.len() / 2)
                .filter(|&it| it == " ")
                .unwrap_or(&field[..0]),
        ),
        (cell, second) => cell.filter(|_| second.is_none()),
    };
    let mut fields: Vec<_> = all.map(field).collect::<Option<_>>()?;
    // A delimiter after the last cell does not start another.
    let is_spare =
        |count: usize| side.map_or([5, 10, 17, 26, 82].contains(&count), |side| count > side);
    while is_spare(fields.len()) && fields.pop_if(|field| field.trim().is_empty()).is_some() {}
    let is_runs = !marks.is_empty() && marks.iter().all(|&mark| mark == UNKNOWN);
    (fields.len() > cells.len() && !is_runs && !marks.into_iter().any(is_written)).then_some(fields)
}
