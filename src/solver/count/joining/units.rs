//! Decides whether a count is joined, and turns cubes into units and back.

use std::collections::BinaryHeap;
use std::sync::Arc;

use super::burnside;
use crate::count::Count;
use crate::fact::Fact;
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

/// The paths of some units, kept as cubes until they are needed. That takes 16 bytes for each,
/// where the facts take thousands.
#[derive(Clone)]
pub(in crate::solver) struct Paths {
    join: Arc<Join>,
    packing: Arc<Packing>,
    cubes: Vec<Cube>,
}

impl Paths {
    /// Those at some positions.
    pub(in crate::solver) fn select(&self, positions: &[usize]) -> Self {
        let cubes = positions.iter().map(|&at| self.cubes[at]).collect();
        Self { join: self.join.clone(), packing: self.packing.clone(), cubes }
    }

    /// The unit at a position, with its path.
    pub(in crate::solver) fn complete(&self, at: usize, unit: &Unit) -> Unit {
        unit.piece(path(&self.join, &self.packing, self.cubes[at]), unit.share)
    }
}

impl std::fmt::Debug for Paths {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.cubes.fmt(f)
    }
}

fn path(join: &Join, packing: &Packing, cube: Cube) -> impl Iterator<Item = Fact> {
    join.excluded(cube).map(|position| !packing.fact(position))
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
        let order = declared.map_or(1.0, |group| group.order().to_f64());
        if join.gain(&cubes) < tuning.least_gain_to_join * order {
            return None;
        }
        tally.group_order = classes.map(|_| order as u64);
        let (units, paths) =
            self.units(cubes.iter().map(|&(it, factor)| (it, u128::from(factor).into())));
        Some(units.iter().enumerate().map(|(at, unit)| paths.complete(at, unit)).collect())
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
    /// first. Their paths are left apart. `None` if the units are not cubes.
    pub(in crate::solver) fn split(
        &self,
        query: &Query,
        units: &[Unit],
        parts: usize,
    ) -> Option<(Vec<Unit>, Paths)> {
        let wanted = (query.options.tuning.units_per_part * parts).min(MOST_UNITS).max(parts);
        // The bits of positive floats sort as the floats do.
        let sized = |cube, factor| (self.join.time(cube).to_bits(), cube, factor);
        let cubes = units.iter().map(|unit| Some(sized(self.cube_of(unit)?, unit.factor.clone())));
        let (mut cuttable, mut cubes) = (cubes.collect::<Option<BinaryHeap<_>>>()?, Vec::new());
        while cuttable.len() + cubes.len() < wanted
            && let Some((time, cube, factor)) = cuttable.pop()
        {
            match self.join.halves(cube) {
                Some(halves) => cuttable.extend(halves.map(|half| sized(half, factor.clone()))),
                None => cubes.push((time, cube, factor)),
            }
        }
        cuttable.extend(cubes);
        let cubes = cuttable.into_sorted_vec().into_iter().rev();
        Some(self.units(cubes.map(|(_, cube, factor)| (cube, factor))))
    }

    /// Units whose shares add up to 1, and their paths, from cubes and their factors.
    fn units(&self, cubes: impl Iterator<Item = (Cube, Count)>) -> (Vec<Unit>, Paths) {
        let unit =
            |(cube, factor)| (Unit { factor, share: self.join.time(cube), ..Unit::whole() }, cube);
        let (mut units, cubes): (Vec<_>, _) = cubes.map(unit).filter(|it| it.0.share > 0.0).unzip();
        let total: f64 = units.iter().map(|unit| unit.share).sum();
        units.iter_mut().for_each(|unit| unit.share /= total);
        (units, Paths { join: self.join.clone(), packing: self.packing.clone(), cubes })
    }

    pub(super) fn unit(&self, cube: Cube, factor: Count, share: f64) -> Unit {
        Unit { factor, ..Unit::whole().piece(path(&self.join, &self.packing, cube), share) }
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
