//! Conditions against brute force.

use std::ops::BitXor;
use std::rc::Rc;

use super::*;
use crate::testing::{Assignment, Case, Claim, Rule, check, check_seeds};
use crate::{BoolVar, Fact, IntVar};

type Meaning = Rc<dyn Fn(&Assignment) -> bool>;

fn leaf(case: &mut Case, ints: &[IntVar], bools: &[BoolVar]) -> (Condition, Meaning) {
    let mut pick = |length: usize| case.number_in(0..=length as i64 - 1) as usize;
    let (x, y, flag) = (ints[pick(ints.len())], ints[pick(ints.len())], bools[pick(bools.len())]);
    let (form, a, b) = (pick(8), case.number(), case.number());
    match form {
        0 => (flag.into(), Rc::new(move |at| at.bool(flag))),
        1 => (Fact::equal(x, a).into(), Rc::new(move |at| at.int(x) == a)),
        2 => (Fact::at_most(x, a).into(), Rc::new(move |at| at.int(x) <= a)),
        3 => (x.within([a, b]), Rc::new(move |at| [a, b].contains(&at.int(x)))),
        4 => (x.within_ranges([a..=b]), Rc::new(move |at| (a..=b).contains(&at.int(x)))),
        5 => (x.equals(y), Rc::new(move |at| at.int(x) == at.int(y))),
        6 => (x.below(y), Rc::new(move |at| at.int(x) < at.int(y))),
        _ => (
            (x + y + flag).equals(a),
            Rc::new(move |at| at.wide(x) + at.wide(y) + at.wide(flag) == a.into()),
        ),
    }
}

fn tree(case: &mut Case, ints: &[IntVar], bools: &[BoolVar], depth: usize) -> (Condition, Meaning) {
    let form = case.number_in(0..=8);
    if depth == 0 || form == 0 {
        return leaf(case, ints, bools);
    }
    let count = if form > 6 { case.length(4) } else { 2 };
    let (mut parts, meanings): (Vec<_>, Vec<_>) =
        (0..count).map(|_| tree(case, ints, bools, depth - 1)).unzip();
    let mut next = || parts.remove(0);
    let (condition, combine): (_, fn(&[bool]) -> bool) = match form {
        1 => (!next(), |truths| !truths[0]),
        2 => (next() & next(), |truths| truths[0] && truths[1]),
        3 => (next() | next(), |truths| truths[0] || truths[1]),
        4 => (next() ^ next(), |truths| truths[0] != truths[1]),
        5 => (next().implies(next()), |truths| !truths[0] || truths[1]),
        6 => (next().iff(next()), |truths| truths[0] == truths[1]),
        7 => (any_of(parts), |truths| truths.contains(&true)),
        _ => (all_of(parts), |truths| !truths.contains(&false)),
    };
    (condition, Rc::new(move |at| combine(&Vec::from_iter(meanings.iter().map(|part| part(at))))))
}

#[test]
fn nested_conditions_mean_what_they_say() {
    check_seeds(0..700, |case| {
        let (bools, ints, depth) = (case.bools(2), case.ints(2), case.length(3));
        let (condition, meaning) = tree(case, &ints, &bools, depth);
        Rule::new(condition, Claim::Checking, move |at| meaning(at))
    });
}

/// Draws a flag, and ties it to a condition in one direction or both.
fn flagged(
    case: &mut Case,
    condition: Condition,
    meaning: impl Fn(&Assignment) -> bool + 'static,
) -> Rule {
    let (flag, is_half) = (case.bool(), case.number_in(0..=1) == 0);
    let condition = if is_half { flag.implies(condition) } else { flag.iff(condition) };
    Rule::new(condition, Claim::Domain, move |at| {
        meaning(at) == at.bool(flag) || (is_half && meaning(at))
    })
}

#[test]
fn clauses() {
    check(|case| {
        let length = case.length(6);
        let bools = case.bools(length);
        flagged(case, any_of(&bools), move |at| bools.iter().any(|&each| at.bool(each)))
    });
}

#[test]
fn parity() {
    check(|case| {
        let length = case.length(6);
        let bools = case.bools(length);
        let odd = bools.iter().fold(Condition::from(crate::BoolVar::from(false)), BitXor::bitxor);
        flagged(case, odd, move |at| bools.iter().filter(|&&each| at.bool(each)).count() % 2 == 1)
    });
}

#[test]
fn membership() {
    check(|case| {
        let (x, length) = (case.int(), case.length(4));
        let values: Vec<i64> = (0..length).map(|_| case.number()).collect();
        flagged(case, x.within(values.clone()), move |at| values.contains(&at.int(x)))
    });
}
