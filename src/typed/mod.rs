//! Variables over values of any type, which the engine sees as integers.

mod columns;
mod integer;
mod variable;

pub(crate) use columns::{Column, Columns};
pub(crate) use integer::{Integer, integer_of};
pub use variable::{Var, Variable};
