//! Lines that are kept until the last is read, for layouts that only the whole file tells apart.

use csp::puzzle::{InputError, Line, is_number};

/// The most memory that they may take, in bytes.
const SIZE_LIMIT: usize = 512 << 20;

#[derive(Default)]
pub struct Lines {
    text: String,
    /// Each line's number, and where it ends in the text.
    ends: Vec<(usize, usize)>,
}

impl Lines {
    pub fn push(&mut self, line: Line) -> Result<(), InputError> {
        if self.text.len() + size_of_val(&self.ends[..]) > SIZE_LIMIT {
            let limit = format!("a file of at most {} MiB", SIZE_LIMIT >> 20);
            return Err(InputError::expected(limit, "more").at(line.number));
        }
        self.text.push_str(line.text);
        self.ends.push((line.number, self.text.len()));
        Ok(())
    }

    pub fn all(&self) -> Vec<Line<'_>> {
        let mut start = 0;
        let line = |&(number, end)| Line {
            number,
            text: &self.text[std::mem::replace(&mut start, end)..end],
        };
        self.ends.iter().map(line).collect()
    }
}

/// Whether the words are 0, 1, 2, ... or 1, 2, 3, ..., as the labels of a table are.
pub fn counts_up<'a>(words: impl Iterator<Item = &'a str> + Clone) -> bool {
    let from = |first: usize| words.clone().zip(first..).all(|(word, at)| word.parse() == Ok(at));
    from(0) || from(1)
}

/// Whether the line is two cells of a spreadsheet, of which only one is a number. It is no title.
pub fn is_damaged_pair(line: Line) -> bool {
    let cells: Vec<_> = line.without_comment().text.split([',', ';', '\t']).collect();
    let is_cell = |cell: &str| is_number(cell.trim_matches('"'));
    matches!(cells[..], [a, b] if is_cell(a) != is_cell(b) && !a.is_empty() && !b.is_empty())
}
