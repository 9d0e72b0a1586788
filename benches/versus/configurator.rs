//! A click in a configurator of 300 options with a price cap: `Solver::possible`, against a loop
//! that asks for a solution with each value that no earlier solution has had.

use std::collections::HashSet;

use csp::{BoolVar, Fact, Model, Solver, sum, weighted_sum};

use crate::measure::race;
use crate::{Result, report};

const OPTIONS: usize = 300;
/// The first options are in groups, of each of which a product has exactly one.
const GROUPS: usize = 30;
const GROUP_SIZE: usize = 5;
const CLICKS: usize = 20;

/// The caps, in percent above the cheapest of each group together, and whether the loop is timed.
/// Under the tighter ones the clicks use up the budget, and the loop's time has no useful bound.
const CAPS: [(i64, bool); 4] = [(1000, true), (200, false), (100, false), (50, false)];

pub fn run() -> Result {
    for (margin, has_peer) in CAPS {
        let (mut solver, options) = catalogue(margin)?;
        let (mut givens, mut times, mut peer_time) = (Vec::new(), Vec::new(), 0.0);
        for click in 0..CLICKS {
            let mut peer = solver.assume(givens.iter().copied())?.clone();
            let mut ours = || -> Result<String> {
                let possible = solver.possible(&options)?;
                Ok(marks(&options, |fact| possible.allows(fact) == Some(true)))
            };
            let ours = if has_peer {
                let mut theirs = || one_by_one(&mut peer, &options, &givens);
                let [ours, theirs] = race(2, [&mut ours, &mut theirs])?;
                peer_time += theirs.cpu;
                ours
            } else {
                let [ours] = race(2, [&mut ours])?;
                ours
            };
            times.push(ours.cpu);
            let open: Vec<_> = ours.answer.match_indices('?').map(|(at, _)| at).collect();
            let Some(&chosen) = open.get(click * 37 % open.len().max(1)) else { break };
            givens.push(options[chosen].into());
        }
        times.sort_by(f64::total_cmp);
        let work = format!("{} clicks, cap {margin}% above the cheapest", times.len());
        if has_peer {
            report::ratio(&format!("{work} : a loop"), times.iter().sum(), peer_time, None);
        }
        report::time_under(&format!("{work}, the median"), times[times.len() / 2], 0.05);
        report::time_under(&format!("{work}, the slowest"), times[times.len() - 1], 0.05);
    }
    Ok(())
}

fn catalogue(margin: i64) -> Result<(Solver, Vec<BoolVar>)> {
    let mut state = 1_u64;
    let mut below = |end: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % end
    };
    let mut model = Model::new();
    let options = model.bools(OPTIONS);
    for group in options.chunks(GROUP_SIZE).take(GROUPS) {
        model.require(sum(group).equals(1));
    }
    for _ in 0..OPTIONS / 3 {
        let [a, b, c, d, e] = [(); 5].map(|()| options[below(OPTIONS)]);
        model.require(a.implies(b | c));
        model.require(!(d & e));
    }
    let prices = Vec::from_iter((0..OPTIONS).map(|_| 50 + below(950) as i64));
    let cheapest: i64 = prices.chunks(GROUP_SIZE).take(GROUPS).flat_map(|it| it.iter().min()).sum();
    let price = weighted_sum(prices.into_iter().zip(&options));
    model.require(price.at_most(cheapest + cheapest * margin / 100));
    Ok((model.solver()?, options))
}

fn one_by_one(solver: &mut Solver, options: &[BoolVar], givens: &[Fact]) -> Result<String> {
    let mut seen = HashSet::new();
    for wanted in options.iter().flat_map(|&option| [option, !option]).map(Fact::from) {
        if !seen.contains(&wanted)
            && let Some(found) = solver.assume([givens, &[wanted]].concat())?.first()?.solution()
        {
            let taken = |&option: &BoolVar| if found.value(option) { option } else { !option };
            seen.extend(options.iter().map(taken).map(Fact::from));
        }
    }
    Ok(marks(options, |fact| seen.contains(&fact)))
}

/// For each option, whether it is forced, ruled out or open.
fn marks(options: &[BoolVar], is_possible: impl Fn(Fact) -> bool) -> String {
    let mark = |&option: &BoolVar| match [option, !option].map(|side| is_possible(side.into())) {
        [true, true] => '?',
        [true, false] => '1',
        [false, _] => '0',
    };
    options.iter().map(mark).collect()
}
