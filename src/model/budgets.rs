//! Restates a budget, a weighted sum of Booleans, so that it knows what is yet to be paid.
//!
//! A sum counts only the options that have been taken. If one of several must be, the cheapest of
//! them is as good as spent, and without seeing that a search needs exponential time to find that a
//! budget is too small. So each such *choice* gets a variable for its cost, which takes its place in
//! the sum. The solutions stay the same.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::order::Order;
use super::presolve::flatten;
use super::statement::Statement;
use crate::constraints::{Comparison, GuardedRule, Row, Rule, Test, any_of, weighted_sum};
use crate::fact::{Fact, Relation};
use crate::var::{IntVar, VarId};

/// The longest sums that are restated. Each takes a pass over the choices.
const MOST_BUDGETS: usize = 4;
/// A choice takes clauses whose size is the square of its own.
const LARGEST_CHOICE: usize = 64;

/// A Boolean or its negation, with what it costs where it is 1.
type Priced = (i64, IntVar);

impl Statement {
    /// The same problem for a search of any solutions, if it has a budget with choices in it. That
    /// search turns down the dearest options first.
    pub(crate) fn with_priced_choices(&self) -> Option<Self> {
        let flat = |(at, rule): (usize, &Rule)| match rule {
            Rule::Condition(condition) => Some((at, flatten(condition)?)),
            _ => None,
        };
        let rules = self.rules.iter().map(|required| &required.rule);
        let rules: Vec<_> = rules.enumerate().filter_map(flat).collect();
        let mut budgets: Vec<_> =
            rules.iter().filter_map(|(at, rule)| Some((*at, rule, self.budget(rule)?))).collect();
        budgets.sort_by_key(|(_, _, row)| Reverse(row.terms.len()));
        budgets.first()?;

        let choices = self.choices(rules.iter().map(|(_, rule)| rule));
        let (mut restated, mut options) = (self.keeping(|_| true), Vec::new());
        for (at, rule, mut row) in budgets.into_iter().take(MOST_BUDGETS) {
            let priced: Vec<_> = row.terms.iter().filter_map(|&term| self.priced(term)).collect();
            if restated.price_choices(&mut row, &choices)? > 0 {
                let rule = GuardedRule { test: Test::Linear(row), ..*rule };
                restated.rules[at].rule = rule.into();
                options.extend(priced);
            }
        }
        options.sort_by_key(|&(price, _)| Reverse(price));
        restated.hint.clear();
        restated.branchers = vec![Box::new(Order::new(options.iter().map(|option| option.1)))];
        (!options.is_empty() && restated.error.is_none()).then_some(restated)
    }

    /// The rule's row, if it weighs Booleans unequally. An equation is turned so that they add to it.
    fn budget(&self, rule: &GuardedRule) -> Option<Row> {
        let Test::Linear(row) = &rule.test else { return None };
        let weights = || row.terms.iter().filter(|term| self.is_boolean(term.0)).map(|term| term.1);
        let is_weighted = weights().map(i64::abs).min() < weights().map(i64::abs).max();
        let mut row =
            (is_weighted && row.comparison != Comparison::NotEqual).then(|| row.clone())?;
        if row.comparison == Comparison::Equal && weights().map(i64::signum).sum::<i64>() < 0 {
            row.negate_sides();
        }
        Some(row)
    }

    fn is_boolean(&self, id: VarId) -> bool {
        self.domains[id.index()].as_slice() == [(0, 1)]
    }

    fn priced(&self, (id, weight): (VarId, i64)) -> Option<Priced> {
        let var = IntVar::from(id);
        self.is_boolean(id).then(|| (weight.abs(), if weight > 0 { var } else { 1 - var }))
    }

