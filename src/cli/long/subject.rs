//! What a checkpoint or a shard result is about.
//!
//! The work has a fingerprint of its model. A puzzle's large closures and own propagators are known by
//! the problem's name, input and options. The input's digest ignores its encoding, its line ends, blank
//! lines, white space around a line, and the file's name.

use clap::Command;
use clap::parser::ValueSource;
use csp::Goal;
use serde::{Deserialize, Serialize};

use crate::cli::failure::Failure;
use crate::cli::invocation::Invocation;
use crate::cli::report::Report;
use crate::cli::source::OpenInput;
use crate::puzzle::{Input, Job, digest, quoted};
use crate::sorting::Arrange;

/// One shard of one question. A run without `--shard` is shard 0 of 1.
#[derive(Clone, Serialize, Deserialize)]
pub struct Subject {
    pub problem: String,
    /// The digest of its [`Origin`], in hexadecimal.
    pub input: String,
    pub optimizes: bool,
    pub shard: usize,
    pub shards: usize,
    /// How many of the objective's last digits are decimals. Earlier releases do not say.
    pub decimals: Option<u32>,
}

impl Subject {
    pub fn decimals(&self) -> u32 {
        self.decimals.unwrap_or(0)
    }

    pub fn new(origin: Origin, report: &Report<'_>) -> Result<Self, Failure> {
        let flags = &report.session.flags;
        let refusal = |why| Failure::Usage(format!("--checkpoint and --shard {why}"));
        let optimizes = match report.job {
            Job::Count => false,
            Job::Optimize if flags.job.most_solutions().is_none() => true,
            Job::Optimize => return Err(refusal("optimise to the end: drop --first and --limit")),
            _ => return Err(refusal("are for counts and optimisations: use --count")),
        };
        let (shard, shards) = flags.long.shard.unwrap_or((0, 1));
        let (problem, input) = (origin.problem.to_owned(), format!("{:016x}", origin.digest));
        Ok(Self {
            problem,
            input,
            optimizes,
            shard,
            shards,
            decimals: Some(report.puzzle.decimals()),
        })
    }

    /// Checks that this is the same shard of the same question as `other`.
    pub fn check_same_shard(&self, other: &Self) -> Result<(), String> {
        self.check_same_question(other)?;
        if self.shard != other.shard {
            return Err(format!("it is for shard {}, not {}", self.shard, other.shard));
        }
        Ok(())
    }

    pub fn goal(&self) -> Goal {
        if self.optimizes { Goal::Optimize } else { Goal::Count }
    }

    /// Checks that this is a shard of the same question as `other`, cut into as many shards.
    pub fn check_same_question(&self, other: &Self) -> Result<(), String> {
        if self.problem != other.problem {
            let (found, expected) = (quoted(&self.problem), quoted(&other.problem));
            Err(format!("it is for another problem, {found} and not {expected}"))
        } else if (&self.input, self.optimizes) != (&other.input, other.optimizes) {
            Err(format!("it is for another input or other options of {}", self.problem))
        } else if self.shards != other.shards {
            Err(format!("it is of a split into {}, not {}", self.shards, other.shards))
        } else {
            Ok(())
        }
    }
}

/// Where a puzzle has come from.
pub struct Origin {
    problem: &'static str,
    /// A hash of the input, and of the problem's own options that were given.
    digest: u64,
}

impl Origin {
    /// Reads what is left of the input.
    pub fn of<Flags>(
        invocation: &Invocation<Flags>,
        input: &mut OpenInput,
    ) -> Result<Self, Failure> {
        let (own, given) = ((invocation.entry.add_options)(Command::new("")), &invocation.options);
        let mut options = Vec::new();
        for option in own.get_arguments() {
            let id = option.get_id().as_str();
            if given.value_source(id) == Some(ValueSource::CommandLine) {
                let name = option.get_long().unwrap_or(id);
                let values = given.get_raw(id).into_iter().flatten();
                options.extend(values.map(|value| format!("{name}={}", value.display())));
            }
        }
        options.arrange();
        let digest =
            options.iter().fold(input.read(Input::digest)?, |sum, option| digest(sum, option));
        Ok(Self { problem: invocation.entry.name, digest })
    }
}
