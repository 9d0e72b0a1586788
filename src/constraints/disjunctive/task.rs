//! A task on a machine that does one at a time.

use std::sync::Arc;

use crate::fact::Fact;
use crate::var::IntVar;

/// The time that must pass between the end of each task and the start of each later one.
pub(crate) type Setups = Arc<Vec<Vec<i64>>>;

#[derive(Clone, Copy)]
pub(crate) struct Task {
    pub(crate) start: IntVar,
    pub(crate) duration: IntVar,
    pub(crate) present: Fact,
}
