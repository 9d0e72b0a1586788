//! The search for a question's first solutions, on one thread.
//!
//! The packed kernel is much the faster at each node, but one early mistake can keep it busy for
//! ever. So when it finds nothing for a while, a restarting search takes turns with it. Turns are
//! measured in work, not time, and so come out the same on every machine.

use std::collections::HashSet;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::{Query, Statistics};
use crate::fact::Fact;
use crate::packed::Packing;
use crate::packed::{Kernel, Step};
use crate::propagation::Stop;
use crate::search::{Reached, RestartSearch, Restarts, Stopped, Strategy};

/// What a stretch of search has come to.
pub(super) enum Found {
    /// The value of every variable.
    Solution(Vec<i64>),
    NotYet,
    NoMore,
}

/// The packed kernel, listing the solutions under some facts.
pub(super) struct PackedSearch {
    packing: Arc<Packing>,
    pub(super) kernel: Kernel,
    chosen: SmallVec<[u8; 128]>,
}

impl PackedSearch {
    pub(super) const SLICE: u64 = 1 << 14;

    pub(super) fn new(packing: &Arc<Packing>, simd: bool) -> Self {
        let (kernel, chosen) =
            (Kernel::new(packing.network.clone(), simd), smallvec![0; packing.vars.len()]);
        Self { packing: packing.clone(), kernel, chosen }
    }

    pub(super) fn load<'a>(&mut self, facts: impl IntoIterator<Item = &'a Fact>) {
        self.kernel.load(&self.packing.masks_under(facts), &[]);
    }

    /// Searches a little.
    pub(super) fn advance(&mut self, stop: &mut Stop) -> Result<Found, Stopped> {
        let before = self.kernel.nodes();
        let step = self.kernel.next(Self::SLICE, &mut self.chosen);
        match step {
            _ if stop.after(4 * (self.kernel.nodes() - before + 1) as usize) => Err(Stopped),
            Step::Solution => Ok(Found::Solution(self.packing.unpack(&self.chosen))),
            Step::Paused => Ok(Found::NotYet),
            Step::Done => Ok(Found::NoMore),
        }
    }
}

/// A kernel kept from one question for the next. A clone starts without one.
#[derive(Default)]
pub(super) struct SpareKernel(Option<Box<PackedSearch>>);

impl Clone for SpareKernel {
    fn clone(&self) -> Self {
        Self(None)
    }
}

/// Solutions that have been given out, by the values that tell them apart.
#[derive(Default)]
pub(super) struct Seen(HashSet<Vec<i64>>);

impl Seen {
    fn key(query: &Query, values: &[i64]) -> Vec<i64> {
        match &query.options.projection {
            Some(vars) => vars.iter().map(|id| values[id.index()]).collect(),
            None => values[..query.statement.domains.len()].to_vec(),
        }
    }

    /// Returns whether a solution is new.
    pub(super) fn insert(&mut self, query: &Query, values: &[i64]) -> bool {
        self.0.insert(Self::key(query, values))
    }

    /// Returns whether a solution was here. It must not come again.
    pub(super) fn remove(&mut self, query: &Query, values: &[i64]) -> bool {
        !self.0.is_empty() && self.0.remove(&Self::key(query, values))
    }
}

pub(super) struct Opening {
    strategy: Strategy,
    /// `None` if only one solution is wanted.
    seen: Option<Seen>,
    stop: Stop,
    packed: Option<Box<PackedSearch>>,
    /// Made when it first has a turn.
    hunt: Option<Box<RestartSearch>>,
    /// The work that the kernel may do beyond the hunt's.
    kernel_lead: u64,
}

impl Opening {
    /// The work that the kernel has to itself at the start, and after each of its solutions.
    const HEAD_START: u64 = 1 << 15;
    /// About how many of the kernel's nodes take as long as a unit of the general engine's work.
    const NODES_PER_WORK: u64 = 2;
    const HUNT_SLICE: u64 = 512;

