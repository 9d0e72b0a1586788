//! Simplifies each rule in turn, in sweeps, for as long as that changes the variables.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};

use super::problem::{Entry, Problem};
use super::variables::Variables;
use super::{globals, guarded};
use crate::constraints::{Comparison, GuardedRule, Row, Rule, Test};
use crate::random::QuickHash;

/// Bounds can creep for ever, and whatever is left after this many sweeps the engine does faster.
const MOST_SWEEPS: usize = 6;

/// With neither step it only brings the rules into the form that the other passes expect.
pub(super) fn settle(problem: &mut Problem, simplifies: bool, merges_tests: bool) {
    for _ in 0..MOST_SWEEPS {
        let changes = problem.variables.changes();
        if simplifies {
            simplify(problem)
        } else {
            resolve(problem)
        }
        if problem.stop.is_due() {
            return;
        }
        if merges_tests {
            merge_equal_tests(problem);
        }
        if problem.variables.changes() == changes || problem.variables.is_contradicted() {
            break;
        }
    }
    resolve(problem);
    if problem.variables.is_contradicted() {
        // A rule that cannot be read may be a mistake in the model, which is still to be reported.
        let origin = problem.variables.cause;
        problem.entries.retain(|entry| matches!(entry.rule, Rule::Custom(_) | Rule::Reified(_)));
        let rule = GuardedRule::always(Test::constant(false)).into();
        problem.entries.push(Entry { rule, origin });
    }
}

/// Simplifies each rule in its place, since a second list as long would cost as much again.
fn simplify(Problem { variables, entries, stop }: &mut Problem) {
    let (mut left, mut more) = (Vec::new(), Vec::new());
    entries.retain_mut(|entry| {
        if stop.after(64) {
            return true;
        }
        variables.cause = entry.origin;
        match entry.take() {
            Rule::Guarded(rule) => guarded::simplify(rule, variables, &mut left),
            rule => globals::simplify(rule, variables, &mut left),
        }
        let last = left.pop();
        more.extend(left.drain(..).map(|rule| Entry { rule, origin: entry.origin }));
        last.map(|last| entry.rule = last).is_some()
    });
    entries.append(&mut more);
}

/// Gives tests that are the same, or each other's negation, one Boolean between them.
fn merge_equal_tests(Problem { variables, entries, stop }: &mut Problem) {
    let definitions =
        entries.iter().enumerate().filter_map(|(at, entry)| Some((at, entry.definition()?)));
    let mut known =
        HashMap::with_capacity_and_hasher(definitions.clone().count(), QuickHash::default());
    let mut repeats = Vec::new();
    for (position, (literal, test)) in definitions.take_while(|_| !stop.after(32)) {
        let (test, literal) = if is_canonical(test, variables) {
            (Cow::Borrowed(test), literal)
        } else {
            (Cow::Owned(opposite(test, variables)), !literal)
        };
        match known.entry(test) {
            Vacant(place) => _ = place.insert(literal),
            Occupied(place) => repeats.push((position, *place.get(), literal)),
        }
    }
    let mut left = Vec::new();
    for (position, first, second) in repeats {
        let entry = &mut entries[position];
        entry.take();
        variables.cause = entry.origin;
        guarded::unify(first, second, variables, &mut left);
        left.pop().into_iter().for_each(|rule| entry.rule = rule);
    }
}

/// Brings the rules up to date with the variables, which the last sweep may have changed.
fn resolve(Problem { variables, entries, stop }: &mut Problem) {
    for entry in entries.iter_mut().take_while(|_| !stop.after(32)) {
        match &mut entry.rule {
            Rule::Guarded(GuardedRule { guard, test, .. }) => {
                *guard = variables.literal(*guard);
                *test = guarded::reduce(std::mem::replace(test, Test::constant(true)), variables);
            }
            rule => globals::resolve(rule, variables),
        }
    }
}

/// Picks one of each test and its negation.
fn is_canonical(test: &Test, variables: &Variables) -> bool {
    match test {
        Test::Linear(Row { comparison: Comparison::AtMost, terms, .. }) => terms[0].1 > 0,
        Test::Linear(row) => row.comparison == Comparison::Equal,
        Test::Member(root, set) if variables.is_root(*root) => {
            let domain = variables.domain(*root);
            let has_least = domain.bounds().is_some_and(|(least, _)| set.contains(least));
            (set.size(), has_least) < (domain.size().saturating_sub(set.size()), !has_least)
        }
        _ => true,
    }
}

fn opposite(test: &Test, variables: &Variables) -> Test {
    match !test.clone() {
        Test::Member(root, set) => Test::Member(root, variables.domain(root).intersection(&set)),
        test => test,
    }
}
