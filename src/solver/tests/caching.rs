//! Counts with the cache must be those of plain enumeration, and draws must be uniform.

use std::collections::BTreeMap;
use std::time::Duration;

use super::models::Symmetric;
use super::work::count_in_parts;
use super::{EAGER, SEEDS};
use crate::random::Random;
use crate::solver::tuning::Tuning;
use crate::*;

/// Turns to the cache after the first few nodes.
const CACHING: Tuning = Tuning { cache_delay: |_| 0, tries_cache_first: false, ..EAGER };
/// Room for no entry, for a few, for some and for all.
pub(super) const SIZES: [usize; 4] = [8, 200, 2000, 1 << 22];
pub(super) const KINDS: u64 = 27;

/// A rule of one kind on variables in `0..3`, with random constants.
pub(super) fn rule(
    kind: u64,
    model: &mut Model,
    vars: &[IntVar],
    random: &mut Random,
) -> Constraint {
    let (length, (x, rest)) = (vars.len() as i64, (vars[0], &vars[1..]));
    let (left, right) = vars.split_at(vars.len() / 2);
    let weighted = weighted_sum(vars.iter().map(|&var| (random.between(-2, 3), var)));
    let number = random.between(0, 2);
    let mut rows = |count| -> Vec<Vec<i64>> {
        (0..count).map(|_| vars.iter().map(|_| random.between(0, 2)).collect()).collect()
    };
    match kind {
        0 => weighted.equals(number).into(),
        1 => weighted.at_most(number).into(),
        2 => weighted.differs_from(number).into(),
        3 => x.equals(1).implies(sum(rest).equals(length - 1)).into(),
        4 => (sum(left).at_most(2) ^ sum(right).at_least(3)).into(),
        5 => any_of(vars.iter().map(|var| var.equals(number))).into(),
        6 => {
            vars.iter().map(|var| var.equals(number)).reduce(|odd, next| odd ^ next).unwrap().into()
        }
        7 => all_different(vars.iter().zip(0..).map(|(&var, at)| var + at)),
        8 => all_different_domain(vars.iter().zip(0..).map(|(&var, at)| var + 100 * (at % 2) + at)),
        9 => all_different_except(vars, [number]),
        10 => table(vars, rows(60)),
        11 => forbidden_table(vars, rows(40)),
        12 => {
            let step = |_| (random.index(3), random.between(0, 2), random.index(3));
            regular(vars, 0, (0..12).map(step).collect::<Vec<_>>(), [0, 2])
        }
        13 if number == 0 => count(&rest[1..], x, rest[0]),
        13 => count(rest, number, x),
        14 => global_cardinality(rest, [0, 2], [x, model.int(1..=3)]),
        15 => maximum(rest.iter().zip(0..).map(|(&var, at)| var - at % 3), x),
        16 => element(x, &rest[1..], rest[0]),
        17 => lex_less(left, right),
        18 => value_precedence([number, (number + 1) % 3, (number + 2) % 3], vars),
        19 => subcircuit(vars.iter().zip(0..).map(|(&var, at)| 2 * var + (at - 2))),
        20 => bin_packing(
            [x + 3, model.int(0..9), model.int(2..=6)],
            rest.iter().zip([1, 2, 3].into_iter().cycle()),
        ),
        21 => {
            let chosen: Vec<_> = vars.iter().map(|var| model.reify(var.at_least(1))).collect();
            exact_cover(2, chosen.into_iter().map(|var| (var, [random.index(2), random.index(6)])))
        }
        22 => cumulative(vars.iter().map(|&start| (start, 1, 1)), length / 2),
        23..26 => {
            let chosen: Vec<_> = vars.iter().map(|var| model.reify(var.at_least(1))).collect();
            let count = if kind == 25 { 4 } else { vars.len() };
            let ends = (0..vars.len()).map(|at| (at % count, random.index(count)));
            let graph = Graph::new(count, ends.collect::<Vec<_>>());
            match (kind, number) {
                (23, _) => connected(&graph, chosen),
                (24, _) => regions(&graph, chosen, [(0, x + 1), (1, model.int(0..4))]),
                (_, 0) => single_loop(&graph, chosen),
                (_, 1) => tree(&graph, model.bools(count), chosen),
                _ => path(&graph, x, 3, model.bools(count), chosen),
            }
        }
        _ => nary(vars, move |values| (values.iter().sum::<i64>() + number) % 3 > 0),
    }
}

