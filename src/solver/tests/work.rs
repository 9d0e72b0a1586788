//! Work that is split, stopped, stored and merged must still agree with brute force.

use std::collections::BTreeSet;
use std::time::Duration;

use super::models::{Sample, Symmetric};
use super::{EAGER, SEEDS, add_order};
use crate::random::Random;
use crate::{
    CancelToken, Engine, Error, Fact, Goal, IntVar, Model, Order, Outcome, Solver, Status, Work,
    all_different, all_different_domain, circuit_with_costs, weighted_sum,
};

/// A copy with other settings, none of which may matter.
fn varied(solver: &Solver, random: &mut Random) -> Solver {
    let mut solver = solver.clone();
    let engine = if random.one_in(2) { Engine::Auto } else { Engine::General };
    solver.engine(engine).simd(random.one_in(2)).threads(1 + random.index(3)).seed(random.next());
    // A test may have set thresholds of its own.
    if solver.options.tuning.tries_cache_first {
        solver.edit().tuning = &EAGER;
    }
    solver
}

/// Finishes some work in many short runs, with only its text passed on. Returns every such text.
fn finish(solver: &Solver, work: &mut Work, random: &mut Random) -> Vec<String> {
    let mut texts = Vec::new();
    while !work.is_finished() {
        let (token, mut text) = (CancelToken::new(), work.to_string());
        let mut pauses = 1 + random.index(2 + texts.len());
        let on_pause = |work: &Work, _: &_| {
            text = work.to_string();
            pauses -= 1;
            if pauses == 0 {
                token.cancel();
            }
        };
        let mut solver = varied(solver, random);
        // A time limit ends a run in the middle of a stretch, and a pause between two.
        let limit = random.one_in(3).then(|| Duration::from_micros(random.below(300)));
        solver.cancel_token(token.clone()).time_limit(limit);
        let outcome = solver.resume_with(work, Duration::ZERO, on_pause, |_| {}).unwrap();
        assert!(work.is_finished() || outcome.status() == Status::Stopped);
        *work = text.parse().unwrap();
        texts.push(text);
    }
    texts
}

/// The outcome when each part is split off and finished under settings of its own.
fn in_parts(solver: &Solver, goal: Goal, parts: usize, seed: u64) -> (Outcome, Vec<String>) {
    let (mut random, mut texts) = (Random::new(seed), Vec::new());
    let works = (0..parts).map(|part| {
        let mut work =
            varied(solver, &mut random).split(goal, parts).unwrap().unwrap().remove(part);
        texts.extend(finish(solver, &mut work, &mut random));
        work
    });
    let merged = works.reduce(|mut whole, work| whole.merge(&work).map(|()| whole).unwrap());
    (solver.clone().resume(&mut merged.unwrap()).unwrap(), texts)
}

pub(super) fn count_in_parts(solver: &Solver, seed: u64) -> Outcome {
    in_parts(solver, Goal::Count, [1, 2, 5][seed as usize % 3], seed).0
}

#[test]
fn counts_projections_and_limits_are_those_of_brute_force() {
    for seed in 0..SEEDS / 2 {
        let mut sample = Sample::new(seed + 5000);
        let (givens, shown) = (sample.givens(), sample.some_positions());
        let solutions = sample.solutions(&givens);
        let mut solver = sample.model.solver().unwrap();
        solver.assume(givens).unwrap();
        assert_eq!(count_in_parts(&solver, seed).exact(), Some(solutions.len() as u128), "{seed}");
        let limited = count_in_parts(solver.clone().limit(20), seed);
        assert_eq!(limited.count(), solutions.len().min(20) as u128, "{seed}");
        assert_eq!(limited.status() == Status::Satisfiable, solutions.len() >= 20, "{seed}");
        let project = |values: &Vec<i64>| shown.iter().map(|&at| values[at]).collect();
        let projected: BTreeSet<Vec<_>> = solutions.iter().map(project).collect();
        solver.project(shown.iter().map(|&at| sample.vars[at])).unwrap();
        assert_eq!(count_in_parts(&solver, seed).exact(), Some(projected.len() as u128), "{seed}");
    }
}

