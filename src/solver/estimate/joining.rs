//! Samples a join: counts random pieces of it, and divides each by its chance of being drawn.

use std::time::Instant;

use super::sampling::Sample;
use crate::packed::{Sampler, Tile};
use crate::random::{Random, mix};
use crate::search::Unit;
use crate::solver::Query;
use crate::solver::count::{JoinPlan, limits};
use crate::solver::pool::on_threads;

/// `None` if the units are not tiles. As in [`sample`](super::sampling::sample), all the threads
/// work at once, and only nodes are weighed.
pub(super) fn sample(
    query: &Query,
    plan: &JoinPlan,
    units: &[Unit],
    until: Instant,
) -> Option<Vec<Sample>> {
    let tiles = units.iter().map(|unit| unit.tile.as_deref().cloned());
    let tiles = tiles.collect::<Option<Vec<Tile>>>()?;
    let work = |thread: usize, between: &mut dyn FnMut()| {
        let random = Random::new(query.options.seed ^ mix(thread as u64));
        let mut sampler = Sampler::new(&plan.join, limits(query), query.options.simd, random);
        let (mut guesses, mut stop) = (Vec::new(), query.stop());
        while (guesses.is_empty() || Instant::now() < until) && !stop.is_due() {
            between();
            guesses.extend(sampler.guess(&tiles, &mut stop));
        }
        let timed = |nodes| Sample { nodes, seconds: nodes * sampler.seconds_per_node() };
        guesses.into_iter().map(timed).collect::<Vec<_>>()
    };
    Some(on_threads(query, query.options.threads, || {}, work).concat())
}
