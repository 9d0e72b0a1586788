//! The lines of JSON output. Scripts depend on them: fields may be added, but never changed.

use std::ops::Add;

use csp::{Count, Outcome, Statistics, Status};
use serde::de::Error;
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use super::explain::Reason;
use crate::puzzle::{Decimal, Difficulty};

/// A line of JSON output.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Record<'a> {
    /// A solution.
    Solution {
        values: Vec<i64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        objective: Option<Decimal>,
    },
    /// The end of one puzzle's answer.
    Result {
        #[serde(flatten)]
        summary: &'a Summary,
        #[serde(skip_serializing_if = "Option::is_none")]
        line: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        explanation: Option<Reason>,
    },
    /// A puzzle that was generated.
    Puzzle {
        values: &'a [Option<i64>],
        text: &'a str,
        difficulty: Option<Difficulty>,
        minimal: bool,
    },
    /// One of the instances in a file.
    Instance { name: &'a str, description: &'a str },
}

impl Record<'_> {
    /// The record with its line break.
    pub fn line(&self) -> String {
        serde_json::to_string(self).expect("a record has only strings as keys") + "\n"
    }
}

/// What a search found and proved.
#[derive(Clone)]
pub struct Summary {
    /// What was proved.
    pub status: Status,
    /// How many solutions were found.
    pub count: Count,
    /// The best value found.
    pub objective: Option<i64>,
    /// A value that no solution beats.
    pub bound: Option<i64>,
    /// How far that is from the best, as a part of it. A reader of JSON can work it out.
    pub gap: Option<f64>,
    /// How many of the last digits of the objective and the bound are decimals.
    pub decimals: u32,
    /// What it took.
    pub stats: Stats,
}

impl Serialize for Summary {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut fields = out.serialize_map(None)?;
        fields.serialize_entry("status", status_name(self.status))?;
        fields.serialize_entry("count", &json_number(&self.count))?;
        for (name, value) in [("objective", self.objective), ("bound", self.bound)] {
            if let Some(value) = value {
                fields.serialize_entry(name, &Decimal::new(value, self.decimals))?;
            }
        }
        fields.serialize_entry("stats", &self.stats)?;
        fields.end()
    }
}

/// A count as a JSON number, with all its digits.
pub fn json_number(count: &Count) -> Box<RawValue> {
    RawValue::from_string(count.to_string()).expect("digits are JSON")
}

/// What a search took.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Stats {
    pub nodes: u64,
    pub failures: u64,
    pub seconds: f64,
    #[serde(deserialize_with = "engine_name")]
    pub engine: EngineName,
    pub restarts: u64,
    pub propagations: u64,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub conflicts: u64,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub learnt_clauses: u64,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub backjumps: u64,
}

fn is_zero(figure: &u64) -> bool {
    *figure == 0
}

/// Serde borrows a field that is written as `&str` from the text that it reads. The alias stops that.
type EngineName = &'static str;

impl Add for Stats {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self {
            nodes: self.nodes.saturating_add(more.nodes),
            failures: self.failures.saturating_add(more.failures),
            seconds: self.seconds + more.seconds,
            // "packed" sorts after "general", and is named if it did any of the work.
            engine: self.engine.max(more.engine),
            restarts: self.restarts.saturating_add(more.restarts),
            propagations: self.propagations.saturating_add(more.propagations),
            conflicts: self.conflicts.saturating_add(more.conflicts),
            learnt_clauses: self.learnt_clauses.saturating_add(more.learnt_clauses),
            backjumps: self.backjumps.saturating_add(more.backjumps),
        }
    }
}

impl From<&Statistics> for Stats {
    fn from(statistics: &Statistics) -> Self {
        Self {
            nodes: statistics.nodes,
            failures: statistics.failures,
            seconds: statistics.elapsed.as_micros() as f64 / 1e6,
            engine: statistics.engine,
            restarts: statistics.restarts,
            propagations: statistics.propagations,
            conflicts: statistics.conflicts,
            learnt_clauses: statistics.learnt_clauses,
            backjumps: statistics.backjumps,
        }
    }
}

impl Summary {
    /// The summary of a search that was stopped before it began.
    pub fn not_started() -> Self {
        let stats = Stats { engine: "general", ..Stats::default() };
        let (objective, bound, gap) = (None, None, None);
        Self {
            status: Status::Stopped,
            count: Count::ZERO,
            objective,
            bound,
            gap,
            decimals: 0,
            stats,
        }
    }

    /// How an optimisation with a solution stands.
    pub fn standing(&self) -> String {
        standing(self.objective.unwrap_or_default(), self.bound.zip(self.gap), self.decimals)
    }
}

/// The best value, with its bound and gap: "best 812, at least 798, gap 1.7%".
pub fn standing(best: i64, proved: Option<(i64, f64)>, decimals: u32) -> String {
    let shown = |value| Decimal::new(value, decimals);
    let Some((bound, gap)) = proved else { return format!("best {}", shown(best)) };
    let side = if bound > best { "most" } else { "least" };
    // An open gap never reads as zero.
    let percent = if gap > 0.0 && gap < 0.0005 {
        "under 0.1".to_owned()
    } else {
        format!("{:.1}", 100.0 * gap)
    };
    format!("best {}, at {side} {}, gap {percent}%", shown(best), shown(bound))
}

impl From<&Outcome> for Summary {
    fn from(outcome: &Outcome) -> Self {
        Self {
            status: outcome.status(),
            count: outcome.total().clone(),
            objective: outcome.objective(),
            bound: outcome.bound(),
            gap: outcome.gap(),
            decimals: 0,
            stats: outcome.statistics().into(),
        }
    }
}

fn engine_name<'a, D: Deserializer<'a>>(source: D) -> Result<EngineName, D::Error> {
    let name = String::deserialize(source)?;
    let known = ["general", "packed"].into_iter().find(|&known| known == name);
    known.ok_or_else(|| D::Error::custom("unknown engine"))
}

fn status_name(status: Status) -> &'static str {
    match status {
        Status::Complete => "complete",
        Status::Unsatisfiable => "unsatisfiable",
        Status::Satisfiable => "satisfiable",
        Status::Optimal => "optimal",
        Status::WithinGap => "within_gap",
        _ => "stopped",
    }
}
