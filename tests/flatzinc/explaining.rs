//! `csp fzn --explain`.

use super::{UNSATISFIABLE, solve};

fn reason(model: &str) -> String {
    solve(&["--explain"], model).strip_prefix(UNSATISFIABLE).unwrap().to_owned()
}

#[test]
fn the_named_constraints_that_clash_are_listed_as_comments() {
    let model = r#"var 1..9: x; var 1..9: y; var 0.0..9.0: f;
        constraint int_lt(x, y) :: mzn_constraint_name("x \"first\"\n");
        constraint int_ne(x, 3) :: mzn_constraint_name("beside the point");
        constraint int2float(y, f);
        constraint float_le(f, 1.5) :: mzn_expression_name("y") :: mzn_constraint_name("small");
        solve minimize x;"#;
    let reason = reason(model);
    assert!(
        reason.starts_with("% These constraints cannot all hold:\n%   x \"first\""),
        "{reason}"
    );
    assert!(reason.ends_with("\n%   small: y\n") && reason.lines().count() == 3, "{reason}");
    assert_eq!(
        solve(&["--explain"], "var 1..1: x :: output_var; solve satisfy;"),
        "x = 1;\n----------\n"
    );
}

#[test]
fn a_constraint_that_is_left_out_does_not_keep_its_index_in_range() {
    let model = r#"{"variables": {"i": {"type": "int", "domain": [[1, 9]]}}, "arrays": {}, "output": [],
        "constraints": [
            {"id": "array_int_element", "args": ["i", [5, 5], 5],
             "ann": [{"id": "mzn_constraint_name", "args": [{"string": "lookup"}]}]},
            {"id": "int_le", "args": [3, "i"],
             "ann": [{"id": "mzn_constraint_name", "args": [{"string": "large"}]}]}],
        "solve": {"method": "satisfy"}}"#;
    assert_eq!(reason(model), "% These constraints cannot all hold:\n%   lookup\n%   large\n");
}

#[test]
fn constraints_without_names_are_described_by_their_variables() {
    let model = "var 1..9: a; var 1..9: b; var 1..9: c :: output_var;
        array [1..2] of var int: grid :: output_array([0..0, 1..2]) = [a, b];
        constraint int_le(a, b); constraint int_ne(a, c); constraint int_lt(b, a);
        solve satisfy;";
    let reason = reason(model);
    let rules = Vec::from_iter(reason.lines().filter_map(|line| line.strip_prefix("%   ")));
    assert_eq!(rules, ["grid[0,1] <= grid[0,2]", "grid[0,2] <= grid[0,1] - 1"]);
}

#[test]
fn a_minizinc_model_is_sent_to_minizinc() {
    for line in ["model.mzn", "fzn model.mzn", "-a model.mzn data.dzn"] {
        let transcript = crate::common::words(line).run().transcript();
        assert!(transcript.contains("`minizinc --solver csp MODEL.mzn"), "{transcript}");
    }
}
