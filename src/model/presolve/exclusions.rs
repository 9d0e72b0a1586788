//! Tells a long sum which of its Booleans exclude each other.
//!
//! A sum of the minutes of every shift believes that a day could add all its shifts, and finds out late
//! that the days which are left are too few. So each *choice*, a set of which at most one holds, gets a
//! variable for what it adds, and a second sum has those in their Booleans' place. A choice may be stated
//! as Booleans that add up to 1 or as the values of a variable: the sum sees the same in both.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::budgets::{Reader, guarded, has_long_sum};
use crate::constraints::{Comparison, Family, GuardedRule, Row, Rule, Test};
use crate::fact::Fact;
use crate::propagation::{Builder, RuleId, Stop};
use crate::random::QuickMap;
use crate::store::Ranges;
use crate::var::VarId;

const LARGEST_CHOICE: usize = 64;
/// With fewer choices than this in a sum, a search finds out as soon what they can add.
const FEWEST_CHOICES: usize = 4;
/// With weights up to this, nothing overflows.
const HEAVIEST: u64 = 1 << 40;

/// At most one of the facts is true, and exactly one if it `is_exhaustive`.
struct Choice {
    facts: Vec<Fact>,
    is_exhaustive: bool,
}

/// A Boolean that tells whether one of a choice's facts is true.
#[derive(Clone, Copy)]
struct Indicator {
    choice: usize,
    position: usize,
    /// That the Boolean says so.
    says: Fact,
}

/// A sum with its choices apart.
struct Regrouped {
    origin: RuleId,
    guard: Fact,
    rest: Row,
    /// For each choice, what each of its facts adds.
    parts: Vec<(usize, Vec<i64>)>,
}

/// Sums that follow from the rules, so that only propagation needs to know of them.
#[derive(Default)]
pub(crate) struct Exclusions {
    choices: Vec<Choice>,
    sums: Vec<Regrouped>,
}

impl Exclusions {
    pub(super) fn find<'a>(
        domains: &[Ranges],
        rules: impl Iterator<Item = (&'a Rule, RuleId)> + Clone,
        stop: &mut Stop,
    ) -> Self {
        let (reader, mut found) = (Reader { domains }, Self::default());
        let sums = rules.clone().filter(|(rule, _)| has_long_sum(rule, 2 * FEWEST_CHOICES));
        let sums = sums.filter_map(|(rule, origin)| Some((guarded(rule)?, origin)));
        let mut sums = sums.filter(|(rule, _)| could_gain(rule, &reader)).peekable();
        if sums.peek().is_some() {
            let rules = rules.take_while(|_| !stop.after(32)).filter_map(|(rule, _)| guarded(rule));
            let indicators = found.read_choices(rules, &reader);
            let sums = sums.take_while(|_| !indicators.is_empty() && !stop.after(64));
            found.sums =
                sums.filter_map(|(rule, at)| found.regroup(&rule, at, &indicators)).collect();
        }
        found
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.sums.is_empty()
    }

    /// A Boolean belongs to the first choice that names it.
    fn read_choices<'a>(
        &mut self,
        rules: impl Iterator<Item = Cow<'a, GuardedRule>>,
        reader: &Reader,
    ) -> QuickMap<VarId, Indicator> {
        let (mut indicators, mut of_variable) = (QuickMap::default(), QuickMap::default());
        for rule in rules {
            if let Some((fact, guard)) = reader.indicator(&rule) {
                for (fact, says) in [(fact, guard), (!fact, !guard)] {
                    let Some(value) = reader.only_value(fact) else { continue };
                    let values = || reader.domains[fact.id.index()].values();
                    let choice = *of_variable.entry(fact.id).or_insert_with(|| {
                        let facts = values().map(|value| Fact::equal(fact.id, value)).collect();
                        self.choices.push(Choice { facts, is_exhaustive: true });
                        self.choices.len() - 1
                    });
                    let position = values().take_while(|&other| other < value).count();
                    indicators.entry(says.id).or_insert(Indicator { choice, position, says });
                }
            } else if let Some(Test::Linear(row)) = rule.unconditional()
                && (row.constant == 1 && row.comparison != Comparison::NotEqual)
                && (2..=LARGEST_CHOICE).contains(&row.terms.len())
                && row.terms.iter().all(|&(id, weight)| weight == 1 && reader.is_boolean(id))
            {
                let facts: Vec<_> =
                    row.terms.iter().map(|term| Fact::at_least(term.0, 1)).collect();
                for (position, &says) in facts.iter().enumerate() {
                    indicators.entry(says.id).or_insert(Indicator {
                        choice: self.choices.len(),
                        position,
                        says,
                    });
                }
                self.choices
                    .push(Choice { facts, is_exhaustive: row.comparison == Comparison::Equal });
            }
        }
        indicators
    }

    /// The rule's sum with its choices apart, if that cuts a third from the range that it seems to have.
    fn regroup(
        &self,
        rule: &GuardedRule,
        origin: RuleId,
        indicators: &QuickMap<VarId, Indicator>,
    ) -> Option<Regrouped> {
        let Test::Linear(row) = &rule.test else { return None };
        let (mut rest, mut groups) =
            (Row { terms: Vec::new(), ..row.clone() }, BTreeMap::<_, Vec<_>>::new());
        for &(id, weight) in &row.terms {
            match indicators.get(&id).filter(|_| weight.unsigned_abs() <= HEAVIEST) {
                Some(indicator) => {
                    groups.entry(indicator.choice).or_default().push((*indicator, weight))
                }
                None => rest.terms.push((id, weight)),
            }
        }
        let (mut parts, mut seeming, mut spared) = (Vec::new(), 0, 0);
        for (choice, terms) in groups {
            let mut weights = vec![0; self.choices[choice].facts.len()];
            let total: i64 = terms.iter().map(|term| term.1.abs()).sum();
            seeming += i128::from(total);
            if let [(indicator, weight)] = terms[..] {
                rest.terms.push((indicator.says.id, weight));
                continue;
            }
            for (Indicator { position, says, .. }, weight) in terms {
                // It adds one of two amounts, by whether its fact is true.
                let [with, without] = [says, !says].map(|it| weight * i64::from(it.admits(1)));
                weights[position] += with - without;
                rest.constant -= i128::from(without);
            }
            spared += i128::from(total - weights.iter().map(|weight| weight.abs()).max()?);
            parts.push((choice, weights));
        }
        (parts.len() >= FEWEST_CHOICES && 3 * spared >= seeming).then_some(Regrouped {
            origin,
            guard: rule.guard,
            rest,
            parts,
        })
    }

    /// Each sum is credited to the rule that `begin` is given.
    pub(crate) fn post(&self, builder: &mut Builder, begin: &dyn Fn(&mut Builder, RuleId)) {
        let mut amounts = QuickMap::<(usize, Vec<i64>), _>::default();
        for Regrouped { origin, guard, rest, parts } in &self.sums {
            begin(builder, *origin);
            let mut row = rest.clone();
            for (choice, weights) in parts {
                // The two sides of a range share their amounts.
                let sign =
                    weights.iter().find(|&&weight| weight != 0).map_or(1, |weight| weight.signum());
                let key = (*choice, Vec::from_iter(weights.iter().map(|weight| sign * weight)));
                let amount = amounts
                    .entry(key)
                    .or_insert_with_key(|key| self.choices[key.0].post_amount(builder, &key.1));
                row.terms.push((*amount, sign));
            }
            GuardedRule::implied(*guard, Test::Linear(row)).post(builder);
        }
    }
}

