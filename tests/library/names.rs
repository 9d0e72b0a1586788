//! Named variables, in facts and in explanations.

use csp::{Error, Fact, Model, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Engine {
    Petrol,
    Diesel,
    Electric,
}

#[test]
fn an_explanation_uses_names_and_values() {
    let mut model = Model::new();
    let engine = model.var([Engine::Petrol, Engine::Diesel, Engine::Electric]);
    let (hitch, doors) = (model.bool(), model.int(2..=5));
    model.name("engine", &engine);
    model.name("hitch", &hitch);
    model.require_named("only a diesel tows", hitch.implies(engine.is(Engine::Diesel)));
    let givens = [engine.is(Engine::Electric), Fact::equal(doors, 3), hitch.into()];
    let verdict = model.solver().unwrap().assume(givens).unwrap().explain().unwrap();
    let Verdict::Unsolvable(why) = verdict else { panic!("{verdict:?}") };
    assert_eq!(why.to_string(), "engine = Electric\nhitch = true\nonly a diesel tows");
}

#[test]
fn facts_read_in_terms_of_the_named_view() {
    let mut model = Model::new();
    let (x, unnamed, flag) = (model.int(0..10), model.int(0..10), model.bool());
    let (left, engine) = (20 - 2 * x, model.var([Engine::Petrol, Engine::Diesel]));
    model.name("left", &left);
    model.name("off", &!flag);
    model.name("engine", &engine);
    for (fact, text) in [
        (Fact::at_most(left, 11), "left <= 10"),
        (Fact::at_most(x, 3), "left >= 14"),
        (Fact::equal(x, i64::MAX), "left = -18446744073709551594"),
        (Fact::equal(unnamed, 3), "x2 = 3"),
        (flag.into(), "off = false"),
        (!engine.is(Engine::Petrol), "engine != Petrol"),
    ] {
        assert_eq!(model.describe(fact), text);
    }
    assert_eq!([left, x].map(|view| model.name_of(view)), [Some("left"), None]);
    assert_eq!([1, 7].map(|code| model.describe_value(&engine, code)), ["Diesel", "7"]);
}

#[test]
fn a_variable_of_another_model_has_no_name_and_takes_none() {
    let (mut model, foreign) = (Model::new(), Model::new().int(0..3));
    let own = model.int(0..3);
    model.name("own", &own);
    assert_eq!(model.name_of(foreign), None);
    assert_eq!(model.describe(Fact::equal(foreign, 1)), "x1 = 1");
    model.name("foreign", &foreign);
    assert_eq!(model.solver().err(), Some(Error::ForeignVariable));
}

#[test]
fn a_model_is_printed_in_its_own_words() {
    let mut model = Model::new();
    let (shifts, hours, is_busy) = (model.vars(2, ["day", "night"]), model.int(0..), model.bool());
    let task = model.optional_interval(0..=9, 2);
    model.name("monday", &shifts[0]);
    model.name("hours", &hours);
    model.name("busy", &is_busy);
    model.require_named("rest", csp::forbidden_table_of(&shifts, [["night", "day"]]));
    model.require(is_busy.iff((3 * hours - task.start()).above(7) & !hours.within([1, 2, 5])));
    model.require(is_busy.implies(csp::cumulative([(task, hours)], 3)));
    model.prefer("days", 2, shifts[0].is("day"));
    model.minimize(task.start() / 2 - hours);
    insta::assert_snapshot!(model.to_string());
}
