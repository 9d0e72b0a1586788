//! Travelling salesman problems: TSPLIB files of type TSP or ATSP, or a [plain] matrix or list of points.

mod commas;
mod lines;
mod matrix;
mod metric;
mod plain;
mod points;
mod units;

use clap::ValueEnum;
use csp::puzzle::{Input, InputError, Line, is_number};

use self::lines::{city_count, is_data, key_and_value, next_data};
use self::matrix::Layout;
use self::metric::{Metric, Point};
use self::plain::Plain;
use self::units::{Lengths, Unit};
use super::super::lines::Lines;

/// What a 0 off the diagonal of a matrix means.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Zero {
    /// A road of length 0: the two cities are in one place
    Road,
    /// There is no road
    NoRoad,
}

/// Cities, numbered from 0, and the roads between them.
#[derive(Debug, PartialEq)]
pub struct Cities {
    /// How far apart they are, in units.
    pub distances: Lengths<i64>,
    pub unit: Unit,
    /// Where to draw each, towards the east and the north.
    pub positions: Option<Vec<(f64, f64)>>,
    /// The pairs of cities that the tour must visit one after the other.
    pub fixed_roads: Vec<(usize, usize)>,
    /// Whether those must be taken in the direction given, as in an ATSP.
    pub one_way: bool,
}

/// What has been read so far.
#[derive(Default)]
struct Sections {
    cities: Option<usize>,
    metric: Option<(Metric, usize)>,
    layout: Option<Layout>,
    /// The lines before the number of cities that are no key's: titles, or all of a plain file.
    loose: Lines,
    distances: Option<Lengths>,
    /// The line of the first 0 off the diagonal of a plain matrix.
    zero: Option<usize>,
    coordinates: Option<Vec<Point>>,
    display: Option<Vec<Point>>,
    one_way: bool,
    fixed_roads: Vec<(usize, usize)>,
}

/// Reads the whole input as one problem.
pub fn read(input: &mut Input, zero: Option<Zero>) -> Result<Cities, InputError> {
    let mut file = Sections::default();
    while let Some(line) = input.next_filled_line()? {
        let line = line.without_comment();
        let (key, value) = key_and_value(line);
        if key == "EOF" {
            expect_no_more_data(input)?;
        } else if key.ends_with("_SECTION") {
            if is_number(&value) {
                return Err(line.expected("the section's data on the lines below its name", &value));
            }
            let number = line.number;
            file.read_plain()?;
            file.read_section(input, &key, number)?;
        } else if line.words().next().is_none() || file.read_specification(line, &key, &value)? {
        } else if let Some(cities) = file.cities {
            if is_data(line) || key == (cities + 1).to_string() {
                let expected = format!("a section's name or the end, with {cities} cities");
                return Err(line.expected(expected, line.text));
            }
        } else {
            file.loose.push(input.untrimmed_line())?;
        }
    }
    file.read_plain()?;
    file.finish(input, zero)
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

impl Sections {
    /// Takes note of a line `KEY : VALUE`, and says whether it was one.
    fn read_specification(
        &mut self,
        line: Line,
        key: &str,
        value: &str,
    ) -> Result<bool, InputError> {
        match (key, value) {
            ("TYPE", "TSP" | "ATSP") => self.one_way = value == "ATSP",
            ("EDGE_WEIGHT_FORMAT", "FUNCTION") => {}
            ("TYPE", _) => return Err(line.expected("the type TSP or ATSP", value)),
            ("DIMENSION", _) if self.cities.is_some() => {
                return Err(InputError::new("the number of cities is given twice").at(line.number));
            }
            ("DIMENSION", _) => {
                if let Some(data) = self.loose.all().into_iter().find(|&line| is_data(line)) {
                    return Err(data.expected("no data before DIMENSION", data.text.trim()));
                }
                self.cities = Some(city_count(line, value)?);
            }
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
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Reads the loose lines, unless the number of cities has shown them to be titles.
    fn read_plain(&mut self) -> Result<(), InputError> {
        if self.cities.is_some() {
            return Ok(());
        }
        match plain::read(&commas::to_points(std::mem::take(&mut self.loose))?.all())? {
            Some(Plain::Roads(roads, zero)) => {
                (self.cities, self.distances, self.zero) = (Some(roads.len()), Some(roads), zero);
            }
            Some(Plain::Points(points)) => {
                (self.cities, self.coordinates) = (Some(points.len()), Some(points));
                self.metric.get_or_insert((Metric::Unrounded, 2));
            }
            None => {}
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
                self.coordinates = Some(points::read_section(input, cities, axes)?);
            }
            "DISPLAY_DATA_SECTION" => self.display = Some(points::read_section(input, cities, 2)?),
            "EDGE_WEIGHT_SECTION" => {
                let layout = self.layout.ok_or_else(|| lacks("EDGE_WEIGHT_FORMAT"))?;
                self.distances = Some(layout.read(input, cities)?);
            }
            "FIXED_EDGES_SECTION" => {
                let expected = "two cities or -1";
                while let Some(road) = road(next_data(input, expected)?, cities)? {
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

    fn finish(self, input: &Input, zero: Option<Zero>) -> Result<Cities, InputError> {
        if let (Some(line), None) = (self.zero, zero) {
            let message = "a 0 off the diagonal may be a road of length 0 or no road; \
                           choose with --zero-is road or --zero-is no-road";
            return Err(InputError::new(message).at(line));
        }
        let is_written = self.distances.is_some();
        let lengths = match (self.distances, &self.coordinates, self.metric) {
            (Some(mut lengths), ..) if zero == Some(Zero::NoRoad) => {
                lengths.iter_mut().flatten().for_each(|road| _ = road.take_if(|it| *it == 0.0));
                lengths
            }
            (Some(lengths), ..) => lengths,
            (None, Some(points), Some((metric, _))) => measure(points, metric),
            (None, Some(_), None) => return Err(input.ended_before("an EDGE_WEIGHT_TYPE")),
            (None, None, _) => return Err(input.ended_before("coordinates or distances")),
        };
        let unit = Unit::fitting(&lengths);
        if is_written {
            unit.check_keeps_short_roads(&lengths)?;
        }
        let latitude_first = matches!(self.metric, Some((Metric::Geographical, _)));
        let position = |[x, y, _]: Point| if latitude_first { (y, x) } else { (x, y) };
        let points = self.display.or(self.coordinates);
        let positions = points.map(|points| points.into_iter().map(position).collect());
        let Self { fixed_roads, one_way, .. } = self;
        Ok(Cities { distances: unit.count(lengths), unit, positions, fixed_roads, one_way })
    }
}

fn measure(points: &[Point], metric: Metric) -> Lengths {
    let cities = 0..points.len();
    let road = |from, to| (from != to).then(|| metric.distance(points[from], points[to]));
    cities.clone().map(|from| cities.clone().map(|to| road(from, to)).collect()).collect()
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
