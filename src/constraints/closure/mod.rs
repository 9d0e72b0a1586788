//! Rules given as closures.
//!
//! Every closure becomes a test on the values of distinct variables. If those have few
//! combinations, it is tabulated once; otherwise it is called during the search.

mod supports;

use std::sync::Arc;

use smallvec::SmallVec;

use super::table::post_table;
use super::{Arguments, Family, Opaque, TableRule};
use crate::propagation::{Builder, Stop, Stopped};
use crate::sorting::Arrange;
use crate::store::Ranges;
use crate::var::IntVar;
use supports::{Combinations, SharedTest, Supports, TestFn};

/// The most combinations of values that are tabulated.
const MOST_TABULATED: u64 = 1 << 12;

/// The views' values pass a user's test.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ClosureRule {
    pub(crate) views: Vec<IntVar>,
    pub(crate) test: Opaque<TestFn>,
}

impl ClosureRule {
    /// The combinations that pass, in order, over its distinct variables in order. It is `None` if
    /// there are more than `most` to try.
    pub(crate) fn table(
        &self,
        domains: &[Ranges],
        most: u64,
        stop: &mut Stop,
    ) -> Result<Option<TableRule>, Stopped> {
        let (vars, test) = self.over_distinct_variables();
        let domains = vars.iter().map(|var| &domains[var.id.index()]);
        let (mut combinations, mut rows) = (Combinations::default(), Vec::new());
        let count = domains.clone().map(Ranges::size).fold(1, u64::saturating_mul);
        if count > most {
            return Ok(None);
        } else if count > 0 {
            combinations.read(domains.map(Ranges::values));
            combinations.tabulate(&test, stop, &mut rows)?;
        }
        Ok(Some(TableRule::new(vars, rows, true)))
    }

    fn over_distinct_variables(&self) -> (Vec<IntVar>, SharedTest) {
        let (views, test) = (&self.views, self.test.0.clone());
        let mut vars: Vec<IntVar> = views.iter().map(|view| view.plain()).collect();
        vars.arrange_by_key(|var| var.id);
        vars.dedup_by_key(|var| var.id);
        vars.extend(vars.is_empty().then(|| IntVar::from(0)));
        if vars == *views {
            return (vars, test);
        }
        let place = |view: &IntVar| (*view, vars.partition_point(|var| var.id < view.id));
        let placed: Vec<_> = views.iter().map(place).collect();
        let test = move |values: &[i64]| {
            let viewed = placed.iter().map(|&(view, at)| view.apply(values[at]));
            test(&viewed.collect::<SmallVec<[_; 16]>>())
        };
        (vars, Arc::new(test))
    }
}

impl Family for ClosureRule {
    fn kind(&self) -> &'static str {
        "closure"
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.vars(&self.views);
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.views.iter_mut().for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        // An empty domain has a stand-in value, which the test must not be shown.
        if builder.has_failed() {
            return;
        }
        let (vars, test) = self.over_distinct_variables();
        if Combinations::count(builder, &vars) > MOST_TABULATED {
            return builder.propagator(Supports::new(&vars, test));
        }
        let (mut combinations, mut rows) = (Combinations::default(), Vec::new());
        combinations.read(vars.iter().map(|&var| builder.values(var)));
        match combinations.tabulate(&test, &mut builder.stop, &mut rows) {
            Ok(()) => post_table(builder, &vars, &rows, true),
            Err(Stopped) => builder.fail(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::mix;
    use crate::testing::{Claim, Rule, check, check_seeds};
    use crate::{binary, nary, ternary, unary};

    /// A relation without structure, which allows one combination in `rarity`.
    fn arbitrary(values: &[i64], rarity: i64) -> bool {
        values.iter().fold(rarity as u64, |hash, &value| mix(hash ^ value as u64)) % rarity as u64
            == 0
    }

    #[test]
    fn one_two_and_three_variables() {
        check_seeds(0..600, |case| {
            let (length, rarity) = (case.number_in(1..=3) as usize, case.number_in(1..=4));
            let vars = case.ints(length);
            let constraint = match &vars[..] {
                [x] => unary(x, move |x| arbitrary(&[x], rarity)),
                [x, y] => binary(x, y, move |x, y| arbitrary(&[x, y], rarity)),
                _ => ternary(&vars[0], &vars[1], &vars[2], move |x, y, z| {
                    arbitrary(&[x, y, z], rarity)
                }),
            };
            Rule::new(constraint, Claim::Domain, move |at| arbitrary(&at.ints(&vars), rarity))
        });
    }

    #[test]
    fn a_slice_of_variables() {
        check(|case| {
            let (length, rarity) = (case.length(5), case.number_in(1..=12));
            let vars = case.ints(length);
            let constraint = nary(&vars, move |values| arbitrary(values, rarity));
            Rule::new(constraint, Claim::Domain, move |at| arbitrary(&at.ints(&vars), rarity))
        });
    }

    #[test]
    fn calling_the_closure_prunes_as_its_table_does() {
        check(|case| {
            let (length, rarity) = (case.length(4), case.number_in(1..=12));
            let vars = case.ints(length);
            let supports = Supports::new(&vars, Arc::new(move |values| arbitrary(values, rarity)));
            Rule::new(supports, Claim::Domain, move |at| arbitrary(&at.ints(&vars), rarity))
        });
    }
}
