//! Symmetries that nobody has declared, against plain enumeration.

use std::collections::BTreeSet;

use super::EAGER;
use super::caching::{KINDS, SIZES, caching, rule};
use super::models::Symmetric;
use super::work::count_in_parts;
use crate::automorphisms::Allowance;
use crate::random::Random;
use crate::search::Group;
use crate::solver::symmetry::found_group;
use crate::solver::tuning::Tuning;
use crate::*;

/// Cuts a count by whatever it finds after the first few nodes.
const FINDING: Tuning =
    Tuning { symmetry_delay: |_| 0, least_bits_to_seek: 0.0, tries_symmetry_first: false, ..EAGER };

fn found(solver: &mut Solver) -> Option<Group> {
    let query = solver.query().unwrap();
    found_group(&query, &mut Allowance::new(u64::MAX, query.stop())).unwrap()
}

/// A rule that treats all values alike.
fn blind_rule(kind: u64, model: &mut Model, [a, b, c]: [IntVar; 3]) -> Constraint {
    match kind {
        0 => a.differs_from(b).into(),
        1 => all_different([a, b, c]),
        2 => ternary(&a, &b, &c, |a, b, c| a == b || b != c),
        3 => all_different_except([a, b, c], [0]),
        4 => (a.differs_from(b) | b.differs_from(c)).into(),
        _ => {
            let [first, second] = [a.equals(b), a.equals(c)].map(|same| model.reify(same));
            (first ^ second).into()
        }
    }
}

/// The same rules all round a ring, of which one may differ, with givens or a projection at times.
/// The rules of an odd seed treat all values alike.
fn ring(seed: u64) -> (Solver, Vec<IntVar>) {
    let (mut model, mut random) = (Model::new(), Random::new(seed));
    let (length, is_blind) = (5 + random.index(2), seed % 2 == 1);
    let mut vars = model.ints(length, 0..3 + i64::from(is_blind));
    let (shared, odd_one, step) = (random.next(), random.index(4 * length), 1 + random.index(2));
    for at in 0..length {
        let scope = [0, 1, 1 + step, 4].map(|offset| vars[(at + offset) % length]);
        let rule = match is_blind {
            true if at == odd_one => (scope[0] + 1).differs_from(scope[1]).into(),
            true => blind_rule(seed / 2 % 6, &mut model, [scope[0], scope[1], scope[2]]),
            false => {
                let same = &mut Random::new(shared + u64::from(at == odd_one));
                rule(seed / 2 % KINDS, &mut model, &scope, same)
            }
        };
        model.require(rule);
    }
    if random.one_in(4) {
        let total = model.int(-100..100);
        model.require(sum(&vars[..length - random.index(2)]).equals(total));
    }
    let mut solver = model.solver().unwrap();
    if random.one_in(4) {
        let relation = [Fact::equal, Fact::not_equal, Fact::at_least][random.index(3)];
        solver.assume([relation(vars[0], 1)]).unwrap();
    }
    if random.one_in(2) {
        vars.retain(|_| !random.one_in(8));
        solver.project(&vars).unwrap();
    }
    (solver, vars)
}

/// Each solution, as the numbers of its facts.
fn solutions(solver: &mut Solver, group: &Group) -> Vec<BTreeSet<u32>> {
    let facts = |solution: Solution| {
        let number =
            |id: &var::VarId| group.number((*id, solution.values[id.index()])).unwrap() as u32;
        group.vars.iter().map(number).collect()
    };
    solver.solutions().map(facts).collect()
}

#[test]
fn found_symmetries_keep_the_solutions_and_their_count() {
    let mut symmetric = 0;
    for seed in 0..6 * KINDS {
        let (mut solver, _) = ring(seed);
        let Some(group) = found(&mut solver) else { continue };
        let listed = solutions(&mut solver, &group);
        let (expected, all) = (Some(listed.len() as u128), BTreeSet::from_iter(listed));
        for images in &group.generators {
            let image =
                |facts: &BTreeSet<u32>| facts.iter().map(|&at| images[at as usize]).collect();
            assert!(all.iter().all(|facts| all.contains(&image(facts))), "seed {seed}");
        }
        symmetric += u64::from(group.order() > 2 && all.len() > 4);
        let engine = [Engine::Auto, Engine::General][seed as usize / 2 % 2];
        solver.engine(engine).threads(1 + seed as usize % 4).edit().tuning = &FINDING;
        assert_eq!(solver.count().unwrap().exact(), expected, "seed {seed}");
        if seed % 5 == 0 {
            assert_eq!(count_in_parts(&solver, seed).exact(), expected, "seed {seed}, in parts");
            assert_eq!(Some(solver.limit(30).count().unwrap().count()), expected.min(Some(30)));
        }
    }
    assert!(symmetric > 2 * KINDS, "{symmetric}");
}

