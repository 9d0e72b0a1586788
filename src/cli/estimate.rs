//! `csp run --estimate`: predicts a search instead of making it.

use std::time::Duration;

use csp::{Estimate, Guess};
use serde::Serialize;

use super::compiled::Compiled;
use super::failure::Failure;
use super::output;
use super::session::Session;
use crate::puzzle::{Job, Puzzle, plural};

/// How long the search is sampled. Longer narrows the range, and keeps the user waiting.
const SAMPLING_TIME: Duration = Duration::from_secs(1);

/// The line of JSON output. A figure too large for a float is `null`.
#[derive(Serialize)]
#[serde(tag = "type", rename = "estimate")]
struct EstimateRecord {
    nodes: Range,
    seconds: Range,
    threads: usize,
    samples: usize,
}

#[derive(Serialize)]
struct Range {
    low: f64,
    likely: f64,
    high: f64,
}

impl From<Guess> for Range {
    fn from(Guess { low, likely, high, .. }: Guess) -> Self {
        Self { low, likely, high }
    }
}

/// Samples the puzzle's search, and prints the prediction.
pub fn estimate(session: &Session, puzzle: &dyn Puzzle) -> Result<(), Failure> {
    let job = session.flags.job(puzzle.job())?;
    let mut solver =
        session.stop.preparing(|| Compiled::of(puzzle, &session.flags, &session.stop))?.solver;
    if job == Job::All && !session.flags.job.up_to_symmetry {
        solver.symmetry(false);
    }
    let solver = solver.threads(session.flags.threads()).time_limit(session.flags.time_limit);
    let Some(Estimate { nodes, seconds, threads, samples, .. }) = solver.estimate(SAMPLING_TIME)?
    else {
        let known = "no estimate: not one path through the search was followed to its end";
        return Err(match session.stop.is_requested() {
            true => session.stop.failure(known),
            false => Failure::Stopped(format!("{known} in the time for sampling")),
        });
    };
    if session.flags.json {
        let line =
            EstimateRecord { nodes: nodes.into(), seconds: seconds.into(), threads, samples };
        output::print(
            &(serde_json::to_string(&line).expect("a line has only strings as keys") + "\n"),
        );
    } else {
        let time = format!("{} on {}", phrase(seconds, time), plural(threads, "thread"));
        let rows = [("nodes", phrase(nodes, amount)), ("time", time)];
        output::print(&output::columns(rows.iter().map(|(name, text)| (*name, text.as_str()))));
    }
    output::note(&match samples {
        0 => "the search is so short that it was run and measured".to_owned(),
        _ => format!("predicted from {}", plural(samples, "sample")),
    });
    match job {
        Job::Optimize if samples > 0 => {
            output::note("better solutions, found on the way, can shorten it greatly")
        }
        Job::All => output::note("this is for counting the solutions; listing them takes longer"),
        _ if job == Job::First || session.flags.job.limit.is_some() => {
            output::note("this is for the whole search, which may find solutions far sooner");
        }
        _ => {}
    }
    Ok(())
}

fn phrase(guess: Guess, write: fn(f64) -> String) -> String {
    match (guess.likely.is_finite(), guess.low < guess.high) {
        (true, true) => {
            format!("about {} ({} to {})", write(guess.likely), write(guess.low), write(guess.high))
        }
        _ => write(guess.likely),
    }
}

/// A number to two figures, or three if that makes it whole.
fn rounded(number: f64) -> String {
    match number {
        ..9.95 => format!("{number:.1}"),
        ..1e4 => format!("{number:.0}"),
        f64::INFINITY => "over 1e300".to_owned(),
        _ => format!("{number:.1e}"),
    }
}

fn amount(count: f64) -> String {
    const UNITS: [(f64, &str); 4] =
        [(1e3, "thousand"), (1e6, "million"), (1e9, "billion"), (1e12, "trillion")];
    match UNITS.iter().rfind(|(size, _)| (*size..1e15).contains(&count)) {
        Some((size, unit)) => format!("{} {unit}", rounded(count / size)),
        None if count < 1e3 => format!("{count:.0}"),
        None => rounded(count),
    }
}

fn time(seconds: f64) -> String {
    const UNITS: [(f64, &str); 5] =
        [(1.0, "s"), (60.0, "min"), (3600.0, "h"), (86_400.0, "days"), (31_557_600.0, "years")];
    let (size, unit) =
        UNITS.into_iter().rfind(|(size, _)| seconds >= *size).unwrap_or((1e-3, "ms"));
    format!("{} {unit}", rounded(seconds / size))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_rounded_in_units_that_suit_them() {
        let amounts = [7.0, 1234.0, 62.4e6, 3e20, f64::INFINITY].map(amount);
        assert_eq!(amounts, ["7", "1.2 thousand", "62 million", "3.0e20", "over 1e300"]);
        let times = [0.0123, 1.5, 600.0, 2e5, 1e20].map(time);
        assert_eq!(times, ["12 ms", "1.5 s", "10 min", "2.3 days", "3.2e12 years"]);
    }
}
