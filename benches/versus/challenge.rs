//! Instances of the MiniZinc Challenges against Chuffed and CP-SAT, scored as the Challenge does.
//!
//! `CHALLENGE` is a copy of the repository MiniZinc/mzn-challenge, and `CHUFFED` is Chuffed's
//! `chuffed.msc`. `INSTANCES` names another list than `benches/challenge.tsv`. Run it under `taskset`:
//! csp gets a thread for each core that is left, and CP-SAT's eight workers share those cores.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::measure::{Program, Work};
use crate::programs::{cp_sat, csp, installed, scratch};
use crate::{Result, report};

const BENCHES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches");
const SECONDS: f64 = 10.0;
/// An answer that takes this many times the limit is none.
const OVERRUN: f64 = 1.2;
/// Added to each time, so that two quick proofs share their point about evenly.
const START_UP: f64 = 0.1;

#[derive(Clone, Copy, Default)]
struct Answer {
    is_proved: bool,
    /// The objective, negated if it is maximised, or 0 for a solution that has none.
    cost: Option<i64>,
    seconds: f64,
}

pub fn run() -> Result {
    let Some(corpus) = std::env::var_os("CHALLENGE").map(PathBuf::from) else {
        report::skipped("the Challenge", "set CHALLENGE to a copy of MiniZinc/mzn-challenge");
        return Ok(());
    };
    if !installed("minizinc") {
        return Ok(());
    }
    csp(&format!("minizinc install {}", scratch("solvers").display())).measure()?;
    let mut peers: Vec<PathBuf> =
        std::env::var_os("CHUFFED").map(PathBuf::from).into_iter().collect();
    if cp_sat("").is_some() {
        peers.extend(
            ["cp-sat.msc", "cp-sat-1.msc"]
                .map(|name| Path::new(BENCHES).join("peers/cp-sat").join(name)),
        );
    }
    let list = std::env::var("INSTANCES").unwrap_or(format!("{BENCHES}/challenge.tsv"));
    let threads = std::thread::available_parallelism()?.get();
    let mut table = Vec::new();
    for row in std::fs::read_to_string(list)?.lines().skip(1) {
        let files: Vec<_> =
            row.split('\t').filter(|&file| file != "-").map(|file| corpus.join(file)).collect();
        let ours =
            solve(&scratch("solvers/csp.msc"), &files, &["-p", &threads.to_string()], threads)?;
        // A peer that cannot run an instance says nothing about csp.
        let theirs: Vec<_> =
            peers.iter().map(|peer| solve(peer, &files, &[], threads).ok()).collect();
        let Some(&best) = theirs
            .iter()
            .flatten()
            .max_by(|a, b| a.compare(b).then(b.seconds.total_cmp(&a.seconds)))
        else {
            continue;
        };
        if ours.is_proved
            && best.cost.is_some_and(|cost| ours.cost.is_none_or(|least| cost < least))
        {
            return Err(format!("a peer's solution contradicts csp's proof on {row}").into());
        }
        report::answers(row.split('/').nth(1).unwrap_or(row), &ours.to_string(), &best.to_string());
        table.push((ours, [theirs, vec![Some(best)]].concat()));
    }
    let names = peers.iter().map(|peer| peer.file_stem().unwrap_or_default().to_string_lossy());
    for (at, name) in names.chain(["the best on each instance".into()]).enumerate() {
        let pairs: Vec<_> =
            table.iter().filter_map(|(ours, theirs)| Some((*ours, theirs[at]?))).collect();
        let share = 100.0 * pairs.iter().map(|(ours, peer)| ours.share(peer)).sum::<f64>()
            / pairs.len() as f64;
        report::answers(
            &format!("points : {name}"),
            &format!("{share:.0}%"),
            &format!("{:.0}%", 100.0 - share),
        );
        let proofs =
            |side: fn(&&(Answer, Answer)) -> bool| pairs.iter().filter(side).count().to_string();
        report::answers(
            "proofs",
            &proofs(|pair| pair.0.is_proved),
            &proofs(|pair| pair.1.is_proved),
        );
    }
    Ok(())
}

