//! Models that are made of parts of another: for explaining it, and for writing it out.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Statement;
use crate::constraints::{Constraint, ReifiedRule, Rule};
use crate::fact::Fact;
use crate::store::Ranges;
use crate::var::VarId;

impl Statement {
    /// The rules, with those of each name holding only where a new fact does, and those facts.
    pub(crate) fn with_selectors(&self) -> (Self, HashMap<Arc<str>, Fact>) {
        let (mut selective, mut selectors) = (self.keeping(|_| true), HashMap::new());
        (selective.branchers, selective.hint) = Default::default();
        let mut rules = std::mem::take(&mut selective.rules);
        for required in &mut rules {
            let Some(name) = required.name.clone() else { continue };
            let new = || Fact::at_least(selective.add_var(Ranges::between(0, 1)), 1);
            let guard = *selectors.entry(name).or_insert_with(new);
            required.rule = match required.rule.clone() {
                Rule::Condition(condition) => Constraint::from(guard.implies(condition)).rule,
                Rule::Guarded(rule) => Constraint::from(guard.implies(rule.condition())).rule,
                rule => ReifiedRule { guard, is_exact: false, rule: rule.into() }.into(),
            };
        }
        selective.rules = rules;
        (selective, selectors)
    }

    /// The unnamed rules alone, each named by its position unless it is a definition.
    pub(crate) fn unnamed_by_position(&self) -> Self {
        let mut numbered = self.clone();
        for (at, required) in numbered.rules.iter_mut().enumerate() {
            if required.name.is_some() {
                (required.name, required.rule) = (None, Constraint::from(Fact::TRUE).rule);
            } else if self.defining_rules.binary_search(&at).is_err() {
                required.name = Some(at.to_string().into());
            }
        }
        numbered
    }

    /// The rules at some positions in words, after the definitions that they use. With a variable
    /// that has no values, that is all there is to say.
    pub(crate) fn describe_rules(&self, positions: &[usize]) -> Vec<String> {
        if let Some(at) = self.domains.iter().position(Ranges::is_empty) {
            return vec![self.declaration(VarId(at as u32))];
        }
        let ids = |at: usize| self.rules[at].rule.vars().into_iter().map(|var| var.id);
        let mut used: HashSet<VarId> = positions.iter().flat_map(|&at| ids(at)).collect();
        let mut shown = Vec::new();
        // A definition's own variable is the newest in it.
        for &at in self.defining_rules.iter().rev() {
            if ids(at).max().is_some_and(|defined| used.contains(&defined)) {
                used.extend(ids(at));
                shown.push(at);
            }
        }
        shown
            .iter()
            .rev()
            .chain(positions)
            .map(|&at| self.rule_text(&self.rules[at].rule))
            .collect()
    }
}

#[cfg(feature = "flatzinc")]
mod for_flatzinc {
    use std::any::Any;

    use crate::constraints::Sum;
    use crate::model::{Model, Order, Statement};

    impl Model {
        /// A model with the same variables, all as plain numbers, and nothing else.
        pub(crate) fn variables_alone(&self) -> Self {
            let Statement { id, owners, domains, .. } = &*self.statement;
            let mut statement = Statement::new(*id);
            (statement.owners, statement.domains) = (owners.clone(), domains.clone());
            Self { statement: statement.into() }
        }
    }

    impl Statement {
        /// The objectives as solutions report them, in order, with the sign that makes each a cost.
        pub(crate) fn goals(&self) -> impl Iterator<Item = (Sum, i64)> {
            let sign = self.objective_for(1);
            let first = self.cost().map(|cost| (cost * sign, sign));
            first.into_iter().chain(self.later_objectives.iter().cloned())
        }

        /// The branchers that are not the user's own code.
        pub(crate) fn orders(&self) -> impl Iterator<Item = &Order> {
            self.branchers.iter().filter_map(|brancher| (&**brancher as &dyn Any).downcast_ref())
        }
    }
}
