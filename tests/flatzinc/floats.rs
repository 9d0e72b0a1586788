//! Floats that integers determine.

use super::{COMPLETE, run, solve, split};

/// `f` is `x`, `g` is `y`, `h` is `x / 2` and `t` is `y / 3`. They are declared before they are defined.
const VARIABLES: &str = "var -6..6: x :: output_var; var -6..6: y :: output_var; var bool: b;
    var float: f; var -6.0..6.0: g; var float: h; var -2.0..2.0: t; var float: r;
    constraint float_div(f, 2.0, h); constraint float_lin_eq([0.3333333333333333, -1.0], [g, t], -0.0);
    constraint int2float(x, f); constraint int2float(y, g);";

#[test]
fn each_predicate_has_the_solutions_of_exact_arithmetic() {
    type Holds = fn(i64, i64) -> bool;
    let cases: [(&str, Holds); 19] = [
        ("float_eq(r, h); float_le(g, r)", |x, y| 2 * y <= x),
        ("float_plus(h, t, r); float_ne(r, 1.0)", |x, y| 3 * x + 2 * y != 6),
        ("float_lin_eq([0.1, 0.2, -1.0], [f, g, r], 0.0); float_eq(r, 0.3)", |x, y| x + 2 * y == 3),
        ("float_lin_eq([2.0, 1.0, 1.0], [r, r, h], 0.25); float_lt(r, t)", |x, y| {
            1 - 2 * x < 4 * y
        }),
        ("float_eq(r, 1.1); float_lin_le([1.1, 2.2, -1.0], [f, g, r], 0.0)", |x, y| x + 2 * y <= 1),
        ("float_eq(r, t); float_lin_lt_reif([1.0], [r], 1.0, b); int_le_reif(x, 0, b)", |x, y| {
            (y < 3) == (x <= 0)
        }),
        ("float_eq(r, t); float_le_imp(h, r, b); int_le_reif(x, 0, b)", |x, y| {
            x > 0 || 3 * x <= 2 * y
        }),
        ("float_eq(r, f); float_lin_le([-3.333333333333333e-14], [r], -1e-13)", |x, _| x >= 3),
        ("float_eq(r, f); float_lin_eq([1.428571428571429e-61, -1e-60], [r, g], 0.0)", |x, y| {
            x == 7 * y
        }),
        (
            "float_eq(r, f); float_lin_le([8.881784197001252e-16], [r], 1.776356839400250e-15)",
            |x, _| x <= 2,
        ),
        ("float_eq(r, f); float_lin_eq([5.551115123125783e-17, 0.5], [r, g], 1.0)", |_, y| y == 2),
        ("float_eq(r, h); float_le(r, -5.551115123125783e-17)", |x, _| x <= 0),
        ("float_abs(h, r); float_le(r, t)", |x, y| 3 * x.abs() <= 2 * y),
        ("float_max(h, t, r); float_eq(r, 1.0)", |x, y| (3 * x).max(2 * y) == 6),
        ("float_min(h, 0.2, r); float_lt(t, r)", |x, y| 10 * y < (15 * x).min(6)),
        ("array_float_minimum(r, [h, t, 1.5]); float_le(1.0, r)", |x, y| x >= 2 && y >= 3),
        ("float_times(h, t, r); float_eq(r, 1.0)", |x, y| x * y == 6),
        ("array_float_element(x, [0.5, 1.0], r); float_le(r, t)", |x, y| {
            (1..=2).contains(&x) && 3 * x <= 2 * y
        }),
        ("array_var_float_element(x, [t, g], r); float_eq(r, 1.0)", |x, y| {
            [(1, 3), (2, 1)].contains(&(x, y))
        }),
    ];
    for (constraints, holds) in cases {
        let constraints = constraints.replace("; ", "; constraint ");
        let output =
            solve(&["-a"], format!("{VARIABLES} constraint {constraints}; solve satisfy;"));
        let (mut found, ending) = split(&output);
        let pairs = (-6..=6).flat_map(|x| (-6..=6).map(move |y| (x, y)));
        let mut expected: Vec<_> = pairs
            .filter(|&(x, y)| holds(x, y))
            .map(|(x, y)| format!("x = {x};\ny = {y};\n"))
            .collect();
        found.sort_unstable();
        expected.sort_unstable();
        assert_eq!(found, expected, "{constraints}");
        assert_eq!(ending, COMPLETE);
    }
}

#[test]
fn floats_are_printed_and_optimised_in_text_and_in_json() {
    let text =
        "var 0..9: n; var float: f; var float: total; var 0.0..0.75: cost :: output_var = total;
        constraint int2float(n, f); constraint float_times(f, 0.1, total); solve maximize cost;";
    let json = r#"{ "variables": { "n": { "type": "int", "domain": [[0, 9]] }, "f": { "type": "float" },
        "total": { "type": "float" }, "cost": { "type": "float", "domain": [[0, 0.75]], "rhs": "total" } },
        "constraints": [{ "id": "int2float", "args": ["n", "f"] }, { "id": "float_times", "args": ["f", 0.1, "total"] }],
        "output": ["cost"], "solve": { "method": "maximize", "objective": "cost" } }"#;
    for model in [text, json] {
        let output = solve(&["-s"], model);
        assert!(output.starts_with("cost = 0.7;\n----------\n==========\n"), "{output}");
        assert!(output.contains("objective=0.7\n"), "{output}");
    }
    let few =
        "var {0.25, 1.5, 4.0}: f :: output_var; constraint float_lt(f, 4.0); solve maximize f;";
    assert_eq!(solve(&[], few), "f = 1.5;\n----------\n==========\n");
}

#[test]
fn a_bound_that_the_compiler_has_rounded_loses_and_adds_no_solution() {
    let model = "var 0..9: n :: output_var; var float: f; var 0.0..15.58845726811989: length;
        constraint int2float(n, f); constraint float_times(f, 1.732050807568877, length);
        solve maximize length;";
    assert_eq!(solve(&[], model), "n = 9;\n----------\n==========\n");
    let wide = "var 0..9000000000000: n :: output_var; var 0.5773502691896258..9e12: f;
        constraint int2float(n, f); solve minimize n;";
    assert_eq!(solve(&[], wide), "n = 1;\n----------\n==========\n");
}

#[test]
fn the_rest_are_refused_with_a_remedy() {
    for (constraint, complaint) in [
        (
            "float_le(f, r)",
            "line 2, column 80: csp supports only floats that are computed from integers",
        ),
        ("float_div(f, g, r)", "variable divisor"),
        ("float_sqrt(f, r)", "does not support `float_sqrt`"),
        ("float_lin_eq([1e-12, 1e12, -1.0], [f, g, r], 0.0)", "more than 64 bits"),
    ] {
        let refusal = run(&[], format!("{VARIABLES} constraint {constraint}; solve satisfy;"));
        assert_eq!((refusal.code, &*refusal.out), (Some(2), ""));
        assert!(
            refusal.err.contains(complaint) && refusal.err.contains("scale"),
            "{}",
            refusal.err
        );
    }
}
