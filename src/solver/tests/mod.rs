//! Seeded random models, on which every way of solving must agree with brute force.

mod caching;
mod estimate;
mod joining;
mod models;
mod observe;
mod optimizing;
mod packing;
mod symmetry;
mod verifying;
mod work;

use std::collections::BTreeSet;

use super::tuning::Tuning;
use super::{Engine, Solver, Status, Uniqueness, Verdict};
use crate::random::Random;
use crate::search::Restarts;
use crate::{Count, Error, Fact, Model, Order, ValueOrder, VariableOrder, all_different};
use models::{Sample, Symmetric};

const SEEDS: u64 = 150;

/// Thresholds so low that the smallest models pass them all.
const EAGER: Tuning = Tuning {
    thread_delay: std::time::Duration::ZERO,
    progress_interval: std::time::Duration::ZERO,
    checks_kernel_strength: false,
    kernel_head_start: 0,
    learning_delay: 0,
    solutions_before_units: 2,
    values_before_units: 0,
    listing_units: 9,
    least_bits_to_cut: 0.0,
    optimizing_turn: 12,
    first_bound_nodes: 1,
    counting_trial: 0,
    counting_stretch: 3,
    cache_delay: |_| u64::MAX,
    tries_cache_first: true,
    prefers_components: false,
    subtree_nodes: 4,
    sparse_subtree_nodes: 4,
    units_per_part: 3,
    fewest_units: 1,
    witness_nodes: |_| 6,
    ..Tuning::DEFAULT
};

/// Each engine, with and without the thresholds that small models would never pass.
fn each_setting(solver: &Solver, seed: u64, mut check: impl FnMut(&mut Solver, &str)) {
    let engines = [(Engine::Auto, true), (Engine::Auto, false), (Engine::General, true)];
    for ((engine, simd), is_eager) in
        engines.into_iter().flat_map(|engine| [(engine, false), (engine, true)])
    {
        let threads = 1 + (seed as usize + usize::from(simd)) % 4;
        let mut solver = solver.clone();
        solver.engine(engine).simd(simd).threads(threads).edit().tuning =
            if is_eager { &EAGER } else { &Tuning::DEFAULT };
        check(
            &mut solver,
            &format!("seed {seed}, {engine:?}, simd {simd}, eager {is_eager}, {threads} threads"),
        );
    }
}

/// Counts, lists and looks for two solutions, which on these variables must be the expected ones.
fn check_answers(
    solver: &mut Solver,
    vars: &[crate::IntVar],
    expected: &BTreeSet<Vec<i64>>,
    setting: &str,
) {
    assert_eq!(solver.count().unwrap().exact(), Some(expected.len() as u128), "{setting}");
    let mut solutions = solver.solutions();
    let listed: Vec<_> = solutions.by_ref().map(|solution| solution.values(vars)).collect();
    assert_eq!(solutions.finish().unwrap().exact(), Some(expected.len() as u128), "{setting}");
    assert_eq!(&listed.iter().cloned().collect::<BTreeSet<_>>(), expected, "{setting}");
    let alone =
        solver.clone().threads(1).simd(true).solutions().map(|solution| solution.values(vars));
    assert!(alone.eq(listed), "the order varies: {setting}");
    let witnesses = match solver.unique().unwrap() {
        Uniqueness::One(only) => vec![only],
        Uniqueness::Many(first, second) => vec![first, second],
        _ => Vec::new(),
    };
    let witnesses: BTreeSet<_> = witnesses.iter().map(|solution| solution.values(vars)).collect();
    assert!(witnesses.len() == expected.len().min(2) && witnesses.is_subset(expected), "{setting}");
}

#[test]
fn every_engine_finds_the_solutions_of_brute_force() {
    for seed in 0..SEEDS {
        let mut sample = Sample::new(seed);
        let givens = sample.givens();
        let mut solver = sample.model.solver().unwrap();
        solver.assume(givens.clone()).unwrap();
        let expected = sample.solutions(&givens);
        each_setting(&solver, seed, |solver, setting| {
            check_answers(solver, &sample.vars, &expected, setting)
        });
    }
}

fn add_order(sample: &mut Sample) {
    let variable = [
        VariableOrder::Input,
        VariableOrder::FirstFail,
        VariableOrder::Largest,
        VariableOrder::Regret,
    ];
    let value = [
        ValueOrder::Max,
        ValueOrder::Median,
        ValueOrder::Split,
        ValueOrder::Middle,
        ValueOrder::Interval,
    ];
    let vars: Vec<_> = sample.some_positions().into_iter().map(|at| sample.vars[at]).collect();
    let order = Order::new(vars)
        .variable(variable[sample.random.index(4)])
        .value(value[sample.random.index(5)]);
    sample.model.branch(order);
}

