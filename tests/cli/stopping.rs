//! Runs that end early: time limits, signals and closed pipes.

use std::io::{BufRead, BufReader, Write};
use std::process::Child;

use crate::common::{Ran, words};

const SUDOKU: &str = "1..............2\n";

/// Waits for the first line of output, which shows that the program is under way.
fn first_line(child: &mut Child) -> String {
    let mut line = String::new();
    BufReader::with_capacity(1, child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    line
}

#[test]
fn a_partial_count_is_never_the_answer() {
    let ran = words("run nqueens 24 --time-limit 100ms").run();
    assert_eq!((ran.status, ran.stdout.as_str()), (3, ""));
    assert!(ran.stderr.starts_with("stopped by the time limit: "), "{ran:?}");
    let ran = words("run nqueens 24 --time-limit 0.5 --json").run();
    assert_eq!((ran.status, &ran.result()["status"]), (3, &"stopped".into()));
}

#[test]
fn a_stopped_optimisation_shows_its_best_so_far() {
    let ran = words("run golomb 16 --time-limit 0.7s --threads 1").run();
    assert_eq!((ran.status, ran.stdout.split(' ').count()), (3, 16), "{ran:?}");
    assert!(ran.stderr.contains("not proved optimal"), "{ran:?}");
}

#[test]
fn the_time_limit_holds_while_input_is_awaited() {
    for sent in ["", SUDOKU] {
        let mut child = words("run sudoku --size 4 --time-limit 0.5").spawn();
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(sent.as_bytes()).unwrap();
        let ran = Ran::wait_for(child);
        assert_eq!((ran.status, ran.stdout.len()), (3, sent.len()), "{ran:?}");
    }
}

#[test]
fn each_puzzle_is_answered_before_the_next_is_sent() {
    let mut child = words("run sudoku --size 4").spawn();
    for _ in 0..80 {
        child.stdin.as_mut().unwrap().write_all(SUDOKU.as_bytes()).unwrap();
        assert_eq!(first_line(&mut child).len(), SUDOKU.len());
    }
    assert_eq!(Ran::wait_for(child).status, 0);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for line in ["run nqueens 20 --all", "run sudoku --generate 1000000000"] {
        let mut child = words(line).spawn();
        first_line(&mut child);
        child.stdout = None;
        let ran = Ran::wait_for(child);
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
    }
}

#[cfg(unix)]
#[test]
fn a_signal_stops_the_search_and_the_output_stays_whole() {
    for signal in ["INT", "TERM"] {
        let mut child = words("run nqueens 22 --all --json").spawn();
        first_line(&mut child);
        let kill = format!("kill -{signal} {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let ran = Ran::wait_for(child);
        assert_eq!((ran.status, &ran.result()["status"]), (3, &"stopped".into()));
        assert_eq!(ran.result()["count"], ran.values().len() + 1);
        assert!(ran.stderr.starts_with("stopped by a signal: at least "), "{}", ran.stderr);
    }
}
