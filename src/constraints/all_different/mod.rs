//! All-different, at three strengths, and with exceptions.

mod bounds;
mod domain;
mod except;
mod total;
mod value;
mod vast;

pub(crate) use total::AllDifferentSumRule;
pub(crate) use value::post_distinct;
pub(super) use vast::is_vast;

use super::toolkit::ranges_of;
use super::{Arguments, Family};
use crate::fact::Fact;
use crate::propagation::Builder;
use crate::store::{Ranges, Store};
use crate::var::IntVar;
use bounds::{narrow_by_hall_intervals, post_hall_intervals};
use domain::post_matching;
use except::Except;
use vast::post_vast;

/// How much a rule prunes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Consistency {
    /// It acts only on fixed variables.
    Value,
    /// It also leaves each bound a support.
    Bounds,
    /// It leaves each value a support.
    Domain,
}

/// No two of the variables take the same value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AllDifferentRule {
    pub(crate) vars: Vec<IntVar>,
    pub(crate) consistency: Consistency,
}

impl Family for AllDifferentRule {
    fn kind(&self) -> &'static str {
        match self.consistency {
            Consistency::Value => "all_different",
            Consistency::Bounds => "all_different_bounds",
            Consistency::Domain => "all_different_domain",
        }
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.vars(&self.vars);
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.vars.iter_mut().for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        let is_plain = builder.keeps_whole() && self.consistency == Consistency::Value;
        if is_vast(builder, &self.vars) || (builder.learns() && !is_plain) {
            return post_adaptive(builder, &self.vars);
        }
        post_distinct(builder, &self.vars);
        match self.consistency {
            Consistency::Value if has_too_few_values(builder, &self.vars) => builder.fail(),
            Consistency::Value => {}
            Consistency::Bounds => post_hall_intervals(builder, &self.vars),
            Consistency::Domain => post_matching(builder, &self.vars),
        }
    }
}

fn has_too_few_values(store: &Store, vars: &[IntVar]) -> bool {
    let bounds = vars.iter().map(|&var| store.bounds(var));
    let hull = bounds.reduce(|(low, high), (min, max)| (low.min(min), high.max(max)));
    hull.is_some_and(|(low, high)| high.abs_diff(low) < vars.len() as u64 - 1)
}

/// All-different for a search that learns, whatever strength was asked for: the dearer propagators
/// run for as long as they pay. In a permutation, clauses also say that each value is taken.
/// A vast rule is posted alike for any search, and Hall intervals narrow it only once.
pub(super) fn post_adaptive(builder: &mut Builder, vars: &[IntVar]) {
    if is_vast(builder, vars) {
        narrow_by_hall_intervals(builder, vars);
        return post_vast(builder, vars, Ranges::default());
    }
    post_distinct(builder, vars);
    post_matching(builder, vars);
    let count = vars.len();
    if count > 2 && vars.iter().all(|&var| builder.size(var) <= count as u64) {
        let union = Ranges::new(vars.iter().flat_map(|&var| ranges_of(builder, var)));
        let values = || union.as_slice().iter().flat_map(|&(low, high)| low..=high);
        if values().nth(count).is_none() && builder.decomposes(count * count) {
            values()
                .for_each(|value| builder.clause(vars.iter().map(|&var| Fact::equal(var, value))));
        }
    }
}

/// No two of the variables take the same value, unless it is one of the exceptions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AllDifferentExceptRule {
    pub(crate) vars: Vec<IntVar>,
    pub(crate) exceptions: Ranges,
}

impl Family for AllDifferentExceptRule {
    fn kind(&self) -> &'static str {
        "all_different_except"
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.vars(&self.vars).ranges(&self.exceptions);
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.vars.iter_mut().for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        match is_vast(builder, &self.vars) {
            true => post_vast(builder, &self.vars, self.exceptions.clone()),
            false => builder.propagator(Except::new(self.vars.clone(), self.exceptions.clone())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Claim, Rule, check, check_seeds};
    use crate::{
        Constraint, all_different, all_different_bounds, all_different_domain, all_different_except,
    };

    fn rule(constraint: fn(Vec<IntVar>) -> Constraint, vars: Vec<IntVar>, claim: Claim) -> Rule {
        Rule::new(constraint(vars.clone()), claim, move |at| {
            let values = at.ints(&vars);
            (0..values.len()).all(|i| !values[..i].contains(&values[i]))
        })
    }

    fn check_strength(constraint: fn(Vec<IntVar>) -> Constraint, claim: Claim) {
        check_seeds(0..500, |case| {
            let length = case.length(6);
            rule(constraint, case.ints(length), claim)
        });
        check(|case| rule(constraint, case.ints_in(6, 0..=6), claim));
    }

    #[test]
    fn by_value() {
        check_strength(all_different, Claim::Value);
    }

    #[test]
    fn by_bounds() {
        check_strength(all_different_bounds, Claim::Bounds);
    }

    #[test]
    fn by_domain() {
        check_strength(all_different_domain, Claim::Domain);
    }

    #[test]
    fn with_exceptions() {
        check(|case| {
            let (length, excepted) = (case.length(5), case.length(2));
            let vars = case.ints(length);
            let exceptions: Vec<i64> = (0..excepted).map(|_| case.number()).collect();
            Rule::new(all_different_except(&vars, exceptions.clone()), Claim::Value, move |at| {
                let values = at.ints(&vars);
                (0..length)
                    .all(|i| exceptions.contains(&values[i]) || !values[..i].contains(&values[i]))
            })
        });
    }
}
