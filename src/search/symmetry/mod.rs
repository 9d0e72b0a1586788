//! Declared symmetries: the group that they generate, and how it shortens a count.
//!
//! Take a fact `f`, whose images under the group are its orbit. Every fact of the orbit is in
//! equally many solutions, so search only with `f`, and let each solution count for the size of the
//! orbit divided by the number of its facts that the solution holds. Then forbid the whole orbit and
//! go on. Under `f`, do the same with the symmetries that leave `f` in place. Weights are exact
//! fractions, and only their total is whole.
//!
//! A count of classes searches the same units without weights, and keeps a solution if it is the least
//! of its class in the first unit that meets the class.

mod chain;
mod closure;
mod group;
mod sieve;

pub(crate) use chain::orbit_units;
pub(crate) use closure::Permutation;
pub(crate) use group::Group;
pub(crate) use sieve::Sieve;
