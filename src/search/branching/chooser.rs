//! Chooses each decision: from the model's branchers, then a rule's advice, then the default order.

use std::sync::Arc;

use super::candidates::Candidates;
use super::phase::Phase;
use super::weights::Weights;
use crate::fact::Fact;
use crate::model::{AnyBrancher, Node, Posted};
use crate::propagation::{Culprit, Space};
use crate::random::Random;
use crate::store::Store;
use crate::var::VarId;

/// A fact to try, before its opposite.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decision {
    pub(crate) fact: Fact,
    /// Every variable that tells solutions apart is already fixed, so one solution beneath is enough.
    pub(crate) is_auxiliary: bool,
}

/// How the default order picks a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Heuristic {
    /// For searching a whole tree: the fewest values, and of those the most failures.
    SmallestDomain,
    /// For finding a solution or a refutation: the variable of the last conflict, or else the one
    /// with the fewest values for its failure weight.
    FailureWeighted,
    /// The first that the model made.
    InputOrder,
}

/// The default order takes the variables of one tier before those of the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    /// Those that the model's branchers name.
    Stated,
    Plain,
    Cost,
    /// Those outside the projection, and those that rules have made for themselves.
    Auxiliary,
}

#[derive(Clone)]
pub(crate) struct Chooser {
    pub(crate) heuristic: Heuristic,
    pub(crate) random: Random,
    pub(crate) follows_branchers: bool,
    /// Whether a brancher may decide an auxiliary variable while others are open. The same solution can
    /// then be reached twice.
    pub(crate) allows_early_auxiliaries: bool,
    pub(crate) phase: Phase,
    /// A fact to try before any other, once, if it is undecided. Optimisation probes the cost so.
    pub(crate) probe: Option<Fact>,
    pub(crate) branchers: Vec<Box<dyn AnyBrancher>>,
    tier_of: Arc<[Tier]>,
    /// The tiers that have variables, in order.
    tiers: Vec<(Tier, Candidates)>,
    /// Whether the auxiliary variables come last, whatever the rules advise.
    pub(crate) defers_auxiliaries: bool,
    weights: Weights,
    last_conflict: Option<VarId>,
    last_refuted: Option<VarId>,
}

impl Chooser {
    /// A chooser for a copy of the posted space. Solutions are told apart by the `projection`,
    /// or else by all of the model's `variables`.
    pub(crate) fn new(
        space: &mut Space,
        posted: &Posted,
        variables: usize,
        projection: Option<&[VarId]>,
        seed: u64,
    ) -> Self {
        let mut tier_of = vec![Tier::Auxiliary; space.store.len()];
        match projection {
            Some(vars) => vars.iter().for_each(|id| tier_of[id.index()] = Tier::Plain),
            None => tier_of[..variables].fill(Tier::Plain),
        }
        let stated = posted.decisions.iter().map(|&id| (id, Tier::Stated));
        for (id, tier) in posted.cost.map(|cost| (cost.id, Tier::Cost)).into_iter().chain(stated) {
            if tier_of[id.index()] == Tier::Plain {
                tier_of[id.index()] = tier;
            }
        }
        let tiers = [Tier::Stated, Tier::Plain, Tier::Cost, Tier::Auxiliary].map(|tier| {
            let store = &mut space.store;
            let belongs = |&id: &VarId| tier_of[id.index()] == tier && !store.domain(id).is_fixed();
            let vars: Vec<_> = store.ids().filter(belongs).collect();
            (!vars.is_empty()).then(|| (tier, Candidates::new(store, vars)))
        });
        Self {
            heuristic: Heuristic::SmallestDomain,
            random: Random::new(seed),
            follows_branchers: true,
            allows_early_auxiliaries: false,
            phase: Phase::Min,
            probe: None,
            branchers: posted.branchers.clone(),
            tier_of: tier_of.into(),
            tiers: tiers.into_iter().flatten().collect(),
            defers_auxiliaries: projection.is_some(),
            weights: Weights::new(space),
            last_conflict: None,
            last_refuted: None,
        }
    }

    /// The [work](crate::search::Member::work) that the default order has done.
    pub(crate) fn work(&self) -> u64 {
        /// Comparing this many variables takes as long as a run of a propagator.
        const COMPARISONS_PER_WORK: u64 = 16;
        self.tiers.iter().map(|tier| tier.1.comparisons).sum::<u64>() / COMPARISONS_PER_WORK
    }

    pub(crate) fn has_branchers(&self) -> bool {
        !self.branchers.is_empty()
    }

    /// Whether the variable is one of those that tell solutions apart.
    #[inline]
    pub(crate) fn is_essential(&self, id: VarId) -> bool {
        self.tier_of[id.index()] != Tier::Auxiliary
    }

    /// Whether the variable may be decided only when all the essential ones are fixed.
    #[inline]
    pub(crate) fn defers(&self, id: VarId) -> bool {
        self.defers_auxiliaries && !self.is_essential(id)
    }

