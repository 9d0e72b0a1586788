//! Local search on the linear forms of any model's rules.
//!
//! It finds a first solution by the *breakout* method. Every variable has a value, and each broken row
//! costs its weight for each unit that it is out. A step takes one broken row, and makes the change to
//! one of its variables that lowers that cost most. If none does, the row's weight grows.
//!
//! It improves a solution by simulated annealing over *ejection chains*: one change at random, and then
//! a few that mend what it has broken. A chain that leaves a row broken is taken back.

mod landscape;
mod reduction;
mod rows;
#[cfg(test)]
mod tests;

use landscape::{Landscape, Move};
use reduction::Reduction;
use smallvec::SmallVec;

use super::branching::Phase;
use super::incumbent::RawSolution;
use super::linear::{Objective, System};
use super::local::LocalSearch;
use super::tree::Tree;
use crate::fact::Fact;
use crate::model::Statement;
use crate::propagation::Stopped;
use crate::random::Random;
use crate::sorting::Arrange;

pub(crate) struct Breakout {
    landscape: Landscape,
    /// The cheapest values that break no row, with their cost.
    best: Option<(f64, Vec<i64>)>,
    /// The rows that have a price.
    priced: Vec<usize>,
    /// A low and a high price among those of the cost's terms.
    prices: (f64, f64),
    temperature: f64,
    /// The steps for which a temperature lasts, and the total at which this one ends.
    stage: (u64, u64),
}

impl Breakout {
    /// About this many steps take as long as a unit of work.
    const STEPS_PER_WORK: u64 = 8;
    /// The moves that are compared for a broken row: by a step of the breakout method, and in a chain.
    const SAMPLES: (usize, usize) = (12, 8);
    /// A chain is given up at this length, or with more broken rows than this.
    const LONGEST_CHAIN: usize = 6;
    const MOST_BROKEN: usize = 4;
    /// In a chain, a cost of the high price counts as this much violation.
    const THRIFT: f64 = 0.5;
    /// One chain in so many begins at a row that has a price, and one in so many tries to win back
    /// what its first move has cost.
    const AIMED: u64 = 4;
    /// The temperature falls from this part of the high price to the same part of the low one.
    const HEAT: f64 = 0.1;
    const COOLING: f64 = 0.9;
    /// The steps for which a temperature lasts at first, for each term of the rows.
    const STAGE_PER_TERM: u64 = 16;

    /// There is none for a model whose linear form is empty or huge. The tree is at its root.
    pub(crate) fn new(statement: &Statement, tree: &mut Tree) -> Result<Option<Self>, Stopped> {
        let (flat, space) = (statement.flat_rules(), &mut tree.space);
        let (rules, store) = (flat.iter().map(AsRef::as_ref), &space.store);
        let objective = Objective::new(&statement.cost().unwrap_or_default(), rules.clone(), store);
        let system = System::of(rules, store, true, &mut space.stop)?;
        let Some((system, objective)) = system.zip(objective) else { return Ok(None) };
        let mut landscape = Landscape::new(Reduction::new(system, &objective, store), store);
        landscape.go_to(&landscape.read(&Phase::suggested(store, &statement.hint)));
        let rows = &landscape.rows.all;
        let search = Self {
            priced: (0..rows.len()).filter(|&at| rows[at].prices != [0.0; 2]).collect(),
            prices: typical_prices(&objective),
            best: None,
            temperature: 0.0,
            stage: (Self::STAGE_PER_TERM * landscape.terms.total() as u64, 0),
            landscape,
        };
        Ok(Some(search).filter(|search| !search.landscape.movers.is_empty()))
    }

    /// One of the broken rows, and the change that it needs.
    fn broken_row(&self, random: &mut Random) -> Option<(usize, f64)> {
        let rows = &self.landscape.rows;
        let at = *rows.broken.get(random.index(rows.broken.len().max(1)))? as usize;
        Some((at, rows.all[at].shortfall()))
    }

