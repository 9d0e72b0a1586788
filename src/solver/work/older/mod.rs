//! All that the engine needs only to resume the work of earlier releases.
//!
//! The first release knew the values of a typed variable over integers by their positions. Such work is
//! translated for the search and back again for the caller, so it keeps its fingerprint and still
//! merges with the other parts of its split. It is refused where the positions changed its answer: if a
//! sum, an order, a table, an objective or a user's propagator could read them, or if it counts classes
//! and a list is not ascending. A model pays for this only when work is split or resumed.

mod cubes;
mod positions;
mod translation;

pub(super) use cubes::tile_cubes;
pub(super) use positions::ByPosition;
pub(super) use translation::Translation;
