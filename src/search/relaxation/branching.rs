//! Branches on a column whose value is not whole, by *pseudo-costs*: how much the bound has risen
//! when that column was pushed down or up before.

use super::cuts::NEARLY_WHOLE;
use super::programme::Programme;
use crate::fact::Fact;

/// A mean of the gains for each unit that a column was moved.
#[derive(Clone, Copy, Default)]
struct Mean {
    total: f64,
    count: f64,
}

/// A branch whose gain is not known yet.
#[derive(Clone, Copy)]
struct Trial {
    column: usize,
    is_up: bool,
    distance: f64,
    objective: f64,
}

#[derive(Clone)]
pub(super) struct PseudoCosts {
    /// For each column, down and up.
    means: Vec<[Mean; 2]>,
    /// Over all columns. It stands in for one observation of each.
    overall: Mean,
    trial: Option<Trial>,
}

impl PseudoCosts {
    /// A branch that fails counts as this many times the mean gain.
    const FAILURE: f64 = 4.0;

    pub(super) fn new(columns: usize) -> Self {
        Self {
            means: vec![Default::default(); columns],
            overall: Mean { total: 1e-6, count: 1.0 },
            trial: None,
        }
    }

    fn gain(&self, column: usize, is_up: bool) -> f64 {
        let Mean { total, count } = self.means[column][usize::from(is_up)];
        (total + self.overall.total / self.overall.count) / (count + 1.0)
    }

    /// Learns the objective after the last branch, or that it has failed.
    pub(super) fn observe(&mut self, objective: Option<f64>) {
        let Some(trial) = self.trial.take() else { return };
        let gain = objective
            .map(|objective| (objective - trial.objective).max(0.0) / trial.distance.max(0.05));
        let mean = &mut self.means[trial.column][usize::from(trial.is_up)];
        mean.total += gain.unwrap_or(Self::FAILURE * self.overall.total / self.overall.count);
        mean.count += 1.0;
        if let Some(gain) = gain {
            self.overall =
                Mean { total: self.overall.total + gain, count: self.overall.count + 1.0 };
        }
    }

    /// A branch on the fractional column whose two sides promise most, towards the nearer whole
    /// value. A dive instead takes the two-valued column that is nearest to its upper bound.
    pub(super) fn branch(
        &mut self,
        programme: &Programme,
        bounds: &[(i64, i64)],
        is_diving: bool,
    ) -> Option<Fact> {
        let (mut best, mut most) = (None, f64::MIN);
        for column in programme.simplex.basic_columns() {
            let (value, (min, max)) = (programme.value(column), bounds[column]);
            let fraction = value - value.floor();
            if fraction.min(1.0 - fraction) < NEARLY_WHOLE
                || value < min as f64
                || value > max as f64
            {
                continue;
            }
            let promise = match is_diving {
                true => fraction,
                false => {
                    fraction * self.gain(column, false) * (1.0 - fraction) * self.gain(column, true)
                }
            };
            // A wide column mostly follows from narrow ones, so those go first.
            let score = if max - min == 1 { promise } else { -1.0 / (1.0 + promise) };
            if score > most {
                (best, most) = (Some((column, value, fraction)), score);
            }
        }
        let (column, value, fraction) = best?;
        let is_up = is_diving || fraction > 0.5;
        let distance = if is_up { 1.0 - fraction } else { fraction };
        self.trial = Some(Trial { column, is_up, distance, objective: programme.objective() });
        let down = programme.system.columns[column].at_most(value.floor() as i64);
        Some(if is_up { !down } else { down })
    }
}
