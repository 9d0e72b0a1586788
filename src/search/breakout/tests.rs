//! The landscape against plain arithmetic, on seeded rosters in both encodings.

use super::*;
use crate::constraints::{sum, weighted_sum};
use crate::search::testing::root;
use crate::search::{Reached, Readout};
use crate::{IntVar, Model};

const PEOPLE: usize = 6;
const SHIFTS: usize = 3;

/// Each person takes one shift, and each person that a shift lacks has a price.
fn roster(seed: u64, has_integers: bool) -> Model {
    let (mut random, mut model) = (Random::new(seed), Model::new());
    let mut choice = || -> Vec<IntVar> {
        let takes = model.bools(SHIFTS);
        if has_integers {
            let shift = model.int(0..SHIFTS as i64);
            (0..).zip(&takes).for_each(|(at, &it)| model.require(shift.equals(at).iff(it)));
        } else {
            model.require(sum(&takes).equals(1));
        }
        takes.into_iter().map(Into::into).collect()
    };
    let takes: Vec<_> = (0..PEOPLE).map(|_| choice()).collect();
    let mut costs: Vec<_> =
        takes.concat().into_iter().map(|it| (random.between(0, 4), it)).collect();
    for shift in 0..SHIFTS {
        let (staff, lacking) = (sum(takes.iter().map(|it| it[shift])), model.int(0..=2));
        model.require((staff.clone() + lacking).at_least(random.between(1, 3)));
        model.require(staff.at_most(3));
        costs.push((random.between(5, 20), lacking));
    }
    model.minimize(weighted_sum(costs));
    model
}

/// The cost of the one solution that has these facts.
fn cost_with(facts: &[Fact], tree: &mut Tree, readout: Readout) -> i64 {
    tree.begin(facts);
    assert_eq!(tree.advance(facts.len(), u64::MAX, 1).unwrap(), Reached::Solution);
    readout.solution(tree.values()).cost
}

#[test]
fn a_move_does_what_was_foreseen_and_unbroken_rows_are_a_solution_of_that_cost() {
    for seed in 0..40 {
        let (model, mut random) = (roster(seed / 2, seed % 2 == 0), Random::new(seed));
        let (mut tree, readout) = root(&model.statement, seed);
        let mut landscape = Breakout::new(&model.statement, &mut tree).unwrap().unwrap().landscape;
        assert_eq!(landscape.movers.len(), PEOPLE, "seed {seed}");
        let violation = |landscape: &Landscape| -> f64 {
            let rows = landscape.rows.all.iter();
            rows.map(|row| f64::from(row.weight) * row.shortfall().abs()).sum()
        };
        let mut offsets = Vec::new();
        for _ in 0..200 {
            let id = landscape.movers[random.index(PEOPLE)];
            let step = (id, landscape.other_value(id, &mut random));
            let (effect, before) =
                (landscape.effect_of(step), (violation(&landscape), landscape.cost));
            landscape.make(step);
            assert!(
                (violation(&landscape) - before.0 - effect.violation).abs() < 1e-6,
                "seed {seed}"
            );
            assert_eq!(landscape.cost - before.1, effect.cost, "seed {seed}");
            assert_eq!(landscape.rows.broken.is_empty(), violation(&landscape) == 0.0);
            if landscape.rows.broken.is_empty() {
                offsets.push(
                    cost_with(&landscape.facts(), &mut tree, readout) - landscape.cost as i64,
                );
            }
        }
        offsets.dedup();
        assert_eq!(offsets.len(), 1, "seed {seed}: {offsets:?}");
    }
}

#[test]
fn annealing_reaches_the_optimum_in_either_encoding() {
    for seed in 0..20 {
        let model = roster(seed / 2, seed % 2 == 0);
        let (mut tree, readout) = root(&model.statement, seed);
        let mut search = Breakout::new(&model.statement, &mut tree).unwrap().unwrap();
        let last = (0..50).filter_map(|_| search.advance(&mut tree, 2000).unwrap()).last().unwrap();
        let optimum = model.solver().unwrap().optimize().unwrap().objective();
        assert_eq!(Some(cost_with(&last, &mut tree, readout)), optimum, "seed {seed}");
    }
}
