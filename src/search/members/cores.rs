//! Core-guided search (OLL): raises the bound from below.
//!
//! It assumes that every term of the cost is at its least. A *core* is a set of those assumptions
//! that cannot all hold, so the sum of its terms is at least one more. That sum becomes a term itself,
//! and takes over some of their weight. The heaviest terms go first (*stratification*), and a term
//! with a wide range is probed from below in growing strides. With one term, that is all there is.

use std::collections::HashMap;

use super::learning::{Learning, LearningSearch, Start};
use crate::constraints::{Family, sum};
use crate::fact::Fact;
use crate::propagation::{LearningHalt, Source};
use crate::search::learning::{Answer, Budget, ClauseSharing, Guidance, Learner};
use crate::search::linear::Objective;
use crate::search::member::Feedback;
use crate::search::presolve::grow_clique;
use crate::search::{Incumbent, Readout, Turn};
use crate::var::{IntVar, VarId};

/// The cost is a constant and these, each times its weight.
#[derive(Clone, Copy)]
struct Term {
    var: IntVar,
    weight: i128,
    /// A new sum is not assumed until the older terms have no core left, which keeps cores disjoint.
    is_waiting: bool,
}

pub(crate) struct CoreSearch {
    learner: Learner,
    readout: Readout,
    sharing: Option<ClauseSharing>,
    terms: Vec<Term>,
    places: HashMap<VarId, usize>,
    constant: i128,
    /// The least weight of a term that is assumed.
    stratum: i128,
    /// A term that is being probed alone, and how many of its least values are allowed.
    probe: Option<(usize, i64)>,
    /// The conflicts at which the run that is under way ends.
    cutoff: Option<u64>,
    /// The runs since the last core or solution.
    fruitless: u64,
    /// The cost that it is trying to beat.
    beaten: Option<i64>,
    /// The bound that its terms give: now, and at the last two doublings of its work.
    bound: i64,
    earlier: [(u64, i64); 2],
}

impl CoreSearch {
    /// Sums of terms within this stay far from overflowing.
    const LARGEST_VALUE: u64 = 1 << 36;
    /// After this many fruitless runs it assumes more, since that is easier to refute.
    const PATIENCE: u64 = 6;
    /// Each assumption of a core up to this size is tried for leaving out, for this many conflicts.
    /// Small cores make sums that propagate.
    const SHRINKING: (usize, u64) = (40, 8);
    /// A term with more values is probed after each core.
    const NARROW: u64 = 16;
    /// The work for which it is on trial, its share then, and its least and greatest later.
    const TRIAL: u64 = 1 << 18;
    const SHARES: (f64, f64, f64) = (0.5, 0.03, 1.0);

    pub(crate) fn member(start: Start) -> Learning<Self> {
        Learning::new(start, Self::new).awaiting_solution()
    }

    fn new(
        Start { factory, seed, .. }: &Start,
        incumbent: &Incumbent,
    ) -> Result<Self, LearningHalt> {
        let (mut learner, readout) = factory.learner(*seed)?;
        let sharing = factory.sharing(&mut learner);
        learner.decisions.guidance = Guidance::Activity;
        factory.reduce(&mut learner)?;
        let (rules, cost) = (factory.all_rules()?, factory.statement.cost().unwrap_or_default());
        let objective =
            Objective::new(&cost, rules.iter().map(AsRef::as_ref), &learner.space.store);
        learner.at_root(|space| space.require_any(&[readout.bound(incumbent)]))?;
        let is_modest = |&(id, weight): &(VarId, i128)| {
            let (min, max) = learner.space.store.bounds(id.into());
            [min.unsigned_abs().into(), max.unsigned_abs().into(), weight.unsigned_abs()]
                .iter()
                .all(|&size: &u128| size <= Self::LARGEST_VALUE.into())
        };
        let objective = objective
            .filter(|objective| objective.terms.iter().all(is_modest))
            .ok_or(LearningHalt::Unrecorded)?;
        let term = |&(id, weight): &(VarId, i128)| Term {
            var: IntVar::from(id) * weight.signum() as i64,
            weight: weight.abs(),
            is_waiting: false,
        };
        let terms: Vec<Term> = objective.terms.iter().map(term).collect();
        let bound = learner.least(readout.cost);
        Ok(Self {
            places: terms.iter().map(|term| term.var.id).zip(0..).collect(),
            stratum: terms.iter().map(|term| term.weight).max().unwrap_or(0) / 2 + 1,
            constant: objective.constant,
            probe: None,
            cutoff: None,
            fruitless: 0,
            beaten: None,
            earlier: [(learner.work(), bound); 2],
            learner,
            readout,
            sharing,
            terms,
            bound,
        })
    }

