//! Presolve: rewrites rules into leaner ones with the same solutions, before they are posted.
//!
//! Constants, aliases and equations of two variables become views, rules on one variable become
//! domains, and a hidden variable that only names a subexpression is folded into its use. No pass
//! loses a solution, and the work is a bounded number of sweeps over the rules.
//!
//! What may be removed depends on who can see it, so a [`Problem`] ends in one of two ways.
//!
//! - A user's model may be asked about any variable later, so `flat` keeps them all, each with
//!   its number. One that has become a view is tied to its root by an equation.
//! - A FlatZinc file says which variables are printed, searched on or optimised. `compact` makes
//!   a new model without the others, as far as it can.

// Only FlatZinc hides variables, and the core is built without it.
#![cfg_attr(not(feature = "flatzinc"), allow(dead_code, unused_imports))]

mod budgets;
mod compact;
mod counts;
mod distances;
mod exclusions;
mod flat;
mod flatten;
mod fold;
mod globals;
mod guarded;
mod passes;
mod problem;
mod rows;
mod settle;
mod tabulate;
#[cfg(test)]
mod tests;
mod usage;
mod variables;

pub(crate) use compact::{Compacted, Renaming};
pub(crate) use flat::Flat;
pub(crate) use flatten::push_flattened;
pub(crate) use passes::Passes;
pub(crate) use problem::{Entry, Problem};