    /// Every open variable, among some fixed ones, the most telling first.
    pub(crate) fn remaining<'a>(&'a self, store: &'a Store) -> impl Iterator<Item = &'a [VarId]> {
        self.tiers.iter().map(|(_, candidates)| candidates.remaining(store))
    }

    /// The variables that the model's branchers name, or else all its own but the cost.
    pub(crate) fn decision_variables(&self, store: &Store) -> Vec<VarId> {
        let mut vars = self.remaining(store).next().unwrap_or_default().to_vec();
        vars.sort_unstable();
        vars
    }

    /// Learns from a node that was entered by a first or second branch on a variable.
    #[inline]
    pub(crate) fn note(
        &mut self,
        space: &Space,
        id: VarId,
        is_first: bool,
        failure: Option<Culprit>,
    ) {
        self.last_refuted = (!is_first).then_some(id);
        match failure {
            Some(culprit) => {
                self.weights.blame(space, culprit, id);
                if self.heuristic == Heuristic::FailureWeighted {
                    self.weights.fade();
                    self.last_conflict = self.last_conflict.or(is_first.then_some(id));
                }
            }
            None if self.last_conflict.is_some_and(|id| space.store.domain(id).is_fixed()) => {
                self.last_conflict = None;
            }
            None => {}
        }
    }

    /// Gets ready to search from the root again.
    pub(crate) fn restart(&mut self, store: &Store) {
        self.last_conflict = None;
        for (_, candidates) in &mut self.tiers {
            candidates.sort(store, failure_weighted_key(&self.weights));
        }
    }

    /// The next decision at a consistent node, or `None` if every variable is fixed.
    #[inline]
    pub(crate) fn choose(&mut self, space: &mut Space) -> Option<Decision> {
        if let Some(fact) = self.probe.take().filter(|&fact| space.store.is_undecided(fact)) {
            return Some(Decision { fact, is_auxiliary: false });
        }
        let Some(fact) = self.suggestion(space) else { return self.by_default(space) };
        if self.is_essential(fact.id) {
            return Some(Decision { fact, is_auxiliary: false });
        }
        let is_auxiliary = self.pick(&mut space.store)?.0 == Tier::Auxiliary;
        let is_allowed = is_auxiliary || self.allows_early_auxiliaries || !self.defers_auxiliaries;
        if is_allowed { Some(Decision { fact, is_auxiliary }) } else { self.by_default(space) }
    }

    #[inline]
    fn suggestion(&mut self, space: &mut Space) -> Option<Fact> {
        if self.follows_branchers
            && let Some(fact) = ask_branchers(
                &mut self.branchers,
                &mut space.store,
                &self.weights.of,
                &mut self.random,
            )
        {
            return Some(fact);
        }
        if matches!(self.phase, Phase::Random) { None } else { space.advice() }
    }

    #[inline]
    fn by_default(&mut self, space: &mut Space) -> Option<Decision> {
        let (tier, best) = self.pick(&mut space.store)?;
        let is_due =
            |&id: &VarId| self.tier_of[id.index()] == tier && !space.store.domain(id).is_fixed();
        let id = self.last_conflict.filter(is_due).unwrap_or(best);
        let is_retry = self.last_refuted == Some(id);
        let fact = self.phase.decide(space, &mut self.random, id, is_retry);
        Some(Decision { fact, is_auxiliary: tier == Tier::Auxiliary })
    }

    #[inline]
    fn pick(&mut self, store: &mut Store) -> Option<(Tier, VarId)> {
        self.tiers.iter_mut().find_map(|(tier, candidates)| {
            let best = match self.heuristic {
                Heuristic::SmallestDomain => {
                    candidates.best(store, smallest_domain_key(&self.weights))
                }
                Heuristic::FailureWeighted => {
                    candidates.best(store, failure_weighted_key(&self.weights))
                }
                Heuristic::InputOrder => candidates.best(store, |id, _| id.0.into()),
            };
            Some((*tier, best?))
        })
    }
}

/// The first undecided fact that one of the model's branchers gives.
#[inline]
pub(crate) fn ask_branchers(
    branchers: &mut [Box<dyn AnyBrancher>],
    store: &mut Store,
    weights: &[f32],
    random: &mut Random,
) -> Option<Fact> {
    for brancher in branchers {
        let fact = brancher.decide(&mut Node { store, weights, random });
        if fact.is_some_and(|fact| store.is_undecided(fact)) {
            return fact;
        }
    }
    None
}

// The bits of positive floats sort as the floats do.
fn smallest_domain_key(weights: &Weights) -> impl Fn(VarId, u64) -> u64 {
    |id, size| size.min(1 << 31) << 32 | u64::from(!weights.of[id.index()].to_bits())
}

fn failure_weighted_key(weights: &Weights) -> impl Fn(VarId, u64) -> u64 {
    |id, size| {
        let ratio = size.min(1 << 30) as i32 as f32 / weights.of[id.index()];
        u64::from(ratio.to_bits()) << 32 | u64::from(id.0)
    }
}
