//! The linear programme: the inequalities in integers, and those of them that the simplex holds.
//!
//! A row is given to the simplex only once its solution breaks that row, and is taken back when it
//! has long been of no use. So the simplex stays small, however many rows the model has.

use super::basis::Sparse;
use super::proof::Combination;
use super::simplex::{Simplex, retain};
use crate::random::Random;
use crate::search::linear::{Expression, Inequality, Objective, System};
use crate::sorting::Arrange;
use crate::store::Store;

/// A row that the simplex holds.
#[derive(Clone)]
pub(super) struct Held {
    /// Among the system's.
    pub(super) row: usize,
    /// What the simplex's copy is multiplied by.
    scale: f64,
    /// The number of solves when it last took part in a proof.
    used_at: u64,
}

#[derive(Clone)]
pub(super) struct Programme {
    pub(super) system: System,
    /// How many of its rows are the model's. The cuts come after them.
    pub(super) stated_rows: usize,
    /// The cost is its terms less its bound.
    pub(super) cost: Inequality,
    pub(super) simplex: Simplex,
    pub(super) held: Vec<Held>,
    is_held: Vec<bool>,
    /// For each column, the unit in which the simplex measures it; and the same for the cost.
    units: Vec<f64>,
    cost_unit: f64,
    pub(super) combination: Combination,
    pub(super) solves: u64,
    /// The arithmetic done outside the simplex.
    pub(super) steps: u64,
}

impl Programme {
    /// A pivot then takes a good part of a millisecond.
    const MOST_HELD: usize = 1 << 14;
    /// The rows given to the simplex at once: this many, and as many as it has.
    const BATCH: usize = 100;
    /// A row goes when it has been of no use for this many solves.
    const IDLE_SOLVES: u64 = 100;
    /// A row is broken if the solution is this far beyond it.
    pub(super) const LEAST_DEPTH: f64 = 1e-4;
    /// Costs are changed at random by up to this part, or ties would make the simplex stall.
    const PERTURBATION: f64 = 1e-6;

    /// `None` if the objective's numbers are too large.
    pub(super) fn new(mut system: System, objective: &Objective, store: &Store) -> Option<Self> {
        let terms =
            objective.terms.iter().map(|&(id, weight)| system.number(store, id.into()) * weight);
        let mut cost = terms.sum::<Expression>() + objective.constant;
        system.greatest(&mut cost)?;
        let fitting = |&(column, weight): &(u32, i128)| {
            (weight.abs() <= System::LARGEST_COEFFICIENT).then_some((column, weight as i64))
        };
        let terms = cost.terms.iter().map(fitting).collect::<Option<_>>()?;
        let cost =
            Inequality { terms, bound: (-cost.constant).try_into().ok()?, is_equation: true };
        system.link_columns(store);
        let units: Vec<f64> =
            system.bounds.iter().map(|(min, max)| ((max - min) as f64).sqrt()).collect();
        let mut costs = vec![0.0; units.len()];
        cost.terms.iter().for_each(|&(column, weight)| {
            costs[column as usize] = weight as f64 * units[column as usize]
        });
        // The typical cost, and not the largest, which may be a penalty that dwarfs the rest.
        let mut sizes: Vec<f64> =
            cost.terms.iter().map(|term| costs[term.0 as usize].abs()).collect();
        sizes.arrange_by(f64::total_cmp);
        let (cost_unit, mut random) = (*sizes.get(sizes.len() / 2)?, Random::new(0));
        for (cost, unit) in costs.iter_mut().zip(&units) {
            let noise = Self::PERTURBATION
                * (1.0 + random.below(1 << 20) as f64 / f64::from(1 << 20))
                / 2.0;
            *cost = *cost / cost_unit + noise * (cost.abs() / cost_unit).clamp(0.1 / unit, 1.0);
        }
        let (is_held, combination) =
            (vec![false; system.rows.len()], Combination::new(units.len()));
        let (simplex, held) = (Simplex::new(costs), Vec::new());
        Some(Self {
            stated_rows: system.rows.len(),
            steps: 100 * system.size as u64,
            system,
            cost,
            simplex,
            held,
            is_held,
            units,
            cost_unit,
            combination,
            solves: 0,
        })
    }

    pub(super) fn all_steps(&self) -> u64 {
        self.steps + self.simplex.steps() + self.combination.steps
    }

    /// A column's value in the fractional solution.
    #[inline]
    pub(super) fn value(&self, column: usize) -> f64 {
        self.simplex.value(column) * self.units[column]
    }

    /// That solution's cost.
    pub(super) fn objective(&self) -> f64 {
        self.simplex.objective * self.cost_unit - self.cost.bound as f64
    }

    /// A cost, in the simplex's terms.
    pub(super) fn scaled_cost(&self, cost: f64) -> f64 {
        (cost + self.cost.bound as f64) / self.cost_unit
    }

    /// Returns whether the solution has to change.
    pub(super) fn set_bounds(&mut self, column: usize, (min, max): (i64, i64)) -> bool {
        self.simplex.set_bounds(
            column,
            min as f64 / self.units[column],
            max as f64 / self.units[column],
        )
    }

