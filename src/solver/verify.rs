//! The door through which solutions leave the engine: each is checked against what was stated.

use super::{Query, RuleLabel};
use crate::constraints::Evaluator;
use crate::error::Error;
use crate::fact::Fact;
use crate::model::Solution;
use crate::search::RawSolution;
use crate::store::Ranges;
use crate::var::VarId;

impl Query {
    /// The solution, if it keeps the declared domains, the givens and the rules, and has its cost.
    pub(super) fn verified(&self, raw: RawSolution) -> Result<Solution, Error> {
        match self.breach(&raw) {
            None => Ok(self.solution(raw)),
            Some(what) => Err(Error::Unsound(what)),
        }
    }

    /// The first thing that it breaks, in words.
    pub(super) fn breach(&self, RawSolution { values, cost }: &RawSolution) -> Option<String> {
        let (statement, mut evaluator) = (&*self.statement, Evaluator::new(values));
        let is_outside = |(domain, &value): (&Ranges, &i64)| match *domain.as_slice() {
            [(min, max)] => value < min || max < value,
            _ => !domain.contains(value),
        };
        if let Some(at) = statement.domains.iter().zip(values).position(is_outside) {
            let taken = Fact::equal(VarId(at as u32), values[at]);
            return Some(format!("a declared domain, by {}", statement.describe(taken)));
        }
        if let Some(&given) = self.options.givens.iter().find(|&&given| !evaluator.fact(given)) {
            return Some(format!("the given {}", statement.describe(given)));
        }
        if let Some(at) = statement.rules.iter().position(|it| !evaluator.holds(&it.rule)) {
            return Some(format!("the rule \"{}\"", RuleLabel::new(statement, at as u32)));
        }
        let is_miscounted = statement.has_cost()
            && statement.cost().is_some_and(|sum| evaluator.sum(&sum) != (*cost).into());
        is_miscounted.then(|| "the sum that makes the objective".into())
    }
}
