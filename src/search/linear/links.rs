//! Ties the columns of one variable to each other: its value, and the indicators of its facts.

use super::{Column, Expression, System};
use crate::fact::{Fact, Relation};
use crate::sorting::Arrange;
use crate::store::Store;
use crate::var::{IntVar, VarId};

/// The values of one variable that have an indicator of one kind, in order, each with its column.
type Indicators = Vec<(i64, Expression)>;

/// Tying each bound to each value takes their product in terms, and is left out beyond this.
const MOST_CROSS_TERMS: usize = 1 << 10;

impl System {
    pub(crate) fn link_columns(&mut self, store: &Store) {
        let indicator = |(&column, number)| match column {
            Column::Indicator(fact) => Some((fact, number)),
            Column::Number(_) => None,
        };
        let mut facts: Vec<(Fact, u32)> =
            self.columns.iter().zip(0..).filter_map(indicator).collect();
        facts.arrange_by_key(|(fact, _)| (fact.id, fact.value));
        for facts in facts.chunk_by(|a, b| a.0.id == b.0.id) {
            let [values, bounds] =
                [Relation::Equal, Relation::AtLeast].map(|relation| -> Indicators {
                    let alike = facts.iter().filter(|(fact, _)| fact.relation == relation);
                    alike.map(|&(fact, number)| (fact.value, Expression::column(number))).collect()
                });
            let id = facts[0].0.id;
            let number = self.number_of(Column::Number(id)).map(Expression::column);
            self.link_values(store, id, &values, number.clone());
            self.link_bounds(store, id, &bounds, number);
            for (least, reached) in
                bounds.iter().filter(|_| values.len() * bounds.len() <= MOST_CROSS_TERMS)
            {
                let (below, above) =
                    values.split_at(values.partition_point(|(value, _)| value < least));
                self.at_most_zero(any(above) - reached.clone());
                self.at_most_zero(any(below) + reached.clone() - 1);
            }
        }
    }

    /// One value is taken at most, and the variable is that one or lies among the others.
    fn link_values(
        &mut self,
        store: &Store,
        id: VarId,
        values: &Indicators,
        number: Option<Expression>,
    ) {
        if values.is_empty() {
            return;
        }
        let rest = -any(values) + 1;
        let taken: Expression =
            values.iter().map(|(value, is_taken)| is_taken.clone() * *value).sum();
        let has_none = |value: &i64| values.binary_search_by_key(value, |entry| entry.0).is_err();
        let var = IntVar::from(id);
        let ends = store
            .values(var)
            .find(has_none)
            .zip(store.values(-var).map(|value| -value).find(has_none));
        match ends {
            Some(_) => self.at_most_zero(-rest.clone()),
            None => self.zero(rest.clone()),
        }
        match (number, ends) {
            (None, _) => {}
            (Some(number), None) => self.zero(taken - number),
            (Some(number), Some((least, greatest))) => {
                self.at_most_zero(taken.clone() + rest.clone() * least - number.clone());
                self.at_most_zero(number - taken - rest * greatest);
            }
        }
    }

    /// Each bound implies the one before it, and the variable lies on the step that they reach.
    fn link_bounds(
        &mut self,
        store: &Store,
        id: VarId,
        bounds: &Indicators,
        number: Option<Expression>,
    ) {
        bounds.windows(2).for_each(|pair| self.at_most_zero(pair[1].1.clone() - pair[0].1.clone()));
        let (Some(number), Some((first, _))) = (number, bounds.first()) else { return };
        let (min, max) = (store.domain(id).min, store.domain(id).max);
        let (mut floor, mut ceiling) = (Expression::from(min), Expression::from(first - 1));
        for (at, (value, reached)) in bounds.iter().enumerate() {
            floor = floor
                + reached.clone() * (value - at.checked_sub(1).map_or(min, |at| bounds[at].0));
            ceiling = ceiling
                + reached.clone() * (bounds.get(at + 1).map_or(max + 1, |next| next.0) - value);
        }
        self.at_most_zero(floor - number.clone());
        self.at_most_zero(number - ceiling);
    }
}

fn any(values: &[(i64, Expression)]) -> Expression {
    values.iter().map(|(_, is_taken)| is_taken.clone()).sum()
}
