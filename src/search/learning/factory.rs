//! What the learners of one question start from: the model posted for learning and presolved, once.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::learner::Learner;
use super::sharing::{ClausePool, ClauseSharing};
use crate::constraints::Rule;
use crate::fact::Fact;
use crate::model::Statement;
use crate::propagation::{LearningHalt, Stop};
use crate::search::Readout;
use crate::search::presolve::{dominated_values, parity_consequences, probe, symmetry_cuts};

/// How much a question lets [presolve](crate::search::presolve) do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presolve {
    None,
    KeepingAllSolutions,
    KeepingAnOptimum,
}

pub(crate) struct LearnerFactory {
    pub(crate) statement: Arc<Statement>,
    givens: Vec<Fact>,
    pub(crate) stop: Stop,
    presolve: Presolve,
    prototype: OnceLock<Result<Prototype, LearningHalt>>,
    reductions: OnceLock<Vec<Rule>>,
    pool: Arc<ClausePool>,
}

struct Prototype {
    learner: Learner,
    readout: Readout,
    /// What presolve has found to follow from the rules.
    consequences: Vec<Rule>,
}

impl LearnerFactory {
    /// Nothing is posted until a learner is asked for.
    pub(crate) fn new(
        statement: Arc<Statement>,
        givens: Vec<Fact>,
        stop: Stop,
        presolve: Presolve,
    ) -> Arc<Self> {
        let (prototype, reductions, pool) = Default::default();
        Arc::new(Self { statement, givens, stop, presolve, prototype, reductions, pool })
    }

    fn build(&self, seed: u64) -> Result<Prototype, LearningHalt> {
        let (mut learner, cost) = Learner::of(&self.statement, seed, self.stop.clone())?;
        self.givens.iter().try_for_each(|&given| learner.require_any(&[given]))?;
        let mut consequences = Vec::new();
        if self.presolve != Presolve::None {
            consequences = parity_consequences(
                self.statement.flat_rules().iter().map(AsRef::as_ref),
                &learner.space.store,
            );
            learner.require_all(&consequences)?;
            let equivalences = learner.at_root(probe)?;
            // As clauses they would mostly repeat what propagates anyway. The relaxation needs them.
            consequences.extend(equivalences);
            learner.space.share();
        }
        Ok(Prototype {
            learner,
            readout: Readout::new(self.statement.domains.len(), cost),
            consequences,
        })
    }

    fn prototype(&self) -> Result<&Prototype, LearningHalt> {
        self.prototype.get_or_init(|| self.build(0)).as_ref().map_err(|&halt| halt)
    }

    /// Whether a further learner would be only a copy.
    pub(crate) fn is_built(&self) -> bool {
        self.prototype.get().is_some_and(Result::is_ok)
    }

    /// A learner that keeps every solution, and how it is read. Only a question about an optimum
    /// has several, so only that keeps a prototype to copy.
    pub(crate) fn learner(&self, seed: u64) -> Result<(Learner, Readout), LearningHalt> {
        match self.presolve {
            Presolve::KeepingAnOptimum => {
                self.prototype().map(|prototype| (prototype.learner.fork(seed), prototype.readout))
            }
            _ => self.build(seed).map(|built| (built.learner, built.readout)),
        }
    }

    /// Connects a new learner with the others.
    pub(crate) fn sharing(&self, learner: &mut Learner) -> Option<ClauseSharing> {
        (self.presolve == Presolve::KeepingAnOptimum)
            .then(|| ClauseSharing::new(&self.pool, learner))
    }

    /// Gives a learner the reductions, and what probing then finds.
    pub(crate) fn reduce(&self, learner: &mut Learner) -> Result<(), LearningHalt> {
        let reductions = self.reductions()?;
        if !reductions.is_empty() {
            learner.require_all(reductions)?;
            learner.at_root(probe)?;
        }
        Ok(())
    }

    /// Rules that lose solutions, but not every optimal one. All learners get the same.
    fn reductions(&self) -> Result<&[Rule], LearningHalt> {
        if self.presolve != Presolve::KeepingAnOptimum
            || self.statement.rules.iter().any(|required| required.rule.hides_variables())
        {
            return Ok(&[]);
        }
        let root = &self.prototype()?.learner.space;
        Ok(self.reductions.get_or_init(|| {
            let (flat, cost) =
                (self.statement.flat_rules(), self.statement.cost().unwrap_or_default());
            let (rules, variables) =
                (flat.iter().map(AsRef::as_ref).collect::<Vec<_>>(), self.statement.domains.len());
            let mut reductions = dominated_values(&rules, &cost, variables, &root.store);
            reductions.extend(symmetry_cuts(&rules, &cost, variables, root));
            reductions
        }))
    }

    /// The model's rules, flat where they can be, and all that presolve has added.
    pub(crate) fn all_rules(&self) -> Result<Vec<Cow<'_, Rule>>, LearningHalt> {
        let mut rules = self.statement.flat_rules();
        rules.extend(
            self.prototype()?.consequences.iter().chain(self.reductions()?).map(Cow::Borrowed),
        );
        Ok(rules)
    }
}
