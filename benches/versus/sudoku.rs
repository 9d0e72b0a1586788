//! Sudoku through the generic engine: solving against qqwing, streaming, and testing uniqueness.
//!
//! The puzzles are those of the file that the variable `SUDOKUS` names, such as top1465, one a line.
//! Without it they are generated, and so easier.

use std::fs::{self, File};
use std::io::Write;

use csp::{Fact, Model, Uniqueness, all_different};

use crate::measure::{Work, best_of, race};
use crate::programs::{csp, installed, program, scratch};
use crate::{Result, report};

const CELLS: usize = 81;

pub fn run() -> Result {
    let generated = csp("run sudoku --generate 1000").measure()?.answer + "\n";
    if installed("qqwing") {
        match std::env::var_os("SUDOKUS") {
            Some(path) => against_qqwing("SUDOKUS", &fs::read_to_string(path)?, Some(8.0))?,
            None => against_qqwing("generated", &generated, None)?,
        }
    }
    stream(&generated)?;
    uniqueness()
}

fn against_qqwing(name: &str, text: &str, target: Option<f64>) -> Result {
    // qqwing would take the digits and dots of a comment for cells.
    let puzzles = text.lines().filter(|line| !line.starts_with('#'));
    let puzzles: Vec<_> = puzzles.filter_map(|line| line.get(..CELLS)).collect();
    let path = scratch("sudokus.txt");
    fs::write(&path, puzzles.join("\n") + "\n")?;
    let mut ours = csp("run sudoku --threads 1").reading(&path);
    let mut theirs = program("qqwing", "--solve --one-line").reading(&path);
    let [ours, theirs] = race(5, [&mut ours, &mut theirs])?;
    let work = format!("solve {} puzzles ({name}) : qqwing", puzzles.len());
    report::ratio(&work, ours.cpu, theirs.cpu, target);
    Ok(())
}

fn stream(thousand: &str) -> Result {
    let path = scratch("million-sudokus.txt");
    let mut file = File::create(&path)?;
    (0..1000).try_for_each(|_| file.write_all(thousand.as_bytes()))?;
    let solving = |flags| csp(&format!("run sudoku {flags}")).reading(&path).unheard();
    let [every, one] = best_of(1, [&mut solving(""), &mut solving("--threads 1")])?;
    fs::remove_file(&path)?;
    report::ratio("a million puzzles, every core : one, by the clock", every.wall, one.wall, None);
    report::memory_under("a million puzzles, every core", every.memory, 16.0);
    Ok(())
}

/// Takes the givens of full grids away one by one, asking each time whether the solution is unique.
fn uniqueness() -> Result {
    const GRIDS: u64 = 200;
    let mut model = Model::new();
    let cells = model.ints(CELLS, 1..=9);
    let units: [fn(usize) -> usize; 3] =
        [|cell| cell / 9, |cell| cell % 9, |cell| cell / 27 * 3 + cell % 9 / 3];
    for (unit_of, unit) in units.iter().flat_map(|kind| (0..9).map(move |unit| (kind, unit))) {
        let members = (0..CELLS).filter(|&cell| unit_of(cell) == unit);
        model.require(all_different(members.map(|cell| cells[cell])));
    }
    let mut solver = model.solver()?;
    let mut grids = Vec::new();
    for seed in 0..GRIDS {
        let outcome = solver.random(seed)?;
        let grid = outcome.solution().ok_or("an empty grid has no solution")?;
        // 32 has no factor in common with 81, so this visits every cell, in a scattered order.
        let scattered = (0..CELLS).map(|step| cells[(step * 32 + seed as usize) % CELLS]);
        grids.push(scattered.map(|cell| Fact::equal(cell, grid.value(cell))).collect::<Vec<_>>());
    }
    let mut thin_out = || -> Result<String> {
        for mut givens in grids.clone() {
            for position in (0..CELLS).rev() {
                let given = givens.swap_remove(position);
                if !matches!(solver.assume(givens.iter().copied())?.unique()?, Uniqueness::One(_)) {
                    givens.push(given);
                }
            }
        }
        Ok(String::new())
    };
    let [usage] = best_of(3, [&mut thin_out])?;
    let each = usage.cpu / (GRIDS as f64 * CELLS as f64);
    report::time_under("one uniqueness query on a reused solver", each, 50e-6);
    Ok(())
}
