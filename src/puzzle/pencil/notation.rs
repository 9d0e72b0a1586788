//! The one reader for grids of words.

use super::rows::{LONGEST_SIDE, Row, Words, split};
use super::{Grid, PuzzLink};
use crate::puzzle::{Input, InputError, Line, Puzzle, Task, number, plural};

/// How one kind of puzzle is written: a line for each row, and a word for each cell.
///
/// - A first line may give the rows and the columns, as `5 7` or `5x7`. Each may be up to 200.
/// - Words stand between spaces, or in the cells of a spreadsheet, where one may be empty. Words of
///   one character need nothing between them.
/// - A blank line, a size or an address starts another puzzle.
/// - A line that starts with `#` or `//` is a comment, unless it reads as a row. A title above
///   a grid is passed over with a warning.
///
/// ```
/// use csp::puzzle::{Input, Notation, is_blank, whole_number};
///
/// const DIGITS: Notation<Option<i64>> = Notation {
///     expected: "a digit or -",
///     parse: |word| if is_blank(word) { Some(None) } else { whole_number(word, 0..=9).map(Some) },
///     address: None,
/// };
/// let clues = DIGITS.read(&mut Input::from_text("1 - 3\n- - 6"))?.unwrap();
/// assert_eq!((clues.grid.rows, clues.cells[5]), (2, Some(6)));
/// # Ok::<(), csp::puzzle::InputError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Notation<T> {
    /// What a word may be, for errors: "a number from 0 to 4, or -".
    pub expected: &'static str,
    /// What a word means, if anything.
    pub parse: fn(&str) -> Option<T>,
    /// How a puzz.link address holds the same words, if a line may be one.
    pub address: Option<PuzzLink>,
}

/// What is printed in the cells of one puzzle.
#[derive(Clone, Debug)]
pub struct Clues<T> {
    /// Its shape.
    pub grid: Grid,
    /// What the word in each cell means.
    pub cells: Vec<T>,
    /// The line on which it starts.
    pub line: usize,
    /// The line of each row.
    lines: Vec<usize>,
}

impl<T> Clues<T> {
    /// The error for a cell that makes no sense beside the others, with its name and its line.
    pub fn fault(&self, cell: usize, message: &str) -> InputError {
        let line = self.lines[self.grid.place(cell).0];
        InputError::new(format_args!("{} {message}", self.grid.name(cell))).at(line)
    }
}

/// Whether a word is a usual sign for a cell without a clue: `-`, `.`, `_`, `·`, or nothing at all.
pub fn is_blank(word: &str) -> bool {
    matches!(word, "" | "-" | "." | "_" | "·")
}

/// A word as a number in the range. `3.0` is one, and `03` is not, since that may be two cells.
pub fn whole_number(word: &str, range: std::ops::RangeInclusive<i64>) -> Option<i64> {
    let is_plain = matches!(word.as_bytes(), [b'0'] | [b'0', b'.', ..] | [b'1'..=b'9', ..]);
    let number = number::integer(word).filter(|_| is_plain && !word.ends_with('.'))?;
    number.try_into().ok().filter(|number| range.contains(number))
}

impl<T: 'static> Notation<T> {
    /// The next puzzle's clues, or `None` at the end of the input.
    pub fn read(&self, input: &mut Input) -> Result<Option<Clues<T>>, InputError> {
        let is_word = &|word: &str| (self.parse)(word).is_some();
        let reader = Reader { expected: self.expected, is_word, address: self.address };
        Ok(reader.read(input)?.map(|(line, Words { grid, words, lines })| {
            let cells = words.iter().filter_map(|word| (self.parse)(word)).collect();
            Clues { grid, cells, line, lines }
        }))
    }

    /// The task of solving each puzzle of the input, which `puzzle` makes from its clues.
    pub fn solve_each<P: Puzzle>(
        self,
        input: &mut Input,
        puzzle: fn(Clues<T>) -> Result<P, InputError>,
    ) -> Result<Task, InputError> {
        let mut last = None;
        let mut next = move |input: &mut Input| {
            let Some(clues) = self.read(input)? else { return Ok(None) };
            let is_bare = clues.lines[0] == clues.line && clues.lines.get(1) != Some(&clues.line);
            if last.replace(clues.grid).is_some_and(|last| is_bare && may_be_one(last, clues.grid))
            {
                input
                    .warn(clues.line, "read as another puzzle, since a blank line comes before it");
            }
            puzzle(clues).map(Some)
        };
        let first = next(input)?.ok_or_else(|| input.ended_before("a grid"))?;
        Ok(Task::solve_each(first, next))
    }
}

/// A [`Notation`] without its type.
pub(super) struct Reader<'a> {
    pub(super) expected: &'static str,
    pub(super) is_word: &'a dyn Fn(&str) -> bool,
    address: Option<PuzzLink>,
}

