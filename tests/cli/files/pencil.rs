//! Slitherlink, Nurikabe and Kakuro: answers and generated puzzles against brute force.

use std::collections::BTreeSet;

use super::{Random, run, transcripts};
use crate::common::words;

/// The rows of a puzzle without its size.
type Rows = Vec<Vec<String>>;
type Cell = (i32, i32);

fn rows_of(text: &str) -> Rows {
    text.lines().skip(1).map(|line| line.split_whitespace().map(Into::into).collect()).collect()
}

fn text_of(rows: &Rows) -> String {
    let lines: Vec<_> = rows.iter().map(|row| row.join(" ")).collect();
    format!("{} {}\n{}\n", rows.len(), rows[0].len(), lines.join("\n"))
}

fn cells(rows: &Rows) -> impl Iterator<Item = (Cell, &str)> {
    let numbered = rows.iter().zip(0..);
    numbered.flat_map(|(row, y)| row.iter().zip(0..).map(move |(word, x)| ((y, x), word.as_str())))
}

fn around((y, x): Cell) -> [Cell; 4] {
    [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)]
}

fn pieces(mut left: BTreeSet<Cell>) -> Vec<Vec<Cell>> {
    let mut pieces = Vec::new();
    while let Some(first) = left.pop_first() {
        let (mut piece, mut done) = (vec![first], 0);
        while let Some(&cell) = piece.get(done) {
            piece.extend(around(cell).into_iter().filter(|next| left.remove(next)));
            done += 1;
        }
        pieces.push(piece);
    }
    pieces
}

fn is_loop(rows: &Rows, inside: &BTreeSet<Cell>) -> bool {
    let sides = |cell| around(cell).map(|next| inside.contains(&next) != inside.contains(&cell));
    let taken = |cell| sides(cell).iter().filter(|&&is_line| is_line).count().to_string();
    let wider =
        (-1..=rows.len() as i32).flat_map(|y| (-1..=rows[0].len() as i32).map(move |x| (y, x)));
    cells(rows).all(|(cell, word)| word == "-" || word == taken(cell))
        && pieces(inside.clone()).len() == 1
        && pieces(wider.filter(|cell| !inside.contains(cell)).collect()).len() == 1
}

fn is_sea(rows: &Rows, sea: &BTreeSet<Cell>) -> bool {
    let clues = || cells(rows).filter(|&(_, word)| word != "-");
    let is_pool =
        |&(y, x): &Cell| [(y + 1, x), (y, x + 1), (y + 1, x + 1)].iter().all(|it| sea.contains(it));
    let has_its_clue = |island: &Vec<Cell>| {
        let own: Vec<_> =
            clues().filter(|(cell, _)| island.contains(cell)).map(|it| it.1).collect();
        own == ["?"] || own == [island.len().to_string()]
    };
    let land = cells(rows).map(|(cell, _)| cell).filter(|cell| !sea.contains(cell));
    clues().all(|(cell, _)| !sea.contains(&cell))
        && !sea.iter().any(is_pool)
        && pieces(sea.clone()).len() <= 1
        && pieces(land.collect()).iter().all(has_its_clue)
}

/// Fills the white cells in order, and tests the two runs that each one ends or is part of.
fn fill(rows: &Rows, digits: &mut Vec<i64>, found: &mut BTreeSet<Vec<i64>>) {
    let (y, x) = (digits.len() / rows[0].len(), digits.len() % rows[0].len());
    let is_white =
        |y: usize, x: usize| rows.get(y).and_then(|row| row.get(x)).is_some_and(|it| it == "0");
    if y == rows.len() {
        found.insert(digits.clone());
        return;
    }
    for digit in if is_white(y, x) { 1..=9 } else { 0..=0 } {
        let fits = |(way, (down, across)): (usize, (usize, usize))| {
            let before = (1..).map(|steps| (y - steps * down, x - steps * across));
            let run: Vec<_> = before.clone().take_while(|&(y, x)| is_white(y, x)).collect();
            let mut run: Vec<_> = run.iter().map(|(y, x)| digits[y * rows[0].len() + x]).collect();
            let (top, left) = before.clone().nth(run.len()).unwrap();
            let sum = rows[top][left].split(',').nth(way).and_then(|sum| sum.parse::<i64>().ok());
            let is_new = !run.contains(&digit);
            run.push(digit);
            is_new
                && (is_white(y + down, x + across)
                    || sum.is_none_or(|sum| sum == run.iter().sum::<i64>()))
        };
        if found.len() < 2 && (digit == 0 || [(1, 0), (0, 1)].into_iter().enumerate().all(fits)) {
            digits.push(digit);
            fill(rows, digits, found);
            digits.pop();
        }
    }
}

