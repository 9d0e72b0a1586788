//! Files of format version 1, which every release must go on reading. Never write them afresh: if
//! one of these tests fails, so do the files that people have stored.

use std::time::Duration;

use csp::{Error, Goal, Work};

use super::Folder;
use super::typed_questions::question;

#[test]
fn stored_checkpoints_resume() {
    for (stored, problem, answer) in [
        (include_str!("fixtures/count.checkpoint"), "nqueens 13", "73712\n"),
        (include_str!("fixtures/classes.checkpoint"), "nqueens 12 --up-to-symmetry", "1787\n"),
        (include_str!("fixtures/optimum.checkpoint"), "golomb 9", "0 1 5 12 25 27 35 41 44\n"),
    ] {
        assert!(stored.contains("\"open "), "{problem} was not stopped inside a unit");
        let folder = Folder::new();
        folder.write("saved", stored);
        assert_eq!(folder.run(&format!("run {problem} --checkpoint @saved")).answer(), answer);
    }
}

#[test]
fn a_checkpoint_of_a_puzzle_that_is_now_modelled_another_way_resumes() {
    let folder = Folder::new();
    folder.write("saved", include_str!("fixtures/spares.checkpoint"));
    let answer = "colour 1: 1 4\ncolour 2: 2 5\ncolour 3: 6\ncolour 4: 3\n";
    assert_eq!(folder.run("run coloring --example --checkpoint @saved").answer(), answer);
}

#[test]
fn stored_shard_results_merge() {
    for (stored, answer) in [
        (include_str!("fixtures/count.shards"), "724\n"),
        (include_str!("fixtures/optimum.shards"), "0 1 5 12 25 27 35 41 44\n"),
    ] {
        assert_eq!(Folder::new().csp("merge -").stdin(stored).run().answer(), answer);
    }
}

const POINTS: &str = "5\n0.10 0.10\n0.40 0.35\n0.12 0.30\n0.42 0.11\n0.25 0.05\n";

#[test]
fn a_tour_of_rounded_distances_is_searched_again() {
    let folder = Folder::new();
    folder.write("points", POINTS);
    folder.write("saved", include_str!("fixtures/rounded.checkpoint"));
    for starts_again in [true, false] {
        let ran = folder.run("run tsp @points --checkpoint @saved");
        assert_eq!(ran.stderr.contains("starts again"), starts_again);
        assert!(ran.answer().starts_with("length 1.06"));
    }
    let shard = |part| folder.run(&format!("run tsp @points --shard {part}/2 --json")).answer();
    let merged = folder.csp("merge - --json").stdin(shard(0) + &shard(1)).run();
    assert!((1.06..1.07).contains(&merged.result()["objective"].as_f64().unwrap()));
}

#[test]
fn a_tour_whose_zeros_were_no_roads_resumes_only_as_that() {
    let folder = Folder::new();
    folder.write("twins", "4\n0 0 5 5\n0 0 5 5\n5 5 0 0\n5 5 0 0\n");
    folder.write("saved", include_str!("fixtures/zeros.checkpoint"));
    let command = "run tsp @twins --checkpoint @saved";
    folder.assert_refused(command, &["--zero-is"]);
    folder.assert_refused(&format!("{command} --zero-is road"), &["another"]);
    assert!(folder.run(&format!("{command} --zero-is no-road")).answer().starts_with("length 20"));
}

#[test]
fn a_checkpoint_of_a_latin_1_file_resumes() {
    let folder = Folder::new();
    folder.write("graph", b"c St\xe4dte\np edge 3 2\ne 1 2\ne 2 3\n");
    folder.write("other", b"c St\xe4dte\np edge 3 1\ne 1 2\n");
    folder.write("saved", include_str!("fixtures/latin1.checkpoint"));
    let command = |file| format!("run coloring @{file} --colors 3 --count --checkpoint @saved");
    folder.assert_refused(&command("other"), &["another"]);
    assert_eq!(folder.run(&command("graph")).answer(), "12\n");
}

/// The stored parts of a question: one that was paused, and any others finished.
fn parts_by_position(name: &str) -> Vec<Work> {
    let mut sections = include_str!("fixtures/positions.work").split("# ");
    let texts = sections.find_map(|section| section.strip_prefix(name)).unwrap();
    texts.trim().split("\n\n").map(|text| text.parse().unwrap()).collect()
}

#[test]
fn work_that_knows_integers_by_their_positions_resumes() {
    for (name, answer) in [
        ("descending", 29476),
        ("conditions", 143342),
        ("symmetric", 56120),
        ("classes", 28060),
        ("optimum", 21),
    ] {
        let ((mut solver, goal), mut others) = (question(name), parts_by_position(name));
        let (mut resumed, mut pauses) = (others.remove(0), Vec::new());
        let note = |work: &Work, _: &_| pauses.push(work.to_string());
        let _ = solver.resume_with(&mut resumed, Duration::ZERO, note, |_| {}).unwrap();
        for mut work in [resumed, pauses[0].parse().unwrap()] {
            others.iter().for_each(|other| work.merge(other).unwrap());
            let outcome = solver.resume(&mut work).unwrap();
            let found = match goal {
                Goal::Count => outcome.exact().map(|count| count as i64),
                _ => outcome.bound(),
            };
            assert_eq!(found, Some(answer), "{name}");
        }
    }
}

#[test]
fn work_whose_rules_added_up_positions_is_refused() {
    let refusal = question("sum").0.resume(&mut parts_by_position("sum").remove(0));
    assert!(matches!(refusal, Err(Error::InvalidWork(_))));
}