impl Reader<'_> {
    /// The next puzzle's first line, and its words.
    fn read(&self, input: &mut Input) -> Result<Option<(usize, Words)>, InputError> {
        let first = loop {
            match self.next_row(input)? {
                Some(row) if row.is_gap() => {}
                Some(row) if self.is_title(&row) => {
                    input.warn(row.number, "passed over as a title")
                }
                Some(row) => break row,
                None => return Ok(None),
            }
        };
        let line = first.number;
        if PuzzLink::is_address(&first.text) {
            let Some(address) = self.address else {
                return Err(first.line().expected("a grid", first.line().text));
            };
            return Ok(Some((line, address.decode(first.line(), self, input)?)));
        }
        let size = size_in(first.line());
        let rows = self.gather(input, first, size)?;
        let words = match size {
            _ if rows.iter().all(|row| row.line().text.is_empty()) => return self.read(input),
            None => split(&rows, None, self).map(Words::unpadded),
            // Two numbers may also be the first row of a narrow grid.
            Some(size) => self.sized(&rows, size, input).or_else(|error| {
                split(&rows, None, self).ok().filter(|_| rows.len() > 1).ok_or(error)
            }),
        };
        Ok(Some((line, words?)))
    }

    /// Whether a line is prose: it has three letters in a row, and is no address and no row.
    fn is_title(&self, row: &Row) -> bool {
        let (line, is_letter) = (row.line(), |character: char| character.is_alphabetic());
        let cells = line.words().filter(|word| (self.is_word)(word)).count();
        line.text.split(|character| !is_letter(character)).any(|run| run.chars().count() >= 3)
            && 2 * cells <= line.words().count()
            && !PuzzLink::is_address(line.text)
            && split(std::slice::from_ref(row), None, self).is_err()
    }

    /// The next line that is no comment.
    fn next_row(&self, input: &mut Input) -> Result<Option<Row>, InputError> {
        while input.next_line()?.is_some() {
            let Line { number, text } = input.untrimmed_line();
            let row = Row { number, text: text.to_owned() };
            let is_marked = ["#", "//", "```"].iter().any(|mark| row.line().text.starts_with(mark));
            if !is_marked || split(std::slice::from_ref(&row), None, self).is_ok() {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    /// The lines of one puzzle, from its first, which may hold its size.
    fn gather(
        &self,
        input: &mut Input,
        first: Row,
        size: Option<Grid>,
    ) -> Result<Vec<Row>, InputError> {
        let mut rows = vec![first];
        // A blank line after the first row, and after no other, cannot end a puzzle.
        let (mut is_spaced, mut gaps) = (false, 0);
        while let Some(row) = self.next_row(input)? {
            let is_full = size.map(|size| rows.len() > size.rows);
            if row.is_gap() {
                (is_spaced, gaps) = (is_spaced || rows.len() == 1, gaps + 1);
                match is_full {
                    Some(false) => continue,
                    None if is_spaced && gaps == 1 => continue,
                    _ => break,
                }
            }
            let is_narrow = || rows.last().is_some_and(|last| last.line().words().count() == 2);
            let follows = is_full == Some(true) || (size.is_none() && gaps > 0);
            let is_next_size = size_in(row.line()).is_some_and(|next| {
                follows && (!is_narrow() || size.is_some_and(|size| size.columns == next.columns))
            });
            if is_next_size || PuzzLink::is_address(&row.text) {
                input.unread_line();
                break;
            } else if rows.len() > LONGEST_SIDE {
                return Err(row
                    .line()
                    .expected(format_args!("at most {LONGEST_SIDE} rows"), &row.text));
            }
            rows.push(row);
            gaps = 0;
        }
        Ok(rows)
    }

    /// The words of the rows after the first, which holds their size.
    fn sized(&self, rows: &[Row], size: Grid, input: &Input) -> Result<Words, InputError> {
        if size.rows.max(size.columns) > LONGEST_SIDE {
            let expected = format!("rows and columns from 1 to {LONGEST_SIDE}");
            return Err(rows[0].line().expected(expected, rows[0].line().text));
        }
        let expected = format!("{}, as line {} says", plural(size.rows, "row"), rows[0].number);
        if rows.len() == 1 {
            return Err(input.ended_before(expected));
        }
        let words = split(&rows[1..], Some(size.columns), self)?;
        match words.lines.get(size.rows).or(words.lines.last()) {
            Some(&line) if words.grid != size => {
                Err(InputError::expected(expected, words.grid.rows).at(line))
            }
            _ => Ok(words),
        }
    }
}

/// Whether two grids look like the parts of one.
fn may_be_one(upper: Grid, lower: Grid) -> bool {
    upper.columns == lower.columns
        && (upper.rows != lower.rows || upper.rows + lower.rows <= upper.columns)
}

/// The rows and the columns, if a line is two numbers that could be those.
fn size_in(line: Line) -> Option<Grid> {
    let words = line.words().flat_map(|word| word.split(['x', 'X', '×']));
    let mut numbers =
        words.filter(|word| !word.is_empty()).map(|it| whole_number(it, 1..=i64::MAX));
    let (rows, columns) = (numbers.next()??.try_into().ok()?, numbers.next()??.try_into().ok()?);
    numbers.next().is_none().then_some(Grid { rows, columns })
}
