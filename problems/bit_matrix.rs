//! A matrix of zeros and ones. Titles, its sizes and its columns' names may stand above it, and a
//! label before each row.

use std::collections::{BTreeMap, HashSet};

use csp::puzzle::{InputError, Line, is_number, plural};

use super::lines::counts_up;

pub struct BitMatrix<'a> {
    pub columns: usize,
    /// Empty if the file gives none.
    pub names: Vec<&'a str>,
    /// Each row's line, and the columns of its ones.
    pub rows: Vec<(usize, Vec<usize>)>,
}

fn words(line: Line<'_>) -> impl Iterator<Item = &str> + Clone {
    line.without_comment().words()
}

fn bit(word: &str) -> Option<bool> {
    match word.parse::<f64>() {
        Ok(0.0) => Some(false),
        Ok(1.0) => Some(true),
        _ => None,
    }
}

/// Whether the line is zeros and ones, but for a label.
pub fn is_row(line: Line) -> bool {
    let label = usize::from(words(line).nth(1).is_some());
    words(line).next().is_some() && words(line).skip(label).all(|word| bit(word).is_some())
}

/// Reads the lines as one matrix.
pub fn read<'a>(lines: &[Line<'a>]) -> Result<BitMatrix<'a>, InputError> {
    let mut lines: Vec<_> =
        lines.iter().copied().filter(|&it| words(it).next().is_some()).collect();
    while lines.pop_if(|note| !words(*note).any(is_number)).is_some() {}
    let mut widths = BTreeMap::<usize, usize>::new();
    for &line in lines.iter().filter(|&&line| is_row(line)) {
        *widths.entry(words(line).count()).or_default() += 1;
    }
    let usual = widths.into_iter().max_by_key(|&(_, rows)| rows).map(|(width, _)| width);
    let width = usual.ok_or_else(|| InputError::expected("rows of zeros and ones", "none"))?;
    let is_whole_row = |&line: &Line| is_row(line) && words(line).count() == width;
    let (above, rows) = lines.split_at(lines.iter().position(is_whole_row).unwrap_or(0));
    let firsts = rows.iter().filter_map(|&line| words(line).next());
    let has_labels =
        !firsts.clone().any(is_number) || width > 1 && rows.len() > 2 && counts_up(firsts);
    let labels = usize::from(has_labels);
    let row = |&line: &Line| Ok((line.number, ones(line, labels, width - labels)?));
    let gap = rows.iter().find(|line| line.text.split([',', ';', '\t']).any(str::is_empty));
    let rows = rows.iter().map(row).collect::<Result<Vec<_>, InputError>>()?;
    // Empty cells are padding only where zeros are written out.
    if let Some(line) = gap.filter(|_| rows.iter().all(|row| row.1.len() == width - labels)) {
        return Err(line.expected("0 or 1 in every cell", line.text));
    }
    let mut matrix = BitMatrix { columns: width - labels, names: Vec::new(), rows };
    above.iter().try_for_each(|&line| matrix.read_heading(line, labels))?;
    Ok(matrix)
}

fn ones(line: Line, labels: usize, columns: usize) -> Result<Vec<usize>, InputError> {
    let (mut ones, mut found) = (Vec::new(), 0);
    for word in words(line).skip(labels) {
        ones.extend(bit(word).ok_or_else(|| line.expected("0 or 1", word))?.then_some(found));
        found += 1;
    }
    if found != columns {
        return Err(InputError::expected(plural(columns, "column"), found).at(line.number));
    }
    Ok(ones)
}

impl<'a> BitMatrix<'a> {
    /// Takes note of a line above the rows, which must not be a garbled one.
    fn read_heading(&mut self, line: Line<'a>, labels: usize) -> Result<(), InputError> {
        let all: Vec<_> = words(line).collect();
        let (rows, columns) = (self.rows.len(), self.columns);
        let names = &all[usize::from(all.len() == columns + 1).min(labels)..];
        let is_data = 2 * all.iter().filter(|word| is_number(word)).count() > all.len();
        let size = |word| line.integer(word, "a size", 0..=usize::MAX).ok();
        match all.iter().copied().map(size).collect::<Vec<_>>()[..] {
            [Some(count)] if count == rows => {}
            [Some(a), Some(b)] if [(a, b), (b, a)].contains(&(rows, columns)) => {}
            _ if is_data && !(names.len() == columns && counts_up(names.iter().copied())) => {
                let expected = format!("the sizes {rows} {columns}, or {columns} zeros and ones");
                return Err(line.expected(expected, line.text));
            }
            _ if names.len() == columns && HashSet::<_>::from_iter(names).len() == columns => {
                self.names = names.to_vec();
            }
            _ => {}
        }
        Ok(())
    }
}
