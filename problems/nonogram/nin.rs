//! Nonograms without keys. The `.nin` format is a line `WIDTH HEIGHT`, the rows' clues and then the
//! columns'. The `.mk` format gives the height first, and has a line `#` after the rows.
//!
//! Blank lines are spacing, so the clue of an empty line must be `0`.

use csp::puzzle::{Input, InputError, Line, is_number};

use super::clues::{Clues, SIDE_LIMIT, clue, fields};

/// Whether the line is two numbers.
pub fn is_size(line: Line) -> bool {
    let words = || fields(line.without_comment());
    words().count() == 2 && words().all(is_number)
}

/// Reads the rest of the input as one nonogram, whose [size](is_size) is on the line just read.
pub fn read(input: &mut Input) -> Result<Clues, InputError> {
    let line = input.last_line();
    let sides =
        fields(line.without_comment()).map(|word| line.integer(word, "a size", 1..=SIDE_LIMIT));
    let sides: Vec<usize> = sides.collect::<Result<_, _>>()?;
    let (first, second) = (sides[0], sides[1]);
    let (mut clues, mut height) = (Vec::new(), second);
    while let Some(line) = input.next_filled_line()? {
        let is_full = clues.len() == first + second;
        match fields(line).next() {
            Some("#") if clues.len() == first && fields(line).count() == 1 => height = first,
            Some(word) if is_full && is_number(word) => {
                return Err(
                    InputError::expected(format!("{} clues", clues.len()), "more").at(line.number)
                );
            }
            Some(word) if !is_full && !word.starts_with('#') => clues.push(clue(line)?),
            _ => {}
        }
    }
    if clues.len() < first + second {
        let (next, all) = (clues.len() + 1, first + second);
        return Err(input.ended_before(format_args!("clue {next} of {all} (an empty line's is 0)")));
    }
    let columns = clues.split_off(height);
    Ok(Clues { rows: clues, columns })
}
