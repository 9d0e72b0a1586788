//! Time limits, signals and closed pipes.

use std::io::{BufRead, BufReader};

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
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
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
