//! Holds a user's propagator to the variables that it has declared.

use std::sync::{Arc, OnceLock};

use super::Store;
use crate::var::{IntVar, VarId};

/// The variables that may be read and narrowed.
#[derive(Clone, Debug)]
pub(crate) struct Scope {
    /// In order.
    ids: Arc<[VarId]>,
    /// The first other one that was asked for.
    pub(crate) stray: OnceLock<VarId>,
}

impl Scope {
    pub(crate) fn new(views: &[IntVar]) -> Self {
        let mut ids: Vec<_> = views.iter().map(|view| view.id).chain([VarId::ZERO]).collect();
        ids.sort_unstable();
        ids.dedup();
        Self { ids: ids.into(), stray: OnceLock::new() }
    }

    #[cold]
    #[inline(never)]
    fn admit(&self, id: VarId) -> VarId {
        if self.ids.binary_search(&id).is_ok() {
            return id;
        }
        _ = self.stray.set(id);
        VarId::ZERO
    }
}

impl Store {
    /// The variable itself. While a user's propagator runs, one outside its scope is noted, and a
    /// constant takes its place for the rest of that run, which is void.
    #[inline(always)]
    pub(crate) fn in_scope(&self, id: VarId) -> VarId {
        self.scope.as_ref().map_or(id, |scope| scope.admit(id))
    }
}
