//! A task on a cumulative resource.

use crate::store::Store;
use crate::var::IntVar;

#[derive(Clone, Copy)]
pub(crate) struct Task {
    pub(crate) start: IntVar,
    pub(crate) duration: IntVar,
    pub(crate) demand: IntVar,
    /// The least demand above zero that it was posted with.
    pub(crate) least_use: i64,
}

impl Task {
    pub(super) fn may_use(&self, store: &Store) -> bool {
        store.max(self.duration) > 0 && store.max(self.demand) > 0
    }
}