    /// The move with the least violation, where each unit of the cost counts as so much.
    fn best_of(&mut self, moves: &[Move], rate: f64) -> Option<(Move, f64)> {
        let scored = moves.iter().map(|&step| {
            let effect = self.landscape.effect_of(step);
            (step, effect.violation + rate * effect.cost)
        });
        scored.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// One step of the breakout method.
    fn mend(&mut self, row: (usize, f64), random: &mut Random) {
        let moves = self.landscape.remedies(row, Self::SAMPLES.0, |_| true, random);
        self.landscape.steps += 16;
        match self.best_of(&moves, 0.0) {
            Some((step, change)) if change < -1e-9 => _ = self.landscape.make(step),
            _ => {
                let row = &mut self.landscape.rows.all[row.0];
                row.weight += row.unit;
            }
        }
    }

    /// The move that begins a chain: mostly any, and sometimes one that makes a row cheaper.
    fn kick(&mut self, random: &mut Random) -> Option<Move> {
        let landscape = &mut self.landscape;
        landscape.steps += 8;
        if random.one_in(Self::AIMED) {
            let at = self.priced[random.index(self.priced.len())];
            if let Some(change) = landscape.rows.all[at].saving() {
                return landscape.remedies((at, change), 1, |_| true, random).pop();
            }
        }
        let id = landscape.movers[random.index(landscape.movers.len())];
        Some((id, landscape.other_value(id, random)))
    }

    /// Tries one ejection chain, from values that break no row.
    fn try_chain(&mut self, random: &mut Random) {
        // The leading zeros of a random word are about exponential, and the same on every machine.
        let chance = f64::from(random.next().leading_zeros()) + random.below(64) as f64 / 64.0;
        let ceiling = self.landscape.cost + self.temperature * chance;
        let Some(first) = self.kick(random) else { return };
        let mut undo = SmallVec::<[Move; 16]>::new();
        undo.push(self.landscape.make(first));
        let rate = Self::THRIFT / self.prices.1;
        let is_patient = random.one_in(Self::AIMED);
        while undo.len() < Self::LONGEST_CHAIN
            && self.landscape.rows.broken.len() <= Self::MOST_BROKEN
        {
            let Landscape { cost, rows, dearest: (dearest, rise), .. } = &self.landscape;
            let margin = if undo.len() > 1 { self.prices.1 } else { 0.0 };
            let row = match *cost <= ceiling + margin {
                true => self.broken_row(random),
                false if is_patient && undo.len() == 1 && *rise > 0.0 => {
                    rows.all[*dearest].saving().map(|change| (*dearest, change))
                }
                false => None,
            };
            let Some(row) = row else { break };
            let may_move = |id| undo.iter().all(|made| made.0 != id);
            let moves = self.landscape.remedies(row, Self::SAMPLES.1, may_move, random);
            let Some((step, _)) = self.best_of(&moves, rate) else { break };
            undo.push(self.landscape.make(step));
        }
        if !self.landscape.rows.broken.is_empty() || self.landscape.cost > ceiling {
            undo.into_iter().rev().for_each(|step| _ = self.landscape.make(step));
        }
    }

    /// Lowers the temperature when it is time to. After the lowest, it begins again from the best
    /// solution, and takes half as long again.
    fn cool(&mut self) {
        let (length, end) = &mut self.stage;
        if self.landscape.steps < *end {
            return;
        }
        self.temperature *= Self::COOLING;
        if self.temperature < Self::HEAT * self.prices.0 {
            self.temperature = Self::HEAT * self.prices.1.max(4.0 * self.prices.0);
            *length += *length / 2;
            self.best.iter().for_each(|best| self.landscape.go_to(&best.1));
        }
        *end = self.landscape.steps + *length;
    }

    /// Keeps the present values, if they are the best so far.
    fn note(&mut self) -> bool {
        let Landscape { rows, cost, values, steps, .. } = &mut self.landscape;
        let is_best =
            rows.broken.is_empty() && self.best.as_ref().is_none_or(|best| *cost < best.0);
        if is_best {
            if self.best.is_none() {
                rows.all.iter_mut().for_each(|row| row.weight = row.unit);
            }
            self.best.get_or_insert_default().0 = *cost;
            self.best.iter_mut().for_each(|best| best.1.clone_from(values));
            *steps += values.len() as u64 / 32;
        }
        is_best
    }
}

/// The price that a tenth of the cost's terms are below, and the one that half of their total is above.
fn typical_prices(objective: &Objective) -> (f64, f64) {
    let mut prices: Vec<_> = objective.terms.iter().map(|term| term.1.abs() as f64).collect();
    prices.arrange_by(f64::total_cmp);
    let mut rest = prices.iter().sum::<f64>() / 2.0;
    let high = prices.iter().find(|&&price| {
        rest -= price;
        rest <= 0.0
    });
    (prices.get(prices.len() / 10).map_or(1.0, |&low| low), high.map_or(1.0, |&high| high))
}

impl LocalSearch for Breakout {
    fn adopt(&mut self, _: &mut Tree, best: &RawSolution) -> Result<bool, Stopped> {
        let (own, had_one) = (self.landscape.values.clone(), self.best.is_some());
        self.landscape.go_to(&self.landscape.read(&best.values));
        self.note();
        if had_one {
            self.landscape.go_to(&own);
        }
        Ok(self.best.is_some())
    }

    fn advance(&mut self, tree: &mut Tree, work: u64) -> Result<Option<Vec<Fact>>, Stopped> {
        let (random, mut has_improved) = (&mut tree.chooser.random, false);
        let limit = self.landscape.steps + work * Self::STEPS_PER_WORK;
        while self.landscape.steps < limit && !(has_improved && self.temperature == 0.0) {
            let before = self.landscape.steps;
            if let Some(row) = self.broken_row(random) {
                self.mend(row, random);
            } else if self.best.is_some() {
                self.cool();
                self.try_chain(random);
            }
            has_improved |= self.note();
            if tree.space.stop.after((self.landscape.steps - before) as usize) {
                return Err(Stopped);
            }
        }
        let Some((_, best)) = self.best.as_ref().filter(|_| has_improved) else { return Ok(None) };
        let own = self.landscape.values.clone();
        self.landscape.go_to(best);
        let facts = self.landscape.facts();
        self.landscape.go_to(&own);
        Ok(Some(facts))
    }

    fn work(&self) -> u64 {
        self.landscape.steps / Self::STEPS_PER_WORK
    }

    fn promise(&self) -> f64 {
        if self.best.is_none() { 0.05 } else { 0.005 }
    }
}