/// Whether a sum has Booleans enough, and a side that is short of them. The other side, on which they
/// are too many, is right to count each that is taken.
fn could_gain(rule: &GuardedRule, reader: &Reader) -> bool {
    let Test::Linear(row) = &rule.test else { return false };
    let is_wanted = |weight: i64| match row.comparison {
        Comparison::AtMost => weight < 0,
        Comparison::Equal => row.constant.abs() > 1,
        Comparison::NotEqual => false,
    };
    row.terms.iter().filter(|term| is_wanted(term.1) && reader.is_boolean(term.0)).count()
        >= 2 * FEWEST_CHOICES
}

impl Choice {
    /// A variable that is the weight of the fact that is true, or 0 if none is.
    fn post_amount(&self, builder: &mut Builder, weights: &[i64]) -> VarId {
        let values =
            Ranges::of_values(weights.iter().copied().chain((!self.is_exhaustive).then_some(0)));
        let amount = builder.int_in(&values);
        let options = || self.facts.iter().copied().zip(weights.iter().copied());
        options().for_each(|(fact, weight)| builder.clause([!fact, Fact::equal(amount, weight)]));
        for value in values.values().filter(|&value| value != 0 || self.is_exhaustive) {
            let supports = options().filter(|option| option.1 == value).map(|option| option.0);
            builder.clause(supports.chain([Fact::not_equal(amount, value)]));
        }
        amount.id
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::presolve::Passes;
    use crate::random::Random;
    use crate::{Condition, Model, Status, Sum, sum};

    /// A sum over some choices, each stated in one of three ways.
    fn choices(
        model: &mut Model,
        count: usize,
        random: &mut Random,
        mut weight: impl FnMut(&mut Random) -> i64,
    ) -> Sum {
        let mut total = Sum::default();
        for _ in 0..count {
            let options: Vec<Condition> = if random.one_in(2) {
                let var = model.int(0..3);
                (0..3).map(|value| var.equals(value)).collect()
            } else {
                let flags = model.bools(3);
                model.require(if random.one_in(2) {
                    sum(&flags).equals(1)
                } else {
                    sum(&flags).at_most(1)
                });
                flags.into_iter().map(Condition::from).collect()
            };
            for option in options.into_iter().skip(random.index(2)) {
                total += Sum::from(option) * weight(random);
            }
        }
        total
    }

    #[test]
    fn regrouping_changes_no_count_and_no_optimum() {
        let mut regrouped = 0;
        for seed in 0..80 {
            let (mut model, mut random) = (Model::new(), Random::new(seed));
            let total = choices(&mut model, 5, &mut random, |random| random.between(-1, 6));
            let (bound, is_on) = (random.between(8, 22), model.bool());
            let test = if random.one_in(2) {
                total.clone().at_least(bound)
            } else {
                total.clone().equals(bound)
            };
            model.require(
                [test.clone(), is_on.implies(test.clone()), is_on.iff(test)][random.index(3)]
                    .clone(),
            );
            model.minimize(total - 9 * is_on);
            let answers = |model: &Model| {
                let mut solver = model.solver().unwrap();
                (solver.count().unwrap().exact(), solver.optimize().unwrap().objective())
            };
            let with = answers(&model);
            regrouped +=
                usize::from(!model.statement.flat(&Stop::default()).unwrap().exclusions.is_empty());
            model.edit().passes = Passes::NONE;
            assert_eq!(with, answers(&model), "seed {seed}");
        }
        assert!(regrouped >= 30, "{regrouped}");
    }

    #[test]
    fn a_sum_that_its_choices_cannot_reach_fails_without_search() {
        let mut model = Model::new();
        let total = choices(&mut model, 30, &mut Random::new(0), |_| 5);
        model.require(total.at_least(151));
        let outcome = model.solver().unwrap().first().unwrap();
        assert_eq!((outcome.status(), outcome.statistics().nodes), (Status::Unsatisfiable, 0));
    }
}
