//! A line cut into cells. It remembers where they stood, so that a solution can be written over them.

use std::ops::Range;

use super::shape::Shape;
use super::symbols::{self, Alphabet, EMPTY_FIELD, Mark, UNKNOWN};

/// A line of cells: a row of a grid, a whole grid, or a box line.
#[derive(Clone, Debug)]
pub struct Row {
    /// The line's number.
    pub number: usize,
    /// What stands in each cell.
    pub marks: Vec<Mark>,
    /// Whether the cells stand apart, so that one may be wider than a character.
    pub spaced: bool,
    faint: bool,
    text: String,
    spans: Vec<Range<usize>>,
}

/// Whether `character` only sets cells apart.
fn is_divider(character: char) -> bool {
    character.is_whitespace() || is_bar(character) || ",;:/\"'[](){}=>".contains(character)
}

fn is_bar(character: char) -> bool {
    matches!(character, '|' | '!' | '¦' | '\u{2500}'..='\u{257f}')
}

/// Where the stretches of `text` between dividers are.
pub fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> + Clone {
    pieces(text, is_divider).filter(|span| !span.is_empty())
}

fn pieces(
    text: &str,
    divides: impl Fn(char) -> bool + Clone,
) -> impl Iterator<Item = Range<usize>> + Clone {
    text.split(divides).map(move |piece| {
        let start = piece.as_ptr().addr() - text.as_ptr().addr();
        start..start + piece.len()
    })
}

impl Row {
    /// Cuts `text` into cells. `side` is that of the grid being read, if it is known.
    pub fn cut(number: usize, text: &str, side: Option<usize>) -> Self {
        let mut tokens: Vec<_> = tokens(text).collect();
        // Data frames write 7 as 7.0, and NumPy as 7. or 7.000e+00.
        let is_long = tokens.len() >= 9;
        let whole_length = |span: &Range<usize>| {
            let (whole, fraction) = text[span.clone()].split_once('.')?;
            let is_zero = match fraction.strip_suffix("e+00") {
                Some(digits) => digits.bytes().all(|digit| digit == b'0'),
                None => fraction == "0" || fraction.is_empty() && is_long,
            };
            (is_zero && whole.parse::<u8>().is_ok()).then_some(whole.len())
        };
        let is_number = |span: &Range<usize>| !symbols::is_missing_value(&text[span.clone()]);
        if tokens.iter().filter(|span| is_number(span)).all(|span| whole_length(span).is_some()) {
            for span in &mut tokens {
                span.end = span.start + whole_length(span).unwrap_or(span.len());
            }
        }
        let spaced = Self::new(number, text, tokens, true);
        if spaced.is_packed(side) {
            let cells = text.char_indices().filter(|&(_, character)| !is_divider(character));
            return Self::new(
                number,
                text,
                cells.map(|(at, cell)| at..at + cell.len_utf8()).collect(),
                false,
            );
        }
        match spaced.fields(side) {
            Some(fields) => Self::new(number, text, fields, true),
            None => spaced,
        }
    }

    fn new(number: usize, text: &str, spans: Vec<Range<usize>>, spaced: bool) -> Self {
        let marks: Vec<_> = spans.iter().map(|span| symbols::mark(&text[span.clone()])).collect();
        let draws = |&mark: &Mark| symbols::is_faint(mark) || matches!(mark, b'.' | b'~' | UNKNOWN);
        let all_dots = !marks.is_empty() && marks.iter().all(|&mark| mark == b'.');
        let faint = marks.iter().all(draws) && !all_dots && !text.contains(char::is_alphanumeric);
        Self { number, marks, spaced, faint, text: text.to_owned(), spans }
    }

    /// Whether the tokens are runs of cells. Pairs such as `12 34` can be either.
    fn is_packed(&self, side: Option<usize>) -> bool {
        let length = |cell| if symbols::is_missing_value(cell) { 1 } else { cell.chars().count() };
        let lengths = || (0..self.len()).map(|cell| length(self.cell(cell)));
        let runs = lengths().filter(|&length| length > 2).count();
        if runs > 0 || self.marks.is_empty() || lengths().any(|length| length != 2) {
            // A few runs among many single cells or empty fields are damaged cells.
            let cells = self.len().max(self.text.split([',', ';', '\t']).count());
            return runs > 0 && (runs == self.len() || runs * 4 >= cells);
        }
        let numbers = Alphabet::Numbers { padded: false };
        let fits = |side| Shape::usual(side).is_some() && numbers.spells(side, &self.marks);
        match side {
            Some(side) if side == self.len() => false,
            Some(side) if side == 2 * self.len() => true,
            _ => !fits(self.len()) && !fits(self.len().isqrt()),
        }
    }

