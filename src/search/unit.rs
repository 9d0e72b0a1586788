//! Work units: pieces of a search, each named by a path of facts.

use std::sync::Arc;

use super::Tree;
use crate::fact::Fact;
use crate::var::VarId;

/// The fact that a variable has a value.
pub(crate) type Assignment = (VarId, i64);

/// The solutions that keep some facts, and what each of them counts for.
///
/// A unit means the same to any search of the model, whatever its heuristics.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub(crate) path: Vec<Fact>,
    /// A solution counts for this many, divided by the number of facts that it holds of each orbit.
    /// It saturates, so the largest value stands for an overflow.
    pub(crate) factor: u128,
    pub(crate) orbits: Arc<[Vec<Assignment>]>,
    /// How many facts at the start of the path were chosen to break symmetry.
    pub(crate) chain: usize,
    /// A guess at its share of the whole search.
    pub(crate) share: f64,
}

impl Unit {
    /// The whole search.
    pub(crate) fn whole() -> Self {
        Self { path: Vec::new(), factor: 1, orbits: Arc::default(), chain: 0, share: 1.0 }
    }

    /// A piece of this unit: one with a path that implies this one's.
    pub(crate) fn piece(&self, path: impl IntoIterator<Item = Fact>, share: f64) -> Self {
        Self { path: path.into_iter().collect(), orbits: self.orbits.clone(), share, ..*self }
    }
}

/// A piece of a tree that is still to be searched.
pub(crate) struct Branch {
    pub(crate) path: Vec<Fact>,
    pub(crate) share: f64,
    /// The level on which it leaves the tree's path.
    pub(crate) level: usize,
}

impl Tree {
    /// Begins to search a unit.
    pub(crate) fn begin_unit(&mut self, unit: &Unit) {
        self.begin(&unit.path);
        self.share = unit.share;
    }

    /// Gives away the branch nearest to the root, which is likely the largest.
    pub(crate) fn donate(&mut self) -> Option<Branch> {
        let at = self.path.iter().position(|step| step.is_open && !step.is_spare)?;
        self.path[at].is_open = false;
        let step = self.path[at];
        let path = self.path[..at].iter().map(|step| step.fact).chain([!step.fact]).collect();
        Some(Branch { path, share: step.rest, level: step.level as usize })
    }

    /// Gives away all that is left, the current node last.
    pub(crate) fn surrender(&mut self) -> Vec<Branch> {
        let mut branches: Vec<_> = std::iter::from_fn(|| self.donate()).collect();
        let path = self.path.iter().filter(|step| !step.is_spare).map(|step| step.fact).collect();
        branches.push(Branch { path, share: self.share, level: self.space.store.level() });
        branches
    }

    /// The share of the whole search that this tree has yet to do.
    pub(crate) fn share_left(&self) -> f64 {
        self.share + self.path.iter().filter(|step| step.is_open).map(|step| step.rest).sum::<f64>()
    }

    /// The base-2 logarithm of the number of ways to give the open variables values, to within a
    /// tenth for each. It is the same on every processor.
    pub(crate) fn bits(&self) -> f32 {
        let store = &self.space.store;
        let log2 = |size: u64| (size as f32).to_bits() as f32 / (1 << 23) as f32 - 127.0;
        self.chooser.remaining(store).flatten().map(|&id| log2(store.domain(id).size())).sum()
    }
}
