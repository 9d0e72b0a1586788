//! Reasons without search, as a person with a pencil would.

use super::Solver;
use crate::error::Error;
use crate::fact::Fact;
use crate::propagation::{Space, Stopped};
use crate::var::{IntVar, int_vars};

/// A variable with more values than this has only its two bounds tried.
const MOST_TRIED: u64 = 256;

/// How far [`Solver::values_left`] reasons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reasoning {
    /// Each rule removes what it can, until none can remove more.
    Propagation,
    /// Each value of the variables is also supposed in turn, and removed if propagation then fails.
    /// Of a variable with over 256 values, the least and the greatest are.
    Lookahead,
}

impl Solver {
    /// How many values each variable has left after reasoning without search, under the
    /// [givens](Self::assume). It is how hard a puzzle is: one that is left with ones needs no more.
    ///
    /// They are zeros if that shows there to be no solution, and `None` if it is stopped. Unlike
    /// those that are [`possible`](Self::possible), the values need not be part of any solution.
    ///
    /// ```
    /// use csp::Reasoning::{Lookahead, Propagation};
    ///
    /// let mut model = csp::Model::new();
    /// let (x, y, z) = (model.int(1..=2), model.int(1..=2), model.int(1..=3));
    /// model.require(csp::all_different([x, y, z]));
    /// let mut solver = model.solver()?;
    /// assert_eq!(solver.values_left([x, z], Propagation)?, Some(vec![2, 3]));
    /// assert_eq!(solver.values_left([x, z], Lookahead)?, Some(vec![2, 1]));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn values_left(
        &mut self,
        vars: impl IntoIterator<Item = impl Into<IntVar>>,
        reasoning: Reasoning,
    ) -> Result<Option<Vec<u64>>, Error> {
        self.values_left_among(&int_vars(vars), reasoning)
    }

    fn values_left_among(
        &mut self,
        vars: &[IntVar],
        reasoning: Reasoning,
    ) -> Result<Option<Vec<u64>>, Error> {
        vars.iter().try_for_each(|&var| self.statement.check(var))?;
        let left = self.query()?.whole_tree().and_then(|tree| {
            if let Some(mut space) = tree.map(|tree| tree.space)
                && (reasoning == Reasoning::Propagation || look_ahead(&mut space, vars)?)
            {
                return Ok(vars.iter().map(|&var| space.store.size(var)).collect());
            }
            Ok(vec![0; vars.len()])
        });
        self.options.fault.or(Ok(left.ok()))
    }
}

/// Goes round the variables until a whole turn removes nothing. Returns false after a conflict.
fn look_ahead(space: &mut Space, vars: &[IntVar]) -> Result<bool, Stopped> {
    let mut idle = 0;
    for &var in vars.iter().cycle() {
        let values: Vec<_> = match space.store.size(var) {
            _ if idle == vars.len() => break,
            ..=MOST_TRIED => space.store.values(var).collect(),
            _ => <[_; 2]>::from(space.store.bounds(var)).into(),
        };
        idle += 1;
        for fact in values.into_iter().map(|value| Fact::equal(var, value)) {
            if !space.store.is_undecided(fact) {
                continue;
            } else if space.suppose(&[fact])? {
                space.undo_to(space.store.level() - 1);
            } else if space.suppose(&[!fact])? {
                idle = 0;
            } else {
                return Ok(false);
            }
        }
    }
    Ok(true)
}
