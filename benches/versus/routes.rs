//! Vehicle routes against the best that are known, and against PyVRP.
//!
//! `ROUTES` lists files in VRPLIB's format, with spaces between. Each has a `.sol` file beside it.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use csp::Model;

use crate::measure::Work;
use crate::programs::python_peer;
use crate::{Result, report};

const SECONDS: u64 = 10;

pub fn run() -> Result {
    let Ok(paths) = std::env::var("ROUTES") else {
        report::skipped("routes", "ROUTES lists no file");
        return Ok(());
    };
    let mut gaps = [Vec::new(), Vec::new()];
    for path in paths.split_whitespace().map(Path::new) {
        let (model, scale) = model(&std::fs::read_to_string(path)?)?;
        let best = std::fs::read_to_string(path.with_extension("sol"))?;
        let best: f64 = best.split_whitespace().last().ok_or("no cost")?.parse()?;
        let outcome = model.solver()?.time_limit(Duration::from_secs(SECONDS)).optimize()?;
        let length = outcome.objective().ok_or("no routes")? as f64 / scale;
        let name = path.file_stem().unwrap_or_default().display();
        let peer = python_peer("pyvrp", "routes.py", &format!("{} {SECONDS}", path.display()));
        let theirs = match peer {
            Some(mut peer) => peer.measure()?.answer.trim().parse::<f64>()? / scale,
            None => f64::NAN,
        };
        let work = format!("{name} in {SECONDS} s, best known {best} : PyVRP");
        report::answers(&work, &length.to_string(), &theirs.to_string());
        gaps[0].push(100.0 * (length / best - 1.0));
        gaps[1].push(100.0 * (theirs / best - 1.0));
    }
    let [ours, theirs] =
        gaps.map(|gaps| format!("{:.2}%", gaps.iter().sum::<f64>() / gaps.len() as f64));
    report::answers("mean above the best known, for a target of 2% : PyVRP", &ours, &theirs);
    Ok(())
}

/// The model, and its units to one of the file's. With windows, distances are cut to tenths, as the
/// best known routes have them; without, they are rounded.
fn model(text: &str) -> Result<(Model, f64)> {
    let (mut sections, mut name) = (HashMap::<_, Vec<Vec<f64>>>::new(), "");
    for line in text.lines() {
        let words = line.split([' ', '\t', ':']).filter(|word| !word.is_empty());
        name = words.clone().next().filter(|word| word.parse::<f64>().is_err()).unwrap_or(name);
        let numbers: Vec<_> = words.filter_map(|word| word.parse().ok()).collect();
        sections.entry(name).or_default().extend((!numbers.is_empty()).then_some(numbers));
    }
    let section = |name| sections.get(name).ok_or(format!("no {name}"));
    let (points, demands) = (section("NODE_COORD_SECTION")?, section("DEMAND_SECTION")?);
    let (capacity, windows) =
        (section("CAPACITY")?[0][0] as i64, section("TIME_WINDOW_SECTION").ok());
    let (scale, rounding) = if windows.is_some() { (10.0, 0.0) } else { (1.0, 0.5) };
    let distance = |from: usize, to: usize| {
        let (a, b) = (&points[from], &points[to]);
        (scale * (a[1] - b[1]).hypot(a[2] - b[2]) + rounding) as i64
    };
    let mut model = Model::new();
    let routes = model.routes(points.len(), ..);
    model.accumulate(&routes, |_| 0..=capacity, |_, to| demands[to][1] as i64);
    if let Some(windows) = windows {
        let service = (scale * section("SERVICE_TIME")?[0][0]) as i64;
        let window = |at: usize| (scale * windows[at][1]) as i64..=(scale * windows[at][2]) as i64;
        model.accumulate(&routes, window, |from, to| {
            distance(from, to) + service * i64::from(from > 0)
        });
    }
    let length = model.travel(&routes, distance);
    model.minimize(length);
    Ok((model, scale))
}