/// Flattens an instance for a solver, which is not timed, and has it search freely.
fn solve(configuration: &Path, files: &[PathBuf], flags: &[&str], cores: usize) -> Result<Answer> {
    let (flat, shape, raw) =
        (scratch("challenge.fzn"), scratch("challenge.ozn"), scratch("challenge.out"));
    let mut compile = Command::new("minizinc");
    compile
        .arg("--solver")
        .arg(configuration)
        .arg("-c")
        .arg("--fzn")
        .arg(&flat)
        .arg("--ozn")
        .arg(&shape);
    compile.args(["--output-mode", "dzn", "--output-objective"]).args(files);
    Program::new(compile).measure()?;
    let mut search = executable(configuration)?;
    search.args(flags).args(["-f", "-t", &(1000.0 * SECONDS).to_string()]).arg(&flat);
    let used = Program::new(search).measure()?;
    // The time in which CP-SAT's adapter reads the file in Python is not held against it.
    let adapter = used
        .answer
        .lines()
        .filter_map(|line| line.split_once("adapterTime=")?.1.parse::<f64>().ok());
    let seconds = used.cpu - adapter.sum::<f64>();
    std::fs::write(&raw, used.answer + "\n")?;
    let mut show = Command::new("minizinc");
    show.arg("--ozn-file").arg(&shape);
    let shown = Program::new(show).reading(raw).measure()?.answer;
    let objective = shown.lines().rev().find_map(|line| {
        line.strip_prefix("_objective = ")?.strip_suffix(';')?.parse::<i64>().ok()
    });
    let is_maximized = std::fs::read_to_string(flat)?
        .trim_end()
        .rsplit('\n')
        .next()
        .is_some_and(|goal| goal.contains(" maximize "));
    let cost = shown
        .contains("----------")
        .then(|| objective.unwrap_or(0) * if is_maximized { -1 } else { 1 });
    let is_proved = shown.contains("==========")
        || shown.contains("UNSATISFIABLE")
        || cost.is_some() && objective.is_none();
    Ok(if seconds <= OVERRUN * SECONDS * cores as f64 {
        Answer { is_proved, cost, seconds }
    } else {
        Answer::default()
    })
}

/// The command that a MiniZinc configuration names.
fn executable(configuration: &Path) -> Result<Command> {
    let settings: Value = serde_json::from_str(&std::fs::read_to_string(configuration)?)?;
    let named = &settings["executable"];
    let mut words = named
        .as_array()
        .map_or(std::slice::from_ref(named), Vec::as_slice)
        .iter()
        .filter_map(Value::as_str);
    let mut command =
        Command::new(configuration.with_file_name(words.next().ok_or("no executable")?));
    command.args(words);
    Ok(command)
}

impl Answer {
    /// A proof beats none, and then the lower cost wins.
    fn compare(&self, other: &Self) -> Ordering {
        let rank = |answer: &Self| (answer.is_proved, answer.cost.map(|cost| -cost));
        rank(self).cmp(&rank(other))
    }

    /// Its part of the point. Equal proofs share it by their times.
    fn share(&self, peer: &Self) -> f64 {
        match self.compare(peer) {
            Ordering::Equal if self.is_proved => {
                (peer.seconds + START_UP) / (peer.seconds + self.seconds + 2.0 * START_UP)
            }
            Ordering::Equal => 0.5,
            order => f64::from(u8::from(order.is_gt())),
        }
    }
}

impl std::fmt::Display for Answer {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.cost {
            _ if self.is_proved => write!(out, "in {:.1} s", self.seconds),
            Some(cost) => write!(out, "{cost}"),
            None => write!(out, "nothing"),
        }
    }
}
