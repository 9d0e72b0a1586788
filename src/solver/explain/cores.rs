//! Asks one learner, again and again, whether some suspects conflict and which of them do.
//!
//! Each name's rules are under a *selector*, a Boolean that is assumed as a given is. The suspects
//! behind the final conflict are then a core, and what is learnt serves every later question.

use std::collections::{HashMap, HashSet};

use super::{Finding, Suspect};
use crate::fact::Fact;
use crate::model::Statement;
use crate::propagation::Stop;
use crate::search::{Answer, Budget, Learner};

pub(super) struct Cores {
    learner: Learner,
    /// For each suspect, what is assumed to keep it, and whether that is a selector.
    assumptions: Vec<(Fact, bool)>,
}

impl Cores {
    /// `None` if it was stopped, or the rules cannot be posted so, or fail with no suspect at all.
    pub(super) fn new(
        statement: &Statement,
        suspects: &[Suspect],
        seed: u64,
        stop: Stop,
    ) -> Option<Self> {
        let (selective, selectors): (_, HashMap<_, _>) = statement.with_selectors();
        let assumptions = suspects.iter().map(|suspect| match suspect {
            Suspect::Rule(name) => (selectors[name], true),
            Suspect::Given(fact) => (*fact, false),
        });
        let (learner, _) = Learner::of(&selective, seed, stop).ok()?;
        Some(Self { learner, assumptions: assumptions.collect() })
    }

    pub(super) fn work(&self) -> u64 {
        self.learner.work()
    }

    /// `kept` is in order. The search ends when its [`work`](Self::work) reaches the limit.
    pub(super) fn test(&mut self, kept: &[usize], work: u64) -> Finding {
        // Rules that are left out are turned off, or the search might choose to keep them.
        let others = self.assumptions.iter().enumerate();
        let off = others.filter(|(at, it)| it.1 && kept.binary_search(at).is_err());
        let on = kept.iter().map(|&at| self.assumptions[at].0);
        self.learner.restart(off.map(|(_, it)| !it.0).chain(on));
        let core: HashSet<Fact> = match self.learner.search(Budget { work, conflicts: u64::MAX }) {
            Ok(Answer::Solution) => return Finding::Solvable,
            Ok(Answer::Refuted(last)) => self.learner.core(last).into_iter().collect(),
            Ok(Answer::Exhausted) => HashSet::new(),
            _ => return Finding::Unknown,
        };
        Finding::Conflict(
            kept.iter().copied().filter(|&at| core.contains(&self.assumptions[at].0)).collect(),
        )
    }
}
