//! Large-neighbourhood search: keep most of a good solution, and search the rest for a better one.
//!
//! Each way of choosing the rest has its own size, which grows when such a neighbourhood is
//! exhausted and shrinks when it runs out of failures.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::branching::{Phase, is_range};
use super::tree::Graph;
use super::{Heuristic, Incumbent, Reached, Stopped, Tree};
use crate::fact::{Fact, Relation};
use crate::var::VarId;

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

pub(super) struct Neighbourhoods {
    tree: Tree,
    graph: Option<Graph>,
    /// The solution being varied. It is as good as the best, and may be another.
    current: Arc<[i64]>,
    /// Variables from whose values the others follow.
    primary: Vec<VarId>,
    /// For each shape, the part of the primary variables that it sets free.
    sizes: [f64; SHAPES.len()],
    tries: u64,
    /// The tries since the last improvement.
    stale: u64,
}

impl Neighbourhoods {
    pub(super) fn new(mut tree: Tree) -> Self {
        tree.chooser.heuristic = Heuristic::FailureWeighted;
        let (graph, current, primary, tries, stale) = Default::default();
        Self { tree, graph, current, primary, sizes: [0.1; SHAPES.len()], tries, stale }
    }

    pub(super) fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Searches one neighbourhood. Returns whether it held a better solution.
    pub(super) fn search_one(
        &mut self,
        incumbent: &Incumbent,
        best: &Arc<[i64]>,
    ) -> Result<bool, Stopped> {
        if self.current.is_empty() || incumbent.cost_of(best) < incumbent.cost_of(&self.current) {
            self.current = best.clone();
        }
        if self.tries.is_multiple_of(256) {
            self.find_primary()?;
        }
        self.tries += 1;
        self.stale += 1;
        let shape = self.tree.chooser.random.index(SHAPES.len());
        let kept = self.kept_facts(shape);
        // A move to an equally good solution gets the search off a plateau.
        let is_sideways = self.tree.chooser.random.one_in(3);
        self.tree.bound = incumbent.gain_on(&self.current, u64::from(!is_sideways));
        self.tree.begin(&kept);
        let chooser = &mut self.tree.chooser;
        chooser.follows_branchers = !is_sideways && chooser.random.one_in(2);
        chooser.phase = match chooser.random.below(2) {
            0 => Phase::Cheapest(incumbent.cost()),
            _ if is_sideways => Phase::Random,
            _ => Phase::Guide(self.current.clone()),
        };
        let (reached, improved) = self.explore(incumbent, kept.len())?;
        let size = &mut self.sizes[shape];
        *size = match reached {
            Reached::Paused => (*size / 1.1).max(1.0 / (self.primary.len() + 1) as f64),
            _ => (*size * 1.05).min(1.0),
        };
        if improved {
            self.stale = 0;
        }
        Ok(improved)
    }

    /// Takes what solutions a budget of failures finds. Returns how it ended, and whether one was better.
    fn explore(&mut self, incumbent: &Incumbent, floor: usize) -> Result<(Reached, bool), Stopped> {
        let cutoff = self.tree.failures + 30 + self.stale / 16;
        let mut improved = false;
        for _ in 0..8 {
            match self.tree.advance(floor, u64::MAX, cutoff.saturating_sub(self.tree.failures))? {
                Reached::Solution => self.current = self.tree.values().into(),
                reached => return Ok((reached, improved)),
            }
            improved |= incumbent.offer(self.current.clone());
            self.tree.bound = incumbent.gain_on(&self.current, 1);
        }
        Ok((Reached::Solution, improved))
    }

    /// Replays the current solution, and keeps the variables that it had to set. Long ranges come
    /// last, and are left out if there are choices enough: with those kept, times can still shift.
    fn find_primary(&mut self) -> Result<(), Stopped> {
        self.tree.bound = Fact::TRUE;
        self.tree.begin(&[]);
        let vars = self.tree.chooser.decision_variables(&self.tree.space.store);
        let (ranges, choices): (Vec<_>, Vec<_>) =
            vars.into_iter().partition(|&id| is_range(self.tree.space.store.domain(id)));
        self.primary.clear();
        for vars in [&choices, &ranges] {
            for &id in vars {
                if !self.tree.space.store.domain(id).is_fixed() {
                    self.primary.push(id);
                    self.tree.impose([self.fact_on(id)]);
                    self.tree.visit(&mut ())?;
                }
            }
            if self.primary.len() >= ranges.len() {
                break;
            }
        }
        Ok(())
    }

    fn fact_on(&self, id: VarId) -> Fact {
        Fact::raw(id, Relation::Equal, self.current[id.index()])
    }

    /// The facts of the current solution that a new neighbourhood of this shape keeps.
    fn kept_facts(&mut self, shape: usize) -> Vec<Fact> {
        self.tree.rewind();
        let total = self.primary.len();
        let count = ((self.sizes[shape] * total as f64) as usize).max(2).min(total);
        let mut order = self.primary.clone();
        let random = &mut self.tree.chooser.random;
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
                    [order[0], order[random.index(2) % total]].map(|id| self.current[id.index()]);
                order.sort_by_key(|id| {
                    pivots.map(|pivot| pivot.abs_diff(self.current[id.index()])).into_iter().min()
                });
            }
            Shape::Linked => {
                random.shuffle(&mut order);
                let linked = self.linked_to(order[0], count);
                order.sort_by_key(|id| !linked.contains(id.index()));
            }
        }
        order[count..].iter().map(|&id| self.fact_on(id)).collect()
    }

    /// Grows a set from one variable, a random rule at a time, until it has `count` primary ones.
    fn linked_to(&mut self, origin: VarId, count: usize) -> FixedBitSet {
        let (space, random) = (&self.tree.space, &mut self.tree.chooser.random);
        let graph = self.graph.get_or_insert_with(|| Graph::new(space));
        let mut is_primary = FixedBitSet::with_capacity(space.store.len());
        is_primary.extend(self.primary.iter().map(|id| id.index()));
        let mut linked = FixedBitSet::with_capacity(space.store.len());
        let (mut members, mut found) = (vec![origin], 0);
        for _ in 0..8 * count {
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
