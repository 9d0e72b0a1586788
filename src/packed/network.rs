//! What the kernel knows about a model: which facts conflict, and which groups of facts hold
//! exactly one fact of every solution.

use std::sync::OnceLock;

use fixedbitset::FixedBitSet;

use super::lanes::MOST_BLOCKS;
use super::table::{FactId, Geometry, Table};

/// Keeps the largest table at 8 MB. Past that its rows miss the cache and the general engine wins.
const MOST_FACTS: usize = 4096;

/// Variables with at most 64 values each, numbered from 0, and the binary rules between them.
pub struct Network {
    /// The facts of each variable, and then those of each cover.
    pub(super) groups: Vec<Vec<FactId>>,
    /// The variable and the value of each fact.
    pub(super) meanings: Vec<(u16, u8)>,
    /// For each fact, those that are no longer open once it is chosen, itself among them.
    pub(super) conflicts: Vec<FixedBitSet>,
    /// For each variable, the values that are not forbidden outright.
    pub(super) allowed: Vec<u64>,
    largest_group: usize,
    table: OnceLock<Table>,
}

impl Network {
    /// Variable `x` gets the values `0..sizes[x]`. `None` if the kernel cannot hold that many.
    pub fn new(sizes: &[usize]) -> Option<Network> {
        if sizes.iter().any(|size| !(1..=64).contains(size)) {
            return None;
        }
        let facts = sizes.iter().sum();
        let largest_group = sizes.iter().copied().max().unwrap_or(0);
        if facts > MOST_FACTS || Geometry::of(sizes.len(), largest_group).blocks > MOST_BLOCKS {
            return None;
        }
        let mut network = Network {
            groups: Vec::new(),
            meanings: Vec::with_capacity(facts),
            conflicts: vec![FixedBitSet::with_capacity(facts); facts],
            allowed: sizes.iter().map(|size| u64::MAX >> (64 - size)).collect(),
            largest_group,
            table: OnceLock::new(),
        };
        for (variable, &size) in sizes.iter().enumerate() {
            let first = network.meanings.len() as FactId;
            network.meanings.extend((0..size as u8).map(|value| (variable as u16, value)));
            network.add_group((first..first + size as FactId).collect());
        }
        Some(network)
    }

    /// States that two facts, each a variable and a value, never hold together. Naming one fact
    /// twice states that it never holds.
    pub fn forbid(&mut self, a: (usize, usize), b: (usize, usize)) {
        if a == b {
            self.allowed[a.0] &= !(1 << a.1);
        }
        let (a, b) = (usize::from(self.fact(a)), usize::from(self.fact(b)));
        self.conflicts[a].insert(b);
        self.conflicts[b].insert(a);
    }

    /// Points out that every solution holds exactly one of `facts`. This must follow from the
    /// conflicts, since a cover for which there is no room is ignored.
    pub fn cover(&mut self, facts: &[(usize, usize)]) {
        let mut group: Vec<FactId> = facts.iter().map(|&fact| self.fact(fact)).collect();
        group.sort_unstable();
        group.dedup();
        let largest_group = self.largest_group.max(group.len());
        let geometry = Geometry::of(self.groups.len() + 1, largest_group);
        if (1..=64).contains(&group.len()) && geometry.blocks <= MOST_BLOCKS {
            self.largest_group = largest_group;
            self.add_group(group);
        }
    }

    /// A copy in which some more pairs of facts are [forbidden](Self::forbid).
    pub fn with(&self, conflicts: Vec<[(usize, usize); 2]>) -> Network {
        let mut network = Network {
            groups: self.groups.clone(),
            meanings: self.meanings.clone(),
            conflicts: self.conflicts.clone(),
            allowed: self.allowed.clone(),
            largest_group: self.largest_group,
            table: OnceLock::new(),
        };
        conflicts.into_iter().for_each(|[a, b]| network.forbid(a, b));
        network
    }

    /// Whether two different facts never hold together.
    #[inline]
    pub fn conflict(&self, a: (usize, usize), b: (usize, usize)) -> bool {
        self.conflicts[usize::from(self.fact(a))].contains(self.fact(b).into())
    }

    fn add_group(&mut self, group: Vec<FactId>) {
        for &fact in &group {
            let conflicts = &mut self.conflicts[usize::from(fact)];
            group.iter().for_each(|&other| conflicts.insert(other.into()));
        }
        self.groups.push(group);
    }

    pub(super) fn fact(&self, (variable, value): (usize, usize)) -> FactId {
        self.groups[variable][value]
    }

    pub(super) fn variables(&self) -> usize {
        self.allowed.len()
    }

    /// The table of all facts, in which bit `v` of a variable's lane is its value `v`.
    /// It is built on first use, by when the network is shared and can no longer change.
    pub(super) fn table(&self) -> &Table {
        self.table.get_or_init(|| {
            let mut all = FixedBitSet::with_capacity(self.meanings.len());
            all.insert_range(..);
            let mut table = Table::default();
            table.fill(&self.groups, &self.conflicts, &all);
            table
        })
    }
}
