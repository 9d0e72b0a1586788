//! Distances that are written out: one at a time, and as TSPLIB's explicit matrices.

use std::ops::Range;

use csp::puzzle::{Input, InputError, Line, is_number};

use super::lines::next_data;
use super::units::{DISTANCE_LIMIT, Lengths};

/// What stands in place of a distance where there is no road.
const NO_ROAD: [&str; 5] = ["", "-", "∞", "inf", "infinity"];
/// What else files put on the diagonal.
const DIAGONAL: [&str; 3] = ["x", "nan", "-inf"];

/// The part of a matrix that a file lists, row by row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    Full,
    Upper { diagonal: bool },
    Lower { diagonal: bool },
}

impl Layout {
    /// A triangle listed by columns is the other triangle listed by rows.
    pub fn named(name: &str) -> Option<Self> {
        let diagonal = name.contains("DIAG");
        match name.replacen("_DIAG", "", 1).as_str() {
            "FULL_MATRIX" => Some(Self::Full),
            "UPPER_ROW" | "LOWER_COL" => Some(Self::Upper { diagonal }),
            "LOWER_ROW" | "UPPER_COL" => Some(Self::Lower { diagonal }),
            _ => None,
        }
    }

    fn columns(self, row: usize, cities: usize) -> Range<usize> {
        match self {
            Self::Full => 0..cities,
            Self::Upper { diagonal } => row + usize::from(!diagonal)..cities,
            Self::Lower { diagonal } => 0..row + usize::from(diagonal),
        }
    }

    /// Reads an `EDGE_WEIGHT_SECTION`, whose lines may break anywhere.
    pub fn read(self, input: &mut Input, cities: usize) -> Result<Lengths, InputError> {
        let mut distances = vec![vec![None; cities]; cities];
        let mut places =
            (0..cities).flat_map(|row| self.columns(row, cities).map(move |column| (row, column)));
        let wanted: usize = (0..cities).map(|row| self.columns(row, cities).len()).sum();
        let mut found = 0;
        while found < wanted {
            let expected = format!("distance {} of {wanted}", found + 1);
            let line = next_data(input, &expected)?;
            for word in line.words() {
                let (from, to) = places.next().ok_or_else(|| {
                    line.expected(format_args!("no more than {wanted} distances"), word)
                })?;
                distances[from][to] = distance(line, word, from, to)?;
                if self != Self::Full {
                    distances[to][from] = distances[from][to];
                }
                found += 1;
            }
        }
        Ok(distances)
    }
}

fn is_among(word: &str, marks: &[&str]) -> bool {
    word != "+" && marks.iter().any(|mark| word.trim_start_matches('+').eq_ignore_ascii_case(mark))
}

/// Whether the word may stand in a matrix.
pub fn is_cell(word: &str) -> bool {
    is_number(word) || is_among(word, &NO_ROAD) || is_among(word, &DIAGONAL)
}

/// The length of a road, if there is one. The diagonal means nothing, and files fill it with
/// whatever they like.
pub fn distance(line: Line, word: &str, from: usize, to: usize) -> Result<Option<f64>, InputError> {
    if is_among(word, &NO_ROAD) || from == to && is_cell(word) {
        return Ok(None);
    }
    line.real(word, "a distance", DISTANCE_LIMIT).map(Some)
}
