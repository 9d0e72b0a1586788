//! Distances that are written out: TSPLIB's explicit matrices, and the plain matrix of roads.

use std::ops::Range;

use csp::puzzle::{Input, InputError, Line};

use super::{CITY_LIMIT, Distances, next_data};

const DISTANCE_LIMIT: i64 = 1_000_000_000_000;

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
            next_data(input, &expected, |line| {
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
                Ok(())
            })?;
        }
        Ok(distances)
    }
}

/// The diagonal means nothing, and files fill it with whatever they like.
fn distance(line: Line, word: &str, from: usize, to: usize) -> Result<Option<i64>, InputError> {
    if from == to && (matches!(word, "-" | "x" | "X" | "∞") || word.parse::<f64>().is_ok()) {
        return Ok(None);
    }
    line.integer(word, "a whole distance", -DISTANCE_LIMIT..=DISTANCE_LIMIT).map(Some)
}

pub fn city_count(line: Line, word: &str) -> Result<usize, InputError> {
    line.integer(word, "a number of cities", 2..=CITY_LIMIT)
}

/// Reads a row for each city, in which 0 means that there is no road.
pub fn read_roads(input: &mut Input, cities: usize) -> Result<Distances, InputError> {
    let row = |line: Line, from: usize| {
        let mut words: Vec<_> = line.words().collect();
        let diagonal = line.text.split([',', ';']).nth(from);
        if words.len() + 1 == cities && diagonal.is_some_and(|field| field.trim().is_empty()) {
            words.insert(from, "-");
        }
        if words.len() != cities {
            return Err(
                InputError::expected(format!("{cities} distances"), words.len()).at(line.number)
            );
        }
        let road = |(to, word)| Ok(distance(line, word, from, to)?.filter(|&length| length != 0));
        words.into_iter().enumerate().map(road).collect()
    };
    (0..cities)
        .map(|from| {
            next_data(input, &format!("row {} of {cities}", from + 1), |line| row(line, from))
        })
        .collect()
}
