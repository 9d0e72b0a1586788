//! Flags, search annotations, and integers of every size.

use super::{COMPLETE, UNSATISFIABLE, solve, split};

/// The numbers in each solution, joined by commas, and the solutions joined by spaces.
fn numbers(output: &str) -> String {
    let numbers = |solution: &str| {
        let values = solution.lines().filter_map(|line| line.split_once(" = "));
        values.map(|(_, value)| value.trim_end_matches(';')).collect::<Vec<_>>().join(",")
    };
    split(output).0.into_iter().map(numbers).collect::<Vec<_>>().join(" ")
}

fn queens(size: i64) -> String {
    let mut model = String::new();
    for (name, slope) in [("q", 0), ("up", 1), ("down", -1)] {
        for row in 0..size {
            model += &match slope {
                0 => format!("var 1..{size}: q{row} :: output_var;\n"),
                _ => format!(
                    "var int: {name}{row}; constraint int_plus(q{row}, {}, {name}{row});\n",
                    slope * row
                ),
            };
        }
        let names: Vec<_> = (0..size).map(|row| format!("{name}{row}")).collect();
        model += &format!("constraint csp_all_different([{}]);\n", names.join(","));
    }
    model + "solve satisfy;"
}

#[test]
fn only_a_complete_search_says_so() {
    let model = queens(6);
    for (flags, solutions, ending) in [
        (&[][..], 1, ""),
        (&["-a"], 4, COMPLETE),
        (&["-n", "3"], 3, ""),
        (&["-a", "-n", "3"], 3, ""),
        (&["-n", "5"], 4, COMPLETE),
        (&["-a", "-f", "-p", "2", "-r", "-7"], 4, COMPLETE),
    ] {
        let output = solve(flags, &model);
        assert_eq!((split(&output).0.len(), split(&output).1), (solutions, ending), "{flags:?}");
    }
    assert_eq!(solve(&["--count"], queens(8)), "92\n");
    assert_eq!(solve(&["--count"], queens(3)), "0\n");
    assert_eq!(solve(&[], queens(3)), UNSATISFIABLE);
}

#[test]
fn small_models_reach_the_packed_kernel() {
    let output = solve(&["--count", "-s"], queens(10));
    assert!(output.starts_with("724\n") && output.ends_with("%%%mzn-stat-end\n"), "{output}");
    for figure in ["nodes=", "variables=10\n", "engine=\"packed\"\n"] {
        assert!(output.contains(&format!("%%%mzn-stat: {figure}")), "{output}");
    }
}

#[test]
fn an_optimisation_prints_its_steps_only_when_asked() {
    let model = "var 1..3: x :: output_var;
        solve :: int_search([x], input_order, indomain_min, complete) maximize x;";
    assert_eq!(solve(&[], model), "x = 3;\n----------\n==========\n");
    for flag in ["-a", "-i"] {
        assert_eq!(numbers(&solve(&[flag], model)), "1 2 3");
    }
    assert_eq!(solve(&[], "solve minimize 4;"), "----------\n==========\n");
}

#[test]
fn value_orders_are_followed_in_the_values_of_a_view() {
    for (order, expected) in [
        ("indomain", "1 2 3 9 20"),
        ("indomain_min", "1 2 3 9 20"),
        ("indomain_max", "20 9 3 2 1"),
        ("indomain_median", "3 2 9 1 20"),
        ("indomain_middle", "9 3 2 1 20"),
        ("indomain_split", "1 2 3 9 20"),
        ("indomain_reverse_split", "20 9 3 2 1"),
        ("indomain_interval", "1 2 3 9 20"),
        ("outdomain_min", "20 9 3 2 1"),
        ("outdomain_max", "1 2 3 9 20"),
        ("outdomain_median", "20 1 9 2 3"),
    ] {
        let model = format!(
            "var -30..0: y; var {{1,2,3,9,20}}: x :: output_var; constraint int_plus(x, y, 0);
            solve :: int_search([x], input_order, {order}, complete) satisfy;"
        );
        assert_eq!(numbers(&solve(&["-n", "9"], model)), expected, "{order}");
    }
}

