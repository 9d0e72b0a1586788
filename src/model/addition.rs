//! Adds a rule to a solver's model, and finds its mistakes without posting the others again.

use std::sync::Arc;

use super::Statement;
use crate::constraints::{Constraint, renumber};
use crate::error::Error;
use crate::propagation::{Builder, Posting, Stop};

impl Statement {
    /// Adds a rule that can be posted, and drops the symmetries. After an error nothing has changed.
    pub(crate) fn add_checked(
        &mut self,
        name: Option<Arc<str>>,
        constraint: Constraint,
        stop: Stop,
    ) -> Result<(), Error> {
        let (variables, rules) = (self.domains.len(), self.rules.len());
        self.forget_flat();
        self.require(name, constraint);
        // The domains that the other rules leave may be narrow enough where the declared ones are not.
        if (self.error.is_some()
            || !(rules..self.rules.len()).all(|at| self.posts_alone(at, &stop)))
            && let Err(error) = self.post(stop, &mut ())
        {
            self.domains.truncate(variables);
            self.rules.truncate(rules);
            self.defining_rules.retain(|&at| at < rules);
            Arc::make_mut(&mut self.definitions).retain(|_, var| var.id.index() < variables);
            self.error = None;
            self.forget_flat();
            return Err(error);
        }
        self.symmetries.clear();
        Ok(())
    }

    fn posts_alone(&self, at: usize, stop: &Stop) -> bool {
        let mut rule = self.rules[at].rule.clone();
        let ids = renumber(&mut *rule, self.domains.len());
        let mut builder = Builder::new(self.id, stop.clone(), Posting::Plain);
        ids[1..].iter().for_each(|id| _ = builder.int_in(&self.domains[id.index()]));
        rule.post(&mut builder);
        builder.finish().is_ok()
    }
}
