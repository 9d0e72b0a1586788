//! A generic constraint solver.

mod constraints;
mod error;
mod fact;
mod model;
mod packed;
mod propagation;
mod random;
mod search;
mod solver;
mod store;
pub mod testing;
mod typed;
mod var;

pub use constraints::*;
pub use error::Error;
pub use fact::{Fact, Relation};
pub use model::{Brancher, Model, Node, Order, Solution, ValueOrder, VariableOrder};
pub use propagation::{CancelToken, Context, Event, Priority, Propagated, Propagator, Setup};
pub use search::Restarts;
pub use solver::{
    Action, Engine, Estimate, Explanation, Goal, Guess, Observation, Outcome, Progress, Removal,
    RuleLabel, RuleStatistics, Solutions, Solver, Statistics, Status, Uniqueness, Verdict, Work,
};
pub use store::{Cell, Cells, Conflict, Store};
pub use typed::{Var, Variable};
pub use var::{BoolVar, IntVar};
