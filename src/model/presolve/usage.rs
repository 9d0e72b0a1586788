//! How a problem uses its variables: how often, and in what role.

use super::problem::Problem;
use crate::constraints::{Rule, Test};
use crate::model::dependence::derivation;
use crate::var::{IntVar, VarId};

/// How one root is used.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    /// How often rules mention it.
    pub(super) mentions: u32,
    /// Whether it is printed, searched on or optimised.
    pub(super) is_visible: bool,
    /// Whether a rule uses it as a number, and not only as a Boolean.
    pub(super) is_number: bool,
    /// If it is a Boolean, a test of which it is the exact guard or a global constraint that it
    /// guards, by position. A membership test is preferred.
    pub(super) definition: Option<u32>,
}

impl Usage {
    /// The usage of each variable of `problem`.
    pub(super) fn of(
        Problem { variables, entries, .. }: &mut Problem,
        visible: &[IntVar],
    ) -> Vec<Self> {
        let mut usage = vec![Self::default(); variables.len()];
        for root in visible.iter().filter_map(|view| variables.root(view.id)) {
            usage[root.index()].is_visible = true;
        }
        for (position, entry) in (0..).zip(&*entries) {
            let mut mention = |id: VarId, is_number: bool| {
                if let Some(root) = variables.root(id) {
                    usage[root.index()].mentions += 1;
                    usage[root.index()].is_number |= is_number || !variables.is_boolean(root);
                }
            };
            let Some(rule) = entry.guarded() else {
                entry.rule.for_each_var(|view| mention(view.id, true));
                if let Rule::Reified(rule) = &entry.rule {
                    usage[rule.guard.id.index()].definition.get_or_insert(position);
                }
                continue;
            };
            let is_arithmetic = matches!(rule.test, Test::Linear(_) | Test::Member(..));
            rule.test.for_each_variable(|id| mention(id, is_arithmetic));
            mention(rule.guard.id, false);
            let definition = &mut usage[rule.guard.id.index()].definition;
            let is_preferred = definition.is_none() || matches!(rule.test, Test::Member(..));
            if rule.is_exact && is_preferred && variables.is_boolean(rule.guard.id) {
                *definition = Some(position);
            }
        }
        usage
    }

    pub(super) fn is_needed(self) -> bool {
        self.is_visible || self.mentions > 0
    }

    /// Whether it only carries a value from one rule to another.
    pub(super) fn is_go_between(self) -> bool {
        !self.is_visible && self.mentions == 2
    }
}

impl Problem {
    /// Whether fixing `given` surely leaves at most one value to every variable that a rule
    /// mentions or that is `visible`, so that a listing needs no projection.
    pub(crate) fn is_determined_by(&mut self, given: &[IntVar], visible: &[IntVar]) -> bool {
        let usage = Usage::of(self, visible);
        let Self { variables, entries, .. } = self;
        let mut is_known: Vec<bool> = usage.iter().map(|usage| !usage.is_needed()).collect();
        for root in given.iter().filter_map(|view| variables.root(view.id)) {
            is_known[root.index()] = true;
        }
        let (rules, mut has_only_roots) = (entries.iter().map(|entry| &entry.rule), true);
        for rule in rules.clone() {
            rule.for_each_var(|view| has_only_roots &= variables.is_root(view.id));
        }
        let is_derived = |(_, rule): (VarId, Option<usize>)| rule.is_some();
        has_only_roots
            && derivation(rules, is_known, &|id| variables.domain(id)).into_iter().all(is_derived)
    }
}
