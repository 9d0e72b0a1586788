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

#[test]
fn a_factor_of_the_objective_does_not_hide_its_optimum() {
    let prices: Vec<i64> = (1..=40).map(|at: i64| 1000 + at.pow(3) * 7919 % 9001).collect();
    let least = prices.iter().step_by(3).sum::<i64>();
    let list =
        |factor: i64| prices.iter().map(|it| format!("{}, ", factor * it)).collect::<String>();
    let names = (0..40).map(|at| format!("x{at}, ")).collect::<String>();
    let text = (0..40).map(|at| format!("var 0..1: x{at};")).collect::<String>()
        + &format!(
            "var int: cost :: output_var; constraint int_lin_le([{}], [{names}], -{least});
            constraint int_lin_eq([{}-1], [{names}cost], -7); solve minimize cost;",
            list(-1),
            list(100_000)
        );
    let best = 100_000 * least + 7;
    assert_eq!(solve(&["-t", "60000"], text), format!("cost = {best};\n{SEPARATOR}{COMPLETE}"));

    let mut model = csp::Model::new();
    let taken = model.bools(40);
    let total = csp::weighted_sum(prices.iter().copied().zip(taken));
    model.require(total.clone().at_least(least));
    model.minimize(total * 100_000 + 7);
    let mut solver = model.solver().unwrap();
    let outcome = solver.time_limit(std::time::Duration::from_secs(60)).optimize().unwrap();
    assert_eq!((outcome.status(), outcome.objective()), (csp::Status::Optimal, Some(best)));
}
