//! Langford pairs: arrange 1, 1, 2, 2, ... N, N in a row with k numbers between the two k's.

use clap::Args;
use csp::puzzle::{Given, Input, InputError, Job, Problem, Puzzle, Source, Task, joined};
use csp::{IntVar, Model, all_different};

#[derive(Args)]
pub struct Langford {}

impl Problem for Langford {
    const NAME: &str = "langford";
    const ABOUT: &str = "Count the rows of 1, 1, ... N, N with k numbers between the two k's";
    const SOURCE: Source = Source::Text { name: "N", help: "The number of pairs, from 1 to 500" };
    const EXAMPLE: &str = "7";

    fn read(&self, input: &mut Input) -> Result<Task, InputError> {
        Ok(Task::solve(Pairs { count: input.only_integer("a number of pairs", 1..=500)? }))
    }
}

struct Pairs {
    count: usize,
}

/// How far the second number of a pair stands from the first. Pair 0 is the two 1's.
fn reach(pair: usize) -> i64 {
    pair as i64 + 2
}

/// The row of numbers, given where each pair starts.
fn row(starts: &[i64]) -> Vec<i64> {
    let mut row = vec![0; 2 * starts.len()];
    for (pair, &start) in starts.iter().enumerate() {
        row[start as usize] = pair as i64 + 1;
        row[(start + reach(pair)) as usize] = pair as i64 + 1;
    }
    row
}

impl Puzzle for Pairs {
    fn state(&self, model: &mut Model) -> Vec<IntVar> {
        let last = 2 * self.count as i64 - 1;
        let starts: Vec<_> =
            (0..self.count).map(|pair| model.int(0..=last - reach(pair))).collect();
        let places =
            starts.iter().enumerate().flat_map(|(pair, &start)| [start, start + reach(pair)]);
        model.require_named("no two numbers share a place", all_different(places));
        // A row read backwards is a solution too.
        model.symmetry(starts.clone(), move |pair, start| (pair, last - reach(pair) - start));
        starts
    }

    fn draw(&self, starts: &[i64]) -> String {
        joined(row(starts), " ")
    }

    fn draws_one_line(&self) -> bool {
        true
    }

    fn json_values(&self, starts: Vec<i64>) -> Vec<i64> {
        row(&starts)
    }

    fn hint(&self, row: &[Option<i64>]) -> Vec<Given> {
        let start = |pair: usize| row.iter().position(|&number| number == Some(pair as i64 + 1));
        (0..self.count).filter_map(|pair| Some((pair, start(pair)? as i64))).collect()
    }

    fn job(&self) -> Job {
        Job::Count
    }

    fn has_picture(&self) -> bool {
        false
    }

    fn variable_name(&self, pair: usize) -> String {
        format!("the place of the first {}", pair + 1)
    }
}
