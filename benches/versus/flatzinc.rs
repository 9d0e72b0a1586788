//! `csp fzn` against `fzn-gecode`: the models of `benches/models/`, and the loading of a large file.
//!
//! Each solver gets the FlatZinc that its own library of globals makes. Compiling it is not timed.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::{Program, Work, best_of};
use crate::programs::{installed, scratch};
use crate::{Result, report};

const CSP: &str = env!("CARGO_BIN_EXE_csp");
const BENCHES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches");

/// Models whose solutions are all listed, each with its `n`.
const LISTED: &[(&str, u32)] = &[
    ("queens", 12),
    ("costas", 10),
    ("langford", 11),
    ("magic_square", 4),
    ("knight_tours", 6),
    ("all_interval", 11),
];
/// Models that are solved in their own search order.
const SOLVED: &[(&str, u32)] =
    &[("golomb", 10), ("magic_sequence", 80), ("seating", 11), ("assignment", 9)];

pub fn run() -> Result {
    if !installed("minizinc") || !installed("fzn-gecode") {
        return Ok(());
    }
    let mut install = Command::new(CSP);
    install.args(["minizinc", "install"]).arg(scratch("solvers"));
    Program::new(install).measure()?;
    for &(model, size) in LISTED {
        compare(model, size, &["-a"], 2.0)?;
    }
    for &(model, size) in SOLVED {
        compare(model, size, &[], 0.5)?;
    }
    load()
}

fn compare(model: &str, size: u32, flags: &[&str], target: f64) -> Result {
    let ours = compile(model, size, &scratch("solvers/csp.msc"))?;
    let theirs = compile(model, size, &Path::new(BENCHES).join("peers/gecode/gecode.msc"))?;
    let [ours, theirs] = best_of(3, [&mut csp(flags, &ours), &mut gecode(flags, &theirs)])?;
    let (found, expected) = (summary(&ours.answer), summary(&theirs.answer));
    if found != expected {
        return Err(format!("answers to {model} differ: {found:?} and {expected:?}").into());
    }
    let work = format!("{model} {size} {}", flags.join(" "));
    report::ratio(&format!("{} : Gecode", work.trim_end()), ours.cpu, theirs.cpu, Some(target));
    Ok(())
}

/// How many solutions were printed, the objective of the last, and the final line.
fn summary(output: &str) -> (usize, Option<&str>, Option<&str>) {
    let objective = output.lines().rfind(|line| line.starts_with("_objective"));
    (output.matches("----------").count(), objective, output.lines().next_back())
}

fn compile(model: &str, size: u32, configuration: &Path) -> Result<PathBuf> {
    let flat = scratch(&format!("{}.fzn", configuration.file_name().unwrap_or_default().display()));
    let mut command = Command::new("minizinc");
    command.arg("--solver").arg(configuration).args(["-c", "-O-", "--fzn"]).arg(&flat);
    command.args(["--output-mode", "dzn", "--output-objective", "-D", &format!("n={size}")]);
    command.arg(format!("{BENCHES}/models/{model}.mzn"));
    Program::new(command).measure()?;
    Ok(flat)
}

fn csp(flags: &[&str], file: &Path) -> Program {
    let mut command = Command::new(CSP);
    command.arg("fzn").args(flags).arg(file);
    Program::new(command)
}

fn gecode(flags: &[&str], file: &Path) -> Program {
    let mut command = Command::new("fzn-gecode");
    command.args(flags).arg(file);
    Program::new(command)
}

/// A file of 100 MB in which one decision settles everything, so that the time is all in loading.
fn load() -> Result {
    const LINKS: usize = 390_000;
    let path = scratch("large.fzn");
    let mut file = BufWriter::new(File::create(&path)?);
    for link in 0..=LINKS {
        writeln!(file, "var 0..9: LEVEL_{link}_;\nvar bool: STEP_{link}_ :: var_is_introduced;")?;
    }
    for (low, high) in (0..LINKS).zip(1..) {
        let levels = format!("[1,-1],[LEVEL_{low}_,LEVEL_{high}_]");
        writeln!(file, "constraint int_lin_le({levels},0);")?;
        writeln!(file, "constraint int_lin_le_reif({levels},-1,STEP_{low}_);")?;
        writeln!(file, "constraint bool_clause([STEP_{low}_],[STEP_{high}_]);")?;
    }
    writeln!(file, "solve :: int_search([LEVEL_0_],input_order,indomain_max,complete) satisfy;")?;
    file.flush()?;
    let [ours, theirs] = best_of(2, [&mut csp(&[], &path), &mut gecode(&[], &path)])?;
    let megabytes = path.metadata()?.len() / 1_000_000;
    std::fs::remove_file(path)?;
    report::ratio(&format!("load {megabytes} MB : Gecode"), ours.cpu, theirs.cpu, Some(1.0));
    report::memory_under("memory for that", ours.memory, 1500.0);
    Ok(())
}
