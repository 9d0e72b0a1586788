//! Lowers expressions, and constraints that stand in logic, to flat rules over new variables.
//!
//! Each new variable is a total function of earlier ones. So its *definition* rules out no solution
//! and adds none, belongs to no named rule, and serves every equal subexpression. Where an operation
//! is undefined, its definition reads a harmless operand in place of the real one. The facts under
//! which it is defined travel up to the nearest comparison or constraint, which is false without them.

mod numbers;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use numbers::hull;

use super::linear_form::LinearForm;
use super::statement::{Required, Statement};
use crate::constraints::{
    Comparison, Condition, Constraint, Form, Operands, Operation, ReifiedRule, Rule, Subexpression,
    Sum, all_of,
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
