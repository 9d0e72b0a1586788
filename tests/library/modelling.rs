//! Typed variables, closures, soft rules and mistakes.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use csp::*;

use super::{queens, solution_count};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Shift {
    Early,
    Late,
    Night,
}

#[test]
fn typed_variables_are_read_back_as_their_values() -> Result<(), Error> {
    let mut model = Model::new();
    let monday = model.var([Shift::Night, Shift::Early]);
    let tuesday = model.var([Shift::Early, Shift::Late, Shift::Early]);
    let name = model.var(["Ada", "Ben"].map(String::from));
    model.require(monday.equals(&tuesday));
    model.require(tuesday.is(Shift::Night) | name.is("Ben".into()));
    let Uniqueness::One(only) = model.solver()?.unique()? else { panic!("it has one solution") };
    assert_eq!(only.values(&[monday, tuesday]), [Shift::Early; 2]);
    assert_eq!(only.value(&name), "Ben");
    Ok(())
}

#[test]
fn a_variable_without_values_has_no_solution_and_no_closure_sees_it() {
    let mut model = Model::new();
    let nothing = model.var(Vec::<Shift>::new());
    model.require(unary(&nothing, |_| panic!("there is no value to show")));
    assert_eq!(solution_count(&model), 0);
}

#[test]
fn closures_over_mixed_types() {
    let mut model = Model::new();
    let (shift, hours, paid) =
        (model.var([Shift::Early, Shift::Night]), model.int(1..=8), model.bool());
    model.require(ternary(&shift, &hours, &paid, |shift, hours, paid| {
        paid == (shift == Shift::Night || hours > 6)
    }));
    model.require(paid);
    assert_eq!(solution_count(&model), 10);
}

#[test]
fn binary_closures_are_tabulated_once_and_reach_the_packed_kernel() -> Result<(), Error> {
    let (mut model, calls) = (Model::new(), Arc::new(AtomicUsize::new(0)));
    let queens = model.ints(10, 0..10);
    for i in 0..10 {
        for j in 0..i {
            let calls = calls.clone();
            model.require(binary(&queens[i], &queens[j], move |a, b| {
                calls.fetch_add(1, Ordering::Relaxed);
                a != b && a.abs_diff(b) != (i - j) as u64
            }));
        }
    }
    let outcome = model.solver()?.count()?;
    assert_eq!((outcome.exact(), outcome.statistics().engine), (Some(724), "packed"));
    assert_eq!(calls.load(Ordering::Relaxed), 45 * 100);
    Ok(())
}

#[test]
fn closures_too_large_to_tabulate_still_prune() -> Result<(), Error> {
    let mut model = Model::new();
    let (x, y) = (model.int(0..200), model.int(0..200));
    model.require(binary(&x, &y, |x, y| x * y == 191 * 193 && x < y));
    let outcome = model.solver()?.first()?;
    assert_eq!(outcome.solution().map(|found| found.values(&[x, y])), Some(vec![191, 193]));
    assert_eq!(outcome.statistics().failures, 0);

    let mut model = Model::new();
    let digits = model.ints(5, 0..10);
    model.require(nary(&digits, |digits| digits.is_sorted()));
    assert_eq!(solution_count(&model), 2002);
    Ok(())
}

#[test]
fn a_panic_in_a_closure_reaches_the_caller() {
    type Question = fn(&mut Solver);
    let questions: [Question; 3] = [
        |solver| drop(solver.count()),
        |solver| solver.solutions().for_each(drop),
        |solver| drop(solver.optimize()),
    ];
    for (question, threads) in questions.into_iter().flat_map(|each| [(each, 1), (each, 4)]) {
        let (mut model, queens) = queens(14);
        let calls = AtomicUsize::new(0);
        // One thread panics, well into the search, and the others must not go on without it.
        model.require(nary(&queens, move |_| {
            assert!(calls.fetch_add(1, Ordering::Relaxed) != 60_000, "the user's own words");
            true
        }));
        model.minimize(weighted_sum((0..).map(|row| row * row).zip(&queens)));
        let mut solver = model.solver().unwrap();
        let panic =
            catch_unwind(AssertUnwindSafe(|| question(solver.threads(threads)))).unwrap_err();
        assert_eq!(panic.downcast_ref::<&str>(), Some(&"the user's own words"));
        assert_eq!(solver.first().unwrap().status(), Status::Satisfiable);
    }
}

