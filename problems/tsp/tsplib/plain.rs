//! What follows a bare number of cities: a row of distances for each, or a point for each.

use csp::puzzle::{Input, InputError};

use super::lines::next_data;
use super::matrix::{Distances, distance};
use super::metric::Point;
use super::points;

/// What a spreadsheet puts between cells.
const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// The body of a plain file.
pub enum Plain {
    Roads(Distances),
    Points(Vec<Point>),
}

/// The length of the first row tells which it is. With two or three cities it may fit both, and is
/// then a matrix's unless a heading `x y` stands above it.
pub fn read(input: &mut Input, cities: usize) -> Result<Plain, InputError> {
    let first = next_data(input, &format!("row 1 of {cities}"))?;
    let words: Vec<_> = first.words().map(str::to_ascii_lowercase).collect();
    let has_heading = matches!(&words[..], [.., x, y] if x == "x" && y == "y");
    let is_matrix = !has_heading && cells(input, 0, cities).is_ok();
    if !has_heading {
        input.unread_line();
    }
    match words.len() {
        2 if !is_matrix => points::read_bare(input, cities).map(Plain::Points),
        3 if !is_matrix => points::read_numbered(input, cities, 2).map(Plain::Points),
        _ => read_roads(input, cities).map(Plain::Roads),
    }
}

/// Reads a row for each city, in which 0 too means that there is no road.
fn read_roads(input: &mut Input, cities: usize) -> Result<Distances, InputError> {
    let (mut roads, mut diagonal) = (Vec::new(), Vec::new());
    for from in 0..cities {
        next_data(input, &format!("row {} of {cities}", from + 1))?;
        let (line, cells) = (input.last_line(), cells(input, from, cities)?);
        diagonal.push(cells[from].to_owned());
        let road = |(to, cell)| Ok(distance(line, cell, from, to)?.filter(|&length| length != 0));
        roads.push(cells.into_iter().enumerate().map(road).collect::<Result<_, InputError>>()?);
    }
    if cities <= 3 && diagonal.iter().any(|cell| *cell != diagonal[0]) {
        let warning = "these rows are taken for distances; if they are points, write \"x y\" or \"city x y\" above them";
        input.warn(input.last_line().number, warning);
    }
    Ok(roads)
}

/// The line just read as row `from` of a matrix. Some of its cells may be empty.
fn cells(input: &Input, from: usize, cities: usize) -> Result<Vec<&str>, InputError> {
    let line = input.untrimmed_line();
    let mut words: Vec<_> = line.without_comment().words().collect();
    let text = match line.text.split_once('#') {
        // A spreadsheet's error, such as #N/A, fills a cell and is no comment.
        Some((before, _)) if !before.ends_with([',', ';']) => before,
        _ => line.text,
    };
    let separator = SEPARATORS.into_iter().find(|&separator| text.contains(separator));
    let mut cells: Vec<_> =
        text.split(separator.unwrap_or(',')).map(|cell| cell.trim().trim_matches('"')).collect();
    // Empty cells at the end are padding, if the diagonal shows that the row is not indented.
    if cells.get(from).is_some_and(|&diagonal| matches!(diagonal, "" | "0" | "-")) {
        while cells.len() > cities && cells.pop_if(|cell| cell.is_empty()).is_some() {}
    }
    if words.len() == cities {
        Ok(words)
    } else if cells.len() == cities {
        Ok(cells)
    } else if words.len() + 1 == cities && cells.get(from) == Some(&"") {
        words.insert(from, "");
        Ok(words)
    } else {
        Err(InputError::expected(format!("{cities} distances"), words.len()).at(line.number))
    }
}
