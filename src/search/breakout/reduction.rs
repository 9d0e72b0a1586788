//! Takes out of a linear system the variables that a local search should not move one by one.
//!
//! A *slack* stands in one row alone, and takes up what the rest of it leaves, at a price. Booleans of
//! which exactly one is true are a *choice*, and move as one variable whose value says which.

use fixedbitset::FixedBitSet;

use super::rows::Row;
use crate::fact::{Fact, Relation};
use crate::propagation::Lists;
use crate::search::linear::{Column, Objective, System};
use crate::store::Store;
use crate::var::VarId;

pub(super) struct Slack {
    pub(super) id: VarId,
    pub(super) row: usize,
    /// Its value where the row needs none of it, and what a unit of excess adds to that.
    pub(super) base: i64,
    pub(super) slope: f64,
    pub(super) bounds: (i64, i64),
}

pub(super) struct Reduction {
    /// A choice has the number of its first Boolean.
    pub(super) columns: Vec<Column>,
    /// The last is the cost, less that of the slacks.
    pub(super) rows: Vec<Row>,
    pub(super) terms: Lists<(u32, f64)>,
    pub(super) slacks: Vec<Slack>,
    pub(super) choices: Lists<VarId>,
}

impl Reduction {
    pub(super) fn new(mut system: System, objective: &Objective, store: &Store) -> Self {
        let mut prices = Vec::new();
        for &(id, weight) in &objective.terms {
            let part = system.number(store, id.into());
            prices.resize(system.columns.len(), 0.0);
            for (column, factor) in part.terms {
                prices[column as usize] += factor as f64 * weight as f64;
            }
        }
        prices.resize(system.columns.len(), 0.0);
        let mentions = drop_totals(&mut system, objective, store.len());
        let (columns, terms, choices) = (system.columns.clone(), Lists::new(), Lists::new());
        let mut reduction = Self { columns, rows: Vec::new(), terms, slacks: Vec::new(), choices };
        let mut is_taken = FixedBitSet::with_capacity(system.columns.len());
        let is_plain = |column: u32| match system.columns[column as usize] {
            Column::Number(id) => {
                let (min, max) = system.bounds[column as usize];
                Some(id).filter(|_| store.domain(id).size() == max.abs_diff(min) + 1)
            }
            Column::Indicator(_) => None,
        };
        for stated in &system.rows {
            let option = |&(column, factor): &(u32, i64)| {
                let is_free =
                    system.bounds[column as usize] == (0, 1) && !is_taken[column as usize];
                is_plain(column).filter(|_| is_free && factor == stated.bound)
            };
            if stated.is_equation
                && stated.bound.abs() == 1
                && let Some(options) = stated.terms.iter().map(option).collect::<Option<Vec<_>>>()
            {
                for (&(column, _), place) in stated.terms.iter().zip(0..) {
                    let fact = Fact::raw(options[0], Relation::Equal, place);
                    reduction.columns[column as usize] = Column::Indicator(fact);
                    is_taken.insert(column as usize);
                }
                reduction.choices.push(options);
                continue;
            }
            let largest = stated.terms.iter().map(|term| term.1.abs()).max().unwrap_or(1);
            reduction.rows.push(Row::new(stated.bound as f64, stated.is_equation, largest));
            let mut terms = stated.terms.clone();
            terms.retain(|&(column, factor)| {
                let (bounds, price) =
                    (system.bounds[column as usize], &mut prices[column as usize]);
                let alone = is_plain(column).filter(|id| mentions[id.index()] == 1);
                let is_slack = alone.is_some_and(|id| reduction.absorb(id, bounds, factor, *price));
                *price = if is_slack { 0.0 } else { *price };
                !is_slack
            });
            reduction.terms.push(terms.iter().map(|&(column, factor)| (column, factor as f64)));
        }
        let mut cost = Row::new(0.0, false, 1);
        (cost.allowed[1], cost.prices) = (f64::MAX, [-1.0, 1.0]);
        reduction.rows.push(cost);
        reduction.terms.push((0..).zip(prices).filter(|term| term.1 != 0.0));
        reduction
    }

    /// Makes a variable a slack of the last row, if the side that it could serve has none yet.
    fn absorb(&mut self, id: VarId, (min, max): (i64, i64), factor: i64, price: f64) -> bool {
        let at = self.rows.len() - 1;
        let row = &mut self.rows[at];
        let is_equation = row.allowed[0] > f64::MIN;
        let rises = price > 0.0 || (price == 0.0 && (is_equation || factor < 0));
        let (base, direction) = if rises { (min, 1.0) } else { (max, -1.0) };
        // Moving from its base takes this much off the sum for each step.
        let relief = -direction * factor as f64;
        let (side, is_switch) = (usize::from(relief > 0.0), max - min == 1 && !is_equation);
        if row.allowed[side] != 0.0 || (factor.abs() != 1 && !is_switch) {
            return false;
        }
        row.excess += factor as f64 * base as f64;
        (row.allowed[side], row.prices[side]) = (relief * (max - min) as f64, price.abs() as f32);
        row.most_priced = if is_switch { 1.0 } else { row.most_priced };
        let slope = direction * relief.signum();
        self.slacks.push(Slack { id, row: at, base, slope, bounds: (min, max) });
        true
    }
}

/// Drops the equations that only add the cost up, and says how often the rest mention each variable.
fn drop_totals(system: &mut System, objective: &Objective, variables: usize) -> Vec<u32> {
    /// Sums of sums that are deeper than this stay, and slow the search down.
    const DEEPEST: usize = 4;
    let (System { rows, columns, bounds, .. }, mut mentions) = (system, vec![0; variables]);
    let variable = |term: &(u32, i64)| columns[term.0 as usize].id().index();
    let width = |&(column, factor): &(u32, i64)| {
        (bounds[column as usize].1 - bounds[column as usize].0) as f64 * factor.abs() as f64
    };
    rows.iter().flat_map(|row| &row.terms).for_each(|term| mentions[variable(term)] += 1);
    for _ in 0..DEEPEST {
        rows.retain(|row| {
            // One that is much narrower than the rest of its row is a limit on that, and no mere total.
            let is_total = |term: &(u32, i64)| {
                mentions[variable(term)] == 1
                    && objective.expanded.contains(variable(term))
                    && 2.5 * width(term) > row.terms.iter().map(width).sum()
            };
            let is_dropped = row.is_equation && row.terms.iter().any(is_total);
            row.terms.iter().for_each(|term| mentions[variable(term)] -= u32::from(is_dropped));
            !is_dropped
        });
    }
    mentions
}
