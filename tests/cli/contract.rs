//! The command line's contract: what is printed where, and the exit statuses.

use crate::common::{csp, session, words};
use insta::assert_snapshot;

fn problems() -> Vec<String> {
    let list = words("list").run().answer();
    list.lines().map(|line| line.split(' ').next().unwrap().to_owned()).collect()
}

#[test]
fn the_answer_stands_alone_on_standard_output() {
    let inputs = ["8", "8\n", "  8  \r\n", "\u{feff}8\r\n\r\n", "\n\t8"];
    let piped = inputs
        .iter()
        .flat_map(|input| ["run nqueens", "run nqueens -"].map(|line| words(line).stdin(input)));
    for command in piped.chain([
        words("run nqueens 8"),
        csp(&["run", "nqueens", " 8 "]),
        words("run --count nqueens 8"),
    ]) {
        let ran = command.run();
        assert_eq!((ran.stdout.as_str(), ran.stderr.as_str(), ran.status), ("92\n", "", 0));
    }
}

#[test]
fn jobs_and_limits() {
    assert_snapshot!(session(&[
        "run nqueens 3",
        "run nqueens 3 --first",
        "run nqueens 3 --all --json",
        "run nqueens 4 --json",
        "run nqueens 1 --first --json",
        "run nqueens 4 --all --place 0,1 --json",
        "run nqueens 8 --limit 5",
        "run nqueens 8 --limit 5 --json",
        "run nqueens 8 --limit 500 --json",
        "run nqueens 8 --up-to-symmetry",
    ]));
}

#[test]
fn bad_input_is_one_line_and_status_two() {
    let arguments = [
        "0",
        "-3",
        "eight",
        "2001",
        "99999999999999999999999",
        "8.5",
        "8 9",
        "8 --place 8,0",
        "8 --place 0,-1",
    ];
    let given = arguments.map(|arguments| words(&format!("run nqueens {arguments}")));
    let piped = ["", "\n\n", "eight\n", "8\n9\n", "\x1b[2J", "8\0\0\0"]
        .map(|input| words("run nqueens").stdin(input));
    let other =
        ["run golomb 5 --count", "run sudoku --generate 1 --count", "run sudoku --generate 1 file"]
            .map(words);
    let mut transcripts = String::new();
    for ran in given.into_iter().chain(piped).chain(other).map(|command| command.run()) {
        assert_eq!(
            (ran.status, ran.stdout.as_str(), ran.stderr.lines().count()),
            (2, "", 1),
            "{ran:?}"
        );
        transcripts += &ran.transcript();
    }
    assert_snapshot!(transcripts);
}

#[test]
fn bad_flags_are_named() {
    for (flags, named) in [
        ("--count --all", "--all"),
        ("--limit 0", "--limit"),
        ("--threads 0", "--threads"),
        ("--threads -1", "--threads"),
        ("--time-limit soon", "--time-limit"),
        ("--engine fast", "general"),
        ("--place 3", "--place"),
        ("--example", "--example"),
        ("--frist", "--first"),
    ] {
        let ran = words(&format!("run nqueens 8 {flags}")).run();
        assert!(ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains(named), "{ran:?}");
    }
    for (line, named) in [
        ("run queens 8", "nqueens"),
        ("run sudoku no-such-file", "no-such-file"),
        ("run --all nqueens 4 --count", "--all"),
    ] {
        let ran = words(line).run();
        assert!(ran.status == 2 && ran.stderr.contains(named), "{ran:?}");
    }
}

#[test]
fn every_problem_has_help_and_an_example_that_runs() {
    for problem in problems() {
        let help = csp(&["run", &problem, "--help"]).run().answer();
        for wanted in ["--json", "--time-limit", &format!("Example:\n  csp run {problem} ")] {
            assert!(help.contains(wanted), "{wanted} is not in\n{help}");
        }
        assert!(!csp(&["run", &problem, "--example"]).run().answer().is_empty());
        let result = csp(&["run", &problem, "--example", "--json"]).run().result();
        assert!(result["count"].as_u64() > Some(0), "{problem}: {result}");
        assert!(result["stats"]["nodes"].is_u64() && result["stats"]["seconds"].is_f64());
    }
}

#[test]
fn help_and_completions_know_the_problems() {
    assert!(words("--help").run().answer().contains("csp run nqueens 8"));
    for shell in ["bash", "zsh", "fish"] {
        let script = csp(&["completions", shell]).run().answer();
        assert!(
            problems().iter().all(|problem| script.contains(problem)) && script.contains("place")
        );
    }
}

#[test]
fn statistics_go_to_standard_error() {
    let ran = words("run nqueens 8 --stats --engine general").run();
    assert_eq!(ran.stdout, "92\n");
    assert!(
        ["nodes", "failures", "general", "seconds"].iter().all(|word| ran.stderr.contains(word))
    );
}

#[test]
fn pictures_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.svg");
    let draw = |problem, path: &std::path::Path| {
        csp(&["run", problem, "--example", "--svg", path.to_str().unwrap()]).run()
    };
    for (problem, labels) in [("nqueens", 8), ("sudoku", 81), ("magic", 9), ("golomb", 6)] {
        draw(problem, &path).answer();
        let picture = std::fs::read_to_string(&path).unwrap();
        assert!(picture.starts_with("<svg ") && picture.ends_with("</svg>\n"));
        assert_eq!(picture.matches("<text ").count(), labels, "{problem}");
    }
    assert_eq!(draw("cryptarithm", &path).status, 2);
    assert_eq!(draw("nqueens", &folder.path().join("missing/picture.svg")).status, 1);
}

#[test]
fn explanations_are_in_the_puzzles_words() {
    let sudoku = words("run sudoku --explain").stdin("12..\n....\n..3.\n..4.\n").run().transcript();
    assert_snapshot!(
        session(&[
            "run nqueens 8 --place 0,0 --place 5,3 --place 2,2 --explain",
            "run nqueens 8 --place 0,0 --place 0,5",
            "run nqueens 8 --place 1,4 --place 6,4 --explain --json",
            "run nqueens 4 --place 0,0 --first --explain",
            "run nqueens 3 --explain",
            "run nqueens 4 --explain",
            "run cryptarithm A+B=CDE --explain",
            "run langford 5 --explain",
        ]) + &sudoku
    );
}
