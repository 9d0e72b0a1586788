//! What a typed variable means as a number.

use std::fmt::Debug;
use std::num::NonZero;

use csp::{Error, IntVar, Model, Var, all_different, binary, element, lex_less, sum, times, unary};

fn count(model: &Model) -> u128 {
    model.solver().unwrap().count().unwrap().exact().unwrap()
}

/// The values are 32, 8 and 16.
fn check_means_its_values<T: Clone + Debug + Eq + Send + Sync + 'static>(values: [T; 3]) {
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
fn many_strings_are_told_apart_quickly() {
    let words = |range: std::ops::Range<u32>| range.rev().map(|number| format!("word {number}"));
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
