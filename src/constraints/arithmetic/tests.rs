use super::*;
use crate::testing::{Case, Claim, Rule, check, check_seeds};
use crate::{Constraint, abs, distance, div, maximum, minimum, modulo, pow, times};

type Meaning = fn(i128, i128) -> Option<i128>;

fn check_operation(rule: fn(IntVar, IntVar, IntVar) -> Constraint, claim: Claim, meaning: Meaning) {
    let checked = |[x, y, z]: [IntVar; 3]| {
        Rule::new(rule(x, y, z), claim, move |at| {
            meaning(at.wide(x), at.wide(y)) == Some(at.wide(z))
        })
    };
    check_seeds(0..600, |case| checked([case.int(), case.int(), case.int()]));
    check(|case| checked([case.int_near(-9..=9), case.int_near(-3..=4), case.int_near(-5..=5)]));
}

#[test]
fn products() {
    check_operation(times, Claim::Value, i128::checked_mul);
    check(|case| {
        let (x, y, z) = (case.bool(), case.bool(), case.int_near(0..=1));
        Rule::new(times(x, y, z), Claim::Domain, move |at| at.int(x) * at.int(y) == at.int(z))
    });
}

#[test]
fn squares() {
    check(|case| {
        let (x, z) = (case.int_near(-5..=5), case.int_near(-1..=10));
        Rule::new(times(x, x, z), Claim::Bounds, move |at| at.wide(x).pow(2) == at.wide(z))
    });
}

#[test]
fn quotients() {
    check_operation(div, Claim::Checking, i128::checked_div);
}

#[test]
fn remainders() {
    check_operation(modulo, Claim::Checking, i128::checked_rem);
    check(|case| {
        let (x, y, z) = (case.int_in(-20..=20), case.number_in(-5..=5), case.int_near(-4..=4));
        Rule::new(modulo(x, y, z), Claim::Domain, move |at| {
            at.int(x).checked_rem(y) == Some(at.int(z))
        })
    });
}

fn power(base: i128, exponent: i128) -> Option<i128> {
    match base {
        0 if exponent < 0 => None,
        -1 => Some(1 - 2 * (exponent & 1)),
        _ if exponent < 0 => Some((base == 1).into()),
        _ => base.checked_pow(exponent.min(200) as u32),
    }
}

#[test]
fn powers() {
    check_operation(pow, Claim::Checking, power);
}

/// Random values seldom make a true equation near the limits, so the result is drawn around one.
#[test]
fn results_near_the_limits_are_exact() {
    let around = |case: &mut Case, value: i128| {
        let value = value.clamp((2 - i64::MAX).into(), (i64::MAX - 2).into()) as i64;
        case.int_in(value - 2..=value + 2)
    };
    type Operator = fn(IntVar, IntVar, IntVar) -> Constraint;
    let cases: [(Operator, Meaning, i128, i128); 7] = [
        (times, i128::checked_mul, 3_037_000_499, -3_037_000_500),
        (times, i128::checked_mul, i64::MAX.into(), 0),
        (div, i128::checked_div, i64::MAX.into(), -1),
        (modulo, i128::checked_rem, (-i64::MAX).into(), 1 << 62),
        (pow, power, 3_037_000_499, 2),
        (pow, power, -2_097_151, 3),
        (pow, power, -2, 62),
    ];
    for (rule, meaning, x, y) in cases {
        check_seeds(0..100, |case| {
            let [x, y, z] = [x, y, meaning(x, y).unwrap()].map(|value| around(case, value));
            Rule::new(rule(x, y, z), Claim::Checking, move |at| {
                meaning(at.wide(x), at.wide(y)) == Some(at.wide(z))
            })
        });
    }
}

#[test]
fn absolute_values() {
    let rule = |x, z, claim| Rule::new(abs(x, z), claim, move |at| at.int(x).abs() == at.int(z));
    check(|case| rule(case.int(), case.int(), Claim::Bounds));
    check(|case| rule(case.int_in(-6..=5), case.int_in(-2..=8), Claim::Domain));
}

#[test]
fn distances() {
    let rule = |x, y, z, claim| {
        Rule::new(distance(x, y, z), claim, move |at| {
            Ok(at.int(x).abs_diff(at.int(y))) == at.int(z).try_into()
        })
    };
    check(|case| rule(case.int(), case.int(), case.int(), Claim::Checking));
    check(|case| rule(case.int_in(-3..=5), case.int_in(0..=7), case.int_in(-2..=8), Claim::Domain));
}

#[test]
fn minima_and_maxima() {
    check(|case| {
        let length = case.length(4);
        let (vars, z) = (case.ints(length), case.int());
        Rule::new(maximum(&vars, z), Claim::Bounds, move |at| {
            at.ints(&vars).into_iter().max() == Some(at.int(z))
        })
    });
    check(|case| {
        let length = case.length(4);
        let (vars, z) = (case.ints(length), case.int());
        Rule::new(minimum(&vars, z), Claim::Bounds, move |at| {
            at.ints(&vars).into_iter().min() == Some(at.int(z))
        })
    });
}
