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

pub fn run() -> Result {
    // The caps are so much above the cheapest product, in percent.
    for margin in [300, 50, 10] {
        let (mut solver, options) = catalogue(margin)?;
        let (mut givens, mut slowest, mut totals) = (Vec::new(), 0.0, (0.0, 0.0));
        for click in 0..CLICKS {
            let mut peer = solver.assume(givens.iter().copied())?.clone();
            let mut ours = || -> Result<String> {
                let possible = solver.possible(&options)?;
                Ok(marks(&options, |fact| possible.allows(fact) == Some(true)))
            };
            let mut theirs = || one_by_one(&mut peer, &options, &givens);
            let [ours, theirs] = race(1, [&mut ours, &mut theirs])?;
            (slowest, totals) =
                (ours.cpu.max(slowest), (totals.0 + ours.cpu, totals.1 + theirs.cpu));
            let open: Vec<_> = ours.answer.match_indices('?').map(|(at, _)| at).collect();
            let Some(&chosen) = open.get(click * 37 % open.len().max(1)) else { break };
            givens.push(options[chosen].into());
        }
        let work = format!("{} clicks, cap {margin}% above the cheapest", givens.len());
        report::ratio(&format!("{work} : a loop"), totals.0, totals.1, None);
        report::time_under("the slowest of them", slowest, 0.05);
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
    let price = weighted_sum(options.iter().map(|option| (50 + below(950) as i64, option)));
    let mut cheapest = model.clone();
    cheapest.minimize(price.clone());
    // A few solutions are enough to come close, and take the same time on every machine.
    let cheapest = cheapest.solver()?.limit(40).optimize()?.objective().ok_or("no product")?;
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
