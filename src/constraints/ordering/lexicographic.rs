//! Dictionary order: domain consistent. Only the first pair that may differ is ever narrowed, and
//! a run looks beyond it only as far as pairs that can at best be equal.

use std::cmp::Ordering;
use std::sync::Arc;

use crate::constraints::toolkit::{push_values, settled};
use crate::propagation::{Context, Event, Priority, Propagated, Propagator, Remainder, Setup};
use crate::store::{Cell, Conflict, Store};
use crate::var::IntVar;

#[derive(Clone)]
pub(super) struct Lexicographic {
    pairs: Arc<[(IntVar, IntVar)]>,
    /// Whether it is broken when every pair is equal.
    strict: bool,
    /// The pairs before this one are fixed and equal.
    first: Cell,
}

impl Lexicographic {
    pub(super) fn new(pairs: impl Iterator<Item = (IntVar, IntVar)>, strict: bool) -> Self {
        Self { pairs: pairs.filter(|(x, y)| x != y).collect(), strict, first: Cell::default() }
    }

    /// Whether the pairs from `start` on would break the order, if it were left to them.
    fn is_lost_from(&self, store: &Store, start: usize) -> bool {
        let mut at_best = self.pairs[start..].iter().map(|&(x, y)| store.min(x).cmp(&store.max(y)));
        at_best.find(|order| order.is_ne()).map_or(self.strict, Ordering::is_gt)
    }
}

impl Propagator for Lexicographic {
    fn setup(&mut self, setup: &mut Setup) {
        for &(x, y) in self.pairs.iter() {
            setup.watch(x, Event::Min);
            setup.watch(y, Event::Max);
        }
        self.first = setup.cell(0);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let start = context.get(self.first) as usize;
        for (at, &(x, y)) in self.pairs.iter().enumerate().skip(start) {
            let may_differ = context.min(x) < context.max(y);
            let gap = i128::from(may_differ && self.is_lost_from(context, at + 1));
            context.set_max(x, i128::from(context.max(y)) - gap)?;
            context.set_min(y, i128::from(context.min(x)) + gap)?;
            if may_differ {
                if at != start {
                    context.set(self.first, at as u64);
                }
                return settled(context.max(x) < context.min(y));
            }
        }
        if self.strict { context.fail() } else { Ok(Propagated::Entailed) }
    }

    fn priority(&self) -> Priority {
        Priority::Fast
    }

    fn remainder(&self, store: &Store, remainder: &mut Remainder) -> bool {
        let first = store.get(self.first);
        remainder.push(first);
        push_values(
            store,
            self.pairs[first as usize..].iter().flat_map(|&(x, y)| [x, y]),
            remainder,
        )
    }
}
