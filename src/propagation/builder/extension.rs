//! Posts more rules to a space that is already being searched.

use std::mem::swap;
use std::sync::Arc;

use super::{Builder, Posting};
use crate::propagation::{Effort, Lists, NO_RULE, RecordingSpace, Wiring};
use crate::var::ModelId;

impl Builder {
    /// Lends a builder the parts of a space that learns, at its fixpoint on level 0, and queues what
    /// is posted. That may be sums and clauses over plain variables. Returns `None` if it fails.
    /// It costs a step for each watch in the space.
    pub(in crate::propagation) fn extend<T>(
        space: &mut RecordingSpace,
        post: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let mut builder = Self::new(ModelId::ANY, Default::default(), Posting::Learning);
        let first = space.wiring.about.len();
        builder.trade_parts(space);
        builder.begin_rule(NO_RULE, "linear");
        let result = post(&mut builder);
        builder.trade_parts(space);
        let wiring = Arc::make_mut(&mut space.wiring);
        let old = wiring
            .watchers
            .iter()
            .enumerate()
            .flat_map(|(list, all)| all.iter().map(move |&watcher| (list, watcher)));
        wiring.watchers = Lists::grouped(
            space.store.len() * Wiring::EVENTS,
            old.chain(builder.watchers.iter().copied()),
        );
        space.efforts.resize(wiring.kinds.len(), Effort::default());
        wiring.run_costs.resize(wiring.kinds.len(), 1);
        space.propagators.extend(builder.propagators);
        (first..space.wiring.about.len()).for_each(|propagator| space.schedule(propagator));
        // A rule that is refused has been left out, which loses no solution.
        (!builder.failed).then_some(result)
    }

    fn trade_parts(&mut self, space: &mut RecordingSpace) {
        let wiring = Arc::make_mut(&mut space.wiring);
        swap(&mut self.store, &mut space.store);
        swap(&mut self.clauses, &mut space.clauses);
        swap(&mut self.queue, &mut space.queue);
        swap(&mut self.about, &mut wiring.about);
        swap(&mut self.scopes, &mut wiring.scopes);
        swap(&mut self.tags, &mut wiring.tags);
        swap(&mut self.inequalities, &mut wiring.inequalities);
        swap(&mut self.kinds, &mut wiring.kinds);
    }
}
