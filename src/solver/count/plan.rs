//! What the counters of one question share, and the units with which they start.

use std::sync::{Arc, Mutex};

use super::seeker::Seeker;
use super::{JoinPlan, Tally};
use crate::automorphisms::Allowance;
use crate::count::Count;
use crate::error::Error;
use crate::fact::Fact;
use crate::packed::Packing;
use crate::packed::{FirstMove, Kernel};
use crate::search::{
    Components, Cut, Cutting, Group, Stopped, Tree, Unit, orbit_units, split, weigh,
};
use crate::solver::query::{Interruption, lock};
use crate::solver::{Query, Statistics, symmetry};

/// The dives that size up the units for a progress report, and the size below which it is not worth it.
const DIVES: usize = 1024;
const LEAST_BITS_TO_WEIGH: f32 = 56.0;

pub(in crate::solver) struct Plan {
    /// At its root.
    pub(in crate::solver) tree: Tree,
    pub(super) packing: Option<Arc<Packing>>,
    join: Option<JoinPlan>,
    /// If classes are counted, not solutions.
    pub(in crate::solver) classes: Option<Arc<Group>>,
    /// How long a search for a witness may be.
    pub(in crate::solver) witness_nodes: u64,
    pub(in crate::solver) tally: Mutex<Tally>,
}

impl Plan {
    /// `None` if propagation has left nothing to count.
    pub(in crate::solver) fn new(
        query: &Query,
        statistics: &mut Statistics,
    ) -> Result<Option<Self>, Interruption> {
        let Some(tree) = query.tree()? else { return Ok(None) };
        let classes = match query.options.up_to_symmetry {
            true => symmetry::checked_group(query, statistics)?,
            false => None,
        };
        let (packing, tally) = (query.packing()?.cloned(), Mutex::default());
        let join = packing.as_ref().and_then(|packing| JoinPlan::new(query, &tree, packing));
        Ok(Some(Self { tree, packing, join, classes, witness_nodes: u64::MAX, tally }))
    }

    /// The group, if the units count one solution from each of its classes.
    pub(super) fn sieved_classes(&self) -> Option<&Arc<Group>> {
        self.classes.as_ref().filter(|_| lock(&self.tally).group_order.is_none())
    }

    /// The join, if it pays and the units count every solution.
    pub(in crate::solver) fn join(&self) -> Option<&JoinPlan> {
        self.join.as_ref().filter(|_| self.sieved_classes().is_none())
    }

    /// Adds to the tally what a count needs beside its [first units](Self::first_units).
    pub(in crate::solver) fn add_fixed_points(&self, query: &Query) -> Result<(), Stopped> {
        let Some((join, group)) = self.join().zip(self.classes.as_ref()) else { return Ok(()) };
        join.add_fixed_points(query, group, &mut lock(&self.tally))
    }

    /// The symmetries by which the count is to be cut.
    pub(in crate::solver) fn usable_group(
        &self,
        query: &Query,
        statistics: &mut Statistics,
    ) -> Result<Option<Arc<Group>>, Interruption> {
        let is_declared = query.options.symmetry && !query.statement.symmetries.is_empty();
        match query.options.up_to_symmetry {
            false if is_declared && self.may_weigh(query) => {
                symmetry::checked_group(query, statistics)
            }
            _ => Ok(self.classes.clone()),
        }
    }

    /// Whether solutions may have weights, which do not multiply across components.
    pub(super) fn may_weigh(&self, query: &Query) -> bool {
        !query.options.tuning.prefers_components || self.is_one_component()
    }

    /// Whether a join would beat a search that had these symmetries.
    pub(super) fn is_joined_despite(&self, query: &Query, group: &Group) -> bool {
        self.join().is_some_and(|join| {
            join.first_units(query, Some(group), &mut Tally::default()).is_some()
        })
    }