    /// Clauses that the rules imply: their own, those of sums of Booleans, and that a variable whose
    /// values have Booleans takes one of them.
    fn choices<'a>(&self, rules: impl Iterator<Item = &'a GuardedRule>) -> Vec<Vec<Fact>> {
        let (mut choices, mut indicators) = (Vec::new(), BTreeMap::<_, HashMap<_, _>>::new());
        for GuardedRule { guard, is_exact, test } in rules {
            let unless = (*guard != Fact::TRUE).then_some(!*guard);
            let mut add = |facts: Vec<Fact>| choices.push([facts, Vec::from_iter(unless)].concat());
            if let Some((id, value)) = equation(test).filter(|_| *is_exact) {
                indicators.entry(id).or_default().insert(value, *guard);
            }
            match test {
                Test::Any(facts) => add(facts.clone()),
                Test::Linear(row) if row.comparison != Comparison::NotEqual => {
                    let signs =
                        if row.comparison == Comparison::Equal { &[1, -1][..] } else { &[1] };
                    signs.iter().filter_map(|&sign| self.clause_of(row, sign)).for_each(add);
                }
                _ => {}
            }
        }
        for (id, booleans) in indicators {
            let values = &self.domains[id.index()];
            let takes = |value| booleans.get(&value).copied().unwrap_or(Fact::equal(id, value));
            choices.push(values.values().take(LARGEST_CHOICE + 1).map(takes).collect());
        }
        choices.retain(|choice| choice.len() <= LARGEST_CHOICE);
        choices
    }

    /// That some Boolean does not add to `sign` times a row, if it cannot afford them all.
    fn clause_of(&self, row: &Row, sign: i64) -> Option<Vec<Fact>> {
        let priced = row.terms.iter().map(|&(id, weight)| self.priced((id, sign * weight)));
        let clause =
            priced.map(|option| Some(Fact::at_most(option?.1, 0))).collect::<Option<_>>()?;
        let most: i128 = row.terms.iter().map(|term| i128::from((sign * term.1).max(0))).sum();
        (most > i128::from(sign) * row.constant).then_some(clause)
    }

    /// Puts the costs of disjoint choices in the place of their options, and says how many. Choices
    /// that offer nothing free come first. It is `None` if a number grows too large.
    fn price_choices(&mut self, row: &mut Row, choices: &[Vec<Fact>]) -> Option<usize> {
        let mut places: HashMap<_, _> =
            row.terms.iter().enumerate().map(|(at, term)| (term.0, at)).collect();
        let (mut costs, terms) = (Vec::new(), row.terms.clone());
        for (may_be_free, choice) in
            [false, true].into_iter().flat_map(|free| choices.iter().map(move |it| (free, it)))
        {
            let (mut options, mut free) = (Vec::new(), Vec::new());
            for &fact in choice {
                let priced = places.get(&fact.id).and_then(|&at| self.priced(terms[at]));
                let is_the_fact = |&(_, view): &Priced| {
                    [0, 1].into_iter().all(|raw| fact.admits(raw) == (view.apply(raw) == 1))
                };
                match priced.filter(is_the_fact) {
                    Some(option) => options.push(option),
                    None => free.push(fact),
                }
            }
            options.sort_by_key(|&(price, view)| (price, view.id));
            options.dedup();
            if options.len() < 2 || (!free.is_empty() && !may_be_free) {
                continue;
            }
            for &(price, view) in &options {
                row.terms[places.remove(&view.id)?].1 = 0;
                row.add(-price, view.offset.into()).then_some(())?;
            }
            costs.push(self.cost_of_choice(&options, &free));
        }
        row.terms.retain(|term| term.1 != 0);
        costs.iter().all(|&cost| row.add(1, cost)).then_some(costs.len())
    }

    /// A view of what some options cost, the cheapest first, given that one is taken or a fact is true.
    fn cost_of_choice(&mut self, options: &[Priced], free: &[Fact]) -> IntVar {
        let cost = self.view(weighted_sum(options.iter().copied()));
        let mut cheaper = free.to_vec();
        for &(price, view) in options {
            let clause = any_of(cheaper.iter().copied().chain([Fact::at_least(cost, price)]));
            self.require(None, clause.into());
            cheaper.push(Fact::at_least(view, 1));
        }
        cost
    }
}

/// The variable and the value, if the test is that they are equal.
fn equation(test: &Test) -> Option<(VarId, i64)> {
    match test {
        Test::Any(facts) => match facts[..] {
            [fact] if fact.relation == Relation::Equal => Some((fact.id, fact.value)),
            _ => None,
        },
        Test::Linear(Row { terms, comparison: Comparison::Equal, constant, .. }) => match terms[..]
        {
            [(id, 1)] => Some((id, (*constant).try_into().ok()?)),
            _ => None,
        },
        _ => None,
    }
}
