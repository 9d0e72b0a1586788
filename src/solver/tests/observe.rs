//! An observed search gives the answers of brute force, and its reports rebuild its domains.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::models::{Sample, Symmetric};
use super::{SEEDS, add_order};
use crate::{Action, IntVar, Model, Observation, Outcome, Removal, Restarts, Solver, Status};
use crate::{Fact, all_different, weighted_sum};

type Domains = Vec<BTreeSet<i64>>;

/// Follows the domains of some views from the observations alone.
#[derive(Default)]
struct Replay {
    views: Vec<IntVar>,
    domains: Domains,
    saved: Vec<Domains>,
    solutions: Vec<Vec<i64>>,
    failures: u64,
    restarts: u64,
    /// Each lesson's facts, and how many solutions came before it.
    lessons: Vec<(Vec<Fact>, usize)>,
    backjump: usize,
    uses_of_lessons: usize,
}

impl Replay {
    fn of(solver: &mut Solver, views: &[IntVar]) -> (Self, Outcome) {
        let mut replay = Self { views: views.to_vec(), ..Self::default() };
        let outcome = solver.observe(|seen| {
            replay.follow(seen);
            ControlFlow::Continue(())
        });
        (replay, outcome.unwrap())
    }

    fn of_learning(solver: &mut Solver, views: &[IntVar]) -> (Self, Outcome) {
        let mut replay = Self { views: views.to_vec(), ..Self::default() };
        let outcome = solver.observe_learning(|seen| {
            replay.follow(seen);
            replay.check_lessons(seen);
            ControlFlow::Continue(())
        });
        (replay, outcome.unwrap())
    }

    /// Causes and lessons are true when they are told, and a lesson is used only where it bites.
    fn check_lessons(&mut self, seen: &Observation) {
        let true_among =
            |facts: &[Fact]| facts.iter().filter(|&&fact| seen.domains.entails(fact)).count();
        let used = match seen.action {
            Action::Lesson { number, facts, backjump } => {
                self.lessons.push((facts.to_vec(), self.solutions.len()));
                assert_eq!((number, true_among(facts)), (self.lessons.len(), facts.len()));
                self.backjump = backjump;
                None
            }
            Action::Backjump => {
                assert_eq!(seen.depth, self.backjump);
                None
            }
            Action::Failure { rule, causes, .. } => {
                assert_eq!(true_among(causes), causes.len());
                rule
            }
            _ => seen.removed.first().and_then(Removal::rule),
        };
        if let Some(number) = used.and_then(|rule| rule.lesson) {
            let facts = &self.lessons[number - 1].0;
            let has_failed = matches!(seen.action, Action::Failure { .. });
            assert_eq!(true_among(facts) + usize::from(!has_failed), facts.len());
            self.uses_of_lessons += 1;
        }
        // Only a solution that must not be found again makes a clause that has no rule or lesson.
        assert!(used.is_none_or(|rule| rule.kind != "nogood") || !self.solutions.is_empty());
    }

    fn follow(&mut self, seen: &Observation) {
        let domain = |&view| seen.domains.ranges(view).into_iter().flatten().collect();
        let actual: Domains = self.views.iter().map(domain).collect();
        match seen.action {
            Action::Start => self.domains = actual.clone(),
            Action::Decision(_) => self.saved.push(self.domains.clone()),
            Action::Undo | Action::Backjump | Action::Restart => {
                self.restarts += u64::from(matches!(seen.action, Action::Restart));
                self.saved.push(self.domains.clone());
                self.domains = self.saved.split_off(seen.depth).swap_remove(0);
            }
            Action::Solution(solution) => self.solutions.push(solution.values(&self.views)),
            Action::Failure { emptied, .. } => {
                self.failures += 1;
                let mut left = self.domains.clone();
                self.remove(&mut left, emptied);
                assert!(left == self.domains || left.iter().any(BTreeSet::is_empty));
            }
            _ => {}
        }
        let is_by_rule = matches!(seen.action, Action::Pruning | Action::Fixed(_));
        assert!(seen.removed.iter().all(|lost| lost.rule().is_some() == is_by_rule), "{seen:?}");
        let mut domains = std::mem::take(&mut self.domains);
        self.remove(&mut domains, seen.removed);
        assert_eq!((&domains, self.saved.len()), (&actual, seen.depth), "{:?}", seen.action);
        self.domains = domains;
    }

    fn remove(&self, domains: &mut Domains, removals: &[Removal]) {
        for (domain, &view) in domains.iter_mut().zip(&self.views) {
            let mut lost = removals.iter().flat_map(|removal| removal.ranges(view)).flatten();
            assert!(lost.all(|value| domain.remove(&value)), "a value was removed twice");
        }
    }
}

