//! The public face of a rule.

use std::fmt;

use super::{Condition, CustomRule, Rule, Sum};
use crate::error::Error;
use crate::fact::Fact;
use crate::propagation::{Propagator, Scoped, Setup};
use crate::var::{BoolVar, IntVar, VarId};

/// A rule that can be [required](crate::Model::require) of a model.
///
/// [`Condition`]s and [`Propagator`]s convert into it, and it converts into a condition, so any
/// constraint can be conditional, [soft](crate::Model::prefer) or negated. Where it has to hold, it
/// prunes as it always does. Where it has to be broken, that is checked once its variables are fixed.
///
/// ```
/// let mut model = csp::Model::new();
/// let (is_strict, seats) = (model.bool(), model.ints(3, 0..3));
/// model.require(is_strict.implies(csp::all_different(&seats)));
/// assert_eq!(model.solver()?.count()?.exact(), Some(27 + 6));
/// # Ok::<(), csp::Error>(())
/// ```
///
/// # Arguments
///
/// Wherever a constraint takes a variable it also takes a view, a Boolean, a constant or an
/// [expression](Sum). Closures take variables and views only. One variable may stand in several
/// places. Positions count from 0, and an index, a successor or a bin out of range is ruled out.
///
/// # Presolve
///
/// Building a solver rewrites the rules where that lets them prune more. Every variable stays, and so
/// do the solutions and the explanations. An order that looks at domains would choose differently, so
/// a model with one is posted as it was stated.
///
/// | stated | what the engine gets |
/// |---|---|
/// | an equation of two variables, one with a coefficient of 1 or -1 | one variable, so `x = y` with `x < y` fails at once |
/// | the same comparison reified twice | one test |
/// | three or more `count`s over the same variables | one `global_cardinality` |
/// | a weighted sum of Booleans, of which the rules demand one of several | also that each such choice costs at least its cheapest open option |
/// | a long sum of Booleans that exclude each other, or that are the values of one variable | also that each such choice adds at most its dearest option |
///
/// # Consistency
///
/// Each constraint says what it leaves after propagation, and what a run costs for `n` variables.
/// With a variable twice, answers are still right but less may be removed.
///
/// | word | what is left |
/// |---|---|
/// | domain consistent | Every value is part of a solution of the rule. |
/// | bounds consistent | Every bound is part of a solution in which the others take integers between their bounds. |
/// | value consistent | Once one variable is open, each of its values is a solution. |
#[derive(Clone)]
#[must_use = "a constraint does nothing until it is given to `Model::require`"]
pub struct Constraint {
    pub(crate) rule: Rule,
    /// The expressions for which the rule has placeholders.
    pub(crate) operands: Vec<Sum>,
}

/// Lets a constructor take expressions where its rule has views, by giving it placeholders.
#[derive(Default)]
pub(crate) struct Operands(Vec<Sum>);

impl Operands {
    /// Placeholders are numbered from here, which is beyond the variables of any model.
    const FIRST: u32 = 1 << 31;

    #[inline]
    pub(crate) fn var(&mut self, operand: impl Into<Sum>) -> IntVar {
        let operand = operand.into();
        operand.as_var().unwrap_or_else(|| self.placeholder(operand))
    }

    pub(crate) fn vars(
        &mut self,
        operands: impl IntoIterator<Item = impl Into<Sum>>,
    ) -> Vec<IntVar> {
        operands.into_iter().map(|operand| self.var(operand)).collect()
    }

    pub(crate) fn array<const N: usize>(&mut self, operands: [Sum; N]) -> [IntVar; N] {
        operands.map(|operand| self.var(operand))
    }

    /// The same sum, with a placeholder for each term that is not linear.
    pub(crate) fn linear(&mut self, mut sum: Sum) -> Sum {
        for (factor, term) in std::mem::take(&mut sum.nested) {
            let term = Sum { nested: vec![(1, term)].into(), ..Sum::default() };
            sum.terms.push((factor, self.placeholder(term)));
        }
        sum
    }

    fn placeholder(&mut self, operand: Sum) -> IntVar {
        self.0.push(operand);
        VarId(Self::FIRST + (self.0.len() - 1) as u32).into()
    }

    pub(crate) fn is_placeholder(var: IntVar) -> bool {
        var.id.0 >= Self::FIRST
    }

    /// Puts the view of each operand in its place.
    pub(crate) fn replace(rule: &mut Rule, views: &[IntVar]) {
        rule.for_each_view_mut(&mut |view| {
            if let Some(at) = view.id.0.checked_sub(Self::FIRST) {
                *view = views[at as usize] * view.scale + view.offset;
            }
        });
    }
}

impl Constraint {
    #[inline]
    pub(crate) fn from_rule(rule: impl Into<Rule>) -> Self {
        Self::checked(rule.into())
    }

    /// The constraint of a rule whose views may stand for expressions.
    #[inline]
    pub(crate) fn over<R: Into<Rule>>(rule: impl FnOnce(&mut Operands) -> R) -> Self {
        let mut operands = Operands::default();
        let rule = rule(&mut operands);
        Self { operands: operands.0, ..Self::from_rule(rule) }
    }

    fn checked(rule: Rule) -> Self {
        match rule.fault() {
            Some(why) => Self::invalid(rule.kind(), why),
            None => Self { rule, operands: Vec::new() },
        }
    }

    /// A constraint whose arguments make no sense; building a solver reports why.
    pub(crate) fn invalid(kind: &'static str, why: String) -> Self {
        let error = Error::InvalidRule(format!("{kind}: {why}"));
        Self::from_rule(CustomRule::new(kind, Vec::new(), move |builder| {
            builder.refuse(error.clone())
        }))
    }
}

impl<P: Propagator> From<P> for Constraint {
    fn from(propagator: P) -> Self {
        let kind = short_name(std::any::type_name::<P>());
        let scope = Setup::watched(|setup| propagator.clone().setup(setup));
        let scoped = Scoped::new(propagator, kind);
        Self::from_rule(CustomRule::new(kind, scope, move |builder| {
            builder.propagator(scoped.clone())
        }))
    }
}

/// A type's name without its path and its parameters.
fn short_name(name: &'static str) -> &'static str {
    let path = name.split('<').next().unwrap_or_default();
    path.rsplit("::").next().unwrap_or(path)
}

impl From<Condition> for Constraint {
    fn from(condition: Condition) -> Self {
        Self::from_rule(condition)
    }
}

impl From<BoolVar> for Constraint {
    fn from(literal: BoolVar) -> Self {
        Condition::from(literal).into()
    }
}

impl From<Fact> for Constraint {
    fn from(literal: Fact) -> Self {
        Condition::from(literal).into()
    }
}

impl fmt::Debug for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:?}", self.rule.kind(), self.rule.vars())
    }
}
