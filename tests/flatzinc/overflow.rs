//! Variables with no bounds: what is claimed holds for all the integers, and not only for 64 bits.

use csp::flatzinc::Instance;

use super::{COMPLETE, UNSATISFIABLE, run, split};

const UNKNOWN: &str = "=====UNKNOWN=====\n";

fn model(constraints: &str, goal: &str) -> String {
    let constraints = constraints.replace("; ", "; constraint ");
    format!(
        "% 9223372036854775807
        var int: x :: output_var; var int: y; var int: z; var 0..infinity: n; var 0..3: k;
        var bool: b; var bool: c; constraint {constraints}; solve {goal};"
    )
}

#[test]
fn nothing_is_claimed_where_the_bits_run_out() {
    const LARGE: &str = "int_le(5000000000000000000, x)";
    let beyond = [
        "int_le(4000000000, x); int_times(x, x, y)".to_owned(),
        "int_le(64, x); int_pow(2, x, y)".into(),
        format!("{LARGE}; int_plus(x, x, y)"),
        format!("{LARGE}; int_div(y, 2, x)"),
        format!("{LARGE}; int_lin_le_imp([2, -1], [x, y], 0, b); bool_eq(b, true)"),
        format!("{LARGE}; int_le(x, y); int_le(x, z); csp_disjunctive([y, z], [x, x])"),
        "int_le(1, x); int_lin_le([4000000000, -1], [x, y], 0); int_lin_le([4000000000, -1], [y, z], 0)"
            .into(),
        "int_lt(9223372036854775807, x)".into(),
        "int_le(0, x); set_in_reif(x, 0..9223372036854775807, false)".into(),
    ];
    let floats = model(&format!("{LARGE}; int2float(x, f); float_times(f, 4.5, g)"), "satisfy");
    let floats = format!("var float: f; var float: g;\n{floats}");
    for text in beyond.iter().map(|it| model(it, "satisfy")).chain([floats]) {
        for flags in [&[][..], &["--count"]] {
            let result = run(flags, &text);
            assert_eq!((result.code, &*result.out), (Some(0), UNKNOWN), "{text}");
            assert!(result.err.contains("64 bits"), "{text}");
        }
        assert!(csp::flatzinc::solve(&*text).unwrap_err().to_string().contains("64 bits"));
        assert!(Instance::read(text).unwrap().solver().is_err());
    }
}

#[test]
fn a_listing_or_an_optimum_that_the_bits_cut_short_is_not_complete() {
    let power = "int_le(0, x); int_pow(x, 40, y)";
    let far = "int_le(0, x); int_lin_eq([4000000000000000000, -1], [x, y], 0); int_ne(y, z)";
    for (constraints, flag, goal) in [
        (power, "-a", "satisfy"),
        (far, "-a", "satisfy"),
        (power, "-s", "maximize x"),
        (power, "--all-optimal", "maximize k"),
        (power, "-s", ":: goal_hierarchy([int_max_goal(k), int_max_goal(x)]) satisfy"),
    ] {
        let result = run(&[flag], model(constraints, goal));
        assert!(result.out.contains("x = 2;") && result.err.contains("64 bits"), "{goal}");
        assert!(!result.out.contains(COMPLETE), "{goal}");
        assert!(!result.out.contains("objectiveBound=2"), "{goal}");
    }
    let near_the_end = model("int_le(9223372036854775806, x)", "satisfy");
    assert_eq!(run(&["--count"], &near_the_end).out, UNKNOWN);
    assert_eq!(split(&run(&["-a"], near_the_end).out).1, "");
}

#[test]
fn proofs_that_need_no_more_bits_stand() {
    let either = "int_eq_reif(y, 2, b); int_eq_reif(y, -3, c); bool_or(b, c); int_times(y, y, x)";
    for (constraints, goal, expected) in [
        ("int_times(x, x, 49)", "satisfy", &[-7, 7][..]),
        ("int_times(x, y, 2)", "satisfy", &[-2, -1, 1, 2]),
        ("int_pow(x, 2, y); int_abs(z, n); int_plus(y, n, 1)", "satisfy", &[-1, 0, 1]),
        ("int_div(x, 2, 3)", "satisfy", &[6, 7]),
        ("int_mod(n, 2, y); int_times(y, y, x); int_le(n, 5)", "satisfy", &[0, 1]),
        ("csp_table([y], [2, 3]); int_times(y, y, x)", "satisfy", &[4, 9]),
        (
            "array_int_element(k, [2, 3], y); int_max(y, 1, z); int_pow(z, y, x)",
            "satisfy",
            &[4, 27],
        ),
        (either, "maximize x", &[9]),
        ("int_plus(x, y, 10); int_lin_eq([2, 4], [x, y], 32)", "satisfy", &[4]),
        ("int_lt(x, y); int_lt(y, z); int_lt(z, x)", "satisfy", &[]),
        ("int_le(5, y); int_times(y, y, x)", "minimize x", &[25]),
        ("int_le(2, x); int_lt(x, y); csp_all_different([x, y, z])", "minimize x", &[2]),
    ] {
        let text = model(constraints, goal);
        let result =
            run(if goal == "satisfy" { &["-a", "-t", "60000"] } else { &["-t", "60000"] }, &text);
        let (found, ending) = split(&result.out);
        let value = |line: &&str| line[4..line.len() - 2].parse::<i64>().unwrap();
        let mut found: Vec<_> = found.iter().map(value).collect();
        found.sort_unstable();
        assert_eq!(found, expected, "{constraints}");
        assert_eq!(
            ending,
            if found.is_empty() { UNSATISFIABLE } else { COMPLETE },
            "{constraints}"
        );
        if goal == "satisfy" {
            assert_eq!(run(&["--count"], &text).out, format!("{}\n", found.len()), "{constraints}");
        }
    }
}
