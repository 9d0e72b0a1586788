//! Objectives beyond the first, and the models that are left once an objective has been settled.

use super::statement::Required;
use super::{Model, Statement};
use crate::constraints::{Condition, Constraint, Sum, sum};
use crate::error::Error;
use crate::fact::Fact;
use crate::var::IntVar;

impl Model {
    /// Adds an objective that only decides between solutions which are equally good by the
    /// earlier ones, and by the soft rules. In a model that has none of those yet, it is the
    /// first, and soft rules that are stated afterwards count against it.
    ///
    /// Each is optimised to the end, or to the [gap](crate::Solver::gap), before the next begins,
    /// and progress is about the one in hand. An outcome's objective and bound are the first one's.
    ///
    /// ```
    /// let mut model = csp::Model::new();
    /// let (x, y) = (model.int(0..4), model.int(0..4));
    /// model.require((x + y).at_most(4));
    /// model.maximize(x + y);
    /// model.then_minimize(x);
    /// let outcome = model.solver()?.optimize()?;
    /// assert_eq!(outcome.solution().map(|best| best.objectives()), Some(vec![4, 1]));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn then_minimize(&mut self, objective: impl Into<Sum>) {
        self.add_objective(objective.into(), 1);
    }

    /// As [`then_minimize`](Self::then_minimize), but to be made as large as it can be.
    pub fn then_maximize(&mut self, objective: impl Into<Sum>) {
        self.add_objective(objective.into(), -1);
    }

    /// Adds the objective of keeping as many of these values as can be, such as those of a plan that
    /// has to be made again, and makes them the [hint](Self::hint). Returns the number that change.
    ///
    /// It ranks as [`then_minimize`](Self::then_minimize) does: after the objectives that are already
    /// stated, and before later ones.
    ///
    /// ```
    /// let mut model = csp::Model::new();
    /// let seats = model.ints(4, 0..5);
    /// model.require(csp::all_different(&seats));
    /// model.require(seats[0].equals(2));
    /// let moved = model.stay_close_to(seats.iter().zip([0, 1, 2, 3]));
    /// model.then_maximize(seats[2]);
    /// let outcome = model.solver()?.optimize()?;
    /// let plan = outcome.solution().unwrap();
    /// assert_eq!((plan.values(&seats), plan.value(moved)), (vec![2, 1, 4, 3], 2));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn stay_close_to(
        &mut self,
        values: impl IntoIterator<Item = (impl Into<IntVar>, i64)>,
    ) -> IntVar {
        let values: Vec<(IntVar, _)> =
            values.into_iter().map(|(var, value)| (var.into(), value)).collect();
        let changes = self.define(sum(values.iter().map(|&(var, value)| var.differs_from(value))));
        self.hint(values);
        self.then_minimize(changes);
        changes
    }

    pub(super) fn set_objective(&mut self, objective: Sum, sign: i64) {
        let statement = self.edit();
        let (objective, needs) = statement.linear(objective);
        statement.objective = Some((objective, sign));
        // Other rules are known by their positions, so these stay, and hold always.
        for need in std::mem::replace(&mut statement.objective_needs, needs) {
            statement.rules[need].rule = Condition::from(Fact::TRUE).into();
        }
    }

    fn add_objective(&mut self, objective: Sum, sign: i64) {
        if !self.statement.has_cost() {
            return self.set_objective(objective, sign);
        }
        let statement = self.edit();
        let (later, _) = statement.linear(objective);
        if statement.range_of(&later).is_none() {
            statement.error.get_or_insert(Error::Overflow("the objective".into()));
        }
        statement.later_objectives.push((later, sign));
    }
}

impl Statement {
    pub(crate) fn has_later_objectives(&self) -> bool {
        !self.later_objectives.is_empty()
    }

    /// The least and the greatest value of a sum by the declared domains, if both fit.
    fn range_of(&self, sum: &Sum) -> Option<(i64, i64)> {
        sum.range(|id| self.domains[id.index()].bounds().unwrap_or((0, 0)))
    }

    /// A cost that no solution is below.
    pub(crate) fn least_cost(&self) -> i64 {
        self.cost().and_then(|cost| self.range_of(&cost)).map_or(-i64::MAX, |range| range.0)
    }

    /// The cost of a solution.
    pub(crate) fn cost_of(&self, values: &[i64]) -> i64 {
        self.cost().map_or(0, |cost| cost.value(values))
    }

    /// The solutions that cost no more than this one, with the next objective as the first.
    pub(crate) fn settled_at(&self, values: &[i64]) -> Self {
        let mut next = self.with(self.cost().map(|cost| at_most_as(cost, values)));
        next.preferences.clear();
        next.objective = next.has_later_objectives().then(|| next.later_objectives.remove(0));
        next
    }

    /// The solutions that are as good as this one by every objective.
    pub(crate) fn as_good_as(&self, values: &[i64]) -> Self {
        let later = self.later_objectives.iter().map(|(sum, sign)| sum.clone() * *sign);
        self.with(self.cost().into_iter().chain(later).map(|cost| at_most_as(cost, values)))
    }

    /// The model with a rule that says what has been proved: that it has no solution.
    pub(crate) fn refuted(&self) -> Self {
        self.with([Fact::FALSE.into()])
    }

    fn with(&self, conditions: impl IntoIterator<Item = Condition>) -> Self {
        let mut statement = self.clone();
        let required = |condition| Required { name: None, rule: Constraint::from(condition).rule };
        statement.rules.extend(conditions.into_iter().map(required));
        statement
    }
}

fn at_most_as(cost: Sum, values: &[i64]) -> Condition {
    let value = cost.value(values);
    cost.at_most(value)
}
