//! Intervals and routes as a user states them, against counts that are known.

use csp::*;

fn count(model: &Model) -> u128 {
    model.solver().unwrap().count().unwrap().exact().unwrap()
}

#[test]
fn an_absent_interval_counts_once() {
    let mut model = Model::new();
    let task = model.optional_interval(-1..=3, 2..=3);
    assert_eq!(count(&model), 1 + 3 + 2);
    model.alternatives(task, [3, 2, 3, 9]);
    assert_eq!(count(&model), 1 + 3 + 2 * 2);
}

#[test]
fn an_interval_without_room_is_absent_or_impossible() {
    let mut model = Model::new();
    let long = model.optional_interval(0..=2, 3);
    let other = model.interval(0..=2, 2);
    model.require(long.before(other));
    model.require(cumulative([(long, 1), (other, 1)], 1));
    assert_eq!(count(&model), 1);
    model.interval(0..=2, 3);
    assert_eq!(count(&model), 0);
}

#[test]
fn the_widest_window_does_not_overflow() {
    let mut model = Model::new();
    let (first, second) = (model.interval(0..=i64::MAX, 0..), model.interval(0..=i64::MAX, 4));
    model.require(first.length().at_least(3));
    model.require(first.before(second));
    model.minimize(second.end());
    assert_eq!(model.solver().unwrap().optimize().unwrap().objective(), Some(7));
}

#[test]
fn a_span_follows_from_its_parts() {
    let mut model = Model::new();
    let parts = [1, 2].map(|length| model.optional_interval(0..=4, length));
    let whole = model.optional_interval(0..=4, 0..);
    model.require(span(whole, parts));
    assert_eq!(count(&model), (1 + 4) * (1 + 3));
}

#[test]
fn set_ups_must_be_square() {
    let mut model = Model::new();
    let tasks = [1, 2].map(|length| model.interval(0..=4, length));
    model.require(disjunctive_with_setups(tasks, [[0, 1]]));
    assert!(matches!(model.solver(), Err(Error::InvalidRule(_))));
}

/// The ways to split things into so many ordered lists are the Lah numbers.
#[test]
fn each_set_of_routes_counts_once() {
    for (vehicles, ways) in (0..).zip([0, 120, 240, 120, 20, 1, 0]) {
        let mut model = Model::new();
        let routes = model.routes(6, vehicles..=vehicles);
        model.travel(&routes, |from, to| from as i64 - 2 * to as i64);
        model.accumulate(&routes, |_| 0..=5, |_, to| (to > 0).into());
        assert_eq!(count(&model), ways);
    }
    let mut model = Model::new();
    model.routes(1, ..);
    assert_eq!(count(&model), 1);
}

#[test]
fn a_vehicle_waits_for_a_window_and_is_back_in_time() {
    let windows = [0..=12, 9..=10, 0..=3, 0..=12];
    let mut model = Model::new();
    let routes = model.routes(4, 1..=1);
    let times = model.accumulate(&routes, |place| windows[place].clone(), |_, _| 2);
    let Uniqueness::One(plan) = model.solver().unwrap().unique().unwrap() else { panic!() };
    assert_eq!((routes.stops(&plan), plan.values(&times)), (vec![vec![2, 3, 1]], vec![0, 9, 2, 4]));
}