#[test]
fn soft_rules_break_the_cheapest_and_say_which() -> Result<(), Error> {
    let mut model = Model::new();
    let hour = model.int(0..24);
    model.prefer("morning", 5, hour.below(12));
    model.prefer("after lunch", 2, hour.above(13));
    model.prefer("evening", 2, hour.above(18));
    let outcome = model.solver()?.optimize()?;
    assert_eq!((outcome.status(), outcome.objective()), (Status::Optimal, Some(4)));
    let broken: Vec<_> = model.broken(outcome.solution().unwrap()).collect();
    assert_eq!(broken, [("after lunch", 2), ("evening", 2)]);
    assert_eq!(solution_count(&model), 24);

    model.maximize(hour);
    assert_eq!(model.solver()?.optimize()?.objective(), Some(23 - 5));
    Ok(())
}

#[test]
fn a_variable_of_another_model_is_an_error_wherever_it_is_used() -> Result<(), Error> {
    let uses: [fn(&mut Model, IntVar, IntVar); 12] = [
        |model, ours, theirs| model.require(ours.below(theirs)),
        |model, ours, theirs| model.require(ours.equals(1) | Fact::equal(theirs, 1)),
        |model, ours, theirs| model.require(all_different_domain([ours, theirs + 1])),
        |model, ours, theirs| model.require(binary(&ours, &theirs, |a, b| a < b)),
        |model, ours, theirs| model.require(element(ours, [ours, theirs], 1)),
        |model, ours, theirs| model.require(table([ours, theirs], [[0, 0]])),
        |model, ours, theirs| model.require(count([ours], 1, theirs)),
        |model, ours, theirs| model.require(lex_less([ours], [ours, theirs])),
        |model, _, theirs| model.prefer("soft", 1, theirs.equals(0)),
        |model, _, theirs| model.minimize(theirs),
        |model, _, theirs| model.branch(Order::new([theirs])),
        |model, _, theirs| model.symmetry([theirs], |at, value| (at, value)),
    ];
    let theirs = Model::new().int(0..3);
    for misuse in uses {
        let mut model = Model::new();
        let ours = model.int(0..3);
        misuse(&mut model, ours, theirs);
        assert_eq!(model.solver().err(), Some(Error::ForeignVariable));
    }

    let mut model = Model::new();
    model.int(0..3);
    let mut solver = model.solver()?;
    for stranger in [theirs, model.int(0..3)] {
        assert_eq!(solver.assume([Fact::equal(stranger, 1)]).err(), Some(Error::ForeignVariable));
        assert_eq!(solver.project([stranger]).err(), Some(Error::ForeignVariable));
        let read = solver.first()?.solution().map(|found| found.try_value(&stranger));
        assert_eq!(read, Some(Err(Error::ForeignVariable)));
    }
    Ok(())
}

#[test]
fn senseless_rules_are_errors_that_name_the_cause() {
    let message = |rule: fn(IntVar) -> Constraint| {
        let mut model = Model::new();
        let x = model.int(..);
        model.require(rule(x));
        model.solver().unwrap_err().to_string()
    };
    assert_eq!(
        message(|x| table([x, x], [vec![1, 2], vec![3]])),
        "invalid rule: table: row 1 has 1 values for 2 variables"
    );
    assert_eq!(
        message(|x| global_cardinality([x], [1, 2, 3], [x, x])),
        "invalid rule: global_cardinality: 3 values have 2 counts"
    );
    assert!(message(|x| inverse(vec![x; 20_001], [x])).ends_with("20001 variables are over 20000"));
    assert!(message(|x| abs(x + 1, x)).ends_with("too large to be computed exactly"));
    let nested =
        |x: IntVar| (0..100_000).fold(x.equals(0), |inner, at| !inner | x.equals(at)).into();
    assert_eq!(message(nested), "invalid rule: condition: nested more than 200 deep");
}
