//! The dual simplex method, with bounded variables, steepest-edge pricing and bound flipping.
//!
//! It minimises a cost over columns with finite bounds. Each row says that a sum of columns and its
//! *slack* is zero, and bounds that slack. Every basis is kept dual feasible, so the method goes on from
//! the last one after bounds have changed or rows have come, and its duals are of use whenever it
//! stops. Nothing that it computes is trusted.

use super::basis::{Inverse, SMALLEST_PIVOT, Sparse};

const NONBASIC: u32 = u32::MAX;
/// By how much a bound may be missed, and a reduced cost have the wrong sign.
const PRIMAL_TOLERANCE: f64 = 1e-7;
const DUAL_TOLERANCE: f64 = 1e-9;
/// The inverse is made afresh after this many pivots, or when two ways to a pivot differ by this part.
const PIVOTS_PER_INVERSION: u64 = 100;
/// A steepest-edge weight is kept above this, since rounding errors can take it past zero.
const LEAST_WEIGHT: f64 = 1e-4;
const DRIFT: f64 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Solved {
    Optimal,
    /// The [ray](Simplex::ray) shows it.
    Infeasible,
    /// The least cost is above the cutoff.
    CutOff,
    Unfinished,
}

/// A column or a slack.
#[derive(Clone, Copy)]
struct Variable {
    lower: f64,
    upper: f64,
    value: f64,
    reduced_cost: f64,
    /// While it is basic, about the squared length of its row of the inverse.
    weight: f64,
    /// In the basis, or [`NONBASIC`].
    position: u32,
}

#[derive(Clone, Default)]
pub(super) struct Simplex {
    costs: Vec<f64>,
    /// The columns, and then the slacks.
    variables: Vec<Variable>,
    rows: Vec<Sparse>,
    /// For each variable.
    columns: Vec<Sparse>,
    basis: Vec<u32>,
    inverse: Inverse,
    /// The cost of the values.
    pub(super) objective: f64,
    /// What nonbasic variables have added to each row since the basic ones last followed them.
    shifts: Sums,
    /// The leaving variable's row: of the inverse, and of the tableau.
    leaving: Sparse,
    tableau: Sums,
    entering: Sparse,
    /// The inverse times the leaving row.
    overlaps: Sparse,
    /// The nonbasic variables that could enter, each with its ratio and its entry in the tableau.
    candidates: Vec<(f64, f64, u32)>,
    pub(super) pivots: u64,
    /// The pivots when the inverse was made, unless rows have come or gone since.
    inverted_at: Option<u64>,
}

/// A vector that is added to at scattered places.
#[derive(Clone, Default)]
struct Sums {
    entries: Sparse,
    /// For each place, one more than where its entry is, or 0.
    places: Vec<u32>,
}

impl Sums {
    #[inline]
    fn add(&mut self, vector: &[(u32, f64)], factor: f64) {
        for &(at, entry) in vector {
            match self.places[at as usize] {
                0 => {
                    self.entries.push((at, factor * entry));
                    self.places[at as usize] = self.entries.len() as u32;
                }
                place => self.entries[place as usize - 1].1 += factor * entry,
            }
        }
    }

    fn clear(&mut self) {
        self.entries.drain(..).for_each(|(at, _)| self.places[at as usize] = 0);
    }
}

impl Simplex {
    /// A programme without rows, whose columns are all fixed at 0.
    pub(super) fn new(costs: Vec<f64>) -> Self {
        let variable = |&reduced_cost| Variable {
            lower: 0.0,
            upper: 0.0,
            value: 0.0,
            reduced_cost,
            weight: 1.0,
            position: NONBASIC,
        };
        let tableau = Sums { entries: Vec::new(), places: vec![0; costs.len()] };
        let (variables, columns) =
            (costs.iter().map(variable).collect(), vec![Vec::new(); costs.len()]);
        Self { costs, variables, columns, tableau, ..Self::default() }
    }

    /// The arithmetic done so far.
    pub(super) fn steps(&self) -> u64 {
        self.inverse.steps
    }

    pub(super) fn value(&self, column: usize) -> f64 {
        self.variables[column].value
    }

    /// No other column lies between its bounds.
    pub(super) fn basic_columns(&self) -> impl Iterator<Item = usize> {
        self.basis.iter().map(|&at| at as usize).filter(|&at| at < self.costs.len())
    }

    pub(super) fn is_slack_basic(&self, row: usize) -> bool {
        self.variables[self.costs.len() + row].position != NONBASIC
    }