    /// Tells the incumbent the bound, and keeps each term within the gap (*hardening*).
    fn tighten(&mut self, incumbent: &Incumbent) -> Result<(), LearningHalt> {
        self.sharing.as_mut().map_or(Ok(()), |sharing| sharing.exchange(&mut self.learner))?;
        let (terms, cost) = (&self.terms, self.readout.cost);
        let bound = self.learner.at_root(|space| {
            space.require_any(&[self.readout.bound(incumbent)])?;
            let bound = self.constant
                + terms
                    .iter()
                    .map(|term| term.weight * i128::from(space.store.min(term.var)))
                    .sum::<i128>();
            let (store, gap) = (&space.store, i128::from(space.store.max(cost)) - bound);
            let ceiling = |term: &Term| {
                !Fact::reaches(
                    term.var,
                    i128::from(store.min(term.var)) + gap.div_euclid(term.weight) + 1,
                )
            };
            let facts = terms
                .iter()
                .filter(|term| term.weight > 0)
                .map(ceiling)
                .chain([Fact::reaches(cost, bound)]);
            let facts: Vec<Fact> = facts.filter(|&fact| !store.entails(fact)).collect();
            facts.iter().try_for_each(|&fact| space.add_clause([fact], Source::SEARCH))?;
            space.propagate().map(|()| bound)
        })?;
        self.learner.overhead += terms.len() as i64 / 2;
        self.bound = bound.max(self.bound.into()) as i64;
        incumbent.raise_bound(self.learner.least(cost));
        Ok(())
    }

    fn begin_run(&mut self, incumbent: &Incumbent) -> Result<u64, LearningHalt> {
        if let Some(best) =
            incumbent.best().filter(|best| self.beaten.replace(best.cost) != Some(best.cost))
        {
            self.learner.decisions.target = Some(best.values[..].into());
        }
        self.tighten(incumbent)?;
        let store = &self.learner.space.store;
        self.probe = self.probe.filter(|&(at, _)| !store.is_fixed(self.terms[at].var));
        let assumptions: Vec<Fact> = match self.probe {
            Some((at, stride)) => {
                let (min, max) = store.bounds(self.terms[at].var);
                vec![Fact::at_most(self.terms[at].var, min + (stride - 1).min((max - min) / 2))]
            }
            None => self.assumable().map(|(fact, _)| fact).collect(),
        };
        self.learner.restart(assumptions);
        Ok(self.learner.conflicts + Learner::RESTARTS.allowance(self.fruitless))
    }

    /// At the root: that each term of the stratum is at its least, and the term's place.
    fn assumable(&self) -> impl Iterator<Item = (Fact, usize)> {
        let store = &self.learner.space.store;
        let is_due = |term: &Term| {
            term.weight >= self.stratum && !term.is_waiting && !store.is_fixed(term.var)
        };
        self.terms
            .iter()
            .zip(0..)
            .filter(move |(term, _)| is_due(term))
            .map(|(term, at)| (Fact::at_most(term.var, store.min(term.var)), at))
    }

    /// Takes in the sums that wait or, if there are none, the next lighter terms.
    fn assume_more(&mut self) {
        let stratum = self.stratum;
        let woken = self
            .terms
            .iter_mut()
            .filter_map(|term| std::mem::take(&mut term.is_waiting).then_some(term.weight));
        if woken.max().is_none_or(|weight| weight < stratum) {
            let next =
                self.terms.iter().map(|term| term.weight).filter(|&weight| weight < stratum).max();
            self.stratum = next.unwrap_or(0) / 2 + 1;
        }
    }

    /// Leaves out of a core the assumptions that a short search shows it can do without.
    fn shrink(&mut self, mut core: Vec<Fact>) -> Result<Vec<Fact>, LearningHalt> {
        let mut needed = 0;
        while (3..=Self::SHRINKING.0).contains(&core.len()) && needed < core.len() {
            let rest = [&core[..needed], &core[needed + 1..]].concat();
            self.learner.restart(rest.iter().rev().copied());
            match self.learner.refute(Self::SHRINKING.1)? {
                Some(at) => {
                    let smaller = self.learner.core(at);
                    needed = core[..needed].iter().filter(|fact| smaller.contains(fact)).count();
                    core.retain(|fact| smaller.contains(fact));
                }
                None => needed += 1,
            }
        }
        Ok(core)
    }

