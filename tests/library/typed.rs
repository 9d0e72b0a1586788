//! What a typed variable means as a number.

use std::fmt::Debug;
use std::num::NonZero;
use std::time::Duration;

use csp::*;

fn count(model: &Model) -> u128 {
    model.solver().unwrap().count().unwrap().exact().unwrap()
}

/// The values are 32, 8 and 16.
fn check_means_its_values<T: Clone + Debug + Ord + Send + Sync + 'static>(values: [T; 3]) {
    let mut model = Model::new();
    let disks = model.vars(2, values.clone());
    let counts = [10, 16, 24].map(|most| {
        let mut model = model.clone();
        model.require(sum(&disks).at_most(most));
        count(&model)
    });
    assert_eq!(counts, [0, 1, 3]);
    assert_eq!(model.bounds(&disks[0]), (8, 32));
    model.minimize(IntVar::from(&disks[0]) - IntVar::from(&disks[1]));
    let best = model.solver().unwrap().optimize().unwrap();
    assert_eq!(best.objective(), Some(-24));
    assert_eq!(best.solution().unwrap().values(&disks), [values[1].clone(), values[0].clone()]);
}

#[test]
fn a_variable_over_integers_of_any_type_means_its_values() {
    macro_rules! check {
        ($($integer:ty),*) => {$(
            check_means_its_values::<$integer>([32, 8, 16]);
        )*};
    }
    check!(i8, i32, i64, i128, u8, u64, u128, usize);
    check_means_its_values([&32_u16, &8, &16]);
    check_means_its_values([32_u32, 8, 16].map(|value| NonZero::new(value).unwrap()));
}

#[test]
fn every_rule_sees_the_values() {
    let mut model = Model::new();
    let (x, y, flag) =
        (model.var([3_i32, -1, 2]), model.var([9_u8, 4, 1]), model.var([true, false]));
    model.require(times(&x, &x, &y));
    model.require(element(&flag, [3, -1], &x));
    model.require(!x.is(7));
    let mut solver = model.solver().unwrap();
    let read = |found: csp::Solution| (found.value(&x), found.value(&y), found.value(&flag));
    let mut found: Vec<_> = solver.solutions().map(read).collect();
    found.sort_unstable();
    assert_eq!(found, [(-1, 1, true), (3, 9, false)]);
}

#[test]
fn integers_too_large_to_compute_with_can_still_be_compared() {
    let mut model = Model::new();
    let keys = model.vars(2, [u128::MAX, 1, 1 << 63, u128::MAX - 1]);
    let other = model.var([1 << 63, i128::from(i64::MIN), -1]);
    model.require(all_different([IntVar::from(&keys[0]), (&keys[1]).into(), (&other).into()]));
    model.require(keys[0].differs_from(&keys[1]) & !keys[0].is(1));
    assert_eq!(count(&model), 9 * 2 + 4);
    model.require(binary(&keys[0], &keys[1], |first, second| first < second));
    model.require(unary(&other, |value| value > 0));
    let only = model.solver().unwrap().first().unwrap();
    assert_eq!(only.solution().unwrap().values(&keys), [u128::MAX - 1, u128::MAX]);
}

#[test]
fn computing_with_such_an_integer_is_refused() {
    type Use = fn(&mut Model, &[Var<u64>]);
    let uses: [Use; 6] = [
        |model, keys| model.require(sum(keys).at_most(5)),
        |model, keys| model.require(keys[0].is(1) | csp::Fact::at_most(&keys[1], 5)),
        |model, keys| model.require(lex_less([&keys[0]], [&keys[1]])),
        |model, keys| model.require(all_different([IntVar::from(&keys[0]) + 1, (&keys[1]).into()])),
        |model, keys| model.minimize(&keys[1]),
        |model, keys| {
            let copy = model.int(..);
            model.require(copy.equals(&keys[0]));
        },
    ];
    for (number, state) in uses.into_iter().enumerate() {
        let mut model = Model::new();
        let keys = model.vars(2, [1, u64::MAX]);
        state(&mut model, &keys);
        assert!(matches!(model.solver(), Err(Error::Overflow(_))), "use {number}");
    }
}

/// Comparing each with each would take many minutes.
#[test]
fn many_values_are_told_apart_quickly() {
    let words = |range: std::ops::Range<u64>| range.rev().map(Duration::from_secs);
    let mut model = Model::new();
    let first = model.var(words(0..300_000).chain(words(0..10)));
    let second = model.var(words(299_998..300_005));
    model.require(first.equals(&second));
    assert_eq!(count(&model), 2);
}

#[test]
fn a_clone_of_a_model_changes_apart_from_it() {
    let mut model = Model::new();
    let wall = model.var(["red", "green"]);
    let mut copy = model.clone();
    let door = copy.var(["blue", "red"]);
    copy.require(wall.equals(&door));
    let roof = model.var(["grey", "green", "blue"]);
    model.require(wall.differs_from(&roof));
    assert_eq!((count(&model), count(&copy)), (5, 1));
}

