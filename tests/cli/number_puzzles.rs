//! Cryptarithms, Golomb rulers, Langford pairs and magic squares, against known answers.

use std::collections::HashSet;

use crate::common::{csp, session, words};
use insta::assert_snapshot;

fn count(line: &str) -> u64 {
    words(line).run().answer().trim_end().parse().unwrap()
}

#[test]
fn cryptarithms_are_solved() {
    let long = "ABCDEFGHIJ".repeat(3);
    for (equation, expected) in [
        ("SEND + MORE = MONEY", "9567 + 1085 = 10652"),
        ("send+more==money", "9567+1085==10652"),
        ("MONEY - MORE = SEND", "10652 - 1085 = 9567"),
        ("DONALD + GERALD = ROBERT", "526485 + 197485 = 723970"),
        ("ABCD * 4 = DCBA", "2178 * 4 = 8712"),
        ("TWO × TWO = THREE", "138 × 138 = 19044"),
        ("Я + бб = яЭЭ", "1 + 99 = 100"),
        ("2 + 2 = 5", "no solution"),
        ("ABCDEF + GHIJK = A", "no solution"),
        (
            &format!("{long} = {}", "1234567890".repeat(3)),
            &format!("{0} = {0}", "1234567890".repeat(3)),
        ),
    ] {
        let solutions = csp(&["run", "cryptarithm", equation, "--all"]).run().answer();
        assert_eq!(solutions.trim_end(), expected);
    }
    assert_eq!(count("run cryptarithm A + B = B --count"), 9, "a word of one letter may be 0");
    assert_eq!(count("run cryptarithm TWO + TWO = FOUR --count"), 7);
}

#[test]
fn golomb_rulers_are_the_shortest() {
    for (marks, length) in (1..).zip([0, 1, 3, 6, 11, 17, 25, 34]) {
        let ran = words(&format!("run golomb {marks} --json")).run();
        assert_eq!(
            (&ran.result()["status"], &ran.result()["objective"]),
            (&"optimal".into(), &length.into())
        );
        let ruler = ran.values().pop().unwrap();
        let distances: HashSet<_> =
            ruler.iter().flat_map(|a| ruler.iter().map(move |b| a - b)).collect();
        assert_eq!(
            (ruler[0], ruler[marks - 1], distances.len()),
            (0, length, marks * (marks - 1) + 1)
        );
    }
}

#[test]
fn langford_pairs_are_counted() {
    for (pairs, classes) in (1..).zip([0, 0, 1, 1, 0, 0, 26, 150]) {
        assert_eq!(count(&format!("run langford {pairs}")), 2 * classes);
        assert_eq!(
            count(&format!("run langford {pairs} --engine general --no-symmetry")),
            2 * classes
        );
        assert_eq!(count(&format!("run langford {pairs} --up-to-symmetry")), classes);
    }
    let rows = words("run langford 7 --all --json").run().values();
    let spans = |row: &[i64], k: i64| {
        row.windows(k as usize + 2).any(|part| part[0] == k && part[k as usize + 1] == k)
    };
    assert!(
        rows.len() == 52
            && rows.iter().all(|row| row.len() == 14 && (1..=7).all(|k| spans(row, k)))
    );
}

#[test]
fn magic_squares_are_counted() {
    for (side, squares) in (1..).zip([1, 0, 8, 7040]) {
        assert_eq!(count(&format!("run magic {side}")), squares);
    }
    assert_eq!(count("run magic 4 --up-to-symmetry"), 880);
    let square = words("run magic 5 --first --json").run().values().remove(0);
    let lines = (0..5).flat_map(|line| [(5 * line, 1), (line, 5)]).chain([(0, 6), (4, 4)]);
    assert!(
        lines.into_iter().all(|(first, step)| square[first..]
            .iter()
            .step_by(step)
            .take(5)
            .sum::<i64>()
            == 65)
    );
    assert!((1..=25).all(|number| square.contains(&number)));
}

#[test]
fn drawings_and_errors() {
    assert_snapshot!(session(&[
        "run golomb 4",
        "run langford 3 --all --engine general --no-symmetry",
        "run magic 3 --first --engine general --no-symmetry",
        "run cryptarithm --example --json",
        "run cryptarithm ABCDEF+GHIJK=A",
        "run cryptarithm SEND + MORE",
        "run cryptarithm SEND + = MONEY",
        "run cryptarithm A / B = C",
        "run cryptarithm A = B = C",
        "run cryptarithm AAAAAAAAAA * BBBBBBBBBB = C",
        "run golomb 51",
        "run langford 0",
        "run magic x",
    ]));
}
