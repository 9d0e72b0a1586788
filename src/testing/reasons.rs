//! Checks a rule as it is posted for learning: its solutions, and every reason that it gives.

use super::oracle::Assignment;
use crate::fact::{Fact, Relation};
use crate::propagation::{LearningHalt, Reason, RecordingSpace, Space};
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
    let mut space = match space.record() {
        Err(LearningHalt::Conflict) => return compare(&[], expected, variables),
        Err(halt) => return Err(format!("its root ended with {halt:?}")),
        Ok(space) => space,
    };
    gather(&mut space, &mut solutions);
    if solutions.len() < MOST_SOLUTIONS {
        compare(&solutions, expected, variables)?;
    }
    for _ in 0..STEPS {
        let Some(fact) = draw_fact(&space, random) else {
            space.undo_to(random.index(space.store.level()));
            continue;
        };
        space.decide(fact);
        let result = space.propagate();
        if result == Err(LearningHalt::Unrecorded) {
            break;
        }
        let decisions: Vec<_> = (1..=space.store.level())
            .map(|level| space.store.enforced(space.store.start_of(level)))
            .collect();
        check_level(&space, result.is_err(), &solutions, random)
            .map_err(|fault| format!("{fault}\n  after the decisions {decisions:?}"))?;
        if result.is_err() {
            space.undo_to(random.index(space.store.level()));
        }
    }
    Ok(())
}

/// Lists the assignments that propagation accepts, hidden variables included, without any reason.
fn gather(space: &mut RecordingSpace, solutions: &mut Vec<Assignment>) {
    let (store, level) = (&space.store, space.store.level());
    let Some(id) = store.ids().find(|&id| !store.domain(id).is_fixed()) else {
        return solutions.push(Assignment(store.ids().map(|id| store.domain(id).min).collect()));
    };
    let (min, max) = (store.domain(id).min, store.domain(id).max);
    let low = Fact::raw(id, Relation::AtMost, min.wrapping_add_unsigned(max.abs_diff(min) / 2));
    for half in [low, !low] {
        space.decide(half);
        if space.propagate().is_ok() && solutions.len() < MOST_SOLUTIONS {
            gather(space, solutions);
        }
        space.undo_to(level);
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

fn draw_fact(space: &RecordingSpace, random: &mut Random) -> Option<Fact> {
    use Relation::{AtLeast, AtMost, Equal, NotEqual};
    let store = &space.store;
    let open: Vec<VarId> = store.ids().filter(|&id| !store.domain(id).is_fixed()).collect();
    // The case's own variables come first, and get most of the decisions.
    let id = *open.get(random.index(open.len()).min(random.index(open.len())))?;
    let value = store.nth_value(id, random.below(store.domain(id).size()));
    let fact = Fact::raw(id, [Equal, NotEqual, AtMost, AtLeast][random.index(4)], value);
    Some(if store.is_undecided(fact) { fact } else { Fact::raw(id, NotEqual, value) })
}

/// Checks the reasons of the last level's changes, and of its conflict.
fn check_level(
    space: &RecordingSpace,
    has_failed: bool,
    solutions: &[Assignment],
    random: &mut Random,
) -> Result<(), String> {
    for position in space.store.start_of(space.store.level()) + 1..space.store.now() {
        for fact in made_true(space, position, random) {
            let mut premises = Reason::default();
            space.explain(fact, position, &mut premises);
            check_reason(space, &premises, fact, position, solutions)?;
        }
    }
    if has_failed {
        let mut premises = Reason::default();
        space.explain_conflict(&mut premises);
        check_reason(space, &premises, Fact::FALSE, space.store.now(), solutions)?;
    }
    Ok(())
}

/// Facts that a change made true: the one that was enforced, and weaker and stronger ones.
fn made_true(space: &RecordingSpace, position: Position, random: &mut Random) -> Vec<Fact> {
    let store = &space.store;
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
    space: &RecordingSpace,
    premises: &Reason,
    conclusion: Fact,
    position: Position,
    solutions: &[Assignment],
) -> Result<(), String> {
    let facts = &premises.facts;
    let what = || match conclusion == Fact::FALSE {
        true => format!("the reason {facts:?} of a conflict"),
        false => format!("the reason {facts:?} of {conclusion:?}"),
    };
    if let Some(early) = facts.iter().find(|&&fact| !space.store.past(position).entails(fact)) {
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
