//! What lets a count remember: an order that keeps the frontier narrow, a key for what is left at a
//! node, and a table from keys to counts.
//!
//! Two nodes with the same key have the same open variables with the same domains, and each rule
//! asks the same of them, so they have the same count. In a narrow order the keys are few, and a
//! depth-first search that looks each one up is the dynamic programme of the problem.

mod hypergraph;
mod key;
mod order;
mod renaming;
mod table;

pub(crate) use key::Frontier;
pub(crate) use table::{Cache, Subtree};
