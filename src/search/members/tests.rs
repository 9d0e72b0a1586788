//! Each member that bounds the cost, alone and beside the others, on seeded models with every kind of
//! rule that has a linear form. The oracle tries every assignment.

use std::sync::Arc;

use super::{CoreSearch, NeighbourhoodSearch, ProposalSearch, RelaxedSearch, Start};
use crate::constraints::*;
use crate::fact::Fact;
use crate::model::Model;
use crate::propagation::Stop;
use crate::random::Random;
use crate::search::learning::{LearnerFactory, Presolve};
use crate::search::testing::root;
use crate::search::{Incumbent, Member, Turn};
use crate::var::IntVar;

type Check = Box<dyn Fn(&[i64]) -> bool>;

type Meaning = fn([i64; 5], [i64; 4]) -> bool;

struct Sample {
    model: Model,
    vars: Vec<IntVar>,
    checks: Vec<Check>,
    weights: Vec<i64>,
}

/// A rule on four variables, and the same in plain words.
fn rule(kind: u64, numbers: [i64; 5], [w, x, y, z]: [IntVar; 4]) -> (Constraint, Meaning) {
    let [a, b, c, d, e] = numbers;
    let total = weighted_sum([(a, w), (b, x), (c, y), (d, z)]);
    match kind {
        0..=3 => (total.at_most(e + 2).into(), |[a, b, c, d, e], [w, x, y, z]| {
            a * w + b * x + c * y + d * z <= e + 2
        }),
        4 => ((w + x).equals(y + z).into(), |_, [w, x, y, z]| w + x == y + z),
        5 => (w.equals(1).implies(total.at_most(e)).into(), |[a, b, c, d, e], [w, x, y, z]| {
            w != 1 || a * w + b * x + c * y + d * z <= e
        }),
        6 => (w.at_least(1).iff((x + y).at_most(z + 1)).into(), |_, [w, x, y, z]| {
            (w >= 1) == (x + y <= z + 1)
        }),
        7 => (
            any_of([Fact::equal(w, 1), Fact::at_least(x, 2), Fact::at_most(y, 0)]).into(),
            |_, [w, x, y, _]| w == 1 || x >= 2 || y <= 0,
        ),
        8 => (any_of([Fact::at_most(w, 0), Fact::at_most(x, 0)]).into(), |_, [w, x, ..]| {
            w <= 0 || x <= 0
        }),
        9 => ((w.equals(1) ^ x.at_least(1) ^ y.equals(0)).into(), |_, [w, x, y, _]| {
            (w == 1) ^ (x >= 1) ^ (y == 0)
        }),
        10 => (w.equals(0).iff(x.within([0, 2])).into(), |_, [w, x, ..]| {
            (w == 0) == (x == 0 || x == 2)
        }),
        11 => (all_different([w, x, y + 1]), |_, [w, x, y, _]| w != x && w != y + 1 && x != y + 1),
        12 => (element(w, [x, y, 1.into()], z), |_, [w, x, y, z]| {
            [x, y, 1].get(w as usize) == Some(&z)
        }),
        13 => (maximum([w, x, y], z), |_, [w, x, y, z]| w.max(x).max(y) == z),
        14 => (minimum([w + 1, x], y), |_, [w, x, y, _]| (w + 1).min(x) == y),
        15 => (times(w, x - 1, y), |_, [w, x, y, _]| w * (x - 1) == y),
        16 => (count([w, x, y], 1, z), |_, [w, x, y, z]| {
            [w, x, y].iter().filter(|&&value| value == 1).count() as i64 == z
        }),
        17 => (abs(w - 1, x), |_, [w, x, ..]| (w - 1).abs() == x),
        18 => (
            table([w, x, y], [[0, 0, 1], [0, 1, 1], [1, 0, 0], [2, 1, 2], [2, 3, 0]]),
            |_, [w, x, y, _]| {
                [[0, 0, 1], [0, 1, 1], [1, 0, 0], [2, 1, 2], [2, 3, 0]].contains(&[w, x, y])
            },
        ),
        19 => {
            (circuit([w, x, y]), |_, [w, x, y, _]| [w, x, y] == [1, 2, 0] || [w, x, y] == [2, 0, 1])
        }
        20 => (inverse([w, x], [y, z]), |_, all| all == [0, 1, 0, 1] || all == [1, 0, 1, 0]),
        21 => (bin_packing([y, z], [(w, 1), (x, 2)]), |_, [w, x, y, z]| {
            w < 2 && x < 2 && z == w + 2 * x && y == 3 - z
        }),
        22 => (div(w + x, 2, y), |_, [w, x, y, _]| (w + x) / 2 == y),
        23 => (w.differs_from(x + 1).into(), |_, [w, x, ..]| w != x + 1),
        24 => (all_different_except([w, x, y], [0]), |_, [w, x, y, _]| {
            [(w, x), (w, y), (x, y)].iter().all(|&(a, b)| a != b || a == 0)
        }),
        25 => (all_different_sum([w, x], y + z), |_, [w, x, y, z]| w != x && w + x == y + z),
        26 => {
            let pairs =
                [(w, x), (w, y), (x, y), (y, z), (x, z)].map(|(a, b)| Sum::from(a.equals(b)));
            (
                weighted_sum(numbers.into_iter().zip(pairs)).at_least(3).into(),
                |weights, [w, x, y, z]| {
                    let pairs = [w == x, w == y, x == y, y == z, x == z];
                    weights
                        .iter()
                        .zip(pairs)
                        .map(|(weight, is)| weight * i64::from(is))
                        .sum::<i64>()
                        >= 3
                },
            )
        }
        _ => (disjunctive([(w, 1), (x, 2), (y + 2, 1)]), |_, [w, x, y, _]| {
            (w < x || x + 2 <= w) && w != y + 2 && (y + 2 < x || x <= y)
        }),
    }
}