#[test]
fn weighted_counts_and_classes_are_those_of_brute_force() {
    for seed in 0..SEEDS / 5 {
        let symmetric = Symmetric::new(seed);
        let solutions = symmetric.sample.solutions(&[]);
        let mut solver = symmetric.sample.model.solver().unwrap();
        assert_eq!(count_in_parts(&solver, seed).exact(), Some(solutions.len() as u128), "{seed}");
        let classes: BTreeSet<_> =
            solutions.iter().map(|each| symmetric.least_image(each)).collect();
        solver.up_to_symmetry(true).unwrap();
        assert_eq!(count_in_parts(&solver, seed).exact(), Some(classes.len() as u128), "{seed}");
    }
}

#[test]
fn a_count_is_saved_inside_an_independent_part() {
    // Four pairs fall into two halves, and each half into two pairs.
    let mut model = Model::new();
    let vars = model.ints(8, 0..5);
    vars.chunks(2).for_each(|pair| model.require(pair[0].equals(pair[1])));
    let mut solver = model.solver().unwrap();
    let mut work = solver.split(Goal::Count, 1).unwrap().unwrap().remove(0);
    let (mut eager, mut texts, mut deepest) = (solver.clone(), Vec::new(), 0);
    eager.engine(Engine::General).edit().tuning = &EAGER;
    let on_pause = |work: &Work, _: &_| texts.push(work.to_string());
    let _ = eager.resume_with(&mut work, Duration::ZERO, on_pause, |_| {}).unwrap();
    for text in texts {
        deepest = deepest.max(text.matches("multiply").count());
        let outcome = solver.resume(&mut text.parse().unwrap()).unwrap();
        assert_eq!(outcome.exact(), Some(625), "{text}");
    }
    assert!(deepest >= 2, "{deepest}");
}

#[test]
fn a_deep_path_is_stored_once() {
    let mut model = Model::new();
    let bits = model.bools(3000);
    model.maximize(weighted_sum(bits.iter().map(|&bit| (1, bit))));
    model.branch(Order::new(bits));
    let (mut solver, token) = (model.solver().unwrap(), CancelToken::new());
    let mut work = solver.split(Goal::Optimize, 1).unwrap().unwrap().remove(0);
    solver.cancel_token(token.clone());
    let _ = solver.resume_with(&mut work, Duration::MAX, |_, _| {}, |_| token.cancel()).unwrap();
    let text = work.to_string();
    assert!(text.matches("open").count() > 2000 && text.len() < 3000 * 50, "{}", text.len());
}

#[test]
fn the_optimum_is_that_of_brute_force() {
    for seed in 0..SEEDS {
        let mut sample = Sample::new(seed + 6000);
        if seed % 4 > 0 {
            add_order(&mut sample);
        }
        let weights: Vec<_> = sample.vars.iter().map(|_| sample.random.between(-9, 9)).collect();
        sample.model.maximize(weighted_sum(weights.iter().copied().zip(&sample.vars)));
        let worth = |values: &Vec<i64>| values.iter().zip(&weights).map(|(a, b)| a * b).sum();
        let best = sample.solutions(&[]).iter().map(worth).max();
        let solver = sample.model.solver().unwrap();
        let (outcome, _) = in_parts(&solver, Goal::Optimize, [1, 3, 1][seed as usize % 3], seed);
        let found = outcome.solution().map(|solution| worth(&solution.values(&sample.vars)));
        let status = if best.is_some() { Status::Optimal } else { Status::Unsatisfiable };
        assert_eq!((outcome.status(), outcome.objective(), found), (status, best, best), "{seed}");
    }
}

