//! Conditions: comparisons and memberships, and any logic made of them.

mod form;
mod member;
mod operators;
mod parity;
mod post;
mod tabulate;
#[cfg(test)]
mod tests;

pub use form::Condition;
pub(crate) use form::{DEEPEST, Form};
pub use operators::{all_of, any_of};