/// One rule on most of the variables, and a few on some of them.
fn random_model(seed: u64) -> (Model, Vec<IntVar>) {
    let (mut model, mut random) = (Model::new(), Random::new(seed));
    let mut vars = model.ints(6 + random.index(3), 0..3);
    // Ten terms make a long sum, and a wide range a domain that is not a word.
    vars.extend(model.ints(if seed % KINDS < 3 { 3 } else { 0 }, 0..2));
    if random.one_in(6) {
        let wide = model.int_from([0, 1, 2, 90, 91]);
        model.require(wide.differs_from(vars[0]) & wide.at_least(vars[1]));
    }
    for extra in 0..=random.index(3) {
        random.shuffle(&mut vars);
        let (kind, length) = match extra {
            0 => (seed % KINDS, vars.len() - random.index(2)),
            _ => (random.below(KINDS), 3 + random.index(3)),
        };
        let rule = rule(kind, &mut model, &vars[..length], &mut random);
        model.require(rule);
    }
    (model, vars)
}

pub(super) fn caching(solver: &Solver, size: usize, threads: usize) -> Solver {
    let mut solver = solver.clone();
    solver.engine(Engine::General).cache_size(size).threads(threads).edit().tuning = &CACHING;
    solver
}

#[test]
fn every_remainder_keeps_the_count_of_plain_enumeration() {
    let mut cached = 0;
    for seed in 0..8 * KINDS {
        let ((model, vars), mut random) = (random_model(seed), Random::new(!seed));
        let mut solver = model.solver().unwrap();
        if random.one_in(3) {
            solver.assume([Fact::not_equal(vars[2], random.between(0, 2))]).unwrap();
        }
        if random.one_in(4) {
            solver.project(vars.iter().filter(|_| !random.one_in(4))).unwrap();
        }
        let expected = solver.solutions().count() as u128;
        for (size, threads) in [(SIZES[3], 1), (SIZES[random.index(4)], 1 + random.index(4))] {
            let outcome = caching(&solver, size, threads).count().unwrap();
            assert_eq!(
                outcome.exact(),
                Some(expected),
                "seed {seed}, {size} bytes, {threads} threads"
            );
            cached += u64::from(outcome.statistics().cache_hits > 0);
        }
        let limited = caching(&solver, SIZES[3], 1).limit(200).count().unwrap();
        assert_eq!(limited.count(), expected.min(200), "seed {seed}");
        if seed % 7 == 0 {
            let outcome = count_in_parts(&caching(&solver, SIZES[2], 1), seed);
            assert_eq!(outcome.exact(), Some(expected), "seed {seed}, in parts");
        }
    }
    assert!(cached > 7 * KINDS, "{cached}");
}

#[test]
fn symmetric_counts_are_kept_whole_and_in_parts() {
    for seed in 0..SEEDS / 2 {
        let sample = Symmetric::new(seed).sample;
        let expected = Some(sample.solutions(&[]).len() as u128);
        let (size, threads) = (SIZES[seed as usize / 4 % 4], 1 + seed as usize % 3);
        let mut solver = caching(&sample.model.solver().unwrap(), size, threads);
        assert_eq!(solver.count().unwrap().exact(), expected, "seed {seed}");
        assert_eq!(count_in_parts(&solver, seed).exact(), expected, "seed {seed}");
    }
}

/// Kings that do not attack each other, with the squares made in a random order.
fn kings(side: usize, seed: u64) -> Model {
    let mut model = Model::new();
    let mut squares = model.bools(side * side);
    Random::new(seed).shuffle(&mut squares);
    for (a, b) in (0..side * side).flat_map(|b| (0..b).map(move |a| (a, b))) {
        if (a / side).abs_diff(b / side) <= 1 && (a % side).abs_diff(b % side) <= 1 {
            model.require(!squares[a] | !squares[b]);
        }
    }
    model
}

#[test]
fn a_shuffled_board_is_counted_in_few_nodes() {
    for seed in 0..3 {
        let outcome = caching(&kings(8, seed).solver().unwrap(), SIZES[3], 1).count().unwrap();
        assert_eq!(outcome.exact(), Some(1_355_115_601));
        assert!(outcome.statistics().nodes < 10_000, "{}", outcome.statistics().nodes);
    }
}

