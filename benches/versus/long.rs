//! What checkpoints and shards cost, on a count of 19 queens.

use std::path::Path;
use std::process::Command;

use crate::measure::{Program, Usage, Work, best_of, race};
use crate::programs::{csp, scratch};
use crate::{Result, report};

const COUNT: &str = "run nqueens 19 --threads 1";
const SHARDS: usize = 64;

pub fn run() -> Result {
    let folder = tempfile::tempdir_in(scratch(""))?;
    let mut shards: [_; SHARDS] =
        std::array::from_fn(|shard| csp(&format!("{COUNT} --shard {shard}/{SHARDS} --json")));
    let [plain, saving] = race(3, [&mut csp(COUNT), &mut Saving(folder.path())])?;
    report::cost("count 19, with a checkpoint : without", saving.cpu, plain.cpu, 1.02);
    report::cost("the same, by the clock", saving.wall, plain.wall, 1.02);

    // The shards take turns, so that a slow second does not fall on every run of one of them.
    let shards = best_of(4, shards.each_mut().map(|shard| shard as &mut dyn Work))?;
    let times: Vec<f64> = shards.iter().map(|usage| usage.cpu).collect();
    let results: String = shards.iter().map(|usage| usage.answer.clone() + "\n").collect();
    let file = folder.path().join("results");
    std::fs::write(&file, results)?;
    let merged = csp("merge -").reading(file).measure()?.answer;
    if merged != plain.answer {
        return Err(format!("answers differ: {merged} and {}", plain.answer).into());
    }
    let (total, slowest) = (times.iter().sum(), times.iter().copied().fold(0.0, f64::max));
    report::cost("64 shards of 19, the slowest : the mean", slowest, total / SHARDS as f64, 1.5);
    report::cost("64 shards of 19, all together : one run", total, plain.cpu, 1.1);
    Ok(())
}

/// The count with a new checkpoint in this folder each time.
struct Saving<'a>(&'a Path);

impl Work for Saving<'_> {
    fn measure(&mut self) -> Result<Usage> {
        let checkpoint = self.0.join("checkpoint");
        let mut command = Command::new(env!("CARGO_BIN_EXE_csp"));
        command.args(COUNT.split(' ')).arg("--checkpoint").arg(&checkpoint);
        let usage = Program::new(command).measure()?;
        std::fs::remove_file(checkpoint)?;
        Ok(usage)
    }
}
