//! Optima, bounds, gaps, priorities and hints, against brute force.

use std::collections::BTreeSet;

use super::{EAGER, SEEDS, Sample, add_order};
use crate::{Restarts, Solver, Status, weighted_sum};

/// Gives the model a further objective to maximise, and returns its weights.
fn add_objective(sample: &mut Sample, largest: i64) -> Vec<i64> {
    let weights: Vec<_> =
        sample.vars.iter().map(|_| sample.random.between(-largest, largest)).collect();
    sample.model.then_maximize(weighted_sum(weights.iter().copied().zip(&sample.vars)));
    weights
}

fn worth(weights: &[i64], values: &[i64]) -> i64 {
    values.iter().zip(weights).map(|(value, weight)| value * weight).sum()
}

fn eager_solver(sample: &Sample, seed: u64) -> Solver {
    let mut solver = sample.model.solver().unwrap();
    solver.threads(1 + seed as usize % 3).free_search(seed.is_multiple_of(8)).edit().tuning =
        &EAGER;
    solver
}

/// Checks each bound that a maximising solver reports, as it does.
pub(super) fn check_bounds(solver: &mut Solver, best: Option<i64>, seed: u64) {
    solver.on_progress(move |progress| {
        assert!(progress.bound.is_none() || progress.bound >= best, "seed {seed}: {progress:?}");
    });
}

#[test]
fn the_optimum_is_that_of_brute_force_and_no_bound_passes_it() {
    for seed in 0..2 * SEEDS {
        let mut sample = Sample::new(seed + 3000);
        if seed % 2 == 0 {
            add_order(&mut sample);
        }
        let weights = add_objective(&mut sample, 9);
        let solutions = sample.solutions(&[]);
        let best = solutions.iter().map(|values| worth(&weights, values)).max();
        let mut solver = eager_solver(&sample, seed);
        check_bounds(&mut solver, best, seed);
        if seed % 5 == 0 {
            solver.restarts(Restarts::Luby(1));
        }
        let mut found: Vec<i64> = Vec::new();
        let outcome = solver.optimize_with(|solution| {
            let values = solution.values(&sample.vars);
            assert!(solutions.contains(&values), "seed {seed}");
            assert_eq!(solution.objective(), Some(worth(&weights, &values)), "seed {seed}");
            found.extend(solution.objective());
        });
        let outcome = outcome.unwrap();
        assert_eq!(
            [outcome.objective(), outcome.bound(), found.last().copied()],
            [best; 3],
            "seed {seed}"
        );
        assert_eq!(
            outcome.status(),
            if best.is_some() { Status::Optimal } else { Status::Unsatisfiable }
        );
        assert!(found.is_sorted_by(|a, b| a < b), "seed {seed}");
    }
}

#[test]
fn a_run_that_ends_within_its_gap_is_never_called_optimal() {
    let mut early = 0;
    for seed in 0..SEEDS {
        let mut sample = Sample::new(seed + 3500);
        let weights = add_objective(&mut sample, 9);
        let best = sample.solutions(&[]).iter().map(|values| worth(&weights, values)).max();
        let outcome = eager_solver(&sample, seed).gap(0.9).optimize().unwrap();
        if outcome.status() == Status::WithinGap {
            assert!(outcome.objective() <= best && best <= outcome.bound(), "seed {seed}");
            assert!(outcome.gap().is_some_and(|gap| gap > 0.0 && gap <= 0.9), "seed {seed}");
            early += 1;
        } else {
            assert_eq!((outcome.objective(), outcome.bound()), (best, best), "seed {seed}");
        }
    }
    assert!(early > 0);
}

#[test]
fn objectives_count_in_order_of_priority_and_every_optimum_is_listed() {
    for seed in 0..SEEDS {
        let mut sample = Sample::new(seed + 3700);
        if seed % 4 == 0 {
            add_order(&mut sample);
        }
        let objectives: Vec<_> = (0..=seed % 3).map(|_| add_objective(&mut sample, 1)).collect();
        let worths = |values: &Vec<i64>| -> Vec<i64> {
            objectives.iter().map(|weights| worth(weights, values)).collect()
        };
        let mut optima = sample.solutions(&[]);
        let best = optima.iter().map(worths).max();
        optima.retain(|values| Some(worths(values)) == best);
        let (mut solver, mut found) = (eager_solver(&sample, seed / 3), Vec::new());
        let outcome = solver.optimize_with(|solution| found.push(solution.objectives())).unwrap();
        assert_eq!(outcome.solution().map(|best| best.objectives()), best, "seed {seed}");
        assert!(
            found.is_sorted_by(|a, b| a < b) && outcome.count() == found.len() as u128,
            "seed {seed}"
        );
        let mut listing = solver.optimal_solutions();
        let listed: BTreeSet<_> =
            listing.by_ref().map(|solution| solution.values(&sample.vars)).collect();
        assert_eq!(listing.finish().unwrap().exact(), Some(optima.len() as u128), "seed {seed}");
        assert_eq!(listed, optima, "seed {seed}");
    }
}

#[test]
fn a_valid_hint_is_the_first_solution_and_no_hint_changes_the_optimum() {
    for seed in 0..SEEDS {
        let mut sample = Sample::new(seed + 3900);
        if seed % 4 == 0 {
            add_order(&mut sample);
        }
        let weights = add_objective(&mut sample, 9);
        let solutions = sample.solutions(&[]);
        let hint: Vec<i64> = match solutions.iter().nth(sample.random.index(2 * solutions.len())) {
            Some(valid) => valid.clone(),
            None => sample.vars.iter().map(|_| sample.random.between(-1, 3)).collect(),
        };
        sample.model.hint(sample.vars.iter().zip(hint.iter().copied()));
        sample.model.relax_and_reconstruct(&sample.vars, 50);
        let (mut solver, mut found) = (eager_solver(&sample, 3 * seed), Vec::new());
        let outcome =
            solver.optimize_with(|solution| found.push(solution.values(&sample.vars))).unwrap();
        assert_eq!(
            outcome.objective(),
            solutions.iter().map(|values| worth(&weights, values)).max()
        );
        if solutions.contains(&hint) {
            assert_eq!(found[0], hint, "seed {seed}");
            assert_eq!(solver.first().unwrap().solution().unwrap().values(&sample.vars), hint);
        }
    }
}

#[test]
fn a_hint_that_breaks_a_rule_is_repaired_where_it_is_wrong() {
    let mut model = crate::Model::new();
    let slots = model.ints(40, 0..50);
    model.require(crate::all_different(&slots));
    let yesterday: Vec<i64> = (10..50).rev().collect();
    model.require(slots[7].differs_from(yesterday[7]));
    model.hint(slots.iter().zip(yesterday.iter().copied()));
    let today = model.solver().unwrap().first().unwrap().solution().unwrap().values(&slots);
    assert_eq!(today.iter().zip(&yesterday).filter(|(new, old)| new != old).count(), 1);
}
