//! What never changes during a search: who watches what. Every copy of a space shares it.

use fixedbitset::FixedBitSet;

use super::cycles::Inequalities;
use super::disequalities::Disequalities;
use super::queue::{Queue, Watcher};
use super::{Event, Lists, RuleId};
use crate::store::Events;
use crate::var::{IntVar, VarId};

/// What the engine knows of a propagator.
#[derive(Clone, Copy, Debug)]
pub(crate) struct About {
    pub(crate) rule: RuleId,
    /// Its position among the kinds of rule, for statistics.
    pub(crate) kind: u16,
    /// It removes only what clauses, disequalities and other propagators would in the end.
    pub(crate) implied: bool,
    /// Some variable is in its scope twice.
    pub(crate) aliased: bool,
    /// A rough measure of one run, for deciding when to look at the clock.
    pub(crate) work: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Wiring {
    /// For each variable, one list for each [`Event`]. They are in an order that puts the
    /// watchers of any change to the bounds or the inside of a domain side by side.
    pub(super) watchers: Lists<Watcher>,
    pub(crate) about: Vec<About>,
    /// The propagators that have offered advice.
    pub(super) advisers: Vec<usize>,
    /// Each propagator's variables, without repeats or constants.
    pub(crate) scopes: Lists<VarId>,
    /// Each propagator's tags.
    pub(super) tags: Lists<u32>,
    pub(crate) disequalities: Disequalities,
    pub(super) inequalities: Inequalities,
    /// The sets of views that must all differ, however that is propagated.
    pub(crate) distinct: Lists<IntVar>,
    /// The rule behind each of those sets.
    pub(crate) distinct_rules: Vec<RuleId>,
    pub(crate) kinds: Vec<&'static str>,
    /// For each kind, about how many runs of a fast propagator one of its runs is worth.
    pub(super) run_costs: Vec<u64>,
}

impl Wiring {
    pub(super) const EVENTS: usize = 5;
    /// The kinds that the space runs itself.
    pub(super) const CLAUSE: usize = 0;
    pub(super) const DISEQUALITY: usize = 1;
    /// A propagator on more variables than this is not taken for a link of a chain.
    const WIDEST_LINK: usize = 16;

    pub(super) fn list(id: VarId, event: Event) -> usize {
        id.index() * Self::EVENTS + event as usize
    }

    #[inline(always)]
    pub(super) fn wake(&self, id: VarId, events: Events, queue: &mut Queue) {
        let (min, max) = (events.meets(Events::MIN), events.meets(Events::MAX));
        let any = Self::list(id, Event::Any);
        let first = any - usize::from(min | max) - usize::from(min);
        queue.wake(self.watchers.span(first..any + 1 + usize::from(max)));
        if events.meets(Events::FIXED) {
            queue.wake(&self.watchers[Self::list(id, Event::Fixed)]);
        }
    }

    /// The propagators that watch a variable; one may come more than once.
    pub(crate) fn watching(&self, id: VarId) -> impl Iterator<Item = usize> {
        let first = Self::list(id, Event::Fixed);
        let watchers = self.watchers.span(first..first + Self::EVENTS);
        watchers.iter().map(|watcher| watcher.propagator as usize)
    }

    /// The propagators in breadth-first order over the variables that they share. It does not pass
    /// through a wide one, which would enter each chain that it touches in the middle.
    pub(super) fn breadth_first(&self) -> Vec<usize> {
        let mut order = Vec::with_capacity(self.about.len());
        let mut listed = FixedBitSet::with_capacity(self.about.len());
        let mut crossed = FixedBitSet::with_capacity(self.watchers.len() / Self::EVENTS);
        for start in 0..self.about.len() {
            let mut next = order.len();
            order.extend((!listed.put(start)).then_some(start));
            while let Some(&propagator) = order.get(next) {
                let scope =
                    Some(&self.scopes[propagator]).filter(|scope| scope.len() <= Self::WIDEST_LINK);
                for &id in scope.into_iter().flatten().filter(|id| !crossed.put(id.index())) {
                    order.extend(self.watching(id).filter(|&other| !listed.put(other)));
                }
                next += 1;
            }
        }
        order
    }
}
