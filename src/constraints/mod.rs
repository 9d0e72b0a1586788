//! The constraints, one family a file: its constructors, its propagators and its tests.

mod all_different;
mod arithmetic;
mod bin_packing;
mod circuit;
mod closure;
mod condition;
mod constraint;
mod counting;
#[cfg(test)]
mod cross_checks;
mod cumulative;
mod disjunctive;
mod element;
mod exact_cover;
mod inverse;
mod linear;
mod no_overlap;
mod ordering;
mod regular;
mod table;
mod toolkit;
mod tour_cost;

pub use all_different::*;
pub use arithmetic::*;
pub use bin_packing::*;
pub use circuit::*;
pub use closure::*;
pub use condition::*;
pub use constraint::Constraint;
pub(crate) use constraint::{Arguments, Post};
pub use counting::*;
pub use cumulative::*;
pub use disjunctive::*;
pub use element::*;
pub use exact_cover::*;
pub use inverse::*;
pub use linear::*;
pub use no_overlap::*;
pub use ordering::*;
pub use regular::*;
pub use table::*;
pub use tour_cost::*;
