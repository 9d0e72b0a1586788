//! Checks a rule as it is posted for learning: its solutions, and every reason that it gives.

use super::oracle::Assignment;
use crate::fact::{Fact, Relation};
use crate::propagation::{LazyHalt, LazySpace, Premises, Space};
use crate::random::Random;
use crate::store::Position;
use crate::var::VarId;

/// The decisions made in one case.
const STEPS: usize = 24;
/// Reasons are checked against no more solutions than this, which only hidden variables can pass.
const MOST_SOLUTIONS: usize = 20_000;

/// Checks a started space against the `expected` solutions, over the case's `variables`.
pub(super) fn run(
    space: Space,
    variables: usize,
    expected: &[Assignment],
    random: &mut Random,
) -> Result<(), String> {
    let mut solutions = Vec::new();
    let mut lazy = match LazySpace::new(space) {
        Err(LazyHalt::Conflict) => return compare(&[], expected, variables),
        Err(halt) => return Err(format!("its root ended with {halt:?}")),
        Ok(lazy) => lazy,
    };
    gather(&mut lazy, &mut solutions);
    if solutions.len() < MOST_SOLUTIONS {
        compare(&solutions, expected, variables)?;
    }
    for _ in 0..STEPS {
        let Some(fact) = draw_fact(&lazy, random) else {
            lazy.undo_to(random.index(lazy.level()), |_| {});
            continue;
        };
        lazy.decide(fact);
        let result = lazy.propagate();
        if result == Err(LazyHalt::Unrecorded) {
            break;
        }
        let decisions: Vec<_> =
            (1..=lazy.level()).map(|level| lazy.store().enforced(lazy.start_of(level))).collect();
        check_level(&lazy, result.is_err(), &solutions, random)
            .map_err(|fault| format!("{fault}\n  after the decisions {decisions:?}"))?;
        if result.is_err() {
            lazy.undo_to(random.index(lazy.level()), |_| {});
        }
    }
    Ok(())
}

/// Lists the assignments that propagation accepts, hidden variables included, without any reason.
fn gather(lazy: &mut LazySpace, solutions: &mut Vec<Assignment>) {
    let (store, level) = (lazy.store(), lazy.level());
    let Some(id) = store.ids().find(|&id| !store.domain(id).is_fixed()) else {
        return solutions.push(Assignment(store.ids().map(|id| store.domain(id).min).collect()));
    };
    let (min, max) = (store.domain(id).min, store.domain(id).max);
    let low = Fact::raw(id, Relation::AtMost, min.wrapping_add_unsigned(max.abs_diff(min) / 2));
    for half in [low, !low] {
        lazy.decide(half);
        if lazy.propagate().is_ok() && solutions.len() < MOST_SOLUTIONS {
            gather(lazy, solutions);
        }
        lazy.undo_to(level, |_| {});
    }
}

/// Both lists are in order once the expected one is sorted, since `gather` goes from left to right.
fn compare(found: &[Assignment], expected: &[Assignment], variables: usize) -> Result<(), String> {
    let mut found: Vec<&[i64]> = found.iter().map(|solution| &solution.0[..variables]).collect();
    let mut expected: Vec<&[i64]> = expected.iter().map(|solution| &solution.0[..]).collect();
    found.dedup();
    expected.sort_unstable();
    let only_in = |these: &[&[i64]], those: &[&[i64]]| {
        these
            .iter()
            .find(|one| those.binary_search(one).is_err())
            .map(|one| Assignment(one.to_vec()))
    };
    match (only_in(&expected, &found), only_in(&found, &expected)) {
        (Some(lost), _) => Err(format!("it lost the solution {lost:?}")),
        (_, Some(wrong)) => Err(format!("it accepts {wrong:?}, which is no solution")),
        _ => Ok(()),
    }
}

fn draw_fact(lazy: &LazySpace, random: &mut Random) -> Option<Fact> {
    use Relation::{AtLeast, AtMost, Equal, NotEqual};
    let store = lazy.store();
    let open: Vec<VarId> = store.ids().filter(|&id| !store.domain(id).is_fixed()).collect();
    // The case's own variables come first, and get most of the decisions.
    let id = *open.get(random.index(open.len()).min(random.index(open.len())))?;
    let value = store.nth_value(id, random.below(store.domain(id).size()));
    let fact = Fact::raw(id, [Equal, NotEqual, AtMost, AtLeast][random.index(4)], value);
    Some(if store.is_undecided(fact) { fact } else { Fact::raw(id, NotEqual, value) })
}

/// Checks the reasons of the last level's changes, and of its conflict.
fn check_level(
    lazy: &LazySpace,
    has_failed: bool,
    solutions: &[Assignment],
    random: &mut Random,
) -> Result<(), String> {
    for position in lazy.start_of(lazy.level()) + 1..lazy.store().now() {
        for fact in made_true(lazy, position, random) {
            let mut premises = Premises::default();
            lazy.explain(fact, position, &mut premises);
            check_reason(lazy, &premises, fact, position, solutions)?;
        }
    }
    if has_failed {
        let mut premises = Premises::default();
        lazy.explain_conflict(&mut premises);
        check_reason(lazy, &premises, Fact::FALSE, lazy.store().now(), solutions)?;
    }
    Ok(())
}

/// Facts that a change made true: the one that was enforced, and weaker and stronger ones.
fn made_true(lazy: &LazySpace, position: Position, random: &mut Random) -> Vec<Fact> {
    let store = lazy.store();
    let (before, change) = (store.before(position), store.change(position));
    let (below, above) =
        (random.between(before.min, change.min), random.between(change.max, before.max));
    let others = [
        (Relation::AtLeast, change.min),
        (Relation::AtLeast, below),
        (Relation::NotEqual, below),
        (Relation::AtMost, change.max),
        (Relation::AtMost, above),
        (Relation::NotEqual, above),
        (Relation::Equal, change.min),
    ];
    let mut facts = vec![store.enforced(position)];
    for fact in others.map(|(relation, value)| Fact::raw(before.id, relation, value)) {
        if store.entails(fact) && store.position_of(fact) == position && !facts.contains(&fact) {
            facts.push(fact);
        }
    }
    facts
}

fn check_reason(
    lazy: &LazySpace,
    premises: &Premises,
    conclusion: Fact,
    position: Position,
    solutions: &[Assignment],
) -> Result<(), String> {
    let from_clauses = premises.lits.iter().map(|&lit| lazy.literals.fact(lit));
    let facts: Vec<Fact> = from_clauses.chain(premises.reason.facts.iter().copied()).collect();
    let what = || match conclusion == Fact::FALSE {
        true => format!("the reason {facts:?} of a conflict"),
        false => format!("the reason {facts:?} of {conclusion:?}"),
    };
    if let Some(early) = facts.iter().find(|&&fact| !lazy.store().past(position).entails(fact)) {
        return Err(format!("{} has {early:?}, which was not true at the time", what()));
    }
    let breaks =
        |at: &&Assignment| !at.admits(conclusion) && facts.iter().all(|&fact| at.admits(fact));
    match solutions.iter().find(breaks) {
        Some(solution) => {
            Err(format!("{} is wrong: it rules out the solution {solution:?}", what()))
        }
        None => Ok(()),
    }
}
