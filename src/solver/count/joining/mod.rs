//! Counting by a [`Join`], where the model has two sides and that is predicted to pay.
//!
//! A cube becomes a unit whose path rules out the facts on the wrong side of its lines. So it is a
//! unit like any other: any engine can count it, and it is stored in the same words.

mod burnside;
mod units;
mod worker;

pub(in crate::solver) use units::{JoinPlan, Paths};
pub(in crate::solver) use worker::JoiningCounter;
