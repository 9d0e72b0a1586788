//! The figures of a whole run, which `--stats` shows.

use std::time::Duration;

use csp::Count;

use super::output::{self, columns};
use super::record::Stats;
use super::rules::RuleTable;

/// The figures of all the puzzles answered so far.
#[derive(Default)]
pub struct Totals {
    /// How many puzzles.
    pub puzzles: u64,
    /// How many solutions they have.
    pub solutions: Count,
    /// What their searches took.
    pub stats: Stats,
    /// What their rules did.
    pub rules: RuleTable,
}

impl Totals {
    /// Adds the figures of more puzzles.
    pub fn add(&mut self, more: &Self) {
        self.puzzles += more.puzzles;
        self.solutions += &more.solutions;
        self.stats = self.stats + more.stats;
        self.rules.add(&more.rules.0);
    }

    /// Writes what `--stats` shows.
    pub fn print(&self, elapsed: Duration) {
        let Stats { nodes, failures, restarts, propagations, engine, .. } = self.stats;
        let rows = [
            ("puzzles", self.puzzles.to_string()),
            ("solutions", self.solutions.to_string()),
            ("nodes", nodes.to_string()),
            ("failures", failures.to_string()),
            ("restarts", restarts.to_string()),
            ("conflicts", self.stats.conflicts.to_string()),
            ("learnt clauses", self.stats.learnt_clauses.to_string()),
            ("backjumps", self.stats.backjumps.to_string()),
            ("propagations", propagations.to_string()),
            ("engine", engine.to_owned()),
            ("seconds", format!("{:.3}", elapsed.as_secs_f64())),
        ];
        columns(rows.iter().map(|(name, figure)| (*name, figure.as_str())))
            .lines()
            .for_each(output::note);
        self.rules.lines(engine).iter().for_each(|line| output::note(line));
    }
}
