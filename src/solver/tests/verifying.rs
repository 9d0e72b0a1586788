//! No question gives out what a broken propagator has let through.

use std::ops::ControlFlow;

use crate::constraints::Evaluator;
use crate::*;

/// What each question that gives solutions makes of a solver.
fn errors(solver: &mut Solver) -> Vec<Option<Error>> {
    let mut work = solver.split(Goal::Optimize, 1).unwrap().unwrap().remove(0);
    let never = |solution: &Solution| panic!("{solution:?} was announced");
    let mut listing = solver.solutions();
    assert_eq!(listing.next(), None);
    let errors = vec![
        listing.finish().err(),
        solver.first().err(),
        solver.random(1).err(),
        solver.unique().err(),
        solver.sample(1).err(),
        solver.optimize_with(never).err(),
        solver.split(Goal::Optimize, 2).err(),
        solver.resume_with(&mut work, std::time::Duration::MAX, |_, _| {}, never).err(),
    ];
    assert_eq!((work.objective(), work.is_finished()), (None, false));
    errors
}

#[test]
fn what_the_engine_has_overlooked_is_named() {
    let state = |least, rule: fn(IntVar, IntVar) -> Constraint| {
        let mut model = Model::new();
        let (x, y) = (model.int(least..least + 2), model.int(0..2));
        model.name("x", &x);
        model.require_named("apart", rule(x, y));
        model.minimize(x + y);
        model
    };
    let level = |x: IntVar, y| x.equals(y).into();
    for (stated, breach) in [
        (state(0, |x, y| all_different([x, y])), "the rule \"apart\""),
        (state(5, level), "a declared domain, by x = "),
    ] {
        // The engine has propagators for one model, and the user has stated another.
        let mut solver = state(0, level).solver().unwrap();
        solver.statement = stated.statement;
        for error in errors(solver.learning(false)) {
            assert!(
                matches!(&error, Some(Error::Unsound(it)) if it.starts_with(breach)),
                "{error:?}"
            );
        }
    }
}

#[test]
fn a_given_and_the_cost_are_checked() {
    let mut model = Model::new();
    let x = model.int(0..3);
    model.name("x", &x);
    model.maximize(2 * x);
    let query = model.solver().unwrap().assume([Fact::at_least(x, 1)]).unwrap().query().unwrap();
    let breach = |x, cost| query.breach(&search::RawSolution { values: vec![0, x], cost });
    assert_eq!(breach(1, -2), None);
    assert_eq!(breach(0, 0).unwrap(), "the given x >= 1");
    assert_eq!(breach(1, -4).unwrap(), "the sum that makes the objective");
}

/// It is meant to allow nothing, and rests before it has seen a value.
#[derive(Clone)]
struct Hasty(IntVar);

impl Propagator for Hasty {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch(self.0, Event::Fixed);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        if context.is_fixed(self.0) { context.fail() } else { Ok(Propagated::Entailed) }
    }
}

#[test]
fn a_users_propagator_is_asked_afresh() {
    let mut model = Model::new();
    let x = model.int(0..100);
    model.require(Hasty(x));
    model.minimize(x);
    let mut solver = model.solver().unwrap();
    let error = Error::Unsound("the rule \"Hasty #0\"".into());
    assert_eq!(solver.first().err(), Some(error.clone()));
    assert_eq!(solver.optimize().err(), Some(error.clone()));
    assert_eq!(solver.observe(|_| ControlFlow::Continue(())).err(), Some(error));
}

/// The harness checks the evaluator on every other family, but hides these rules' variables.
#[test]
fn the_evaluator_accepts_just_the_routes_that_the_engine_finds() {
    for (places, has_costs) in [(1, true), (3, true), (4, false)] {
        let mut model = Model::new();
        let routes = model.routes(places, ..=2);
        if has_costs {
            model.accumulate(&routes, |at| at as i64..=4, |from, to| (from + 2 * to) as i64 % 3);
            model.travel(&routes, |from, to| i64::from(from < to) - i64::from(from == 2));
        }
        let mut all = vec![Vec::new()];
        for domain in &model.statement.domains {
            let longer = |start: &Vec<i64>| {
                Vec::from_iter(domain.values().map(|it| [start, &[it][..]].concat()))
            };
            all = all.iter().flat_map(longer).collect();
        }
        let rules = &model.statement.rules;
        all.retain(|values| rules.iter().all(|it| Evaluator::new(values).holds(&it.rule)));
        let mut found: Vec<_> = model.solver().unwrap().solutions().map(|it| it.values).collect();
        found.sort();
        assert!(!found.is_empty() && found == all, "{places} places");
    }
}
