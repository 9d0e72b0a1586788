//! Black and white nonograms in the `.non` format: `width` and `height`, then the sections `rows`
//! and `columns` with one clue a line.
//!
//! An empty row's clue is `0` or a blank line. Every other key is passed over, `goal` among them.
//! A file that starts with two bare numbers is in the [`.nin` format](nin).

use csp::puzzle::{Input, InputError, Line, is_number, plural};

use super::clues::{Clue, Clues, SIDE_LIMIT, clue, fields};
use super::nin;

/// The keys that say nothing about the clues. Others are passed over too, but not amid clues.
const NOTES: [&str; 9] =
    ["catalogue", "title", "by", "copyright", "license", "goal", "saved", "color", "maxrule"];

/// What the file says about the rows, or about the columns.
#[derive(Default)]
struct Section {
    size: Option<usize>,
    heading: Option<usize>,
    /// Each line's number and its clue, or `None` if it is blank.
    lines: Vec<(usize, Option<Clue>)>,
    filled: usize,
}

/// Reads the whole input as one nonogram.
pub fn read(input: &mut Input) -> Result<Clues, InputError> {
    let (mut rows, mut columns) = (Section::default(), Section::default());
    let mut is_in_goal = false;
    while let Some(line) = input.next_filled_line()? {
        let key = fields(line).next().unwrap_or_default().to_ascii_lowercase();
        let is_numbers = !key.is_empty() && fields(line).all(is_number);
        is_in_goal = key == "goal" || is_in_goal && is_numbers;
        let is_title = fields(line).count() > 2 && !fields(line).any(is_number);
        let has_keys =
            [&rows, &columns].iter().any(|section| section.size.or(section.heading).is_some());
        if !has_keys && !is_in_goal && nin::is_size(line) {
            return nin::read(input);
        }
        let section = match key.as_str() {
            _ if is_in_goal || is_title && !line.text.contains('#') => continue,
            "height" | "rows" => &mut rows,
            "width" | "columns" => &mut columns,
            _ if is_numbers => {
                return Err(line.expected("\"rows\" or \"columns\" before a clue", line.text));
            }
            _ => continue,
        };
        let is_heading = matches!(key.as_str(), "rows" | "columns");
        let size = fields(line.without_comment()).nth(1);
        if size.is_some() || !is_heading {
            section.set_size(line, size.unwrap_or_default())?;
        }
        if is_heading {
            if section.heading.replace(line.number).is_some() {
                return Err(InputError::new(format!("\"{key}\" comes twice")).at(line.number));
            }
            section.read_clues(input)?;
        }
    }
    Ok(Clues { rows: rows.finish("row", input)?, columns: columns.finish("column", input)? })
}

impl Section {
    fn set_size(&mut self, line: Line, word: &str) -> Result<(), InputError> {
        let size = line.integer(word, "a size", 1..=SIDE_LIMIT)?;
        match self.size.replace(size) {
            Some(earlier) if earlier != size => {
                Err(line.expected(format_args!("the size given before, {earlier}"), word))
            }
            _ => Ok(()),
        }
    }

    /// Reads up to the next key.
    fn read_clues(&mut self, input: &mut Input) -> Result<(), InputError> {
        while let Some(line) = input.next_line()? {
            let first = fields(line).next();
            match first {
                None if self.lines.len() >= 4 * SIDE_LIMIT => {}
                None => self.lines.push((line.number, None)),
                Some(_) if fields(line.without_comment()).next().is_none() => {}
                Some(word) if self.ends_at(line, word) => {
                    input.unread_line();
                    break;
                }
                Some(_) if self.filled == SIDE_LIMIT => {
                    return Err(
                        line.expected(format_args!("at most {SIDE_LIMIT} clues"), line.text)
                    );
                }
                Some(_) => {
                    self.lines.push((line.number, Some(clue(line)?)));
                    self.filled += 1;
                }
            }
        }
        Ok(())
    }

    /// While a clue may be missing, an unknown key must not look like a garbled one.
    fn ends_at(&self, line: Line, word: &str) -> bool {
        let is_full = self.size.is_some_and(|size| self.filled >= size);
        let may_be_full = self.size.is_none_or(|size| self.lines.len() >= size);
        let is_key_with_text = word.len() > 2 && !fields(line).skip(1).all(is_number);
        let mut keys = NOTES.iter().chain(&["width", "height", "rows", "columns"]);
        keys.any(|key| word.eq_ignore_ascii_case(key))
            || word.starts_with(char::is_alphabetic) && (is_full || may_be_full && is_key_with_text)
    }

    /// The number of clues when no size is given. Blank lines between them are spacing if the same
    /// number stands before every clue, and otherwise might be clues themselves.
    fn count_clues(&self) -> Result<usize, InputError> {
        let is_clue = |(_, clue): &(usize, Option<Clue>)| clue.is_some();
        let gaps: Vec<_> = self.lines.split(is_clue).take(self.filled).collect();
        let is_spacing = gaps.windows(2).all(|pair| pair[0].len() == pair[1].len());
        match gaps.iter().skip(1).find_map(|gap| gap.first()) {
            Some(&(line, _)) if !is_spacing => Err(InputError::new(
                "this blank line may be a clue or not; write 0 for an empty line, or give the sizes",
            )
            .at(line)),
            _ => Ok(self.filled.max(1)),
        }
    }

    /// Blank lines are mere spacing if there are enough clues without them.
    fn finish(mut self, noun: &str, input: &Input) -> Result<Vec<Clue>, InputError> {
        let heading =
            self.heading.ok_or_else(|| input.ended_before(format_args!("\"{noun}s\"")))?;
        let size = self.size.map_or_else(|| self.count_clues(), Ok)?;
        if self.filled >= size {
            self.lines.retain(|(_, clue)| clue.is_some());
        }
        let wanted = plural(size, &format!("{noun} clue"));
        if self.lines.len() < size {
            return Err(InputError::expected(wanted, self.filled).at(heading));
        }
        if let Some((line, _)) = self.lines.drain(size..).find(|(_, clue)| clue.is_some()) {
            return Err(InputError::expected(wanted, "more").at(line));
        }
        Ok(self.lines.into_iter().map(|(_, clue)| clue.unwrap_or_default()).collect())
    }
}