impl Sample {
    /// Every third model is made of interchangeable blocks, and every second of Booleans.
    fn new(seed: u64) -> Self {
        let (mut random, mut model, is_boolean) =
            (Random::new(seed), Model::new(), seed.is_multiple_of(2));
        let (length, blocks) =
            (if is_boolean { 12 } else { 6 }, if seed.is_multiple_of(3) { 3 } else { 1 });
        let block = length / blocks;
        let widths: Vec<i64> =
            (0..block).map(|_| if is_boolean { 1 } else { random.between(1, 4) }).collect();
        let vars: Vec<IntVar> = (0..length).map(|at| model.int(0..=widths[at % block])).collect();
        let mut checks: Vec<Check> = Vec::new();
        for _ in 0..1 + random.index(length / blocks) {
            let (kind, numbers) = (
                random.below(if is_boolean { 11 } else { 28 }),
                [(); 5].map(|()| random.between(-4, 7)),
            );
            let mut places: Vec<usize> = (0..length).collect();
            random.shuffle(&mut places);
            for turn in 0..blocks {
                let scope = [0, 1, 2, 3].map(|at| (places[at] + turn * block) % length);
                let (rule, holds) = rule(kind, numbers, scope.map(|at| vars[at]));
                model.require(rule);
                checks.push(Box::new(move |values| holds(numbers, scope.map(|at| values[at]))));
            }
        }
        let weights: Vec<i64> =
            (0..block).map(|_| random.between(-9, 5)).collect::<Vec<_>>().repeat(blocks);
        let cost = weighted_sum(weights.iter().copied().zip(&vars));
        if seed % 5 < 2 {
            let total = model.int(-1000..=1000);
            model.require(cost.equals(total));
            model.minimize(total);
        } else {
            model.minimize(cost);
        }
        Self { model, vars, checks, weights }
    }

    fn cost_of(&self, values: &[i64]) -> Option<i64> {
        self.checks
            .iter()
            .all(|check| check(values))
            .then(|| values.iter().zip(&self.weights).map(|(value, weight)| value * weight).sum())
    }

    /// The least cost, and a solution with the greatest.
    fn extremes(&self) -> Option<(i64, Vec<i64>)> {
        let sizes: Vec<i64> = self.vars.iter().map(|&var| self.model.bounds(var).1 + 1).collect();
        let assignment = |number: i64| -> Vec<i64> {
            sizes
                .iter()
                .scan(number, |rest, size| Some(std::mem::replace(rest, *rest / size) % size))
                .collect()
        };
        let costs = (0..sizes.iter().product())
            .filter_map(|number| Some((self.cost_of(&assignment(number))?, number)));
        let costs: Vec<_> = costs.collect();
        Some((costs.iter().min()?.0, assignment(costs.iter().max()?.1)))
    }

