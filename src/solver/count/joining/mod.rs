//! Counting by a [`Join`](crate::packed::Join), where the model has two sides and that is predicted
//! to pay.
//!
//! Each of its units holds a [`Tile`](crate::packed::Tile), which names the model's own facts and
//! all that it takes to read its ranks. So it means the same to any engine and any release.

mod burnside;
mod units;
mod worker;

pub(in crate::solver) use units::{JoinPlan, limits};
pub(in crate::solver) use worker::JoiningCounter;
