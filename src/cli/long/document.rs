//! The JSON of checkpoints and shard results. Every later release must read it, so a change to what
//! the checksum covers takes a new version and keeps this reader.
//!
//! Both are the same object, a checkpoint indented and a result on one line; any layout is read.
//!
//! | field | meaning |
//! |---|---|
//! | `type`, `version` | `"checkpoint"` or `"shard"`, and 1 |
//! | `about` | the [`Subject`]; without `--shard`, shard 0 of 1 |
//! | `finished`, `done` | whether this shard is finished, and a guess at how much of it is, from 0 to 1 |
//! | `count` | the solutions so far, rounded down in a shard: only merging adds them up exactly |
//! | `objective` | that of the best solution so far, times ten to the power `about.decimals`, or null |
//! | `best` | in a shard result, the best solution as `values` and as `text`; otherwise null |
//! | `stats` | as in a result line, summed over all the runs that led here |
//! | `work` | the lines of the library's [`Work`] |
//! | `checksum` | of the values of the other fields |

use std::fmt::Write;
use std::io::Read;

use csp::{Count, Work};
use serde::{Deserialize, Serialize};
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::subject::Subject;
use crate::cli::record::{Stats, json_number};
use crate::cli::report::Report;
use crate::puzzle::{Input, digest};

const VERSION: u64 = 1;
/// The most text in one file, in bytes.
const SIZE_LIMIT: usize = 1 << 30;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DocumentKind {
    Checkpoint,
    Shard,
}

/// A checkpoint or a shard result.
#[derive(Serialize, Deserialize)]
pub struct Document {
    #[serde(rename = "type")]
    kind: DocumentKind,
    version: u64,
    #[serde(rename = "about")]
    pub subject: Subject,
    /// This and the next three repeat what the work says, for people and scripts.
    finished: bool,
    done: f64,
    count: Box<RawValue>,
    pub objective: Option<i64>,
    pub best: Option<BestSolution>,
    /// The sums over all the runs that have led to it.
    pub stats: Stats,
    work: Vec<String>,
    checksum: String,
}

/// A shard's best solution as it is printed, so that merging needs no model.
#[derive(Serialize, Deserialize)]
pub struct BestSolution {
    pub values: Vec<i64>,
    pub text: String,
}

impl BestSolution {
    pub fn new(report: &Report<'_>, values: Vec<i64>) -> Self {
        Self { text: report.puzzle.draw(&values), values: report.puzzle.json_values(values) }
    }
}

/// What can be read of any version, and of other JSON that csp prints.
#[derive(Deserialize)]
struct Envelope {
    #[serde(rename = "type")]
    kind: Option<String>,
    version: Option<u64>,
    status: Option<String>,
}

impl Document {
    pub fn new(
        kind: DocumentKind,
        subject: &Subject,
        work: &Work,
        stats: Stats,
        best: Option<BestSolution>,
    ) -> Self {
        let document = Self {
            kind,
            version: VERSION,
            subject: subject.clone(),
            finished: work.is_finished(),
            done: millionths(work.fraction_done()) as f64 / 1e6,
            // An error in the count ends the run, which reports it.
            count: json_number(work.outcome().as_ref().map_or(&Count::ZERO, |it| it.total())),
            objective: work.objective(),
            best,
            stats: Stats { seconds: millionths(stats.seconds) as f64 / 1e6, ..stats },
            work: work.to_string().lines().map(str::to_owned).collect(),
            checksum: String::new(),
        };
        Self { checksum: document.checksum(), ..document }
    }

    /// It covers the values and not their spelling, so a program such as jq may rewrite the file.
    fn checksum(&self) -> String {
        let Self { kind, subject, finished, done, count, objective, best, stats, work, .. } = self;
        let Subject { problem, input, optimizes, shard, shards, .. } = subject;
        let Stats { nodes, failures, seconds, engine, restarts, propagations, .. } = stats;
        let values = (
            (kind, problem, input, optimizes, shard, shards),
            (finished, millionths(*done), count, objective),
            best.as_ref().map(|best| (&best.values, &best.text)),
            (nodes, failures, millionths(*seconds), engine, restarts, propagations),
            work,
        );
        let text = serde_json::to_string(&values).expect("tuples have no keys");
        format!("{:016x}", digest(subject.decimals().into(), &text))
    }

