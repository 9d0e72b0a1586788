//! A flat test under a guard: the normal form of a condition, which presolve reads and writes.
//!
//! It names variables, never views, and takes a fraction of a [`Condition`]'s memory. It is posted
//! as the condition that it stands for.

use std::ops::{BitXor, Not};

use super::{
    Arguments, Comparison, Condition, DomainEquationRule, Family, Sum, all_of, any_of, weighted_sum,
};
use crate::fact::Fact;
use crate::propagation::Builder;
use crate::store::Ranges;
use crate::var::{IntVar, VarId};

/// The test holds if the guard is true; and only then, if the rule `is_exact`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GuardedRule {
    pub(crate) guard: Fact,
    pub(crate) is_exact: bool,
    pub(crate) test: Test,
}

/// Something that is true or false. Its facts are called literals.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Test {
    Linear(Row),
    /// The variable has one of these values.
    Member(VarId, Ranges),
    /// Some literal is true.
    Any(Vec<Fact>),
    /// Every literal is true.
    All(Vec<Fact>),
    /// An odd number of the literals are true.
    Odd(Vec<Fact>),
}

/// A sum of variables with coefficients, compared with a constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Row {
    pub(crate) terms: Vec<(VarId, i64)>,
    pub(crate) comparison: Comparison,
    /// Never above [`Row::LARGEST_CONSTANT`] by more than 1, in magnitude.
    pub(crate) constant: i128,
    /// Whether the model asks for domain consistency.
    pub(crate) wants_domain: bool,
}

impl GuardedRule {
    pub(crate) fn always(test: Test) -> Self {
        Self::implied(Fact::TRUE, test)
    }

    pub(crate) fn condition(&self) -> Condition {
        match self.test.condition() {
            test if self.guard.id == VarId::ZERO && self.guard.admits(0) => test,
            test if self.is_exact => self.guard.iff(test),
            test => self.guard.implies(test),
        }
    }

    pub(crate) fn implied(guard: Fact, test: Test) -> Self {
        Self { guard, is_exact: false, test }
    }

    pub(crate) fn exactly(guard: Fact, test: Test) -> Self {
        Self { guard, is_exact: true, test }
    }

    /// Its test, if that must hold whatever happens.
    pub(crate) fn unconditional(&self) -> Option<&Test> {
        (self.guard == Fact::TRUE).then_some(&self.test)
    }

    /// Two facts, if all it says is that each is true exactly where the other is.
    pub(crate) fn equivalence(&self) -> Option<(Fact, Fact)> {
        let fact = match &self.test {
            Test::Odd(facts) if self.guard == Fact::TRUE && facts.len() == 2 => {
                return Some((facts[0], !facts[1]));
            }
            _ if self.guard == Fact::TRUE || !self.is_exact => return None,
            Test::Any(facts) | Test::All(facts) if facts.len() == 1 => facts[0],
            Test::Linear(Row { terms, comparison: Comparison::Equal, constant, .. }) => {
                let [(id, 1)] = terms[..] else { return None };
                Fact::equal(id, (*constant).try_into().ok()?)
            }
            _ => return None,
        };
        Some((fact, self.guard))
    }

    /// Its row, if that is an equation which must hold.
    pub(crate) fn equation(&self) -> Option<&Row> {
        match self.unconditional()? {
            Test::Linear(row) if row.comparison == Comparison::Equal => Some(row),
            _ => None,
        }
    }

    /// Visits the guard and the test's literals.
    pub(crate) fn for_each_literal_mut(&mut self, visit: impl FnMut(&mut Fact)) {
        let literals = match &mut self.test {
            Test::Any(literals) | Test::All(literals) | Test::Odd(literals) => &mut literals[..],
            Test::Linear(_) | Test::Member(..) => &mut [],
        };
        literals.iter_mut().chain([&mut self.guard]).for_each(visit);
    }

    /// Visits the variables that the test uses as numbers.
    pub(crate) fn for_each_number_mut(&mut self, mut visit: impl FnMut(&mut VarId)) {
        match &mut self.test {
            Test::Linear(row) => row.terms.iter_mut().for_each(|(id, _)| visit(id)),
            Test::Member(id, _) => visit(id),
            Test::Any(_) | Test::All(_) | Test::Odd(_) => {}
        }
    }
}

impl Family for GuardedRule {
    fn kind(&self) -> &'static str {
        match self.unconditional() {
            _ if self.equation().is_some_and(|row| row.wants_domain) => "equals_domain",
            Some(Test::Linear(_)) => "linear",
            _ => "condition",
        }
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.fact(self.guard).numbers([self.is_exact.into()]);
        let (tag, literals) = match &self.test {
            Test::Linear(Row { terms, comparison, constant, .. }) => {
                for &(id, coefficient) in terms {
                    arguments.term(coefficient.into(), id.into());
                }
                arguments.numbers([*comparison as i64, *constant as i64, (constant >> 64) as i64]);
                (0, &[][..])
            }
            Test::Member(id, values) => {
                arguments.vars(&[(*id).into()]).ranges(values);
                (1, &[][..])
            }
            Test::Any(literals) => (2, &literals[..]),
            Test::All(literals) => (3, &literals[..]),
            Test::Odd(literals) => (4, &literals[..]),
        };
        literals.iter().fold(arguments, |arguments, &fact| arguments.fact(fact)).numbers([tag]);
    }

    /// It has no views to visit. Presolve rewrites its variables and literals by other means.
    fn for_each_view_mut(&mut self, _visit: &mut dyn FnMut(&mut IntVar)) {}

    fn post(&self, builder: &mut Builder) {
        if let Some(row) = self.equation().filter(|row| row.wants_domain) {
            let (sum, constant) = row.sides();
            return DomainEquationRule { sum: Box::new(sum - constant) }.post(builder);
        }
        self.condition().post(builder);
    }
}

