//! Expressions, constraints in logic and typed rules, as a user writes them.

use csp::*;

fn count_solutions(model: &Model) -> u128 {
    model.solver().unwrap().count().unwrap().exact().unwrap()
}

fn mistake(model: &Model) -> String {
    model.solver().unwrap_err().to_string()
}

#[test]
fn expressions_stand_in_comparisons_and_in_constraints() {
    let mut model = Model::new();
    let (x, z) = (model.ints(3, 0..=4), model.int(0..=8));
    model.require(sum(x.iter().map(|v| v.equals(2))).at_most(1));
    model.require((x[0] * x[1]).equals(4));
    model.require(maximum([x[0] + x[1], 2 * x[2] + x[0]], z));
    model.require(equals_domain(x[2] % 2, x[0].above(2)));
    let mut found: Vec<_> = model.solver().unwrap().solutions().map(|s| s.values(&x)).collect();
    found.sort();
    assert_eq!(found, [[1, 4, 0], [1, 4, 2], [4, 1, 1]]);
}

#[test]
fn expressions_stand_in_tasks() {
    let mut model = Model::new();
    let (start, crew) = (model.int(0..=3), model.int(0..=4));
    let (dig, other) = ((start, 6 / crew, Sum::from(crew)), (3.into(), 9.into(), 2.into()));
    model.require(cumulative([dig, other], crew.min(3) + 1));
    // A crew of 2 must be done by 3, one of 3 too, and one of 4 takes a day. One alone is too slow.
    assert_eq!(count_solutions(&model), 1 + 2 + 3);
}

#[test]
fn what_is_undefined_makes_the_nearest_comparison_false() {
    let count_of = |rule: fn(IntVar) -> Condition| {
        let mut model = Model::new();
        let i = model.int(-1..=2);
        model.require(rule(i));
        count_solutions(&model)
    };
    assert_eq!(count_of(|i| lookup([7, 8], i).differs_from(7)), 1);
    assert_eq!(count_of(|i| !lookup([7, 8], i).equals(7)), 3);
    assert_eq!(count_of(|i| i.equals(0) | (4 / i).above(2)), 2);
    assert_eq!(count_of(|i| if_then_else(i.equals(0), 9, 4 / i).above(2)), 2);
    assert_eq!(count_of(|i| weighted_sum([(0, 4 / i)]).equals(0)), 3);
    assert_eq!(count_of(|i| !max_of(Vec::<IntVar>::new()).max(i).at_most(9)), 4);
}

#[test]
fn leaving_a_named_rule_out_lifts_what_it_needed_to_be_defined() {
    let mut model = Model::new();
    let people = model.int(0..5);
    model.require_named("a fair share", (12 / people).at_least(1));
    model.require_named("nobody comes", people.equals(0));
    let Verdict::Unsolvable(why) = model.solver().unwrap().explain().unwrap() else { panic!() };
    assert_eq!(why.rules(), ["a fair share", "nobody comes"]);
}

#[test]
fn a_shared_subexpression_does_not_blame_the_rule_that_had_it_first() {
    let mut model = Model::new();
    let (x, y) = (model.int(0..5), model.int(0..5));
    model.name_rules("small", |model| model.require((x * y).at_most(12)));
    model.require_named("prime", (x * y).equals(7));
    let Verdict::Unsolvable(why) = model.solver().unwrap().explain().unwrap() else { panic!() };
    assert_eq!(why.rules(), ["prime"]);
}

