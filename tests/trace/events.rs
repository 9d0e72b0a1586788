//! The JSON events are enough to follow a search.

use std::collections::BTreeSet;

use insta::assert_snapshot;
use serde_json::Value;

use crate::common::{session, words};

type Domains = Vec<BTreeSet<i64>>;

fn number(value: &Value) -> i64 {
    value.as_i64().unwrap()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The values that are left at each solution, worked out from the removals alone.
fn replay(events: &[Value]) -> Vec<Vec<i64>> {
    let values = |range: &Value| number(&range[0])..=number(&range[1]);
    let domain = |variable: &Value| list(&variable["values"]).flat_map(values).collect();
    let mut levels: Vec<Domains> = vec![list(&events[0]["variables"]).map(domain).collect()];
    let mut solutions = Vec::new();
    for event in events.iter().filter(|event| event["type"] != "result") {
        levels.resize(number(&event["depth"]) as usize + 1, levels.last().unwrap().clone());
        let domains = levels.last_mut().unwrap();
        for loss in list(&event["removed"]) {
            let domain = &mut domains[number(&loss["variable"]) as usize];
            assert!(
                (number(&loss["from"])..=number(&loss["to"])).all(|value| domain.remove(&value))
            );
        }
        if event["type"] == "solution" {
            solutions.push(domains.iter().flatten().copied().collect());
        }
    }
    solutions
}

#[test]
fn replaying_the_events_gives_the_solutions_of_a_run() {
    for problem in [
        "nqueens 7",
        "nqueens 6 --order solver",
        "nqueens 7 --learning",
        "magic 3 --learning",
        "sudoku --example",
        "nonogram --example",
    ] {
        let traced = words(&format!("trace {problem} --all --json")).run();
        let replayed = replay(&traced.json());
        assert_eq!(replayed, traced.values(), "{problem}");
        let problem = problem.trim_end_matches("--order solver").trim_end_matches("--learning");
        let ran = words(&format!("run {problem} --all --json")).run();
        assert_eq!(BTreeSet::from_iter(replayed), BTreeSet::from_iter(ran.values()), "{problem}");
        assert_eq!(traced.result()["count"], ran.result()["count"], "{problem}");
    }
}

#[test]
fn a_trace_proves_what_a_run_does() {
    for question in ["nqueens 8 --up-to-symmetry", "nqueens 8 --limit 5", "nqueens 3", "golomb 5"] {
        let [traced, ran] =
            ["trace", "run"].map(|verb| words(&format!("{verb} {question} --json")).run().result());
        let figure = if ran["status"] == "optimal" { "objective" } else { "count" };
        assert_eq!(
            (&traced["status"], &traced[figure]),
            (&ran["status"], &ran[figure]),
            "{question}"
        );
    }
}

#[test]
fn the_lines_keep_their_form() {
    assert_snapshot!(session(&[
        "trace nqueens 2 --json",
        "trace nqueens 1 --json",
        "trace nqueens 3 --json --max-steps 1",
        "trace nqueens 3 --json --learning",
        "trace golomb 3 --json"
    ]));
}

#[test]
fn learning_finds_the_optimum_of_a_run() {
    for problem in ["jobshop --example", "golomb 5", "coloring --example", "tsp --example"] {
        let traced = words(&format!("trace {problem} --learning --json")).run().result();
        let ran = words(&format!("run {problem} --json")).run().result();
        assert_eq!((&traced["status"], &traced["objective"]), (&ran["status"], &ran["objective"]));
    }
}

#[test]
fn no_solution_breaks_a_lesson_that_came_before_it() {
    let events = words("trace nqueens 7 --learning --json").run().json();
    let (mut lessons, mut later_uses) = (Vec::new(), 0);
    for (before, event) in events.iter().zip(&events[1..]) {
        match event["type"].as_str().unwrap() {
            "lesson" => lessons.push(&event["facts"]),
            "pruning" if before["type"] != "backjump" && event["lesson"].is_u64() => {
                later_uses += 1
            }
            "solution" => {
                let holds = |fact: &Value| {
                    let queen = number(&event["values"][number(&fact["variable"]) as usize]);
                    match (fact["relation"].as_str().unwrap(), number(&fact["value"])) {
                        ("=", value) => queen == value,
                        ("!=", value) => queen != value,
                        ("<=", value) => queen <= value,
                        (_, value) => queen >= value,
                    }
                };
                assert!(!lessons.iter().any(|facts| list(facts).all(holds)), "{event}");
            }
            _ => {}
        }
    }
    assert!(lessons.len() > 20 && later_uses > 20);
}
