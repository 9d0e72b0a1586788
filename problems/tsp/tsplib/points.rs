//! Lists of cities' coordinates.

use csp::puzzle::{Input, InputError, Line};

use super::super::super::lines::Lines;
use super::commas;
use super::lines::next_data;
use super::metric::Point;

const COORDINATE_LIMIT: f64 = 1e11;

/// Reads a section that has a number and coordinates for each city.
pub fn read_section(
    input: &mut Input,
    cities: usize,
    axes: usize,
) -> Result<Vec<Point>, InputError> {
    let mut lines = Lines::default();
    for count in 1..=cities {
        lines.push(next_data(input, &format!("city {count} of {cities}"))?)?;
    }
    numbered(&commas::to_points(lines)?.all(), axes)
}

/// Reads a city's number and coordinates from each line. The numbers start at 1, or else at 0.
pub fn numbered(lines: &[Line], axes: usize) -> Result<Vec<Point>, InputError> {
    let (cities, mut points) = (lines.len(), vec![None; lines.len() + 1]);
    for &line in lines {
        let words: Vec<&str> = line.words().collect();
        if words.len() != 1 + axes {
            let expected = format!("a city's number and {axes} coordinates");
            return Err(line.expected(expected, line.text.trim()));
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

/// Reads two coordinates from each line.
pub fn bare(lines: &[Line]) -> Result<Vec<Point>, InputError> {
    let read = |&line: &Line| match line.words().collect::<Vec<_>>()[..] {
        [x, y] => point(line, &[x, y]),
        _ => Err(line.expected("2 coordinates", line.text.trim())),
    };
    lines.iter().map(read).collect()
}

fn point(line: Line, words: &[&str]) -> Result<Point, InputError> {
    let mut point = Point::default();
    for (coordinate, word) in point.iter_mut().zip(words) {
        *coordinate = line.real(word, "a coordinate", COORDINATE_LIMIT)?;
    }
    Ok(point)
}
