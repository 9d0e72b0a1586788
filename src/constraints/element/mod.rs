//! Indexing an array by a variable.

mod constants;
mod selection;
mod variables;

pub(super) use constants::post_function;

use std::sync::Arc;

use super::toolkit::keep_within;
use super::{Arguments, Family};
use crate::fact::Fact;
use crate::propagation::Builder;
use crate::var::IntVar;
use selection::Selection;
use variables::Element;

/// The entries of a longer array would take too much memory as edges of [cycles](Builder::implies_equal).
const LONGEST_IN_CYCLES: usize = 256;

/// `array[index] = result`, counting from zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ElementRule {
    pub(crate) index: IntVar,
    /// Rules that read one array may share it.
    pub(crate) array: Arc<[IntVar]>,
    pub(crate) result: IntVar,
}

impl Family for ElementRule {
    fn kind(&self) -> &'static str {
        "element"
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.vars(&[self.index, self.result]).vars(&self.array);
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        visit(&mut self.index);
        visit(&mut self.result);
        // A shared array is copied only if it changes.
        for at in 0..self.array.len() {
            let mut var = self.array[at];
            visit(&mut var);
            if var != self.array[at] {
                Arc::make_mut(&mut self.array)[at] = var;
            }
        }
    }

    fn post(&self, builder: &mut Builder) {
        let (index, array, result) = (self.index, &self.array, self.result);
        if builder.prepare(|context| keep_within(context, index, array.len())).is_none() {
            return;
        }
        let (first, last) = builder.bounds(index);
        let reachable = &array[first as usize..=last as usize];
        if reachable.len() <= LONGEST_IN_CYCLES && builder.may_creep(result) {
            for (&var, at) in reachable.iter().zip(first..) {
                builder.implies_equal(var, result, Fact::equal(index, at));
            }
            let negated: Vec<_> = reachable.iter().map(|&var| -var).collect();
            builder.implies_at_most_one_of(result, reachable);
            builder.implies_at_most_one_of(-result, &negated);
        }
        if builder.values(index).all(|at| builder.is_fixed(array[at as usize])) {
            post_function(builder, index, result, |store, at| store.value(array[at as usize]));
        } else if builder.learns() {
            builder.propagator(Selection::new(index, array.clone(), result));
        } else {
            builder.propagator(Element::new(index, first, reachable, result));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::element;
    use crate::testing::{Claim, Rule, check, check_seeds};

    fn rule(index: IntVar, array: Vec<IntVar>, result: IntVar, claim: Claim) -> Rule {
        Rule::new(element(index, &array, result), claim, move |at| {
            let chosen = usize::try_from(at.int(index)).ok().and_then(|index| array.get(index));
            chosen.is_some_and(|&chosen| at.int(chosen) == at.int(result))
        })
    }

    #[test]
    fn constants() {
        for most in [5, 300] {
            check(|case| {
                let length = case.length(most);
                let array = (0..length).map(|_| case.number().into()).collect();
                rule(case.int_near(0..=length as i64 - 1), array, case.int(), Claim::Domain)
            });
        }
    }

    #[test]
    fn constants_with_many_results() {
        check(|case| {
            let step = [1, 3, 1000][case.length(2)];
            let array = (0..200).map(|at| (at * 7 % 100 * step).into()).collect();
            rule(case.int_in(0..=199), array, case.int_in(0..=99) * step, Claim::Domain)
        });
    }

    #[test]
    fn thousands_of_constants() {
        check_seeds(0..60, |case| {
            let array = (0..6000).map(|at| (at * at / 7 % 5).into()).collect();
            rule(case.int_near(0..=5999), array, case.int_in(0..=4), Claim::Domain)
        });
    }

    #[test]
    fn variables() {
        check_seeds(0..600, |case| {
            let length = case.length(3);
            let (index, result) = (case.int_near(0..=length as i64 - 1), case.int());
            rule(index, case.ints(length), result, Claim::Domain)
        });
    }

    #[test]
    fn a_long_array_of_variables() {
        check(|case| {
            let length = [150, 300][case.length(1)];
            let (index, result, few) =
                (case.int_near(0..=length as i64 - 1), case.int(), case.ints(3));
            rule(index, (0..length).map(|at| few[at % 3]).collect(), result, Claim::Checking)
        });
    }
}