#[test]
fn projections_orders_and_restarts_give_each_solution_once() {
    for seed in 0..SEEDS {
        let mut sample = Sample::new(seed + 1000);
        if seed % 2 == 0 {
            add_order(&mut sample);
        }
        let shown = sample.some_positions();
        let vars: Vec<_> = shown.iter().map(|&at| sample.vars[at]).collect();
        let project = |values: &Vec<i64>| shown.iter().map(|&at| values[at]).collect();
        let expected = sample.solutions(&[]).iter().map(project).collect();
        let mut solver = sample.model.solver().unwrap();
        solver.project(&vars).unwrap().free_search(seed % 3 == 0);
        if seed % 5 < 2 {
            solver.restarts(Restarts::Constant(1));
        }
        each_setting(&solver, seed, |solver, setting| {
            check_answers(solver, &vars, &expected, setting)
        });
    }
}

#[test]
fn a_limit_ends_counts_and_listings() {
    for seed in 0..SEEDS / 3 {
        let sample = Sample::new(seed + 2000);
        let (total, limit) =
            (sample.solutions(&[]).len() as u128, [1, 5, 70, 300][seed as usize % 4]);
        each_setting(sample.model.solver().unwrap().limit(limit), seed, |solver, setting| {
            let outcome = solver.count().unwrap();
            assert_eq!(outcome.count(), total.min(limit), "{setting}");
            assert_eq!(outcome.status() == Status::Satisfiable, total >= limit, "{setting}");
            assert_eq!(solver.solutions().count() as u128, total.min(limit), "{setting}");
        });
    }
}

#[test]
fn symmetry_keeps_counts_and_makes_classes() {
    for seed in 0..SEEDS {
        let mut symmetric = Symmetric::new(seed);
        let givens = if seed % 3 == 0 { symmetric.sample.givens() } else { Vec::new() };
        let (vars, expected) = (&symmetric.sample.vars, symmetric.sample.solutions(&givens));
        let mut solver = symmetric.sample.model.solver().unwrap();
        solver.assume(givens.clone()).unwrap();
        each_setting(solver.symmetry(seed % 8 != 1), seed, |solver, setting| {
            assert_eq!(solver.count().unwrap().exact(), Some(expected.len() as u128), "{setting}");
        });
        if givens.is_empty() {
            let classes: BTreeSet<_> =
                expected.iter().map(|values| symmetric.least_image(values)).collect();
            let listed = solver
                .up_to_symmetry(true)
                .unwrap()
                .solutions()
                .map(|solution| solution.values(vars));
            let listed: BTreeSet<_> = listed.collect();
            assert_eq!(listed.len(), classes.len(), "seed {seed}");
            assert!(
                listed.iter().map(|values| symmetric.least_image(values)).collect::<BTreeSet<_>>()
                    == classes
            );
            each_setting(&solver, seed, |solver, setting| {
                check_answers(solver, vars, &listed, setting)
            });
        }
    }
}

#[test]
fn classes_depend_on_what_the_givens_leave() {
    let mut model = Model::new();
    let (beads, clasp) = (model.ints(4, 0..2), model.int(0..2));
    model.symmetry(&beads, |bead, colour| ((bead + 1) % 4, colour));
    let mut solver = model.solver().unwrap();
    solver.up_to_symmetry(true).unwrap();
    let mut classes = |givens: &[Fact]| {
        solver.assume(givens.to_vec()).unwrap().count().map(|outcome| outcome.exact().unwrap())
    };
    assert_eq!(classes(&[Fact::at_most(clasp, 1), Fact::not_equal(clasp, 7)]), Ok(12));
    assert_eq!(classes(&[Fact::equal(beads[0], 0), Fact::not_equal(beads[2], 1)]), Ok(6));
    assert!(matches!(classes(&[Fact::equal(clasp, 0)]), Err(Error::InvalidRequest(_))));
    assert_eq!(solver.up_to_symmetry(false).unwrap().count().unwrap().exact(), Some(16));
    solver.assume([]).unwrap().project([beads[0], beads[2], clasp]).unwrap();
    assert_eq!(solver.count().unwrap().exact(), Some(8));
    assert!(matches!(solver.up_to_symmetry(true).unwrap().count(), Err(Error::InvalidRequest(_))));
}