    /// The multiples of the rows that prove the objective's value.
    pub(super) fn duals(&self) -> Sparse {
        let slacks = (0..).zip(&self.variables[self.costs.len()..]);
        slacks.map(|(row, slack)| (row, slack.reduced_cost)).filter(|dual| dual.1 != 0.0).collect()
    }

    /// The multiples of the rows whose sum no values within the bounds can meet.
    pub(super) fn ray(&self) -> &Sparse {
        &self.leaving
    }

    /// The multiples of the rows that give a basic column in terms of nonbasic ones.
    pub(super) fn definition(&mut self, column: usize) -> Sparse {
        let (mut row, position) = (Vec::new(), self.variables[column].position);
        if position != NONBASIC && self.inverted_at.is_some() {
            self.inverse.solve_left(&[(position, 1.0)], &mut row);
        }
        row
    }

    /// Returns whether the values have to change.
    pub(super) fn set_bounds(&mut self, column: usize, lower: f64, upper: f64) -> bool {
        let variable = &mut self.variables[column];
        (variable.lower, variable.upper) = (lower, upper);
        match variable.position {
            NONBASIC => self.settle(column),
            _ => variable.excess() != 0.0,
        }
    }

    /// Moves a nonbasic variable to the bound that its reduced cost asks for, if it is not there.
    fn settle(&mut self, at: usize) -> bool {
        let Variable { lower, upper, value, reduced_cost, .. } = &mut self.variables[at];
        if upper.is_infinite() {
            *reduced_cost = reduced_cost.max(0.0);
        }
        let is_upper = if reduced_cost.abs() > DUAL_TOLERANCE {
            *reduced_cost < 0.0
        } else {
            *upper - *value < *value - *lower
        };
        let (old, new) = (*value, if is_upper { *upper } else { *lower });
        if old != new {
            self.shift(at, new);
        }
        old != new
    }

    fn shift(&mut self, at: usize, value: f64) {
        let change = value - std::mem::replace(&mut self.variables[at].value, value);
        self.shifts.add(&self.columns[at], change);
        self.objective += change * self.costs.get(at).unwrap_or(&0.0);
    }

    /// Has the basic variables make up for the nonbasic ones' moves.
    fn follow_shifts(&mut self) {
        if !self.shifts.entries.is_empty() {
            self.inverse.solve(&self.shifts.entries, &mut self.entering);
            self.shifts.clear();
            self.step_along_entering(1.0);
        }
    }

    fn step_along_entering(&mut self, length: f64) {
        for &(position, entry) in &self.entering {
            let at = self.basis[position as usize] as usize;
            self.variables[at].value -= length * entry;
            self.objective -= length * entry * self.costs.get(at).unwrap_or(&0.0);
        }
    }

    /// Adds a row whose sum is at most, or exactly, a bound.
    pub(super) fn add_row(&mut self, row: Sparse, bound: f64, is_equation: bool) {
        let (number, lower) = (self.rows.len() as u32, -bound);
        let upper = if is_equation { lower } else { f64::INFINITY };
        row.iter().for_each(|&(column, entry)| self.columns[column as usize].push((number, entry)));
        self.columns.push(vec![(number, 1.0)]);
        self.variables.push(Variable {
            lower,
            upper,
            value: lower,
            reduced_cost: 0.0,
            weight: 1.0,
            position: number,
        });
        self.rows.push(row);
        self.shifts.places.push(0);
        self.tableau.places.push(0);
        self.inverted_at = None;
    }

    /// Drops rows whose slacks are basic. The others close up.
    pub(super) fn retain_rows(&mut self, is_kept: &[bool]) {
        self.shifts.clear();
        self.tableau.clear();
        retain(&mut self.variables, &[&vec![true; self.costs.len()], is_kept].concat());
        retain(&mut self.rows, is_kept);
        self.columns.truncate(self.costs.len());
        self.columns.iter_mut().for_each(Vec::clear);
        for (row, number) in self.rows.iter().zip(0..) {
            row.iter()
                .for_each(|&(column, entry)| self.columns[column as usize].push((number, entry)));
            self.columns.push(vec![(number, 1.0)]);
        }
        self.shifts.places.truncate(self.rows.len());
        self.tableau.places.truncate(self.variables.len());
        self.inverted_at = None;
    }

