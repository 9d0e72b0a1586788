//! What learning from conflicts gives a user, and what it must leave as it was.

use csp::{
    Conflict, Context, Event, Fact, IntVar, Model, Order, Propagated, Propagator, Setup, Status,
    Uniqueness, Verdict, all_different, sum,
};

/// Free choices that come first in a static order, and then five pigeons in four holes if `is_tight`.
/// A search without memory meets the pigeons again under each of the 3^30 choices.
fn thrashing(is_tight: bool) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let (key, free, pigeons) = (model.int(0..2), model.ints(30, 0..3), model.ints(5, 0..5));
    model.require(sum(&free).at_most(59));
    for (at, &pigeon) in pigeons.iter().enumerate() {
        model.require(pigeon.at_most(if is_tight { 3.into() } else { key + 3 }));
        pigeons[..at].iter().for_each(|&other| model.require(pigeon.differs_from(other)));
    }
    let vars = [&[key][..], &free, &pigeons].concat();
    model.branch(Order::new(&vars));
    (model, vars)
}

#[test]
fn a_conflict_is_not_met_again_and_the_stated_order_is_kept() {
    let outcome = thrashing(true).0.solver().unwrap().first().unwrap();
    assert_eq!(outcome.status(), Status::Unsatisfiable);
    let statistics = outcome.statistics();
    assert!(statistics.conflicts > 0 && statistics.learnt_clauses > 0 && statistics.backjumps > 0);

    let (model, vars) = thrashing(false);
    let first = model.solver().unwrap().first().unwrap().solution().unwrap().values(&vars);
    assert_eq!(first, [&[1][..], &[0; 30], &[0, 1, 2, 3, 4]].concat());
    assert!(matches!(model.solver().unwrap().unique().unwrap(), Uniqueness::Many(..)));
}

/// Pigeons in one hole fewer, which take some thousands of nodes to refute.
fn pigeons(model: &mut Model) -> Vec<IntVar> {
    let pigeons = model.ints(9, 0..9);
    for (at, &pigeon) in pigeons.iter().enumerate() {
        pigeons[..at].iter().for_each(|&other| model.require(pigeon.differs_from(other)));
    }
    pigeons
}

/// Bars the last hole while `key` is 0.
#[derive(Clone)]
struct Gate {
    key: IntVar,
    pigeon: IntVar,
}

impl Propagator for Gate {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&[self.pigeon, self.key], Event::Any);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        if context.value(self.key) == Some(0) {
            context.remove(self.pigeon, 8)?;
        }
        Ok(Propagated::Fixpoint)
    }
}

#[test]
fn a_users_propagator_is_learnt_through() {
    for is_wanted in [false, true] {
        let mut model = Model::new();
        let (key, pigeons) = (model.int(0..2), pigeons(&mut model));
        pigeons.iter().for_each(|&pigeon| model.require(Gate { key, pigeon }));
        model.branch(Order::new([&[key][..], &pigeons].concat()));
        let outcome = model.solver().unwrap().learning(is_wanted).first().unwrap();
        assert_eq!(outcome.solution().unwrap().value(key), 1);
        assert_eq!(outcome.statistics().conflicts > 0, is_wanted);
    }
}

#[test]
fn twelve_variables_over_eleven_values_are_refuted_at_once() {
    for step in [1, 7] {
        let mut model = Model::new();
        let vars: Vec<_> = (0..12).map(|_| model.int_from((0..11).map(|at| at * step))).collect();
        model.require(all_different(&vars));
        let outcome = model.solver().unwrap().first().unwrap();
        assert_eq!(outcome.status(), Status::Unsatisfiable);
        assert!(outcome.statistics().nodes < 1_000_000, "{}", outcome.statistics().nodes);
    }
}

#[test]
fn too_many_talks_for_the_big_room_are_explained() {
    let mut model = Model::new();
    let (slots, rooms, places) =
        (model.ints(60, 0..12), model.ints(60, 0..6), model.ints(60, 0..72));
    (0..60).for_each(|talk| model.require(places[talk].equals(6 * slots[talk] + rooms[talk])));
    model.require_named("one talk in a place", all_different(&places));
    let large = || (0..13).map(|at| 4 * at + 3);
    large().for_each(|talk| model.require_named(format!("talk {talk}"), rooms[talk].equals(2)));
    let Verdict::Unsolvable(why) = model.solver().unwrap().explain().unwrap() else { panic!() };
    assert!(why.is_minimal());
    assert_eq!(why.rules()[1..], large().map(|talk| format!("talk {talk}")).collect::<Vec<_>>());
}

#[test]
fn creeping_bounds_end_with_and_without_learning() {
    for learns in [false, true] {
        let mut model = Model::new();
        let (t, is_late) = (model.ints(3, 0..1_000_000_000_000), model.bool());
        model.require(t[0].below(t[1]) & (2 * t[1]).at_most(2 * t[2] - 3));
        model.require(is_late.implies(t[2].at_most(t[0] + 2)));
        model.maximize(IntVar::from(is_late));
        let mut solver = model.solver().unwrap();
        solver.learning(learns);
        assert_eq!(solver.optimize().unwrap().solution().unwrap().objective(), Some(0));
        assert_eq!(solver.assume([Fact::from(is_late)]).unwrap().count().unwrap().exact(), Some(0));
    }
}
