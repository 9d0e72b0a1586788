//! Distances that are written out: one at a time, and as TSPLIB's explicit matrices.

use std::ops::Range;

use csp::puzzle::{Input, InputError, Line, is_number};

use super::lines::next_data;

const DISTANCE_LIMIT: i64 = 1_000_000_000_000;
/// What stands in place of a distance where there is no road.
const NO_ROAD: [&str; 5] = ["", "-", "∞", "inf", "infinity"];

/// The length of the road from each city to each other, if there is one.
pub type Distances = Vec<Vec<Option<i64>>>;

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
    pub fn read(self, input: &mut Input, cities: usize) -> Result<Distances, InputError> {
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

/// The length of a road, if there is one. The diagonal means nothing, and files fill it with
/// whatever they like.
pub fn distance(line: Line, word: &str, from: usize, to: usize) -> Result<Option<i64>, InputError> {
    let is_among = |marks: &[&str]| {
        marks.iter().any(|mark| word.trim_start_matches('+').eq_ignore_ascii_case(mark))
    };
    if word != "+" && is_among(&NO_ROAD)
        || from == to && (is_among(&["x", "nan", "-inf"]) || is_number(word))
    {
        return Ok(None);
    }
    line.integer(word, "a whole distance", -DISTANCE_LIMIT..=DISTANCE_LIMIT).map(Some)
}