impl Test {
    pub(crate) fn constant(holds: bool) -> Self {
        if holds { Self::All(Vec::new()) } else { Self::Any(Vec::new()) }
    }

    /// Visits each variable that it mentions, as often as it does.
    pub(crate) fn for_each_variable(&self, mut visit: impl FnMut(VarId)) {
        match self {
            Self::Linear(row) => row.terms.iter().for_each(|&(id, _)| visit(id)),
            Self::Member(id, _) => visit(*id),
            Self::Any(literals) | Self::All(literals) | Self::Odd(literals) => {
                literals.iter().for_each(|literal| visit(literal.id));
            }
        }
    }

    fn condition(&self) -> Condition {
        match self {
            Self::Linear(row) => {
                let (sum, constant) = row.sides();
                match row.comparison {
                    Comparison::Equal => sum.equals(constant),
                    Comparison::NotEqual => sum.differs_from(constant),
                    Comparison::AtMost => sum.at_most(constant),
                }
            }
            Self::Member(id, values) => IntVar::from(*id).within_set(values.clone()),
            Self::Any(literals) | Self::All(literals) if literals.len() == 1 => literals[0].into(),
            Self::Any(literals) => any_of(literals.iter().copied()),
            Self::All(literals) => all_of(literals.iter().copied()),
            Self::Odd(literals) => {
                let parts = literals.iter().map(|&literal| Condition::from(literal));
                parts.reduce(BitXor::bitxor).unwrap_or_else(|| Fact::FALSE.into())
            }
        }
    }
}

impl Not for Test {
    type Output = Self;

    fn not(self) -> Self {
        let negated = |literals: Vec<Fact>| literals.into_iter().map(Fact::not).collect();
        match self {
            Self::Linear(row) => Self::Linear(!row),
            Self::Member(id, values) => Self::Member(id, values.complement()),
            Self::Any(literals) => Self::All(negated(literals)),
            Self::All(literals) => Self::Any(negated(literals)),
            Self::Odd(mut literals) => {
                let last = literals.pop().unwrap_or(Fact::FALSE);
                literals.push(!last);
                Self::Odd(literals)
            }
        }
    }
}

impl Row {
    /// The largest product of two values.
    pub(crate) const LARGEST_CONSTANT: i128 = i64::MAX as i128 * i64::MAX as i128;

    /// Compares a weighted sum of views with `constant`, unless its numbers grow too large.
    pub(crate) fn new(
        terms: impl IntoIterator<Item = (i64, IntVar)>,
        comparison: Comparison,
        constant: i128,
    ) -> Option<Self> {
        let mut row = Self { terms: Vec::new(), comparison, constant, wants_domain: false };
        let mut terms = terms.into_iter();
        row.terms.reserve_exact(terms.size_hint().0);
        terms.all(|(weight, view)| row.add(weight, view)).then_some(row)
    }

    /// Adds `weight * view` to the sum, or returns false if its numbers would grow too large.
    pub(crate) fn add(&mut self, weight: i64, view: IntVar) -> bool {
        let scale = if view.id == VarId::ZERO { 0 } else { view.scale };
        let coefficient = weight.checked_mul(scale).filter(|&product| product != i64::MIN);
        let constant = self.constant - i128::from(weight) * i128::from(view.offset);
        let Some(coefficient) = coefficient.filter(|_| constant.abs() <= Self::LARGEST_CONSTANT)
        else {
            return false;
        };
        self.constant = constant;
        if coefficient != 0 {
            self.terms.push((view.id, coefficient));
        }
        true
    }

    /// Multiplies both sides by -1, and leaves the comparison as it is.
    pub(crate) fn negate_sides(&mut self) {
        self.terms.iter_mut().for_each(|(_, coefficient)| *coefficient = -*coefficient);
        self.constant = -self.constant;
    }

    fn sides(&self) -> (Sum, i64) {
        // What does not fit 64 bits of the constant moves to the left, as a product of two that do.
        let (quotient, remainder) = match i64::try_from(self.constant) {
            Ok(constant) if constant != i64::MIN => (0, constant),
            _ => {
                let limit = i128::from(i64::MAX);
                ((self.constant / limit) as i64, (self.constant % limit) as i64)
            }
        };
        let moved = (quotient != 0).then(|| (-i64::MAX, IntVar::from(quotient)));
        let terms = self.terms.iter().map(|&(id, weight)| (weight, IntVar::from(id)));
        (weighted_sum(terms.chain(moved)), remainder)
    }
}

impl Not for Row {
    type Output = Self;

    fn not(mut self) -> Self {
        match self.comparison {
            Comparison::Equal => self.comparison = Comparison::NotEqual,
            Comparison::NotEqual => self.comparison = Comparison::Equal,
            Comparison::AtMost => {
                self.negate_sides();
                self.constant -= 1;
            }
        }
        self
    }
}
