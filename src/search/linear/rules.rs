//! The linear form of each kind of rule.

use std::collections::{BTreeMap, BTreeSet};

use super::{Expression, System};
use crate::constraints::{
    AlternativeRule, ArithmeticRule, Comparison, ElementRule, ExactCoverRule, ExtremumRule,
    GuardedRule, Operator, Row, Rule, TableRule, Test, missing_rows,
};
use crate::fact::Fact;
use crate::propagation::{Stop, Stopped};
use crate::sorting::Arrange;
use crate::store::{Ranges, Store};
use crate::var::{IntVar, VarId};

/// A model with more terms and columns than this has no linear form worth the time to write.
const MOST_TERMS: usize = 1 << 20;
/// The most indicators of values that one rule may ask for.
const MOST_INDICATORS: u64 = 1 << 14;
/// An element of an array of variables gets two rows for each index, if it has no more than this.
const LONGEST_ARRAY: u64 = 32;
/// A set of more values than this is written by its ends alone.
const LARGEST_SET: u64 = 64;
/// A table with more entries is left out. One with up to this many columns is written for each pair of them.
const LARGEST_TABLE: usize = 1 << 12;
const WIDEST_TABLE: usize = 4;
/// A parity takes a clause for each of half its cases, so only this many literals are written out.
const LONGEST_PARITY: usize = 3;

impl System {
    /// The rules over the domains at the root. Their columns are yet to be [linked](Self::link_columns).
    /// Disequalities take a row for each value, and bound next to nothing, so they can be left out.
    pub(crate) fn of<'a>(
        rules: impl Iterator<Item = &'a Rule> + Clone,
        store: &Store,
        has_disequalities: bool,
        stop: &mut Stop,
    ) -> Result<Option<Self>, Stopped> {
        let mut writer = Writer { system: Self::default(), store, has_disequalities };
        let size = |system: &Self| system.size + system.columns.len();
        let equivalence =
            |rule: &Rule| if let Rule::Guarded(rule) = rule { rule.equivalence() } else { None };
        rules.clone().filter_map(equivalence).for_each(|pair| writer.system.alias(store, pair));
        for rule in rules {
            let before = size(&writer.system);
            writer.write(rule);
            if stop.after(256 + 16 * (size(&writer.system) - before)) {
                return Err(Stopped);
            } else if size(&writer.system) > MOST_TERMS {
                return Ok(None);
            }
        }
        Ok(Some(writer.system))
    }
}

struct Writer<'a> {
    system: System,
    store: &'a Store,
    has_disequalities: bool,
}

