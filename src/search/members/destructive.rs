//! A *destructive bound*: the least cost that propagation alone does not refute, found by bisection.
//!
//! A resource's rules see its load only against a deadline, so they raise no bound until one is
//! supposed. Under one, edge finding gives at least the bound of a schedule whose tasks may be split.

use crate::fact::Fact;
use crate::propagation::Stopped;
use crate::search::member::Feedback;
use crate::search::{Incumbent, Member, Readout, Tree, Turn};

pub(crate) struct DestructiveSearch {
    tree: Tree,
    readout: Readout,
    /// No solution costs less than the first, and a limit of the second has not been refuted.
    range: (i64, i64),
}

impl DestructiveSearch {
    /// It has some twenty propagations to do in all, but each may take as long as a short search.
    const SHARE: f64 = 0.5;

    pub(crate) fn new(tree: Tree, readout: Readout) -> Self {
        Self { range: tree.space.store.bounds(readout.cost), tree, readout }
    }
}

impl Member for DestructiveSearch {
    fn run(&mut self, _: u64, incumbent: &Incumbent) -> Result<Turn, Stopped> {
        let (low, high) = &mut self.range;
        *low = incumbent.bound().map_or(*low, |bound| bound.max(*low));
        *high = incumbent.best().map_or(*high, |best| best.cost.min(*high));
        if low < high {
            let limit = low.wrapping_add_unsigned(high.abs_diff(*low) / 2);
            self.tree.begin(&[Fact::at_most(self.readout.cost, limit)]);
            if self.tree.visit(&mut ())? {
                *high = limit;
            } else {
                *low = limit + 1;
                incumbent.raise_bound(*low);
            }
        }
        Ok(Turn::Paused)
    }

    measured_by!(tree);

    fn is_retired(&self) -> bool {
        self.range.0 >= self.range.1
    }

    fn share(&mut self, feedback: Feedback) -> Result<f64, Stopped> {
        Ok(if feedback.best.is_some() { Self::SHARE } else { 0.0 })
    }
}
