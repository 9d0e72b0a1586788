//! N-Queens against the published counts and a plain search that shares nothing with the model.

use crate::common::{session, words};
use insta::assert_snapshot;

const COUNTS: [u64; 14] = [1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596];
const CLASSES: [u64; 12] = [1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787];
const SWITCHES: [&str; 6] = [
    "",
    "--threads 1",
    "--threads 3 --no-simd",
    "--no-symmetry",
    "--engine general",
    "--engine general --no-symmetry",
];

fn count(arguments: &str) -> u64 {
    words(&format!("run nqueens {arguments}")).run().answer().trim_end().parse().unwrap()
}

fn listed(arguments: &str) -> Vec<Vec<i64>> {
    words(&format!("run nqueens {arguments} --json")).run().values()
}

fn is_safe(above: &[i64], column: i64) -> bool {
    above
        .iter()
        .rev()
        .zip(1..)
        .all(|(&other, rows)| other != column && (other - column).abs() != rows)
}

/// Every solution, in lexicographic order.
fn plain_search(size: i64) -> Vec<Vec<i64>> {
    (0..size).fold(vec![Vec::new()], |boards, _| {
        let extended = |board: Vec<i64>| {
            let safe = (0..size).filter(|&column| is_safe(&board, column));
            safe.map(|column| [&board[..], &[column]].concat()).collect::<Vec<_>>()
        };
        boards.into_iter().flat_map(extended).collect()
    })
}

#[test]
fn the_counts_are_the_known_ones() {
    for (size, expected) in (1..).zip(COUNTS) {
        for switches in &SWITCHES[..if size <= 9 { SWITCHES.len() } else { 1 }] {
            assert_eq!(count(&format!("{size} {switches}")), expected, "{size} {switches}");
        }
    }
    for (size, expected) in (1..).zip(CLASSES) {
        assert_eq!(count(&format!("{size} --up-to-symmetry")), expected, "{size}");
    }
}

#[test]
fn every_switch_lists_the_same_solutions() {
    for switches in SWITCHES {
        let mut solutions = listed(&format!("8 --all {switches}"));
        solutions.sort();
        assert_eq!(solutions, plain_search(8), "{switches}");
        assert_eq!(listed(&format!("8 --all --up-to-symmetry {switches}")).len(), 12, "{switches}");
    }
}

#[test]
fn the_order_does_not_depend_on_threads_or_the_processor() {
    for job in ["10 --all", "10 --all --limit 50", "30 --first"] {
        let expected = listed(&format!("{job} --threads 1"));
        for switches in ["--threads 4", "--threads 2 --no-simd"] {
            assert_eq!(listed(&format!("{job} {switches}")), expected, "{job} {switches}");
        }
    }
}

#[test]
fn counts_stay_right_when_placed_queens_break_the_symmetry() {
    let solutions = plain_search(9);
    let on_axes: [&[(usize, i64)]; 4] = [&[(4, 4)], &[(0, 0)], &[(0, 4)], &[(4, 4), (4, 4)]];
    for placed in on_axes.into_iter().chain([&[(1, 3)][..], &[(0, 1), (8, 7)], &[(0, 1), (0, 2)]]) {
        let holds = |board: &&Vec<i64>| placed.iter().all(|&(row, column)| board[row] == column);
        let flags: String =
            placed.iter().map(|(row, column)| format!(" --place {row},{column}")).collect();
        assert_eq!(
            count(&format!("9{flags}")),
            solutions.iter().filter(holds).count() as u64,
            "{flags}"
        );
    }
}

#[test]
fn a_first_solution_is_found_on_large_boards() {
    for size in [4, 17, 33, 64, 65, 200] {
        let [board] = &listed(&format!("{size} --first"))[..] else { panic!("no board of {size}") };
        assert_eq!(board.len(), size);
        assert!((0..size).all(
            |row| (0..size as i64).contains(&board[row]) && is_safe(&board[..row], board[row])
        ));
    }
}

#[test]
fn boards_are_drawn() {
    assert_snapshot!(session(&[
        "run nqueens 4 --all",
        "run nqueens 6 --first --place 0,1",
        "run nqueens 4 --all --engine general --no-symmetry",
        "run nqueens 6 --all --json --engine general --no-symmetry",
        "run nqueens 8 --first --engine general --no-symmetry",
    ]));
}

#[test]
fn samples_are_solutions_and_depend_only_on_the_seed() {
    let (draws, all) = (listed("6 --sample 40"), plain_search(6));
    assert!(draws.len() == 40 && draws.iter().all(|board| all.contains(board)));
    assert!(all.iter().all(|board| draws.contains(board)));
    assert_eq!(listed("6 --sample 40 --threads 3 --no-cache --engine general"), draws);
    assert_ne!(listed("6 --sample 40 --seed 1 --cache-size 1"), draws);
}
