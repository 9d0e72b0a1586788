//! Scratch space that the copies of a propagator share where it is large.

use std::sync::{Arc, Mutex, PoisonError};

use crate::propagation::Context;
use crate::store::{Conflict, Store};
use crate::var::IntVar;

/// Space for one run over a graph, in which no run leaves anything that the next needs.
///
/// Each copy keeps its own for small graphs. For a large one it borrows from a few that all copies
/// share, and waits if all are in use, so that memory does not grow with the threads.
#[derive(Clone)]
pub(crate) struct Workspace<T> {
    own: T,
    shared: Arc<[Mutex<T>]>,
}

impl<T: Clone> Workspace<T> {
    /// The most arcs for which a copy uses its own space, which then takes a few megabytes.
    const MOST_OWN_ARCS: usize = 1 << 16;
    /// The arcs in all the shared spaces together. More would let more threads run at once on a
    /// huge graph, at up to 100 bytes for each.
    const SHARED_ARCS: usize = 1 << 22;

    /// Space for the graph of these `successors`, each a clone of `empty` at first.
    pub(crate) fn new(empty: T, store: &Store, successors: &[IntVar]) -> Self {
        let most_arcs = arc_count(store, successors);
        let is_large = most_arcs > Self::MOST_OWN_ARCS;
        let spaces = if is_large { Self::SHARED_ARCS.div_ceil(most_arcs) } else { 0 };
        Self { shared: (0..spaces).map(|_| Mutex::new(empty.clone())).collect(), own: empty }
    }

    /// Lends space for the graph that the `successors` have left.
    #[inline]
    pub(crate) fn lend(
        &mut self,
        context: &mut Context,
        successors: &[IntVar],
        work: impl FnOnce(&mut Context, &mut T) -> Result<(), Conflict>,
    ) -> Result<(), Conflict> {
        let mut borrowed = None;
        if !self.shared.is_empty() && arc_count(context, successors) > Self::MOST_OWN_ARCS {
            let idle = self.shared.iter().find_map(|space| space.try_lock().ok());
            let wait = || self.shared[0].lock().unwrap_or_else(PoisonError::into_inner);
            borrowed = Some(idle.unwrap_or_else(wait));
            // A stop may have come during the wait.
            context.check_limits(Self::MOST_OWN_ARCS)?;
        }
        work(context, borrowed.as_deref_mut().unwrap_or(&mut self.own))
    }
}

fn arc_count(store: &Store, successors: &[IntVar]) -> usize {
    successors.iter().map(|&var| (store.size(var) as usize).min(successors.len())).sum()
}
