//! The shortest routes for vans that each carry at most 15 crates from one depot.

use csp::{Error, Model};

/// Where each place is, and the crates that it has ordered. The first is the depot.
#[rustfmt::skip]
const PLACES: [(i64, i64, i64); 11] = [
    (5, 5, 0), (1, 9, 4), (3, 8, 3), (8, 9, 5), (9, 6, 2), (9, 1, 6),
    (6, 2, 3), (4, 0, 5), (1, 2, 4), (0, 5, 6), (7, 7, 2),
];

fn main() -> Result<(), Error> {
    let blocks =
        |a: usize, b: usize| (PLACES[a].0 - PLACES[b].0).abs() + (PLACES[a].1 - PLACES[b].1).abs();
    let mut model = Model::new();
    let routes = model.routes(PLACES.len(), ..=4);
    let crates = model.accumulate(&routes, |_| 0..=15, |_, to| PLACES[to].2);
    let distance = model.travel(&routes, blocks);
    model.minimize(distance);

    if let Some(best) = model.solver()?.optimize()?.solution() {
        println!("{} blocks", best.value(distance));
        for stops in routes.stops(best) {
            println!("{stops:?}: {} crates", best.value(crates[stops[stops.len() - 1]]));
        }
    }
    Ok(())
}
