//! The default search, on models that state no order.

use std::fmt::Write;
use std::time::Duration;

use csp::{Model, Outcome, Status, all_different_bounds, count, element, regular, sum};

use crate::measure::{Work, best_of};
use crate::programs::{cp_sat, scratch};
use crate::{Result, report};

const NURSES: usize = 8;
const DAYS: usize = 14;
/// The nurses needed on the early, late and night shifts, which are 1 to 3. A day off is 0.
const COVER: [i64; 3] = [2, 2, 1];

pub fn run() -> Result {
    rosters()?;
    let mut golomb = || proved(&golomb(10).solver()?.optimize()?);
    let [ruler] = best_of(3, [&mut golomb])?;
    report::time_under(
        &format!("Golomb ruler of 10 marks, proved ({})", ruler.answer),
        ruler.cpu,
        2.0,
    );
    let [short, long] = best_of(3, [&mut || chain(100_000), &mut || chain(1_000_000)])?;
    report::ratio("a chain of 100,000 variables : of 1,000,000", short.cpu, long.cpu, None);
    Ok(())
}

fn proved(outcome: &Outcome) -> Result<String> {
    let best = outcome.objective().filter(|_| outcome.status() == Status::Optimal);
    Ok(best.ok_or("no optimum was proved")?.to_string())
}

fn rosters() -> Result {
    let dislikes: Vec<Vec<i64>> = (0..NURSES * DAYS)
        .map(|slot| (0..4).map(|shift| scrambled(4 * slot + shift) as i64 % 10).collect())
        .collect();
    let model = roster(&dislikes);
    let mut first =
        || Ok(model.solver()?.limit(1).optimize()?.objective().ok_or("no roster")?.to_string());
    report::time_under(
        "roster of 8 nurses and 14 days, first solution",
        best_of(3, [&mut first])?[0].cpu,
        0.1,
    );
    let outcome = model.solver()?.time_limit(Duration::from_secs(5)).optimize()?;
    let mut text = format!("{NURSES} {DAYS} {} {} {}", COVER[0], COVER[1], COVER[2]);
    dislikes.iter().flatten().try_for_each(|dislike| write!(text, " {dislike}"))?;
    std::fs::write(scratch("roster.txt"), text)?;
    if let Some(peer) = cp_sat("roster 5") {
        let theirs = peer.reading(scratch("roster.txt")).measure()?.answer;
        let theirs = theirs.rsplit_once(' ').unwrap_or_default().0;
        let ours = format!("{} {:?}", outcome.objective().ok_or("no roster")?, outcome.status());
        report::answers("its cost after 5 s : CP-SAT", &ours.to_lowercase(), theirs);
    }
    Ok(())
}

/// A number that looks random.
pub fn scrambled(index: usize) -> u64 {
    let spread = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    spread.rotate_left(29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40
}

/// Each nurse works 8 to 10 days, at most 4 in a row, and never an earlier shift than the day before.
fn roster(dislikes: &[Vec<i64>]) -> Model {
    let mut model = Model::new();
    let shifts = model.ints(NURSES * DAYS, 0..=3);
    for day in 0..DAYS {
        for (shift, needed) in (1_i64..).zip(COVER) {
            model.require(count(shifts.iter().skip(day).step_by(DAYS), shift, needed));
        }
    }
    // A state is 4 times the days worked in a row, plus the last shift.
    let next = |state: usize, shift: usize| match shift {
        0 => Some(0),
        _ => (state / 4 < 4 && shift >= state % 4).then_some(state / 4 * 4 + 4 + shift),
    };
    let steps = || {
        (0..20).flat_map(|state| {
            (0..4).filter_map(move |shift| Some((state, shift as i64, next(state, shift)?)))
        })
    };
    for nurse in shifts.chunks(DAYS) {
        model.require(regular(nurse, 0, steps(), 0..20));
        let days_off = model.int(4..=6);
        model.require(count(nurse, 0, days_off));
    }
    let costs = model.ints(shifts.len(), 0..10);
    for ((shift, dislikes), cost) in shifts.iter().zip(dislikes).zip(&costs) {
        model.require(element(shift, dislikes.iter().copied(), cost));
    }
    model.minimize(sum(costs));
    model
}

/// The textbook model: increasing marks whose distances all differ, less mirror images.
fn golomb(count: usize) -> Model {
    let mut model = Model::new();
    let marks = model.ints(count, 0..=(count * count) as i64);
    model.require(marks[0].equals(0));
    let mut distances = Vec::new();
    for (left, right) in (0..count).flat_map(|right| (0..right).map(move |left| (left, right))) {
        let distance = model.int(1..=(count * count) as i64);
        model.require((marks[right] - marks[left]).equals(distance));
        distances.push(distance);
    }
    model.require(all_different_bounds(&distances));
    model.require(distances[0].below(distances[distances.len() - 1]));
    model.minimize(marks[count - 1]);
    model
}

/// Solves `x0 < x1 < ...`, with a little room to spare.
fn chain(length: usize) -> Result<String> {
    let mut model = Model::new();
    let links = model.ints(length, 0..length as i64 + 10);
    links.windows(2).for_each(|pair| model.require(pair[0].below(pair[1])));
    Ok(model.solver()?.first()?.count().to_string())
}