/// Every solution, but of a Kakuro only two.
fn solutions(kind: &str, rows: &Rows) -> BTreeSet<Vec<i64>> {
    let (mut found, count) = (BTreeSet::new(), cells(rows).count());
    if kind == "kakuro" {
        fill(rows, &mut Vec::new(), &mut found);
        return found;
    }
    for bits in 0..1_i64 << count {
        let values: Vec<_> = (0..count).map(|at| bits >> at & 1).collect();
        let set =
            cells(rows).zip(&values).filter(|(_, value)| **value == 1).map(|it| it.0.0).collect();
        let obeys = if kind == "nurikabe" { is_sea } else { is_loop };
        found.extend(obeys(rows, &set).then_some(values));
    }
    found
}

#[test]
fn every_solution_of_a_small_grid_is_found() {
    let (mut random, mut total) = (Random(5), 0);
    for (kind, clues) in
        [("slitherlink", ["0", "1", "2", "3", "2"]), ("nurikabe", ["1", "2", "3", "5", "?"])]
    {
        for (height, width) in [(1, 1), (1, 5), (2, 5), (3, 3), (4, 2), (3, 3)].repeat(3) {
            let mut word = |_| clues.get(random.below(22)).unwrap_or(&"-").to_string();
            let rows: Rows = (0..height).map(|_| (0..width).map(&mut word).collect()).collect();
            let found = run(&format!("{kind} --all --json"), &text_of(&rows)).values();
            let expected = solutions(kind, &rows);
            assert_eq!(found.len(), expected.len(), "{kind} {rows:?}");
            assert_eq!(BTreeSet::from_iter(found), expected, "{kind} {rows:?}");
            total += expected.len();
        }
    }
    assert!(total > 200, "{total}");
}

/// A puzzle without one of its clues, in each way.
fn thinner(rows: &Rows) -> Vec<Rows> {
    let shorter = |word: &str| match word.split_once(',') {
        Some((down, across)) => vec![format!("{down},"), format!(",{across}")],
        None => vec!["-".to_owned()],
    };
    let is_kakuro = cells(rows).any(|(_, word)| word.contains(','));
    let clues = cells(rows).filter(|&(_, word)| !is_kakuro || word != "0");
    let without = clues.flat_map(|((y, x), word)| {
        shorter(word).into_iter().map(move |word| {
            let mut rows = rows.clone();
            rows[y as usize][x as usize] = word;
            rows
        })
    });
    without.filter(|other| other != rows).collect()
}

#[test]
fn generated_puzzles_have_one_solution_and_no_spare_clue() {
    for (kind, size) in [("slitherlink", "3"), ("nurikabe", "3"), ("kakuro", "3x4")] {
        let puzzles = words(&format!("run {kind} --generate 4 --size {size}")).run().answer();
        assert_eq!(run(&format!("{kind} --count"), &puzzles).answer(), "1\n".repeat(4));
        for rows in puzzles.split("\n\n").map(rows_of) {
            assert_eq!(solutions(kind, &rows).len(), 1, "{kind} {rows:?}");
            for fewer in thinner(&rows) {
                assert_ne!(solutions(kind, &fewer).len(), 1, "{kind} {rows:?} {fewer:?}");
            }
        }
    }
}

#[test]
fn a_grade_can_be_chosen() {
    for (question, grade) in [
        ("sudoku --size 6", "easy"),
        ("sudoku", "medium"),
        ("slitherlink --size 4", "medium"),
        ("nurikabe --size 4", "easy"),
    ] {
        let line = format!("run {question} --generate 2 --difficulty {grade} --json");
        let puzzles = words(&line).run().json();
        assert_eq!(puzzles.len(), 2);
        for puzzle in puzzles {
            assert_eq!(puzzle["difficulty"], grade);
            let kind = question.split(' ').next().unwrap();
            let trace =
                words(&format!("trace {kind} --json")).stdin(puzzle["text"].as_str().unwrap());
            let decides = trace.run().json().iter().any(|event| event["type"] == "decision");
            assert_eq!(decides, grade != "easy", "{puzzle}");
        }
    }
}

#[test]
fn answers_are_drawn_and_mistakes_have_their_lines() {
    let loops = ["3 3\n", "3 -\n- 3\n1 5", "1 1\n4", "https://puzz.link/p?slither/2/1/33"];
    let islands = ["2 - -\n- - -\n- ? -", "1 1 -\n- - -", "2 - -\n- -"];
    let sums = ["- 4, 3,\n,3 0 0\n,4 0 0", "- 3, 4,\n,3 0 -", "- 46,\n,3 0"];
    insta::assert_snapshot!(
        transcripts("slitherlink", &loops)
            + &transcripts("nurikabe", &islands)
            + &transcripts("kakuro", &sums)
    );
    assert!(
        run("nurikabe", "1 - -\n- - -\n\n- - 1").stderr.contains("line 4: read as another puzzle")
    );
    let address = words("run slitherlink https://puzz.link/p?slither/2/1/33 --json").run();
    assert_eq!(address.values(), [[1, 1]]);
}
