//! A value for every variable, with the rows that this breaks and what it costs.

use smallvec::SmallVec;

use super::reduction::{Reduction, Slack};
use super::rows::{Effect, Rows};
use crate::fact::{Fact, Relation};
use crate::propagation::Lists;
use crate::random::Random;
use crate::search::linear::Column;
use crate::sorting::Arrange;
use crate::store::{Ranges, Store};
use crate::var::VarId;

/// A new value for a variable.
pub(super) type Move = (VarId, i64);

pub(super) struct Landscape {
    pub(super) values: Vec<i64>,
    pub(super) rows: Rows,
    /// Up to a constant.
    pub(super) cost: f64,
    /// The variables that some row depends on.
    pub(super) movers: Vec<VarId>,
    /// The row whose cost the last move raised most, and by how much.
    pub(super) dearest: (usize, f64),
    /// The terms looked at so far.
    pub(super) steps: u64,
    pub(super) terms: Lists<(u32, f64)>,
    wiring: Wiring,
    columns: Vec<Column>,
    domains: Vec<Ranges>,
    slacks: Vec<Slack>,
    choices: Lists<VarId>,
}

struct Wiring {
    /// For each variable: the columns that are 1 for a single value, in order of those, and the others.
    singles: Lists<(i64, u32)>,
    others: Lists<(Column, u32)>,
    /// For each column, its rows and coefficients.
    entries: Lists<(u32, f64)>,
}

impl Wiring {
    /// Visits each row with what a move adds to it, perhaps in several parts.
    #[inline(always)]
    fn for_each_change(&self, (id, to): Move, from: i64, mut visit: impl FnMut(u32, f64)) {
        let mut spread = |column: u32, step: f64| {
            self.entries[column as usize]
                .iter()
                .for_each(|&(row, factor)| visit(row, step * factor))
        };
        let singles = &self.singles[id.index()];
        for (value, step) in [(from, -1.0), (to, 1.0)] {
            if let Ok(at) = singles.binary_search_by_key(&value, |single| single.0) {
                spread(singles[at].1, step);
            }
        }
        for &(column, number) in &self.others[id.index()] {
            let step = column.value_at(to) - column.value_at(from);
            if step != 0 {
                spread(number, step as f64);
            }
        }
    }
}

impl Landscape {
    /// Starts from the least values. The store is at its root.
    pub(super) fn new(reduction: Reduction, store: &Store) -> Self {
        let Reduction { columns, rows, terms, slacks, choices } = reduction;
        let mut domains: Vec<_> = store.ids().map(|id| Ranges::new(store.runs(id))).collect();
        for options in choices.iter() {
            domains[options[0].index()] = Ranges::between(0, options.len() as i64 - 1);
        }
        let entries = terms.iter().zip(0..).flat_map(|(terms, row)| {
            terms.iter().map(move |&(column, factor)| (column as usize, (row, factor)))
        });
        let entries = Lists::grouped(columns.len(), entries);
        let (mut singles, mut others) = (Vec::new(), Vec::new());
        for (&column, number) in columns.iter().zip(0..) {
            match column {
                _ if entries[number as usize].is_empty() => {}
                Column::Indicator(Fact { id, relation: Relation::Equal, value, .. }) => {
                    singles.push((id.index(), (value, number)));
                }
                _ => others.push((column.id().index(), (column, number))),
            }
        }
        singles.arrange_by_key(|single| single.1.0);
        let singles = Lists::grouped(store.len(), singles.iter().copied());
        let others = Lists::grouped(store.len(), others.iter().copied());
        let matters = |id: &VarId| singles[id.index()].len() + others[id.index()].len() > 0;
        let values: Vec<_> = domains.iter().map(|domain| domain.as_slice()[0].0).collect();
        let mut rows = Rows { all: rows, broken: Vec::new() };
        for (terms, at) in terms.iter().zip(0..) {
            let value = |column: Column| column.value_at(values[column.id().index()]) as f64;
            let sum =
                terms.iter().map(|&(column, factor)| factor * value(columns[column as usize]));
            rows.all[at as usize].excess += sum.sum::<f64>();
            rows.review(at);
        }
        Self {
            cost: rows.all.iter().map(|row| row.cost()).sum(),
            movers: store.ids().filter(matters).collect(),
            dearest: (0, 0.0),
            steps: 32 * terms.total() as u64,
            wiring: Wiring { singles, others, entries },
            values,
            rows,
            terms,
            columns,
            domains,
            slacks,
            choices,
        }
    }

    pub(super) fn effect_of(&mut self, step: Move) -> Effect {
        let (from, rows) = (self.values[step.0.index()], &mut self.rows.all[..]);
        let (mut effect, mut steps) = (Effect::default(), 8);
        self.wiring.for_each_change(step, from, |row, change| {
            rows[row as usize].add(change, &mut effect);
            steps += 1;
        });
        self.wiring.for_each_change(step, from, |row, change| rows[row as usize].excess -= change);
        self.steps += steps;
        effect
    }

