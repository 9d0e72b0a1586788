//! A model's symmetries, declared or found, and how they shorten a count.
//!
//! The rules are drawn as a graph, whose automorphisms are symmetries. A group of them cuts a search
//! into units, or picks one solution from each class.

mod cutting;
mod drawing;
mod formulas;
mod group;
mod sieve;

pub(crate) use cutting::{Cutting, orbit_units};
pub(crate) use drawing::{Drawing, Freedom};
pub(crate) use group::Group;
pub(crate) use sieve::Sieve;