    /// Units that make up the whole count, for one that cannot start again. Their shares are sampled
    /// if they are `to_be_weighed`.
    pub(in crate::solver) fn lasting_units(
        &self,
        query: &Query,
        to_be_weighed: bool,
        statistics: &mut Statistics,
    ) -> Result<Vec<Unit>, Interruption> {
        let (units, mut seeker) = self.first_units(query, to_be_weighed, statistics)?;
        if self.tree.bits() < query.options.tuning.least_bits_to_seek {
            return Ok(units);
        }
        let better = seeker.last_look(0)?;
        Ok(better.map_or(Ok(units), |units| self.weighed(units, to_be_weighed))?)
    }

    /// The same by the declared symmetries alone, and what may find better ones.
    pub(super) fn first_units<'a>(
        &'a self,
        query: &'a Query,
        to_be_weighed: bool,
        statistics: &mut Statistics,
    ) -> Result<(Vec<Unit>, Seeker<'a>), Interruption> {
        let group = self.usable_group(query, statistics)?;
        let joined =
            |join: &JoinPlan| join.first_units(query, group.as_deref(), &mut lock(&self.tally));
        let mut used = group.as_ref().map_or(Count::ONE, |group| group.order());
        let units = match (self.join.as_ref().and_then(joined), &group) {
            (Some(units), _) => units,
            (None, None) => vec![Unit::whole()],
            (None, Some(group)) => {
                let cutting =
                    if self.classes.is_some() { Cutting::Classes } else { Cutting::Weighted };
                let allowance = &mut Allowance::new(cutting.first_steps(), query.stop());
                let units = orbit_units(&mut self.tree.clone(), group, cutting, allowance)?;
                if allowance.is_spent() {
                    used = Count::ONE;
                }
                self.weighed(units, to_be_weighed)?
            }
        };
        let seeker = Seeker::new(query, self, &units, used);
        Ok((units, seeker))
    }

    pub(super) fn weighed(
        &self,
        mut units: Vec<Unit>,
        to_be_weighed: bool,
    ) -> Result<Vec<Unit>, Stopped> {
        if to_be_weighed && self.tree.bits() >= LEAST_BITS_TO_WEIGH {
            weigh(&mut self.tree.clone(), &mut units, DIVES)?;
        }
        Ok(units)
    }

    /// Cuts units as [`split`] does. Where the kernel is to search them, the cuts are at its own
    /// branches, so that they add nothing to the tree.
    pub(in crate::solver) fn split(
        &mut self,
        query: &Query,
        units: Vec<Unit>,
        count: usize,
    ) -> Result<Vec<(Unit, f32)>, Stopped> {
        let kernel =
            |packing: &Arc<Packing>| Kernel::new(packing.network.clone(), query.options.simd);
        let mut guide = self.packing.as_ref().map(|packing| (packing, kernel(packing)));
        split(&mut self.tree, units, count, 0.0, |tree| {
            guide.as_mut().and_then(|(packing, kernel)| first_move(packing, kernel, tree))
        })
    }

    /// Has the units count one solution from each class, as a join would not.
    pub(in crate::solver) fn forgo_join(&mut self) {
        self.join = None;
    }

    /// The count, once it is finished.
    pub(in crate::solver) fn total(&self) -> Result<Count, Error> {
        lock(&self.tally).total()
    }

    /// Whether the rules join all the open variables.
    pub(in crate::solver) fn is_one_component(&self) -> bool {
        let mut components = Components::new(&self.tree.space);
        components.find(&self.tree);
        components.free.is_empty() && components.halves().is_none()
    }
}

/// What the kernel would do first at the tree's node, if the tree may do the same.
fn first_move(packing: &Packing, kernel: &mut Kernel, tree: &Tree) -> Option<Cut> {
    let (position, is_forced) = match kernel.first_move(&packing.masks_of(&tree.space.store))? {
        FirstMove::Fail => return Some(Cut { fact: Fact::FALSE, is_forced: true }),
        FirstMove::Force(variable, value) => ((variable, value), true),
        FirstMove::Try(variable, value) => ((variable, value), false),
    };
    let fact = packing.fact(position);
    (tree.space.store.is_undecided(fact) && tree.chooser.is_essential(fact.id))
        .then_some(Cut { fact, is_forced })
}
