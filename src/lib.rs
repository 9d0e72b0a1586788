//! A generic constraint solver.

mod constraints;
mod error;
mod fact;
mod packed;
mod propagation;
mod random;
mod store;
pub mod testing;
mod var;

pub use constraints::*;
pub use error::Error;
pub use fact::{Fact, Relation};
pub use propagation::{CancelToken, Context, Event, Priority, Propagated, Propagator, Setup};
pub use store::{Cell, Cells, Conflict, Store};
pub use var::{BoolVar, IntVar};
