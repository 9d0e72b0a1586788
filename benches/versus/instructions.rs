//! Instruction counts of fixed workloads, which show a slowdown that a noisy clock would hide.
//!
//! `benches/instructions.tsv` holds the workloads and their counts on x86-64 with AVX2. After a
//! deliberate change, `RECORD=1` writes the new counts there.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use crate::programs::{installed, scratch};
use crate::{Result, report};

pub fn run() -> Result {
    if !installed("valgrind") {
        return Ok(());
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/instructions.tsv");
    let mut table = String::new();
    for line in std::fs::read_to_string(&path)?.lines() {
        let (recorded, arguments) =
            line.split_once('\t').ok_or("a row is a count, a tab and arguments")?;
        let counted = count(arguments)?;
        report::instructions(arguments, counted, recorded.parse()?);
        writeln!(table, "{counted}\t{arguments}")?;
    }
    if std::env::var_os("RECORD").is_some() {
        std::fs::write(path, table)?;
    }
    Ok(())
}

fn count(arguments: &str) -> Result<u64> {
    let profile = scratch("callgrind.out");
    let mut command = Command::new("valgrind");
    command.arg("--tool=callgrind").arg(format!("--callgrind-out-file={}", profile.display()));
    command.args([env!("CARGO_BIN_EXE_csp"), "run"]).args(arguments.split(' ')).arg("--threads=1");
    let output = command.output()?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    let profile = std::fs::read_to_string(profile)?;
    let total = profile.lines().find_map(|line| line.strip_prefix("summary: "));
    Ok(total.ok_or("callgrind wrote no summary")?.parse()?)
}
