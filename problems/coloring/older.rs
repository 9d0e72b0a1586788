//! The search for the fewest colours as the checkpoints of earlier releases know it.

use csp::{IntVar, Model};

use super::{Map, colours_enough};

/// Each vertex of the largest clique has an unused variable, and its fixed one comes after the others.
pub(super) fn state(map: &Map, model: &mut Model) -> Vec<IntVar> {
    let (enough, vertices) = (colours_enough(&map.graph), 0..map.graph.neighbours.len());
    let mut colours: Vec<_> =
        vertices.map(|vertex| map.free_colour(model, vertex, enough)).collect();
    for (&vertex, colour) in map.cliques[0].iter().zip(1..) {
        colours[vertex] = model.int(colour..=colour);
    }
    map.use_fewest(model, &colours, enough);
    map.neighbours_differ(model, &colours);
    colours
}
