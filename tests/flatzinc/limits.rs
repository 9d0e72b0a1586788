//! Time limits, signals and closed pipes.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use super::{finish, solve, split, start};

/// `x = 0` is found at once, and `x = 1` is refuted only by trying to house 30 pigeons in 29 holes.
fn endless_optimisation() -> String {
    let mut model =
        String::from("var 0..1: x :: output_var; var bool: b; constraint bool2int(b, x);\n");
    for pigeon in 0..30 {
        model += &format!("var 1..29: p{pigeon};\n");
        (0..pigeon).for_each(|other| {
            model += &format!("constraint int_ne_imp(p{pigeon}, p{other}, b);\n")
        });
    }
    model + "solve :: int_search([x], input_order, indomain_min, complete) maximize x;"
}

#[test]
fn a_time_limit_prints_the_best_so_far_and_claims_nothing() {
    assert_eq!(solve(&["-t", "1000"], endless_optimisation()), "x = 0;\n----------\n");
}

#[test]
fn a_time_limit_stops_propagation_that_creeps() {
    let model = "var int: a :: output_var; var int: b; var int: c;
        constraint int_lt(a, b); constraint int_lt(b, c); constraint int_lt(c, a); solve satisfy;";
    let output = solve(&["-t", "100"], model);
    assert!(["=====UNKNOWN=====\n", super::UNSATISFIABLE].contains(&&*output), "{output}");
}

#[test]
fn bounds_do_not_creep_under_a_big_m_or_a_maximum() {
    let big_m = "int_lin_le([1, -1, 9000000000000000], [x, y, k], 8999999999999995); \
        int_lin_le([-1, 1, -9000000000000000], [x, y, k], -5); \
        int_lin_le([1, -1], [x, y], 4); int_lin_le([-1, 1], [x, y], 4)";
    let optimum = |z: i64| format!("z = {z};\n----------\n==========\n");
    for (constraints, expected) in [
        (big_m, super::UNSATISFIABLE.into()),
        ("int_max(x, y, z); int_lt(x, z); int_lt(y, z)", super::UNSATISFIABLE.into()),
        ("int_min(x, y, z); int_lt(z, x); int_lt(z, y)", super::UNSATISFIABLE.into()),
        ("array_int_maximum(z, [x, y, 70]); int_lt(x, z); int_lt(y, z)", optimum(70)),
        ("array_var_int_element(k, [x], z); int_lt(x, z)", super::UNSATISFIABLE.into()),
        ("int_plus(x, -9, y); int_abs(y, z); int_le(x, z)", optimum(9)),
    ] {
        let model = format!(
            "var 0..1000000000000: x; var -9..1000000000000: y; var 0..1000000000000: z :: output_var;
            var 0..1: k; constraint {}; solve maximize z;",
            constraints.replace("; ", "; constraint ")
        );
        for flags in [&["-t", "60000"][..], &["-t", "60000", "--no-learning"]] {
            assert_eq!(solve(flags, &model), expected, "{constraints}");
        }
    }
}

#[test]
fn statistics_follow_a_limit_that_comes_before_the_search() {
    let mut command = Command::new(super::CSP);
    command.args(["fzn", "-s", "-t", "20", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let _input_that_never_ends = child.stdin.take();
    let output = finish(child).out;
    assert!(output.starts_with("=====UNKNOWN=====\n%%%mzn-stat: initTime="), "{output}");
    assert!(output.contains("nodes=0\n") && output.ends_with("%%%mzn-stat-end\n"), "{output}");
}

#[test]
fn a_stopped_count_is_not_given_as_the_answer() {
    let model = endless_optimisation().replace("maximize x", "satisfy");
    let result = super::run(&["--count", "-t", "100"], model);
    assert_eq!((result.code, &*result.out), (Some(0), "=====UNKNOWN=====\n"));
}

#[cfg(unix)]
#[test]
fn solutions_appear_at_once_and_a_signal_ends_the_run_cleanly() {
    for signal in ["-INT", "-TERM"] {
        let mut child = start(&["-i", "-s"], endless_optimisation());
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert_eq!(lines.by_ref().take(2).collect::<Vec<_>>(), ["x = 0;", "----------"]);
        let kill = format!("kill {signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert!(lines.all(|line| line.starts_with("%%%mzn-stat")));
        assert_eq!(finish(child).code, Some(0));
    }
}

#[test]
fn a_closed_pipe_ends_a_listing_quietly() {
    let mut child = start(&["-a"], "var 1..999999999999: x :: output_var; solve satisfy;");
    drop(child.stdout.take());
    let result = finish(child);
    assert_eq!((result.code, &*result.err), (Some(0), ""));
}

#[test]
fn a_long_chain_of_aliases_needs_no_stack() {
    let length = 50_000;
    let mut model: String = (0..=length).map(|id| format!("var int: x{id};\n")).collect();
    (0..length)
        .rev()
        .for_each(|id| model += &format!("constraint int_plus(x{id}, 1, x{});\n", id + 1));
    model += &format!(
        "var int: last :: output_var = x{length}; constraint int_eq(x0, 5); solve satisfy;"
    );
    assert_eq!(split(&solve(&[], model)).0, [format!("last = {};\n", length + 5)]);
}

#[test]
fn a_file_past_the_limit_is_refused_before_it_is_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(1 << 32).unwrap();
    let output = Command::new(super::CSP).arg("fzn").arg(file.path()).output().unwrap();
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(
        complaint.ends_with("this FlatZinc file is larger than the limit of 4 GiB\n"),
        "{complaint}"
    );
}

#[test]
fn an_objective_is_unbounded_only_if_it_can_improve_for_ever() {
    const UNBOUNDED: &str = "=====UNBOUNDED=====\n";
    let optimum = |x: i64| format!("x = {x};\n----------\n==========\n");
    let outside = "int_le_reif(x, 5, b); int_le_reif(y, -9, c); bool_xor(b, c)";
    for (constraints, goal, expected) in [
        ("int_lt(0, x)", "maximize", UNBOUNDED.into()),
        ("int_lt(0, x)", "minimize", optimum(1)),
        (
            "int_lin_eq([1000, -1], [x, y], 7); csp_all_different([x, y])",
            "minimize",
            UNBOUNDED.into(),
        ),
        (outside, "maximize", UNBOUNDED.into()),
        ("int_le_reif(x, 5, b); bool_not(b, c); bool_eq(c, false)", "maximize", optimum(5)),
        ("int_le_reif(6, x, b); bool_eq(b, false)", "maximize", optimum(5)),
        ("int_plus(x, y, 10); int_le(3, y)", "maximize", optimum(7)),
        ("int_abs(x, y); int_le(y, 4)", "maximize", optimum(4)),
        ("int_lt(0, x); bool_xor(b, b)", "maximize", super::UNSATISFIABLE.into()),
        ("set_in(y, 0..9223372036854775807); int_eq(x, y)", "maximize", optimum(i64::MAX)),
    ] {
        let constraints = constraints.replace("; ", "; constraint ");
        let model = format!(
            "var int: x :: output_var; var int: y; var bool: b; var bool: c;
            constraint {constraints}; solve {goal} x;"
        );
        assert_eq!(solve(&[], model), expected, "{constraints}");
    }
}

#[test]
fn an_optimum_at_the_end_of_the_integers_is_not_claimed() {
    let model = "var int: x; var int: y :: output_var; constraint int_abs(x, y); solve maximize y;";
    let result = super::run(&[], model);
    assert_eq!(result.out, format!("y = {};\n----------\n", i64::MAX));
    assert!(result.err.contains("64 bits"), "{}", result.err);
}
