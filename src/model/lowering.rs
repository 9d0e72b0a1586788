//! Lowers expressions, and constraints that stand in logic, to flat rules over new variables.
//!
//! Each new variable is a total function of earlier ones. So its *definition* rules out no solution
//! and adds none, belongs to no named rule, and serves every equal subexpression. Where an operation
//! is undefined, its definition reads a harmless operand in place of the real one. The facts under
//! which it is defined travel up to the nearest comparison or constraint, which is false without them.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::linear_form::LinearForm;
use super::statement::{Required, Statement};
use crate::constraints::{
    AbsoluteRule, ArithmeticRule, Comparison, Condition, Constraint, CountRule, DEEPEST,
    ElementRule, ExtremumRule, Form, Operands, Operation, Operator, ReifiedRule, Rule,
    Subexpression, Sum, all_of, equals_domain,
};
use crate::error::Error;
use crate::fact::{Fact, Relation};
use crate::sorting::Arrange;
use crate::store::Ranges;
use crate::var::IntVar;

type Lowered<T> = Result<T, Error>;

impl Statement {
    /// Adds a rule, and the definitions that it needs.
    pub(crate) fn require(&mut self, name: Option<Arc<str>>, constraint: Constraint) {
        self.lower(name, |lowering| match constraint.rule {
            Rule::Condition(condition) => lowering.require(condition, Fact::TRUE),
            _ => lowering.require_constraint(constraint, Fact::TRUE),
        });
    }

    /// A linear sum that equals an expression, which is required to be defined, and the positions
    /// of the rules that require it.
    pub(super) fn linear(&mut self, expression: Sum) -> (Sum, Range<usize>) {
        let lowered = self.lower(None, |lowering| {
            let (sum, needs) = lowering.apart(|lowering| lowering.sum(&expression))?;
            let first = lowering.statement.rules.len();
            needs.into_iter().try_for_each(|need| lowering.state(need.into()))?;
            Ok((sum, first..lowering.statement.rules.len()))
        });
        lowered.unwrap_or_default()
    }

    /// A view that equals an expression, which is required to be defined.
    pub(super) fn view(&mut self, expression: Sum) -> IntVar {
        let lowered = self.lower(None, |lowering| {
            let (view, needs) = lowering.apart(|lowering| lowering.var(&expression))?;
            needs.into_iter().try_for_each(|need| lowering.state(need.into())).map(|()| view)
        });
        lowered.unwrap_or(0.into())
    }

    /// Remembers the first mistake.
    fn lower<T>(
        &mut self,
        name: Option<Arc<str>>,
        work: impl FnOnce(&mut Lowering) -> Lowered<T>,
    ) -> Option<T> {
        let (needs, done) = Default::default();
        let mut lowering = Lowering { statement: self, name, needs, done };
        let result = work(&mut lowering).map_err(|error| error.in_rule(lowering.name.as_deref()));
        result.map_err(|error| _ = self.error.get_or_insert(error)).ok()
    }
}

/// The work on one stated rule.
struct Lowering<'a> {
    statement: &'a mut Statement,
    name: Option<Arc<str>>,
    /// The facts without which something in the current comparison is undefined.
    needs: Vec<Fact>,
    /// Operations that have been met, by address, since one may be reached by very many paths. Each
    /// has its value and its needs, and is kept alive so that its address is not used again.
    done: HashMap<*const Operation, (IntVar, Vec<Fact>, Subexpression)>,
}

