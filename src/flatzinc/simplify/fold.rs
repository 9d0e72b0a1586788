//! Folds a hidden Boolean that only names a test into the one place where it is used.
//!
//! A disjunction is spliced into its clause. The last other literal of a clause becomes the test's
//! guard, which half-reifies it with no variable left undetermined. A sum of tests for one value
//! becomes a count.

use super::Problem;
use super::rule::{Call, Guard, Linear, Rule, Test};
use super::usage::Usage;
use super::variables::{Variables, View};
use crate::flatzinc::predicate::Global;
use crate::flatzinc::program::VariableId;
use crate::flatzinc::set::Set;

/// Below this many tests a sum is as quick as a count.
const SHORTEST_COUNT: usize = 3;

pub fn fold(problem: &mut Problem, visible: &[View]) {
    let usage = Usage::of(problem, visible);
    let Problem { variables, rules } = problem;
    let mut folding = Folding { variables, rules, usage };
    folding.drop_unused_definitions();
    for position in 0..folding.rules.len() {
        if matches!(folding.rules[position], Rule::Guarded(guard, _) if guard.is_always()) {
            folding.rules[position] = match folding.rules[position].take() {
                Rule::Guarded(_, Test::Any(literals)) => folding.clause(literals),
                Rule::Guarded(_, Test::Linear(linear)) => folding.sum(linear),
                other => other,
            };
        }
    }
}

struct Folding<'a> {
    variables: &'a mut Variables,
    /// They keep the positions that `usage` knows them by.
    rules: &'a mut Vec<Rule>,
    usage: Vec<Usage>,
}

impl Folding<'_> {
    fn drop_unused_definitions(&mut self) {
        for rule in self.rules.iter_mut().rev() {
            let Rule::Guarded(guard, test) = rule else { continue };
            let usage = guard.literal.variable().map(|root| self.usage[root as usize]);
            if usage.is_some_and(|usage| !usage.is_visible && usage.mentions == 1) {
                test.for_each_variable(|variable| {
                    let mentions = &mut self.usage[variable as usize].mentions;
                    *mentions = mentions.saturating_sub(1);
                });
                rule.take();
            }
        }
    }

    /// Where the definition of a go-between stands, its guard, and its test.
    fn definition(&self, variable: VariableId) -> Option<(usize, View, &Test)> {
        let usage = self.usage[variable as usize];
        let position = usage.definition.filter(|_| usage.is_go_between())? as usize;
        match &self.rules[position] {
            Rule::Guarded(guard, test) if guard.is_exact => Some((position, guard.literal, test)),
            _ => None,
        }
    }

    /// If `literal` only names a test that is `wanted`, removes its definition and returns that test.
    fn take_meaning(&mut self, literal: View, wanted: impl Fn(&Test) -> bool) -> Option<Test> {
        let (position, guard, test) = self.definition(literal.variable()?)?;
        let meaning = if guard == literal { test.clone() } else { test.clone().not() };
        wanted(&meaning).then(|| {
            self.rules[position].take();
            meaning
        })
    }

    fn clause(&mut self, mut pending: Vec<View>) -> Rule {
        let mut literals = Vec::with_capacity(pending.len());
        while let Some(literal) = pending.pop() {
            match self.take_meaning(literal, |test| matches!(test, Test::Any(_))) {
                Some(Test::Any(inner)) => pending.extend(inner),
                _ => literals.push(literal),
            }
        }
        if let [first, second] = literals[..] {
            // Memberships come last, since a guard that is one may cost no variable.
            let is_compound = |test: &Test| !matches!(test, Test::Member(..));
            let choices = [(first, second, true), (second, first, true), (first, second, false)];
            for (literal, other, must_be_compound) in choices {
                if let Some(test) =
                    self.take_meaning(literal, |test| is_compound(test) || !must_be_compound)
                {
                    let guard = Guard { literal: other.not(), is_exact: false };
                    return Rule::Guarded(guard, test);
                }
            }
        }
        literals.reverse();
        Rule::always(Test::Any(literals))
    }

    /// If a term is `weight * (variable = value) + constant`, those four.
    fn value_test(
        &self,
        (boolean, coefficient): (VariableId, i64),
    ) -> Option<(i64, i64, VariableId, i64)> {
        let (_, guard, Test::Member(variable, set)) = self.definition(boolean)? else {
            return None;
        };
        let others = || self.variables.domain(*variable).intersection(&set.complement());
        let (value, literal) = match set.value() {
            Some(value) => (value, guard),
            None => (others().value()?, guard.not()),
        };
        Some((coefficient * literal.scale, value, *variable, coefficient * literal.offset))
    }

    fn sum(&mut self, mut linear: Linear) -> Rule {
        let mut tests: Vec<_> = linear
            .terms
            .iter()
            .filter_map(|&term| Some((self.value_test(term)?, term.0)))
            .collect();
        tests.sort_unstable();
        let groups = tests.chunk_by(|(a, _), (b, _)| (a.0, a.1) == (b.0, b.1));
        let mut counted = Vec::new();
        for group in groups.filter(|group| group.len() >= SHORTEST_COUNT) {
            let (weight, value, ..) = group[0].0;
            if weight.abs() > i32::MAX.into() || linear.constant.abs() > i64::MAX.into() {
                continue;
            }
            let total = self.variables.add(Set::between(0, group.len() as i64));
            self.usage.push(Usage::default());
            linear.terms.push((total, weight));
            for &((.., constant), boolean) in group {
                linear.constant -= i128::from(constant);
                counted.push(boolean);
                self.take_meaning(View::of(boolean), |_| true);
            }
            let counted =
                group.iter().map(|&((_, _, variable, _), _)| View::of(variable)).collect();
            let scalars = vec![View::constant(value), View::of(total)];
            self.rules.push(Rule::Call(Call::new(Global::Count, scalars, vec![counted])));
        }
        counted.sort_unstable();
        linear.terms.retain(|(variable, _)| counted.binary_search(variable).is_err());
        Rule::always(Test::Linear(linear))
    }
}
