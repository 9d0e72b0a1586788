//! Samples a join: counts random pieces of it, and divides each by its chance of being drawn.

use std::time::Instant;

use super::sampling::Sample;
use crate::packed::Cube;
use crate::random::{Random, mix};
use crate::search::Unit;
use crate::solver::Query;
use crate::solver::count::JoinPlan;
use crate::solver::pool::on_threads;

/// `None` if the units are not cubes. As in [`sample`](super::sampling::sample), all the threads
/// work at once, and only nodes are weighed.
pub(super) fn sample(
    query: &Query,
    plan: &JoinPlan,
    units: &[Unit],
    until: Instant,
) -> Option<Vec<Sample>> {
    let cubes = units.iter().map(|unit| plan.cube_of(unit)).collect::<Option<Vec<Cube>>>()?;
    let whole: f64 = cubes.iter().map(|&cube| plan.join.time(cube)).sum();
    let work = |thread: usize, between: &mut dyn FnMut()| {
        let mut random = Random::new(query.options.seed ^ mix(thread as u64));
        let (mut joiner, mut stop) = (plan.joiner(query), query.stop());
        let (mut guesses, mut spent) = (Vec::new(), Sample::default());
        while (guesses.is_empty() || Instant::now() < until) && !stop.is_due() {
            between();
            let Some(piece) = joiner.rehearse(&cubes, &mut random) else {
                return vec![Sample::default()];
            };
            let (started, before) = (Instant::now(), joiner.nodes());
            joiner.count(u64::MAX);
            let nodes = (joiner.nodes() - before) as f64;
            spent.nodes += nodes;
            spent.seconds += started.elapsed().as_secs_f64();
            guesses.push(nodes * whole / plan.join.time(piece));
        }
        let timed = |nodes| Sample { nodes, seconds: nodes * spent.seconds / spent.nodes };
        guesses.into_iter().map(timed).collect()
    };
    Some(on_threads(query, query.options.threads, || {}, work).concat())
}