/// Rules and conditions.
impl Lowering<'_> {
    /// Requires a condition wherever the guard is true. A constraint in it that only ever has to
    /// hold is tied to a guard, which is cheaper than finding out whether it does.
    fn require(&mut self, mut condition: Condition, guard: Fact) -> Lowered<()> {
        let has_constraint = |part: &Condition| part.has_leaf(|leaf| leaf.constraint().is_some());
        if let Some(constraint) = condition.constraint().filter(|_| !condition.negated) {
            return self.require_constraint(constraint.clone(), guard);
        }
        if has_constraint(&condition)
            && let Form::Any(parts) = &mut condition.form
        {
            if condition.negated {
                return parts.drain(..).try_for_each(|part| self.require(!part, guard));
            } else if parts.iter().filter(|part| has_constraint(part)).count() == 1 {
                parts.arrange_by_key(has_constraint);
                let last = parts.pop().expect("one part has a constraint");
                let others_fail = parts.drain(..).map(|part| !part);
                let guards = (guard != Fact::TRUE).then(|| guard.into());
                let mut applies: Vec<Condition> = others_fail.collect();
                applies.iter_mut().try_for_each(|part| self.flatten(part))?;
                let guard = self.fact(all_of(applies.into_iter().chain(guards)))?;
                return self.require(last, guard);
            }
        }
        self.flatten(&mut condition)?;
        self.state(if guard == Fact::TRUE { condition } else { guard.implies(condition) })
    }

    fn require_constraint(&mut self, constraint: Constraint, guard: Fact) -> Lowered<()> {
        let (rule, needs) = self.apart(|this| this.rule(constraint))?;
        needs.into_iter().try_for_each(|need| self.state(guard.implies(need)))?;
        match guard == Fact::TRUE {
            true => self.add(self.name.clone(), rule),
            false => {
                let rule = ReifiedRule { guard, is_exact: false, rule: rule.into() };
                self.add(self.name.clone(), rule.into())
            }
        }
    }

    /// A constraint's rule, with views in place of its operands.
    fn rule(&mut self, Constraint { mut rule, operands }: Constraint) -> Lowered<Rule> {
        self.admit(&rule)?;
        if !operands.is_empty() {
            Operands::replace(&mut rule, &self.vars(&operands)?);
        }
        Ok(rule)
    }

    /// Rewrites a condition to compare only linear sums.
    fn flatten(&mut self, condition: &mut Condition) -> Lowered<()> {
        let (flat, needs) = if let Some(constraint) = condition.constraint() {
            let (rule, needs) = self.apart(|this| this.rule(constraint.clone()))?;
            let holds = self.define(Ranges::between(0, 1), |holds| {
                let (guard, rule) = (Fact::at_least(holds, 1), rule.clone().into());
                ReifiedRule { guard, is_exact: true, rule }.into()
            })?;
            (Form::Fact(Fact::at_least(holds, 1)), needs)
        } else {
            match &mut condition.form {
                Form::Fact(fact) => return self.statement.check_fact(*fact),
                Form::Within(within) => {
                    self.statement.check(within.0)?;
                    return self.statement.check_member(within.0, &within.1);
                }
                Form::Any(parts) | Form::Odd(parts) => {
                    return parts.iter_mut().try_for_each(|part| self.flatten(part));
                }
                Form::Linear(sum, comparison) if sum.nested.is_empty() => {
                    let (Comparison::Equal, [(1, x), (-1, y)]) = (comparison, &sum.terms[..])
                    else {
                        return self.admit_terms(sum);
                    };
                    [x, y].iter().try_for_each(|var| self.statement.check(var.plain()))?;
                    return self.statement.check_comparable([x, y].into_iter());
                }
                Form::Linear(sum, comparison) => {
                    let (sum, needs) = self.apart(|this| this.sum(sum))?;
                    (Form::Linear(sum.into(), *comparison), needs)
                }
            }
        };
        let flat = needs.into_iter().fold(Condition::new(flat), |flat, need| flat & need);
        *condition = if condition.negated { !flat } else { flat };
        Ok(())
    }

    /// A fact that is true exactly where a flat condition is.
    fn fact(&mut self, condition: Condition) -> Lowered<Fact> {
        let (negated, mut plain) = (condition.negated, condition);
        plain.negated = false;
        let fact = match &mut plain.form {
            Form::Fact(fact) => Some(*fact),
            Form::Any(parts) if parts.is_empty() => Some(Fact::FALSE),
            Form::Any(parts) if parts.len() == 1 => Some(self.fact(parts.remove(0))?),
            Form::Linear(sum, comparison) => LinearForm::of(sum).and_then(|form| {
                let form = if *comparison == Comparison::AtMost { form } else { form.upright().0 };
                **sum = form.sum();
                form.fact(*comparison)
            }),
            _ => None,
        };
        let fact = match fact {
            Some(fact) => fact,
            None => Fact::at_least(self.boolean(plain)?, 1),
        };
        Ok(if negated { !fact } else { fact })
    }

    /// A view that is 1 where a flat condition is true, and otherwise 0.
    fn indicator(&mut self, condition: Condition) -> Lowered<IntVar> {
        let fact = self.fact(condition)?;
        let var = self.statement.owners.handle(fact.id);
        let (min, max) = self.bounds(var);
        match (max - min, fact.admits(min as i64), fact.admits(max as i64)) {
            (0 | 1, at_min, at_max) if at_min == at_max => Ok(i64::from(at_min).into()),
            (1, true, _) => Ok(max as i64 - var),
            (1, false, _) => Ok(var - min as i64),
            _ if matches!(fact.relation, Relation::NotEqual | Relation::AtMost) => {
                Ok(1 - self.boolean((!fact).into())?)
            }
            _ => self.boolean(fact.into()),
        }
    }

    fn boolean(&mut self, condition: Condition) -> Lowered<IntVar> {
        self.define(Ranges::between(0, 1), |boolean| {
            Constraint::from(Fact::at_least(boolean, 1).iff(condition.clone())).rule
        })
    }
}

