//! Decides whether a count is joined, and cuts the join into units.

use std::collections::BinaryHeap;
use std::sync::Arc;

use super::burnside;
use crate::count::Count;
use crate::packed::{Join, Layout, Limits, Packing, Tile};
use crate::search::{Group, Stopped, Tree, Unit};
use crate::solver::Query;
use crate::solver::count::Tally;
use crate::sorting::Arrange;

/// A split makes at least this many units for each part, though their lists then take more time.
const LEAST_UNITS_PER_PART: usize = 3;
/// It makes no more than this, unless it has more parts, so that it takes a few seconds.
const MOST_UNITS: usize = 1 << 18;

pub(in crate::solver) struct JoinPlan {
    pub(in crate::solver) join: Join,
    pub(in crate::solver) packing: Arc<Packing>,
    /// The values that the givens leave.
    pub(in crate::solver) live: Vec<u64>,
}

/// Those of each of a question's threads, which share the memory of its cache.
pub(in crate::solver) fn limits(query: &Query) -> Limits {
    (query.options.tuning.join_limits)(query.options.cache_bytes / query.options.threads)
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
        // Stored work names the facts of a layout, and may name only the model's own variables.
        let is_stated = |layout: &Layout| {
            layout
                .squares()
                .iter()
                .all(|square| square.fact.0.index() < query.statement.domains.len())
        };
        let layout = Layout::find(packing, &live).filter(is_stated)?;
        let join = Join::new(layout.into(), packing, &live)?;
        let pays = join.gain(&join.tiles(false)) >= tuning.least_gain_to_join;
        pays.then(|| Self { join, packing: packing.clone(), live })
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
        let tiles = join.tiles(query.options.symmetry);
        let order = declared.map_or(1.0, |group| group.order().to_f64());
        if join.gain(&tiles) < tuning.least_gain_to_join * order {
            return None;
        }
        tally.group_order = classes.map(|_| order as u64);
        Some(self.units(tiles))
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

    /// Halves the largest of the [first units](Self::first_units) until there are enough for so many
    /// parts. `None` if they are not tiles.
    pub(in crate::solver) fn split(
        &self,
        query: &Query,
        units: &[Unit],
        parts: usize,
    ) -> Option<Vec<Unit>> {
        let wanted = (query.options.tuning.units_per_part * parts).min(MOST_UNITS).max(parts);
        let tiles = units.iter().map(|unit| unit.tile.as_deref().cloned());
        let (join, mut tiles) = (&self.join, tiles.collect::<Option<Vec<Tile>>>()?);
        let whole: f64 = tiles.iter().map(|tile| join.time(tile)).sum();
        let large = (whole / (LEAST_UNITS_PER_PART * parts) as f64).to_bits();
        // The bits of positive floats sort as the floats do.
        let sized = |tiles: &[Tile], at: usize| (join.time(&tiles[at]).to_bits(), at);
        let mut cuttable: BinaryHeap<_> = (0..tiles.len()).map(|at| sized(&tiles, at)).collect();
        while tiles.len() < wanted
            && let Some((size, at)) = cuttable.pop()
        {
            let halves = if size > large { Join::halves } else { Join::cheap_halves };
            if let Some([first, second]) = halves(join, &tiles[at]) {
                tiles[at] = first;
                tiles.push(second);
                cuttable.extend([at, tiles.len() - 1].map(|at| sized(&tiles, at)));
            }
        }
        Some(self.units(tiles))
    }

    /// Units whose shares add up to 1, the largest first.
    fn units(&self, tiles: Vec<Tile>) -> Vec<Unit> {
        let unit = |tile| Unit::of_tile(self.join.time(&tile), tile, Count::ONE);
        let mut units: Vec<Unit> = tiles.into_iter().map(unit).collect();
        let total: f64 = units.iter().map(|unit| unit.share).sum();
        units.iter_mut().for_each(|unit| unit.share /= total);
        units.arrange_by(|a, b| b.share.total_cmp(&a.share));
        units
    }
}