#[test]
fn replaying_gives_the_domains_and_the_solutions() {
    let mut restarts = 0;
    for seed in 0..2 * SEEDS {
        let mut sample = Sample::new(seed + 7000);
        if seed % 2 == 0 {
            add_order(&mut sample);
        }
        let givens = sample.givens();
        let mut solver = sample.model.solver().unwrap();
        solver.assume(givens.clone()).unwrap();
        if seed % 3 == 0 {
            solver.restarts(Restarts::Constant(1));
        }
        let scale = [1, -1, 3, -2, 1][seed as usize % 5];
        let views: Vec<_> = sample.vars.iter().map(|&var| var * scale).collect();
        let (mut replay, outcome) = Replay::of(&mut solver, &views);
        replay.solutions.iter_mut().flatten().for_each(|value| *value /= scale);
        replay.solutions.sort();
        assert_eq!(replay.solutions, Vec::from_iter(sample.solutions(&givens)), "seed {seed}");
        assert_eq!(outcome.exact(), Some(replay.solutions.len() as u128), "seed {seed}");
        let statistics = outcome.statistics();
        assert_eq!(replay.restarts, statistics.restarts, "seed {seed}");
        assert_eq!(replay.failures, statistics.failures + u64::from(statistics.nodes == 0));
        restarts += replay.restarts;
    }
    assert!(restarts > 0);
}

#[test]
fn an_observed_optimisation_finds_the_optimum() {
    for seed in 0..SEEDS {
        let mut sample = Sample::new(seed + 8000);
        let weights: Vec<_> = sample.vars.iter().map(|_| sample.random.between(-3, 3)).collect();
        sample.model.maximize(weighted_sum(weights.iter().copied().zip(&sample.vars)));
        let worth = |values: &Vec<i64>| values.iter().zip(&weights).map(|(a, b)| a * b).sum();
        let mut solver = sample.model.solver().unwrap();
        if seed % 2 == 0 {
            solver.restarts(Restarts::Luby(1));
        }
        let (replay, outcome) = Replay::of(&mut solver, &sample.vars);
        let best: Option<i64> = sample.solutions(&[]).iter().map(worth).max();
        assert_eq!(outcome.objective(), best, "seed {seed}");
        assert_eq!(outcome.status() == Status::Optimal, best.is_some(), "seed {seed}");
        assert!(replay.solutions.iter().map(worth).is_sorted_by(|a, b| a < b), "seed {seed}");
    }
}

#[test]
fn a_search_that_learns_is_replayed_and_its_lessons_hold() {
    let (mut lessons, mut uses) = (0, 0);
    for seed in 0..SEEDS {
        let mut sample = Sample::new(seed + 10_000);
        if seed % 2 == 0 {
            add_order(&mut sample);
        }
        let weights: Vec<_> = sample.vars.iter().map(|_| sample.random.between(-3, 3)).collect();
        let worth = |values: &Vec<i64>| values.iter().zip(&weights).map(|(a, b)| a * b).sum();
        let is_optimizing = seed % 5 < 2;
        if is_optimizing {
            sample.model.maximize(weighted_sum(weights.iter().copied().zip(&sample.vars)));
        }
        let givens = sample.givens();
        let all = sample.solutions(&givens);
        // Each solution adds a clause, so a long listing takes quadratic time.
        if all.len() > 100 && !is_optimizing {
            continue;
        }
        let mut solver = sample.model.solver().unwrap();
        solver.assume(givens.clone()).unwrap();
        if seed % 3 == 0 {
            solver.restarts(Restarts::Constant(1));
        }
        let (mut replay, outcome) = Replay::of_learning(&mut solver, &sample.vars);
        for (facts, found) in &replay.lessons {
            let breaks = |values: &Vec<i64>| {
                let value = |id| Some(values[sample.vars.iter().position(|var| var.id == id)?]);
                facts.iter().all(|fact| value(fact.id).is_some_and(|value| fact.admits(value)))
            };
            assert!(!replay.solutions[*found..].iter().any(breaks), "seed {seed}");
        }
        if is_optimizing {
            let best: Option<i64> = all.iter().map(worth).max();
            assert_eq!(outcome.objective(), best, "seed {seed}");
            assert_eq!(outcome.status() == Status::Optimal, best.is_some(), "seed {seed}");
        } else {
            replay.solutions.sort();
            assert_eq!(replay.solutions, Vec::from_iter(all), "seed {seed}");
        }
        (lessons, uses) = (lessons + replay.lessons.len(), uses + replay.uses_of_lessons);
    }
    assert!(0 < lessons && lessons < uses, "{lessons} lessons, {uses} uses");
}

