//! Which all-different rule keeps a value from a variable. The engine fuses these rules, and forgets.

use super::removal::{Removal, RuleLabel};
use crate::constraints::Rule;
use crate::model::Statement;
use crate::propagation::{RuleId, Wiring};
use crate::store::Store;
use crate::var::{IntVar, Owners, VarId};

/// Sets of views that must all differ.
#[derive(Debug)]
pub(super) struct Differences<'a> {
    owners: &'a Owners,
    sets: Vec<(Vec<IntVar>, RuleLabel<'a>)>,
    /// For each of the model's variables: the sets that it is in, and its view there.
    memberships: Vec<Vec<(usize, IntVar)>>,
}

impl<'a> Differences<'a> {
    /// Those that are plain to see before the rules are posted.
    pub(super) fn stated(statement: &'a Statement) -> Self {
        let sets =
            statement.rules.iter().zip(0..).filter_map(|(required, id)| match &required.rule {
                Rule::AllDifferent(rule) => Some((&rule.vars[..], id)),
                _ => None,
            });
        Self::new(statement, sets)
    }

    /// With those that other rules imply.
    pub(super) fn posted(statement: &'a Statement, wiring: &Wiring) -> Self {
        Self::new(statement, wiring.distinct.iter().zip(wiring.distinct_rules.iter().copied()))
    }

    fn new<'b>(
        statement: &'a Statement,
        sets: impl Iterator<Item = (&'b [IntVar], RuleId)>,
    ) -> Self {
        let sets: Vec<_> =
            sets.map(|(views, rule)| (views.to_vec(), RuleLabel::new(statement, rule))).collect();
        let mut memberships: Vec<Vec<_>> = Vec::new();
        for (set, (views, _)) in sets.iter().enumerate() {
            for &view in views {
                memberships.resize(memberships.len().max(view.id.index() + 1), Vec::new());
                memberships[view.id.index()].push((set, view));
            }
        }
        Self { owners: &statement.owners, sets, memberships }
    }

    fn of(&self, id: VarId) -> &[(usize, IntVar)] {
        self.memberships.get(id.index()).map_or(&[], Vec::as_slice)
    }

    /// Each value of a run of `other`'s, with the rule by which it clashes with a fixed variable.
    pub(super) fn blame(
        &self,
        store: &Store,
        fixed: VarId,
        other: VarId,
        (low, high): (i64, i64),
    ) -> impl Iterator<Item = Removal<'a>> {
        let (taken, var) = (store.domain(fixed).min, self.owners.handle(other));
        (low..=high).map(move |value| {
            let clashing = self.of(fixed).iter().find(|(set, x)| {
                let mut others = self.of(other).iter();
                others.any(|(its_set, y)| its_set == set && x.apply(taken) == y.apply(value))
            });
            Removal { var, run: (value, value), rule: clashing.map(|&(set, _)| self.sets[set].1) }
        })
    }

    /// The values that clash with a variable, if it is fixed, and have not been removed.
    pub(super) fn clashes(&self, store: &Store, id: VarId) -> Vec<Removal<'a>> {
        let mut clashes = Vec::new();
        for &(set, view) in self.of(id) {
            let (Some(taken), (others, rule)) = (store.value(view), &self.sets[set]) else { break };
            let others = others.iter().filter(|other| other.id != id && other.id != VarId::ZERO);
            clashes.extend(others.filter_map(|other| {
                let value =
                    other.invert(taken.into()).filter(|&value| store.has(other.id, value))?;
                let var = self.owners.handle(other.id);
                Some(Removal { var, run: (value, value), rule: Some(*rule) })
            }));
        }
        clashes
    }
}
