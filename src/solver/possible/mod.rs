//! Finds out which values are part of some solution, as one finds the backbone of a formula.
//!
//! Each search asks for a solution with a value from one undecided range. If there is none the
//! whole range goes, and if there is one, all its values are settled. Searches have a budget that
//! grows from round to round, so that a time limit leaves only the hardest values undecided.

mod possibilities;
mod prober;

pub use possibilities::Possibilities;

use super::query::Query;
use super::{Solver, Stage};
use crate::error::Error;
use crate::fact::Fact;
use crate::search::Stopped;
use crate::var::{IntVar, int_vars};
use prober::{Probe, Prober};

/// The failures that a search may take in the first round, where nearly all take none, and the
/// factor by which that grows. The rounds before the last add a third to its cost at most.
const FIRST_BUDGET: u64 = 16;
const GROWTH: u64 = 4;

impl Solver {
    /// What is still possible: exactly those values of the variables that are part of some solution,
    /// under the [givens](Self::assume). The objective and the soft rules play no part.
    ///
    /// It takes up to one search for each possible value, so mind the sizes of the domains.
    ///
    /// A time limit leaves only the hardest values undecided. It runs on one thread.
    ///
    /// ```
    /// let mut model = csp::Model::new();
    /// let (x, y) = (model.int(1..=9), model.int(1..=9));
    /// model.require((x * y).equals(12));
    /// let possible = model.solver()?.assume([csp::Fact::at_least(y, 3)])?.possible([x])?;
    /// assert!(possible.is_complete());
    /// assert_eq!(possible.values(x), [2, 3, 4]);
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn possible(
        &mut self,
        vars: impl IntoIterator<Item = impl Into<IntVar>>,
    ) -> Result<Possibilities, Error> {
        self.possible_among(&int_vars(vars))
    }

    fn possible_among(&mut self, vars: &[IntVar]) -> Result<Possibilities, Error> {
        vars.iter().try_for_each(|&var| self.statement.check(var))?;
        let mut known = Possibilities::new(&self.statement, vars);
        let restated = self.statement.with_thrifty_order().map(Into::into);
        let query = match restated {
            Some(statement) => Self { statement, stage: Stage::Stated, ..self.clone() }.query()?,
            None => self.query()?,
        };
        // Being stopped only leaves values undecided.
        _ = decide(&query, &mut known);
        self.options.fault.or(Ok(known))
    }
}

fn decide(query: &Query, known: &mut Possibilities) -> Result<(), Stopped> {
    let Some(tree) = query.whole_tree()? else {
        known.rule_out_all();
        return Ok(());
    };
    known.keep_within(&tree.space.store);
    let (mut prober, mut budget) = (Prober::new(query, tree), FIRST_BUDGET);
    match prober.first(budget)? {
        Some(values) => known.witness(&values),
        None => known.rule_out_all(),
    }
    while !known.is_complete() {
        for at in 0..known.vars.len() {
            let (id, mut from) = (known.vars[at].id, Some(i64::MIN));
            while let Some((low, high)) = from.and_then(|from| known.vars[at].undecided_from(from))
            {
                let goal = [Fact::at_least(id, low), Fact::at_most(id, high)];
                let others = if budget == FIRST_BUDGET { &known.vars[at + 1..] } else { &[] };
                match prober.probe(goal, others, budget)? {
                    Probe::Solution(values) => known.witness(&values),
                    Probe::Refuted => known.vars[at].rule_out(low),
                    Probe::Unknown => from = high.checked_add(1),
                }
            }
        }
        budget = budget.saturating_mul(GROWTH);
    }
    Ok(())
}