    /// Pivots until the values keep their bounds, the cost passes the cutoff, or `steps` are spent.
    pub(super) fn solve(&mut self, cutoff: f64, steps: u64) -> Solved {
        let limit = self.steps() + steps;
        loop {
            if self.inverted_at.is_none_or(|pivots| self.pivots >= pivots + PIVOTS_PER_INVERSION)
                || self.inverse.is_bloated()
            {
                self.invert();
            }
            self.follow_shifts();
            let Some(position) = self.most_infeasible() else { return Solved::Optimal };
            if self.objective > cutoff {
                return Solved::CutOff;
            } else if self.steps() > limit {
                return Solved::Unfinished;
            } else if !self.pivot(position) {
                return Solved::Infeasible;
            }
        }
    }

    fn most_infeasible(&mut self) -> Option<usize> {
        let (mut best, mut steepest) = (None, 0.0);
        for (position, &at) in self.basis.iter().enumerate() {
            let (excess, weight) =
                (self.variables[at as usize].excess(), self.variables[at as usize].weight);
            if excess * excess > steepest * weight {
                (best, steepest) = (Some(position), excess * excess / weight);
            }
        }
        self.inverse.steps += 3 * self.basis.len() as u64 + 64;
        best
    }

    /// Takes a variable out of the basis, to the bound that it misses. Returns false if nothing
    /// can take its place.
    fn pivot(&mut self, position: usize) -> bool {
        let out = self.basis[position] as usize;
        let excess = self.variables[out].excess();
        let sign = excess.signum();
        self.inverse.solve_left(&[(position as u32, 1.0)], &mut self.leaving);
        self.price(sign);
        let Some((flips, (ratio, entry, at))) = self.ratio_test(excess.abs()) else {
            self.leaving.iter_mut().for_each(|entry| entry.1 *= -sign);
            return false;
        };
        for flip in 0..flips {
            let at = self.candidates[flip].2 as usize;
            let Variable { lower, upper, value, .. } = self.variables[at];
            self.shift(at, if value == lower { upper } else { lower });
        }
        self.follow_shifts();
        self.pivots += 1;
        self.inverse.solve(&self.columns[at as usize], &mut self.entering);
        let pivot = self
            .entering
            .iter()
            .find(|entry| entry.0 as usize == position)
            .map_or(0.0, |entry| entry.1);
        if (pivot.abs() - entry).abs() > DRIFT * entry {
            self.inverted_at = None;
            return true;
        }
        for &(other, entry) in &self.tableau.entries {
            let variable = &mut self.variables[other as usize];
            variable.reduced_cost -=
                if variable.position == NONBASIC { ratio * entry } else { 0.0 };
        }
        let Variable { lower, upper, value, .. } = self.variables[out];
        let bound = if sign > 0.0 { upper } else { lower };
        let (length, at) = ((value - bound) / pivot, at as usize);
        self.step_along_entering(length);
        self.objective += length * self.costs.get(at).unwrap_or(&0.0);
        let weight = self.reweigh(pivot);
        let leaving = &mut self.variables[out];
        (leaving.value, leaving.reduced_cost, leaving.position) = (bound, -ratio * sign, NONBASIC);
        let entering = &mut self.variables[at];
        *entering = Variable {
            value: entering.value + length,
            reduced_cost: 0.0,
            weight,
            position: position as u32,
            ..*entering
        };
        self.basis[position] = at as u32;
        self.inverse.replace(position as u32, &self.entering, pivot);
        true
    }

    /// Brings the weights up to date for a pivot, and returns the entering variable's.
    fn reweigh(&mut self, pivot: f64) -> f64 {
        let length: f64 = self.leaving.iter().map(|entry| entry.1 * entry.1).sum();
        self.inverse.solve(&self.leaving, &mut self.overlaps);
        let mut overlaps = self.overlaps.iter().peekable();
        for &(position, entry) in &self.entering {
            while overlaps.next_if(|overlap| overlap.0 < position).is_some() {}
            let (overlap, ratio) = (
                overlaps.next_if(|overlap| overlap.0 == position).map_or(0.0, |overlap| overlap.1),
                entry / pivot,
            );
            let weight = &mut self.variables[self.basis[position as usize] as usize].weight;
            *weight = (*weight + ratio * (ratio * length - 2.0 * overlap)).max(LEAST_WEIGHT);
        }
        self.inverse.steps += 12 * self.entering.len() as u64;
        (length / (pivot * pivot)).max(LEAST_WEIGHT)
    }

    /// Works out the leaving row of the tableau, times a sign.
    fn price(&mut self, sign: f64) {
        self.tableau.clear();
        for &(row, factor) in &self.leaving {
            self.tableau.add(&self.rows[row as usize], sign * factor);
            self.tableau.add(&[(self.costs.len() as u32 + row, 1.0)], sign * factor);
            self.inverse.steps += 3 * self.rows[row as usize].len() as u64;
        }
        self.inverse.steps += 8 * self.tableau.entries.len() as u64;
    }

