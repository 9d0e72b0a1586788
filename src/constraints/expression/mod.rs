//! Expressions that are not linear: what users write, before a model lowers it to rules.

mod operation;
mod operators;
#[cfg(test)]
mod tests;

pub(crate) use operation::Operation;
pub use operators::{if_then_else, lookup, max_of, min_of};
