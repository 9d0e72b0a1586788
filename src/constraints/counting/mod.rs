//! How many variables take a value, or each of several, and how many values they take.

mod cardinality;
mod count;
mod distinct;

pub(crate) use distinct::DistinctCountRule;

use super::{Arguments, Family};
use crate::propagation::Builder;
use crate::sorting::Arrange;
use crate::var::IntVar;
use cardinality::post_cardinality;
use count::post_count;

/// Exactly `total` of the variables equal `value`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CountRule {
    pub(crate) vars: Vec<IntVar>,
    pub(crate) value: IntVar,
    pub(crate) total: IntVar,
}

impl Family for CountRule {
    fn kind(&self) -> &'static str {
        "count"
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.vars(&self.vars).vars(&[self.value, self.total]);
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.vars.iter_mut().chain([&mut self.value, &mut self.total]).for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        post_count(builder, &self.vars, self.value, self.total);
    }
}

/// Exactly `counts[i]` of the variables take `values[i]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CardinalityRule {
    pub(crate) vars: Vec<IntVar>,
    pub(crate) values: Vec<i64>,
    pub(crate) counts: Vec<IntVar>,
}

impl Family for CardinalityRule {
    fn kind(&self) -> &'static str {
        "global_cardinality"
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.vars(&self.vars).numbers(self.values.iter().copied()).vars(&self.counts);
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.vars.iter_mut().chain(&mut self.counts).for_each(visit);
    }

    fn fault(&self) -> Option<String> {
        let (values, counts) = (self.values.len(), self.counts.len());
        (values != counts).then(|| format!("{values} values have {counts} counts"))
    }

    fn post(&self, builder: &mut Builder) {
        let mut counted: Vec<_> =
            self.values.iter().copied().zip(self.counts.iter().copied()).collect();
        counted.arrange_by_key(|&(value, _)| value);
        post_cardinality(builder, &self.vars, &counted);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Assignment, Case, Claim, Rule, check, check_seeds};
    use crate::{count, global_cardinality};

    fn occurrences(at: &Assignment, vars: &[IntVar], value: i64) -> i64 {
        vars.iter().filter(|&&var| at.int(var) == value).count() as i64
    }

    fn counting(case: &mut Case, value: IntVar, claim: Claim) -> Rule {
        let length = case.length(5);
        let (total, vars) = (case.int_near(0..=length as i64), case.ints(length));
        Rule::new(count(&vars, value, total), claim, move |at| {
            occurrences(at, &vars, at.int(value)) == at.int(total)
        })
    }

    #[test]
    fn counts_of_a_constant() {
        check(|case| {
            let value = case.number().into();
            counting(case, value, Claim::Domain)
        });
    }

    #[test]
    fn counts_of_a_variable() {
        check(|case| {
            let value = case.int();
            counting(case, value, Claim::Value)
        });
    }

    fn cardinality(vars: Vec<IntVar>, values: Vec<i64>, counts: Vec<IntVar>, claim: Claim) -> Rule {
        Rule::new(global_cardinality(&vars, values.clone(), &counts), claim, move |at| {
            values.iter().zip(&counts).all(|(&v, &n)| occurrences(at, &vars, v) == at.int(n))
        })
    }

    #[test]
    fn cardinalities_that_are_variables() {
        check_seeds(0..600, |case| {
            let (length, counted) = (case.length(4), case.length(3));
            let values = (0..counted).map(|_| case.number()).collect();
            let vars = case.ints(length);
            cardinality(vars, values, case.ints_near(counted, 0..=2), Claim::Value)
        });
    }

    #[test]
    fn cardinalities_that_are_fixed() {
        check_seeds(0..500, |case| {
            let (counted, step) = (case.number_in(1..=4), [1, 1, 21, 1000][case.length(3)]);
            let counts = (0..counted).map(|_| case.number_in(1..=2).into()).collect();
            let vars = case.ints_in(6, 0..=3).into_iter().map(|var| var * step).collect();
            cardinality(
                vars,
                (0..counted).map(|value| value * step).collect(),
                counts,
                Claim::Domain,
            )
        });
    }

    #[test]
    fn cardinalities_of_values_in_two_words() {
        check_seeds(0..40, |case| {
            let mut counts = vec![0.into(); 62];
            counts.extend(case.ints_in(3, 0..=1));
            cardinality(case.ints_in(3, 61..=65), (0..65).collect(), counts, Claim::Value)
        });
    }
}
