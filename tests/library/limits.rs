//! Deadlines, cancels and size.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use csp::*;

use super::{Dice, queens};

/// A stop is noticed within 100 ms. The tests allow for a busy machine and an unoptimised build,
/// and give the solver work that would take far longer.
const PATIENCE: Duration = Duration::from_millis(1500);
const DELAY: Duration = Duration::from_millis(30);

/// Cancels a count, a little after its solver has begun to be built.
#[track_caller]
fn assert_stops(name: &str, model: &Model) {
    let token = CancelToken::new();
    let (outcome, late) = thread::scope(|scope| {
        let canceller = scope.spawn(|| {
            thread::sleep(DELAY);
            token.cancel();
            Instant::now()
        });
        let outcome = model.solver_until(&token).unwrap().count().unwrap();
        (outcome, Instant::now().saturating_duration_since(canceller.join().unwrap()))
    });
    println!("{name}: stopped {late:?} after the cancel");
    assert_eq!((outcome.status(), outcome.exact()), (Status::Stopped, None), "{name}");
    assert!(late < PATIENCE, "{name} went on for {late:?}");
}

fn stated(state: impl FnOnce(&mut Model)) -> Model {
    let mut model = Model::new();
    state(&mut model);
    model
}

#[test]
fn a_stop_is_noticed_inside_propagation() {
    type Rules = fn(&mut Model, IntVar, IntVar);
    let loops: [(&str, Rules); 5] = [
        ("inequalities", |model, x, y| model.require((x * (1 << 22)).below(y * ((1 << 22) - 1)))),
        ("a product", |model, x, y| model.require(times(x, y, (1 << 61) - 1))),
        ("a maximum", |model, x, y| {
            model.require(maximum([x, y].map(|var| var * ((1 << 22) - 1)), x * (1 << 22)));
        }),
        ("an order", |model, x, y| {
            model.require(lex_less([x, y], [x - 1, y]));
        }),
        ("a slow closure", |model, x, _| {
            model.require(x.below(60_000));
            model.require(unary(&x, |_| {
                thread::sleep(Duration::from_millis(1));
                true
            }));
        }),
    ];
    for (name, state) in loops {
        let model = stated(|model| {
            let (x, y) = (model.int(2..1 << 40), model.int(2..1 << 40));
            state(model, x, y);
            model.require(y.at_most(x));
        });
        assert_stops(name, &model);
    }
}

/// Each vertex is joined to the next two.
fn ladder(count: usize) -> Graph {
    Graph::new(count, (1..3).flat_map(|step| (step..count).map(move |at| (at - step, at))))
}

#[test]
fn a_stop_is_noticed_while_large_rules_are_set_up() {
    type Rule = fn(&mut Model) -> Constraint;
    let rules: [(&str, Rule); 13] = [
        ("table", |model| {
            let mut dice = Dice(3);
            table(model.ints(3, ..), (0..400_000).map(|_| [(); 3].map(|()| dice.below(1 << 30))))
        }),
        ("element", |model| {
            let mut dice = Dice(4);
            element(model.int(..), (0..400_000).map(|_| dice.below(1 << 30)), model.int(..))
        }),
        ("regular", |model| {
            let steps = (0..10_000).map(|at| (at / 10, at as i64 % 10, at * 7 % 1000));
            regular(model.ints(20_000, 0..10), 0, steps, 0..1000)
        }),
        ("inverse", |model| inverse(model.ints(5000, ..), model.ints(5000, 0..2500))),
        ("all_different_domain", |model| {
            all_different_domain((0..4000).map(|at| model.int(0..=(4001 - at).min(3999))))
        }),
        ("all_different_bounds", |model| all_different_bounds(model.ints(100_000, 0..100_000))),
        ("global_cardinality", |model| {
            global_cardinality(model.ints(4000, 0..4000), 0..4000, model.ints(4000, 0..3))
        }),
        ("global_cardinality of many values", |model| {
            global_cardinality(model.ints(9000, 0..9000), 0..9000, model.ints(9000, 0..3))
        }),
        ("value_precedence", |model| {
            value_precedence((0..20_000).rev(), model.ints(20_000, 0..20_000))
        }),
        ("disjunctive_with_setups", |model| {
            let tasks: Vec<_> = (0..700).map(|_| model.optional_interval(0..=9000, 3)).collect();
            disjunctive_with_setups(tasks, vec![vec![1; 700]; 700])
        }),
        ("single_loop", |model| single_loop(&ladder(100_000), model.bools(199_997))),
        ("regions", |model| {
            let seeds: Vec<_> = (0..9000).map(|seed| (20 * seed, model.int(0..=20))).collect();
            regions(&ladder(180_000), model.bools(180_000), seeds)
        }),
        ("routes", |model| {
            let routes = model.routes(700, ..=20);
            model.accumulate(&routes, |_| 0..=50, |_, _| 1);
            model.travel(&routes, |from, to| from.abs_diff(to) as i64).at_least(1).into()
        }),
    ];
    for (name, rule) in rules {
        let model = stated(|model| {
            let rule = rule(model);
            model.require(rule);
        });
        assert_stops(name, &model);
    }
}