#[test]
fn an_observed_optimum_is_the_best_by_every_objective() {
    let mut model = Model::new();
    let (x, y) = (model.int(0..4), model.int(0..4));
    model.require((x + y).at_most(4));
    model.maximize(x + y);
    for (sign, best) in [(1, 3), (-1, -1)] {
        let mut model = model.clone();
        model.then_maximize(x * sign);
        let (_, outcome) = Replay::of(&mut model.solver().unwrap(), &[x, y]);
        assert_eq!(outcome.status(), Status::Optimal);
        assert_eq!(outcome.solution().unwrap().objectives(), [4, best]);
    }
}

#[test]
fn the_solvers_own_variables_say_what_they_are_for() {
    let mut model = Model::new();
    let (next, length) = (model.ints(5, 0..5), model.int(0..100));
    let costs = (0..5).map(|from| (0..5).map(move |to| 1 + (from * to) % 7));
    model.require_named("a tour", crate::circuit_with_costs(&next, costs, length));
    model.minimize(length);
    let mut decided = Vec::new();
    let outcome = model.solver().unwrap().observe(|seen| {
        assert_eq!(seen.auxiliary(length), None);
        if let Action::Decision(fact) = seen.action
            && let Some(crate::Auxiliary::Suggestion(rule)) = seen.auxiliary(fact.var())
        {
            decided.push(rule.to_string());
        }
        ControlFlow::Continue(())
    });
    assert_eq!(
        (outcome.unwrap().status(), &decided[..]),
        (Status::Optimal, &["a tour".into()][..])
    );
}

#[test]
fn the_clashes_that_are_yet_to_be_removed_are_told() {
    let mut model = Model::new();
    let [x, y, z] = [model.int(0..1), model.int(0..1), model.int(0..4)];
    model.require_named("apart", all_different([x, y]));
    model.require_named("not next", all_different([x + 1, z]));
    let mut clashes = Vec::new();
    let outcome = model.solver().unwrap().observe(|seen| {
        if matches!(seen.action, Action::Start) {
            let told = |lost: Removal| (lost.ranges(z), lost.rule().unwrap().to_string());
            clashes.extend(seen.clashes(x).into_iter().map(told));
        }
        ControlFlow::Continue(())
    });
    assert_eq!(outcome.unwrap().status(), Status::Unsatisfiable);
    assert_eq!(clashes, [(vec![], "apart".to_owned()), (vec![1..=1], "not next".to_owned())]);
}

#[test]
fn projections_and_classes_count_as_in_other_questions() {
    for seed in 0..SEEDS / 3 {
        let mut sample = Sample::new(seed + 9000);
        add_order(&mut sample);
        let shown: Vec<_> = sample.some_positions().into_iter().map(|at| sample.vars[at]).collect();
        let mut projected = sample.model.solver().unwrap();
        projected.project(shown).unwrap();
        let symmetric = Symmetric::new(seed).sample;
        let mut classes = symmetric.model.solver().unwrap();
        classes.up_to_symmetry(true).unwrap();
        for (mut solver, vars) in [(projected, sample.vars), (classes, symmetric.vars)] {
            let observed = Replay::of(&mut solver, &vars).1.exact();
            assert_eq!(observed, solver.count().unwrap().exact(), "seed {seed}");
        }
    }
}

#[test]
fn each_removal_names_its_own_rule() {
    let mut model = Model::new();
    let (x, y) = (model.int(0..9), model.int(0..9));
    model.require_named("not level", all_different([x, y]));
    model.require_named("not next", all_different([x + 1, y]));
    model.require(y.at_most(6));
    model.require_named("not far below", (x - y).at_most(2));
    let mut lost = Vec::new();
    let mut solver = model.solver().unwrap();
    let outcome = solver.assume([Fact::equal(x, 4)]).unwrap().observe(|seen| {
        if matches!(seen.action, Action::Decision(_)) {
            return ControlFlow::Break(());
        }
        for removal in seen.removed.iter().filter(|removal| removal.var() == y) {
            let rule = removal.rule().unwrap();
            lost.push((removal.ranges(y).remove(0), rule.name.map(String::from), rule.position));
        }
        ControlFlow::Continue(())
    });
    let named = |values, name: &str, position| (values, Some(name.to_owned()), Some(position));
    let expected = [
        (7..=8, None, Some(2)),
        named(4..=4, "not level", 0),
        named(5..=5, "not next", 1),
        named(0..=1, "not far below", 3),
    ];
    assert_eq!(lost, expected);
    assert_eq!(outcome.unwrap().status(), Status::Stopped);
}
