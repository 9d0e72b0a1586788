//! Tells a budget, a weighted sum of Booleans, what is yet to be paid.
//!
//! A sum counts only the options that have been taken. If one of several must be, the cheapest of
//! them is as good as spent, and without seeing that a search needs exponential time to find that a
//! budget is too small. So each such *choice* gets a variable for its cost, and a second sum has
//! those in their options' place. It follows from the rules, so only propagation needs to know of it.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use fixedbitset::FixedBitSet;

use super::flatten::flatten;
use crate::constraints::{Comparison, Condition, Family, Form, GuardedRule, Row, Rule, Test};
use crate::fact::Fact;
use crate::propagation::{Builder, RuleId, Stop};
use crate::sorting::Arrange;
use crate::store::Ranges;
use crate::var::{IntVar, VarId};

/// The longest sums that are restated. Each takes a pass over the choices.
const MOST_BUDGETS: usize = 4;
/// A choice takes clauses whose size is the square of its own.
const LARGEST_CHOICE: usize = 64;
/// With fewer choices than this, a search finds out as soon what they cost.
const FEWEST_CHOICES: usize = 2;
/// With prices up to this, the cost of a choice fits in 64 bits.
const HIGHEST_PRICE: i64 = i64::MAX / LARGEST_CHOICE as i64;

/// A Boolean or its negation, with what it costs where it is 1.
type Priced = (i64, IntVar);

/// If the guard is true, the costs of the choices and the terms of `rest` are within its constant.
pub(crate) struct Budget {
    pub(crate) origin: RuleId,
    guard: Fact,
    rest: Row,
    choices: Vec<Choice>,
    /// All of its Booleans, in a choice or not.
    pub(crate) options: Vec<Priced>,
}

/// One of the options, which are in order of price, is taken, or one of the `free` facts is true.
struct Choice {
    options: Vec<Priced>,
    free: Vec<Fact>,
}

impl Budget {
    pub(crate) fn post(&self, builder: &mut Builder) {
        let mut row = self.rest.clone();
        for Choice { options, free } in &self.choices {
            let cost = builder.int(0, options.iter().map(|option| option.0).sum());
            let terms = options.iter().copied().chain([(-1, cost)]);
            let equation = Row::new(terms, Comparison::Equal, 0).expect("prices are small");
            GuardedRule::always(Test::Linear(equation)).post(builder);
            let mut cheaper = free.clone();
            for &(price, view) in options {
                builder.clause(cheaper.iter().copied().chain([Fact::at_least(cost, price)]));
                cheaper.push(Fact::at_least(view, 1));
            }
            row.terms.push((cost.id, 1));
        }
        GuardedRule::implied(self.guard, Test::Linear(row)).post(builder);
    }
}

/// The budgets among `rules` that have choices in them.
pub(super) fn find<'a>(
    domains: &[Ranges],
    rules: impl Iterator<Item = (&'a Rule, RuleId)> + Clone,
    stop: &mut Stop,
) -> Vec<Budget> {
    let reader = Reader { domains };
    let sums = rules
        .clone()
        .filter(|(rule, _)| has_long_sum(rule, 2 * FEWEST_CHOICES))
        .take_while(|_| !stop.after(64));
    let mut budgets: Vec<_> =
        sums.filter_map(|(rule, origin)| reader.budget(&*guarded(rule)?, origin)).collect();
    if budgets.is_empty() {
        return budgets;
    }
    budgets.arrange_by_key(|budget| Reverse(budget.rest.terms.len()));
    budgets.truncate(MOST_BUDGETS);
    let mut is_priced = FixedBitSet::with_capacity(domains.len());
    is_priced.extend(budgets.iter().flat_map(|it| &it.options).map(|option| option.1.id.index()));
    let rules = rules.take_while(|_| !stop.after(32)).filter_map(|(rule, _)| guarded(rule));
    let clauses = reader.clauses(rules, &is_priced);
    budgets.retain_mut(|budget| budget.take_choices(&clauses) >= FEWEST_CHOICES);
    budgets
}

/// A quick test, which spares most rules from being flattened.
pub(super) fn has_long_sum(rule: &Rule, terms: usize) -> bool {
    let is_long =
        |part: &Condition| matches!(&part.form, Form::Linear(sum, _) if sum.terms.len() >= terms);
    match rule {
        Rule::Guarded(GuardedRule { test: Test::Linear(row), .. }) => row.terms.len() >= terms,
        Rule::Condition(condition) => match &condition.form {
            Form::Any(parts) | Form::Odd(parts) => parts.iter().any(is_long),
            _ => is_long(condition),
        },
        _ => false,
    }
}

pub(super) fn guarded(rule: &Rule) -> Option<Cow<'_, GuardedRule>> {
    match rule {
        Rule::Guarded(rule) => Some(Cow::Borrowed(rule)),
        Rule::Condition(condition) => flatten(condition).map(Cow::Owned),
        _ => None,
    }
}

pub(super) struct Reader<'a> {
    pub(super) domains: &'a [Ranges],
}

