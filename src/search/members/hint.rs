//! Repairs a hint where it is broken, and keeps the rest.
//!
//! The first try keeps every fact that propagation allows. Each one that fails sets free twice as many
//! variables around the trouble, reached by the shortest rules first. Their values stay on as phases.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;

use crate::fact::Fact;
use crate::model::Statement;
use crate::propagation::Stopped;
use crate::search::branching::Phase;
use crate::search::tree::Graph;
use crate::search::{Heuristic, Incumbent, Member, Reached, Readout, Terms, Tree, Turn};
use crate::var::VarId;

/// Has a tree try the values of the model's hint first, if there is one. A part of the model in
/// which the hint breaks no rule then keeps them, whichever search finds the first solution.
pub(crate) fn follow_hint(statement: &Statement, tree: &mut Tree) {
    if !statement.hint.is_empty() {
        tree.chooser.phase = Phase::Guide(Phase::suggested(&tree.space.store, &statement.hint));
    }
}

pub(crate) struct HintSearch {
    tree: Tree,
    readout: Readout,
    graph: Option<Graph>,
    hint: Vec<Fact>,
    /// The variables of the facts that the first try has refused or, with none, that it has left open.
    trouble: Vec<VarId>,
    /// How many variables the next try sets free.
    freed: usize,
    /// The failures that a try is worth.
    failures: u64,
    is_retired: bool,
}

impl HintSearch {
    /// Most repairs are local, and need few. They double each time that the whole hint has gone.
    const FIRST_FAILURES: u64 = 50;
    /// The work for which it runs alone at the start: some tens of milliseconds.
    /// Otherwise any solution might be found first, however far from the hint.
    const HEAD_START: u64 = 1 << 19;

    /// The search from a tree's root, and its terms in a portfolio.
    pub(crate) fn new(mut tree: Tree, readout: Readout, hint: &[Fact], turn: u64) -> (Self, Terms) {
        tree.chooser.heuristic = Heuristic::FailureWeighted;
        tree.chooser.follows_branchers = false;
        tree.chooser.phase = Phase::Guide(Phase::suggested(&tree.space.store, hint));
        let search = Self {
            tree,
            readout,
            graph: None,
            hint: hint.to_vec(),
            trouble: Vec::new(),
            freed: 0,
            failures: Self::FIRST_FAILURES,
            is_retired: false,
        };
        (search, Terms { head_start: Self::HEAD_START, ..Terms::turns_of(turn) })
    }

    /// The trouble, and the variables nearest to it. A long rule, such as the sum of all costs, says
    /// little of what is near, so it is followed last.
    fn region(&mut self) -> FixedBitSet {
        self.tree.rewind();
        let Tree { space, chooser, .. } = &mut self.tree;
        let mut region = FixedBitSet::with_capacity(space.store.len());
        let mut is_crossed = FixedBitSet::with_capacity(space.wiring.about.len());
        let (mut links, mut queue, mut size) = (Vec::new(), BinaryHeap::new(), 0);
        let mut reached = self.trouble.clone();
        while size < self.freed {
            while let Some(id) = reached.pop().filter(|_| size < self.freed) {
                if region.put(id.index()) || space.store.domain(id).is_fixed() {
                    continue;
                }
                size += 1;
                for link in self.graph.get_or_insert_with(|| Graph::new(space)).links(space, id) {
                    if link.propagator().is_none_or(|at| !is_crossed.put(at)) {
                        let turn = links.len() + chooser.random.index(links.len());
                        queue.push(Reverse((link.length(space).ilog2(), turn, links.len())));
                        links.push(link);
                    }
                }
            }
            let Some(Reverse((.., at))) = queue.pop() else { break };
            links[at].follow(space, |id| reached.push(id));
            chooser.random.shuffle(&mut reached);
        }
        self.tree.nodes += links.len() as u64 / 8;
        region
    }

    /// Those of the facts that propagation accepts, each on top of those before it.
    fn compatible(&mut self, facts: &[Fact]) -> Result<Vec<Fact>, Stopped> {
        self.tree.rewind();
        let (space, mut kept) = (&mut self.tree.space, Vec::new());
        let mut runs = vec![facts];
        // Trying them in halves makes a hint with few faults cost few propagations.
        while let Some(run) = runs.pop() {
            self.tree.nodes += 1;
            if space.suppose(run)? {
                kept.extend(run);
            } else if run.len() > 1 {
                let (front, back) = run.split_at(run.len() / 2);
                runs.extend([back, front]);
            }
        }
        Ok(kept)
    }
}

impl Member for HintSearch {
    fn run(&mut self, _: u64, incumbent: &Incumbent) -> Result<Turn, Stopped> {
        self.is_retired = incumbent.best().is_some();
        if self.is_retired {
            return Ok(Turn::Paused);
        }
        let region = self.region();
        let facts: Vec<_> = self.hint.iter().copied().filter(|it| !region[it.id.index()]).collect();
        let kept = self.compatible(&facts)?;
        if self.freed == 0 {
            let store = &self.tree.space.store;
            self.trouble = facts.iter().filter(|&&it| !store.entails(it)).map(|it| it.id).collect();
            if self.trouble.is_empty() {
                self.trouble = store.ids().filter(|&id| !store.domain(id).is_fixed()).collect();
            }
        }
        self.tree.begin(&kept);
        let reached = self.tree.advance(kept.len(), u64::MAX, self.failures)?;
        // A region that is short of its size is all that the trouble is tied to.
        if region.count_ones(..) < self.freed {
            (self.freed, self.failures) = (0, self.failures.saturating_mul(2));
        }
        self.freed = 2 * self.freed.max(self.trouble.len()).max(1);
        Ok(if reached == Reached::Solution {
            self.readout.turn(&self.tree, reached)
        } else {
            Turn::Paused
        })
    }

    measured_by!(tree);

    fn is_retired(&self) -> bool {
        self.is_retired
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::testing::root;
    use crate::{Model, all_different, sum};

    #[test]
    fn a_repair_leaves_alone_what_only_a_long_rule_ties_to_the_trouble() {
        let mut model = Model::new();
        let groups: Vec<_> = (0..40).map(|_| model.ints(4, 0..5)).collect();
        for group in &groups {
            model.require(all_different(group));
            model.require((group[0] + group[1]).equals(group[2] + group[3]));
        }
        model.require(sum(groups.concat()).at_most(500));
        model.require(groups[7][0].differs_from(4) & groups[7][1].differs_from(1));
        model.hint(groups.iter().flat_map(|group| group.iter().zip([4, 1, 2, 3])));
        let (tree, readout) = root(&model.statement, 0);
        let (mut search, _) = HintSearch::new(tree, readout, &model.statement.hint, 100);
        let mut turns = (0..20).map(|_| search.run(100, &Incumbent::default()).unwrap());
        let values =
            turns.find_map(|it| if let Turn::Solution(it) = it { Some(it.values) } else { None });
        let changed = values.unwrap()[1..].chunks(4).filter(|&group| group != [4, 1, 2, 3]).count();
        assert_eq!(changed, 1);
    }
}
