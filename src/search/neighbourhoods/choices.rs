//! Neighbourhoods for any model: some of the variables from which the others follow are set free.

use fixedbitset::FixedBitSet;

use crate::fact::{Fact, Relation};
use crate::propagation::Stopped;
use crate::search::branching::is_range;
use crate::search::tree::{Graph, Tree};
use crate::sorting::Arrange;
use crate::var::VarId;

#[derive(Clone, Copy)]
pub(super) enum Pattern {
    Scattered,
    /// Runs of variables that were made one after another, such as rows of a matrix.
    Runs,
    /// Variables that share rules.
    Linked,
    /// Variables with values near each other, such as the items in a few bins.
    Alike,
}

impl Pattern {
    pub(super) const ALL: [Self; 4] = [Self::Scattered, Self::Runs, Self::Linked, Self::Alike];
}

/// How many of `total` a neighbourhood of this size sets free. One alone can seldom change.
pub(super) fn part(size: f64, total: usize) -> usize {
    ((size * total as f64) as usize).max(2).min(total)
}

#[derive(Default)]
pub(super) struct Choices {
    graph: Option<Graph>,
    /// Variables from whose values the others follow.
    primary: Vec<VarId>,
    tries: u64,
}

impl Choices {
    /// Finding the primary variables costs a whole descent, so it is done once in this many tries.
    const TRIES_PER_REPLAY: u64 = 256;
    /// The rules followed for each linked variable that is wanted, since most lead back into the set.
    const LINKS_PER_VARIABLE: usize = 8;

    /// The variables that keep their values.
    pub(super) fn kept(
        &mut self,
        tree: &mut Tree,
        pattern: Pattern,
        size: f64,
        values: &[i64],
    ) -> Result<Vec<VarId>, Stopped> {
        if self.tries.is_multiple_of(Self::TRIES_PER_REPLAY) {
            self.find_primary(tree, values)?;
        }
        self.tries += 1;
        tree.rewind();
        let (total, mut order, random) =
            (self.primary.len(), self.primary.clone(), &mut tree.chooser.random);
        let count = part(size, total);
        match pattern {
            _ if total == 0 => {}
            Pattern::Scattered => random.shuffle(&mut order),
            Pattern::Runs => {
                let runs = 1 + random.index(3);
                for run in 0..runs {
                    let rest = &mut order[run * count / runs..];
                    rest.rotate_left(random.index(rest.len()));
                }
            }
            Pattern::Alike => {
                random.shuffle(&mut order);
                let pivots =
                    [order[0], order[random.index(2) % total]].map(|id| values[id.index()]);
                order.arrange_by_key(|id| {
                    pivots.map(|pivot| pivot.abs_diff(values[id.index()])).into_iter().min()
                });
            }
            Pattern::Linked => {
                random.shuffle(&mut order);
                let linked = self.linked_to(tree, order[0], count);
                order.arrange_by_key(|id| !linked.contains(id.index()));
            }
        }
        Ok(order.split_off(count))
    }

    /// Replays a solution, and keeps the variables that it had to set. Long ranges come last, and
    /// are left out if there are choices enough: with those kept, times can still shift.
    fn find_primary(&mut self, tree: &mut Tree, values: &[i64]) -> Result<(), Stopped> {
        tree.bound = Fact::TRUE;
        tree.begin(&[]);
        let vars = tree.chooser.decision_variables(&tree.space.store).into_iter();
        let (ranges, choices): (Vec<_>, Vec<_>) = vars
            .filter(|id| id.index() < values.len())
            .partition(|&id| is_range(tree.space.store.domain(id)));
        self.primary.clear();
        for vars in [&choices, &ranges] {
            for &id in vars {
                if !tree.space.store.domain(id).is_fixed() {
                    self.primary.push(id);
                    tree.impose([Fact::raw(id, Relation::Equal, values[id.index()])]);
                    tree.visit(&mut ())?;
                }
            }
            if self.primary.len() >= ranges.len() {
                break;
            }
        }
        Ok(())
    }

    /// Grows a set from one variable, a random rule at a time, until it has `count` primary ones.
    fn linked_to(&mut self, tree: &mut Tree, origin: VarId, count: usize) -> FixedBitSet {
        let (space, random) = (&tree.space, &mut tree.chooser.random);
        let graph = self.graph.get_or_insert_with(|| Graph::new(space));
        let mut is_primary = FixedBitSet::with_capacity(space.store.len());
        is_primary.extend(self.primary.iter().map(|id| id.index()));
        let mut linked = FixedBitSet::with_capacity(space.store.len());
        let (mut members, mut found) = (vec![origin], 0);
        for _ in 0..Self::LINKS_PER_VARIABLE * count {
            let from = members[random.index(members.len())];
            let link = graph.links(space, from).nth(random.index(graph.links(space, from).count()));
            let Some(link) = link.filter(|_| found < count) else { break };
            link.follow(space, |id| {
                if !linked.put(id.index()) {
                    members.push(id);
                    found += usize::from(is_primary[id.index()]);
                }
            });
        }
        linked
    }
}
