//! Says whether a rule holds of a value for each variable, straight from the rule's meaning.
//!
//! Answers are checked with it, so it shares no code with the propagators, and stays plain. A rule
//! takes time linear in its arguments, or a sort of them.

mod graphs;
mod routing;
mod scheduling;

use std::collections::{BTreeSet, HashMap};

use super::{
    ArithmeticRule, BinPackingRule, Comparison, Condition, ExactCoverRule, Family, Form, Operator,
    PrecedenceRule, RegularRule, Rule, Sum, Test,
};
use crate::fact::{Fact, Relation};
use crate::propagation::Builder;
use crate::var::IntVar;

pub(crate) struct Evaluator<'a> {
    /// Indexed by variable. Each is within its declared domain, so every view of it fits.
    values: &'a [i64],
    /// The same values as domains, once a user's propagator has needed them.
    fixed: Option<Box<Builder>>,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(values: &'a [i64]) -> Self {
        Self { values, fixed: None }
    }

    /// A grid puzzle is solved in microseconds, and this part is all that it takes to check one.
    #[inline]
    pub(crate) fn holds(&mut self, rule: &Rule) -> bool {
        matches!(rule, Rule::AllDifferent(rule) if self.differ_modulo_64(&rule.vars))
            || self.holds_in_full(rule)
    }

    #[inline]
    fn differ_modulo_64(&self, vars: &[IntVar]) -> bool {
        let seen = vars.iter().fold(0_u64, |seen, &var| seen | 1 << (self.int(var) & 63));
        seen.count_ones() as usize == vars.len()
    }

    #[inline(never)]
    fn holds_in_full(&mut self, rule: &Rule) -> bool {
        match rule {
            Rule::Absolute(rule) => self.int(rule.x).abs() == self.int(rule.magnitude),
            Rule::Accumulation(rule) => self.accumulation(rule),
            Rule::AllDifferent(rule) => is_distinct(self.ints(&rule.vars)),
            Rule::AllDifferentExcept(rule) => {
                let mut values = self.ints(&rule.vars);
                values.retain(|&value| !rule.exceptions.contains(value));
                is_distinct(values)
            }
            Rule::AllDifferentSum(rule) => {
                rule.vars.iter().map(|&var| self.wide(var)).sum::<i128>() == self.wide(rule.total)
                    && is_distinct(self.ints(&rule.vars))
            }
            Rule::Alternative(rule) => self.present(&[rule.task]).eq(self.present(&rule.options)),
            Rule::Arithmetic(rule) => self.arithmetic(rule),
            Rule::BinPacking(rule) => self.bin_packing(rule),
            Rule::Cardinality(rule) => {
                let taken = sorted(self.ints(&rule.vars));
                rule.values.iter().zip(&rule.counts).all(|(&value, &count)| {
                    let end = taken.partition_point(|&other| other <= value);
                    (end - taken.partition_point(|&other| other < value)) as i64 == self.int(count)
                })
            }
            Rule::Circuit(rule) => self.circuit(&rule.successors, rule.spans),
            Rule::Closure(rule) => rule.test.0(&self.ints(&rule.views)),
            Rule::Condition(condition) => self.condition(condition),
            Rule::Count(rule) => {
                let equal = rule.vars.iter().filter(|&&var| self.int(var) == self.int(rule.value));
                equal.count() as i64 == self.int(rule.total)
            }
            Rule::Cumulative(rule) => self.cumulative(rule),
            // Its code is all that is known of its meaning. A new copy has no state to be wrong.
            Rule::Custom(rule) => {
                let fixed = self.fixed.get_or_insert_with(|| Builder::fixed_to(self.values).into());
                fixed.accepts(|builder| rule.post(builder))
            }
            Rule::Disjunctive(rule) => self.disjunctive(rule),
            Rule::DistinctCount(rule) => {
                let mut taken = sorted(self.ints(&rule.vars));
                taken.dedup();
                taken.len() as i64 == self.int(rule.total)
            }
            Rule::DomainEquation(rule) => self.sum(&rule.sum) == 0,
            Rule::Element(rule) => (self.index(rule.index, rule.array.len()))
                .is_some_and(|at| self.int(rule.array[at]) == self.int(rule.result)),
            Rule::ExactCover(rule) => self.exact_cover(rule),
            Rule::Extremum(rule) => {
                let values = rule.vars.iter().map(|&var| self.int(var));
                (if rule.is_maximum { values.max() } else { values.min() })
                    == Some(self.int(rule.result))
            }
            Rule::Guarded(rule) => match self.fact(rule.guard) {
                true => self.test(&rule.test),
                false => !rule.is_exact || !self.test(&rule.test),
            },
            Rule::Inverse(rule) => {
                let comes_back = |(at, &var): (usize, &IntVar)| {
                    self.index(var, rule.g.len())
                        .is_some_and(|to| self.int(rule.g[to]) == at as i64)
                };
                rule.f.len() == rule.g.len() && rule.f.iter().enumerate().all(comes_back)
            }
            Rule::Lex(rule) => {
                let order = self.ints(&rule.xs).cmp(&self.ints(&rule.ys));
                order.is_lt() || (rule.or_equal && order.is_eq())
            }
            Rule::NoOverlap(rule) => self.no_overlap(rule),
            Rule::Precedence(rule) => self.precedence(rule),
            Rule::Regions(rule) => self.regions(rule),
            Rule::Regular(rule) => self.regular(rule),
            Rule::Reified(rule) => match self.fact(rule.guard) {
                true => self.holds_in_full(&rule.rule),
                false => !rule.is_exact || !self.holds_in_full(&rule.rule),
            },
            Rule::Routes(rule) => self.routes(rule),
            Rule::Span(rule) => {
                let hull = self.present(&rule.parts).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
                self.present(&[rule.whole]).eq(hull)
            }
            Rule::Subgraph(rule) => self.subgraph(rule),
            Rule::Table(rule) => {
                let taken = self.ints(&rule.vars);
                rule.values.chunks(taken.len()).any(|row| row.iter().eq(&taken)) == rule.allows
            }
            Rule::Tour(rule) => self.tour(rule),
            Rule::Travel(rule) => self.travel(rule),
        }
    }

    #[inline]
    fn int(&self, var: IntVar) -> i64 {
        self.values[var.id.index()].wrapping_mul(var.scale).wrapping_add(var.offset)
    }

    fn wide(&self, var: IntVar) -> i128 {
        i128::from(self.values[var.id.index()]) * i128::from(var.scale) + i128::from(var.offset)
    }

    fn ints(&self, vars: &[IntVar]) -> Vec<i64> {
        vars.iter().map(|&var| self.int(var)).collect()
    }

    /// The value, if it is a position among so many.
    fn index(&self, var: IntVar, length: usize) -> Option<usize> {
        usize::try_from(self.int(var)).ok().filter(|&at| at < length)
    }

    #[inline]
    pub(crate) fn fact(&self, fact: Fact) -> bool {
        let value = self.values[fact.id.index()];
        match fact.relation {
            Relation::Equal => value == fact.value,
            Relation::NotEqual => value != fact.value,
            Relation::AtMost => value <= fact.value,
            Relation::AtLeast => value >= fact.value,
        }
    }

    /// It is exact if it fits, whatever its terms do. A solver refuses a sum that may not.
    pub(crate) fn sum(&self, sum: &Sum) -> i128 {
        let terms = sum.terms.iter().map(|&(factor, var)| factor.wrapping_mul(self.wide(var)));
        terms.fold(0, i128::wrapping_add)
    }

    fn condition(&self, condition: &Condition) -> bool {
        let is_true = match &condition.form {
            Form::Fact(fact) => self.fact(*fact),
            Form::Linear(sum, comparison) => compares(self.sum(sum), *comparison, 0),
            Form::Within(within) => within.1.contains(self.int(within.0)),
            Form::Any(parts) => parts.iter().any(|part| self.condition(part)),
            Form::Odd(parts) => parts.iter().fold(false, |odd, part| odd ^ self.condition(part)),
        };
        is_true != condition.negated
    }

    fn test(&self, test: &Test) -> bool {
        match test {
            Test::Linear(row) => {
                let terms = row.terms.iter();
                let terms = terms.map(|&(id, factor)| self.wide(id.into()) * i128::from(factor));
                compares(terms.fold(0, i128::wrapping_add), row.comparison, row.constant)
            }
            Test::Member(id, values) => values.contains(self.values[id.index()]),
            Test::Any(facts) => facts.iter().any(|&fact| self.fact(fact)),
            Test::All(facts) => facts.iter().all(|&fact| self.fact(fact)),
            Test::Odd(facts) => facts.iter().fold(false, |odd, &fact| odd ^ self.fact(fact)),
        }
    }

    fn arithmetic(&self, rule: &ArithmeticRule) -> bool {
        let [x, y, z] = rule.vars.map(|var| self.wide(var));
        let result = match rule.operator {
            Operator::Times => x.checked_mul(y),
            Operator::Div => x.checked_div(y),
            Operator::Modulo => x.checked_rem(y),
            Operator::Distance => Some((x - y).abs()),
            Operator::Pow if x.abs() == 1 => Some(if y % 2 == 0 { 1 } else { x }),
            Operator::Pow if y < 0 => (x != 0).then_some(0),
            Operator::Pow => x.checked_pow(y.min(128) as u32),
        };
        result == Some(z)
    }

    fn bin_packing(&self, rule: &BinPackingRule) -> bool {
        let mut loads = vec![0; rule.loads.len()];
        for (&bin, &weight) in rule.bins.iter().zip(&rule.weights) {
            let Some(bin) = self.index(bin, loads.len()) else { return false };
            loads[bin] += i128::from(weight);
        }
        rule.loads.iter().map(|&load| self.wide(load)).eq(loads)
    }

    fn exact_cover(&self, rule: &ExactCoverRule) -> bool {
        let chosen = rule.entries.iter().filter(|entry| self.int(rule.chosen[entry.1]) == 1);
        let items: Vec<usize> = chosen.map(|&(item, _)| item).collect();
        items.is_sorted_by(|a, b| a < b)
            && items.iter().filter(|&&item| item < rule.primary).count() == rule.primary
    }

    fn precedence(&self, rule: &PrecedenceRule) -> bool {
        let places = rule.vars.iter().enumerate().rev();
        let first: HashMap<i64, usize> = places.map(|(at, &var)| (self.int(var), at)).collect();
        rule.values.windows(2).all(|pair| {
            first.get(&pair[1]).is_none_or(|later| first.get(&pair[0]).is_some_and(|at| at < later))
        })
    }

    fn regular(&self, rule: &RegularRule) -> bool {
        let mut states = BTreeSet::from([rule.start]);
        let transitions = sorted(rule.transitions.to_vec());
        for value in self.ints(&rule.vars) {
            let from = |state: i64| {
                let first = transitions.partition_point(|other| *other < [state, value, i64::MIN]);
                transitions[first..].iter().take_while(move |other| other[..2] == [state, value])
            };
            states = states.into_iter().flat_map(from).map(|&[_, _, to]| to).collect();
        }
        rule.accepting.iter().any(|state| states.contains(state))
    }
}

fn compares(sum: i128, comparison: Comparison, bound: i128) -> bool {
    match comparison {
        Comparison::Equal => sum == bound,
        Comparison::NotEqual => sum != bound,
        Comparison::AtMost => sum <= bound,
    }
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items
}

fn is_distinct(values: Vec<i64>) -> bool {
    sorted(values).is_sorted_by(|a, b| a < b)
}
