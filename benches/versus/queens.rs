//! N-Queens through the `csp` program, against a hand-written bitboard counter and Gecode.

use std::path::Path;

use crate::measure::{Program, Work, best_of, race};
use crate::programs::{build_peer, csp, program, scratch};
use crate::{Result, report};

const GECODE_LIBRARIES: &[&str] = &["gecodesearch", "gecodeint", "gecodekernel", "gecodesupport"];

pub fn run() -> Result {
    if let Some(bitboard) = build_peer("bitboard.c", &[]) {
        against_bitboard(&bitboard)?;
    }
    if let Some(gecode) = build_peer("gecode.cpp", GECODE_LIBRARIES) {
        let mut general = queens(13, "--engine general --no-symmetry");
        let [ours, theirs] = race(3, [&mut general, &mut program(gecode, "13")])?;
        report::ratio(
            "count 13, general engine, no symmetry : Gecode",
            ours.cpu,
            theirs.cpu,
            Some(4.0),
        );
    }
    joins()?;
    growth()?;
    two_threads()?;
    memory()?;
    let [small] = best_of(20, [&mut csp("run nqueens 8")])?;
    report::time_under("csp run nqueens 8, by the clock", small.wall, 0.005);
    first_solutions()
}

/// On one thread.
fn queens(size: usize, flags: &str) -> Program {
    csp(&format!("run nqueens {size} --threads 1 {flags}"))
}

fn against_bitboard(bitboard: &Path) -> Result {
    let [ours, theirs] = race(5, [&mut queens(15, ""), &mut program(bitboard, "15")])?;
    report::ratio("count 15 : bitboard", ours.cpu, theirs.cpu, Some(6.0));
    let [ours, portable, theirs] =
        race(5, [&mut queens(16, ""), &mut queens(16, "--no-simd"), &mut program(bitboard, "16")])?;
    report::ratio("count 16 : bitboard", ours.cpu, theirs.cpu, Some(30.0));
    report::ratio("count 16, --no-simd : bitboard", portable.cpu, theirs.cpu, Some(1.0));
    let [classes] = best_of(3, [&mut queens(16, "--up-to-symmetry")])?;
    let work = format!("count 16 up to symmetry ({}) : bitboard", classes.answer);
    report::ratio(&work, classes.cpu, theirs.cpu, None);
    let [ours, theirs] = race(2, [&mut queens(17, ""), &mut program(bitboard, "17")])?;
    report::ratio("count 17 : bitboard", ours.cpu, theirs.cpu, Some(30.0));
    Ok(())
}

/// Other models that are counted by a join, against the plain board.
fn joins() -> Result {
    let file = scratch("pairwise_queens.fzn");
    std::fs::write(&file, pairwise_flatzinc(18))?;
    let mut pairwise = csp("fzn --count -").reading(file);
    let [board, pairwise] = race(3, [&mut queens(18, ""), &mut pairwise])?;
    report::cost("count 18 in pairwise FlatZinc : as a puzzle", pairwise.cpu, board.cpu, 1.25);
    let [placed] = best_of(3, [&mut queens(18, "--place 0,3")])?;
    report::cost("count 18 with a queen placed : with none", placed.cpu, board.cpu, 1.0);
    Ok(())
}

/// The sieve gains with the board: from 18 queens to 20 the solutions grow 59 times.
fn growth() -> Result {
    let [small, large] = best_of(2, [&mut queens(18, ""), &mut queens(20, "")])?;
    report::cost("count 20 : count 18", large.cpu, small.cpu, 25.0);
    let [capped] = best_of(1, [&mut queens(20, "--cache-size 16")])?;
    report::cost("count 20 in 16 MB : with no cap", capped.cpu, large.cpu, 2.0);
    Ok(())
}

/// Queens stated a pair of rows at a time, with no global constraint and no symmetry.
fn pairwise_flatzinc(size: i32) -> String {
    let mut text: String =
        (0..size).map(|row| format!("var 1..{size}: q{row} :: output_var;\n")).collect();
    for (row, other) in (0..size).flat_map(|row| (0..row).map(move |other| (row, other))) {
        for gap in [0, row - other, other - row] {
            text += &format!("constraint int_lin_ne([1, -1], [q{row}, q{other}], {gap});\n");
        }
    }
    text + "solve satisfy;\n"
}

fn two_threads() -> Result {
    if std::thread::available_parallelism()?.get() < 2 {
        report::skipped("two threads", "there is one core");
        return Ok(());
    }
    let [two, one] = race(3, [&mut csp("run nqueens 19 --threads 2"), &mut queens(19, "")])?;
    report::ratio("count 19, two threads : one, by the clock", two.wall, one.wall, Some(1.8));
    Ok(())
}

fn memory() -> Result {
    let counting = queens(17, "").measure()?;
    report::memory_under("count 17", counting.memory, 32.0);
    let capped = "run nqueens 26 --threads 2 --time-limit 20s --cache-size 200";
    let large = csp(capped).allowing(3).measure()?;
    report::memory_under("count 26 for 20 s, two threads, in 200 MB", large.memory, 216.0);
    let listing = csp("run nqueens 17 --all --limit 2000000").unheard().measure()?;
    report::memory_under("list 2,000,000 boards of 17, every core", listing.memory, 16.0);
    Ok(())
}

fn first_solutions() -> Result {
    let (mut slowest, mut memory) = ((0.0, 0), 0);
    for size in (4..=200).chain([1000]) {
        let usage = queens(size, "--first --time-limit 20s").unheard().measure()?;
        if usage.cpu > slowest.0 {
            slowest = (usage.cpu, size);
        }
        memory = memory.max(usage.memory);
    }
    let work = "--first for 4 to 200 and 1000";
    report::time_under(&format!("{work}, the slowest ({})", slowest.1), slowest.0, 1.0);
    report::memory_under(&format!("{work}, the largest"), memory, 128.0);
    Ok(())
}
