//! Tells the two layouts of an exact cover apart: [DLX](dlx), and a matrix of zeros and ones with a
//! row for each option and a column for each item.

use csp::puzzle::{Input, InputError};

use super::super::bit_matrix::{self, BitMatrix};
use super::super::lines::Lines;
use super::dlx::{self, Cover, ENTRY_LIMIT, ITEM_LIMIT};

const AMBIGUOUS: &str = "this may name items or be a row of zeros and ones; \
                         write \"|\" after items, or the columns' names above a matrix";

/// Reads the whole input as one problem.
pub fn read(input: &mut Input) -> Result<Cover, InputError> {
    let mut kept = Lines::default();
    while let Some(line) = input.next_filled_line()? {
        if line.words().next().is_some_and(|word| !word.starts_with('|')) {
            kept.push(line)?;
        }
    }
    let lines = kept.all();
    let Some(first) = lines.first() else {
        return Err(input.ended_before("a line that names the items"));
    };
    let rows = lines.iter().filter(|&&line| bit_matrix::is_row(line)).count();
    let ends_in_row = lines.last().is_some_and(|&line| bit_matrix::is_row(line));
    let matrix = (2 * rows > lines.len() || ends_in_row).then(|| bit_matrix::read(&lines));
    let (cover, numbers): (_, Vec<_>) = match (dlx::read(&lines), matrix) {
        (Ok(_), Some(Ok(matrix))) if matrix.rows.len() == lines.len() && is_meant(&matrix) => {
            // Two such rows have one cover either way.
            if (matrix.rows.len(), matrix.columns) != (2, 2) || matrix.rows[0].1.len() > 1 {
                return Err(InputError::new(AMBIGUOUS).at(first.number));
            }
            (cover_of(&matrix)?, Vec::new())
        }
        (Ok(cover), _) => (cover, lines[1..].iter().map(|line| line.number).collect()),
        (Err(_), Some(Ok(matrix))) => {
            (cover_of(&matrix)?, matrix.rows.iter().map(|row| row.0).collect())
        }
        (Err(_), Some(Err(error))) if 2 * rows > lines.len() => return Err(error),
        (Err(error), _) => return Err(error),
    };
    for (option, number) in cover.options.iter().zip(numbers) {
        if option.iter().all(|&(item, _)| item >= cover.primary) {
            input.warn(number, "an option without a primary item is ignored");
        }
    }
    Ok(cover)
}

/// Whether lines that read as DLX might as well be this matrix: nobody writes one with an empty column.
fn is_meant(matrix: &BitMatrix) -> bool {
    let is_used = |column| matrix.rows.iter().any(|(_, ones)| ones.contains(&column));
    (0..matrix.columns).all(is_used)
}

fn cover_of(matrix: &BitMatrix) -> Result<Cover, InputError> {
    let entries: usize = matrix.rows.iter().map(|(_, ones)| ones.len()).sum();
    if matrix.columns > ITEM_LIMIT || entries > ENTRY_LIMIT {
        let limits = format!("at most {ITEM_LIMIT} columns and {ENTRY_LIMIT} ones");
        return Err(InputError::expected(limits, "more"));
    }
    let name = |column: usize| match matrix.names.get(column) {
        Some(&name) => name.to_owned(),
        None => (column + 1).to_string(),
    };
    let option = |(_, ones): &(_, Vec<usize>)| ones.iter().map(|&item| (item, None)).collect();
    Ok(Cover {
        items: (0..matrix.columns).map(name).collect(),
        primary: matrix.columns,
        colours: Vec::new(),
        options: matrix.rows.iter().map(option).collect(),
    })
}
