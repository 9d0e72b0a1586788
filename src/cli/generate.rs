//! Makes puzzles that have one solution and no given to spare.
//!
//! A random solution gives every variable a value. The values are then taken away in random order,
//! each only if the solution stays unique. One that had to stay must stay when there are fewer others
//! too, so one pass is enough.

use std::sync::Arc;

use csp::{Fact, Status};

use super::compiled::{Compiled, fact, values};
use super::failure::Failure;
use super::pipeline;
use super::record::{Record, Summary};
use super::session::Session;
use super::sink::Sink;
use super::totals::Totals;
use crate::puzzle::{Given, Puzzle};
use crate::sorting::Arrange;

/// Prints `count` new puzzles, drawn by `empty` with `blank` where nothing is given.
pub fn generate(
    session: &Arc<Session>,
    count: u64,
    empty: Box<dyn Puzzle>,
    blank: i64,
    sink: &mut Sink,
) -> Result<(), Failure> {
    if !session.flags.job.is_default() || session.flags.sample.is_some() {
        return Err(Failure::Usage(
            "generating puzzles takes no flag that chooses another job".to_owned(),
        ));
    }
    let mut indices = 0..count;
    let produce = move || Ok(indices.next().map(|index| (index, false)));
    pipeline::in_order(session, sink, produce, move |session, cache, index, sink| {
        let compiled = Compiled::cached(cache, &*empty, &session.flags, &session.stop)?;
        let seed = scrambled(scrambled(session.flags.seed).wrapping_add(index));
        let mut cells = vec![blank; compiled.variables.len()];
        for (index, value) in minimal_givens(compiled, seed, &mut sink.totals)? {
            cells[index] = value;
        }
        sink.totals.puzzles += 1;
        if session.flags.json {
            sink.print(&Record::Puzzle { values: empty.json_values(cells) }.line());
        } else {
            sink.print_line(&empty.draw(&cells));
        }
        Ok(())
    })
}

fn minimal_givens(
    compiled: &mut Compiled,
    seed: u64,
    totals: &mut Totals,
) -> Result<Vec<Given>, Failure> {
    let Compiled { solver, variables, .. } = compiled;
    let outcome = solver.random(seed)?;
    let solution = outcome.solution().ok_or(pipeline::UNFINISHED)?;
    let mut givens: Vec<Given> = values(variables, solution).into_iter().enumerate().collect();
    givens.arrange_by_key(|&(index, _)| scrambled(seed.wrapping_add(index as u64)));
    for position in (0..givens.len()).rev() {
        // Any second solution would have to differ where the given was.
        let (index, value) = givens.swap_remove(position);
        let others = givens.iter().map(|&given| fact(variables, given));
        solver.assume(others.chain([Fact::not_equal(variables[index], value)]))?;
        let Summary { status, stats, .. } = (&solver.first()?).into();
        totals.add(&Totals { stats, ..Totals::default() });
        match status {
            Status::Unsatisfiable => {}
            Status::Stopped => return Err(pipeline::UNFINISHED),
            _ => givens.push((index, value)),
        }
    }
    Ok(givens)
}

/// The finaliser of SplitMix64: numbers that are close give results that look unrelated.
fn scrambled(number: u64) -> u64 {
    let mut bits = number.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