#[test]
fn a_timeout_never_passes_for_a_complete_answer() -> Result<(), Error> {
    let (model, _) = queens(28);
    for (engine, threads) in [(Engine::Auto, 1), (Engine::Auto, 3), (Engine::General, 1)] {
        let mut solver = model.solver()?;
        solver.engine(engine).threads(threads).time_limit(DELAY);
        let start = Instant::now();
        assert_eq!(solver.count()?.exact(), None);
        let mut solutions = solver.solutions();
        solutions.by_ref().for_each(drop);
        assert_eq!(solutions.finish()?.status(), Status::Stopped);
        assert!(start.elapsed() < 2 * PATIENCE);
        assert_eq!(solver.time_limit(None).first()?.status(), Status::Satisfiable);
    }
    Ok(())
}

#[test]
fn a_cancel_sent_early_stays_set() -> Result<(), Error> {
    let ((model, _), token) = (queens(8), CancelToken::new());
    token.cancel();
    let mut solver = model.solver()?;
    solver.cancel_token(token);
    assert_eq!(solver.count()?.status(), Status::Stopped);
    assert_eq!(solver.first()?.status(), Status::Stopped);
    assert_eq!(solver.unique()?, Uniqueness::Unknown);
    assert_eq!(solver.cancel_token(CancelToken::new()).count()?.exact(), Some(92));
    Ok(())
}

#[test]
fn a_cancel_is_noticed_between_solutions() -> Result<(), Error> {
    let mut model = Model::new();
    let digits = model.ints(6, 0..1000);
    model.maximize(sum(&digits));
    model.branch(Order::new(&digits));
    let mut solver = model.solver()?;
    for is_free in [false, true] {
        let token = CancelToken::new();
        let mut solutions = solver.free_search(is_free).cancel_token(token.clone()).solutions();
        assert_eq!(solutions.by_ref().inspect(|_| token.cancel()).count(), 1);
        assert_eq!(solutions.finish()?.status(), Status::Stopped);

        let token = CancelToken::new();
        let outcome = solver.cancel_token(token.clone()).optimize_with(|_| token.cancel())?;
        assert!(outcome.count() <= 3, "the first, and the best by then");
    }
    assert_eq!(solver.cancel_token(None).limit(0).count()?.status(), Status::Stopped);
    Ok(())
}

#[test]
fn a_cancel_from_the_progress_callback_keeps_the_best_so_far() -> Result<(), Error> {
    for threads in [1, 3] {
        let (mut model, queens) = queens(30);
        model.minimize(weighted_sum((0..).map(|row| row * row % 17).zip(&queens)));
        let (token, nodes) = (CancelToken::new(), Arc::new(AtomicU64::new(0)));
        let mut solver = model.solver()?;
        let reported = nodes.clone();
        solver.threads(threads).cancel_token(token.clone()).on_progress(move |progress| {
            if progress.objective.is_some() {
                reported.store(progress.nodes, Ordering::Relaxed);
                token.cancel();
            }
        });
        let mut costs = Vec::new();
        let outcome = solver.optimize_with(|better| costs.extend(better.objective()))?;
        assert_eq!(
            (outcome.status(), outcome.objective()),
            (Status::Stopped, costs.last().copied())
        );
        assert!(!costs.is_empty() && costs.is_sorted_by(|a, b| a > b));
        assert!(nodes.load(Ordering::Relaxed) > 0);
    }
    Ok(())
}

#[test]
fn a_chain_of_a_million_variables_needs_no_deep_stack() {
    let solve = || {
        let mut model = Model::new();
        let chain = model.ints(1_000_000, 0..3);
        chain.windows(2).for_each(|pair| model.require(pair[0].differs_from(pair[1])));
        let outcome = model.solver().unwrap().first().unwrap();
        outcome.solution().unwrap().values(&chain)
    };
    let values = thread::Builder::new().stack_size(256 << 10).spawn(solve).unwrap().join().unwrap();
    assert!(values.windows(2).all(|pair| pair[0] != pair[1]));
}
