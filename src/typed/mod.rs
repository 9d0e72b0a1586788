//! Variables over values of any type, which the engine sees as integers.

mod columns;
mod inspect;
mod variable;

pub(crate) use columns::{Column, Columns};
pub(crate) use inspect::{Integer, hash_of, integer_of};
pub use variable::{Var, Variable};
