//! The public face of a rule.

use std::fmt;

use super::{Condition, CustomRule, Rule};
use crate::error::Error;
use crate::fact::Fact;
use crate::propagation::Propagator;
use crate::var::BoolVar;

/// A rule that can be [required](crate::Model::require) of a model.
///
/// [`Condition`]s and [`Propagator`]s convert into it. Unlike a condition, it cannot be negated or
/// put under an "or".
#[derive(Clone)]
#[must_use = "a constraint does nothing until it is given to `Model::require`"]
pub struct Constraint {
    pub(crate) rule: Rule,
}

impl Constraint {
    #[inline]
    pub(crate) fn from_rule(rule: impl Into<Rule>) -> Self {
        Self::checked(rule.into())
    }

    fn checked(rule: Rule) -> Self {
        match rule.fault() {
            Some(why) => Self::invalid(rule.kind(), why),
            None => Self { rule },
        }
    }

    /// A constraint whose arguments make no sense; building a solver reports why.
    pub(crate) fn invalid(kind: &'static str, why: String) -> Self {
        let error = Error::InvalidRule(format!("{kind}: {why}"));
        Self { rule: CustomRule::new(kind, move |builder| builder.refuse(error.clone())).into() }
    }
}

impl<P: Propagator> From<P> for Constraint {
    fn from(propagator: P) -> Self {
        let kind = short_name(std::any::type_name::<P>());
        Self::from_rule(CustomRule::new(kind, move |builder| builder.custom(propagator.clone())))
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
