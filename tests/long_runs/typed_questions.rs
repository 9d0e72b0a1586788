//! The questions of `fixtures/positions.work`, which format version 1 stored with each integer of a
//! typed variable as its position. A change to one makes it another question.

use csp::{Goal, Model, Order, Solver, ValueOrder, Var, all_different, binary, sum, ternary};

pub fn question(name: &str) -> (Solver, Goal) {
    let mut model = Model::new();
    let list: Vec<i32> = match name {
        "descending" => (0..9).rev().collect(),
        "symmetric" | "classes" => (1..=9).collect(),
        _ => vec![30, 10, 50, 20, 70, 40, 90, 60, 80],
    };
    let row = model.vars(9, list);
    model.require(all_different(&row));
    for three in row.windows(3) {
        let is_no_peak = |a: i32, b: i32, c: i32| b < a + c;
        model.require(ternary(&three[0], &three[1], &three[2], is_no_peak));
    }
    if !matches!(name, "symmetric" | "classes") {
        model.branch(Order::new(&row).value(ValueOrder::Split));
    }
    match name {
        "symmetric" | "classes" => model.symmetry(&row, |at, value| (8 - at, value)),
        "conditions" => add_conditions(&mut model, &row),
        "optimum" => add_cost(&mut model, &row),
        "sum" => model.require(sum(&row[..2]).at_most(60)),
        _ => {}
    }
    let mut solver = model.solver().unwrap();
    solver.threads(1).up_to_symmetry(name == "classes").unwrap();
    if name == "conditions" {
        solver.assume([!row[4].is(70)]).unwrap();
    }
    (solver, if name == "optimum" { Goal::Optimize } else { Goal::Count })
}

fn add_conditions(model: &mut Model, row: &[Var<i32>]) {
    let (spare, lamp) = (model.var([60, 5, 10]), model.var([true, false]));
    model.require(all_different([&spare, &row[0]]));
    model.require(spare.is(5) | row[1].is(90) | row[2].is(11) | lamp.is(false));
    model.require(binary(&lamp, &row[8], |is_lit, last| is_lit || last > 30));
}

fn add_cost(model: &mut Model, row: &[Var<i32>]) {
    let costs = model.ints(8, 0..23);
    for ((pair, cost), step) in row.windows(2).zip(&costs).zip(1..) {
        let is_cost = move |a: i32, b: i32, cost| i64::from((a * step + b * b) % 23) == cost;
        model.require(ternary(&pair[0], &pair[1], cost, is_cost));
    }
    model.minimize(sum(&costs));
}
