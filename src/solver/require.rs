//! Adds rules to a solver between its questions.

use std::sync::Arc;

use super::{Solver, SpareKernel, Stage};
use crate::constraints::Constraint;
use crate::error::Error;
use crate::propagation::Stop;

impl Solver {
    /// Adds a rule for the questions that follow. The options and the givens stay, and neither the
    /// model nor any clone of the solver changes, so a clone is the way to take a rule back.
    ///
    /// The next question builds the solver again, once for all the rules that were added. After an
    /// error the solver is as it was. The rule may break the model's
    /// [symmetries](crate::Model::symmetry), so the solver no longer uses them.
    ///
    /// ```
    /// let mut model = csp::Model::new();
    /// let (x, y) = (model.int(1..=9), model.int(1..=9));
    /// let mut solver = model.solver()?;
    /// assert_eq!(solver.require((x * y).equals(12))?.count()?.exact(), Some(4));
    /// assert_eq!(solver.require(x.below(y))?.count()?.exact(), Some(2));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn require(&mut self, rule: impl Into<Constraint>) -> Result<&mut Self, Error> {
        self.add_rule(None, rule.into())
    }

    /// As [`require`](Self::require), for a rule that [`explain`](Self::explain) may name.
    pub fn require_named(
        &mut self,
        name: impl Into<String>,
        rule: impl Into<Constraint>,
    ) -> Result<&mut Self, Error> {
        self.add_rule(Some(name.into().into()), rule.into())
    }

    fn add_rule(&mut self, name: Option<Arc<str>>, rule: Constraint) -> Result<&mut Self, Error> {
        if self.options.up_to_symmetry {
            let why =
                "a rule cannot be added up to symmetry, which it may break; add it to the model";
            return Err(Error::InvalidRequest(why.into()));
        }
        let stop = self.options.token.iter().cloned().fold(Stop::default(), Stop::or_on);
        Arc::make_mut(&mut self.statement).add_checked(name, rule, stop)?;
        (self.stage, self.kernel) = (Stage::Stated, SpareKernel::default());
        // A mistake in the new rule is none of this solver's clones'.
        self.edit().fault = Default::default();
        Ok(self)
    }
}
