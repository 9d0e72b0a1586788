//! The flags that every problem has.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use csp::{Solver, Work};

use super::failure::Failure;
use super::fzn::gap;
use crate::puzzle::Job;

/// More threads than this are taken for a slip of the hand.
const MOST_THREADS: u64 = 1024;
/// The most draws of `--sample`, which are all held until the last is found.
const MOST_DRAWS: u64 = 1_000_000;
/// The default time between two saves: the work that a crash can lose, against the cost of writing.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(5);

/// The flags that choose what to do with a puzzle.
#[derive(Args, Clone)]
#[command(next_help_heading = "What to do (each problem has a default)")]
pub struct JobFlags {
    /// Count the solutions
    #[arg(long)]
    count: bool,
    /// Show one solution
    #[arg(long)]
    first: bool,
    /// Show every solution; when optimising, each better one
    #[arg(long)]
    all: bool,
    /// Stop after K solutions, when counting too
    #[arg(long, value_name = "K", value_parser = positive, allow_negative_numbers = true)]
    pub limit: Option<u64>,
    /// Count or show one solution of each symmetry class
    #[arg(long)]
    pub up_to_symmetry: bool,
}

impl JobFlags {
    /// The job for a puzzle whose own is `default`.
    pub fn job(&self, default: Job) -> Result<Job, Failure> {
        // The parser would miss a conflict between flags on either side of the problem's name.
        if u8::from(self.count) + u8::from(self.first) + u8::from(self.all) > 1 {
            return Err(Failure::Usage("choose one of --count, --first and --all".to_owned()));
        }
        Ok(match default {
            Job::Optimize if self.count => {
                let message =
                    "--count does not apply here: this problem asks for its best solution";
                return Err(Failure::Usage(message.to_owned()));
            }
            Job::Optimize => Job::Optimize,
            _ if self.count => Job::Count,
            _ if self.first => Job::First,
            _ if self.all => Job::All,
            Job::First if self.limit.is_some() => Job::All,
            _ => default,
        })
    }

    /// After how many solutions to stop.
    pub fn most_solutions(&self) -> Option<u64> {
        if self.first { Some(1) } else { self.limit }
    }

    /// Whether none of these flags was given.
    pub fn is_default(&self) -> bool {
        !(self.count || self.first || self.all || self.up_to_symmetry) && self.limit.is_none()
    }

    /// Whether every solution met on the way is to be shown.
    pub fn shows_all(&self) -> bool {
        self.all
    }
}

/// The flags of `csp run`.
#[derive(Args, Clone)]
pub struct RunFlags {
    #[command(flatten)]
    pub job: JobFlags,
    /// Show K solutions, each drawn with equal chances from all of them
    #[arg(long, value_name = "K", value_parser = draws, allow_negative_numbers = true)]
    #[arg(help_heading = "What to do (each problem has a default)")]
    pub sample: Option<usize>,

    /// Show every optimal solution
    #[arg(long, help_heading = "What to do (each problem has a default)")]
    pub all_optimal: bool,
    /// When there is no solution, name rules and givens that conflict
    #[arg(long, help_heading = "Output")]
    pub explain: bool,
    /// Print JSON Lines
    #[arg(long, help_heading = "Output")]
    pub json: bool,
    /// Print statistics on standard error
    #[arg(long, help_heading = "Output")]
    pub stats: bool,
    /// Sample the search for a second, and predict its nodes and time
    #[arg(long, conflicts_with_all = ["explain", "stats", "svg", "checkpoint", "shard"], help_heading = "Output")]
    pub estimate: bool,
    /// Save a picture of the first or the best solution
    #[arg(long, value_name = "FILE", conflicts_with = "count", help_heading = "Output")]
    pub svg: Option<PathBuf>,

