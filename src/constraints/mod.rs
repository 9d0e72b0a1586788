//! The constraints, one family a file: its rule as a plain struct, its propagators and its tests.
//!
//! `rule.rs` lists the families, and `constructors/` holds the public functions that make them.

mod all_different;
mod alternative;
mod arithmetic;
mod bin_packing;
mod circuit;
mod closure;
mod condition;
mod constraint;
mod constructors;
mod counting;
#[cfg(test)]
mod cross_checks;
mod cumulative;
mod custom;
mod disjunctive;
mod element;
mod exact_cover;
mod expression;
mod family;
mod guarded;
mod interval;
mod inverse;
mod linear;
mod no_overlap;
mod ordering;
mod regular;
mod reified;
mod routes;
mod rule;
mod sequence;
mod table;
mod toolkit;
mod tour_cost;

pub(crate) use all_different::*;
pub(crate) use alternative::*;
pub(crate) use arithmetic::*;
pub(crate) use bin_packing::*;
pub(crate) use circuit::*;
pub(crate) use closure::*;
pub use condition::*;
pub use constraint::Constraint;
pub(crate) use constraint::Operands;
pub use constructors::*;
pub(crate) use counting::*;
pub(crate) use cumulative::*;
pub(crate) use custom::CustomRule;
pub(crate) use disjunctive::*;
pub(crate) use element::*;
pub(crate) use exact_cover::*;
pub use expression::*;
pub(crate) use family::{Arguments, Family, Opaque};
pub(crate) use guarded::{GuardedRule, Row, Test};
pub use interval::{Interval, IntoTask};
pub(crate) use inverse::*;
pub use linear::*;
pub(crate) use no_overlap::*;
pub(crate) use ordering::*;
pub(crate) use regular::*;
pub(crate) use reified::{ReifiedRule, renumber};
pub(crate) use routes::*;
pub(crate) use rule::Rule;
use sequence::Sequence;
pub(crate) use table::*;
pub(crate) use tour_cost::*;
