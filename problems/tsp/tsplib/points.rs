//! Lists of cities' coordinates.

use csp::puzzle::{Input, InputError, Line};

use super::lines::next_data;
use super::metric::Point;

const COORDINATE_LIMIT: f64 = 1e11;

/// Reads a number and coordinates for each city. The numbers start at 1, or else at 0.
pub fn read_numbered(
    input: &mut Input,
    cities: usize,
    axes: usize,
) -> Result<Vec<Point>, InputError> {
    let mut points = vec![None; cities + 1];
    for count in 1..=cities {
        let line = next_data(input, &format!("city {count} of {cities}"))?;
        let words: Vec<&str> = line.words().collect();
        if words.len() != 1 + axes {
            let expected = format!("a city's number and {axes} coordinates");
            return Err(line.expected(expected, line.text));
        }
        let numbers =
            usize::from(points[cities].is_some())..=cities - usize::from(points[0].is_some());
        let city = line.integer(words[0], "a city", numbers)?;
        if points[city].replace(point(line, &words[1..])?).is_some() {
            return Err(InputError::new(format!("city {city} comes twice")).at(line.number));
        }
    }
    Ok(points.into_iter().flatten().collect())
}

/// Reads two coordinates for each city.
pub fn read_bare(input: &mut Input, cities: usize) -> Result<Vec<Point>, InputError> {
    let read = |count| {
        let line = next_data(input, &format!("city {count} of {cities}"))?;
        match line.words().collect::<Vec<_>>()[..] {
            [x, y] => point(line, &[x, y]),
            _ => Err(line.expected("2 coordinates", line.text)),
        }
    };
    (1..=cities).map(read).collect()
}

fn point(line: Line, words: &[&str]) -> Result<Point, InputError> {
    let mut point = Point::default();
    for (coordinate, word) in point.iter_mut().zip(words) {
        *coordinate = line.real(word, "a coordinate", COORDINATE_LIMIT)?;
    }
    Ok(point)
}
