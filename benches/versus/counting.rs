//! Counts that only the cache or symmetry can finish, and what trying the cache costs where nothing repeats.
//!
//! Each large count is stated twice, in a natural order and shuffled, and the answers must agree.

use csp::{IntVar, Model, all_different, exact_cover, regular, weighted_sum};

use crate::measure::race;
use crate::programs::csp;
use crate::{Result, report};

/// States rules on variables that it is given.
type Rules = fn(&mut Model, &[IntVar]);

/// Each with its number of variables and of values.
const LARGE: [(&str, usize, i64, Rules); 10] = [
    ("kings on 12 by 12", 144, 2, kings),
    ("3-colourings of a grid of 8 by 12", 96, 3, colourings),
    ("domino tilings of 12 by 12", 264, 2, dominoes),
    ("subsets of 70 weights", 70, 2, subsets),
    ("derangements of 18", 18, 18, derangements),
    ("words of 70 letters from an automaton", 70, 3, words),
    ("independent sets of a grid of 20 by 12", 240, 2, independent_sets),
    ("9-colourings of a grid of 7 by 12", 84, 9, colourings),
    ("partitions of 400", 400, 401, partitions),
    ("Latin squares of order 7", 49, 7, latin_squares),
];

pub fn run() -> Result {
    for (name, length, values, rules) in LARGE {
        let count = |stride: usize| {
            let mut model = Model::new();
            let vars = model.ints(length, 0..values);
            rules(&mut model, &Vec::from_iter((0..length).map(|at| vars[at * stride % length])));
            Ok(model.solver()?.count()?.total().to_string())
        };
        // A stride that is prime to every length scatters the variables.
        let [natural, shuffled] = race(2, [&mut || count(1), &mut || count(37)])?;
        report::time_under(&format!("count {name} ({})", natural.answer), natural.cpu, 5.0);
        report::time_under("the same, with its variables shuffled", shuffled.cpu, 5.0);
    }
    for problem in
        ["nqueens 12 --engine general --no-symmetry", "nqueens 16", "langford 12 --count"]
    {
        let [mut tried, mut off] =
            ["", "--no-cache"].map(|flag| csp(&format!("run {problem} --threads 1 {flag}")));
        let [tried, off] = race(5, [&mut tried, &mut off])?;
        report::cost(&format!("{problem} : with --no-cache"), tried.cpu, off.cpu, 1.03);
    }
    Ok(())
}

/// The pairs of squares of a board with 12 columns that are so many rows and columns apart.
fn pairs(squares: usize, apart: &[(usize, usize)]) -> impl Iterator<Item = (usize, usize)> {
    let all = (0..squares).flat_map(|b| (0..b).map(move |a| (a, b)));
    all.filter(|&(a, b)| apart.contains(&(b / 12 - a / 12, (a % 12).abs_diff(b % 12))))
}

fn kings(model: &mut Model, squares: &[IntVar]) {
    for (a, b) in pairs(squares.len(), &[(0, 1), (1, 0), (1, 1)]) {
        model.require((squares[a] + squares[b]).at_most(1));
    }
}

fn independent_sets(model: &mut Model, squares: &[IntVar]) {
    for (a, b) in pairs(squares.len(), &[(0, 1), (1, 0)]) {
        model.require((squares[a] + squares[b]).at_most(1));
    }
}

fn partitions(model: &mut Model, uses: &[IntVar]) {
    model.require(weighted_sum((1..).zip(uses.iter().copied())).equals(uses.len() as i64));
}

fn latin_squares(model: &mut Model, cells: &[IntVar]) {
    let order = cells.len().isqrt();
    for (line, row) in cells.chunks(order).enumerate() {
        model.require(all_different(row));
        model.require(all_different(cells[line..].iter().step_by(order)));
    }
}

fn colourings(model: &mut Model, squares: &[IntVar]) {
    for (a, b) in pairs(squares.len(), &[(0, 1), (1, 0)]) {
        model.require(squares[a].differs_from(squares[b]));
    }
}

fn dominoes(model: &mut Model, places: &[IntVar]) {
    let chosen: Vec<_> = places.iter().map(|place| model.reify(place.equals(1))).collect();
    let squares = pairs(144, &[(0, 1), (1, 0)]).map(|(a, b)| [a, b]);
    model.require(exact_cover(144, chosen.into_iter().zip(squares)));
}

fn subsets(model: &mut Model, taken: &[IntVar]) {
    model.require(weighted_sum((0..).map(|at| 10 + at * at % 89).zip(taken)).equals(1500));
}

fn derangements(model: &mut Model, places: &[IntVar]) {
    model.require(all_different(places));
    places.iter().zip(0..).for_each(|(place, own)| model.require(place.differs_from(own)));
}

/// The multiples of 101 in base 3.
fn words(model: &mut Model, digits: &[IntVar]) {
    let steps = (0..303).map(|step| (step / 3, step as i64 % 3, step % 101));
    model.require(regular(digits, 0, steps, [0]));
}
