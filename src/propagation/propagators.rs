//! A space's propagators. A copy of the space clones each one only when it first runs, so that a
//! question starts quickly, and can be stopped, however large the model is.

use std::sync::Arc;

use super::propagator::AnyPropagator;

#[derive(Clone)]
pub(super) struct Propagators {
    /// As they were when they were shared.
    shared: Arc<Vec<Box<dyn AnyPropagator>>>,
    /// Those that have run since.
    own: Vec<Option<Box<dyn AnyPropagator>>>,
}

impl Propagators {
    pub(super) fn new(all: Vec<Box<dyn AnyPropagator>>) -> Self {
        Self { shared: Arc::default(), own: all.into_iter().map(Some).collect() }
    }

    #[inline(always)]
    pub(super) fn own(&mut self, at: usize) -> &mut dyn AnyPropagator {
        &mut **self.own[at].get_or_insert_with(|| self.shared[at].clone())
    }

    #[inline]
    pub(super) fn get(&self, at: usize) -> &dyn AnyPropagator {
        &**self.own[at].as_ref().unwrap_or_else(|| &self.shared[at])
    }

    pub(super) fn extend(&mut self, more: Vec<Box<dyn AnyPropagator>>) {
        self.own.extend(more.into_iter().map(Some));
    }

    /// Hands all of them over to the copies that will be made.
    pub(super) fn share(&mut self) {
        let latest = |(at, own): (usize, &mut Option<_>)| {
            own.take().unwrap_or_else(|| self.shared[at].clone())
        };
        self.shared = Arc::new(self.own.iter_mut().enumerate().map(latest).collect());
    }
}
