//! A linear sum in the one form that all equal sums have, so that they can be shared.

use crate::constraints::{Comparison, Condition, Form, Sum};
use crate::fact::{Fact, Relation};
use crate::store::Ranges;
use crate::var::{IntVar, VarId};

/// Its methods give `None` where a number would overflow.
pub(crate) struct LinearForm {
    /// Distinct variables in order, without views, and with coefficients that are not zero.
    pub(crate) terms: Vec<(i128, IntVar)>,
    pub(crate) constant: i128,
}

impl LinearForm {
    pub(crate) fn of(sum: &Sum) -> Option<Self> {
        let (mut sorted, mut form) = (sum.terms.to_vec(), Self { terms: Vec::new(), constant: 0 });
        sorted.sort_unstable_by_key(|(_, var)| var.id);
        for (factor, var) in sorted {
            (factor != i128::MAX).then_some(())?;
            form.constant = form.constant.checked_add(factor.checked_mul(var.offset.into())?)?;
            let coefficient = factor.checked_mul(var.scale.into())?;
            match form.terms.last_mut() {
                _ if var.id == VarId::ZERO => {}
                Some(last) if last.1.id == var.id => last.0 = last.0.checked_add(coefficient)?,
                _ => form.terms.push((coefficient, var.plain())),
            }
        }
        form.terms.retain(|&(coefficient, _)| coefficient != 0);
        let mut numbers = form.terms.iter().map(|term| term.0).chain([form.constant]);
        numbers.all(|number| number.unsigned_abs() < i128::MAX as u128).then_some(form)
    }

    pub(crate) fn negated(mut self) -> Self {
        self.terms.iter_mut().for_each(|term| term.0 = -term.0);
        Self { constant: -self.constant, ..self }
    }

    /// It or its negation, whichever has a positive first coefficient, and the sign that undoes that.
    pub(crate) fn upright(self) -> (Self, i64) {
        match self.terms.first() {
            Some((..0, _)) => (self.negated(), -1),
            _ => (self, 1),
        }
    }

    pub(crate) fn bounds(&self, of: impl Fn(IntVar) -> (i128, i128)) -> Option<(i128, i128)> {
        self.terms.iter().try_fold((self.constant, self.constant), |(low, high), &(factor, var)| {
            let (min, max) = of(var);
            let (a, b) = (factor.checked_mul(min)?, factor.checked_mul(max)?);
            Some((low.checked_add(a.min(b))?, high.checked_add(a.max(b))?))
        })
    }

    pub(super) fn sum(&self) -> Sum {
        let constant = (self.constant != 0).then_some((self.constant, 1.into()));
        Sum { terms: self.terms.iter().copied().chain(constant).collect(), ..Sum::default() }
    }

    /// It as a view, if it has one variable at most.
    pub(super) fn view(&self) -> Option<IntVar> {
        let narrow = |number: i128| i64::try_from(number).ok().filter(|&number| number != i64::MIN);
        match self.terms[..] {
            [] => Some(narrow(self.constant)?.into()),
            [(scale, var)] => Some(var * narrow(scale)? + narrow(self.constant)?),
            _ => None,
        }
    }

    /// Its comparison with zero as a fact, if it has one variable at most.
    pub(super) fn fact(&self, comparison: Comparison) -> Option<Fact> {
        let view = self.view()?;
        Some(match comparison {
            Comparison::Equal => Fact::equal(view, 0),
            Comparison::NotEqual => Fact::not_equal(view, 0),
            Comparison::AtMost => Fact::at_most(view, 0),
        })
    }
}

impl Condition {
    /// The values that it allows, if it is a fact, a membership or a comparison of one variable.
    pub(crate) fn membership(&self) -> Option<(VarId, Ranges)> {
        let of_fact = |Fact { id, relation, value, .. }| match relation {
            Relation::Equal => (id, Ranges::single(value)),
            Relation::NotEqual => (id, Ranges::single(value).complement()),
            Relation::AtMost => (id, Ranges::between(i64::MIN, value)),
            Relation::AtLeast => (id, Ranges::between(value, i64::MAX)),
        };
        let (id, values) = match &self.form {
            Form::Fact(fact) => of_fact(*fact),
            Form::Linear(sum, comparison) => of_fact(LinearForm::of(sum)?.fact(*comparison)?),
            Form::Within(within) => {
                (within.0.id, within.1.preimage(within.0.scale, within.0.offset))
            }
            Form::Any(_) | Form::Odd(_) => return None,
        };
        Some((id, if self.negated { values.complement() } else { values }))
    }
}
