//! Chooses the neighbourhoods of large-neighbourhood search: which part of a good solution to keep
//! while the rest is searched for a better one.
//!
//! A neighbourhood is a list of facts on the model's own variables, so any search can explore it.
//! Each way of choosing one has its own size, which grows when such a neighbourhood is exhausted and
//! shrinks when it runs out of failures.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::branching::is_range;
use super::incumbent::RawSolution;
use super::tree::{Graph, Tree};
use crate::fact::{Fact, Relation};
use crate::propagation::Stopped;
use crate::var::VarId;

/// The solutions near one that is as good as the best.
pub(crate) struct Neighbourhood {
    pub(crate) centre: Arc<RawSolution>,
    /// The facts of the centre that stay.
    pub(crate) kept: Vec<Fact>,
    /// Whether a solution that is only as good as the centre is wanted too, to get off a plateau.
    pub(crate) is_sideways: bool,
    /// The failures that its search is worth.
    pub(crate) failures: u64,
    /// Its position in [`SHAPES`].
    shape: usize,
}

/// A way of choosing the variables to set free.
#[derive(Clone, Copy)]
enum Shape {
    Scattered,
    /// Runs of variables that were made one after another, such as rows of a matrix.
    Runs,
    /// Variables that share rules.
    Linked,
    /// Variables with values near each other, such as the items in a few bins.
    Alike,
}

const SHAPES: [Shape; 4] = [Shape::Scattered, Shape::Runs, Shape::Linked, Shape::Alike];

pub(crate) struct Neighbourhoods {
    graph: Option<Graph>,
    /// The solution being varied. It is as good as the best, and may be another.
    centre: Option<Arc<RawSolution>>,
    /// Variables from whose values the others follow.
    primary: Vec<VarId>,
    /// For each shape, the part of the primary variables that it sets free.
    sizes: [f64; SHAPES.len()],
    tries: u64,
    /// The tries since the last improvement.
    stale: u64,
}

impl Neighbourhoods {
    const FIRST_SIZE: f64 = 0.1;
    /// With these two factors, sizes settle where about two neighbourhoods in three are exhausted.
    const GROWTH: f64 = 1.05;
    const SHRINKAGE: f64 = 1.1;
    /// Few failures make for many small neighbourhoods, which improve a poor solution fastest. A
    /// good one needs larger ones, so every so many fruitless tries add a failure.
    const FAILURES: u64 = 30;
    const TRIES_PER_FAILURE: u64 = 16;
    /// One try in this many accepts an equally good solution.
    const SIDEWAYS_RARITY: u64 = 3;
    /// Finding the primary variables costs a whole descent, so it is done once in this many tries.
    const TRIES_PER_REPLAY: u64 = 256;
    /// The rules followed for each linked variable that is wanted, since most lead back into the set.
    const LINKS_PER_VARIABLE: usize = 8;

    pub(crate) fn new() -> Self {
        let (graph, centre, primary, tries, stale) = Default::default();
        Self { graph, centre, primary, sizes: [Self::FIRST_SIZE; SHAPES.len()], tries, stale }
    }

    /// The next neighbourhood to search. The tree, which is the same in every call, lends its rules
    /// and its random numbers, and is left at its root.
    pub(crate) fn choose(
        &mut self,
        tree: &mut Tree,
        best: Arc<RawSolution>,
    ) -> Result<Neighbourhood, Stopped> {
        let centre = self.centre.take().filter(|centre| centre.cost <= best.cost).unwrap_or(best);
        self.centre = Some(centre.clone());
        if self.tries.is_multiple_of(Self::TRIES_PER_REPLAY) {
            self.find_primary(tree, &centre.values)?;
        }
        self.tries += 1;
        self.stale += 1;
        tree.rewind();
        let shape = tree.chooser.random.index(SHAPES.len());
        let kept = self.kept_facts(tree, shape, &centre.values);
        let is_sideways = tree.chooser.random.one_in(Self::SIDEWAYS_RARITY);
        let failures = Self::FAILURES + self.stale / Self::TRIES_PER_FAILURE;
        Ok(Neighbourhood { centre, kept, is_sideways, failures, shape })
    }

    /// Takes a solution that was found in a neighbourhood as the centre of the next.
    pub(crate) fn move_to(&mut self, solution: Arc<RawSolution>, is_best: bool) {
        self.centre = Some(solution);
        if is_best {
            self.stale = 0;
        }
    }

    /// Learns from whether the search of a neighbourhood ran out of failures.
    pub(crate) fn resize(&mut self, searched: &Neighbourhood, was_too_large: bool) {
        let size = &mut self.sizes[searched.shape];
        *size = match was_too_large {
            true => (*size / Self::SHRINKAGE).max(1.0 / (self.primary.len() + 1) as f64),
            false => (*size * Self::GROWTH).min(1.0),
        };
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

    /// The facts of a solution that a new neighbourhood of this shape keeps.
    fn kept_facts(&mut self, tree: &mut Tree, shape: usize, values: &[i64]) -> Vec<Fact> {
        let total = self.primary.len();
        let count = ((self.sizes[shape] * total as f64) as usize).max(2).min(total);
        let mut order = self.primary.clone();
        let random = &mut tree.chooser.random;
        match SHAPES[shape] {
            _ if total == 0 => {}
            Shape::Scattered => random.shuffle(&mut order),
            Shape::Runs => {
                let runs = 1 + random.index(3);
                for run in 0..runs {
                    let rest = &mut order[run * count / runs..];
                    rest.rotate_left(random.index(rest.len()));
                }
            }
            Shape::Alike => {
                random.shuffle(&mut order);
                let pivots =
                    [order[0], order[random.index(2) % total]].map(|id| values[id.index()]);
                order.sort_by_key(|id| {
                    pivots.map(|pivot| pivot.abs_diff(values[id.index()])).into_iter().min()
                });
            }
            Shape::Linked => {
                random.shuffle(&mut order);
                let linked = self.linked_to(tree, order[0], count);
                order.sort_by_key(|id| !linked.contains(id.index()));
            }
        }
        order[count..]
            .iter()
            .map(|&id| Fact::raw(id, Relation::Equal, values[id.index()]))
            .collect()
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
