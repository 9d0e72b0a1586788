//! FlatZinc through the library, with no program in between.

use csp::flatzinc::{Instance, solve};

#[test]
fn one_call_gives_a_solution_a_proof_or_a_refusal() {
    let below = |bound| {
        format!("var 1..9: x :: output_var; constraint int_lt(x, {bound}); solve maximize x;")
    };
    assert_eq!(solve(below(4)).unwrap().as_deref(), Some("x = 3;\n"));
    assert_eq!(solve(below(1)).unwrap(), None);
    let refusal = |source| solve(source).unwrap_err().to_string();
    assert!(refusal("var 1..9: x;\nsolve maximise x;").starts_with("line 2, column 7"));
    assert_eq!(
        refusal("var int: x :: output_var; solve maximize x;"),
        "the objective is unbounded"
    );
}

#[test]
fn a_listing_has_each_output_once() {
    let source = "var 1..3: x :: output_var; var 1..3: y; constraint int_lt(x, y); solve satisfy;";
    let instance = Instance::read(source).unwrap();
    let mut solver = instance.solver().unwrap();
    let mut outputs: Vec<_> = solver.solutions().map(|found| instance.output(&found)).collect();
    outputs.sort();
    assert_eq!(outputs, ["x = 1;\n", "x = 2;\n"]);
}