#[test]
fn counts_beyond_128_bits_are_exact_whole_in_parts_and_in_samples() {
    let mut model = Model::new();
    let coins = model.bools(140);
    model.require(sum(&coins).equals(70));
    let halves: Count = "93820969697840041204785894580506297666600".parse().unwrap();
    let (draws, outcome) = model.solver().unwrap().sample(40).unwrap();
    assert_eq!(outcome.exact_total(), Some(&halves));
    // Ranks of only 128 bits would all begin alike.
    assert!((10..30).contains(&draws.iter().filter(|draw| draw.value(coins[0])).count()));

    // Free variables make large factors, which are stored and divided out of the cache's entries.
    let mut model = Model::new();
    let (coins, wide) = (model.bools(14), model.ints(5, 0..1 << 40));
    model.require(sum(&coins).equals(7));
    wide.iter().for_each(|wide| model.require(wide.at_least(coins[6])));
    let power = |base: u64| [base; 5].into_iter().product::<Count>();
    let expected = &(&power(1 << 40) + &power((1 << 40) - 1)) * &1716_u64.into();
    for (seed, size) in SIZES.into_iter().enumerate() {
        let mut solver = caching(&model.solver().unwrap(), size, 1 + seed % 3);
        assert_eq!(solver.count().unwrap().exact_total(), Some(&expected));
        assert_eq!(count_in_parts(&solver, seed as u64).exact_total(), Some(&expected));
    }
}

#[test]
fn a_count_on_one_thread_turns_to_the_cache_at_the_same_node_however_slowly_it_runs() {
    let mut model = Model::new();
    let coins = model.bools(40);
    model.require(sum(coins).equals(20));
    let nodes = |pause| {
        static REPORTING: Tuning = Tuning { progress_interval: Duration::ZERO, ..Tuning::DEFAULT };
        let mut solver = model.solver().unwrap();
        solver.threads(1).on_progress(move |_| std::thread::sleep(pause)).edit().tuning =
            &REPORTING;
        let outcome = solver.count().unwrap();
        assert!(outcome.statistics().cache_hits > 0);
        outcome.statistics().nodes
    };
    assert_eq!(nodes(Duration::ZERO), nodes(Duration::from_millis(2)));
}

#[test]
fn large_components_and_wide_free_variables_multiply_beside_the_cache() {
    let mut model = Model::new();
    let (switch, wide) = (model.int(0..2), model.int(0..1_000_000_000));
    model.require(wide.at_least(switch));
    for _ in 0..2 {
        let steps = model.ints(70, 0..3);
        model.require(switch.at_most(steps[0]));
        steps.windows(2).for_each(|pair| model.require(pair[0].at_most(pair[1])));
    }
    let expected = 1_000_000_000 * (72 * 71 / 2_u128).pow(2) + 999_999_999 * 71 * 71;
    for threads in [1, 3] {
        let outcome = caching(&model.solver().unwrap(), SIZES[3], threads).count().unwrap();
        assert_eq!(outcome.exact(), Some(expected));
    }
}

/// An even number of variables are 1, or an odd number if `flip` is. It does not watch that, and
/// relies on the default order to fix it first.
#[derive(Clone)]
struct Peeking {
    vars: Vec<IntVar>,
    flip: IntVar,
}

impl Propagator for Peeking {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.vars, Event::Fixed);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let values = self.vars.iter().chain([&self.flip]).map(|&var| context.value(var));
        match values.sum::<Option<i64>>() {
            Some(total) if total % 2 == 1 => context.fail(),
            _ => Ok(Propagated::Fixpoint),
        }
    }
}

#[test]
fn a_propagator_that_reads_outside_its_scope_is_refused() {
    let mut model = Model::new();
    let (flip, vars) = (model.int(0..2), model.ints(7, 0..3));
    vars.iter().for_each(|&var| model.require((flip + var).at_most(sum(&vars) + 1)));
    model.require(Peeking { vars, flip });
    let solver = model.solver().unwrap();
    assert!(matches!(caching(&solver, SIZES[3], 1).count(), Err(Error::InvalidRule(_))));
}

