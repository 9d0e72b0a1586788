//! A file without TSPLIB's keys: a row of distances or a point for each city. Their number, the
//! matrix's two sizes and a heading may stand above them, and a name before each row.

use csp::puzzle::{InputError, Line, is_number};

use super::super::super::lines::{counts_up, is_damaged_pair};
use super::lines::{city_count, is_data};
use super::matrix::{distance, is_cell};
use super::metric::Point;
use super::points;
use super::units::Lengths;

/// What a spreadsheet puts between cells.
const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// The body of a plain file.
pub enum Plain {
    /// With the line of the first 0 off the diagonal, if there is one.
    Roads(Lengths, Option<usize>),
    Points(Vec<Point>),
}

/// The rows of a file, and what stands above them.
struct Table<'a> {
    count: Option<usize>,
    heading: Option<Line<'a>>,
    rows: Vec<Line<'a>>,
}

fn words(line: Line<'_>) -> Vec<&str> {
    line.without_comment().words().collect()
}

/// The line without its first cell.
fn after_label(line: Line<'_>) -> Line<'_> {
    let by_space = || line.text.trim_start().split_once(' ');
    Line { text: line.text.split_once(SEPARATORS).or_else(by_space).unwrap_or_default().1, ..line }
}

fn has_name(line: Line) -> bool {
    words(line).first().is_some_and(|word| word.contains(char::is_alphabetic) && !is_cell(word))
}

/// Whether the line is mostly distances or coordinates, after any name.
fn is_row(line: Line) -> bool {
    let words = words(if has_name(line) { after_label(line) } else { line });
    let cells = words.iter().filter(|word| is_cell(word)).count();
    is_data(line) || cells > 1 && 2 * cells > words.len()
}

/// Reads the lines, or gives `None` if they are all prose.
pub fn read(lines: &[Line]) -> Result<Option<Plain>, InputError> {
    let Some(mut table) = Table::find(lines)? else { return Ok(None) };
    table.remove_labels();
    let (cities, last) = (table.count.unwrap_or(table.rows.len()), lines[lines.len() - 1]);
    if let Some(extra) = table.rows.get(cities) {
        return Err(
            extra.expected(format_args!("the end, with {cities} cities"), extra.text.trim())
        );
    } else if table.rows.len() < cities {
        let expected = format!("row {} of {cities}", table.rows.len() + 1);
        return Err(InputError::expected(expected, "no more").at(last.number));
    }
    city_count(last, &cities.to_string())?;
    Ok(Some(if table.has_points()? { table.points()? } else { table.roads()? }))
}

impl<'a> Table<'a> {
    fn find(lines: &[Line<'a>]) -> Result<Option<Self>, InputError> {
        let size = lines.iter().position(|&line| is_data(line));
        let count = size.map_or(Ok(None), |at| stated_count(lines[at], &lines[at + 1..]))?;
        let has_numbers = |&line: &Line| words(line).into_iter().any(is_number);
        let (heading, mut rows) = match (size, count) {
            (Some(at), Some(_)) => match &lines[at + 1..] {
                [first, rest @ ..] if !is_row(*first) && has_name(*first) || names_axes(*first) => {
                    (Some(*first), rest)
                }
                rows => (None, rows),
            },
            _ => match lines.iter().position(|&line| is_row(line)) {
                Some(at) => (lines[..at].last().copied(), &lines[at..]),
                None => return Ok(None),
            },
        };
        let width = rows.first().map_or(0, |&first| words(first).len());
        let may_be_garbled = |line: &Line| {
            is_damaged_pair(*line) || has_numbers(line) && words(*line).len() <= width.min(2)
        };
        if let Some(line) = heading.filter(|line| count.is_none() && may_be_garbled(line)) {
            return Err(line.expected("the number of cities alone, or a row", line.text.trim()));
        }
        while let [before @ .., note] = rows
            && count.map_or(!is_row(*note) && !may_be_garbled(note), |count| before.len() >= count)
            && !(is_row(*note) && (is_data(*note) || words(*note).len() == width))
        {
            rows = before;
        }
        Ok(Some(Self { count, heading, rows: rows.to_vec() }))
    }

    /// Takes away names before the rows, and the numbers that a data frame puts around a matrix.
    fn remove_labels(&mut self) {
        if let [top, rows @ ..] = &self.rows[..]
            && rows.len() > 2
            && self.count.is_none_or(|count| count == rows.len())
            && words(*top).len() == rows.len()
            && counts_up(words(*top).into_iter())
            // A first row of distances may count up too, but then the next has an empty diagonal.
            && (cells(*top, 0, rows.len() + 1).is_err()
                || is_indented(*top) && !is_indented(after_label(rows[0])))
        {
            let firsts = rows.iter().filter_map(|row| row.words().next());
            let has_index = cells(rows[0], 0, rows.len() + 1).is_ok() && counts_up(firsts);
            let row = |&row| if has_index { after_label(row) } else { row };
            self.rows = rows.iter().map(row).collect();
        } else if self.rows.iter().filter(|&&row| has_name(row)).count() >= self.rows.len().max(2) {
            self.rows.iter_mut().for_each(|row| *row = after_label(*row));
        }
    }

    /// The length of the first row tells. With two or three cities it may fit a matrix too.
    fn has_points(&self) -> Result<bool, InputError> {
        let (first, cities) = (self.rows[0], self.rows.len());
        if self.heading.is_some_and(names_axes) {
            return Ok(true);
        }
        let is_short = matches!(words(first).len(), 2 | 3);
        if cells(first, 0, cities).is_err() {
            return Ok(is_short && (self.count.is_some() || words(first).len() == 2));
        }
        let diagonal = |at: usize| {
            let cell = cells(self.rows[at], at, cities).map_or("", |cells| cells[at]);
            cell.parse::<f64>().ok().filter(|&length| length.is_finite() && length != 0.0)
        };
        let is_even = (1..cities).all(|at| diagonal(at) == diagonal(0));
        let may_be_points = cities == words(first).len() && self.points().is_ok();
        if !is_even && (may_be_points || self.count.is_none() && cities == 3) {
            let message = "these rows may be points or distances; \
                           write \"x y\" or \"city x y\" above points, or 0 on a matrix's diagonal";
            return Err(InputError::new(message).at(first.number));
        }
        Ok(false)
    }

    fn points(&self) -> Result<Plain, InputError> {
        let is_latitude = |word: &str| ["lat", "latitude"].contains(&&*word.to_ascii_lowercase());
        if let Some(heading) = self.heading.filter(|line| line.words().any(is_latitude)) {
            let expected = "points in a plane (for the globe, TSPLIB has the type GEO)";
            return Err(heading.expected(expected, heading.text.trim()));
        }
        let rows: Vec<_> = self.rows.iter().map(|row| row.without_comment()).collect();
        match words(rows[0]).len() {
            3 if self.heading.is_none_or(names_axes) => points::numbered(&rows, 2),
            _ => points::bare(&rows),
        }
        .map(Plain::Points)
    }

    fn roads(&self) -> Result<Plain, InputError> {
        let (mut roads, mut zero) = (Vec::new(), None);
        for (from, &line) in self.rows.iter().enumerate() {
            let cells = cells(line, from, self.rows.len())?.into_iter().enumerate();
            let row = cells.map(|(to, cell)| distance(line, cell, from, to));
            let row = row.collect::<Result<Vec<_>, _>>()?;
            zero = zero.or(row.contains(&Some(0.0)).then_some(line.number));
            roads.push(row);
        }
        Ok(Plain::Roads(roads, zero))
    }
}

/// The number of cities, if `line` gives it alone, or twice above a matrix.
fn stated_count(line: Line, below: &[Line]) -> Result<Option<usize>, InputError> {
    let rows = || below.iter().filter(|&&row| is_row(row));
    let is = |word: &str, count: usize| word.parse() == Ok(count as f64);
    let is_pair = |row: &Line| words(*row).len() == 2;
    let is_zero = |row: usize| words(below[row]).get(row).is_some_and(|cell| is(cell, 0));
    match words(line)[..] {
        [count] => city_count(line, count).map(Some),
        [count, again] if count == again && !rows().all(is_pair) => {
            city_count(line, count).map(Some)
        }
        [count, width] if is(width, 2) && is(count, rows().count()) && rows().all(is_pair) => {
            if is(count, 2) && is_zero(0) && is_zero(1) {
                return Ok(Some(2));
            }
            let expected = "the number of cities alone, since this may be their number or a point";
            Err(line.expected(expected, line.text.trim()))
        }
        _ => Ok(None),
    }
}

fn names_axes(line: Line) -> bool {
    matches!(words(line)[..], [.., "x" | "X", "y" | "Y"])
}

fn is_indented(line: Line) -> bool {
    line.text.trim_start_matches('"').starts_with(SEPARATORS)
}

/// The line as row `from` of a matrix. Some of its cells may be empty.
fn cells(line: Line<'_>, from: usize, cities: usize) -> Result<Vec<&str>, InputError> {
    let mut words = words(line);
    // Without a comment, the tabs at the end are kept: they may stand between empty cells.
    let bare = line.without_comment().text;
    let text = if bare.len() == line.text.trim_end().len() {
        line.text
    } else {
        line.text.split('#').next().unwrap_or(bare)
    };
    let separator = SEPARATORS.into_iter().find(|&separator| text.contains(separator));
    let mut cells: Vec<_> =
        text.split(separator.unwrap_or(',')).map(|cell| cell.trim().trim_matches('"')).collect();
    // Empty cells at the end are padding, if the diagonal shows that the row is not indented.
    if cells.get(from).is_some_and(|&diagonal| matches!(diagonal, "" | "0" | "-")) {
        while cells.len() > cities && cells.pop_if(|cell| cell.is_empty()).is_some() {}
    }
    if words.len() == cities {
        Ok(words)
    } else if cells.len() == cities {
        Ok(cells)
    } else if words.len() + 1 == cities && cells.get(from) == Some(&"") {
        words.insert(from, "");
        Ok(words)
    } else {
        Err(InputError::expected(format!("{cities} distances"), words.len()).at(line.number))
    }
}