    fn start(&self, seed: u64) -> Start {
        let factory = LearnerFactory::new(
            self.model.statement.clone(),
            Vec::new(),
            Stop::default(),
            Presolve::KeepingAnOptimum,
        );
        Start { factory, seed, delay: 0 }
    }

    /// Gives the members short turns, and checks every solution and every bound. Returns whether
    /// they have proved the answer within so many rounds.
    fn check(
        &self,
        members: &mut [Box<dyn Member>],
        incumbent: &Incumbent,
        rounds: usize,
        seed: u64,
    ) -> bool {
        let least = self.extremes().map(|extremes| extremes.0);
        for turn in 0..rounds * members.len() {
            match members[turn % members.len()].run(20, incumbent).unwrap() {
                Turn::Solution(solution) => _ = incumbent.offer(solution),
                Turn::Exhausted => incumbent.mark_proved(),
                _ => {}
            }
            for found in incumbent.take_news() {
                assert_eq!(
                    self.cost_of(&found.values[1..=self.vars.len()]),
                    Some(found.cost),
                    "seed {seed}"
                );
            }
            assert!(
                least.is_none() || incumbent.bound() <= least,
                "seed {seed}: {:?} > {least:?}",
                incumbent.bound()
            );
            if incumbent.is_proved() {
                assert_eq!(incumbent.best().map(|best| best.cost), least, "seed {seed}");
                return true;
            }
        }
        false
    }
}

const SEEDS: u64 = 200;

/// `BOUND_SEEDS=20000 cargo test --release no_bound_passes` runs it for longer.
#[test]
fn cores_and_the_relaxation_prove_the_optimum_and_no_bound_passes_it() {
    let seeds = std::env::var("BOUND_SEEDS").map_or(SEEDS, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let sample = Sample::new(seed);
        for team in [[true, false], [false, true], [true, true]] {
            let start = sample.start(seed);
            let members: [Box<dyn Member>; 2] = [
                Box::new(CoreSearch::member(start.clone())),
                Box::new(RelaxedSearch::member(start)),
            ];
            let mut members: Vec<_> = members
                .into_iter()
                .zip(team)
                .filter_map(|(member, plays)| plays.then_some(member))
                .collect();
            let is_proved = sample.check(&mut members, &Incumbent::default(), 10_000, seed);
            assert!(
                is_proved || members.iter().all(|member| member.is_retired()),
                "seed {seed}, {team:?}"
            );
        }
    }
}

/// The least cost of a path from the last of some nodes back to the first, through any or all of the rest.
fn cheapest_cycle(path: &mut Vec<usize>, costs: &[Vec<i64>], spans: bool) -> i64 {
    let (last, rest) = (path[path.len() - 1], (0..costs.len()).filter(|node| !path.contains(node)));
    let rest: Vec<_> = rest.collect();
    let closed = costs[last][path[0]] + rest.iter().map(|&node| costs[node][node]).sum::<i64>();
    let longer = rest.iter().map(|&next| {
        path.push(next);
        let cost = costs[last][next] + cheapest_cycle(path, costs, spans);
        path.pop();
        cost
    });
    longer.chain((!spans || rest.is_empty()).then_some(closed)).min().unwrap()
}

#[test]
fn subtour_cuts_raise_the_bound_of_a_circuit_and_never_past_its_optimum() {
    const NODES: usize = 7;
    let mut closed_at_root = 0;
    for seed in 0..SEEDS / 2 {
        let (mut random, mut model, spans) = (Random::new(seed), Model::new(), seed % 2 == 0);
        // Arcs within a cluster are cheap, so that the best assignment has subtours.
        let mut cost =
            |from, to| random.between(0, 9) + if from == to || from % 3 != to % 3 { 20 } else { 0 };
        let costs: Vec<Vec<_>> =
            (0..NODES).map(|from| (0..NODES).map(|to| cost(from, to)).collect()).collect();
        let next = model.ints(NODES, 0..NODES as i64);
        model.require(if spans { circuit(&next) } else { subcircuit(&next) });
        model.minimize(sum(costs.iter().zip(&next).map(|(row, &to)| lookup(row.clone(), to))));
        let least = (0..NODES).map(|first| cheapest_cycle(&mut vec![first], &costs, spans)).min();
        let sample = Sample { model, vars: next, checks: Vec::new(), weights: Vec::new() };
        let (mut search, incumbent) =
            (RelaxedSearch::member(sample.start(seed)), Incumbent::default());
        let mut bound = None;
        loop {
            match search.run(20, &incumbent).unwrap() {
                Turn::Solution(solution) => _ = incumbent.offer(solution),
                Turn::Exhausted => break,
                _ => bound = incumbent.bound(),
            }
        }
        assert_eq!(incumbent.best().map(|best| best.cost), least, "seed {seed}");
        assert!(bound <= least, "seed {seed}");
        closed_at_root += u64::from(spans && bound >= least.map(|least| least - 5));
    }
    assert!(closed_at_root > SEEDS / 8, "{closed_at_root}");
}