#[test]
fn stored_paths_name_only_the_models_own_variables() {
    let mut model = Model::new();
    let (successors, length) = (model.ints(6, 0..6), model.int(..));
    let costs = (0..6).map(|a: i64| (0..6).map(move |b| (a * b + a + b) % 7));
    model.require(circuit_with_costs(&successors, costs, length));
    // Resuming refuses any variable that is not the model's.
    let (outcome, texts) = in_parts(&model.solver().unwrap(), Goal::Count, 2, 1);
    assert!(outcome.exact() == Some(120) && texts.len() > 4);

    // The packed kernel has branches of its own, and these rules make it a hidden Boolean each.
    let mut model = Model::new();
    let vars = model.ints(8, 0..3);
    for three in vars[..6].chunks(3) {
        model.require(three[0].equals(0) | (three[1].equals(1) & three[2].equals(2)));
    }
    for parts in [1, 3] {
        let (outcome, _) = in_parts(&model.solver().unwrap(), Goal::Count, parts, 2);
        assert_eq!(outcome.exact(), Some(11 * 11 * 9));
    }
}

fn seating(state: impl FnOnce(&mut Model, &[IntVar])) -> Solver {
    let mut model = Model::new();
    let seats = model.ints(5, 0..5);
    state(&mut model, &seats);
    model.solver().unwrap()
}

fn plain(model: &mut Model, seats: &[IntVar]) {
    model.require(all_different(seats));
    model.require(seats[0].below(seats[1]));
}

#[test]
fn work_suits_the_same_question_however_it_is_searched() {
    let work = seating(plain).split(Goal::Count, 1).unwrap().unwrap().remove(0);
    let mut restated = seating(|model, seats| {
        model.require_named("in order", seats[0].below(seats[1]));
        model.require(all_different_domain(seats));
        model.require(all_different(seats));
        model.branch(Order::new(seats));
    });
    assert_eq!(restated.resume(&mut work.clone()).unwrap().exact(), Some(60));

    let mut first = None;
    let same = seating(|model, seats| {
        first = Some(seats[0]);
        plain(model, seats);
    });
    let others = [
        seating(|model, seats| model.require(all_different(seats))),
        seating(|model, seats| {
            plain(model, seats);
            model.bool();
        }),
        same.clone().limit(7).clone(),
        same.clone().project(first).unwrap().clone(),
        same.clone().assume(first.map(|seat| Fact::equal(seat, 0))).unwrap().clone(),
    ];
    for mut other in others {
        assert!(matches!(other.resume(&mut work.clone()), Err(Error::InvalidWork(_))));
    }
}

#[test]
fn only_other_parts_of_the_same_split_merge() {
    let split = |parts| seating(plain).split(Goal::Count, parts).unwrap().unwrap();
    let (mut two, three) = (split(2), split(3));
    let (second, refusal) = (two.remove(1), |error: Error| error.to_string());
    let mut whole = two.remove(0);
    assert_eq!(seating(plain).resume(&mut whole).unwrap().status(), Status::PartDone);
    assert_eq!(refusal(whole.merge(&whole.clone()).unwrap_err()), "part 0 is repeated");
    assert!(refusal(whole.merge(&three[1]).unwrap_err()).contains("split in another way"));
    whole.merge(&second).unwrap();
    assert_eq!(whole.outcome().unwrap().status(), Status::Stopped);
    assert_eq!(seating(plain).resume(&mut whole).unwrap().exact(), Some(60));
}

#[test]
fn any_change_to_stored_work_is_noticed() {
    let text = seating(plain).split(Goal::Count, 9).unwrap().unwrap()[0].to_string();
    assert_eq!(text.replace('\n', " \r\n").parse::<Work>().unwrap().to_string(), text);
    for at in 0..text.len() - 1 {
        assert!(text[..at].parse::<Work>().is_err());
        let other = if text[at..].starts_with('1') { "2" } else { "1" };
        assert!([&text[..at], other, &text[at + 1..]].concat().parse::<Work>().is_err());
    }
}

#[test]
fn a_huge_domain_is_split_evenly() {
    let mut model = Model::new();
    model.int(0..1 << 40);
    let mut solver = model.solver().unwrap();
    for mut part in solver.split(Goal::Count, 8).unwrap().unwrap() {
        assert_eq!(solver.resume(&mut part).unwrap().count(), 1 << 37);
    }
}
