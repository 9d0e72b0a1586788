//! The printed trace, and the one that is moved by keys.

use std::io::{Read, Write};
use std::process::{Command, Stdio};

use insta::assert_snapshot;

use super::NONOGRAM;
use crate::common::{session, words};

#[test]
fn four_queens() {
    assert_snapshot!(session(&["trace nqueens 4"]));
}

#[test]
fn ascii_givens_and_limits() {
    assert_snapshot!(session(&[
        "trace nqueens 4 --ascii --place 0,0 --place 1,1",
        "trace nqueens 5 --ascii --max-steps 2",
        "trace nqueens 1 --ascii --first",
    ]));
}

#[test]
fn the_other_boards_and_the_list() {
    let sudoku = words("trace sudoku --max-steps 4").stdin("1...\n..2.\n.3..\n....\n").run();
    let nonogram = words("trace nonogram --all").stdin(NONOGRAM).run();
    let list = words("trace golomb 3 --ascii").run();
    assert_snapshot!([sudoku, nonogram, list].map(|ran| ran.transcript()).concat());
}

#[test]
fn lessons_and_a_gantt_chart() {
    let queens = words("trace nqueens 4 --learning --first --max-steps 8").run();
    let shop = words("trace jobshop --ascii").stdin("2 1\n0 2\n0 3\n").run();
    assert_snapshot!([queens, shop].map(|ran| ran.transcript()).concat());
}

#[test]
fn a_variable_with_no_value_from_the_start_is_named() {
    let text = words("trace langford 1").run().answer();
    assert!(text.contains("the place of the first 1 has no value left"), "{text}");
}

#[test]
fn mistakes_are_named() {
    for (line, status, named) in [
        ("trace nqueens 4 --step", 2, "needs a terminal"),
        ("trace nqueens 4 --max-steps 0", 2, "--max-steps"),
        ("trace nqueens 4 --json --html page.html", 2, "--html"),
        ("trace nqueens 0", 2, "board size"),
        ("trace sudoku --generate 1", 2, "needs one puzzle"),
        ("trace nqueens 4 --html no/such/folder.html", 1, "cannot write no/such/folder.html"),
        ("trace nqueens 30 --time-limit 0s", 3, "the time limit"),
    ] {
        let ran = words(line).run();
        assert!(ran.status == status && ran.stderr.contains(named), "{ran:?}");
    }
}

#[test]
fn a_long_trace_stops_and_says_so() {
    let text = words("trace nqueens 9").run().answer();
    assert!(text.contains("\nstep 1000,") && !text.contains("\nstep 1001,"));
    assert!(text.lines().last().unwrap().contains("limit of 1000 steps"));
    assert!(!text.contains('\x1b'));
}

#[test]
#[ignore = "needs script, from util-linux"]
fn keys_move_forward_and_back() {
    let command = r#""$CSP" trace nqueens 4 --step"#;
    let mut script = Command::new("script");
    script.args(["--quiet", "--return", "--command", command, "/dev/null"]);
    script.env("CSP", env!("CARGO_BIN_EXE_csp")).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = script.spawn().unwrap();
    let (mut keys, mut screen) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut press = |key: &str, expected: &str| {
        keys.write_all(key.as_bytes()).unwrap();
        let mut shown = Vec::new();
        while !shown.ends_with(expected.as_bytes()) {
            let mut byte = [0];
            screen.read_exact(&mut byte).unwrap();
            shown.extend(byte);
        }
    };
    press("", "the search begins");
    press("\x1b[C", "row 0 takes column 0");
    press(" ", "row 2 has no square left");
    press("\x1b[D", "step 1 of");
    press("s", "solution 1");
    press("\x1b[F", "the search is complete");
    press("q", "\x1b[?1049l");
    assert!(child.wait().unwrap().success());
}
