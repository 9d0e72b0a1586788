//! Travelling salesman problems: TSPLIB files of type TSP or ATSP, or a number of cities followed
//! by a matrix in which 0 means that there is no road.

mod matrix;
mod metric;

use csp::puzzle::{Input, InputError, Line};

use self::matrix::Layout;
use self::metric::{Metric, Point};

const CITY_LIMIT: usize = 2000;
const COORDINATE_LIMIT: f64 = 1e11;

/// The length of the road from each city to each other, if there is one.
pub type Distances = Vec<Vec<Option<i64>>>;

/// Cities, numbered from 0, and the roads between them.
#[derive(Debug, PartialEq)]
pub struct Cities {
    /// How far apart they are.
    pub distances: Distances,
    /// Where to draw each, towards the east and the north.
    pub positions: Option<Vec<(f64, f64)>>,
    /// The pairs of cities that the tour must visit one after the other.
    pub fixed_roads: Vec<(usize, usize)>,
    /// Whether those must be taken in the direction given, as in an ATSP.
    pub one_way: bool,
}

/// What has been read so far.
#[derive(Default)]
struct Reader {
    cities: Option<usize>,
    metric: Option<(Metric, usize)>,
    layout: Option<Layout>,
    distances: Option<Distances>,
    coordinates: Option<Vec<Point>>,
    display: Option<Vec<Point>>,
    one_way: bool,
    fixed_roads: Vec<(usize, usize)>,
}

/// Reads the whole input as one problem.
pub fn read(input: &mut Input) -> Result<Cities, InputError> {
    let mut reader = Reader::default();
    while let Some(line) = input.next_filled_line()? {
        let line = line.without_comment();
        let (key, value) = key_and_value(line);
        if key == "EOF" {
            expect_no_more_data(input)?;
        } else if key.ends_with("_SECTION") {
            if value.parse::<f64>().is_ok() {
                return Err(line.expected("the section's data on the lines below its name", &value));
            }
            let number = line.number;
            reader.read_section(input, &key, number)?;
        } else if !is_data(line) && reader.cities.is_none_or(|last| key != (last + 1).to_string()) {
            reader.read_specification(line, &key, &value)?;
        } else if reader.cities.is_none() && line.words().count() == 1 {
            let cities = *reader.cities.insert(matrix::city_count(line, &key)?);
            reader.distances = Some(matrix::read_roads(input, cities)?);
        } else {
            let expected = match reader.cities {
                None => "a TSPLIB header, or the number of cities alone".to_owned(),
                Some(cities) => format!("a section's name or the end, with {cities} cities"),
            };
            return Err(line.expected(expected, line.text));
        }
    }
    reader.finish(input)
}

/// Notes may follow `EOF`, but cities there would be lost.
fn expect_no_more_data(input: &mut Input) -> Result<(), InputError> {
    while let Some(line) = input.next_filled_line()? {
        if is_data(line) {
            return Err(line.expected("no data after EOF", line.text));
        }
    }
    Ok(())
}

/// A line's first two words, in capitals.
fn key_and_value(line: Line) -> (String, String) {
    let words =
        line.words().flat_map(|word| word.split([':', '='])).filter(|word| !word.is_empty());
    let mut words = words.map(str::to_ascii_uppercase);
    (words.next().unwrap_or_default(), words.next().unwrap_or_default())
}

/// Whether the line is mostly numbers, and so neither a title nor a key.
fn is_data(line: Line) -> bool {
    let is_number = |word: &&str| word.parse::<f64>().is_ok();
    line.words().next().is_some_and(|word| is_number(&word))
        && 2 * line.words().filter(is_number).count() > line.words().count()
}

/// Hands the next line of a section to `read`. `expected` says what it should hold.
fn next_data<T>(
    input: &mut Input,
    expected: &str,
    read: impl FnOnce(Line) -> Result<T, InputError>,
) -> Result<T, InputError> {
    while let Some(line) = input.next_filled_line()? {
        let (key, _) = key_and_value(line);
        if key == "EOF" || key.ends_with("_SECTION") {
            return Err(line.expected(expected, line.text));
        } else if line.without_comment().words().next().is_some() {
            return read(line.without_comment());
        }
    }
    Err(input.ended_before(expected))
}

impl Reader {
    /// Takes note of a line `KEY : VALUE`. Names, comments and titles are passed over.
    fn read_specification(&mut self, line: Line, key: &str, value: &str) -> Result<(), InputError> {
        match (key, value) {
            ("TYPE", "TSP" | "ATSP") => self.one_way = value == "ATSP",
            ("EDGE_WEIGHT_FORMAT", "FUNCTION") => {}
            ("TYPE", _) => return Err(line.expected("the type TSP or ATSP", value)),
            ("DIMENSION", _) if self.cities.is_some() => {
                return Err(InputError::new("the number of cities is given twice").at(line.number));
            }
            ("DIMENSION", _) => self.cities = Some(matrix::city_count(line, value)?),
            ("EDGE_WEIGHT_TYPE", "EXPLICIT") => self.metric = None,
            ("EDGE_WEIGHT_TYPE", _) => {
                let known = "EXPLICIT, EUC_2D, CEIL_2D, GEO, ATT, EUC_3D, or a MAN or MAX distance";
                self.metric =
                    Some(Metric::named(value).ok_or_else(|| line.expected(known, value))?);
            }
            ("EDGE_WEIGHT_FORMAT", _) => {
                let known = "FULL_MATRIX or a triangle such as UPPER_ROW or LOWER_DIAG_ROW";
                self.layout =
                    Some(Layout::named(value).ok_or_else(|| line.expected(known, value))?);
            }
            _ => {}
        }
        Ok(())
    }