    /// Returns the move that takes it back.
    pub(super) fn make(&mut self, step: Move) -> Move {
        let from = std::mem::replace(&mut self.values[step.0.index()], step.1);
        let mut effect = Effect::default();
        self.dearest.1 = 0.0;
        self.wiring.for_each_change(step, from, |row, change| {
            let before = effect.cost;
            self.rows.all[row as usize].add(change, &mut effect);
            if effect.cost - before > self.dearest.1 {
                self.dearest = (row as usize, effect.cost - before);
            }
            self.rows.review(row);
            self.steps += 1;
        });
        (self.cost, self.steps) = (self.cost + effect.cost, self.steps + 8);
        (step.0, from)
    }

    pub(super) fn go_to(&mut self, values: &[i64]) {
        for at in 0..self.movers.len() {
            let id = self.movers[at];
            if self.values[id.index()] != values[id.index()] {
                self.make((id, values[id.index()]));
            }
        }
        self.steps += self.movers.len() as u64 / 4;
    }

    /// Another value for a variable: any, or in a long range one at a distance of any magnitude.
    pub(super) fn other_value(&self, id: VarId, random: &mut Random) -> i64 {
        const MOST_CHOICES: u64 = 64;
        let (now, ranges) = (self.values[id.index()], self.domains[id.index()].as_slice());
        let (min, max) = ranges[random.index(ranges.len())];
        if !(min..=max).contains(&now) || min == max {
            return random.between(min, max);
        }
        let reach = match max.abs_diff(min) {
            ..MOST_CHOICES => max.abs_diff(min),
            width => 1 << random.below(width.ilog2().into()),
        };
        let low = now.saturating_sub_unsigned(reach).max(min);
        let drawn = random.between(low, now.saturating_add_unsigned(reach).min(max) - 1);
        drawn + i64::from(drawn >= now)
    }

    /// Up to so many moves, of variables that `may_move`, that take a row's sum some way towards a change.
    pub(super) fn remedies(
        &mut self,
        (row, change): (usize, f64),
        most: usize,
        may_move: impl Fn(VarId) -> bool,
        random: &mut Random,
    ) -> SmallVec<[Move; 16]> {
        /// Steps of this prime visit the terms of a row in a scattered order.
        const STRIDE: usize = 1_048_583;
        let (terms, mut moves) = (&self.terms[row], SmallVec::new());
        let (mut at, stride) = (random.index(terms.len().max(1)), STRIDE % terms.len().max(1));
        for _ in 0..terms.len() {
            at += stride;
            at -= if at >= terms.len() { terms.len() } else { 0 };
            self.steps += 2;
            let (column, wanted) = (self.columns[terms[at].0 as usize], change / terms[at].1);
            let (id, now) = (column.id(), self.values[column.id().index()]);
            let value = match column {
                _ if !may_move(id) => continue,
                Column::Indicator(fact) if fact.admits(now) == (wanted > 0.0) => continue,
                Column::Indicator(fact) if wanted > 0.0 => fact.value,
                Column::Indicator(fact) if fact.relation == Relation::Equal => {
                    self.other_value(id, random)
                }
                Column::Indicator(fact) => self.nearest(id, fact.value - 1),
                Column::Number(_) => {
                    let whole = (wanted.abs() + 0.999) as i64;
                    let step = [whole, whole, whole / 2, 1][random.index(4)].max(1);
                    self.nearest(id, now.saturating_add(if wanted > 0.0 { step } else { -step }))
                }
            };
            if (column.value_at(value) - column.value_at(now)) as f64 * wanted > 0.0 {
                moves.push((id, value));
                if moves.len() == most {
                    break;
                }
            }
        }
        moves
    }

    /// The first value at the target or beyond it, as seen from the variable's own, or else the last.
    fn nearest(&self, id: VarId, target: i64) -> i64 {
        let ranges = self.domains[id.index()].as_slice();
        let at = match target > self.values[id.index()] {
            true => ranges.partition_point(|range| range.1 < target).min(ranges.len() - 1),
            false => ranges.partition_point(|range| range.0 <= target).max(1) - 1,
        };
        target.clamp(ranges[at].0, ranges[at].1)
    }

    /// Values of the model's variables, in its own terms.
    pub(super) fn read(&self, model: &[i64]) -> Vec<i64> {
        let mut values = self.values.clone();
        for &id in &self.movers {
            let value = model.get(id.index()).filter(|&&it| self.domains[id.index()].contains(it));
            values[id.index()] = value.map_or(values[id.index()], |&value| value);
        }
        for options in self.choices.iter() {
            let taken = options.iter().position(|id| model.get(id.index()) == Some(&1));
            values[options[0].index()] = taken.unwrap_or(0) as i64;
        }
        values
    }

    /// Its values, as facts about the model's variables.
    pub(super) fn facts(&self) -> Vec<Fact> {
        let mut known: Vec<_> = vec![None; self.values.len()];
        self.movers.iter().for_each(|id| known[id.index()] = Some(self.values[id.index()]));
        for options in self.choices.iter() {
            if let Some(taken) = known[options[0].index()].take() {
                known[options[taken as usize].index()] = Some(1);
            }
        }
        for &Slack { id, row, base, slope, bounds: (min, max) } in &self.slacks {
            let steps = (slope * self.rows.all[row].excess) as i64;
            known[id.index()] = Some(base.saturating_add(steps).clamp(min, max));
        }
        let fact =
            |(value, id): (Option<i64>, u32)| Some(Fact::raw(VarId(id), Relation::Equal, value?));
        known.into_iter().zip(0..).filter_map(fact).collect()
    }
}
