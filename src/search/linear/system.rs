//! The inequalities and their columns, and the normal form in which each is kept.

use std::collections::HashMap;

use super::{Column, Expression};
use crate::constraints::gcd;
use crate::fact::{Fact, Relation};
use crate::random::{QuickHash, QuickMap};
use crate::store::Store;
use crate::var::{IntVar, VarId};

/// A sum of columns that is at most, or exactly, the bound.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Inequality {
    /// In order of their columns.
    pub(crate) terms: Vec<(u32, i64)>,
    pub(crate) bound: i64,
    pub(crate) is_equation: bool,
}

/// For each node of a circuit: the nodes that may follow it, each with what is 1 if it does.
pub(crate) type Arcs = Vec<Vec<(usize, Expression)>>;

#[derive(Clone, Default)]
pub(crate) struct System {
    pub(crate) columns: Vec<Column>,
    /// Each column's bounds at the root.
    pub(crate) bounds: Vec<(i64, i64)>,
    pub(crate) rows: Vec<Inequality>,
    /// Their rows against subtours are too many to write.
    pub(crate) circuits: Vec<Arcs>,
    numbers: HashMap<Column, u32, QuickHash>,
    /// The Booleans that only name a fact about a larger variable. That fact's column serves for both.
    aliases: QuickMap<VarId, Fact>,
    /// The terms of all the rows.
    pub(crate) size: usize,
}

impl System {
    /// With coefficients and values up to these, a sum of rows times multipliers fits 128 bits.
    pub(crate) const LARGEST_COEFFICIENT: i128 = 1 << 28;
    pub(crate) const LARGEST_VALUE: i64 = 1 << 31;

    pub(super) fn number_of(&self, column: Column) -> Option<u32> {
        self.numbers.get(&column).copied()
    }

    fn column(&mut self, store: &Store, column: Column) -> Expression {
        let bounds = column.bounds(store);
        if bounds.0 == bounds.1 {
            return bounds.0.into();
        } else if bounds.0 < -Self::LARGEST_VALUE || bounds.1 > Self::LARGEST_VALUE {
            return i128::MAX.into();
        }
        Expression::column(*self.numbers.entry(column).or_insert_with(|| {
            self.columns.push(column);
            self.bounds.push(bounds);
            self.columns.len() as u32 - 1
        }))
    }

    /// Notes that two facts mean the same, if one of them is all that a Boolean says.
    pub(super) fn alias(&mut self, store: &Store, (one, other): (Fact, Fact)) {
        for (says, fact) in [(one, other), (other, one)] {
            let is_boolean = store.bounds(says.id.into()) == (0, 1) && store.is_undecided(says);
            if is_boolean && store.domain(fact.id).size() > 2 {
                self.aliases.entry(says.id).or_insert(if says.admits(1) { fact } else { !fact });
            }
        }
    }

    pub(crate) fn number(&mut self, store: &Store, view: IntVar) -> Expression {
        let number = match self.aliases.get(&view.id) {
            Some(&fact) => self.truth(store, fact),
            None => self.column(store, Column::Number(view.id)),
        };
        number * view.scale + view.offset
    }

    /// 1 where a fact is true, and otherwise 0. Facts that mean the same share a column.
    pub(super) fn truth(&mut self, store: &Store, fact: Fact) -> Expression {
        if !store.is_undecided(fact) {
            return store.entails(fact).into();
        } else if matches!(fact.relation, Relation::NotEqual | Relation::AtMost) {
            return -self.truth(store, !fact) + 1;
        }
        let (id, domain) = (fact.id, store.domain(fact.id));
        let value = store.next_value(id.into(), fact.value).unwrap_or(domain.max);
        let equal = |value| Column::Indicator(Fact::raw(id, Relation::Equal, value));
        let is_pair = domain.max.abs_diff(domain.min) == 1;
        match fact.relation {
            _ if domain.size() == 2 && value == domain.min => {
                -self.truth(store, Fact::raw(id, Relation::Equal, domain.max)) + 1
            }
            _ if is_pair => self.number(store, id.into()) - domain.min,
            _ if value == domain.max => self.column(store, equal(value)),
            Relation::Equal => self.column(store, equal(value)),
            _ if store.nth_value(id, 1) == value => -self.column(store, equal(domain.min)) + 1,
            _ => self.column(store, Column::Indicator(Fact::raw(id, Relation::AtLeast, value))),
        }
    }

    /// Gathers an expression's terms, and gives its greatest value unless it is too large.
    pub(crate) fn greatest(&self, expression: &mut Expression) -> Option<i128> {
        expression.gather();
        let term = |&(column, factor): &(u32, i128)| {
            let (min, max) = self.bounds[column as usize];
            (factor.abs() <= 1 << 62)
                .then(|| factor * i128::from(if factor > 0 { max } else { min }))
        };
        let sum: Option<i128> = expression.terms.iter().map(term).sum();
        sum.filter(|_| !expression.is_oversized).map(|sum| sum + expression.constant)
    }

    /// `expression <= 0` with its coefficients tightened, unless it always holds or is too large.
    ///
    /// If one step of a column from its worst value is enough to meet the inequality, a smaller
    /// coefficient says the same of integers, and more of fractions.
    pub(crate) fn inequality(&self, mut expression: Expression) -> Option<Inequality> {
        let excess = self.greatest(&mut expression).filter(|&excess| excess > 0)?;
        for (column, factor) in &mut expression.terms {
            let ((min, max), tight) =
                (self.bounds[*column as usize], (*factor).clamp(-excess, excess));
            expression.constant +=
                (*factor - tight) * i128::from(if tight > 0 { max } else { min });
            *factor = tight;
        }
        reduced(&expression, false)
    }

    pub(super) fn at_most_zero(&mut self, expression: Expression) {
        self.push(self.inequality(expression));
    }

    pub(super) fn zero(&mut self, mut expression: Expression) {
        let greatest = self.greatest(&mut expression);
        self.push(greatest.and_then(|_| reduced(&expression, true)));
    }

    /// Requires `expression <= 0` where the guard, which is 0 or 1, is 1: a *big-M* inequality.
    pub(super) fn implies(&mut self, guard: &Expression, mut expression: Expression) {
        if let Some(excess @ 1..) = self.greatest(&mut expression) {
            self.at_most_zero(expression + (guard.clone() - 1) * excess);
        }
    }

    fn push(&mut self, row: Option<Inequality>) {
        self.size += row.as_ref().map_or(0, |row| row.terms.len());
        self.rows.extend(row);
    }
}

/// Divides by the coefficients' common factor.
fn reduced(
    Expression { terms, constant, .. }: &Expression,
    is_equation: bool,
) -> Option<Inequality> {
    let common = terms.iter().fold(0, |common, term| gcd(common, term.1.abs()));
    let fits =
        |term: &(u32, i128)| term.1.abs() <= System::LARGEST_COEFFICIENT.saturating_mul(common);
    if common == 0 || (is_equation && constant % common != 0) || !terms.iter().all(fits) {
        return None;
    }
    let bound = (-constant).div_euclid(common).try_into().ok()?;
    let terms = terms.iter().map(|&(column, factor)| (column, (factor / common) as i64)).collect();
    Some(Inequality { terms, bound, is_equation })
}
