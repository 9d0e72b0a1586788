//! Runs a user's propagator on one assignment, with no search and no other rule.

use super::{Builder, Posting};
use crate::propagation::Context;
use crate::var::ModelId;

impl Builder {
    /// One in which each variable has its value.
    pub(crate) fn fixed_to(values: &[i64]) -> Self {
        let mut builder = Self::new(ModelId::ANY, Default::default(), Posting::Plain);
        values[1..].iter().for_each(|&value| _ = builder.int(value, value));
        builder
    }

    /// Whether each propagator that is posted gets through its first run.
    pub(crate) fn accepts(&mut self, post: impl FnOnce(&mut Self)) -> bool {
        let first = self.propagators.len();
        post(self);
        (first..self.propagators.len()).all(|at| {
            let (store, stop) = (&mut self.store, &mut self.stop);
            let context = &mut Context { store, tags: &mut self.tags[at].to_vec(), stop };
            self.propagators[at].run(context).is_ok()
        })
    }
}
