//! `csp merge`: puts shard results together, and prints what a single run would.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use csp::{Status, Work};

use super::document::{Document, DocumentKind};
use super::older;
use crate::cli::failure::Failure;
use crate::cli::files::Files;
use crate::cli::output;
use crate::cli::record::{Record, Stats, Summary};
use crate::cli::report::{LIMIT_REACHED, NO_SOLUTION};
use crate::cli::totals::Totals;
use crate::puzzle::{Decimal, joined, printable};

/// How many runs of missing shards a message lists.
const MOST_LISTED: usize = 50;

/// The arguments of `csp merge`.
#[derive(Args)]
pub struct MergeArgs {
    /// The output of csp run --shard I/N --json, one shard or more in each; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print JSON Lines
    #[arg(long)]
    json: bool,
    /// Print the sums of the shards' statistics on standard error
    #[arg(long)]
    stats: bool,
}

/// The shards that have been read.
struct Merged {
    work: Work,
    /// The result that has the best solution, or else the first.
    leader: Document,
    /// The file of each shard.
    files: BTreeMap<usize, String>,
    stats: Stats,
}

impl MergeArgs {
    /// Does what they ask.
    pub fn run(&self) -> Result<(), Failure> {
        let mut files = Files::default();
        self.files.iter().for_each(|path| files.read(path));
        files.write_standard_output()?;
        let mut merged: Option<Merged> = None;
        for path in &self.files {
            let is_piped = path == Path::new("-");
            let name = if is_piped { "standard input".into() } else { path.display().to_string() };
            let refusal = |why: String| Failure::Usage(format!("cannot merge {name}: {why}"));
            for (result, work) in read((!is_piped).then_some(path)).map_err(refusal)? {
                match &mut merged {
                    Some(merged) => merged.add(&name, result, &work).map_err(refusal)?,
                    None => merged = Some(Merged::new(&name, result, work)),
                }
            }
        }
        merged.map_or(Ok(()), |merged| self.print(merged))
    }

    fn print(&self, merged: Merged) -> Result<(), Failure> {
        merged.check_complete()?;
        let Merged { work, leader, stats, .. } = merged;
        older::remark_on_merging(&leader.subject.problem, leader.subject.decimals);
        let (objective, decimals) = (leader.objective, leader.subject.decimals());
        let summary = &Summary { objective, decimals, stats, ..(&work.outcome()?).into() };
        if self.json {
            if let Some(best) = leader.best {
                let objective = objective.map(|value| Decimal::new(value, decimals));
                output::print(&Record::Solution { values: best.values, objective }.line());
            }
            output::print(&Record::Result { summary, line: None, explanation: None }.line());
        } else {
            let text = match leader.best {
                Some(best) => joined(best.text.lines().map(printable), "\n"),
                None if leader.subject.optimizes => NO_SOLUTION.to_owned(),
                None => summary.count.to_string(),
            };
            output::print(&(text + "\n"));
            if summary.status == Status::Satisfiable {
                output::note(LIMIT_REACHED);
            }
        }
        if self.stats {
            let elapsed = Duration::try_from_secs_f64(stats.seconds).unwrap_or_default();
            Totals { puzzles: 1, solutions: summary.count.clone(), stats, ..Totals::default() }
                .print(elapsed);
        }
        Ok(())
    }
}

/// The results in a file or on standard input. There is one at least, and all are finished.
fn read(path: Option<&PathBuf>) -> Result<Vec<(Document, Work)>, String> {
    let results = match path {
        Some(path) => Document::read_all(
            DocumentKind::Shard,
            File::open(path).map_err(|error| error.to_string())?,
        )?,
        None => Document::read_all(DocumentKind::Shard, io::stdin())?,
    };
    // A shard that was stopped before it had taken up its best solution has none to print.
    let is_finished = |(result, work): &(Document, Work)| {
        work.is_finished() && result.best.is_some() == result.objective.is_some()
    };
    match results.iter().find(|result| !is_finished(result)) {
        Some((result, _)) => Err(format!("shard {} is unfinished", result.subject.shard)),
        None if results.is_empty() => Err("it is empty, so its shard is unfinished".to_owned()),
        None => Ok(results),
    }
}

impl Merged {
    fn new(file: &str, result: Document, work: Work) -> Self {
        let files = [(result.subject.shard, file.to_owned())].into();
        Self { work, files, stats: result.stats, leader: result }
    }

    fn add(&mut self, file: &str, result: Document, work: &Work) -> Result<(), String> {
        let (shard, leading) = (result.subject.shard, &self.files[&self.leader.subject.shard]);
        let unlike = |why: String| format!("{why} (compared with {leading})");
        result.subject.check_same_question(&self.leader.subject).map_err(unlike)?;
        if let Some(earlier) = self.files.get(&shard) {
            return Err(format!("shard {shard} is repeated; it is also in {earlier}"));
        }
        self.work.merge(work).map_err(|error| unlike(error.to_string()))?;
        self.files.insert(shard, file.to_owned());
        self.stats = self.stats + result.stats;
        if self.leader.objective != self.work.objective() {
            self.leader = result;
        }
        Ok(())
    }

    fn check_complete(&self) -> Result<(), Failure> {
        let shards = self.leader.subject.shards;
        let (mut gaps, mut next) = (Vec::new(), 0);
        for &shard in self.files.keys().chain([&shards]) {
            match shard - next {
                0 => {}
                short @ 1..=3 => gaps.extend((next..next + short).map(|each| each.to_string())),
                _ => gaps.push(format!("{next}-{}", shard - 1)),
            }
            next = shard.saturating_add(1);
        }
        if gaps.len() > MOST_LISTED {
            gaps.splice(MOST_LISTED.., ["...".to_owned()]);
        }
        let missing = match shards - self.files.len() {
            0 => return Ok(()),
            1 => format!("shard {} is", gaps[0]),
            _ => format!("shards {} are", gaps.join(", ")),
        };
        Err(Failure::Usage(format!("cannot merge: of {shards}, {missing} missing")))
    }
}