    /// How many threads to use [default: every core]
    #[arg(long, value_name = "N", value_parser = threads, allow_negative_numbers = true)]
    #[arg(help_heading = "Search")]
    threads: Option<usize>,
    /// Stop after this long: 500ms, 1.5s, 10m, 2h
    #[arg(long, value_name = "TIME", value_parser = duration, allow_hyphen_values = true)]
    #[arg(help_heading = "Search")]
    pub time_limit: Option<Duration>,
    /// Stop optimising when the best solution is proved to be this close: 1%, 0.01
    #[arg(long, value_name = "GAP", value_parser = gap, allow_hyphen_values = true)]
    #[arg(help_heading = "Search")]
    pub gap: Option<f64>,
    /// Start from the last solution in FILE, the --json output of an earlier run
    #[arg(long, value_name = "FILE", help_heading = "Search")]
    pub hint: Option<PathBuf>,
    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Search")]
    pub seed: u64,
    /// Which engine searches; "general" never uses the packed kernel
    #[arg(long, value_enum, default_value_t = EngineChoice::Auto, help_heading = "Search")]
    pub engine: EngineChoice,
    /// Do not use symmetries to count faster
    #[arg(long, help_heading = "Search")]
    pub no_symmetry: bool,
    /// Do not learn clauses from conflicts
    #[arg(long, help_heading = "Search")]
    pub no_learning: bool,
    /// Do not use the processor's vector instructions
    #[arg(long, help_heading = "Search")]
    pub no_simd: bool,
    #[command(flatten)]
    pub cache: CacheFlags,

    #[command(flatten)]
    pub long: LongFlags,
}

impl RunFlags {
    /// The job for a puzzle whose own is `default`.
    pub fn job(&self, default: Job) -> Result<Job, Failure> {
        let JobFlags { count, first, all, limit, .. } = self.job;
        self.check_optimizing_flags(default)
            .map_err(|refusal| Failure::Usage(refusal.to_owned()))?;
        let refusal = match self.sample {
            None if self.all_optimal => return Ok(Job::All),
            None => return self.job.job(default),
            Some(_) if default == Job::Optimize => {
                "does not apply here: this problem asks for its best solution"
            }
            Some(_) if count || first || all || limit.is_some() || self.estimate => {
                "does not go with --count, --first, --all, --limit or --estimate"
            }
            Some(_) => return Ok(Job::All),
        };
        Err(Failure::Usage(format!("--sample {refusal}")))
    }

    fn check_optimizing_flags(&self, default: Job) -> Result<(), &'static str> {
        let JobFlags { count, first, all, .. } = self.job;
        let is_long = self.long.checkpoint.is_some() || self.long.shard.is_some();
        match (self.gap.is_some(), self.all_optimal) {
            (true, _) if default != Job::Optimize => {
                Err("--gap does not apply here: this problem has nothing to optimise")
            }
            (_, true) if default != Job::Optimize => {
                Err("--all-optimal does not apply here: this problem has nothing to optimise")
            }
            (true, _) if self.long.shard.is_some() => Err("--gap does not go with --shard"),
            (has_gap, true) if has_gap || count || first || all || is_long || self.estimate => Err(
                "--all-optimal does not go with --count, --first, --all, --gap, --estimate, --checkpoint or --shard",
            ),
            _ => Ok(()),
        }
    }

    /// How many threads to use.
    pub fn threads(&self) -> usize {
        self.threads
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get))
    }

    /// The flag that makes this a long run, if one does. The parser would miss a conflict between
    /// flags on either side of the problem's name, so this looks for them.
    pub fn long_run_flag(&self) -> Result<Option<&'static str>, Failure> {
        let shows_more = self.svg.is_some() || self.explain || self.job.shows_all();
        let refusal = match self.long {
            LongFlags { checkpoint: None, checkpoint_every: Some(_), .. } => {
                "--checkpoint-every needs --checkpoint FILE"
            }
            LongFlags { shard: Some(_), .. } if shows_more => {
                "--shard does not go with --all, --explain or --svg"
            }
            LongFlags { shard: Some(_), .. } => return Ok(Some("--shard")),
            LongFlags { checkpoint: Some(_), .. } => return Ok(Some("--checkpoint")),
            _ => return Ok(None),
        };
        Err(Failure::Usage(refusal.to_owned()))
    }
}