#[test]
fn variable_orders_are_followed() {
    // Whichever variable is chosen first takes its least value, and so denies the others theirs.
    let least = [1, 2, 0, 3, 4];
    for (order, first) in [
        ("input_order", 0),
        ("first_fail", 1),
        ("smallest", 2),
        ("largest", 3),
        ("max_regret", 4),
        ("anti_first_fail", 0),
    ] {
        let mut model = String::new();
        for (id, domain) in ["1..6", "2..3", "0..2", "{3,4,30}", "{4,9,10}"].iter().enumerate() {
            model += &format!("var {domain}: x{id}; var bool: b{id} :: output_var;\n");
            model += &format!("constraint int_eq_reif(x{id}, {}, b{id});\n", least[id]);
        }
        model += &format!(
            "constraint bool_lin_le([1,1,1,1,1], [b0,b1,b2,b3,b4], 1);
            solve :: int_search([x0,x1,x2,x3,x4], {order}, indomain_min, complete) satisfy;"
        );
        assert!(solve(&[], model).contains(&format!("b{first} = true")), "{order}");
    }
}

#[test]
fn random_orders_depend_on_the_seed_alone() {
    for order in ["indomain_random", "indomain_split_random", "outdomain_random"] {
        let model = format!(
            "var 1..20: x :: output_var; solve :: int_search([x], input_order, {order}, complete) satisfy;"
        );
        let [first, again, other] =
            ["1", "1", "2"].map(|seed| solve(&["-n", "99", "-r", seed], &model));
        assert!(first == again && first != other && split(&first).0.len() == 20, "{order}");
    }
}

#[test]
fn orders_by_the_number_of_constraints_are_followed() {
    for (order, expected) in
        [("first_fail", "1,2,3"), ("most_constrained", "2,1,3"), ("occurrence", "3,2,1")]
    {
        let model = format!(
            "var 1..3: x :: output_var; var 1..3: y :: output_var; var 1..4: z :: output_var;
            var 0..9: u; var 0..9: v; constraint csp_all_different([x, y, z]);
            constraint int_ne(y, u); constraint int_ne(z, u); constraint int_ne(z, v);
            solve :: int_search([x, y, z], {order}, indomain_min, complete) satisfy;"
        );
        assert_eq!(numbers(&solve(&[], model)), expected, "{order}");
    }
}

#[test]
fn indomain_stays_with_its_variable() {
    for (order, expected) in
        [("indomain", "1,1 1,2 2,1 2,2 3,1 3,2"), ("indomain_min", "1,1 1,2 2,1 3,1 2,2 3,2")]
    {
        let model = format!(
            "var 1..3: x :: output_var; var 1..2: y :: output_var;
            solve :: int_search([x, y], smallest, {order}, complete) satisfy;"
        );
        assert_eq!(numbers(&solve(&["-n", "9"], model)), expected, "{order}");
    }
}

#[test]
fn counts_over_the_same_variables_reason_together() {
    // Five of four variables would have to take the three values, which no count sees alone.
    let model = "var 1..4: a; var 1..4: b; var 1..4: c; var {1,2,4}: d;
        constraint csp_count([a,b,c,d], 1, 2); constraint csp_count([d,c,b,a], 2, 2);
        constraint csp_count([a,b,c], 3, 1); solve satisfy;";
    let output = solve(&["-s"], model);
    assert!(output.starts_with(UNSATISFIABLE) && output.contains("nodes=0\n"), "{output}");
}

#[test]
fn phases_run_in_sequence_and_a_hidden_one_repeats_no_solution() {
    let model = "var 1..2: x :: output_var; var bool: b :: output_var; var 1..3: hidden;
        constraint int_le(x, hidden);
        solve :: seq_search([
            int_search([hidden], input_order, indomain_min, complete),
            bool_search([b, true], input_order, indomain_max, complete),
            int_search([x], input_order, indomain_max, complete)]) satisfy;";
    assert_eq!(numbers(&solve(&["-n", "9"], model)), "1,true 1,false 2,true 2,false");
}

