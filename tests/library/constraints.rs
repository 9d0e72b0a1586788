//! Constraints at sizes beyond brute force, each against a plainer way of saying the same.

use csp::*;

use super::{Dice, solution_count};

/// States a rule in two ways on the same random domains. The first must have the same solutions,
/// and some in most rounds; if it is domain consistent it must find them without a failure.
fn compare(
    domains: impl Fn(&mut Dice) -> Vec<Vec<i64>>,
    is_domain_consistent: bool,
    rule: impl Fn(&mut Model, &[IntVar]),
    plain: impl Fn(&mut Model, &[IntVar]),
) {
    let mut solvable = 0;
    for seed in 0..4 {
        let domains = domains(&mut Dice(seed));
        let models = [&rule as &dyn Fn(&mut Model, &[IntVar]), &plain].map(|state| {
            let mut model = Model::new();
            let vars: Vec<_> =
                domains.iter().map(|values| model.int_from(values.clone())).collect();
            state(&mut model, &vars);
            model.branch(Order::new(vars));
            model
        });
        let count = solution_count(&models[0]);
        assert_eq!(count, solution_count(&models[1]), "seed {seed}");
        if count > 0 && is_domain_consistent {
            let mut solutions = models[0].solver().unwrap().engine(Engine::General).solutions();
            assert_eq!(solutions.by_ref().count() as u128, count);
            assert_eq!(solutions.finish().unwrap().statistics().failures, 0, "seed {seed}");
        }
        solvable += u32::from(count > 0);
    }
    assert!(solvable >= 2, "only {solvable} rounds had solutions");
}

/// Domains that hold the identity, and now and then a value near it.
fn near_identity(dice: &mut Dice, length: i64, step: i64) -> Vec<Vec<i64>> {
    let mut domains: Vec<_> = (0..length).map(|at| vec![at * step]).collect();
    let spots: Vec<_> = (0..12).map(|_| dice.below(length) as usize).collect();
    for _ in 0..30 {
        let (at, other) = (spots[dice.below(12) as usize], spots[dice.below(12) as usize]);
        domains[at].push(other as i64 * step);
    }
    domains
}

#[test]
fn all_different_over_many_words() {
    for (length, step) in [(100, 1), (300, 1), (100, 1_000_003)] {
        let domains = |dice: &mut Dice| near_identity(dice, length, step);
        let plain = |model: &mut Model, vars: &[IntVar]| model.require(all_different(vars));
        compare(domains, true, |model, vars| model.require(all_different_domain(vars)), plain);
        compare(domains, false, |model, vars| model.require(all_different_bounds(vars)), plain);
        let once = |model: &mut Model, vars: &[IntVar]| {
            model.require(global_cardinality(
                vars,
                (0..length).map(|at| at * step),
                vec![1; vars.len()],
            ));
        };
        compare(domains, true, once, plain);
    }
}

#[test]
fn matching_finds_a_forced_chain_through_many_words() -> Result<(), Error> {
    for length in [100, 500, 1500] {
        let mut model = Model::new();
        // The first three variables use up three values, and each later one then has one left.
        let mut vars: Vec<_> = (0..3).map(|_| model.int(0..3)).collect();
        vars.extend((3..length).map(|at| model.int_from([at / 2, at - 1, at])));
        model.require(all_different_domain(&vars));
        model.branch(Order::new(vars.into_iter().rev()));
        let mut solutions = model.solver()?.engine(Engine::General).solutions();
        assert_eq!(solutions.by_ref().count(), 6);
        assert_eq!(solutions.finish()?.statistics().failures, 0);
    }
    Ok(())
}

#[test]
fn cardinality_of_more_values_than_a_flow_takes() {
    let mut model = Model::new();
    let (vars, counts) = (model.ints(3, 4998..5002), model.ints(5000, 0..=1));
    model.require(global_cardinality(&vars, 0..5000, &counts));
    // Two values may each be taken once, and two others freely.
    assert_eq!(solution_count(&model), 8 + 2 * 3 * 4 + 6 * 2);
}

#[test]
fn inverse_over_many_words() {
    let undo = |model: &mut Model, f: &[IntVar]| {
        let g = model.ints(f.len(), ..);
        model.require(inverse(f, g));
    };
    compare(
        |dice| near_identity(dice, 150, 1),
        false,
        undo,
        |model, f| model.require(all_different(f)),
    );
}

fn scattered(dice: &mut Dice, variables: usize, values: usize, below: i64) -> Vec<Vec<i64>> {
    (0..variables).map(|_| (0..values).map(|_| dice.below(below)).collect()).collect()
}

#[test]
fn a_table_an_automaton_and_a_closure_for_a_remainder() {
    let domains = |dice: &mut Dice| scattered(dice, 3, 14, 90);
    let holds = |row: &[i64]| (row[0] * 90 * 90 + row[1] * 90 + row[2]) % 37 == 5;
    let plain = |model: &mut Model, vars: &[IntVar]| {
        let quotient = model.int(0..30_000);
        model.require((vars[0] * 8100 + vars[1] * 90 + vars[2]).equals(37 * quotient + 5));
    };
    let rows: Vec<_> =
        (0..729_000).map(|n| [n / 8100, n / 90 % 90, n % 90]).filter(|row| holds(row)).collect();
    compare(domains, true, |model, vars| model.require(table(vars, &rows)), plain);
    compare(domains, true, |model, vars| model.require(nary(vars, holds)), plain);
    let steps = || (0..37 * 90).map(|at| (at / 90, at as i64 % 90, at % 37));
    compare(domains, true, |model, vars| model.require(regular(vars, 0, steps(), [5])), plain);
}

#[test]
fn element_over_wide_domains() {
    for below in [60, 400, 3000, 1_000_000] {
        let domains = |dice: &mut Dice| {
            let mut domains = scattered(dice, 4, 4, below);
            domains.push(domains.concat().into_iter().step_by(2).collect());
            domains.push((-1..6).collect());
            domains
        };
        let plain = |model: &mut Model, vars: &[IntVar]| {
            model.require(any_of(
                (0..4).map(|at| vars[5].equals(at as i64) & vars[at].equals(vars[4])),
            ));
        };
        compare(
            domains,
            true,
            |model, vars| model.require(element(vars[5], &vars[..4], vars[4])),
            plain,
        );
    }
}

#[test]
fn an_index_into_a_grid() {
    let domains =
        |dice: &mut Dice| [scattered(dice, 2, 20, 40), scattered(dice, 1, 300, 1600)].concat();
    compare(
        domains,
        true,
        |model, vars| model.require(equals_domain(40 * vars[0] + vars[1], vars[2])),
        |model, vars| model.require((40 * vars[0] + vars[1]).equals(vars[2])),
    );
}
