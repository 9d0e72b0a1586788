//! Slitherlink, Nurikabe and Kakuro against puzzlekit, by the median time to a first solution.
//!
//! The puzzles are some of those in the copy of SmilingWayne/puzzlekit-dataset that the variable
//! `PENCIL` names. Without it they are generated. Our times include starting the program, and the
//! peer's do not.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::measure::{Program, Work, best_of};
use crate::programs::{csp, scratch};
use crate::{Result, report};

/// Each kind, its name in the data set, and how many times as fast csp should be.
const KINDS: [(&str, &str, f64); 3] = [
    ("slitherlink", "Slitherlink", 10.0),
    ("nurikabe", "Nurikabe", 10.0),
    ("kakuro", "Kakuro", 1.0),
];
/// One published puzzle in so many is taken.
const STRIDE: usize = 24;

pub fn run() -> Result {
    let import = Command::new("python3").args(["-c", "import puzzlekit"]).output();
    if !import.is_ok_and(|output| output.status.success()) {
        report::skipped("puzzlekit", "`pip install puzzlekit` installs it");
        return Ok(());
    }
    for (kind, name, target) in KINDS {
        let (puzzles, target) = match std::env::var_os("PENCIL") {
            Some(folder) => (published(folder.as_ref(), name)?, Some(target)),
            None => (generated(kind)?, None),
        };
        let path = scratch("pencil.txt");
        fs::write(&path, puzzles.join("\n\n"))?;
        let mut peer = Command::new("python3");
        peer.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/pencil.py")).arg(kind);
        let answers = Program::new(peer).reading(&path).measure()?.answer;
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for (puzzle, answer) in puzzles.iter().zip(answers.lines()) {
            fs::write(&path, puzzle)?;
            let flags = "--json --threads 1 --time-limit 10";
            let mut solve = csp(&format!("run {kind} {flags}")).reading(&path).allowing(3);
            let [usage] = best_of(2, [&mut solve])?;
            let (seconds, values) = answer.split_once(' ').unwrap_or((answer, ""));
            // The peer's Slitherlinks are sets of sides, which csp does not print.
            if kind != "slitherlink" && !values.is_empty() {
                compare(kind, &path, &usage.answer, values)?;
            }
            ours.push(usage.cpu);
            theirs.push(seconds.parse()?);
        }
        let work = format!("{kind}, the median of {} : puzzlekit", puzzles.len());
        report::ratio(&work, median(ours), median(theirs), target);
    }
    Ok(())
}

/// Two solutions may differ only if the puzzle has two.
fn compare(kind: &str, puzzle: &Path, ours: &str, theirs: &str) -> Result {
    let is_same = ours.contains(&format!("[{}]", theirs.replace(' ', ",")));
    let mut count = csp(&format!("run {kind} --count --limit 2")).reading(puzzle);
    if is_same || ours.contains("stopped") || count.measure()?.answer.contains('2') {
        return Ok(());
    }
    Err(format!("answers differ on\n{}", fs::read_to_string(puzzle)?).into())
}

fn published(folder: &Path, name: &str) -> Result<Vec<String>> {
    let path = folder.join(format!("assets/data/{name}/{name}_dataset.json"));
    let file: Value = serde_json::from_str(&fs::read_to_string(path)?)?;
    let puzzles = file["data"].as_object().ok_or("the data set has no puzzles")?.values();
    let texts = puzzles.step_by(STRIDE).filter_map(|puzzle| puzzle["problem"].as_str());
    Ok(texts.filter(|text| has_its_size(text)).map(|text| text.trim().to_owned()).collect())
}

/// A few puzzles of the data set are cut short.
fn has_its_size(text: &str) -> bool {
    let mut lines = text.trim().lines().map(str::split_whitespace);
    let size: Vec<usize> = lines.next().into_iter().flatten().flat_map(str::parse).collect();
    let widths: Vec<_> = lines.map(Iterator::count).collect();
    matches!(size[..], [rows, columns] if widths == vec![columns; rows])
}

fn generated(kind: &str) -> Result<Vec<String>> {
    let puzzles = csp(&format!("run {kind} --generate 9 --size 10")).measure()?.answer;
    Ok(puzzles.split("\n\n").map(str::to_owned).collect())
}

fn median(mut seconds: Vec<f64>) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds.get(seconds.len() / 2).copied().unwrap_or(f64::NAN)
}