impl Reader<'_> {
    /// The rule as a budget with no choices yet, if it weighs Booleans unequally. An equation is
    /// turned so that they add to it.
    fn budget(&self, rule: &GuardedRule, origin: RuleId) -> Option<Budget> {
        let Test::Linear(row) = &rule.test else { return None };
        let weights = || row.terms.iter().filter(|term| self.is_boolean(term.0)).map(|term| term.1);
        let (least, most) = (weights().map(i64::abs).min()?, weights().map(i64::abs).max()?);
        (least < most && most <= HIGHEST_PRICE && row.comparison != Comparison::NotEqual)
            .then_some(())?;
        let mut rest = Row { comparison: Comparison::AtMost, ..row.clone() };
        if row.comparison == Comparison::Equal && weights().map(i64::signum).sum::<i64>() < 0 {
            rest.negate_sides();
        }
        let options = rest.terms.iter().filter_map(|&term| self.priced(term)).collect();
        Some(Budget { origin, guard: rule.guard, rest, choices: Vec::new(), options })
    }

    pub(super) fn is_boolean(&self, id: VarId) -> bool {
        self.domains[id.index()].as_slice() == [(0, 1)]
    }

    fn priced(&self, (id, weight): (VarId, i64)) -> Option<Priced> {
        let var = IntVar::from(id);
        self.is_boolean(id).then(|| (weight.abs(), if weight > 0 { var } else { 1 - var }))
    }

    /// Clauses with two priced Booleans or more that the rules imply: their own, those of sums of
    /// Booleans, and that a variable whose values have Booleans takes one of them.
    fn clauses<'a>(
        &self,
        rules: impl Iterator<Item = Cow<'a, GuardedRule>>,
        is_priced: &FixedBitSet,
    ) -> Vec<Vec<Fact>> {
        let (mut clauses, mut indicators) = (Vec::new(), BTreeMap::<_, HashMap<_, _>>::new());
        let mut add = |facts: &[Fact], guard: Fact| {
            let unless = (guard != Fact::TRUE).then_some(!guard);
            let facts = facts.iter().copied().chain(unless);
            let priced = facts.clone().filter(|fact| is_priced[fact.id.index()]);
            if priced.count() >= 2 && facts.clone().count() <= LARGEST_CHOICE {
                clauses.push(facts.collect());
            }
        };
        for rule in rules {
            let GuardedRule { guard, ref test, .. } = *rule;
            if let Some((fact, guard)) =
                self.indicator(&rule).filter(|it| is_priced[it.1.id.index()])
            {
                for (fact, guard) in [(fact, guard), (!fact, !guard)] {
                    let value = self.only_value(fact);
                    indicators.entry(fact.id).or_default().extend(value.map(|it| (it, guard)));
                }
            }
            match test {
                Test::Any(facts) => add(facts, guard),
                Test::Linear(row) if row.comparison != Comparison::NotEqual => {
                    let signs =
                        if row.comparison == Comparison::Equal { &[1, -1][..] } else { &[1] };
                    let implied = signs.iter().filter_map(|&sign| self.clause_of(row, sign));
                    implied.for_each(|facts| add(&facts, guard));
                }
                _ => {}
            }
        }
        for (id, booleans) in indicators {
            let takes = |value| booleans.get(&value).copied().unwrap_or(Fact::equal(id, value));
            let values = self.domains[id.index()].values().take(LARGEST_CHOICE + 1);
            add(&values.map(takes).collect::<Vec<_>>(), Fact::TRUE);
        }
        clauses
    }

    /// A fact and another that says the same of a Boolean, if the rule makes them equivalent.
    pub(super) fn indicator(&self, rule: &GuardedRule) -> Option<(Fact, Fact)> {
        let (one, other) = rule.equivalence()?;
        let tells = |says: Fact| self.is_boolean(says.id) && says.admits(0) != says.admits(1);
        [(one, other), (other, one)].into_iter().find(|&(fact, says)| tells(says) && !tells(fact))
    }

    /// The one value that a fact leaves to its variable, if that has few enough to be a choice.
    pub(super) fn only_value(&self, fact: Fact) -> Option<i64> {
        let domain =
            Some(&self.domains[fact.id.index()]).filter(|it| it.size() <= LARGEST_CHOICE as u64)?;
        let mut values = domain.values().filter(|&value| fact.admits(value));
        values.next().filter(|_| values.next().is_none())
    }

    /// That some Boolean does not add to `sign` times a row, if it cannot afford them all.
    fn clause_of(&self, row: &Row, sign: i64) -> Option<Vec<Fact>> {
        let priced = row.terms.iter().map(|&(id, weight)| self.priced((id, sign * weight)));
        let clause =
            priced.map(|option| Some(Fact::at_most(option?.1, 0))).collect::<Option<_>>()?;
        let most: i128 = row.terms.iter().map(|term| i128::from((sign * term.1).max(0))).sum();
        (most > i128::from(sign) * row.constant).then_some(clause)
    }
}

impl Budget {
    /// Takes disjoint choices out of the rest, and says how many. Those that offer nothing free
    /// come first.
    fn take_choices(&mut self, clauses: &[Vec<Fact>]) -> usize {
        let mut open: HashMap<_, _> = self.options.iter().map(|&it| (it.1.id, it)).collect();
        let mut places: HashMap<_, _> =
            self.rest.terms.iter().enumerate().map(|(at, term)| (term.0, at)).collect();
        for (may_be_free, clause) in
            [false, true].into_iter().flat_map(|free| clauses.iter().map(move |it| (free, it)))
        {
            let (mut options, mut free) = (Vec::new(), Vec::new());
            for &fact in clause {
                let is_the_fact = |(_, view): &&Priced| {
                    [0, 1].into_iter().all(|raw| fact.admits(raw) == (view.apply(raw) == 1))
                };
                match open.get(&fact.id).filter(is_the_fact) {
                    Some(&option) => options.push(option),
                    None => free.push(fact),
                }
            }
            options.arrange_by_key(|&(price, view)| (price, view.id));
            options.dedup();
            if options.len() < 2 || (!free.is_empty() && !may_be_free) {
                continue;
            }
            for &(price, view) in &options {
                open.remove(&view.id);
                places.remove(&view.id).into_iter().for_each(|at| self.rest.terms[at].1 = 0);
                self.rest.constant += i128::from(price * view.offset);
            }
            self.choices.push(Choice { options, free });
        }
        self.rest.terms.retain(|term| term.1 != 0);
        self.choices.len()
    }
}