#[test]
fn restarts_happen_when_asked_for_and_stay_complete() {
    let pigeons = |restart: &str| {
        let mut model: String = (0..6).map(|id| format!("var 1..5: p{id};\n")).collect();
        for (a, b) in (0..6).flat_map(|a| (0..a).map(move |b| (a, b))) {
            model += &format!("constraint int_lin_ne([2,-2,1], [p{a},p{b},p0], 99);\n");
            model += &format!("constraint int_ne(p{a}, p{b});\n");
        }
        let search = "int_search([p0,p1,p2,p3,p4,p5], dom_w_deg, indomain_random, complete)";
        solve(&["-s"], format!("{model} solve :: {search} :: {restart} satisfy;"))
    };
    for restart in [
        "restart_luby(2)",
        "restart_geometric(1.5, 2)",
        "restart_linear(2)",
        "restart_constant(2)",
        "restart_none",
    ] {
        let output = pigeons(restart);
        assert!(output.starts_with(UNSATISFIABLE), "{output}");
        assert_eq!(output.contains("restarts=0\n"), restart == "restart_none", "{restart}");
    }
}

#[test]
fn domain_consistency_is_given_where_it_is_asked_for() {
    for constraint in ["csp_all_different([z, x, y])", "int_lin_eq([2, 2, -1], [x, y, z], 5)"] {
        let model = format!(
            "var {{1, 3}}: x; var {{1, 3}}: y; var {{1, 3, 7}}: z :: output_var; var bool: b;
            constraint {constraint} :: domain;
            solve :: int_search([z], input_order, indomain_min, complete) satisfy;"
        );
        assert!(solve(&["-s"], model).contains("failures=0\n"), "{constraint}");
    }
}

#[test]
fn variables_without_bounds_are_solved() {
    for (constraints, expected) in [
        ("int_plus(x, y, 10); constraint int_lin_eq([1,-1], [x,y], 2)", "6,4"),
        ("int_lin_eq([7,11], [x,y], 1); constraint set_in(x, 0..10)", "8,-5"),
        ("int_times(x, y, 35); constraint int_lt(1, x); constraint int_lt(x, y)", "5,7"),
        ("int_times(x, x, y); constraint int_eq(x, 3037000499)", "3037000499,9223372030926249001"),
        (
            "int_lt(x, y); constraint set_in(y, 0..9223372036854775807); constraint int_le(9223372036854775806, x)",
            "9223372036854775806,9223372036854775807",
        ),
    ] {
        let model = format!(
            "var int: x :: output_var; var int: y :: output_var; constraint {constraints}; solve satisfy;"
        );
        let output = solve(&["-a", "-t", "20000"], model);
        assert_eq!((&*numbers(&output), split(&output).1), (expected, COMPLETE));
    }
}

#[test]
fn the_search_of_unbounded_variables_starts_with_small_values() {
    let model = "var int: x :: output_var; var int: y :: output_var; var int: z :: output_var;
        constraint int_lin_eq([1,1,1], [x,y,z], 6);
        constraint int_lin_eq([1,2,-1], [x,y,z], 2);
        constraint int_lin_eq([3,-1,2], [x,y,z], 7);
        solve satisfy;";
    assert_eq!(numbers(&solve(&["-t", "20000"], model)), "1,2,3");
}

#[test]
fn a_budget_knows_what_each_variables_values_cost() {
    let (mut model, mut prices, mut flags) = (String::new(), Vec::new(), Vec::new());
    for (item, value) in (0..30).flat_map(|item| (0..3).map(move |value| (item, value))) {
        if value == 0 {
            model += &format!("var 0..2: x{item} :: output_var;");
        }
        let flag = format!("b{item}_{value}");
        model += &format!("var bool: {flag}; constraint int_eq_reif(x{item}, {value}, {flag});");
        prices.push(1000 + 7 * item + [5, 0, 3][value]);
        flags.push(flag);
    }
    let (least, flags) = (prices.iter().skip(1).step_by(3).sum::<usize>(), flags.join(", "));
    model +=
        &format!("constraint bool_lin_le({prices:?}, [{flags}], {}); solve satisfy;", least + 4);
    assert_eq!(solve(&["--count", "--no-cache", "--no-learning", "-t", "20000"], model), "31\n");
}

#[test]
fn a_count_of_classes_finds_its_own_symmetries() {
    let model = "var 1..3: x :: output_var; var 1..3: y :: output_var; var 1..3: z :: output_var;
        constraint int_ne(x, y); constraint int_ne(y, z); solve satisfy;";
    assert_eq!(solve(&["--count", "--no-symmetry"], model), "12\n");
    assert_eq!(solve(&["--count", "--up-to-symmetry"], model), "2\n");
}