    /// Makes a term of a core's sum.
    fn reformulate(&mut self, core: Vec<Fact>) -> Result<(), LearningHalt> {
        let mut core: Vec<_> =
            self.shrink(core)?.into_iter().map(|fact| (fact, self.places[&fact.id])).collect();
        let escapes: Vec<Fact> = core.iter().map(|&(fact, _)| !fact).collect();
        self.learner.at_root(|space| {
            space.add_clause(escapes, Source::Conflict(0))?;
            space.propagate()
        })?;
        let store = &self.learner.space.store;
        if let Some(&(_, at)) = core.iter().find(|(fact, _)| store.refutes(*fact)) {
            self.probe = (store.size(self.terms[at].var) > Self::NARROW).then_some((at, 2));
            return Ok(());
        }
        core.retain(|&(fact, _)| !store.entails(fact));
        let mut broken = 1;
        if let [seed, other] = core[..] {
            // If at most one of many assumptions can hold, all but one are broken.
            let candidates: Vec<_> = [other]
                .into_iter()
                .chain(self.assumable().filter(|each| each.1 != other.1))
                .collect();
            let clique =
                self.learner.at_root(|space| grow_clique(space, seed, &candidates, |_, _| true))?;
            if clique.len() > 2 {
                (broken, core) = (clique.len() as i64 - 1, clique);
            }
        }
        let vars: Vec<IntVar> = core.iter().map(|&(_, at)| self.terms[at].var).collect();
        let least = broken
            + core.iter().zip(&vars).map(|((fact, _), var)| var.apply(fact.value)).sum::<i64>();
        let greatest =
            vars.iter().map(|&var| i128::from(self.learner.space.store.max(var))).sum::<i128>();
        let greatest = i64::try_from(greatest)
            .ok()
            .filter(|greatest| greatest.abs().max(least.abs()) < 1 << 42)
            .ok_or(LearningHalt::Unrecorded)?;
        let total = self.learner.at_root(|space| {
            space.extend(|builder| {
                let total = builder.int(least, greatest);
                sum(&vars).at_most(total).post(builder);
                total
            })
        })?;
        let weight = core.iter().map(|&(_, at)| self.terms[at].weight).min().unwrap_or(0);
        core.iter().for_each(|&(_, at)| self.terms[at].weight -= weight);
        self.places.insert(total.id, self.terms.len());
        self.probe = (greatest - least > (Self::NARROW as i64).max(vars.len() as i64))
            .then_some((self.terms.len(), 1));
        self.terms.push(Term { var: total, weight, is_waiting: true });
        Ok(())
    }
}

impl LearningSearch for CoreSearch {
    fn search(&mut self, work: u64, incumbent: &Incumbent) -> Result<Turn, LearningHalt> {
        let work = self.learner.work() + work;
        while self.learner.work() < work {
            let cutoff = match self.cutoff.take() {
                Some(cutoff) => cutoff,
                None => self.begin_run(incumbent)?,
            };
            match (self.learner.search(Budget { work, conflicts: cutoff })?, self.probe.take()) {
                (Answer::Exhausted, _) => return Ok(Turn::Exhausted),
                (Answer::Paused, probe) if self.learner.conflicts < cutoff => {
                    (self.cutoff, self.probe) = (Some(cutoff), probe)
                }
                (Answer::Paused, _) => {
                    self.fruitless += 1;
                    if self.fruitless.is_multiple_of(Self::PATIENCE) {
                        self.assume_more();
                    }
                }
                (Answer::Refuted(_), Some((at, stride))) => {
                    self.probe = Some((at, stride.saturating_mul(2)))
                }
                (Answer::Refuted(refuted), None) => {
                    let core = self.learner.core(refuted);
                    self.fruitless = 0;
                    self.reformulate(core)?;
                }
                (Answer::Solution, probe) => {
                    let solution = self.readout.solution(self.learner.values());
                    self.fruitless = 0;
                    match probe {
                        Some((at, stride)) => {
                            self.probe = (stride > 2).then_some((at, stride / 4 + 1))
                        }
                        None => self.assume_more(),
                    }
                    incumbent.offer(solution);
                }
            }
        }
        Ok(Turn::Paused)
    }

    fn learner(&self) -> &Learner {
        &self.learner
    }

    /// It follows the part of the gap that the last half or more of its work has closed.
    fn share(&mut self, feedback: Feedback) -> f64 {
        let (work, (trial, least, greatest)) = (self.work(), Self::SHARES);
        if work > 2 * self.earlier[1].0 {
            self.earlier = [self.earlier[1], (work, self.bound)];
        }
        let earned = least + greatest * feedback.part_closed(self.earlier[0].1, self.bound);
        if work < Self::TRIAL { earned.max(trial) } else { earned }
    }
}
