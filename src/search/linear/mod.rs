//! A model's rules as linear inequalities, as far as they can be written so.
//!
//! The columns are variables, and facts as 0 or 1. Every solution keeps every inequality, but the
//! inequalities may allow more: a rule that has no good linear form is left out.

mod column;
mod expression;
mod links;
mod objective;
mod rules;
mod system;

pub(crate) use column::Column;
pub(crate) use expression::Expression;
pub(crate) use objective::Objective;
pub(crate) use system::{Inequality, System};
