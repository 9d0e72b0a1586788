//! Comparisons of sums against brute force: required, half-reified and reified.

use super::*;
use crate::constraints::Condition;
use crate::equals_domain;
use crate::testing::{Assignment, Case, Claim, Rule, check, check_seeds};
use crate::var::IntVar;

type Relation = (fn(Sum, i64) -> Condition, fn(&i128, &i128) -> bool);

const EQUAL: Relation = (Sum::equals, i128::eq);
const NOT_EQUAL: Relation = (Sum::differs_from, i128::ne);
const INEQUALITIES: [Relation; 4] = [
    (Sum::at_most, i128::le),
    (Sum::at_least, i128::ge),
    (Sum::below, i128::lt),
    (Sum::above, i128::gt),
];

#[derive(Clone)]
struct Terms(Vec<(i64, IntVar)>);

impl Terms {
    /// A few terms whose coefficients are of any size, or small.
    fn short(case: &mut Case) -> Self {
        let (length, is_wild) = (case.length(4), case.number_in(0..=2) == 0);
        let vars = case.ints(length);
        let mut factor = || if is_wild { case.number() } else { case.number_in(-3..=3) };
        Self(vars.into_iter().map(|var| (factor(), var)).collect())
    }

    /// More terms than are added up afresh.
    fn long(case: &mut Case) -> Self {
        let mut vars = vec![case.int_in(-1..=2)];
        vars.extend(case.bools(9).iter().map(IntVar::from));
        let factor = |case: &mut Case| [-7, -2, 3, -1, 1][case.length(4)];
        Self(vars.into_iter().map(|var| (factor(case), var)).collect())
    }

    fn sum(&self) -> Sum {
        weighted_sum(self.0.iter().copied())
    }

    /// A sum that saturates here is one that the solver refuses.
    fn value(&self, at: &Assignment) -> i128 {
        self.0
            .iter()
            .map(|&(factor, var)| i128::from(factor) * at.wide(var))
            .fold(0, i128::saturating_add)
    }
}

fn required(terms: Terms, (compare, holds): Relation, bound: i64, claim: Claim) -> Rule {
    Rule::new(compare(terms.sum(), bound), claim, move |at| holds(&terms.value(at), &bound.into()))
}

fn check_relations(seeds: u64, draw: fn(&mut Case) -> (Terms, i64)) {
    check_seeds(0..seeds, |case| {
        let (terms, bound) = draw(case);
        match case.number_in(0..=7) as usize {
            at @ 0..4 => required(terms, INEQUALITIES[at], bound, Claim::Domain),
            4 => required(terms, NOT_EQUAL, bound, Claim::Domain),
            _ => required(terms, EQUAL, bound, Claim::Value),
        }
    });
    check_seeds(0..seeds, |case| {
        let (flag, is_half) = (case.bool(), case.number_in(0..=1) == 0);
        let (terms, bound) = draw(case);
        let relations = [&INEQUALITIES[..], &[EQUAL, NOT_EQUAL, EQUAL]].concat();
        let at = case.number_in(0..=6) as usize;
        let (compare, holds) = relations[at];
        let comparison = compare(terms.sum(), bound);
        let condition = if is_half { flag.implies(comparison) } else { flag.iff(comparison) };
        Rule::new(condition, if at < 4 { Claim::Domain } else { Claim::Value }, move |at| {
            let holds = holds(&terms.value(at), &bound.into());
            holds == at.bool(flag) || (is_half && holds)
        })
    });
}

#[test]
fn short_sums() {
    check_relations(1000, |case| (Terms::short(case), case.number()));
}

#[test]
fn a_term_may_be_a_view_whose_values_pass_64_bits() {
    check(|case| {
        let (x, y, z, bound) = (case.int(), case.int(), case.int(), case.number());
        let mut sum = 3 * x + (y - 5) * -2;
        sum -= z;
        let rule = sum.at_most(bound) ^ (4 * x).equals(y);
        Rule::new(rule, Claim::Checking, move |at| {
            let [x, y, z] = [x, y, z].map(|var| at.wide(var));
            (3 * x - 2 * (y - 5) - z <= bound.into()) != (4 * x == y)
        })
    });
}

#[test]
fn long_sums() {
    check_relations(150, |case| (Terms::long(case), case.number_in(-6..=6)));
}

#[test]
fn equations_with_unit_coefficients_are_bounds_consistent() {
    check(|case| {
        let terms = case.ints(4).into_iter().zip([1, -1, 1, -1]).map(|(var, sign)| (sign, var));
        required(Terms(terms.collect()), EQUAL, case.number(), Claim::Bounds)
    });
}

#[test]
fn equations_of_two_variables_are_domain_consistent() {
    check(|case| {
        let terms =
            Terms(vec![(case.number_in(-3..=3), case.int_in(-99..=99)), (1, case.int_in(-9..=9))]);
        required(terms, EQUAL, case.number_in(-9..=9), Claim::Domain)
    });
    check(|case| {
        let (x, y, flag) = (case.int(), case.int(), case.bool());
        Rule::new(flag.iff(x.equals(y)), Claim::Value, move |at| {
            at.bool(flag) == (at.int(x) == at.int(y))
        })
    });
}

#[test]
fn equations_by_domain() {
    let rule = |terms: Terms, bound: i64, claim| {
        Rule::new(equals_domain(terms.sum(), bound), claim, move |at| {
            terms.value(at) == bound.into()
        })
    };
    check(|case| rule(Terms::short(case), case.number(), Claim::Value));
    check_seeds(0..500, |case| {
        let factors = [1, -2, 63, -64, 65, 3, -1];
        let vars = case.ints_in(4, -2..=3);
        let terms = vars.into_iter().map(|var| (factors[case.number_in(0..=6) as usize], var));
        rule(Terms(terms.collect()), case.number_in(-3..=3), Claim::Domain)
    });
}
