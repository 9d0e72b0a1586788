//! The fingerprint of a model's code: its closures and the user's own propagators.
//!
//! A closure over few combinations of values is known by those that pass. Any other code is known by
//! the name that its author gives. It is stored, so how it is made must never change.

use super::fingerprint::{digest, of_list, of_rule, of_set, of_text};
use crate::constraints::{Condition, Form, Rule, TableRule};
use crate::error::Error;
use crate::solver::Query;
use crate::solver::query::Interruption;
use crate::sorting::Arrange;
use crate::store::Ranges;

/// The most combinations of values on which a closure is tried.
const MOST_TRIED: u64 = 1 << 16;

/// What is known of a model's code.
pub(super) enum Code {
    None,
    Known(u64),
    /// With the kind of a rule that cannot be read.
    Unnamed(&'static str),
}

impl Code {
    pub(super) fn of(query: &Query) -> Result<Self, Interruption> {
        let rules = query.statement.rules.iter().map(|required| &required.rule);
        let mut coded: Vec<_> =
            rules.clone().filter_map(|rule| Some((rule, code_in(rule)?))).collect();
        if coded.is_empty() {
            return Ok(Self::None);
        }
        // A closure may count on a rule of one variable to keep values from it, such as a divisor of 0.
        let mut domains = query.statement.domains.clone();
        for rule in rules {
            if let Rule::Condition(condition) = rule {
                narrow(condition, &mut domains);
            }
        }
        coded.arrange_by_key(|(rule, _)| rule.vars().len() > 1);
        let (mut stop, mut digests, mut narrowed) = (query.stop(), Vec::new(), domains.clone());
        for (rule, code) in coded {
            let is_unary = rule.vars().len() <= 1;
            let table = match code {
                Rule::Closure(closure) => closure.table(
                    if is_unary { &domains } else { &narrowed },
                    MOST_TRIED,
                    &mut stop,
                )?,
                _ => None,
            };
            let behaviour = match (table, &query.options.code_name) {
                (Some(TableRule { vars, values: rows, .. }), _) => {
                    if is_unary {
                        let domain = &mut narrowed[vars[0].id.index()];
                        *domain = domain.intersection(&Ranges::of_values(rows.iter().copied()));
                    }
                    digest(rows.iter().copied())
                }
                (None, Some(name)) => {
                    of_list([of_text(name), digest(code.vars().iter().map(|var| var.id.0.into()))])
                }
                (None, None) => return Ok(Self::Unnamed(code.kind())),
            };
            digests.push(of_list([of_rule(rule), behaviour]));
        }
        Ok(Self::Known(of_set(digests)))
    }

    /// The fingerprint, if there is any code.
    pub(super) fn fingerprint(self) -> Result<Option<u64>, Error> {
        match self {
            Self::None => Ok(None),
            Self::Known(fingerprint) => Ok(Some(fingerprint)),
            Self::Unnamed(kind) => Err(Error::InvalidRequest(format!(
                "stored work could not tell this model from one whose code differs in the rule \
                 `{kind}`; name that code with `Solver::name_code`"
            ))),
        }
    }
}

/// The closure or the propagator that a rule is, or that it makes conditional.
fn code_in(rule: &Rule) -> Option<&Rule> {
    match rule {
        Rule::Reified(reified) => code_in(&reified.rule),
        Rule::Closure(_) | Rule::Custom(_) => Some(rule),
        _ => None,
    }
}

/// Applies what a condition says of single variables.
fn narrow(condition: &Condition, domains: &mut [Ranges]) {
    if let Some((id, values)) = condition.membership() {
        domains[id.index()] = domains[id.index()].intersection(&values);
    } else if let (Form::Any(parts), true) = (&condition.form, condition.negated) {
        parts.iter().for_each(|part| narrow(&!part.clone(), domains));
    }
}
