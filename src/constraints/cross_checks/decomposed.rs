//! Each constraint must allow as many solutions as a plain statement of its meaning.

use crate::random::Random;
use crate::*;

fn count(model: &Model) -> u128 {
    model.solver().unwrap().count().unwrap().exact().unwrap()
}

/// `state` uses the constraint if it is told to, and otherwise the plain statement.
#[track_caller]
fn compare(cases: u64, state: impl Fn(&mut Model, &mut Random, bool)) {
    let mut satisfiable = 0;
    for seed in 0..cases {
        let [global, plain] = [true, false].map(|global| {
            let mut model = Model::new();
            state(&mut model, &mut Random::new(seed), global);
            count(&model)
        });
        assert_eq!(global, plain, "seed {seed}");
        satisfiable += u64::from(plain > 0);
    }
    assert!(satisfiable > cases / 10 && satisfiable < cases, "{satisfiable} have solutions");
}

/// A start and a duration, now and then an open one, within the horizon.
fn task(model: &mut Model, random: &mut Random, horizon: i64) -> (IntVar, IntVar) {
    let shortest = random.between(1, 4);
    let release = random.between(0, horizon / 2);
    let latest = random.between(release, horizon).max(random.between(release, horizon)) - shortest;
    let longest = shortest + i64::from(random.one_in(6));
    (model.int(release..=latest.max(release)), model.int(shortest..=longest))
}

fn apart(a: (IntVar, IntVar), b: (IntVar, IntVar)) -> Condition {
    (a.0 + a.1).at_most(b.0) | (b.0 + b.1).at_most(a.0)
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(|second| (0..second).map(move |first| (first, second)))
}

#[test]
fn disjunctive_keeps_each_pair_apart() {
    compare(60, |model, random, global| {
        let tasks: Vec<_> = (0..7).map(|_| task(model, random, 18)).collect();
        match global {
            true => model.require(disjunctive(tasks)),
            false => pairs(7).for_each(|(a, b)| model.require(apart(tasks[a], tasks[b]))),
        }
    });
}

#[test]
fn cumulative_limits_each_moment() {
    compare(40, |model, random, global| {
        let tasks: Vec<_> =
            (0..7).map(|_| (task(model, random, 9), random.between(1, 3))).collect();
        if global {
            return model.require(cumulative(tasks.iter().map(|&((a, b), c)| (a, b, c)), 5));
        }
        for time in 0..12 {
            let used = tasks.iter().map(|&((start, duration), demand)| {
                (demand, model.reify(start.at_most(time) & (start + duration).above(time)))
            });
            let used = weighted_sum(used);
            model.require(used.at_most(5));
        }
    });
}

#[test]
fn no_overlap_keeps_each_pair_apart_on_some_axis() {
    compare(40, |model, random, global| {
        let boxes: Vec<_> = (0..5).map(|_| [(); 2].map(|()| task(model, random, 7))).collect();
        if global {
            return model.require(no_overlap_2d(boxes.iter().map(|[x, y]| (x.0, y.0, x.1, y.1))));
        }
        for (a, b) in pairs(5) {
            model.require(apart(boxes[a][0], boxes[b][0]) | apart(boxes[a][1], boxes[b][1]));
        }
    });
}

#[test]
fn bin_packing_sums_each_bin() {
    compare(100, |model, random, global| {
        let items: Vec<_> = (0..8).map(|_| (model.int(0..3), random.between(2, 14))).collect();
        let share = items.iter().map(|item| item.1).sum::<i64>() / 3;
        let load = |_| model.int(share - random.between(0, 3)..=share + random.between(0, 1));
        let loads: Vec<_> = (0..3).map(load).collect();
        if global {
            return model.require(bin_packing(loads, items));
        }
        for (load, number) in loads.into_iter().zip(0..) {
            let held = items.iter().map(|&(bin, weight)| (weight, model.reify(bin.equals(number))));
            let held = weighted_sum(held);
            model.require(held.equals(load));
        }
    });
}

/// The cost of each way from `path` back to its first node, through any nodes above that one.
fn cycles(
    costs: &[Vec<Option<i64>>],
    path: &mut Vec<usize>,
    cost: i64,
    found: &mut Vec<(usize, i64)>,
) {
    for (next, arc) in costs[path[path.len() - 1]].iter().enumerate() {
        match arc {
            Some(arc) if next == path[0] && path.len() > 1 => found.push((path.len(), cost + arc)),
            Some(arc) if next > path[0] && !path.contains(&next) => {
                path.push(next);
                cycles(costs, path, cost + arc, found);
                path.pop();
            }
            _ => {}
        }
    }
}

#[test]
fn circuits_are_the_cycles_that_a_walk_finds() {
    const NODES: usize = 9;
    for seed in 0..48 {
        let mut random = Random::new(seed);
        let mut costs = vec![vec![Some(0); NODES]; NODES];
        for (a, b) in pairs(NODES) {
            let mut arc = || (!random.one_in(2 + seed % 2)).then(|| random.between(-5, 30));
            costs[a][b] = arc();
            costs[b][a] = match seed % 3 {
                0 => arc(),
                1 => arc().map(|cost| costs[a][b].unwrap_or(cost)),
                _ => costs[a][b],
            };
        }
        let mut found = Vec::new();
        (0..NODES).for_each(|first| cycles(&costs, &mut vec![first], 0, &mut found));
        let tours = || found.iter().filter(|cycle| cycle.0 == NODES).map(|cycle| cycle.1);
        let stated = |state: &dyn Fn(&mut Model, Vec<IntVar>)| {
            let mut model = Model::new();
            let heads = |row: &Vec<Option<i64>>| {
                model.int_from((0..NODES as i64).filter(|&head| row[head as usize].is_some()))
            };
            let successors = costs.iter().map(heads).collect();
            state(&mut model, successors);
            model
        };
        let partial = stated(&|model, successors| model.require(subcircuit(successors)));
        assert_eq!(count(&partial), found.len() as u128 + 1, "seed {seed}");
        let whole = stated(&|model, successors| model.require(circuit(successors)));
        assert_eq!(count(&whole), tours().count() as u128, "seed {seed}");
        let ceiling = tours().min().unwrap_or(0) + seed as i64 % 20;
        let cheap = stated(&|model, successors| {
            let rows = costs.iter().map(|row| row.iter().map(|arc| arc.unwrap_or(0)));
            let total = model.int(..=ceiling);
            model.require(circuit_with_costs(successors, rows, total));
            model.minimize(total);
        });
        assert_eq!(
            count(&cheap),
            tours().filter(|&cost| cost <= ceiling).count() as u128,
            "seed {seed}"
        );
        assert_eq!(
            cheap.solver().unwrap().optimize().unwrap().objective(),
            tours().min(),
            "seed {seed}"
        );
    }
}
