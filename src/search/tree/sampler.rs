//! Knuth's estimator: a random path through a tree, on which each node stands for as many as the
//! inverse of the chance of reaching it. Every guess at a search that has not been made uses this.

use super::{Tree, Unit};
use crate::fact::Fact;
use crate::propagation::Stopped;

/// So many nodes are out of reach, and following one path to its end could take seconds.
pub(crate) const ENDLESS: f64 = 1e18;

/// A random path, as far as it has gone.
#[derive(Clone, Copy)]
pub(crate) struct Dive {
    /// The inverse of the chance of having taken it.
    pub(crate) weight: f64,
    /// The sum of the weights of the nodes that it has left: a guess at the tree's inner nodes.
    pub(crate) inner_nodes: f64,
    /// Whether it has ended at a failure.
    pub(crate) has_failed: bool,
}

impl Tree {
    /// Follows one path into a unit. At each consistent node `branch` gives the fact to go on with
    /// and the chance that it had of being drawn, or ends the dive there.
    pub(crate) fn dive(
        &mut self,
        unit: &Unit,
        mut branch: impl FnMut(&mut Self, Dive) -> Option<(Fact, f64)>,
    ) -> Result<Dive, Stopped> {
        self.begin_unit(unit);
        let mut dive = Dive { weight: 1.0, inner_nodes: 0.0, has_failed: false };
        while self.visit(&mut ())? {
            let Some((fact, chance)) = branch(self, dive) else { return Ok(dive) };
            dive.inner_nodes += dive.weight;
            dive.weight /= chance;
            self.impose([fact]);
        }
        Ok(Dive { has_failed: true, ..dive })
    }

    /// Draws a fact or its opposite, each as often as the values that it admits, with its chance.
    pub(crate) fn draw_branch(&mut self, fact: Fact) -> (Fact, f64) {
        let portion = self.portion(fact);
        let is_first = (self.chooser.random.next() as f64) < portion * u64::MAX as f64;
        if is_first { (fact, portion) } else { (!fact, 1.0 - portion) }
    }

    /// One guess at the nodes of a unit's search. It turns back once that has passed `most`, and
    /// guesses as much if it takes more than `work`.
    fn sample_nodes(&mut self, unit: &Unit, most: f64, work: u64) -> Result<f64, Stopped> {
        let limit = self.work().saturating_add(work);
        let nodes = |dive: Dive| 1.0 + 2.0 * dive.inner_nodes;
        let branch = |tree: &mut Self, dive| {
            let decision =
                if nodes(dive) <= most && tree.work() <= limit { tree.choose() } else { None };
            Some(tree.draw_branch(decision?.fact))
        };
        let guess = nodes(self.dive(unit, branch)?);
        Ok(if self.work() <= limit { guess } else { most })
    }
}

/// Shares out the units' total share by their sizes, as sampled with about `dives` dives in all.
pub(crate) fn weigh(tree: &mut Tree, units: &mut [Unit], dives: usize) -> Result<(), Stopped> {
    let dives = (dives / units.len().max(1)).max(1);
    let sample = |unit: &Unit| {
        (0..dives).map(|_| tree.sample_nodes(unit, f64::INFINITY, u64::MAX)).sum::<Result<f64, _>>()
    };
    let sizes = units.iter().map(sample).collect::<Result<Vec<_>, _>>()?;
    let scale = units.iter().map(|unit| unit.share).sum::<f64>() / sizes.iter().sum::<f64>();
    if scale.is_normal() {
        units.iter_mut().zip(sizes).for_each(|(unit, size)| unit.share = size * scale);
    }
    Ok(())
}

/// A forecast of the work that a tree's whole search takes, from dives into a copy of it.
pub(crate) struct Forecast {
    copy: Tree,
    /// The work and the nodes that the tree had behind it when it was copied.
    before: (u64, u64),
    pub(crate) dives: f64,
    /// The sums of the dives' guesses at the nodes, and of their squares.
    pub(crate) sum: f64,
    squares: f64,
}

impl Forecast {
    pub(crate) fn new(copy: Tree) -> Self {
        Self { before: (copy.work(), copy.nodes), copy, dives: 0.0, sum: 0.0, squares: 0.0 }
    }

    pub(crate) fn dive(&mut self, unit: &Unit) -> Result<(), Stopped> {
        self.dive_within(unit, u64::MAX)
    }

    /// A dive that takes more than `work` counts as one into an endless tree.
    pub(crate) fn dive_within(&mut self, unit: &Unit, work: u64) -> Result<(), Stopped> {
        let nodes = self.copy.sample_nodes(unit, ENDLESS, work)?;
        self.dives += 1.0;
        self.sum += nodes;
        self.squares += nodes * nodes;
        Ok(())
    }

    /// The work that the dives themselves have taken.
    pub(crate) fn spent(&self) -> f64 {
        (self.copy.work() - self.before.0) as f64
    }

    /// The work of the whole search, and its standard error.
    pub(crate) fn work(&self) -> (f64, f64) {
        let mean = self.sum / self.dives;
        let variance = (self.squares / self.dives - mean * mean).max(0.0);
        let per_node = self.spent() / (self.copy.nodes - self.before.1) as f64;
        (mean * per_node, (variance / self.dives).sqrt() * per_node)
    }
}