    /// As one line of JSON.
    pub fn line(&self) -> String {
        in_ascii(serde_json::to_string(self))
    }

    /// As JSON with a line for each line of the work.
    pub fn lines(&self) -> String {
        in_ascii(serde_json::to_string_pretty(self))
    }

    /// The documents of one kind that make up a file, each with its work, or what is wrong.
    pub fn read_all(
        kind: DocumentKind,
        file: impl Read + Send + 'static,
    ) -> Result<Vec<(Self, Work)>, String> {
        let text = read_text(file)?;
        let text = text.trim_end();
        let damaged = |error: serde_json::Error| match error.is_eof() {
            true => "it is damaged: it is cut short".to_owned(),
            false => format!("it is damaged: {error}"),
        };
        for envelope in Deserializer::from_str(text).into_iter::<Envelope>() {
            envelope.map_err(damaged)?.check(kind)?;
        }
        let documents = Deserializer::from_str(text).into_iter::<Self>();
        documents.map(|document| document.map_err(damaged)?.with_work()).collect()
    }

    fn with_work(self) -> Result<(Self, Work), String> {
        if self.checksum != self.checksum() || self.subject.shard >= self.subject.shards {
            return Err("it is damaged: its checksum is wrong".to_owned());
        }
        let work = self.work.join("\n").parse().map_err(|error: csp::Error| error.to_string())?;
        Ok((self, work))
    }
}

impl Envelope {
    fn check(&self, expected: DocumentKind) -> Result<(), String> {
        let why = match (expected, self.kind.as_deref().unwrap_or_default(), self.version) {
            (DocumentKind::Checkpoint, "checkpoint", Some(VERSION)) => return Ok(()),
            (DocumentKind::Shard, "shard", Some(VERSION)) => return Ok(()),
            (_, "checkpoint" | "shard", Some(version)) if version > VERSION => {
                return Err(format!("it has format version {version}, which needs a later csp"));
            }
            (DocumentKind::Shard, "checkpoint", _) => {
                "it is a checkpoint; run its command again with --json for the shard result"
            }
            (DocumentKind::Shard, "result", _) if self.status.as_deref() == Some("stopped") => {
                "it is unfinished: its run was stopped"
            }
            (DocumentKind::Shard, ..) => {
                "it is not a shard result, the output of --shard I/N --json"
            }
            (DocumentKind::Checkpoint, ..) => "it is not a checkpoint",
        };
        Err(why.to_owned())
    }
}

/// A file in any encoding that a shell or an editor may have given it.
fn read_text(file: impl Read + Send + 'static) -> Result<String, String> {
    let (mut input, mut text) =
        (Input::new(file).map_err(|error| error.to_string())?, String::new());
    while let Some(line) = input.next_line().map_err(|error| error.to_string())? {
        if !line.text.is_empty() && !line.text.starts_with('{') && text.trim_end().is_empty() {
            return Err("it is not the JSON that --checkpoint or --shard with --json writes".into());
        }
        if text.len() > SIZE_LIMIT {
            return Err(format!("it is longer than {} MiB", SIZE_LIMIT >> 20));
        }
        text.extend([line.text, "\n"]);
    }
    Ok(text)
}

/// Escapes all but ASCII, which means the same in every encoding, and ends the last line.
fn in_ascii(json: serde_json::Result<String>) -> String {
    let mut ascii = String::new();
    for unit in json.expect("a document has only strings as keys").encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..0x7f) => ascii.push(byte.into()),
            _ => write!(ascii, "\\u{unit:04x}").expect("a string takes any text"),
        }
    }
    ascii + "\n"
}

fn millionths(number: f64) -> u64 {
    (number * 1e6).round() as u64
}
