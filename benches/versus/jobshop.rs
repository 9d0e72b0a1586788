//! Job shops against CP-SAT, on one worker.
//!
//! The instances are random ones of 10 jobs and 10 machines, or the OR-Library files that
//! `JOBSHOPS` lists, with spaces between.

use std::fmt::Write;

use crate::measure::best_of;
use crate::programs::{cp_sat, csp, scratch};
use crate::search::scrambled;
use crate::{Result, report};

const SIZE: usize = 10;
const SECONDS: u32 = 60;
const STOPPED: i32 = 3;

pub fn run() -> Result {
    let Ok(paths) = std::env::var("JOBSHOPS") else {
        return (1..=3).try_for_each(|seed| {
            compare("jobshop", SECONDS, &format!("random job shop {seed}"), &random(seed)?)
        });
    };
    paths.split_whitespace().try_for_each(|path| {
        let text = std::fs::read_to_string(path)?;
        let rows = text
            .lines()
            .filter(|line| line.split_whitespace().all(|word| word.parse::<u32>().is_ok()));
        compare(
            "jobshop",
            SECONDS,
            path.rsplit('/').next().unwrap_or(path),
            &rows.collect::<Vec<_>>().join("\n"),
        )
    })
}

fn random(seed: usize) -> Result<String> {
    let mut text = format!("{SIZE} {SIZE}");
    for job in 0..SIZE {
        let draw = |machine: usize| scrambled((seed * SIZE + job) * SIZE + machine);
        let mut machines: Vec<_> = (0..SIZE).collect();
        machines.sort_by_key(|&machine| draw(machine));
        text.push('\n');
        machines
            .into_iter()
            .try_for_each(|machine| write!(text, "{machine} {} ", 1 + draw(machine) % 99))?;
    }
    Ok(text)
}

/// Runs a problem that both programs know, for at most `limit` seconds each.
pub fn compare(problem: &str, limit: u32, name: &str, instance: &str) -> Result {
    let file = scratch("shop.txt");
    std::fs::write(&file, instance)?;
    let Some(peer) = cp_sat(&format!("{problem} {limit}")) else { return Ok(()) };
    let mut ours = csp(&format!("run {problem} --threads 1 --json --time-limit {limit}"))
        .reading(&file)
        .allowing(STOPPED);
    let [ours, theirs] = best_of(1, [&mut ours, &mut peer.reading(&file)])?;
    // The peer times its own search, which leaves out starting Python.
    let [makespan, status, seconds] = theirs.answer.split(' ').collect::<Vec<_>>()[..] else {
        return Err(format!("CP-SAT said {}", theirs.answer).into());
    };
    let result: serde_json::Value =
        serde_json::from_str(ours.answer.lines().last().unwrap_or_default())?;
    let is_proved = result["status"] == "optimal" && status == "optimal";
    if is_proved && result["objective"].as_i64() != makespan.parse().ok() {
        return Err(format!("{name}: optima differ: {} and {makespan}", result["objective"]).into());
    }
    let outcome = match is_proved {
        true => format!("proved ({makespan})"),
        false => format!(
            "{} {}, {makespan} {status}",
            result["objective"],
            result["status"].as_str().unwrap_or_default()
        ),
    };
    report::ratio(&format!("{name}, {outcome} : CP-SAT"), ours.cpu, seconds.parse()?, None);
    Ok(())
}