    fn read_section(
        &mut self,
        input: &mut Input,
        key: &str,
        line: usize,
    ) -> Result<(), InputError> {
        let lacks =
            |what| InputError::new(format!("{what} must come before this section")).at(line);
        let cities = self.cities.ok_or_else(|| lacks("DIMENSION"))?;
        match key {
            "NODE_COORD_SECTION" => {
                let axes = self.metric.map_or(2, |(_, axes)| axes);
                self.coordinates = Some(read_points(input, cities, axes)?);
            }
            "DISPLAY_DATA_SECTION" => self.display = Some(read_points(input, cities, 2)?),
            "EDGE_WEIGHT_SECTION" => {
                let layout = self.layout.ok_or_else(|| lacks("EDGE_WEIGHT_FORMAT"))?;
                self.distances = Some(layout.read(input, cities)?);
            }
            "FIXED_EDGES_SECTION" => {
                let expected = "two cities or -1";
                while let Some(road) = next_data(input, expected, |line| road(line, cities))? {
                    self.fixed_roads.push(road);
                }
            }
            _ => {
                let line = Line { number: line, text: key };
                return Err(line.expected("a section of coordinates, weights or fixed edges", key));
            }
        }
        Ok(())
    }

    fn finish(self, input: &Input) -> Result<Cities, InputError> {
        let distances = match (self.distances, &self.coordinates, self.metric) {
            (Some(distances), ..) => distances,
            (None, Some(points), Some((metric, _))) => measure(points, metric),
            (None, Some(_), None) => return Err(input.ended_before("an EDGE_WEIGHT_TYPE")),
            (None, None, _) => return Err(input.ended_before("coordinates or distances")),
        };
        let latitude_first = matches!(self.metric, Some((Metric::Geographical, _)));
        let position = |[x, y, _]: Point| if latitude_first { (y, x) } else { (x, y) };
        let points = self.display.or(self.coordinates);
        let positions = points.map(|points| points.into_iter().map(position).collect());
        Ok(Cities { distances, positions, fixed_roads: self.fixed_roads, one_way: self.one_way })
    }
}

fn measure(points: &[Point], metric: Metric) -> Distances {
    let cities = 0..points.len();
    let road = |from, to| (from != to).then(|| metric.distance(points[from], points[to]));
    cities.clone().map(|from| cities.clone().map(|to| road(from, to)).collect()).collect()
}

/// Reads a number and coordinates for each city. The numbers start at 1, or else at 0.
fn read_points(input: &mut Input, cities: usize, axes: usize) -> Result<Vec<Point>, InputError> {
    let mut points = vec![None; cities + 1];
    for count in 1..=cities {
        next_data(input, &format!("city {count} of {cities}"), |line| {
            let words: Vec<&str> = line.words().collect();
            if words.len() != 1 + axes {
                let expected = format!("a city's number and {axes} coordinates");
                return Err(line.expected(expected, line.text));
            }
            let numbers =
                usize::from(points[cities].is_some())..=cities - usize::from(points[0].is_some());
            let city = line.integer(words[0], "a city", numbers)?;
            match points[city].replace(point(line, &words[1..])?) {
                None => Ok(()),
                Some(_) => Err(InputError::new(format!("city {city} comes twice")).at(line.number)),
            }
        })?;
    }
    Ok(points.into_iter().flatten().collect())
}

fn point(line: Line, words: &[&str]) -> Result<Point, InputError> {
    let mut point = Point::default();
    for (coordinate, word) in point.iter_mut().zip(words) {
        let value = word.parse().ok().filter(|value: &f64| value.abs() <= COORDINATE_LIMIT);
        let expected = format_args!("a coordinate within {COORDINATE_LIMIT:e} of 0");
        *coordinate = value.ok_or_else(|| line.expected(expected, word))?;
    }
    Ok(point)
}

/// A fixed edge, or `None` for the -1 that ends them.
fn road(line: Line, cities: usize) -> Result<Option<(usize, usize)>, InputError> {
    let city = |word| line.integer(word, "a city", 1..=cities).map(|number| number - 1);
    match line.words().collect::<Vec<_>>()[..] {
        ["-1"] => Ok(None),
        [from, to] => Ok(Some((city(from)?, city(to)?))),
        _ => Err(line.expected("two cities or -1", line.text)),
    }
}