    /// The fields of a spreadsheet's or a table's row, if it leaves blank cells empty.
    fn fields(&self, side: Option<usize>) -> Option<Vec<Range<usize>>> {
        let delimiter = [',', ';', '\t', '|', '│'].into_iter().find(|&c| self.text.contains(c))?;
        let zero_is_blank = !self.has_letters() && side.is_none_or(|side| side <= 9);
        let writes_blanks =
            |&mark: &Mark| symbols::is_blank(mark) || zero_is_blank && symbols::may_be_blank(mark);
        if side == Some(self.len()) || self.marks.iter().any(writes_blanks) {
            return None;
        }
        let mut fields = Vec::new();
        let mut cells = self.spans.iter().peekable();
        for field in pieces(&self.text, move |c| c == delimiter) {
            let is_outside = field.start == 0 || field.end == self.text.len();
            match cells.next_if(|cell| cell.end <= field.end) {
                Some(cell) => fields.push(cell.clone()),
                None if is_bar(delimiter) && (is_outside || field.is_empty()) => {}
                None => fields.push(self.place_in(&field)),
            }
            if cells.peek().is_some_and(|cell| cell.end <= field.end) {
                return None;
            }
        }
        // A delimiter after the last cell does not start another.
        let spare = |count: usize| match side {
            Some(side) => (side + 1..=2 * side).contains(&count),
            None => [4, 9, 16, 25, 81].iter().any(|cells| cells + 1 == count),
        };
        while spare(fields.len()) && fields.last().is_some_and(Range::is_empty) {
            fields.pop();
        }
        Some(fields)
    }

    /// Where a value would stand in an empty field.
    fn place_in(&self, field: &Range<usize>) -> Range<usize> {
        let middle = field.start.midpoint(field.end);
        let is_padded = field.len() > 1 && self.text.as_bytes()[middle] == b' ';
        if is_padded { middle..middle + 1 } else { field.end..field.end }
    }

    /// How many cells there are.
    pub fn len(&self) -> usize {
        self.marks.len()
    }

    /// The line without its notes.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text of a cell.
    pub fn cell(&self, index: usize) -> &str {
        &self.text[self.spans[index].clone()]
    }

    /// Whether a cell holds a letter that is no blank.
    fn has_letters(&self) -> bool {
        self.marks.iter().any(|&mark| mark.is_ascii_alphabetic() && !symbols::may_be_blank(mark))
    }

    /// Whether this could be a box line: it has no value, and is not a row of dots or zeros.
    pub fn is_faint(&self) -> bool {
        self.faint
    }

    /// The blank that fills every cell, if one does.
    pub fn only_mark(&self) -> Option<Mark> {
        self.marks.first().copied().filter(|first| self.marks.iter().all(|mark| mark == first))
    }

    /// Whether nothing at all stands in the line's cells.
    pub fn is_void(&self) -> bool {
        self.only_mark() == Some(EMPTY_FIELD)
    }

    /// How many cells stand before the first bar between two of them.
    pub fn cells_before_bar(&self) -> Option<usize> {
        let barred = |pair: &[Range<usize>]| self.text[pair[0].end..pair[1].start].contains(is_bar);
        self.spans.windows(2).position(barred).map(|last| last + 1)
    }

    /// Appends the line to `out` with `values` in its cells, keeping columns aligned where it can.
    pub fn write(&self, values: &[i64], alphabet: Alphabet, out: &mut String) {
        let mut written = 0;
        for (span, &value) in self.spans.iter().zip(values) {
            let symbol = alphabet.symbol(value as u8);
            let gap = &self.text[written..span.start];
            let room = self.text[span.clone()].chars().count();
            let overflows =
                symbol.len() > room && (gap.ends_with("  ") || written == 0 && gap == " ");
            out.push_str(&gap[..gap.len() - usize::from(overflows)]);
            out.extend(std::iter::repeat_n(' ', room.saturating_sub(symbol.len())));
            out.push_str(&symbol);
            written = span.end;
        }
        out.push_str(self.text[written..].trim_end());
    }
}
