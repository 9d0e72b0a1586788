//! Lazy clause generation: propagation that can say afterwards why it made each change.
//!
//! A [`LazySpace`] runs the same propagators from the same queue as a plain space. It differs in
//! that its store records every change with its cause, and in that its clauses are over numbered
//! literals, so that they can be added and deleted in the middle of a search.

mod database;
mod literals;
mod premises;
mod space;

pub(crate) use literals::{Lit, Literals, Truth};
pub(crate) use premises::Premises;
pub(crate) use space::{LazyHalt, LazySpace};
