//! Two more models on the packed kernel, stated through the library, each against a plain counter
//! written for it. The engine has no code for either.

use csp::{Model, all_different, binary};

use crate::measure::race;
use crate::programs::{build_peer, program};
use crate::{Result, report};

pub fn run() -> Result {
    against("torus.c", "queens on a torus", torus, 19)?;
    against("langford.c", "Langford pairs", langford, 12)
}

/// The time includes building the model and checking its symmetries.
fn against(peer: &str, name: &str, state: fn(usize) -> Model, size: usize) -> Result {
    let Some(peer) = build_peer(peer, &[]) else { return Ok(()) };
    let mut ours = || -> Result<String> {
        let outcome = state(size).solver()?.count()?;
        match outcome.statistics().engine {
            "packed" => Ok(outcome.count().to_string()),
            engine => Err(format!("{name} ran on the {engine} engine").into()),
        }
    };
    let [ours, theirs] = race(5, [&mut ours, &mut program(peer, &size.to_string())])?;
    let work = format!("count {size} {name} ({}) : by hand", ours.answer);
    report::ratio(&work, ours.cpu, theirs.cpu, Some(1.0));
    Ok(())
}

/// Queens whose diagonals wrap round the board's edges.
fn torus(size: usize) -> Model {
    let (mut model, side) = (Model::new(), size as i64);
    let queens = model.ints(size, 0..side);
    model.require(all_different(&queens));
    for (row, queen) in queens.iter().enumerate() {
        for (later, down) in queens[row + 1..].iter().zip(1..) {
            let is_safe = move |across: i64| across != down && across != side - down;
            model.require(binary(queen, later, move |a, b| is_safe((a - b).abs())));
        }
    }
    model.symmetry(&queens, move |row, column| (row, (column + 1) % side));
    model.symmetry(&queens, move |row, column| (row, side - 1 - column));
    model.symmetry(&queens, |row, column| (column as usize, row as i64));
    model
}

/// A row of 1, 1, 2, 2, ... with k numbers between the two k's.
fn langford(pairs: usize) -> Model {
    let (mut model, last) = (Model::new(), 2 * pairs as i64 - 1);
    let reach = |pair: usize| pair as i64 + 2;
    let starts: Vec<_> = (0..pairs).map(|pair| model.int(0..=last - reach(pair))).collect();
    let places = starts.iter().enumerate().flat_map(|(pair, &start)| [start, start + reach(pair)]);
    model.require(all_different(places));
    model.symmetry(&starts, move |pair, start| (pair, last - reach(pair) - start));
    model
}
