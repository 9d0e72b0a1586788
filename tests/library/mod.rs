//! The library as its users meet it: through the public API alone.

mod constraints;
mod explaining;
mod expressions;
mod fingerprints;
mod interactive;
mod layers;
mod learning;
mod limits;
mod modelling;
mod names;
mod optimizing;
mod public_api;
mod questions;
mod scale;
mod scheduling;
mod scope;
mod symmetry;
mod typed;

use csp::{Engine, IntVar, Model, all_different};

fn queens(size: usize) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let queens = model.ints(size, 0..size as i64);
    for slope in [0, 1, -1] {
        model.require(all_different(queens.iter().zip(0..).map(|(&q, row)| q + slope * row)));
    }
    (model, queens)
}

/// The number of solutions, on which both engines must agree.
#[track_caller]
fn solution_count(model: &Model) -> u128 {
    let counts = [Engine::Auto, Engine::General]
        .map(|engine| model.solver().unwrap().engine(engine).count().unwrap().exact().unwrap());
    assert_eq!(counts[0], counts[1], "the engines disagree");
    counts[0]
}

/// A seeded stream of numbers.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: i64) -> i64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        ((self.0 >> 33) % limit as u64) as i64
    }
}
