//! What the passes work on.

use super::variables::Variables;
use crate::constraints::{GuardedRule, Linear, Rule, Test};
use crate::fact::Fact;
use crate::propagation::{RuleId, Stop};
use crate::store::Ranges;
use crate::var::IntVar;

/// Variables and rules.
///
/// Between passes every view and literal in a rule is resolved. Only a row that would otherwise
/// overflow can name a variable that is not a root.
pub(crate) struct Problem {
    pub(crate) variables: Variables,
    pub(crate) entries: Vec<Entry>,
    /// Once this is due, the passes end early and the problem is to be thrown away.
    pub(super) stop: Stop,
}

/// A rule, and the position of the stated rule that it came from.
pub(crate) struct Entry {
    pub(crate) rule: Rule,
    pub(crate) origin: RuleId,
}

impl Problem {
    /// The domains are those of the variables from 1 on. Every view must fit, as a model checks.
    pub(crate) fn new(
        domains: impl ExactSizeIterator<Item = Ranges>,
        mut entries: Vec<Entry>,
        stop: Stop,
    ) -> Self {
        let mut variables = Variables::new(domains);
        for entry in &mut entries {
            entry.rule.for_each_view_mut(&mut |view: &mut IntVar| variables.note_view(*view));
        }
        Self { variables, entries, stop }
    }

    /// The origin of a row that is too large to be posted, if there is one.
    pub(crate) fn oversized_sum(&mut self) -> Option<RuleId> {
        let Self { variables, entries, .. } = self;
        let is_oversized = |entry: &&Entry| {
            let Some(GuardedRule { test: Test::Linear(row), .. }) = entry.guarded() else {
                return false;
            };
            let sizes = row.terms.iter().map(|&(id, weight)| {
                let (low, high) = variables.bounds(id.into());
                u128::from(weight.unsigned_abs()) * u128::from(low.abs().max(high.abs()) as u64)
            });
            sizes.fold(row.constant.unsigned_abs(), u128::saturating_add) > Linear::LARGEST
        };
        entries.iter().find(is_oversized).map(|entry| entry.origin)
    }
}

impl Entry {
    pub(crate) fn parts(&self) -> (&Rule, RuleId) {
        (&self.rule, self.origin)
    }

    /// Takes the rule out, and leaves a void one, so that other entries keep their positions.
    pub(super) fn take(&mut self) -> Rule {
        std::mem::replace(&mut self.rule, GuardedRule::always(Test::constant(true)).into())
    }

    pub(super) fn is_void(&self) -> bool {
        let is_empty = |test: &Test| matches!(test, Test::All(literals) if literals.is_empty());
        self.guarded().and_then(GuardedRule::unconditional).is_some_and(is_empty)
    }

    pub(super) fn guarded(&self) -> Option<&GuardedRule> {
        if let Rule::Guarded(rule) = &self.rule { Some(rule) } else { None }
    }

    /// Its guard and its test, if each is true exactly where the other is.
    pub(super) fn definition(&self) -> Option<(Fact, &Test)> {
        self.guarded().filter(|rule| rule.is_exact).map(|rule| (rule.guard, &rule.test))
    }
}
