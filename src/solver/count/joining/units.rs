//! Decides whether a count is joined, and turns cubes into units and back.

use std::collections::BinaryHeap;
use std::sync::Arc;

use super::burnside;
use crate::packed::{Cube, Join, Joiner, Limits, Packing};
use crate::search::{Group, Stopped, Tree, Unit};
use crate::solver::Query;
use crate::solver::count::Tally;

/// Up to this many threads get a whole cache of lists each. More share as much between them.
const WHOLE_CACHES: usize = 8;
/// A cube's path is some ten times as long as a search's, so a split makes no more units than
/// this, unless it has more parts.
const MOST_UNITS: usize = 1 << 14;

pub(in crate::solver) struct JoinPlan {
    pub(in crate::solver) join: Arc<Join>,
    packing: Arc<Packing>,
    /// The values that the givens leave.
    live: Vec<u64>,
}

impl JoinPlan {
    /// The join of a tree at its root, if it would beat a search that had no symmetry to use.
    pub(in crate::solver) fn new(
        query: &Query,
        tree: &Tree,
        packing: &Arc<Packing>,
    ) -> Option<Self> {
        let tuning = query.options.tuning;
        if tree.bits() < tuning.least_bits_to_join
            || query.options.limit < tuning.least_limit_to_join
        {
            return None;
        }
        let live = packing.masks_of(&tree.space.store);
        let join = Join::new(&packing.network, &live)?;
        let pays = join.gain(&[(join.root(), 1)]) >= tuning.least_gain_to_join;
        pays.then(|| Self { join: join.into(), packing: packing.clone(), live })
    }

    /// Units that make up the whole count, unless a search with the `declared` symmetries would
    /// be faster. If classes are counted, this tells the `tally` what to divide by.
    pub(in crate::solver) fn first_units(
        &self,
        query: &Query,
        declared: Option<&Group>,
        tally: &mut Tally,
    ) -> Option<Vec<Unit>> {
        let (join, tuning) = (&self.join, query.options.tuning);
        let classes = declared.filter(|_| query.options.up_to_symmetry);
        if classes.is_some_and(|group| !burnside::applies(group, &self.packing)) {
            return None;
        }
        let cubes = match query.options.symmetry {
            true => join.orbit_cubes(tuning.join_limits),
            false => vec![(join.root(), 1)],
        };
        let order = declared.map_or(1, |group| group.members.len());
        if join.gain(&cubes) < tuning.least_gain_to_join * order as f64 {
            return None;
        }
        tally.group_order = classes.map(|_| order as u64);
        Some(self.units(cubes.into_iter().map(|(cube, factor)| (cube, factor.into())).collect()))
    }

    /// Adds what a count of classes needs beside that of the units.
    pub(in crate::solver) fn add_fixed_points(
        &self,
        query: &Query,
        classes: &Group,
        tally: &mut Tally,
    ) -> Result<(), Stopped> {
        tally.add(burnside::fixed_points(query, classes, &self.packing, &self.live)?, 1);
        Ok(())
    }

    /// Halves the largest unit until there are enough for so many parts, and puts the largest
    /// first. `None` if the units are not cubes.
    pub(in crate::solver) fn split(
        &self,
        query: &Query,
        units: &[Unit],
        parts: usize,
    ) -> Option<Vec<Unit>> {
        let wanted = (query.options.tuning.units_per_part * parts).min(MOST_UNITS).max(parts);
        // The bits of positive floats sort as the floats do.
        let sized = |cube, factor| (self.join.time(cube).to_bits(), cube, factor);
        let cubes = units.iter().map(|unit| Some(sized(self.cube_of(unit)?, unit.factor)));
        let (mut cuttable, mut cubes) = (cubes.collect::<Option<BinaryHeap<_>>>()?, Vec::new());
        while cuttable.len() + cubes.len() < wanted
            && let Some(largest @ (_, cube, factor)) = cuttable.pop()
        {
            match self.join.halves(cube) {
                Some(halves) => cuttable.extend(halves.map(|half| sized(half, factor))),
                None => cubes.push(largest),
            }
        }
        cuttable.extend(cubes);
        let cubes = cuttable.into_sorted_vec().into_iter().rev();
        Some(self.units(cubes.map(|(_, cube, factor)| (cube, factor)).collect()))
    }

    /// Units whose shares add up to 1, from cubes and their factors.
    fn units(&self, mut cubes: Vec<(Cube, u128)>) -> Vec<Unit> {
        cubes.retain(|&(cube, _)| self.join.time(cube) > 0.0);
        let total: f64 = cubes.iter().map(|&(cube, _)| self.join.time(cube)).sum();
        let unit = |&(cube, factor): &_| self.unit(cube, factor, self.join.time(cube) / total);
        cubes.iter().map(unit).collect()
    }

    pub(super) fn unit(&self, cube: Cube, factor: u128, share: f64) -> Unit {
        let path = self.join.excluded(cube).map(|position| !self.packing.fact(position));
        Unit { factor, ..Unit::whole().piece(path, share) }
    }

    /// The cube that has just the solutions of a unit, if they all count for its factor.
    pub(in crate::solver) fn cube_of(&self, unit: &Unit) -> Option<Cube> {
        let is_plain = unit.orbits.is_empty() && unit.bookmarks.is_empty();
        is_plain.then(|| self.join.cube_of(&self.packing.masks_under(&unit.path)))?
    }

    /// One for each of a question's threads.
    pub(in crate::solver) fn joiner(&self, query: &Query) -> Joiner {
        let (limits, threads) = (query.options.tuning.join_limits, query.options.threads);
        let cache = limits.cache * WHOLE_CACHES / threads.max(WHOLE_CACHES);
        Joiner::new(self.join.clone(), Limits { cache, ..limits }, query.options.simd)
    }
}