/// The flags for checkpoints and shards.
#[derive(Args, Clone)]
pub struct LongFlags {
    /// Save a count or an optimisation in FILE, and resume from it
    #[arg(long, value_name = "FILE", help_heading = "Long runs")]
    pub checkpoint: Option<PathBuf>,
    /// How often to save [default: 5s]
    #[arg(long, value_name = "TIME", value_parser = duration, allow_hyphen_values = true)]
    #[arg(help_heading = "Long runs")]
    checkpoint_every: Option<Duration>,
    /// Do part I (from 0) of N; csp merge adds up the parts' --json output
    #[arg(long, value_name = "I/N", value_parser = shard, allow_hyphen_values = true)]
    #[arg(help_heading = "Long runs")]
    pub shard: Option<(usize, usize)>,
}

impl LongFlags {
    /// The time between two saves.
    pub fn interval(&self) -> Duration {
        match self.checkpoint {
            Some(_) => self.checkpoint_every.unwrap_or(CHECKPOINT_EVERY),
            None => Duration::MAX,
        }
    }
}

/// The flags of a count's cache.
#[derive(Args, Clone)]
pub struct CacheFlags {
    /// Do not remember what has been counted
    #[arg(long, help_heading = "Search")]
    no_cache: bool,
    /// The most memory in which a count remembers, in megabytes [default: 1024]
    #[arg(long, value_name = "MB", value_parser = positive, allow_negative_numbers = true)]
    #[arg(help_heading = "Search")]
    cache_size: Option<u64>,
}

impl CacheFlags {
    /// Gives the solver the cache that these flags ask for.
    pub fn apply(&self, solver: &mut Solver) {
        if let Some(megabytes) = if self.no_cache { Some(0) } else { self.cache_size } {
            solver.cache_size(
                usize::try_from(megabytes.saturating_mul(1 << 20)).unwrap_or(usize::MAX),
            );
        }
    }
}

/// The values of `--engine`.
#[derive(Clone, Copy, ValueEnum)]
pub enum EngineChoice {
    Auto,
    General,
}

/// Reads a whole number above 0.
pub fn positive(text: &str) -> Result<u64, &'static str> {
    text.parse().ok().filter(|&number| number > 0).ok_or("expected a whole number above 0")
}

fn draws(text: &str) -> Result<usize, String> {
    let count = positive(text).ok().filter(|&count| count <= MOST_DRAWS);
    count.map(|count| count as usize).ok_or(format!("expected a number from 1 to {MOST_DRAWS}"))
}

fn threads(text: &str) -> Result<usize, String> {
    let count = positive(text).ok().filter(|&count| count <= MOST_THREADS);
    count.map(|count| count as usize).ok_or(format!("expected a number from 1 to {MOST_THREADS}"))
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

/// Reads a number with a unit of time. Without one it is in seconds.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    const EXPECTED: &str = "expected a time such as 500ms, 1.5s, 10m or 2h";
    let number = text.trim_end_matches(char::is_alphabetic);
    let seconds_each = match &text[number.len()..] {
        "ms" => 0.001,
        "" | "s" | "sec" => 1.0,
        "m" | "min" => 60.0,
        "h" => 3600.0,
        "d" => 86400.0,
        _ => return Err(EXPECTED),
    };
    let number: f64 = number.trim().parse().map_err(|_| EXPECTED)?;
    Duration::try_from_secs_f64(number * seconds_each).map_err(|_| EXPECTED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_with_their_units() {
        for (text, millis) in
            [("1.5s", 1500), ("250ms", 250), ("2", 2000), ("0.5m", 30_000), ("1h", 3_600_000)]
        {
            assert_eq!(duration(text), Ok(Duration::from_millis(millis)));
        }
        for text in ["", "s", "-1s", "1e99", "NaN", "inf", "1x", "1,5s"] {
            assert!(duration(text).is_err(), "{text}");
        }
    }
}
