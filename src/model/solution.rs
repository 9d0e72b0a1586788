//! The values of one solution.

use super::Statement;
use crate::error::Error;
use crate::typed::Variable;
use crate::var::Owners;

/// A value for every variable of a model, which keeps all its rules.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Solution {
    /// Indexed by variable.
    pub(crate) values: Vec<i64>,
    owners: Owners,
    objective: Option<i64>,
    later_objectives: Vec<i64>,
}

impl Solution {
    /// The solution with these values of the model's own variables, and this cost if it has one.
    pub(crate) fn new(statement: &Statement, values: Vec<i64>, cost: i64) -> Self {
        let objective = statement.has_cost().then(|| statement.objective_for(cost));
        let later_objectives =
            statement.later_objectives.iter().map(|(sum, _)| sum.value(&values)).collect();
        Self { values, owners: statement.owners.clone(), objective, later_objectives }
    }

    /// The value of a variable or a view.
    ///
    /// # Panics
    /// Where [`try_value`](Self::try_value) would return an error.
    #[inline]
    #[track_caller]
    pub fn value<V: Variable>(&self, var: V) -> V::Value {
        self.try_value(&var).unwrap_or_else(|error| panic!("cannot read a solution: {error}"))
    }

    /// The values of several variables.
    ///
    /// # Panics
    /// Where [`try_value`](Self::try_value) would return an error.
    pub fn values<V: Variable>(&self, vars: &[V]) -> Vec<V::Value> {
        vars.iter().map(|var| self.value(var)).collect()
    }

    /// The value of a variable, or an error if it is of another model or is a view that overflows.
    #[inline]
    pub fn try_value<V: Variable>(&self, var: &V) -> Result<V::Value, Error> {
        let int = var.int();
        let raw = self.values.get(int.id.index()).copied();
        let is_usual = self.owners.is_only(int.model) && int == int.plain();
        if !is_usual && int != self.owners.handle(int.id) {
            self.owners.check(int, |_| raw.zip(raw))?;
        }
        raw.map(|raw| var.decode(int.apply(raw))).ok_or(Error::ForeignVariable)
    }

    /// The objective's value, with the cost of broken soft rules, if the model has either.
    pub fn objective(&self) -> Option<i64> {
        self.objective
    }

    /// That value, and then those of the [later objectives](crate::Model::then_minimize).
    pub fn objectives(&self) -> Vec<i64> {
        self.objective.iter().chain(&self.later_objectives).copied().collect()
    }
}
