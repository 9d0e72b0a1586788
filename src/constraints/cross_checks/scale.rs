//! A first descent under one wide rule, or in one long order, must not be quadratic. Work is counted
//! in reads of the store.

use crate::store::READS;
use crate::*;

/// Eight times the variables may cost this many times the work, which leaves room for a logarithm.
const MOST_GROWTH: u64 = 16;

#[track_caller]
fn assert_scales(name: &str, state: impl Fn(&mut Model, &[IntVar])) {
    let [small, large] = [1100, 8800].map(|length| {
        let mut model = Model::new();
        let vars = model.ints(length, 0..5);
        state(&mut model, &vars);
        // What is left to the default order would add its own comparisons, of which there is a fixed most.
        model.branch(Order::new(&vars));
        READS.set(0);
        let outcome = model.solver().unwrap().threads(1).first().unwrap();
        assert_eq!(outcome.status(), Status::Satisfiable, "{name}");
        READS.get()
    });
    assert!(large <= MOST_GROWTH * small, "{name}: {small} reads, and then {large}");
}

#[test]
fn wide_rules_descend_in_about_linear_work() {
    type Rule = fn(&mut Model, &[IntVar]) -> Constraint;
    let rules: [(&str, Rule); 14] = [
        ("maximum", |model, vars| maximum(vars, model.int(..))),
        ("minimum", |_, vars| minimum(vars.iter().map(|&var| -var), -4)),
        ("value_precedence", |_, vars| value_precedence(0..5, vars)),
        ("all_different_except", |_, vars| all_different_except(vars, [0])),
        ("element", |model, vars| element(model.int(..), vars, model.int(..))),
        ("count", |_, vars| count(vars, 3, 7)),
        ("global_cardinality", |model, vars| global_cardinality(vars, 0..2, model.ints(2, 3..))),
        ("an equation", |_, vars| sum(vars).equals(2).into()),
        ("a disequation", |_, vars| sum(vars).differs_from(0).into()),
        ("a clause", |_, vars| any_of(vars.iter().map(|var| var.equals(2))).into()),
        ("lex_less", |_, vars| lex_less(&vars[..vars.len() / 2], &vars[vars.len() / 2..])),
        ("regular", |_, vars| regular(vars, 0, [(0, 0, 1), (0, 1, 0), (1, 1, 0)], [0])),
        ("a closure", |_, vars| nary(vars, |values| values[0] == 0)),
        ("a parity", |_, vars| {
            let is_odd = vars.iter().map(|var| var.equals(2)).reduce(|odd, next| odd ^ next);
            is_odd.unwrap().into()
        }),
    ];
    for (name, rule) in rules {
        assert_scales(name, |model, vars| {
            let rule = rule(model, vars);
            model.require(rule);
        });
    }
}

#[test]
fn long_orders_descend_in_about_linear_work() {
    use VariableOrder::*;
    for order in [FirstFail, AntiFirstFail, Smallest, Largest, Regret, Random] {
        assert_scales(&format!("{order:?}"), |model, vars| {
            model.branch(Order::new(vars).variable(order));
        });
    }
}

#[test]
fn an_easy_exact_cover_takes_about_linear_work() {
    assert_scales("exact_cover", |model, vars| {
        let chosen = model.bools(2 * vars.len());
        let items = (0..vars.len()).cycle().map(|item| [item]);
        model.require(exact_cover(vars.len(), chosen.into_iter().zip(items)));
    });
}