#[test]
fn found_classes_are_the_orbits_of_the_solutions() {
    for seed in 200..260 {
        let (mut solver, _) = ring(seed);
        let mut classes = solver.clone();
        let Some(group) = found(classes.up_to_symmetry(true).unwrap()) else { continue };
        let mut left = BTreeSet::from_iter(solutions(&mut solver, &group));
        let representatives = solutions(&mut classes, &group);
        for first in &representatives {
            assert!(left.remove(first), "seed {seed}: a class comes twice");
            let mut waiting = vec![first.clone()];
            while let Some(facts) = waiting.pop() {
                let images = group
                    .generators
                    .iter()
                    .map(|it| facts.iter().map(|&at| it[at as usize]).collect());
                waiting.extend(images.filter(|image| left.remove(image)));
            }
        }
        assert!(left.is_empty(), "seed {seed}: a class is missed");
        let expected = Some(representatives.len() as u128);
        classes.edit().tuning = &EAGER;
        assert_eq!(classes.count().unwrap().exact(), expected, "seed {seed}");
        assert!(seed % 6 > 0 || count_in_parts(&classes, seed).exact() == expected, "seed {seed}");
    }
}

#[test]
fn the_finder_sees_all_that_is_declared() {
    for seed in 0..60 {
        let model = Symmetric::new(seed).sample.model;
        let mut solver = model.solver().unwrap();
        let Some(group) = found(&mut solver) else { continue };
        let mut declared = Group::new(&model.statement).unwrap().unwrap();
        declared.close(&mut Allowance::new(u64::MAX, Default::default())).unwrap();
        assert!(group.order() >= declared.order(), "seed {seed}");
    }
}

#[test]
fn renamed_keys_keep_the_count_in_fewer_nodes() {
    let mut fewer = 0;
    for seed in (1..160).step_by(2) {
        let (mut solver, _) = ring(seed);
        let expected = Some(solver.solutions().count() as u128);
        let nodes = [true, false].map(|is_used| {
            let outcome = caching(&solver, SIZES[3], 1).symmetry(is_used).count().unwrap();
            assert_eq!(outcome.exact(), expected, "seed {seed}");
            outcome.statistics().nodes
        });
        fewer += u32::from(2 * nodes[0] < nodes[1]);
        let mut small = caching(&solver, SIZES[seed as usize / 2 % 3], 1 + seed as usize % 3);
        assert_eq!(small.count().unwrap().exact(), expected, "seed {seed}");
    }
    assert!(fewer > 10, "{fewer}");
}

fn latin_squares(order: usize) -> Solver {
    let mut model = Model::new();
    let cells = model.ints(order * order, 0..order as i64);
    for line in 0..order {
        model.require(all_different(&cells[line * order..][..order]));
        model.require(all_different(cells[line..].iter().step_by(order)));
    }
    model.solver().unwrap()
}

#[test]
fn groups_too_large_to_list_cut_counts_and_make_classes() {
    let outcome = latin_squares(6).cache_size(0).count().unwrap();
    assert_eq!(outcome.exact(), Some(812_851_200));
    assert!(outcome.statistics().nodes < 10_000_000, "{}", outcome.statistics().nodes);
    assert_eq!(latin_squares(5).up_to_symmetry(true).unwrap().count().unwrap().exact(), Some(2));

    // The partitions of six things, and those of the number six.
    for (things, are_alike, classes) in [(6, false, 203), (6, true, 11)] {
        let mut model = Model::new();
        let x = model.ints(things, 0..12);
        model.symmetry(&x, |at, value| (at, (value + 1) % 12));
        model.symmetry(&x, |at, value| (at, value ^ i64::from(value < 2)));
        if are_alike {
            model.symmetry(&x, move |at, value| ((at + 1) % things, value));
            model.symmetry(&x, |at, value| (at ^ usize::from(at < 2), value));
        }
        let outcome = model.solver().unwrap().up_to_symmetry(true).unwrap().count().unwrap();
        assert_eq!(outcome.exact(), Some(classes));
    }
}

#[test]
fn queens_stated_in_pairs_have_the_symmetries_of_the_board() {
    let mut model = Model::new();
    let rows = model.ints(8, 0..8);
    for (a, b) in (0..8).flat_map(|b| (0..b).map(move |a| (a, b))) {
        let apart = (b - a) as i64;
        [0, apart, -apart]
            .into_iter()
            .for_each(|it| model.require((rows[a] + it).differs_from(rows[b])));
    }
    let mut solver = model.solver().unwrap();
    assert_eq!(solver.up_to_symmetry(true).unwrap().count().unwrap().exact(), Some(12));
    assert_eq!(found(solver.assume([Fact::equal(rows[0], 0)]).unwrap()).unwrap().order(), 2);
}
