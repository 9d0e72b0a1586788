//! What is known so far of each value: that it is possible, that it is not, or neither.

use std::collections::{BTreeMap, BTreeSet};

use crate::fact::Fact;
use crate::model::Statement;
use crate::store::Store;
use crate::typed::Variable;
use crate::var::{IntVar, Owners, VarId};

/// The answer of [`Solver::possible`](crate::Solver::possible).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Possibilities {
    owners: Owners,
    /// In order, without repeats.
    pub(super) vars: Vec<Values>,
}

/// The values of one variable. The rest are in no solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Values {
    pub(super) id: VarId,
    possible: BTreeSet<i64>,
    /// Disjoint ranges, each from its key to its value.
    pub(super) undecided: BTreeMap<i64, i64>,
}

impl Possibilities {
    /// Whether every value has been decided. Only a time limit or a cancel prevents that.
    pub fn is_complete(&self) -> bool {
        self.vars.iter().all(|values| values.undecided.is_empty())
    }

    /// The values of a variable that are part of some solution, in the order of their integers.
    /// Unless the answer [is complete](Self::is_complete), there may be more.
    ///
    /// # Panics
    /// If the question was not about this variable, or a view of it.
    #[track_caller]
    pub fn values<V: Variable>(&self, var: V) -> Vec<V::Value> {
        let view = var.int();
        let Some(values) = self.of(view) else { panic!("the question was not about {view:?}") };
        let mut codes: Vec<_> = values.possible.iter().map(|&raw| view.apply(raw)).collect();
        codes.sort_unstable();
        codes.into_iter().map(|code| var.decode(code)).collect()
    }

    /// Whether some solution has this fact, or this Boolean true. It is `None` if the search was
    /// stopped before it knew, or if the question was not about the fact's variable.
    pub fn allows(&self, fact: impl Into<Fact>) -> Option<bool> {
        let fact = fact.into();
        let Values { possible, undecided, .. } = self.of(fact.var())?;
        let is_open = |(&low, &high): (&i64, &i64)| {
            [low, high, fact.value.clamp(low, high)].into_iter().any(|value| fact.admits(value))
        };
        let is_possible = possible.iter().any(|&value| fact.admits(value));
        (is_possible || !undecided.iter().any(is_open)).then_some(is_possible)
    }

    fn of(&self, var: IntVar) -> Option<&Values> {
        let at = self.vars.binary_search_by_key(&var.id, |values| values.id).ok()?;
        self.owners.include(var).then(|| &self.vars[at])
    }

    /// With every declared value undecided. The constants' variable says whether there is a solution.
    pub(super) fn new(statement: &Statement, vars: &[IntVar]) -> Self {
        let ids: BTreeSet<_> = vars.iter().map(|var| var.id).chain([VarId::ZERO]).collect();
        let values = |id: VarId| {
            let undecided = statement.domains[id.index()].as_slice().iter().copied().collect();
            Values { id, possible: BTreeSet::new(), undecided }
        };
        Self { owners: statement.owners.clone(), vars: ids.into_iter().map(values).collect() }
    }

    /// Before any solution is known, rules out what propagation has.
    pub(super) fn keep_within(&mut self, store: &Store) {
        self.vars.iter_mut().for_each(|values| values.undecided = store.runs(values.id).collect());
    }

    pub(super) fn rule_out_all(&mut self) {
        self.vars.iter_mut().for_each(|values| values.undecided.clear());
    }

    /// Notes the values of a solution.
    pub(super) fn witness(&mut self, solution: &[i64]) {
        for Values { id, possible, undecided } in &mut self.vars {
            let value = solution[id.index()];
            let range = undecided.range(..=value).next_back().filter(|&(_, &high)| value <= high);
            let Some((&low, &high)) = range else { continue };
            undecided.remove(&low);
            undecided.extend((low < value).then(|| (low, value - 1)));
            undecided.extend((value < high).then(|| (value + 1, high)));
            possible.insert(value);
        }
    }
}

impl Values {
    /// The first undecided range that starts at or after a value.
    pub(super) fn undecided_from(&self, value: i64) -> Option<(i64, i64)> {
        self.undecided.range(value..).next().map(|(&low, &high)| (low, high))
    }

    /// Rules out the undecided range that starts here.
    pub(super) fn rule_out(&mut self, low: i64) {
        self.undecided.remove(&low);
    }
}