impl Writer<'_> {
    fn write(&mut self, rule: &Rule) {
        match rule {
            Rule::Guarded(GuardedRule { guard, is_exact, test }) => {
                self.test(*guard, test);
                if *is_exact {
                    self.test(!*guard, &!test.clone());
                }
            }
            Rule::DomainEquation(rule) => {
                let sum =
                    rule.sum.terms.iter().map(|&(factor, var)| self.number(var) * factor).sum();
                self.system.zero(sum);
            }
            Rule::Absolute(rule) => {
                let x = self.number(rule.x);
                self.magnitude(x, rule.magnitude);
            }
            Rule::Arithmetic(rule) => self.arithmetic(rule),
            Rule::Alternative(rule) => self.alternative(rule),
            Rule::Extremum(rule) => self.extremum(rule),
            Rule::Element(rule) => self.element(rule),
            Rule::Table(rule) if rule.values.len() <= LARGEST_TABLE => self.table(rule),
            Rule::ExactCover(rule) => self.exact_cover(rule),
            Rule::AllDifferent(rule) => self.all_different(&rule.vars),
            Rule::AllDifferentExcept(rule) => self.distinct(&rule.vars, &rule.exceptions),
            Rule::AllDifferentSum(rule) => {
                self.all_different(&rule.vars);
                let sum = rule.vars.iter().map(|&var| self.number(var)).sum();
                self.equate(sum, rule.total);
            }
            Rule::Circuit(rule) if self.is_small(&rule.successors) => {
                self.circuit(&rule.successors)
            }
            Rule::Tour(rule) if self.is_small(&rule.successors) => {
                self.circuit(&rule.successors);
                let legs = rule.successors.iter().zip(rule.costs.iter());
                let total =
                    legs.map(|(&next, costs)| self.function(next, |to| costs[to as usize])).sum();
                self.equate(total, rule.total);
            }
            Rule::Inverse(rule) if self.is_small(&rule.f) => {
                self.all_different(&rule.f);
                for (&image, from) in rule.f.iter().zip(0..) {
                    for to in self.store.values(image) {
                        let difference = self.is(image, to) - self.is(rule.g[to as usize], from);
                        self.system.zero(difference);
                    }
                }
            }
            Rule::Count(rule) => {
                self.store
                    .value(rule.value)
                    .into_iter()
                    .for_each(|value| self.count(&rule.vars, value, rule.total));
            }
            Rule::Cardinality(rule) if self.is_small_grid(&rule.vars, rule.values.len()) => {
                let counts = rule.values.iter().zip(&rule.counts);
                counts.for_each(|(&value, &total)| self.count(&rule.vars, value, total));
            }
            Rule::BinPacking(rule) if self.is_small_grid(&rule.bins, rule.loads.len()) => {
                for (&load, bin) in rule.loads.iter().zip(0..) {
                    let items = rule.bins.iter().zip(&rule.weights);
                    let held = items.map(|(&place, &weight)| self.is(place, bin) * weight).sum();
                    self.equate(held, load);
                }
            }
            _ => {}
        }
    }

    fn number(&mut self, view: IntVar) -> Expression {
        self.system.number(self.store, view)
    }

    fn truth(&mut self, fact: Fact) -> Expression {
        self.system.truth(self.store, fact)
    }

    fn is(&mut self, view: IntVar, value: i64) -> Expression {
        self.truth(Fact::equal(view, value))
    }

    /// Whether every value of these variables can have an indicator.
    fn is_small(&self, views: &[IntVar]) -> bool {
        views.iter().map(|&view| self.store.size(view)).fold(0, u64::saturating_add)
            <= MOST_INDICATORS
    }

    /// Whether, besides, each of them can be asked about so many values.
    fn is_small_grid(&self, views: &[IntVar], values: usize) -> bool {
        self.is_small(views) && views.len() * values <= MOST_TERMS
    }

    /// Any function of a variable with few values.
    fn function(&mut self, view: IntVar, image: impl Fn(i64) -> i64) -> Expression {
        self.store.values(view).map(|value| self.is(view, value) * image(value)).sum()
    }

    fn equate(&mut self, expression: Expression, view: IntVar) {
        let number = self.number(view);
        self.system.zero(expression - number);
    }

    fn clause(&mut self, literals: impl Iterator<Item = Fact>) {
        let held: Expression = literals.map(|literal| self.truth(literal)).sum();
        self.system.at_most_zero(-held + 1);
    }

    fn test(&mut self, guard: Fact, test: &Test) {
        match test {
            _ if self.store.refutes(guard) => {}
            Test::Linear(row) if row.comparison == Comparison::NotEqual => {
                self.disequality(guard, row)
            }
            Test::Linear(row) => {
                let terms = row.terms.iter().map(|&(id, factor)| self.number(id.into()) * factor);
                let excess = terms.sum::<Expression>() - row.constant;
                let is_on = self.truth(guard);
                match row.comparison {
                    Comparison::Equal if self.store.entails(guard) => self.system.zero(excess),
                    Comparison::Equal => [-excess.clone(), excess]
                        .into_iter()
                        .for_each(|side| self.system.implies(&is_on, side)),
                    _ => self.system.implies(&is_on, excess),
                }
            }
            Test::Member(id, values) => self.member(guard, *id, values),
            Test::Any(literals) => self.clause(literals.iter().copied().chain([!guard])),
            Test::All(literals) => {
                literals.iter().for_each(|&literal| self.clause([!guard, literal].into_iter()))
            }
            Test::Odd(literals) if literals.len() <= LONGEST_PARITY => {
                for truths in
                    (0..1_u32 << literals.len()).filter(|truths| truths.count_ones() % 2 == 0)
                {
                    let differs = |(&literal, at): (&Fact, u32)| {
                        if truths >> at & 1 == 0 { literal } else { !literal }
                    };
                    self.clause(literals.iter().zip(0..).map(differs).chain([!guard]));
                }
            }
            Test::Odd(_) => {}
        }
    }

    fn disequality(&mut self, guard: Fact, row: &Row) {
        let &[(x, a), (y, b)] = &row.terms[..] else { return };
        if !self.has_disequalities || self.store.size(x.into()) > LARGEST_SET {
            return;
        }
        for value in self.store.values(x.into()) {
            let rest = row.constant - i128::from(a) * i128::from(value);
            if let (0, Ok(other)) = (rest % i128::from(b), i64::try_from(rest / i128::from(b))) {
                self.clause(
                    [!guard, Fact::not_equal(x, value), Fact::not_equal(y, other)].into_iter(),
                );
            }
        }
    }

    fn member(&mut self, guard: Fact, id: VarId, values: &Ranges) {
        let (var, domain) = (IntVar::from(id), Ranges::new(self.store.runs(id)));
        let inside = domain.intersection(values);
        let outside = domain.without(&inside);
        let Some((least, greatest)) = inside.bounds() else { return };
        if inside.size() <= outside.size().min(LARGEST_SET) {
            self.clause(inside.values().map(|value| Fact::equal(var, value)).chain([!guard]));
        } else if outside.size() <= LARGEST_SET {
            let strays: Expression = outside.values().map(|value| self.is(var, value)).sum();
            let is_on = self.truth(guard);
            self.system.at_most_zero(strays + is_on - 1);
        } else {
            self.test(
                guard,
                &Test::All(vec![Fact::at_least(var, least), Fact::at_most(var, greatest)]),
            );
        }
    }

    fn magnitude(&mut self, x: Expression, magnitude: IntVar) {
        let magnitude = self.number(magnitude);
        self.system.at_most_zero(x.clone() - magnitude.clone());
        self.system.at_most_zero(-x - magnitude);
    }

    fn arithmetic(&mut self, &ArithmeticRule { operator, vars }: &ArithmeticRule) {
        let [(x_min, x_max), (y_min, y_max), _] = vars.map(|var| self.store.bounds(var));
        match operator {
            // McCormick's envelope: the product of two distances from bounds is not negative.
            Operator::Times => {
                let [x, y, z] = vars.map(|var| self.number(var));
                for (a, b, sign) in
                    [(x_min, y_min, 1), (x_max, y_max, 1), (x_min, y_max, -1), (x_max, y_min, -1)]
                {
                    let plane = x.clone() * b + y.clone() * a - i128::from(a) * i128::from(b);
                    self.system.at_most_zero((plane - z.clone()) * sign);
                }
            }
            Operator::Div if x_min >= 0 && y_min > 0 && y_min == y_max => {
                let remainder = self.number(vars[0]) - self.number(vars[2]) * y_min;
                self.system.at_most_zero(-remainder.clone());
                self.system.at_most_zero(remainder - (y_min - 1));
            }
            Operator::Distance => {
                let difference = self.number(vars[0]) - self.number(vars[1]);
                self.magnitude(difference, vars[2]);
            }
            _ => {}
        }
    }

    /// A maximum is at least each variable, and rises no more than they all do together.
    fn extremum(&mut self, rule: &ExtremumRule) {
        let sign = if rule.is_maximum { 1 } else { -1 };
        let result = self.number(rule.result * sign);
        let mut unexplained = result.clone() - self.store.min(rule.result * sign);
        for var in rule.vars.iter().map(|&var| var * sign) {
            let number = self.number(var);
            self.system.at_most_zero(number.clone() - result.clone());
            unexplained = unexplained - (number - self.store.min(var));
        }
        self.system.at_most_zero(unexplained);
    }

    fn element(&mut self, &ElementRule { index, ref array, result }: &ElementRule) {
        let store = self.store;
        if !self.is_small(&[index]) {
            return;
        }
        let least = self.function(index, |at| store.min(array[at as usize]));
        if store.values(index).all(|at| store.is_fixed(array[at as usize])) {
            return self.equate(least, result);
        }
        let (greatest, result) =
            (self.function(index, |at| store.max(array[at as usize])), self.number(result));
        self.system.at_most_zero(least - result.clone());
        self.system.at_most_zero(result.clone() - greatest);
        for at in store.values(index).filter(|_| store.size(index) <= LONGEST_ARRAY) {
            let (is_chosen, difference) =
                (self.is(index, at), self.number(array[at as usize]) - result.clone());
            self.system.implies(&is_chosen, -difference.clone());
            self.system.implies(&is_chosen, difference);
        }
    }

    fn table(&mut self, TableRule { vars, values, allows, .. }: &TableRule) {
        let store = self.store;
        let is_possible =
            |row: &&[i64]| row.iter().zip(vars).all(|(&value, &var)| store.contains(var, value));
        let rows: Vec<&[i64]> = values.chunks(vars.len()).filter(is_possible).collect();
        let listed = rows.iter().map(|row| row.to_vec());
        let forbidden = match allows {
            false => Some(listed.collect()),
            true if vars.len() > 2 => missing_rows(store, vars, listed),
            true => None,
        };
        if let Some(forbidden) = forbidden {
            return forbidden.iter().for_each(|row| {
                self.clause(vars.iter().zip(row).map(|(&var, &value)| Fact::not_equal(var, value)))
            });
        }
        let columns = 0..if vars.len() <= WIDEST_TABLE { vars.len() } else { 0 };
        for (from, to) in columns
            .clone()
            .flat_map(|from| columns.clone().map(move |to| (from, to)))
            .filter(|(from, to)| from != to)
        {
            let mut supports = BTreeMap::<i64, BTreeSet<i64>>::new();
            rows.iter().for_each(|row| _ = supports.entry(row[from]).or_default().insert(row[to]));
            // The values that have the same supports share one row, which is stronger than one for each.
            let mut groups = BTreeMap::<BTreeSet<i64>, Vec<i64>>::new();
            supports
                .into_iter()
                .for_each(|(value, supports)| groups.entry(supports).or_default().push(value));
            for (supports, group) in
                groups.iter().filter(|(supports, _)| (supports.len() as u64) < store.size(vars[to]))
            {
                let taken: Expression = group.iter().map(|&value| self.is(vars[from], value)).sum();
                let supported: Expression =
                    supports.iter().map(|&value| self.is(vars[to], value)).sum();
                self.system.at_most_zero(taken - supported);
            }
        }
    }

    /// One option is taken, and a task that is surely present lasts at least as long as that.
    fn alternative(
        &mut self,
        &AlternativeRule { task: [_, length, presence], ref options }: &AlternativeRule,
    ) {
        let taken = options.iter().map(|&[.., is_taken]| self.number(is_taken)).sum();
        self.equate(taken, presence);
        if self.store.min(presence) == 1 {
            let least: Expression = options
                .iter()
                .map(|&[_, length, is_taken]| self.number(is_taken) * self.store.min(length))
                .sum();
            let length = self.number(length);
            self.system.at_most_zero(least - length);
        }
    }

    fn exact_cover(&mut self, rule: &ExactCoverRule) {
        for entries in rule.entries.chunk_by(|a, b| a.0 == b.0) {
            let chosen = entries.iter().map(|&(_, option)| self.number(rule.chosen[option])).sum();
            self.at_most_one(chosen, entries[0].0 < rule.primary);
        }
    }

    fn at_most_one(&mut self, count: Expression, is_exact: bool) {
        if is_exact { self.system.zero(count - 1) } else { self.system.at_most_zero(count - 1) }
    }

    fn circuit(&mut self, successors: &[IntVar]) {
        self.all_different(successors);
        let store = self.store;
        let arcs = |&next: &IntVar| {
            store.values(next).map(|to| (to as usize, self.is(next, to))).collect()
        };
        let arcs = successors.iter().map(arcs).collect();
        self.system.circuits.push(arcs);
    }

    fn all_different(&mut self, vars: &[IntVar]) {
        self.distinct(vars, &Ranges::new([]));
    }

    fn distinct(&mut self, vars: &[IntVar], exceptions: &Ranges) {
        if !self.is_small(vars) {
            return;
        }
        let store = self.store;
        let mut takers: Vec<_> =
            vars.iter().flat_map(|&var| store.values(var).map(move |value| (value, var))).collect();
        takers.arrange_by_key(|taker| taker.0);
        let by_value = takers.chunk_by(|a, b| a.0 == b.0);
        let is_permutation = exceptions.size() == 0 && by_value.clone().count() == vars.len();
        for takers in by_value.filter(|takers| !exceptions.contains(takers[0].0)) {
            let taken = takers.iter().map(|&(value, var)| self.is(var, value)).sum();
            self.at_most_one(taken, is_permutation);
        }
    }

    fn count(&mut self, vars: &[IntVar], value: i64, total: IntVar) {
        let count = vars.iter().map(|&var| self.is(var, value)).sum();
        self.equate(count, total);
    }
}
