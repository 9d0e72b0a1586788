//! Lowers arithmetic: each operation becomes a view, and mostly a rule that defines it.

use super::{Lowered, Lowering};
use crate::constraints::{
    AbsoluteRule, ArithmeticRule, Condition, CountRule, DEEPEST, ElementRule, ExtremumRule,
    Operation, Operator, Sum, all_of, equals_domain,
};
use crate::error::Error;
use crate::fact::Fact;
use crate::model::linear_form::LinearForm;
use crate::sorting::Arrange;
use crate::store::Ranges;
use crate::var::IntVar;

impl Lowering<'_> {
    pub(super) fn sum(&mut self, sum: &Sum) -> Lowered<Sum> {
        self.admit_terms(sum)?;
        let mut flat = Sum { terms: sum.terms.clone(), ..Sum::default() };
        for (factor, subexpression) in &sum.nested {
            let operation = Operation::of(subexpression);
            let address = std::ptr::from_ref(operation);
            if !self.done.contains_key(&address) {
                let (value, needs) = self.apart(|this| this.operation(operation))?;
                self.done.insert(address, (value, needs, subexpression.clone()));
            }
            let (value, needs, _) = &self.done[&address];
            flat.terms.push((*factor, *value));
            self.needs.extend(needs);
        }
        Ok(flat)
    }

    fn form(&mut self, sum: &Sum) -> Lowered<LinearForm> {
        LinearForm::of(&self.sum(sum)?).ok_or_else(|| too_large("a sum"))
    }

    pub(super) fn var(&mut self, sum: &Sum) -> Lowered<IntVar> {
        let form = self.form(sum)?;
        self.view_of(form, false)
    }

    pub(super) fn vars(&mut self, sums: &[Sum]) -> Lowered<Vec<IntVar>> {
        sums.iter().map(|sum| self.var(sum)).collect()
    }

    /// An index gains more from holes than they cost, so its equation may be domain consistent.
    fn view_of(&mut self, form: LinearForm, is_index: bool) -> Lowered<IntVar> {
        let range = |this: &Self, form: &LinearForm| {
            within(form.bounds(|var| this.bounds(var)).ok_or_else(|| too_large("a sum"))?, "a sum")
        };
        range(self, &form)?;
        let (mut form, sign) = form.upright();
        if form.terms.len() > 1 {
            let terms = LinearForm { terms: std::mem::take(&mut form.terms), constant: 0 };
            let sum = terms.sum();
            let total = self.define(range(self, &terms)?, |total| match is_index {
                true => equals_domain(sum.clone(), total).rule,
                false => sum.clone().equals(total).into(),
            })?;
            form.terms.push((1, total));
        }
        Ok(form.view().ok_or_else(|| too_large("a sum"))? * sign)
    }

    fn operation(&mut self, operation: &Operation) -> Lowered<IntVar> {
        match operation {
            Operation::Product(factors) => self.product(factors),
            Operation::Quotient(operands) => self.division(Operator::Div, operands),
            Operation::Remainder(operands) => self.division(Operator::Modulo, operands),
            Operation::Absolute(sum) => self.absolute(sum),
            Operation::Extremum { operands, is_maximum } => self.extremum(operands, *is_maximum),
            Operation::Lookup { array, index } => self.lookup(array, index),
            Operation::Choice(condition, branches) => self.choice(condition, branches),
            Operation::Code(var) => self.statement.check(*var).map(|()| *var),
            Operation::Count(vars, value) => {
                vars.iter().try_for_each(|&var| self.statement.check(var))?;
                self.define(Ranges::between(0, vars.len() as i64), |total| {
                    CountRule { vars: vars.clone(), value: (*value).into(), total }.into()
                })
            }
            Operation::Truth(condition) => self.truth(condition),
            Operation::Holds(_) => unreachable!("it is lowered with its condition"),
            Operation::TooDeep => Err(Error::InvalidRule(format!(
                "an expression is nested more than {DEEPEST} deep; give a part of it to `Model::define`"
            ))),
        }
    }

    fn truth(&mut self, condition: &Condition) -> Lowered<IntVar> {
        let mut condition = condition.clone();
        self.flatten(&mut condition)?;
        self.indicator(condition)
    }

    fn product(&mut self, factors: &[Sum; 2]) -> Lowered<IntVar> {
        let mut factors = self.vars(factors)?;
        factors.arrange_by_key(order);
        let (x, y) = (factors[0], factors[1]);
        let ((a, b), (c, d)) = (self.bounds(x), self.bounds(y));
        let (min, max) = hull([a * c, a * d, b * c, b * d]);
        let range = within((if x == y { min.max(0) } else { min }, max), "a product")?;
        self.arithmetic(Operator::Times, x, y, range)
    }

    fn division(&mut self, operator: Operator, [x, y]: &[Sum; 2]) -> Lowered<IntVar> {
        let (x, mut y) = (self.var(x)?, self.var(y)?);
        let is_divisor = Fact::not_equal(y, 0);
        if y.invert(0).is_some_and(|zero| self.statement.domains[y.id.index()].contains(zero)) {
            let (min, max) = self.bounds(y);
            let (min, max) = (min as i64, max as i64);
            y = self.or_else(y, vec![is_divisor], 1, Ranges::new([(min, -1), (1, max.max(1))]))?;
        }
        let ((low, high), (min, max)) = (self.bounds(x), self.bounds(y));
        let range = if operator == Operator::Div {
            let divisors = [min, -1, 1, max].into_iter();
            let divisors =
                divisors.filter(|&divisor| divisor != 0 && (min..=max).contains(&divisor));
            hull(divisors.flat_map(|divisor| [low / divisor, high / divisor]))
        } else {
            let largest = (min.abs().max(max.abs()) - 1).max(0);
            (low.clamp(-largest, 0), high.clamp(0, largest))
        };
        self.arithmetic(operator, x, y, within(range, "a quotient")?)
    }

    fn absolute(&mut self, sum: &Sum) -> Lowered<IntVar> {
        let (mut form, _) = self.form(sum)?.upright();
        let (min, max) = form.bounds(|var| self.bounds(var)).ok_or_else(|| too_large("a sum"))?;
        within((min, max), "a sum")?;
        let range = Ranges::between(min.max(-max).max(0), max.max(-min));
        if let [(1, x), (-1, y)] = form.terms[..]
            && form.constant == 0
        {
            return self.arithmetic(Operator::Distance, x, y, range);
        } else if max <= 0 {
            form = form.negated();
        }
        let x = self.view_of(form, false)?;
        match min >= 0 || max <= 0 {
            true => Ok(x),
            false => self.define(range, |magnitude| AbsoluteRule { x, magnitude }.into()),
        }
    }

    fn extremum(&mut self, operands: &[Sum], is_maximum: bool) -> Lowered<IntVar> {
        let mut vars = self.vars(operands)?;
        vars.arrange_by_key(order);
        vars.dedup();
        let pick = if is_maximum { i128::max } else { i128::min };
        let bounds = vars.iter().map(|&var| self.bounds(var));
        let Some((min, max)) = bounds.reduce(|(a, b), (c, d)| (pick(a, c), pick(b, d))) else {
            return Ok(self.undefined());
        };
        self.define(Ranges::between(min, max), |result| {
            ExtremumRule { vars: vars.clone(), result, is_maximum }.into()
        })
    }

    fn lookup(&mut self, array: &[Sum], index: &Sum) -> Lowered<IntVar> {
        let (array, index) = (self.vars(array)?, self.form(index)?);
        let is_grid = index.terms.len() == 2;
        let (mut index, last) = (self.view_of(index, is_grid)?, array.len() as i64 - 1);
        if array.is_empty() {
            return Ok(self.undefined());
        }
        let (min, max) = self.bounds(index);
        let from_first = (min < 0).then(|| Fact::at_least(index, 0));
        let to_last = (max > last.into()).then(|| Fact::at_most(index, last));
        let needs: Vec<_> = from_first.into_iter().chain(to_last).collect();
        if !needs.is_empty() {
            index = self.or_else(index, needs, 0, Ranges::between(0, last))?;
        }
        self.element(index, &array)
    }

    fn choice(&mut self, condition: &Condition, [then, otherwise]: &[Sum; 2]) -> Lowered<IntVar> {
        let (index, mut array) = (self.truth(condition)?, Vec::new());
        for (at, branch) in (0..).zip([otherwise, then]) {
            let (value, needs) = self.apart(|this| this.var(branch))?;
            if !needs.is_empty() {
                let need = self.fact(Fact::equal(index, at).implies(all_of(needs)))?;
                self.needs.push(need);
            }
            array.push(value);
        }
        self.element(index, &array)
    }

    /// `array[index]`, for an index that is within the array.
    fn element(&mut self, index: IntVar, array: &[IntVar]) -> Lowered<IntVar> {
        if let [Some(first), Some(second)] = [0, 1].map(|at| array.get(at)?.constant())
            && let (2, Some(step)) = (array.len(), second.checked_sub(first))
            && self.statement.check(index * step + first).is_ok()
        {
            return Ok(index * step + first);
        }
        let bounds = array.iter().map(|&var| self.bounds(var));
        let values = Ranges::new(bounds.map(|(min, max)| (min as i64, max as i64)));
        self.define(values, |result| ElementRule { index, array: array.into(), result }.into())
    }

    /// Notes what an operand `needs`. Returns a variable with these `values` that is the operand
    /// where that holds, and a harmless number elsewhere.
    fn or_else(
        &mut self,
        operand: IntVar,
        needs: Vec<Fact>,
        harmless: i64,
        values: Ranges,
    ) -> Lowered<IntVar> {
        self.needs.extend(&needs);
        let (index, array) = (self.indicator(all_of(needs))?, [harmless.into(), operand]);
        self.define(values, |result| ElementRule { index, array: array.into(), result }.into())
    }

    fn undefined(&mut self) -> IntVar {
        self.needs.push(Fact::FALSE);
        0.into()
    }

    fn arithmetic(
        &mut self,
        operator: Operator,
        x: IntVar,
        y: IntVar,
        values: Ranges,
    ) -> Lowered<IntVar> {
        self.define(values, |result| ArithmeticRule { operator, vars: [x, y, result] }.into())
    }
}

/// Puts the operands of a commutative operation in one order.
fn order(var: &IntVar) -> (u32, i64, i64) {
    (var.id.0, var.scale, var.offset)
}

pub(super) fn hull(values: impl IntoIterator<Item = i128>) -> (i128, i128) {
    let ranges = values.into_iter().map(|value| (value, value));
    ranges.reduce(|(a, b), (c, d)| (a.min(c), b.max(d))).unwrap_or((0, 0))
}

/// The values of a new variable. Leaving out those that do not fit would lose solutions.
fn within((min, max): (i128, i128), what: &str) -> Lowered<Ranges> {
    let fits = -i128::from(i64::MAX) <= min && max <= i64::MAX.into();
    let too_large = || too_large(&format!("{what} that ranges from {min} to {max}"));
    fits.then(|| Ranges::between(min, max)).ok_or_else(too_large)
}

fn too_large(what: &str) -> Error {
    Error::Overflow(what.into())
}