    /// By how much the solution's sum passes a row's bound.
    pub(super) fn excess(&self, row: &Inequality) -> f64 {
        row.terms
            .iter()
            .map(|&(column, factor)| factor as f64 * self.value(column as usize))
            .sum::<f64>()
            - row.bound as f64
    }

    /// How far the solution is beyond a row.
    pub(super) fn depth(&self, row: &Inequality) -> f64 {
        let excess = if row.is_equation { self.excess(row).abs() } else { self.excess(row) };
        if excess < Self::LEAST_DEPTH {
            return 0.0;
        }
        excess
            / row
                .terms
                .iter()
                .map(|&(column, factor)| self.scaled(column, factor) * self.scaled(column, factor))
                .sum::<f64>()
                .sqrt()
    }

    fn scaled(&self, column: u32, factor: i64) -> f64 {
        factor as f64 * self.units[column as usize]
    }

    /// Gives the simplex the rows that its solution breaks most. Returns whether there were any.
    pub(super) fn hold_broken_rows(&mut self) -> bool {
        self.steps += 2 * self.system.size as u64 + 8 * self.is_held.len() as u64;
        let others = self.system.rows.iter().enumerate().filter(|&(at, _)| !self.is_held[at]);
        let depths = others.map(|(at, row)| (self.depth(row), at));
        let mut broken: Vec<_> =
            depths.filter(|&(depth, _)| depth > Self::LEAST_DEPTH / 10.0).collect();
        broken.arrange_by(|a, b| b.0.total_cmp(&a.0));
        broken.truncate((Self::BATCH + self.held.len()).min(self.room()));
        broken.iter().for_each(|&(_, row)| self.hold(row));
        !broken.is_empty()
    }

    pub(super) fn room(&self) -> usize {
        Self::MOST_HELD - self.held.len()
    }

    pub(super) fn add_cut(&mut self, cut: Inequality) {
        self.system.size += cut.terms.len();
        self.system.rows.push(cut);
        self.is_held.push(false);
        self.hold(self.is_held.len() - 1);
    }

    fn hold(&mut self, row: usize) {
        let Inequality { terms, bound, is_equation } = &self.system.rows[row];
        let scale = 1.0
            / terms
                .iter()
                .map(|&(column, factor)| self.scaled(column, factor).abs())
                .fold(0.0, f64::max);
        let entries = terms
            .iter()
            .map(|&(column, factor)| (column, scale * self.scaled(column, factor)))
            .collect();
        self.simplex.add_row(entries, scale * *bound as f64, *is_equation);
        self.held.push(Held { row, scale, used_at: self.solves });
        self.is_held[row] = true;
    }

    /// Takes back the rows that have long been of no use. Returns whether there were any.
    pub(super) fn release_idle_rows(&mut self) -> bool {
        let is_needed = |(at, held): (usize, &Held)| {
            !self.simplex.is_slack_basic(at) || held.used_at + Self::IDLE_SOLVES > self.solves
        };
        let is_kept: Vec<bool> = self.held.iter().enumerate().map(is_needed).collect();
        // Closing up costs as much for one row as for many.
        let is_worthwhile = 8 * is_kept.iter().filter(|&&is_kept| !is_kept).count() > is_kept.len();
        if is_worthwhile {
            self.held
                .iter()
                .zip(&is_kept)
                .for_each(|(held, &is_kept)| self.is_held[held.row] = is_kept);
            self.simplex.retain_rows(&is_kept);
            retain(&mut self.held, &is_kept);
        }
        is_worthwhile
    }

    /// Whole multipliers for the system's rows, in about the proportions of some for the simplex's.
    /// None is above `largest`. The cost's comes last, and is 0 unless they are duals.
    pub(super) fn whole_multipliers(
        &self,
        multipliers: &Sparse,
        largest: f64,
        has_cost: bool,
    ) -> (Vec<(usize, i64)>, i64) {
        let unscaled = |&(at, multiplier): &(u32, f64)| {
            multiplier * self.held[at as usize].scale * self.cost_unit
        };
        let greatest = multipliers
            .iter()
            .map(|entry| unscaled(entry).abs())
            .fold(f64::from(u8::from(has_cost)), f64::max);
        let factor = if has_cost { (largest / greatest).floor() } else { largest / greatest };
        // A conversion makes 0 of what is not a number.
        let whole = |entry: &(u32, f64)| {
            (entry.0 as usize, (factor * unscaled(entry)).round().clamp(-largest, largest) as i64)
        };
        (
            multipliers.iter().map(whole).filter(|entry| entry.1 != 0).collect(),
            if has_cost { factor as i64 } else { 0 },
        )
    }

    /// Adds the rows up, and the cost with them if it is to be bounded. Returns the cost's multiplier.
    pub(super) fn combine(&mut self, multipliers: &Sparse, has_cost: bool) -> i64 {
        let (multipliers, of_cost) =
            self.whole_multipliers(multipliers, Combination::LARGEST_MULTIPLIER, has_cost);
        self.combination.clear();
        if of_cost > 0 {
            self.combination.add(&self.cost, of_cost);
        }
        for (at, multiplier) in multipliers {
            let row = &self.system.rows[self.held[at].row];
            if multiplier > 0 || row.is_equation {
                self.combination.add(row, multiplier);
                self.held[at].used_at = self.solves;
            }
        }
        of_cost
    }
}