    /// The variable to enter, and how many candidates flip to their other bound on the way, each
    /// taking some of the excess with it. Of near ties it takes the largest pivot.
    fn ratio_test(&mut self, mut excess: f64) -> Option<(usize, (f64, f64, u32))> {
        self.candidates.clear();
        for &(at, entry) in &self.tableau.entries {
            let Variable { lower, upper, value, reduced_cost, position, .. } =
                self.variables[at as usize];
            let can_move =
                position == NONBASIC && lower < upper && (value == lower) == (entry > 0.0);
            if can_move && entry.abs() > SMALLEST_PIVOT {
                self.candidates.push(((reduced_cost / entry).max(0.0).abs(), entry.abs(), at));
            }
        }
        // Few are passed, so each is picked out as it is needed.
        for flips in 0..self.candidates.len() {
            let rest = &mut self.candidates[flips..];
            self.inverse.steps += if flips <= Self::PICKED { rest.len() as u64 } else { 8 };
            match flips {
                0..Self::PICKED => {
                    rest.swap(0, (0..rest.len()).min_by_key(|&at| rest[at].0.to_bits())?)
                }
                Self::PICKED => {
                    rest.sort_unstable_by_key(|candidate| (candidate.0.to_bits(), candidate.2))
                }
                _ => {}
            }
            let (_, entry, at) = rest[0];
            excess -=
                entry * (self.variables[at as usize].upper - self.variables[at as usize].lower);
            if excess <= PRIMAL_TOLERANCE {
                let reach = rest
                    .iter()
                    .map(|&(ratio, entry, _)| ratio + DUAL_TOLERANCE / entry)
                    .fold(f64::MAX, f64::min);
                let ties = rest.iter().filter(|candidate| candidate.0 <= reach);
                return ties
                    .max_by_key(|candidate| candidate.1.to_bits())
                    .map(|&chosen| (flips, chosen));
            }
        }
        None
    }

    /// After this many flips, the rest of the candidates are sorted.
    const PICKED: usize = 6;

    /// Makes the inverse, the reduced costs and the values afresh. A column that has come to
    /// depend on the others leaves the basis.
    fn invert(&mut self) {
        self.inverted_at = Some(self.pivots);
        let basic: Vec<usize> = (0..self.variables.len())
            .filter(|&at| self.variables[at].position != NONBASIC)
            .collect();
        let placed =
            self.inverse.factorize(&basic.iter().map(|&at| &self.columns[at]).collect::<Vec<_>>());
        let variable = |(row, at): (usize, Option<usize>)| {
            at.map_or(self.costs.len() + row, |at| basic[at]) as u32
        };
        self.basis = placed.into_iter().enumerate().map(variable).collect();
        basic.iter().for_each(|&at| self.variables[at].position = NONBASIC);
        let mut costs = Vec::new();
        for (&at, position) in self.basis.iter().zip(0..) {
            (self.variables[at as usize].position, self.variables[at as usize].value) =
                (position, 0.0);
            costs.extend(self.costs.get(at as usize).map(|&cost| (position, cost)));
        }
        self.inverse.solve_left(&costs, &mut self.leaving);
        let mut duals = vec![0.0; self.rows.len()];
        self.leaving.iter().for_each(|&(row, dual)| duals[row as usize] = dual);
        self.shifts.clear();
        self.objective = 0.0;
        for at in 0..self.variables.len() {
            let (variable, cost) =
                (&mut self.variables[at], self.costs.get(at).copied().unwrap_or(0.0));
            let priced: f64 =
                self.columns[at].iter().map(|&(row, entry)| duals[row as usize] * entry).sum();
            variable.reduced_cost = if variable.position == NONBASIC { cost - priced } else { 0.0 };
            if variable.position == NONBASIC {
                self.objective += cost * variable.value;
                self.shifts.add(&self.columns[at], variable.value);
                self.settle(at);
            }
            self.inverse.steps += 12 + 4 * self.columns[at].len() as u64;
        }
    }
}

impl Variable {
    /// How far it is above its upper bound or, as a negative number, below its lower.
    #[inline]
    fn excess(&self) -> f64 {
        let excess = (self.value - self.upper).max(0.0) + (self.value - self.lower).min(0.0);
        if excess.abs() > PRIMAL_TOLERANCE { excess } else { 0.0 }
    }
}

pub(super) fn retain<T>(items: &mut Vec<T>, is_kept: &[bool]) {
    let mut is_kept = is_kept.iter();
    items.retain(|_| is_kept.next() == Some(&true));
}
