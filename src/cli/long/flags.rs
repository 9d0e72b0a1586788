//! The flags that make a run a long one.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use csp::Work;

use crate::cli::failure::Failure;
use crate::cli::flags::{RunFlags, duration};

/// The flags for checkpoints and shards.
#[derive(Args, Clone)]
pub struct LongFlags {
    /// Save a count or an optimisation in FILE, and resume from it
    #[arg(long, value_name = "FILE", help_heading = "Long runs")]
    pub(super) checkpoint: Option<PathBuf>,
    /// How often to save [default: 5s]
    #[arg(long, value_name = "TIME", value_parser = duration, allow_hyphen_values = true)]
    #[arg(help_heading = "Long runs")]
    checkpoint_every: Option<Duration>,
    /// Do part I (from 0) of N; csp merge adds up the parts' --json output
    #[arg(long, value_name = "I/N", value_parser = shard, allow_hyphen_values = true)]
    #[arg(help_heading = "Long runs")]
    pub(super) shard: Option<(usize, usize)>,
}

impl LongFlags {
    /// The flag that makes a run a long one, if one does. The parser would miss a conflict between
    /// flags on either side of the problem's name, so this looks for them.
    pub fn given(flags: &RunFlags) -> Result<Option<&'static str>, Failure> {
        let shows_more = flags.svg.is_some() || flags.explain || flags.job.shows_all();
        let refusal = match flags.long {
            Self { checkpoint: None, checkpoint_every: Some(_), .. } => {
                "--checkpoint-every needs --checkpoint FILE"
            }
            Self { shard: Some(_), .. } if shows_more => {
                "--shard does not go with --all, --explain or --svg"
            }
            Self { shard: Some(_), .. } => return Ok(Some("--shard")),
            Self { checkpoint: Some(_), .. } => return Ok(Some("--checkpoint")),
            _ => return Ok(None),
        };
        Err(Failure::Usage(refusal.to_owned()))
    }

    /// The time between two saves.
    pub(super) fn interval(&self) -> Duration {
        match self.checkpoint {
            Some(_) => self.checkpoint_every.unwrap_or(Duration::from_secs(5)),
            None => Duration::MAX,
        }
    }
}

fn shard(text: &str) -> Result<(usize, usize), String> {
    let parse =
        |(part, parts): (&str, &str)| part.trim().parse().ok().zip(parts.trim().parse().ok());
    match text.split_once('/').and_then(parse) {
        None => Err("expected a part and the number of parts, such as 0/8".to_owned()),
        Some((_, parts)) if !(1..=Work::MOST_PARTS).contains(&parts) => {
            Err(format!("expected from 1 to {} parts", Work::MOST_PARTS))
        }
        Some((part, parts)) if part >= parts => {
            Err(format!("the parts are numbered from 0 to {}", parts - 1))
        }
        Some(shard) => Ok(shard),
    }
}