#[test]
fn mistakes_in_expressions_are_errors() {
    let with = |rule: fn(IntVar, IntVar) -> Condition| {
        let mut model = Model::new();
        let (small, huge) = (model.int(0..3), model.int(0..));
        model.require(rule(small, huge));
        mistake(&model)
    };
    let overflow = with(|small, huge| (small * huge).equals(4));
    assert!(overflow.starts_with("a product that ranges from 0 to 18446744073709551614 is too"));
    let deep = with(|x, _| (0..100_000).fold(Sum::from(x), |sum, _| sum.abs() - 1).equals(0));
    assert!(deep.contains("nested more than 200 deep"), "{deep}");
    let foreign = Error::ForeignVariable.to_string();
    assert_eq!(with(|x, _| (x * Model::new().ints(9, 0..3)[8]).equals(0)), foreign);
    assert_eq!(with(|x, _| !all_different([x, Model::new().int(0..3)])), foreign);
    let unused = with(|x, _| BoolVar::from(false).implies(table([x], [[1, 2]])));
    assert_eq!(unused, "invalid rule: table: row 0 has 2 values for 1 variables");
}

#[test]
fn a_long_run_of_maxima_is_one_level() {
    let mut model = Model::new();
    let heights = model.ints(500, 0..=1);
    model.require(heights.iter().fold(Sum::from(0), Sum::max).equals(0));
    assert_eq!(count_solutions(&model), 1);
}

#[test]
fn a_soft_constraint_is_broken_only_where_it_must_be() {
    for (values, cost) in [(4, 0), (3, 3)] {
        let mut model = Model::new();
        let x = model.ints(4, 0..values);
        model.prefer("spread", 3, all_different(&x));
        assert_eq!(count_solutions(&model), values.pow(4) as u128);
        let best = model.solver().unwrap().optimize().unwrap();
        assert_eq!(best.objective(), Some(cost));
        assert_eq!(model.broken(best.solution().unwrap()).count(), usize::from(cost > 0));
    }
}

#[test]
fn a_soft_constraint_that_the_hard_ones_imply_does_not_hold_up_the_search() {
    let mut model = Model::new();
    let x = model.ints(20, 0..30);
    model.require(all_different(&x));
    model.prefer("spread", 3, all_different(&x[1..]));
    let mut solver = model.solver().unwrap();
    solver.time_limit(std::time::Duration::from_secs(20));
    assert!(solver.first().unwrap().solution().is_some());
    assert_eq!(solver.optimize().unwrap().status(), Status::Optimal);
}

#[test]
fn typed_rules_take_values_that_only_some_of_the_variables_have() {
    let count_with = |rule: fn(&[Var<&'static str>], BoolVar) -> Constraint| {
        let mut model = Model::new();
        let (names, flag) = ([model.var(["a", "b"]), model.var(["c", "b", "a"])], model.bool());
        model.require(rule(&names, flag));
        count_solutions(&model)
    };
    assert_eq!(count_with(|names, _| table_of(names, [["a", "c"], ["c", "a"], ["b", "z"]])), 2);
    assert_eq!(count_with(|names, _| forbidden_table_of(names, [["a", "c"], ["c", "a"]])), 10);
    assert_eq!(count_with(|names, flag| table_of((&names[1], flag), [("c", true)])), 2);
    assert_eq!(count_with(|names, _| names[0].within(["a", "c"]).into()), 6);
    assert_eq!(count_with(|names, _| count_of(names, "c").equals(1).into()), 4);
    assert_eq!(count_with(|names, _| count_of(names, "z").equals(0).into()), 12);
    assert_eq!(count_with(|names, _| regular_of(names, 0, [(0, "b", 1), (1, "c", 2)], [2])), 2);

    let mut model = Model::new();
    let names = model.vars(2, ["a", "b"]);
    model.require(table_of(&names, [vec!["z", "z"], vec!["a"]]));
    assert_eq!(mistake(&model), "invalid rule: table: row 1 has 1 values for 2 variables");
}

#[test]
fn a_map_follows_values_that_lie_far_apart() {
    let mut model = Model::new();
    let size = model.var([u64::MAX, 8, 1 << 40, 8]);
    let bits = model.define(size.map(|size| i64::from(size.ilog2())));
    let read = |solution: Solution| (solution.value(&size), solution.value(bits));
    let mut found: Vec<_> = model.solver().unwrap().solutions().map(read).collect();
    found.sort_unstable();
    assert_eq!(found, [(8, 3), (1 << 40, 40), (u64::MAX, 63)]);
}