    pub(super) fn new(
        query: &Query,
        strategy: Strategy,
        wanted: u128,
        spare: SpareKernel,
    ) -> Result<Self, Stopped> {
        let packing = if strategy == Strategy::Free { query.packing()? } else { None };
        let packed = packing.map(|packing| {
            let spare = spare.0.filter(|spare| Arc::ptr_eq(&spare.packing, packing));
            let mut packed =
                spare.unwrap_or_else(|| PackedSearch::new(packing, query.options.simd).into());
            packed.load(&query.options.givens);
            packed
        });
        let kernel_lead = if query.options.is_eager { 0 } else { Self::HEAD_START };
        Ok(Self {
            strategy,
            seen: (wanted > 1).then(Seen::default),
            stop: query.stop(),
            packed,
            hunt: None,
            kernel_lead,
        })
    }

    fn kernel_work(&self) -> u64 {
        self.packed.as_ref().map_or(0, |packed| packed.kernel.nodes() / Self::NODES_PER_WORK)
    }

    fn hunt_work(&self) -> u64 {
        self.hunt.as_ref().map_or(0, |hunt| hunt.tree.work())
    }

    /// A measure of the work done that is the same on every machine.
    pub(super) fn work(&self) -> u64 {
        self.kernel_work() + self.hunt_work()
    }

    /// Whether the kernel has done everything so far.
    pub(super) fn is_kernel_alone(&self) -> bool {
        self.hunt.is_none()
    }

    /// Searches a little. It never gives a solution twice.
    pub(super) fn advance(&mut self, query: &Query) -> Result<Found, Stopped> {
        let (work, is_kernels_turn) =
            (self.work(), self.kernel_work() <= self.hunt_work() + self.kernel_lead);
        let found = match self.packed.as_mut().filter(|_| is_kernels_turn) {
            Some(packed) => packed.advance(&mut self.stop)?,
            None => self.advance_hunt(query)?,
        };
        let Found::Solution(values) = &found else {
            query.report(|progress| progress.nodes += (self.work() - work) / 4);
            return Ok(found);
        };
        if is_kernels_turn && !query.options.is_eager {
            self.kernel_lead =
                self.kernel_work().saturating_sub(self.hunt_work()) + Self::HEAD_START;
        }
        let may_repeat = self.may_repeat(query);
        let is_new =
            self.seen.as_mut().is_none_or(|seen| !may_repeat || seen.insert(query, values));
        Ok(if is_new { found } else { Found::NotYet })
    }

    fn advance_hunt(&mut self, query: &Query) -> Result<Found, Stopped> {
        if self.hunt.is_none() {
            self.hunt = query
                .tree()?
                .map(|tree| RestartSearch::new(tree, self.strategy, query.options.restarts).into());
        }
        let Some(hunt) = &mut self.hunt else { return Ok(Found::NoMore) };
        Ok(match hunt.advance(Self::HUNT_SLICE)? {
            Reached::Solution => Found::Solution(hunt.tree.values()),
            Reached::Paused => Found::NotYet,
            Reached::Exhausted => Found::NoMore,
        })
    }

    /// Whether the solution just found could be found again. A stated order goes on to the end, so
    /// it must not remember solutions without need.
    fn may_repeat(&self, query: &Query) -> bool {
        let Some(hunt) = self.hunt.as_ref().filter(|_| self.strategy == Strategy::Stated) else {
            return true;
        };
        let is_early_auxiliary = |fact: Fact| !hunt.tree.chooser.is_essential(fact.id);
        query.options.restarts.is_some_and(|restarts| restarts != Restarts::Never)
            || (query.options.projection.is_some()
                && hunt.tree.path.iter().any(|step| is_early_auxiliary(step.fact)))
    }

    /// Up to `count` solutions, found with about `work` at most, and whether they are all there are.
    pub(super) fn sample(
        &mut self,
        query: &Query,
        count: u128,
        work: u64,
        samples: &mut Vec<Vec<i64>>,
    ) -> Result<bool, Stopped> {
        while (samples.len() as u128) < count && self.work() < work {
            match self.advance(query)? {
                Found::Solution(values) => samples.push(values),
                Found::NotYet => {}
                Found::NoMore => return Ok(true),
            }
        }
        Ok(false)
    }

    /// Adds up the work, and returns the solutions given out and the kernel.
    pub(super) fn close(self, statistics: &mut Statistics) -> (Seen, SpareKernel) {
        self.packed.iter().for_each(|packed| statistics.add_kernel(&packed.kernel));
        self.hunt.iter().for_each(|hunt| statistics.add_tree(&hunt.tree));
        (self.seen.unwrap_or_default(), SpareKernel(self.packed))
    }
}
