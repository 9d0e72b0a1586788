//! Local search on violations, by the *breakout* method.
//!
//! Every variable has a value, and each broken inequality costs its weight for each unit that it is
//! out. A step takes one broken inequality, and makes the change to one of its variables that lowers
//! the cost most. If none does, that inequality's weight grows.

use smallvec::SmallVec;

use super::linear::{Column, System};
use crate::propagation::Lists;
use crate::random::Random;
use crate::store::Store;
use crate::var::VarId;

const KEPT: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Row {
    /// The sum less the bound. Floats do, since a tree checks whatever is found.
    excess: f64,
    weight: f64,
    /// What the weight grows by: one over the largest coefficient.
    unit: f64,
    is_equation: bool,
    /// Its place among the broken rows, or [`KEPT`].
    place: u32,
}

impl Row {
    fn violation(&self, excess: f64) -> f64 {
        if self.is_equation { excess.abs() } else { excess.max(0.0) }
    }
}

pub(super) struct Breakout {
    system: System,
    pub(super) values: Vec<i64>,
    rows: Vec<Row>,
    broken: Vec<u32>,
    /// For each variable, its columns; and for each column, its rows and coefficients.
    columns: Lists<u32>,
    entries: Lists<(u32, f64)>,
    /// What a change would add to each row, and the rows for which that has been written.
    changes: (Vec<f64>, Vec<u32>),
    /// The entries looked at so far.
    pub(super) steps: u64,
}

impl Breakout {
    /// The terms of a broken row that a step tries, and the other values of a variable that must leave its own.
    const SAMPLE: usize = 12;

    /// Starts from these values.
    pub(super) fn new(system: System, values: Vec<i64>) -> Self {
        let value = |column: Column| column.value_at(values[column.id().index()]) as f64;
        let rows = system.rows.iter().map(|row| {
            let sum: f64 = row
                .terms
                .iter()
                .map(|&(column, factor)| factor as f64 * value(system.columns[column as usize]))
                .sum();
            let unit = 1.0 / row.terms.iter().map(|term| term.1.abs()).max().unwrap_or(1) as f64;
            Row {
                excess: sum - row.bound as f64,
                weight: unit,
                unit,
                is_equation: row.is_equation,
                place: KEPT,
            }
        });
        let entries = system.rows.iter().zip(0..).flat_map(|(row, at)| {
            row.terms.iter().map(move |&(column, factor)| (column as usize, (at, factor as f64)))
        });
        let mut search = Self {
            rows: rows.collect(),
            broken: Vec::new(),
            columns: Lists::grouped(
                values.len(),
                system.columns.iter().map(|column| column.id().index()).zip(0..),
            ),
            entries: Lists::grouped(system.columns.len(), entries),
            changes: (vec![0.0; system.rows.len()], Vec::new()),
            steps: 32 * system.size as u64,
            system,
            values,
        };
        (0..search.rows.len() as u32).for_each(|row| search.add_to(row, 0.0));
        search
    }

    /// How many rows are broken.
    pub(super) fn broken(&self) -> usize {
        self.broken.len()
    }

    /// Whether any row depends on a variable.
    pub(super) fn mentions(&self, id: VarId) -> bool {
        !self.columns[id.index()].is_empty()
    }

    /// Some row must be broken. The store has the domains at the root.
    pub(super) fn step(&mut self, store: &Store, random: &mut Random) {
        let at = self.broken[random.index(self.broken.len())] as usize;
        let (length, mut best, mut most) = (self.system.rows[at].terms.len(), None, 0.0);
        let first = random.index(length);
        let useful =
            (first..length).chain(0..first).flat_map(|term| self.remedies(at, term, store, random));
        for (id, value) in useful.take(Self::SAMPLE).collect::<SmallVec<[_; Self::SAMPLE]>>() {
            let mut gain = 0.0;
            self.for_each_change(id, value, |search, row, change| {
                let row = &search.rows[row as usize];
                gain +=
                    row.weight * (row.violation(row.excess) - row.violation(row.excess + change));
            });
            if gain > most {
                (best, most) = (Some((id, value)), gain);
            }
        }
        self.steps += 16 + length as u64;
        match best {
            Some((id, value)) => {
                self.for_each_change(id, value, Self::add_to);
                self.values[id.index()] = value;
            }
            None => self.rows[at].weight += self.rows[at].unit,
        }
    }

    /// Values for a term's variable that bring a broken row nearer to its bound.
    fn remedies(
        &self,
        row: usize,
        term: usize,
        store: &Store,
        random: &mut Random,
    ) -> SmallVec<[(VarId, i64); 3]> {
        let (column, factor) = self.system.rows[row].terms[term];
        let (column, wanted) =
            (self.system.columns[column as usize], -self.rows[row].excess / factor as f64);
        let (id, now, domain) =
            (column.id(), self.values[column.id().index()], store.domain(column.id()));
        let targets = match column {
            Column::Number(_) => {
                [wanted.abs().ceil().copysign(wanted), wanted.signum(), wanted / 2.0]
                    .map(|step| now.saturating_add(step as i64))
            }
            Column::Indicator(fact) if wanted > 0.0 => [fact.value; 3],
            Column::Indicator(_) => {
                [(); 3].map(|()| store.nth_value(id, random.below(domain.size())))
            }
        };
        let within = targets
            .into_iter()
            .filter_map(|target| store.next_value(id.into(), target.min(domain.max)));
        let is_nearer =
            |&value: &i64| (column.value_at(value) - column.value_at(now)) as f64 * wanted > 0.0;
        let mut remedies: SmallVec<[_; 3]> =
            within.filter(is_nearer).map(|value| (id, value)).collect();
        remedies.dedup();
        remedies
    }

    /// Visits each row that a new value changes, with the change.
    fn for_each_change(
        &mut self,
        id: VarId,
        value: i64,
        mut visit: impl FnMut(&mut Self, u32, f64),
    ) {
        let (mut amounts, mut rows) = std::mem::take(&mut self.changes);
        for &number in &self.columns[id.index()] {
            let column = self.system.columns[number as usize];
            let step = (column.value_at(value) - column.value_at(self.values[id.index()])) as f64;
            for &(row, factor) in if step == 0.0 { &[] } else { &self.entries[number as usize] } {
                amounts[row as usize] += step * factor;
                rows.push(row);
            }
        }
        self.steps += (self.columns[id.index()].len() + 2 * rows.len()) as u64;
        rows.drain(..).for_each(|row| visit(self, row, std::mem::take(&mut amounts[row as usize])));
        self.changes = (amounts, rows);
    }

    fn add_to(&mut self, at: u32, change: f64) {
        let row = &mut self.rows[at as usize];
        row.excess += change;
        match (row.violation(row.excess) > 0.0, row.place) {
            (true, KEPT) => {
                row.place = self.broken.len() as u32;
                self.broken.push(at);
            }
            (false, place) if place != KEPT => {
                row.place = KEPT;
                self.broken.swap_remove(place as usize);
                self.broken
                    .get(place as usize)
                    .into_iter()
                    .for_each(|&moved| self.rows[moved as usize].place = place);
            }
            _ => {}
        }
    }
}