#[test]
fn a_variable_made_after_cloning_is_foreign_to_the_other() {
    let mut model = Model::new();
    let shared = model.int(0..2);
    let mut copy = model.clone();
    let (own, other) = (model.int(0..3), copy.int(0..5));
    for (model, known, foreign) in [(&model, own, other), (&copy, other, own)] {
        let mut solver = model.solver().unwrap();
        let found = solver.first().unwrap().solution().unwrap().clone();
        assert!(found.try_value(&shared).is_ok() && found.try_value(&known).is_ok());
        assert_eq!(found.try_value(&foreign), Err(Error::ForeignVariable));
        assert_eq!(solver.assume([foreign.is(1)]).err(), Some(Error::ForeignVariable));
        assert_eq!(solver.possible([known]).unwrap().allows(foreign.is(1)), None);
        let uses: [fn(&mut Model, IntVar); 2] = [
            |model, var| model.require(var.equals(1)),
            |model, var| model.branch(Order::new([var])),
        ];
        for (state, var) in uses.into_iter().flat_map(|state| [(state, known), (state, foreign)]) {
            let mut model = model.clone();
            state(&mut model, var);
            assert_eq!(model.solver().err(), (var == foreign).then_some(Error::ForeignVariable));
        }
    }
}

#[test]
fn a_replaced_objective_rules_nothing_out() {
    let mut model = Model::new();
    let x = model.int(0..3);
    model.minimize(6 / x);
    assert_eq!(count(&model), 2);
    model.minimize(x);
    assert_eq!(
        (count(&model), model.solver().unwrap().optimize().unwrap().objective()),
        (3, Some(0))
    );
}

fn waits(model: &mut Model) -> [Var<Duration>; 2] {
    [[60, 5, 20], [7, 60, 1]].map(|seconds| model.var(seconds.map(Duration::from_secs)))
}

#[test]
fn values_are_ordered_as_their_type_orders_them() {
    type Wait = Var<Duration>;
    type Pair = (fn(&Wait, &Wait) -> Condition, fn(&Duration, &Duration) -> bool);
    let comparisons: [Pair; 4] = [
        (Var::below, Duration::lt),
        (Var::at_most, Duration::le),
        (Var::above, Duration::gt),
        (Var::at_least, Duration::ge),
    ];
    for (rule, test) in comparisons {
        let mut model = Model::new();
        let [a, b] = waits(&mut model);
        model.require(rule(&a, &b).iff(binary(&a, &b, move |a, b| test(&a, &b))));
        assert_eq!(count(&model), 9);
        model.minimize(a.rank() - b.rank());
        let best = model.solver().unwrap().optimize().unwrap();
        assert_eq!(best.solution().unwrap().values(&[a, b]), [5, 60].map(Duration::from_secs));
    }
}

#[test]
fn the_label_of_a_value_is_never_taken_for_a_number() {
    type Use = fn(&mut Model, &[Var<Duration>; 2]);
    let uses: [Use; 15] = [
        |model, [a, b]| model.require(a.int().below(b)),
        |model, [a, _]| model.require(a.int().equals(1)),
        |model, [a, _]| model.require(Fact::at_most(a, 1)),
        |model, [a, _]| model.require(a.int().within([5, 20])),
        |model, [a, _]| model.minimize(a),
        |model, [a, _]| model.require(lookup([1, 2, 3], a).equals(1)),
        |model, [a, b]| model.require(all_different([a.int() + 1, b.int()])),
        |model, vars| model.require(sum(vars).at_most(5)),
        |model, vars| model.require(table(vars, [[0, 1]])),
        |model, vars| model.require(csp::count(vars, 0, 1)),
        |model, vars| model.require(!maximum(vars, &vars[0])),
        |model, vars| model.require(lex_less(&vars[..1], &vars[1..])),
        |model, [a, _]| model.require(element(0, [0, 1], a)),
        |model, [a, _]| {
            let word = model.var(["one", "two"]);
            model.require(all_different([a.int(), word.int()]));
        },
        |model, [a, _]| {
            model.minimize(0);
            model.then_maximize(a);
        },
    ];
    for (number, state) in uses.into_iter().enumerate() {
        let mut model = Model::new();
        let vars = waits(&mut model);
        vars.iter().for_each(|var| model.name("wait", var));
        state(&mut model, &vars);
        let error = model.solver().unwrap_err().to_string();
        assert!(
            error.contains("wait is over values of type core::time::Duration"),
            "{number}: {error}"
        );
    }

    let mut model = Model::new();
    let ([a, b], at) = (waits(&mut model), model.int(0..2));
    assert!(model.solver().unwrap().assume([Fact::at_least(&a, 1)]).is_err());
    model
        .require(element(at, [&a, &b], &b) & csp::count([&a, &b], &a, 1) & all_different([&a, &b]));
    assert_eq!(count(&model), 8);
}