#[test]
fn a_cost_of_weight_zero_loses_no_solution() {
    let mut model = Model::new();
    let vars = model.ints(3, 0..5);
    model.require((vars[0] + vars[1]).equals(vars[2]));
    model.minimize(weighted_sum([(0, vars[2])]));
    let factory = Sample { model, vars, checks: Vec::new(), weights: Vec::new() }.start(0).factory;
    let (mut learner, _) = factory.learner(0).unwrap();
    assert!(factory.reduce(&mut learner).is_ok());
}

#[test]
fn neighbourhoods_lead_from_the_worst_solution_to_the_best() {
    for seed in 0..SEEDS / 5 {
        let (sample, incumbent) = (Sample::new(seed), Incumbent::default());
        let Some((least, worst)) = sample.extremes() else { continue };
        let statement = &sample.model.statement;
        let (mut tree, readout) = root(statement, seed);
        tree.begin(
            &sample
                .vars
                .iter()
                .zip(worst)
                .map(|(var, value)| Fact::equal(var, value))
                .collect::<Vec<_>>(),
        );
        tree.advance(0, u64::MAX, u64::MAX).unwrap();
        incumbent.offer(readout.solution(tree.values()));
        tree.rewind();
        let factory: Arc<LearnerFactory> = sample.start(seed).factory;
        assert!(factory.learner(seed).is_ok());
        let search = NeighbourhoodSearch::new(tree, readout, statement, Some(factory), true);
        sample.check(&mut [Box::new(search)], &incumbent, 400, seed);
        assert_eq!(incumbent.best().map(|best| best.cost), Some(least), "seed {seed}");
    }
}

fn local_search(model: &Model, seed: u64) -> ProposalSearch {
    let (tree, readout) = root(&model.statement, seed);
    let maker = Box::new(move || Ok(Some(tree.clone())));
    ProposalSearch::new(&model.statement, (maker, readout), 0, true).0
}

#[test]
fn local_search_offers_only_solutions_and_mostly_reaches_the_best() {
    let (mut solvable, mut reached) = (0, 0);
    for seed in 0..SEEDS / 2 {
        let (sample, incumbent) = (Sample::new(seed), Incumbent::default());
        let Some((least, _)) = sample.extremes() else { continue };
        sample.check(&mut [Box::new(local_search(&sample.model, seed))], &incumbent, 400, seed);
        solvable += 1;
        reached += usize::from(incumbent.best().is_some_and(|best| best.cost == least));
    }
    assert!(4 * reached > 3 * solvable, "{reached} of {solvable}");
}

#[test]
fn local_search_colours_a_graph_that_has_a_hidden_colouring() {
    let (mut random, mut model) = (Random::new(1), Model::new());
    let colours = model.ints(120, 0..4);
    let pairs = std::iter::repeat_with(|| (random.index(120), random.index(120)));
    let edges: Vec<_> = pairs.filter(|(a, b)| a % 4 != b % 4).take(400).collect();
    edges.iter().for_each(|&(a, b)| model.require(colours[a].differs_from(colours[b])));
    let mut search = local_search(&model, 0);
    let mut turns =
        std::iter::repeat_with(|| search.run(1000, &Incumbent::default()).unwrap()).take(2000);
    let found = turns
        .find_map(|turn| if let Turn::Solution(found) = turn { Some(found.values) } else { None })
        .unwrap();
    assert!(edges.iter().all(|&(a, b)| found[a + 1] != found[b + 1]));
}