/// Numbers.
impl Lowering<'_> {
    fn sum(&mut self, sum: &Sum) -> Lowered<Sum> {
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

    fn var(&mut self, sum: &Sum) -> Lowered<IntVar> {
        let form = self.form(sum)?;
        self.view_of(form, false)
    }

    fn vars(&mut self, sums: &[Sum]) -> Lowered<Vec<IntVar>> {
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

/// The statement.
impl Lowering<'_> {
    /// Lowers something, and returns its needs in place of passing them on.
    fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<(T, Vec<Fact>)> {
        let outer = std::mem::take(&mut self.needs);
        let result = work(self)?;
        let mut needs = std::mem::replace(&mut self.needs, outer);
        needs.arrange_by_key(|need| (need.id, need.relation, need.value));
        needs.dedup();
        Ok((result, needs))
    }

    /// The variable that a rule defines: a new one with these values, unless the rule is known.
    fn define(&mut self, values: Ranges, rule: impl Fn(IntVar) -> Rule) -> Lowered<IntVar> {
        let key = rule(0.into());
        if let Some(&known) = self.statement.definitions.get(&key) {
            return Ok(known);
        }
        let var = self.statement.add_var(values);
        self.statement.defining_rules.push(self.statement.rules.len());
        self.add(None, rule(var))?;
        Arc::make_mut(&mut self.statement.definitions).insert(key, var);
        Ok(var)
    }

    fn state(&mut self, condition: Condition) -> Lowered<()> {
        self.add(self.name.clone(), Constraint::from(condition).rule)
    }

    fn add(&mut self, name: Option<Arc<str>>, rule: Rule) -> Lowered<()> {
        self.statement.rules.push(Required { name, rule });
        Ok(())
    }

    fn admit(&self, rule: &Rule) -> Lowered<()> {
        let mut result = Ok(());
        rule.for_each_var(|var| {
            if result.is_ok() && !Operands::is_placeholder(var) {
                result = self.statement.check(var);
            }
        });
        result.and_then(|()| self.statement.check_codes(rule))
    }

    fn admit_terms(&self, sum: &Sum) -> Lowered<()> {
        sum.terms.iter().try_for_each(|&(_, var)| {
            self.statement.check(var.plain()).and_then(|()| self.statement.check_number(var))
        })
    }

    /// The declared bounds of a view. Without values the model has no solution, and any will do.
    fn bounds(&self, var: IntVar) -> (i128, i128) {
        let (min, max) = self.statement.domains[var.id.index()].bounds().unwrap_or((0, 0));
        hull([var.apply_wide(min), var.apply_wide(max)])
    }
}

/// Puts the operands of a commutative operation in one order.
fn order(var: &IntVar) -> (u32, i64, i64) {
    (var.id.0, var.scale, var.offset)
}

fn hull(values: impl IntoIterator<Item = i128>) -> (i128, i128) {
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
