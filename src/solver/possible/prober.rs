//! Many short searches for one solution, which share what they learn.

use super::possibilities::Values;
use crate::fact::Fact;
use crate::propagation::{LearningHalt, Source};
use crate::search::{Answer, Budget, Guidance, Learner, Reached, Stopped, Tree};
use crate::solver::query::Query;
use crate::solver::{Statistics, find};

/// The undecided ranges of a variable that are looked through for a value to wish for.
const MOST_RANGES: usize = 32;
/// The conflicts between two restarts of the search that learns, which are cheap.
const RESTART_INTERVAL: u64 = 128;
/// For each failure of a budget, the conflicts that the search that learns may take; and what the
/// plain search's budget is divided by from then on. Where that has once run out, it seldom does
/// better later, and on tight price caps these halve the time.
const CONFLICTS_PER_FAILURE: u64 = 32;
const PLAIN_RESTRAINT: u64 = 8;

pub(super) enum Probe {
    Solution(Vec<i64>),
    Refuted,
    /// The budget ran out.
    Unknown,
}

pub(super) struct Prober<'a> {
    query: &'a Query,
    tree: Tree,
    /// Posted when the tree first runs out of budget, if it `may_learn`.
    learner: Option<Learner>,
    may_learn: bool,
    /// How many undecided values of other variables a solution is to have as well. It doubles while
    /// that works, and halves when it does not.
    wishes: usize,
    /// Clauses that say which goals have been refuted, and how many of them the learner has.
    refuted: Vec<[Fact; 2]>,
    shared: usize,
}

impl<'a> Prober<'a> {
    pub(super) fn new(query: &'a Query, tree: Tree) -> Self {
        Self {
            query,
            tree,
            learner: None,
            may_learn: query.learns(),
            wishes: usize::MAX,
            refuted: Vec::new(),
            shared: 0,
        }
    }

    /// Any solution. That may be the hardest part, so it gets the whole portfolio if it is not easy.
    pub(super) fn first(&mut self, failures: u64) -> Result<Option<Vec<i64>>, Stopped> {
        Ok(match self.search(&[], failures)? {
            Probe::Solution(values) => Some(values),
            Probe::Refuted => None,
            Probe::Unknown => {
                let (mut found, is_all) =
                    find::some(self.query, 1, u64::MAX, &mut Statistics::default());
                is_all?;
                found.pop()
            }
        })
    }

    /// Looks for a solution with the `goal`, and if that is easy, with undecided values of `others`.
    pub(super) fn probe(
        &mut self,
        goal: [Fact; 2],
        others: &[Values],
        failures: u64,
    ) -> Result<Probe, Stopped> {
        let probe = self.decide(goal, others, failures)?;
        if matches!(probe, Probe::Refuted) {
            let clause = goal.map(|fact| !fact);
            self.refuted.push(clause);
            self.tree.rewind();
            let space = &mut self.tree.space;
            // There is a solution, so only a limit can end this.
            space
                .add_clause(clause, Source::SEARCH)
                .and_then(|()| space.propagate(&mut ()))
                .map_err(|_| Stopped)?;
        }
        Ok(probe)
    }

    fn decide(
        &mut self,
        goal: [Fact; 2],
        others: &[Values],
        failures: u64,
    ) -> Result<Probe, Stopped> {
        let Some(facts) = self.with_wishes(goal, others)? else { return Ok(Probe::Refuted) };
        let wished = facts.len() - goal.len();
        if wished > 0
            && let solution @ Probe::Solution(_) = self.search(&facts, failures)?
        {
            self.wishes = self.wishes.max(2 * wished);
            return Ok(solution);
        }
        self.wishes = if wished > 0 { wished / 2 } else { self.wishes.max(1) };
        let restraint = if self.learner.is_some() { PLAIN_RESTRAINT } else { 1 };
        let conflicts = failures.saturating_mul(CONFLICTS_PER_FAILURE);
        match self.search(&goal, failures / restraint)? {
            Probe::Unknown if self.may_learn => match self.learn(goal, conflicts) {
                Ok(probe) => Ok(probe),
                Err(LearningHalt::Stopped) => Err(Stopped),
                Err(LearningHalt::Conflict) => Ok(Probe::Refuted),
                Err(LearningHalt::Unrecorded) => {
                    (self.learner, self.may_learn) = (None, false);
                    Ok(Probe::Unknown)
                }
            },
            probe => Ok(probe),
        }
    }

    /// The goal, and wishes that propagation accepts along with it; `None` if it refuses the goal.
    fn with_wishes(
        &mut self,
        goal: [Fact; 2],
        others: &[Values],
    ) -> Result<Option<Vec<Fact>>, Stopped> {
        self.tree.rewind();
        let (space, mut facts) = (&mut self.tree.space, goal.to_vec());
        if !space.suppose(&goal)? {
            return Ok(None);
        }
        for Values { id, undecided, .. } in others {
            if facts.len() - goal.len() >= self.wishes {
                break;
            }
            let present = |(&low, &high): (&i64, &i64)| {
                space.store.next_value((*id).into(), low).filter(|&value| value <= high)
            };
            let value = undecided.iter().take(MOST_RANGES).find_map(present);
            if let Some(wish) = value.map(|value| Fact::equal(*id, value))
                && !space.store.entails(wish)
                && space.suppose(&[wish])?
            {
                facts.push(wish);
            }
        }
        Ok(Some(facts))
    }

    fn search(&mut self, facts: &[Fact], failures: u64) -> Result<Probe, Stopped> {
        self.tree.begin(facts);
        Ok(match self.tree.advance(0, u64::MAX, failures)? {
            Reached::Solution => Probe::Solution(self.tree.values()),
            Reached::Exhausted => Probe::Refuted,
            Reached::Paused => Probe::Unknown,
        })
    }

    fn learn(&mut self, goal: [Fact; 2], conflicts: u64) -> Result<Probe, LearningHalt> {
        let Query { statement, options, .. } = self.query;
        let learner = match &mut self.learner {
            Some(learner) => learner,
            None => {
                let (mut learner, _) = Learner::of(statement, options.seed, self.query.stop())?;
                options.givens.iter().try_for_each(|&given| learner.require_any(&[given]))?;
                learner.decisions.guidance = Guidance::Activity;
                self.learner.insert(learner)
            }
        };
        self.refuted[self.shared..].iter().try_for_each(|clause| learner.require_any(clause))?;
        self.shared = self.refuted.len();
        let end = learner.conflicts.saturating_add(conflicts);
        while learner.conflicts < end {
            learner.restart(goal);
            let conflicts = end.min(learner.conflicts + RESTART_INTERVAL);
            match learner.search(Budget { work: u64::MAX, conflicts })? {
                Answer::Solution => return Ok(Probe::Solution(learner.values())),
                Answer::Refuted(_) | Answer::Exhausted => return Ok(Probe::Refuted),
                Answer::Paused => {}
            }
        }
        Ok(Probe::Unknown)
    }
}
