//! Bounds, hints, neighbourhoods and several objectives.

use super::{COMPLETE, SEPARATOR, solve, split};

fn model(goal: &str) -> String {
    format!(
        "var 0..9: x :: output_var; var 0..9: y :: output_var; var 0..18: sum; var bool: spare;
        constraint int_plus(x, y, sum); constraint int_le(sum, 12); solve {goal};"
    )
}

#[test]
fn the_bound_is_a_statistic() {
    assert!(solve(&["-s"], model("maximize sum")).contains("%%%mzn-stat: objectiveBound=12\n"));
}

#[test]
fn a_run_that_stops_within_its_gap_claims_no_optimum() {
    // Thirteen different numbers from 101 reach 113 at least, which no single rule shows.
    let pairs =
        (0..13).flat_map(|a| (0..a).map(move |b| format!("constraint int_ne(x{a}, x{b});")));
    let text: String = (0..13)
        .map(|at| format!("var 101..120: x{at};"))
        .chain(["var 101..120: top :: output_var;".into()])
        .chain((0..13).map(|at| format!("constraint int_le(x{at}, top);")))
        .chain(pairs)
        .collect();
    let early = solve(&["-s", "--no-learning", "--gap", "50%"], text + "solve minimize top;");
    assert!(early.contains("objectiveBound=101\n") && early.contains(SEPARATOR), "{early}");
    assert!(!early.contains(COMPLETE), "{early}");
}

#[test]
fn a_warm_start_is_the_first_solution() {
    for annotation in [
        "warm_start([x, y], [4, 7])",
        "warm_start_array([warm_start([y], [7]), warm_start([x], [4])])",
        "seq_search([warm_start([x, y, 3], [4, 7, 3]), int_search([x], input_order, indomain_min, complete)])",
        "relax_and_reconstruct([x, y], 50, [4, 7])",
    ] {
        for flags in [&["-i"][..], &["-i", "-f"]] {
            let output = solve(flags, model(&format!(":: {annotation} maximize sum")));
            assert!(
                output.starts_with("x = 4;\ny = 7;\n") && output.ends_with(COMPLETE),
                "{annotation}: {output}"
            );
        }
    }
}

#[test]
fn goals_count_in_order_and_every_optimum_can_be_listed() {
    let best = format!("x = 3;\ny = 9;\n{SEPARATOR}{COMPLETE}");
    assert_eq!(
        solve(&[], model(":: goal_hierarchy([int_max_goal(sum), int_min_goal(x)]) satisfy")),
        best
    );
    assert_eq!(solve(&["-f"], model(":: goal_hierarchy([max_goal(y)]) maximize sum")), best);
    let all = solve(&["--all-optimal"], model("maximize sum"));
    assert_eq!((split(&all).0.len(), split(&all).1), (7, COMPLETE));
}
