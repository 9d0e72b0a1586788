//! A rule as what it is apart from its variables, and the role in which it has each of them.
//!
//! Two rules of one kind that have the same variables in the same roles say the same.

use std::collections::HashMap;

use crate::constraints::{GuardedRule, Row, Rule, Sum, Test};
use crate::fact::Fact;
use crate::random::QuickHash;
use crate::store::Store;
use crate::var::{IntVar, VarId};

/// A part in the rule, two numbers that go with it, and the value of a variable that is fixed.
pub(super) type Role = [i64; 4];

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub(super) kind: usize,
    /// In order. A fixed variable stands here as the constants' own.
    pub(super) members: Vec<(Role, VarId)>,
}

impl Shape {
    pub(super) fn renamed(&self, image: impl Fn(VarId) -> VarId) -> Self {
        let mut members: Vec<_> =
            self.members.iter().map(|&(role, id)| (role, image(id))).collect();
        members.sort_unstable();
        Self { kind: self.kind, members }
    }
}

/// The shapes of the rules, and one for the cost.
pub(super) fn shapes(rules: &[&Rule], cost: &Sum, store: &Store) -> Vec<Shape> {
    let shape = |kind, members: Vec<([i64; 3], VarId)>| {
        let member = |([part, a, b], id): ([i64; 3], VarId)| match store.value(id.into()) {
            Some(value) => ([part, a, b, value], VarId::ZERO),
            None => ([part, a, b, 0], id),
        };
        Shape { kind, members: members.into_iter().map(member).collect() }.renamed(|id| id)
    };
    let costs = cost
        .terms
        .iter()
        .map(|&(factor, view)| ([(factor >> 64) as i64, factor as i64, view.scale], view.id));
    let (mut all, mut kinds) =
        (vec![shape(0, costs.collect())], HashMap::<Rule, usize, QuickHash>::default());
    for rule in rules {
        let (blank, members) =
            if let Rule::Guarded(rule) = rule { guarded(rule) } else { global(rule) };
        let next = kinds.len() + 1;
        all.push(shape(*kinds.entry(blank).or_insert(next), members));
    }
    all
}

fn guarded(rule: &GuardedRule) -> (Rule, Vec<([i64; 3], VarId)>) {
    let literal = |part, fact: &Fact| ([part, fact.relation as i64, fact.value], fact.id);
    let literals = |facts: &[Fact]| facts.iter().map(|fact| literal(1, fact)).collect();
    let (test, mut members): (Test, Vec<_>) = match &rule.test {
        Test::Linear(row) => (
            Test::Linear(Row { terms: Vec::new(), ..*row }),
            row.terms.iter().map(|&(id, factor)| ([1, factor, 0], id)).collect(),
        ),
        Test::Member(id, values) => {
            (Test::Member(VarId::ZERO, values.clone()), vec![([1, 0, 0], *id)])
        }
        Test::Any(facts) => (Test::Any(Vec::new()), literals(facts)),
        Test::All(facts) => (Test::All(Vec::new()), literals(facts)),
        Test::Odd(facts) => (Test::Odd(Vec::new()), literals(facts)),
    };
    members.push(literal(0, &rule.guard));
    (GuardedRule { guard: Fact::TRUE, is_exact: rule.is_exact, test }.into(), members)
}

/// A view's part is its position, but for those whose order is known not to matter.
fn global(rule: &Rule) -> (Rule, Vec<([i64; 3], VarId)>) {
    let (mut blank, mut members) = (rule.clone(), Vec::new());
    let unordered = match &mut blank {
        Rule::AllDifferent(rule) => std::mem::take(&mut rule.vars),
        Rule::Extremum(rule) => std::mem::take(&mut rule.vars),
        Rule::Count(rule) => std::mem::take(&mut rule.vars),
        Rule::Cardinality(rule) => std::mem::take(&mut rule.vars),
        _ => Vec::new(),
    };
    // Any variable would do in place of the rule's own, as long as it is not the constants'.
    let placeholder = VarId(u32::MAX);
    blank.for_each_view_mut(&mut |view: &mut IntVar| {
        if view.id != VarId::ZERO {
            members.push((
                [members.len() as i64 + 1, 0, 0],
                std::mem::replace(&mut view.id, placeholder),
            ));
        }
    });
    members.extend(unordered.iter().map(|view| ([0, view.scale, view.offset], view.id)));
    // A variable that could not be taken out has a role that no other can have.
    blank.for_each_var(|view| {
        members.extend((view.id != placeholder).then_some(([-1, view.id.0.into(), 0], view.id)))
    });
    (blank, members)
}