#[test]
fn a_false_symmetry_is_refused() {
    for is_binary in [true, false] {
        let mut model = Model::new();
        let vars = model.ints(5, 0..6);
        model.require(all_different(&vars));
        model.require(if is_binary {
            vars[0].below(vars[1])
        } else {
            (vars[0] + vars[1]).at_most(vars[2])
        });
        model.symmetry(&vars, |at, value| (at, 5 - value));
        assert!(
            matches!(model.solver().unwrap().count(), Err(Error::InvalidSymmetry(_))),
            "{is_binary}"
        );
    }
}

#[test]
fn an_explanation_conflicts_and_has_nothing_to_spare() {
    let mut explained = 0;
    for seed in 0..2 * SEEDS {
        let mut sample = Sample::new(seed + 4000);
        let givens = [sample.givens(), sample.givens(), sample.givens()].concat();
        let verdict =
            sample.model.solver().unwrap().assume(givens.clone()).unwrap().explain().unwrap();
        let Verdict::Unsolvable(why) = verdict else {
            assert!(!sample.solutions(&givens).is_empty(), "seed {seed}");
            continue;
        };
        let rules: Vec<usize> = why.rules().iter().map(|name| name.parse().unwrap()).collect();
        let holds =
            |rules: &[usize], givens: &[Fact]| !sample.solutions_of(rules, givens).is_empty();
        assert!(why.is_minimal() && !holds(&rules, why.givens()), "seed {seed}");
        assert!(
            (0..rules.len()).all(|at| holds(&without(&rules, at), why.givens())),
            "seed {seed}"
        );
        assert!(
            (0..why.givens().len()).all(|at| holds(&rules, &without(why.givens(), at))),
            "seed {seed}"
        );
        explained += 1;
    }
    assert!(explained > 30, "{explained}");
}

#[test]
#[cfg(feature = "flatzinc")]
fn a_model_that_is_written_as_flatzinc_has_the_same_solutions() {
    use crate::flatzinc::{Instance, write};
    for seed in 0..SEEDS {
        let sample = Sample::new(seed + 9000);
        let instance = Instance::read(write(&sample.model).unwrap()).unwrap();
        let line = |(value, id): (&i64, usize)| format!("x{id} = {value};\n");
        let text = |values: &Vec<i64>| values.iter().zip(1..).map(line).collect::<String>();
        let found = instance.solver().unwrap().solutions().map(|it| instance.output(&it));
        let expected = BTreeSet::from_iter(sample.solutions(&[]).iter().map(text));
        assert_eq!(BTreeSet::from_iter(found), expected, "seed {seed}");
    }
}

fn without<T: Copy>(items: &[T], at: usize) -> Vec<T> {
    [&items[..at], &items[at + 1..]].concat()
}

#[test]
fn counts_multiply_across_parts() {
    let mut model = Model::new();
    model.bools(40);
    model.int(0..1_000_000_000);
    for _ in 0..10 {
        let seats = model.ints(4, 0..4);
        model.require(all_different(&seats));
    }
    let expected = (1 << 40) * 1_000_000_000 * 24_u128.pow(10);
    each_setting(&model.solver().unwrap(), 1, |solver, setting| {
        assert_eq!(solver.count().unwrap().exact(), Some(expected), "{setting}");
    });
    model.bools(30);
    let outcome = model.solver().unwrap().count().unwrap();
    assert_eq!(outcome.exact_total(), Some(&(&Count::from(expected) * &(1_u64 << 30).into())));
    assert_eq!((outcome.exact(), outcome.count()), (None, u128::MAX));
    assert_eq!(model.solver().unwrap().limit(1000).count().unwrap().count(), 1000);
}

#[test]
fn a_long_thin_model_is_cut_at_its_separator() {
    let mut model = Model::new();
    let colours = model.ints(100, 0..3);
    colours.windows(2).for_each(|pair| model.require(pair[0].differs_from(pair[1])));
    assert_eq!(model.solver().unwrap().count().unwrap().exact(), Some(3 << 99));
}

#[test]
fn a_seed_gives_one_solution_and_seeds_give_many() {
    let mut model = Model::new();
    let seats = model.ints(9, 0..9);
    model.require(all_different(&seats));
    let mut solver = model.solver().unwrap();
    let mut draw = |seed| solver.random(seed).unwrap().solution().unwrap().values(&seats);
    let seed = Random::new(1).next();
    assert_eq!(draw(seed), draw(seed));
    assert!((0..20).map(draw).collect::<BTreeSet<_>>().len() > 15);
}
