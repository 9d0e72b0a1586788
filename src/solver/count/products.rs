//! The arithmetic along a counter's path: the factors that hold on each level, and the independent
//! components that are being counted. It is all data, so a count can be paused and saved inside a
//! component.

use super::Tally;
use crate::count::Count;
use crate::fact::Fact;
use crate::search::{Anchor, Bookmark, Pending, Stopped, Tree, Unit};
use crate::sorting::Arrange;

/// What a solution counts for, from a level of the trail on.
struct Factor {
    value: Count,
    level: usize,
}

/// An independent component that is being counted.
struct Component {
    /// The node at which it was found.
    mark: Anchor,
    /// Its solutions so far.
    found: Count,
    /// One of them.
    facts: Vec<Fact>,
}

#[derive(Default)]
pub(super) struct Products {
    /// What has not been handed in.
    pub(super) tally: Tally,
    /// The numerators that have gone to the tally since the unit began.
    found: Count,
    /// By level.
    factors: Vec<Factor>,
    /// Each lies within the one before.
    components: Vec<Component>,
}

impl Products {
    /// Begins a unit, where its search was left.
    pub(super) fn begin(&mut self, tree: &mut Tree, unit: &Unit) -> Result<(), Stopped> {
        self.found = Count::ZERO;
        self.factors.clear();
        self.components.clear();
        tree.retrace(unit, |tree, bookmark| {
            self.set_factor(tree, bookmark.factor.clone());
            if let Pending::Multiply { found, facts } = &bookmark.pending {
                self.begin_component(tree, facts.clone(), found.clone());
            }
        })?;
        self.set_factor(tree, unit.factor.clone());
        Ok(())
    }

    fn set_factor(&mut self, tree: &Tree, value: Count) {
        let level = tree.space.store.level();
        self.factors.pop_if(|factor| factor.level == level);
        self.factors.push(Factor { value, level });
    }

    fn factor_on(&self, level: usize) -> Count {
        let above = self.factors.partition_point(|factor| factor.level <= level);
        self.factors[..above].last().map_or(Count::ONE, |factor| factor.value.clone())
    }

    /// What a solution of the current node counts for.
    pub(super) fn factor(&self) -> &Count {
        self.factors.last().map_or(&Count::ONE, |factor| &factor.value)
    }

    /// The running total of the current component, or else of the unit.
    #[inline]
    pub(super) fn found(&self) -> &Count {
        self.components.last().map_or(&self.found, |component| &component.found)
    }

    /// The steps that the search must not take back until the current component is counted.
    #[inline]
    pub(super) fn floor(&self) -> usize {
        self.components.last().map_or(0, |component| component.mark.steps)
    }

    /// As [`Tree::find_node`]. A component is set aside when it is exhausted or has reached the
    /// `limit`.
    #[inline]
    pub(super) fn find_node(&mut self, tree: &mut Tree, limit: u128) -> bool {
        let has_node = tree.find_node(self.floor());
        let counted =
            self.components.pop_if(|component| !has_node || component.found.reaches(limit));
        counted.iter().for_each(|component| tree.unnest(component.mark));
        let level = tree.space.store.level();
        while self.factors.pop_if(|factor| factor.level > level).is_some() {}
        let Some(component) = counted else { return has_node };
        self.set_aside(tree, component.facts, &component.found);
        true
    }

    /// Counts solutions of the current node. Within a component there are no orbits, and so no divisor.
    #[inline]
    pub(super) fn record(&mut self, solutions: &Count, divisor: u64) {
        let weighted = solutions * self.factor();
        match self.components.last_mut() {
            Some(component) => component.found += &weighted,
            None => {
                self.found += &weighted;
                self.tally.add(weighted, divisor);
            }
        }
    }

    /// Goes on to count a component of the current node, of which `facts` are a solution.
    pub(super) fn begin_component(&mut self, tree: &mut Tree, facts: Vec<Fact>, found: Count) {
        self.components.push(Component { mark: tree.nest([]).1, found, facts });
        self.set_factor(tree, Count::ONE);
        tree.share = 0.0;
    }

    /// Fixes a component that has `ways` solutions to one of them.
    pub(super) fn set_aside(&mut self, tree: &mut Tree, facts: Vec<Fact>, ways: &Count) {
        self.set_factor(tree, self.factor() * ways);
        tree.impose(facts);
    }

    /// The share of the whole search that waits for the components to be counted.
    pub(super) fn share_waiting(&self) -> f64 {
        self.components.iter().map(|component| component.mark.share).sum()
    }

    /// As [`Tree::donate`]. A component's count is needed in one place, so none of it is given away.
    pub(super) fn donate(&self, tree: &mut Tree, unit: &Unit) -> Option<Unit> {
        let steps = self.components.first().map_or(usize::MAX, |component| component.mark.steps);
        tree.donate(unit, steps, |level| self.factor_on(level))
    }

    /// As [`Tree::rest`], with the components.
    pub(super) fn rest(&self, tree: &Tree, unit: &Unit) -> Unit {
        let mut rest = tree.rest(unit, |level| self.factor_on(level));
        let components = self.components.iter().map(|Component { mark, found, facts }| Bookmark {
            at: mark.steps,
            factor: self.factor_on(mark.level),
            share: mark.share,
            pending: Pending::Multiply { found: found.clone(), facts: facts.clone() },
        });
        rest.bookmarks.splice(0..0, components);
        rest.bookmarks.arrange_by_key(|bookmark| bookmark.at);
        rest
    }
}
