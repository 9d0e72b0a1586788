//! Presolve that needs propagation, or that loses solutions. It serves the searches that learn.
//!
//! The model's own presolve keeps every solution, and runs before any rule is posted. These passes
//! run on a posted model, whichever front end stated it, and only for a question that has proved hard.
//! Probing and parities add what follows from the rules. Dominance and symmetry add what some
//! optimal solution keeps, so they are for an optimum or for one solution alone, and are left out
//! if the model has a user's propagator. Each pass has a budget that grows while it finds something.

mod dominance;
mod parities;
mod probing;
mod symmetry;

pub(crate) use dominance::dominated_values;
pub(crate) use parities::parity_consequences;
pub(crate) use probing::{grow_clique, probe};
pub(crate) use symmetry::symmetry_cuts;