/// The variables add up to a multiple of five. It keeps the sum of those that are fixed in a cell.
#[derive(Clone)]
struct MultipleOfFive {
    vars: Vec<IntVar>,
    sum: Cell,
}

impl Propagator for MultipleOfFive {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.vars, Event::Fixed);
        self.sum = setup.cell(0);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let sum: i64 = self.vars.iter().filter_map(|&var| context.value(var)).sum();
        context.set(self.sum, sum as u64 % 5);
        let is_broken = sum % 5 != 0 && self.vars.iter().all(|&var| context.is_fixed(var));
        if is_broken { context.fail() } else { Ok(Propagated::Fixpoint) }
    }

    fn remainder(&self, store: &Store, remainder: &mut Remainder) -> bool {
        remainder.push(store.get(self.sum));
        true
    }
}

#[test]
fn a_propagator_that_keeps_a_cell_gives_its_own_remainder() {
    let mut model = Model::new();
    let vars = model.ints(30, 0..5);
    model.require(MultipleOfFive { vars, sum: Cell::default() });
    assert_eq!(model.solver().unwrap().count().unwrap().exact(), Some(5_u128.pow(29)));
}

/// Whether draws are spread as evenly over `solutions` as chance would have it: Pearson's statistic
/// is within five of its standard deviations of its mean.
fn is_uniform(draws: impl Iterator<Item = Vec<i64>>, solutions: usize) -> bool {
    let mut times = BTreeMap::new();
    draws.for_each(|values| *times.entry(values).or_insert(0.0) += 1.0);
    let (mean, freedom) = (times.values().sum::<f64>() / solutions as f64, solutions as f64 - 1.0);
    let statistic: f64 = times.values().map(|times| (times - mean).powi(2) / mean).sum();
    times.len() == solutions && (statistic - freedom).abs() < 5.0 * (2.0 * freedom).sqrt()
}

#[test]
fn draws_are_uniform_and_depend_only_on_the_seed() {
    // Nearly all the solutions begin with small values, so an even choice at each node is far from uniform.
    let mut model = Model::new();
    let steps = model.ints(6, 0..5);
    steps.windows(2).for_each(|pair| model.require(pair[0].at_most(pair[1])));
    let mut solver = model.solver().unwrap();
    let draw = |solver: &mut Solver, vars: &[IntVar]| {
        let (draws, _) = solver.sample(6000).unwrap();
        draws.iter().map(|solution| solution.values(vars)).collect::<Vec<_>>()
    };
    let draws = draw(&mut solver, &steps);
    assert!(is_uniform(draws.iter().cloned(), 210));
    assert!(draws.iter().all(|values| values.is_sorted()) && !draws.is_sorted());
    for size in SIZES {
        assert_eq!(draw(&mut caching(&solver, size, 2), &steps), draws);
    }
    assert_ne!(draw(solver.seed(1), &steps), draws);
    let random =
        (0..2000).map(|seed| solver.random(seed).unwrap().solution().unwrap().values(&steps));
    assert!(!is_uniform(random, 210));

    solver.project(&steps[..3]).unwrap().assume([Fact::not_equal(steps[5], 4)]).unwrap();
    assert!(is_uniform(draw(&mut solver, &steps[..3]).into_iter(), 20));
    assert!(is_uniform(draw(&mut caching(&solver, SIZES[3], 1), &steps[..3]).into_iter(), 20));
    solver.assume([Fact::equal(steps[0], 4), Fact::equal(steps[1], 0)]).unwrap();
    let (draws, outcome) = solver.sample(5).unwrap();
    assert_eq!((draws.len(), outcome.status()), (0, Status::Unsatisfiable));
}

#[test]
fn draws_up_to_symmetry_are_uniform_over_the_classes() {
    let mut model = Model::new();
    let beads = model.ints(6, 0..2);
    model.symmetry(&beads, |bead, colour| ((bead + 1) % 6, colour));
    let mut solver = model.solver().unwrap();
    let (draws, outcome) = solver.up_to_symmetry(true).unwrap().sample(1000).unwrap();
    assert_eq!(outcome.exact(), Some(14));
    assert!(is_uniform(draws.iter().map(|solution| solution.values(&beads)), 14));
}
