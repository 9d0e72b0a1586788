//! Finds out whether some variables settle all the others, so that a listing needs no projection.

use std::slice;

use super::problem::Problem;
use super::usage::Usage;
use super::variables::Variables;
use crate::constraints::{GuardedRule, Rule, Test};
use crate::var::{IntVar, VarId};

/// Definitions mostly stand in order, or against it. A longer tangle is taken not to settle.
const MOST_SWEEPS: usize = 8;

impl Problem {
    /// Whether fixing `given` surely leaves at most one value to every variable that a rule
    /// mentions or that is `visible`.
    pub(crate) fn is_determined_by(&mut self, given: &[IntVar], visible: &[IntVar]) -> bool {
        let usage = Usage::of(self, visible);
        let Self { variables, entries, .. } = self;
        let mut is_known: Vec<bool> = usage.iter().map(|usage| !usage.is_needed()).collect();
        for root in given.iter().filter_map(|view| variables.root(view.id)) {
            is_known[root.index()] = true;
        }
        let mut pending: Vec<&Rule> = entries.iter().map(|entry| &entry.rule).collect();
        let mut unknown = Vec::new();
        for _ in 0..MOST_SWEEPS {
            pending.retain(|rule| {
                unknown.clear();
                rule.for_each_var(|IntVar { id, .. }| {
                    unknown.extend((!is_known[id.index()] || !variables.is_root(id)).then_some(id));
                });
                let is_settled = unknown.is_empty() || determines(rule, &unknown, variables);
                unknown.iter().for_each(|id| is_known[id.index()] |= is_settled);
                !is_settled
            });
            pending.reverse();
        }
        is_known.into_iter().all(|is_known| is_known)
    }
}

/// Whether the rest of a rule's variables settle `unknown`, which has an entry for each mention.
fn determines(rule: &Rule, unknown: &[VarId], variables: &Variables) -> bool {
    let are_among = |results: &[IntVar]| {
        let mut results = results.iter();
        unknown.iter().all(|&id| results.any(|result| result.id == id))
    };
    match rule {
        Rule::Guarded(rule) => matches!(*unknown, [only] if test_determines(rule, only, variables)),
        Rule::Absolute(rule) => are_among(slice::from_ref(&rule.magnitude)),
        Rule::Arithmetic(rule) => are_among(&rule.vars[2..]),
        Rule::Extremum(rule) => are_among(slice::from_ref(&rule.result)),
        Rule::Element(rule) => are_among(slice::from_ref(&rule.result)),
        Rule::Count(rule) => are_among(slice::from_ref(&rule.total)),
        Rule::Table(rule) => rule.is_function && are_among(&rule.vars[rule.vars.len() - 1..]),
        Rule::BinPacking(rule) => are_among(&rule.loads),
        Rule::Cardinality(rule) => are_among(&rule.counts),
        Rule::Inverse(rule) => are_among(&rule.f) || are_among(&rule.g),
        _ => false,
    }
}

/// Whether the rule's other variables settle one that it mentions once.
fn test_determines(rule: &GuardedRule, id: VarId, variables: &Variables) -> bool {
    let is_parity = matches!(rule.unconditional(), Some(Test::Odd(_)));
    let is_defined = rule.is_exact && rule.guard.id == id;
    rule.equation().is_some() || ((is_parity || is_defined) && variables.is_boolean(id))
}
