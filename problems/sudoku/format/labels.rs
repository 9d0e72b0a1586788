//! The numbers or letters that name a grid's rows and columns. They look like cells, and are told
//! apart by counting up, and by being one row or column too many.

use csp::puzzle::{Input, InputError, Line};

use super::classify::{Kind, classify};
use super::lines::{LOOKAHEAD, Lines};
use super::row::{Row, tokens};
use super::shape::Shape;

/// The rank of the letter A, which no number in a label reaches.
const FIRST_LETTER: usize = 1000;

/// Where a label such as `3`, `r3` or `C` stands in its sequence.
fn rank(label: &str) -> Option<usize> {
    match label.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => {
            Some(FIRST_LETTER + usize::from(letter.to_ascii_uppercase() - b'A'))
        }
        _ => label.trim_start_matches(['r', 'R']).parse::<u8>().ok().map(usize::from),
    }
}

fn is_first(rank: &usize) -> bool {
    matches!(*rank, 0 | 1 | FIRST_LETTER)
}

/// A row with a label before it.
struct Labelled {
    rank: usize,
    /// The length of the label, with the divider after it.
    length: usize,
    cells: usize,
}

fn labelled(line: Line<'_>, side: Option<usize>) -> Option<Labelled> {
    let label = tokens(line.text).next()?;
    let rank = rank(&line.text[label.clone()])?;
    let length = label.end + line.text[label.end..].chars().next()?.len_utf8();
    match classify(Line { text: &line.text[length..], ..line }, side) {
        Kind::Cells(row) => Some(Labelled { rank, length, cells: row.len() }),
        _ => None,
    }
}

/// Takes the labels off a grid that starts `start` lines ahead, and says whether it has any.
pub fn strip_rows(lines: &mut Lines, start: usize, input: &mut Input) -> Result<bool, InputError> {
    let first = lines.peek(start, input)?.and_then(|line| labelled(line, None));
    let Some(first) = first.filter(|row| is_first(&row.rank) && Shape::usual(row.cells).is_some())
    else {
        return Ok(false);
    };
    let side = first.cells;
    let mut labels = Vec::new();
    for distance in start..LOOKAHEAD {
        let Some(line) = lines.peek(distance, input)? else { break };
        match (labelled(line, Some(side)), classify(line, Some(side + 1))) {
            (_, kind) if kind.is_filler() => {}
            // One more such line makes a larger grid, whose first column happens to count up.
            (_, Kind::Cells(row)) if labels.len() == side && row.len() == side + 1 => {
                return Ok(false);
            }
            (Some(row), _) if row.cells == side && row.rank == first.rank + labels.len() => {
                labels.push((distance, row.length));
            }
            _ => break,
        }
    }
    let is_grid = labels.len() == side;
    if is_grid {
        labels.into_iter().for_each(|(distance, length)| lines.cut_start(distance, length));
    }
    Ok(is_grid)
}

/// Whether `row`, the current line, names the columns of a grid below it.
pub fn names_columns(row: &Row, lines: &mut Lines, input: &mut Input) -> Result<bool, InputError> {
    let labels = (0..row.len()).map(|cell| row.cell(cell)).filter(|label| !label.trim().is_empty());
    let ranks: Vec<_> = labels.map(rank).collect();
    let side = ranks.len();
    let first = ranks.first().copied().flatten().filter(is_first);
    let counts_up =
        first.is_some_and(|first| ranks.into_iter().eq((first..first + side).map(Some)));
    if !counts_up || Shape::usual(side).is_none() {
        return Ok(false);
    }
    // A line may be drawn between the names and the first row.
    if strip_rows(lines, 1, input)? || strip_rows(lines, 2, input)? {
        return Ok(true);
    }
    let is_row = |kind: &&Kind| matches!(kind, Kind::Cells(row) if row.len() == side);
    Ok(lines.following(side + 1, Some(side), input)?.iter().take_while(is_row).count() == side)
}
