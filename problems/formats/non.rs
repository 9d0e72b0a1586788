//! Black and white nonograms in the `.non` format: `width` and `height`, then the sections `rows`
//! and `columns` with one clue a line.
//!
//! An empty row's clue is `0` or a blank line. Every other key is passed over, `goal` among them.

use crate::problems::toolkit::{Input, InputError, Line, plural};

const SIDE_LIMIT: usize = 250;
/// The keys that say nothing about the clues. Others are passed over too, but not amid clues.
const NOTES: [&str; 9] =
    ["catalogue", "title", "by", "copyright", "license", "goal", "saved", "color", "maxrule"];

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
    while let Some(line) = input.next_filled_line()? {
        let key = fields(line).next().unwrap_or_default().to_ascii_lowercase();
        let section = match key.as_str() {
            "height" | "rows" => &mut rows,
            "width" | "columns" => &mut columns,
            _ if !key.is_empty() && fields(line).all(|word| word.parse::<u64>().is_ok()) => {
                return Err(line.expected("\"rows\" or \"columns\" before a clue", line.text));
            }
            _ => continue,
        };
        let is_heading = matches!(key.as_str(), "rows" | "columns");
        let size = fields(line).nth(1);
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

fn fields<'a>(line: Line<'a>) -> impl Iterator<Item = &'a str> {
    line.words().flat_map(|word| word.split([':', '=', '|'])).filter(|word| !word.is_empty())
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
                Some(word) if word.starts_with('#') => {}
                Some(word) if self.ends_at(word) => {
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

    fn ends_at(&self, word: &str) -> bool {
        let mut keys = NOTES.iter().chain(&["width", "height", "rows", "columns"]);
        keys.any(|key| word.eq_ignore_ascii_case(key))
            || word.starts_with(char::is_alphabetic)
                && self.size.is_some_and(|size| self.lines.len() >= size)
    }

    /// Blank lines are mere spacing if there are enough clues without them.
    fn finish(mut self, noun: &str, input: &Input) -> Result<Vec<Clue>, InputError> {
        let heading =
            self.heading.ok_or_else(|| input.ended_before(format_args!("\"{noun}s\"")))?;
        let size = self.size.unwrap_or(self.filled.max(1));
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

fn clue(line: Line) -> Result<Clue, InputError> {
    let mut runs = Vec::new();
    for word in fields(line).take_while(|word| !word.starts_with('#')) {
        let length = word.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
        if length.len() + 1 == word.len() && length.parse::<usize>().is_ok() {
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
