//! Checkpoints, shards and the Slurm script, used as a person would.

mod checkpoints;
mod releases;
mod shards;
mod slurm;
mod typed_questions;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::common::{self, Csp, Ran};

/// A count that takes a debug build a second or so, and its answer.
const LONG_COUNT: &str = "run nqueens 13 --engine general";
const LONG_ANSWER: &str = "73712\n";

/// A scratch folder. In a command line, `@NAME` stands for a file in it.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn csp(&self, line: &str) -> Csp {
        let word = |word: &str| word.strip_prefix('@').map_or(word.into(), |name| self.path(name));
        common::csp(&line.split_whitespace().map(word).collect::<Vec<PathBuf>>())
    }

    fn run(&self, line: &str) -> Ran {
        self.csp(line).run()
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// Runs a command line that must be refused with a message that has all these parts.
    #[track_caller]
    fn assert_refused(&self, line: &str, parts: &[&str]) {
        let ran = self.run(line);
        let is_clear = parts.iter().all(|part| ran.stderr.contains(part));
        assert!(ran.status == 2 && ran.stdout.is_empty() && is_clear, "{line}: {ran:?}");
    }
}

/// The nodes that a checkpoint has saved, or 0 if there is none yet. It must never be half written.
fn saved_nodes(path: &Path) -> u64 {
    let parse = |text: String| serde_json::from_str::<Value>(&text).unwrap();
    std::fs::read_to_string(path).map_or(0, |text| parse(text)["stats"]["nodes"].as_u64().unwrap())
}

#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(240), "it did not happen");
        std::thread::sleep(Duration::from_millis(2));
    }
}
