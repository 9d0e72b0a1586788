//! The travelling salesman: the shortest tour that visits every city once and comes home.

mod tsplib;

use clap::Args;
use csp::puzzle::{
    Anchor, Decimal, Diagram, Given, Input, InputError, Job, Problem, Puzzle, Source, Svg, Task,
    joined, name_values,
};
use csp::{IntVar, Model, circuit_with_costs};

use self::tsplib::{Cities, Zero};

#[derive(Args)]
pub struct Salesman {
    /// What a 0 off the diagonal of a matrix means [default: a road in TSPLIB; otherwise it is refused]
    #[arg(long, value_enum, value_name = "MEANING")]
    zero_is: Option<Zero>,
}

impl Problem for Salesman {
    const NAME: &str = "tsp";
    const ABOUT: &str = "Find the shortest tour that visits every city once";
    const SOURCE: Source = Source::File {
        help: "A TSPLIB file, a list of points, or a matrix of distances (- for no road)",
    };
    const EXAMPLE: &str = "\
TYPE: TSP
DIMENSION: 7
EDGE_WEIGHT_TYPE: EUC_2D
NODE_COORD_SECTION
1 0 0
2 60 40
3 30 10
4 0 40
5 70 0
6 25 55
7 35 30
EOF";

    fn read(&self, input: &mut Input) -> Result<Task, InputError> {
        tsplib::read(input, self.zero_is).map(Task::solve)
    }
}

/// The cities in the order of their visits, from the first.
fn tour(successors: &[i64]) -> impl Iterator<Item = usize> + Clone {
    std::iter::successors(Some(0), |&city| Some(successors[city] as usize)).take(successors.len())
}

impl Puzzle for Cities {
    fn state(&self, model: &mut Model) -> Vec<IntVar> {
        let successor = |row: &Vec<Option<i64>>| {
            model.int_from(row.iter().zip(0..).filter_map(|(road, city)| road.and(Some(city))))
        };
        let successors: Vec<IntVar> = self.distances.iter().map(successor).collect();
        let costs = self.distances.iter().map(|row| row.iter().map(|road| road.unwrap_or(0)));
        let length = model.int(..);
        match self.unit.decimals {
            0 => model.name("the length", &length),
            decimals => model.name(format!("the length times 10^{decimals}"), &length),
        }
        for (city, &next) in successors.iter().enumerate() {
            name_values(model, self.variable_name(city), next, |to| format!("city {}", to + 1));
        }
        model.require_named(
            "one tour visits every city, along the roads that there are",
            circuit_with_costs(&successors, costs, length),
        );
        for &(from, to) in &self.fixed_roads {
            let leads = |from: usize, to: usize| successors[from].equals(to as i64);
            let name = format!("the tour takes the road from city {} to city {}", from + 1, to + 1);
            let taken =
                if self.one_way { leads(from, to) } else { leads(from, to) | leads(to, from) };
            model.require_named(name, taken);
        }
        model.minimize(length);
        successors
    }

    fn draw(&self, successors: &[i64]) -> String {
        let legs = self.distances.iter().zip(successors).filter_map(|(row, &to)| row[to as usize]);
        let cities = joined(tour(successors).map(|city| city + 1).chain([1]), " ");
        let (decimals, cut) =
            (self.unit.decimals - self.unit.doubtful, 10_i64.pow(self.unit.doubtful));
        let length = Decimal::new((legs.sum::<i64>() + cut / 2).div_euclid(cut), decimals);
        format!("length {length}: {cities}")
    }

    fn decimals(&self) -> u32 {
        self.unit.decimals
    }

    fn draws_one_line(&self) -> bool {
        true
    }

    fn json_values(&self, successors: Vec<i64>) -> Vec<i64> {
        tour(&successors).map(|city| city as i64 + 1).collect()
    }

    fn hint(&self, tour: &[Option<i64>]) -> Vec<Given> {
        let city =
            |number: &Option<i64>| number.filter(|&number| number > 0).map(|number| number - 1);
        let legs = tour.iter().zip(tour.iter().cycle().skip(1));
        legs.filter_map(|(from, to)| Some((city(from)? as usize, city(to)?))).collect()
    }

    fn picture(&self, successors: &[i64]) -> Option<Svg> {
        let positions = self.positions.as_ref()?;
        let extent = |axis: fn(&(f64, f64)) -> f64| {
            let along = positions.iter().map(axis);
            (along.clone().fold(f64::MAX, f64::min), along.fold(f64::MIN, f64::max))
        };
        let ((west, east), (south, north)) = (extent(|point| point.0), extent(|point| point.1));
        let (margin, side) = (30.0, (positions.len() as f64).sqrt().max(6.0) * 80.0);
        let scale = side / (east - west).max(north - south).max(1e-9);
        let place = |city: usize| {
            let (x, y) = positions[city];
            (margin + (x - west) * scale, margin + (north - y) * scale)
        };
        let mut picture =
            Svg::new((east - west) * scale + 2.0 * margin, (north - south) * scale + 2.0 * margin);
        picture.line(tour(successors).chain([0]).map(place), 2.0, "steelblue");
        for city in 0..positions.len() {
            let (x, y) = place(city);
            picture.circle((x, y), 3.5, if city == 0 { "crimson" } else { "black" });
            picture.text((x + 5.0, y - 8.0), 10.0, Anchor::Start, "black", &(city + 1).to_string());
        }
        Some(picture)
    }

    fn has_picture(&self) -> bool {
        self.positions.is_some()
    }

    fn diagram(&self) -> Option<Diagram> {
        let labels = (1..=self.distances.len()).map(|city| city.to_string()).collect();
        Some(Diagram::Tour { labels, positions: self.positions.clone() })
    }

    fn leg_length(&self, from: usize, to: usize) -> Option<i64> {
        self.distances[from][to]
    }

    fn job(&self) -> Job {
        Job::Optimize
    }

    fn variable_name(&self, city: usize) -> String {
        format!("the city after city {}", city + 1)
    }

    fn clash(&self) -> Option<String> {
        (0..self.distances.len()).find_map(|city| {
            let is_dead_end = self.distances[city].iter().all(Option::is_none);
            let is_cut_off = self.distances.iter().all(|row| row[city].is_none());
            let way = if is_dead_end { "out of" } else { "into" };
            (is_dead_end || is_cut_off).then(|| format!("no road leads {way} city {}", city + 1))
        })
    }
}
