//! The first release cut a join into cubes: units whose paths rule out the facts on the wrong side
//! of some lines. Any engine can search those, but a join of them is a hundred times as fast.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::packed::{Ranking, Tile};
use crate::search::Unit;
use crate::solver::count::JoinPlan;

/// Replaces each unit that is a cube with the tiles that hold the same solutions.
pub(in crate::solver::work) fn tile_cubes(plan: &JoinPlan, units: &mut VecDeque<Unit>) {
    for unit in std::mem::take(units) {
        let Some(tiles) = tiles_of(plan, &unit) else {
            units.push_back(unit);
            continue;
        };
        let whole: f64 = tiles.iter().map(|tile| plan.join.time(tile)).sum();
        let share = |tile: &Tile| unit.share * plan.join.time(tile) / whole;
        units.extend(
            tiles.into_iter().map(|tile| Unit::of_tile(share(&tile), tile, unit.factor.clone())),
        );
    }
}

fn tiles_of(plan: &JoinPlan, unit: &Unit) -> Option<Vec<Tile>> {
    if unit.tile.is_some() || !unit.orbits.is_empty() || !unit.bookmarks.is_empty() {
        return None;
    }
    let (layout, masks) = (&plan.join.layout, plan.packing.masks_under(&unit.path));
    let is_left =
        |fact| plan.packing.position(fact).is_some_and(|(at, value)| masks[at] >> value & 1 == 1);
    let cube = layout.enclosing(&is_left);
    // The path must rule out no more than the cube does, within the layout or beside it.
    let ruled_out = layout.squares().iter().filter(|square| !is_left(square.fact)).count();
    let keeps_rest = plan.packing.vars.iter().enumerate().all(|(at, &id)| {
        plan.live[at] & !masks[at] == 0 || layout.squares().iter().any(|it| it.fact.0 == id)
    });
    if ruled_out != layout.excluded(cube).count() || !keeps_rest {
        return None;
    }
    Some(Arc::new(Ranking::with_images(layout.clone(), cube, &[])?).tiles().collect())
}
