//! Sudoku from the command line: layouts, streams, clashes and generated puzzles.

use crate::common::words;
use insta::assert_snapshot;

fn generated(arguments: &str) -> String {
    words(&format!("run sudoku --generate {arguments}")).run().answer()
}

fn cells(line: &str) -> Vec<i64> {
    line.chars().map(|cell| cell.to_digit(36).unwrap_or(0).into()).collect()
}

/// Whether `value` may stand in `cell`, in a grid whose boxes are `height` rows high.
fn fits(grid: &[i64], height: usize, cell: usize, value: i64) -> bool {
    let side = grid.len().isqrt();
    let units = |cell: usize| {
        [cell / side, cell % side, cell / side / height * side + cell % side / (side / height)]
    };
    let sees = |other: usize| units(cell).iter().zip(units(other)).any(|(&own, unit)| own == unit);
    (0..grid.len()).all(|other| other == cell || grid[other] != value || !sees(other))
}

fn solves(solution: &[i64], puzzle: &[i64], height: usize) -> bool {
    let values = 1..=puzzle.len().isqrt() as i64;
    solution.len() == puzzle.len()
        && solution.iter().enumerate().all(|(cell, &value)| {
            values.contains(&value)
                && [0, value].contains(&puzzle[cell])
                && fits(solution, height, cell, value)
        })
}

/// The number of solutions, by plain backtracking.
fn plain_count(grid: &mut [i64], height: usize) -> usize {
    let Some(cell) = grid.iter().position(|&value| value == 0) else { return 1 };
    let mut count = 0;
    for value in 1..=grid.len().isqrt() as i64 {
        if fits(grid, height, cell, value) {
            grid[cell] = value;
            count += plain_count(grid, height);
        }
    }
    grid[cell] = 0;
    count
}

#[test]
fn a_solution_comes_in_the_layout_of_its_puzzle() {
    let inputs = [
        "1..4.4...1..4.2.\n.2.4..1...4..3..\n",
        "1 0 0 4\n0 4 0 0\n0 1 0 0\n4 0 2 0\n",
        "Grid 1\n1.|.4\n.4|..\n--+--\n.1|..\n4.|2.\nGrid 2\n11..\n....\n....\n....\n",
        "puzzle,rating\r\n1..4.4...1..4.2.,easy\r\n",
    ];
    let transcripts = inputs.map(|input| words("run sudoku --all").stdin(input).run().transcript());
    assert_snapshot!(words("run sudoku --example").run().transcript() + &transcripts.concat());
}

#[test]
fn clashes_and_damage_are_named() {
    let grid = |rows: &str| rows.replace(' ', "\n");
    let inputs = [
        grid("1..1 .... .... ...."),
        grid("2... .... 2... ...."),
        grid(".... .... ..3. ...3"),
        grid("1... .2. .... ...."),
        grid("1... ..7. .... ...."),
        grid("1... .... ...."),
        grid("1... .... oops ...."),
        ".".repeat(80),
        ".".repeat(26 * 26),
        "no puzzle here".to_owned(),
        String::new(),
    ];
    assert_snapshot!(
        inputs.map(|input| words("run sudoku").stdin(input).run().transcript()).concat()
    );
}

#[test]
fn a_stream_is_answered_in_order_at_any_number_of_threads() {
    let puzzles = generated("40").repeat(25);
    let expected = words("run sudoku --threads 1").stdin(&puzzles).run().answer();
    assert_eq!(expected.lines().count(), 1000);
    assert!(expected.lines().zip(puzzles.lines()).all(|(solution, puzzle)| solves(
        &cells(solution),
        &cells(puzzle),
        3
    )));
    for switches in ["--threads 5", "--no-simd", "--engine general --no-symmetry"] {
        assert_eq!(
            words(&format!("run sudoku {switches}")).stdin(&puzzles).run().answer(),
            expected,
            "{switches}"
        );
    }
    let ran = words("run sudoku --threads 3").stdin(format!("{puzzles}12..5\n{puzzles}")).run();
    assert_eq!((ran.status, ran.stdout), (2, expected));
    assert!(ran.stderr.contains("line 1001: "), "{}", ran.stderr);
}

#[test]
fn puzzles_of_different_sizes_share_a_file() {
    let (small, large) = (".".repeat(16), generated("1"));
    let input = format!("{small}\n{large}{small}\n{large}");
    assert_eq!(words("run sudoku --count").stdin(input).run().answer(), "288\n1\n288\n1\n");
}

#[test]
fn large_grids_are_solved() {
    for (side, height) in [(12, 3), (16, 4), (25, 5)] {
        let value = |cell: usize| {
            (cell / side % height * (side / height) + cell / side / height + cell % side) % side + 1
        };
        let puzzle: Vec<_> = (0..side * side)
            .map(|cell| if cell * cell % 11 < 2 { 0 } else { value(cell) as i64 })
            .collect();
        let text: String = puzzle.chunks(side).map(|row| format!("{row:?}\n")).collect();
        assert!(solves(&words("run sudoku --json").stdin(text).run().values()[0], &puzzle, height));
    }
}

#[test]
fn generated_puzzles_have_one_solution_and_no_spare_clue() {
    for (arguments, height) in [("10 --size 4", 2), ("2 --size 6", 2), ("2 --box 3x2", 3)] {
        for mut puzzle in generated(arguments).lines().map(cells) {
            assert_eq!(plain_count(&mut puzzle, height), 1);
            for cell in (0..puzzle.len()).filter(|&cell| puzzle[cell] != 0) {
                let mut fewer = puzzle.clone();
                fewer[cell] = 0;
                assert!(plain_count(&mut fewer, height) > 1);
            }
        }
    }
}

#[test]
fn generated_puzzles_depend_on_the_seed_alone() {
    let puzzles = generated("6 --seed 1 --threads 1");
    assert_eq!(generated("6 --seed 1 --threads 3 --no-simd"), puzzles);
    assert!(generated("6 --seed 2").lines().all(|puzzle| !puzzles.contains(puzzle)));
    assert_eq!(words("run sudoku --count").stdin(puzzles).run().answer(), "1\n".repeat(6));
}
