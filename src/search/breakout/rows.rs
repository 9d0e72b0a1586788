//! The rows of a local search: how far each is broken, and what each costs.

const KEPT: u32 = u32::MAX;

/// Floats do, since a tree checks whatever is found.
#[derive(Clone, Copy)]
pub(super) struct Row {
    /// The sum less the bound.
    pub(super) excess: f64,
    /// The least and the greatest excess that its slack variables can take up.
    pub(super) allowed: [f64; 2],
    /// What they cost for each unit below zero and above it, and the most units above that count.
    pub(super) prices: [f32; 2],
    pub(super) most_priced: f32,
    /// What each unit beyond the allowed costs.
    pub(super) weight: f32,
    /// The first weight, and what that grows by: one over the largest coefficient.
    pub(super) unit: f32,
    /// Its place among the broken rows, or [`KEPT`].
    place: u32,
}

/// What a change does to the rows.
#[derive(Clone, Copy, Default)]
pub(super) struct Effect {
    pub(super) violation: f64,
    pub(super) cost: f64,
}

#[inline(always)]
fn positive(number: f64) -> f64 {
    if number > 0.0 { number } else { 0.0 }
}

impl Row {
    pub(super) fn new(bound: f64, is_equation: bool, largest: i64) -> Self {
        let (unit, least) = (1.0 / largest as f32, if is_equation { 0.0 } else { f64::MIN });
        let (excess, allowed, prices, most_priced) = (-bound, [least, 0.0], [0.0; 2], f32::MAX);
        Self { excess, allowed, prices, most_priced, weight: unit, unit, place: KEPT }
    }

    /// How far the excess has to move to be allowed.
    #[inline(always)]
    pub(super) fn shortfall(&self) -> f64 {
        positive(self.allowed[0] - self.excess) - positive(self.excess - self.allowed[1])
    }

    #[inline(always)]
    pub(super) fn cost(&self) -> f64 {
        let (above, most) = (positive(self.excess), f64::from(self.most_priced));
        f64::from(self.prices[0]) * positive(-self.excess)
            + f64::from(self.prices[1]) * if above < most { above } else { most }
    }

    /// A step of the excess that would lower its cost, if there is one.
    pub(super) fn saving(&self) -> Option<f64> {
        match self.prices[0] < 0.0 {
            true => Some(-1.0),
            false => (self.cost() > 0.0).then(|| -self.excess.clamp(-1.0, 1.0)),
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, change: f64, effect: &mut Effect) {
        let is_priced = self.prices != [0.0; 2];
        let (shortfall, cost) = (self.shortfall(), if is_priced { self.cost() } else { 0.0 });
        self.excess += change;
        effect.violation += f64::from(self.weight) * (self.shortfall().abs() - shortfall.abs());
        if is_priced {
            effect.cost += self.cost() - cost;
        }
    }
}

#[derive(Default)]
pub(super) struct Rows {
    pub(super) all: Vec<Row>,
    pub(super) broken: Vec<u32>,
}

impl Rows {
    /// Puts a row that has changed among the broken ones, or takes it out.
    #[inline]
    pub(super) fn review(&mut self, at: u32) {
        let row = &mut self.all[at as usize];
        match (row.shortfall() != 0.0, row.place) {
            (true, KEPT) => {
                row.place = self.broken.len() as u32;
                self.broken.push(at);
            }
            (false, place) if place != KEPT => {
                row.place = KEPT;
                self.broken.swap_remove(place as usize);
                if let Some(&moved) = self.broken.get(place as usize) {
                    self.all[moved as usize].place = place;
                }
            }
            _ => {}
        }
    }
}
